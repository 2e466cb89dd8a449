"""Which of a document's facts bear on a step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from derivations.reader.documents.understanding.facts import LAW_KINDS, Fact, FactKind, View
from derivations.reader.documents.understanding.mentions import (
    DERIVATIVES,
    MOMENTS,
    NOISE_LETTERS,
    SIZE_LETTERS,
    added_name,
    at_other_times,
    calls,
    capitalised,
    core,
    is_capital,
    is_entry,
    mentions,
    mentions_in,
    plain_name,
)
from derivations.reader.formulas.calls import EXTREMA

MAX_HYPOTHESES = 30  # The latest ones are kept.
MAX_TENTATIVE = 4


class Selection:
    """The definitions that the formulas rest on, the hypotheses on their names, and the laws of these.

    A narrow selection has the firm hypotheses that are about those names alone. A wide one has all that are connected
    to them, so a step that fails under it fails under everything that the document has said. A premise that
    was derived stands in for the tentative equations that it came from.
    """

    def __init__(self, view: View, text: str, premises: Sequence[Fact] = (), *, wide: bool = False) -> None:
        self.view, self.text, self.wide = view, text, wide
        self.takes_tentative = wide and not any(fact.born == 0 for fact in premises)
        self.names: dict[str, None] = {}
        self.chosen: dict[Fact, None] = {}
        self.is_cut_short = False
        self.has_moments = bool(calls(text, MOMENTS))
        self.need(view.names(text))
        for premise in premises:
            self.take(premise)
        self.own = set(self.names)
        self._close()

    @property
    def facts(self) -> list[Fact]:
        return sorted(self.chosen, key=lambda fact: fact.born or self.view.time)

    @property
    def texts(self) -> list[str]:
        return [self.text, *(fact.text for fact in self.chosen if fact.mentions)]

    def need(self, names: Iterable[str]) -> None:
        pending = list(names)
        while pending:
            if (name := pending.pop(0)) not in self.names:
                self.names[name] = None
                for fact in self.view.about(name, "shape", "definition", "parts"):
                    self._note(fact)
                    pending += self.view.names_of(fact.mentions)

    def take(self, fact: Fact) -> None:
        self._note(fact)
        self.need(self.view.names_of(fact.mentions))

    def _note(self, fact: Fact) -> None:
        self.chosen[fact] = None
        self.has_moments |= bool(fact.mentions and calls(fact.text, MOMENTS))

    def _close(self) -> None:
        size = -1
        while size < len(self.chosen):
            size = len(self.chosen)
            for name in list(self.names):
                for fact in self.view.about(name, *LAW_KINDS):
                    if fact.is_directive or self.has_moments:
                        self.take(fact)
            indexed = (self.view.resolve(m) for text in self.texts for m in mentions(text) if m.is_indexed)
            self.need([whole for whole in map(capitalised, indexed) if self.view.about(whole, "shape", "definition")])
            for fact in self._candidates():
                if fact not in self.chosen and self._bears(fact):
                    self.take(fact)

    def _candidates(self) -> list[Fact]:
        """A hypothesis on a defined name is not filed under what that rests on, so all recent ones are looked at."""
        view = self.view
        latest = view.ledger.hypotheses.at(view.time)[-MAX_HYPOTHESES:]
        filed = (
            fact for name in self.names for fact in view.involving(name, "hypothesis", "independence", "parts", "law")
        )
        found = {fact for fact in (*latest, *filed) if self.takes_tentative or fact.firm_until > view.time}
        self.is_cut_short |= len(found) > 2 * MAX_HYPOTHESES
        return sorted(found, key=lambda fact: fact.born)[: -2 * MAX_HYPOTHESES - 1 : -1]

    def _bears(self, fact: Fact) -> bool:
        view = self.view
        names = view.free(view.names_of(fact.mentions))
        symbols = [name for name in names if not (view.is_dimension(name) or name in SIZE_LETTERS)] or names
        shared = [name in self.names for name in symbols]
        if fact.kind == "independence":
            return all(shared) and (fact.is_directive or self.has_moments)
        if fact.kind == "law":  # It says that its covariance is semidefinite.
            return any(is_capital(name) and name in self.names for name in symbols[1:]) and self._is_silent_on(
                symbols[1:]
            )
        if fact.kind == "parts":
            return all(shared) and "diag" in fact.text.lower()
        if calls(fact.text, MOMENTS) and not (self.has_moments or fact.is_directive):
            return False
        if fact.firm_until < view.time:
            return self._admits_tentative(symbols)
        return any(shared) if self.wide else bool(shared) and all(shared)

    def _admits_tentative(self, symbols: list[str]) -> bool:
        """A few, that are about the step's own names and one more at most. Together, many would seldom hold."""
        strangers = sum(name not in self.own for name in symbols)
        taken = sum(fact.firm_until < self.view.time for fact in self.chosen)
        return strangers < min(2, len(symbols)) and taken < MAX_TENTATIVE

    def _is_silent_on(self, names: list[str]) -> bool:
        return self.wide or not any(self.view.involving(name, "hypothesis") for name in names if is_capital(name))

    @property
    def varied(self) -> list[str]:
        """The names that something is a function of, which must be free even if they have a definition."""
        operators = (*DERIVATIVES, *EXTREMA)
        bound = [plain_name(call.subscript) for text in self.texts for call in calls(text, operators)]
        bound += (parameter for fact in self.chosen for parameter in fact.parameters)
        names = [self.view.alias(name) for name in bound if name]
        # The data stay fixed while a parameter of their model varies.
        data = (
            f
            for f in self.chosen
            if self._noise_of(f) and not set(names).isdisjoint(self.view.names_of(f.mentions[1:]))
        )
        return list(dict.fromkeys([*names, *(fact.subject for fact in (*data, *self.idle_models))]))

    def _noise_of(self, fact: Fact) -> str:
        """The `e` of a model such as `y = X b + e`, if that is what the fact is."""
        noise = (
            added_name(fact.text) if fact.kind == "definition" and not (fact.is_directive or fact.parameters) else ""
        )
        is_model = noise and core(noise) in NOISE_LETTERS and core(fact.subject) not in NOISE_LETTERS
        return self.view.alias(noise) if is_model and not self.view.definition(self.view.alias(noise)) else ""

    @cached_property
    def idle_models(self) -> list[Fact]:
        """A model whose noise stands nowhere else says nothing of its data."""
        models = {} if self.has_moments else {fact: noise for fact in self.chosen if (noise := self._noise_of(fact))}
        return [fact for fact, noise in models.items() if noise not in self._names_beside([fact])]

    @property
    def idle_names(self) -> set[str]:
        return set(self.names) - self._names_beside(self.idle_models) if self.idle_models else set()

    def _names_beside(self, facts: list[Fact]) -> set[str]:
        others = (fact for fact in self.chosen if fact not in facts and fact.kind != "shape")
        names = {*self.view.names(self.text), *(name for fact in others for name in self.view.names_of(fact.mentions))}
        return names | {name for name in self.names if self.view.is_dimension(name)}

    def doubts(self) -> list[str]:
        used = {fact.place for fact in self.chosen if fact.kind == "hypothesis"}
        facts = [fact for fact in self._remarks("doubt") if fact.place not in used]
        lines = sorted({fact.place.line for fact in facts if not fact.text})[-3:]
        where = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
        return [*(fact.text for fact in facts if fact.text), *([f"The text in {where} may say more."] if lines else ())]

    def gaps(self) -> Iterator[str]:
        view = self.view
        yield from (fact.text for fact in self._remarks("gap"))
        indexed = {view.resolve(m) for text in self.texts for m in mentions(text) if m.is_indexed}
        for name in (name for name in self.names if not view.is_settled(name)):
            if name in indexed and view.about(f"{name}_i", "definition", "gap"):
                yield f"What is said of {name}_i was not carried into the sum."
        for call in calls(self.text, DERIVATIVES):
            variable = view.alias(plain_name(call.subscript))
            under = view.unfolded(view.names_of(m for argument in call.arguments for m in mentions_in(argument)))
            if variable and variable not in under and not all(map(view.is_settled, under)):
                yield f"Nothing says how the differentiated term depends on {variable}."
        if self.is_cut_short:
            yield f"Only the last {2 * MAX_HYPOTHESES} hypotheses were used. Forget the old ones with @reset."

    def _remarks(self, kind: FactKind) -> Iterator[Fact]:
        """What the prose leaves open counts only for the names that no directive speaks for."""
        for name in self.names:
            yield from (f for f in self.view.about(name, kind) if f.is_directive or not self.view.is_settled(name))

    def strangers(self, left: str, right: str) -> Iterator[tuple[str, bool]]:
        """The names that may be defined in words, each with whether a failure then shows nothing.

        That is so if the name is on one side only and was never introduced, or is defined at another time index.
        """
        view = self.view
        sides = [view.free(view.names(side)) for side in (left, right)]
        facts = [fact for fact in self.chosen if fact.kind not in ("shape", "sort")]
        tied = {name for fact in facts for name in view.names_of(fact.mentions)}
        for name in dict.fromkeys((*sides[0], *sides[1])):
            if view.is_random(name) or view.is_settled(name) or view.about(name, "parts"):
                continue
            is_one_sided = (name in sides[0]) != (name in sides[1])
            is_introduced = any(fact.kind != "doubt" for fact in view.mentioning(name))
            is_unknown = view.is_unknown(name) and not view.involving(name, "hypothesis")
            is_shifted = any(map(view.definition, at_other_times(name)))
            if is_one_sided and (not is_introduced or is_unknown or is_shifted or is_entry(name)):
                yield name, True
            elif is_unknown or (name not in tied and (is_one_sided or (bool(tied) and not is_introduced))):
                yield name, False
