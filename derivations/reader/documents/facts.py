"""What a document has said of its names, and from when until when each thing holds."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from derivations.reader.documents.mentions import SIZE_LETTERS, Mention, is_estimate, mentions, root
from derivations.reader.documents.step import Origin, Provenance
from derivations.reader.documents.tokens import Place

NEVER = sys.maxsize
ROWS, COLUMNS = "<rows>", "<columns>"  # Stand for the subject's sizes, which may not be known yet.

FactKind = Literal[
    "shape",
    "sort",  # Its text is a Sort: the subject is a matrix, say, of no stated size.
    "definition",
    "parts",  # Names the rows, columns or diagonal of a matrix. The subject is the name of those parts.
    "law",
    "mean",  # These three make up a law that was stated in pieces. Their text is the value alone.
    "covariance",
    "second moment",
    "random",  # Its text is the family, `N` or nothing.
    "independence",
    "hypothesis",
    "doubt",  # The prose may say more of the subject here. Its text is a sentence on that, or nothing.
    "gap",  # Its text is a sentence on what was said of the subject and could not be read.
]
LAW_KINDS: tuple[FactKind, ...] = ("law", "mean", "covariance", "second moment", "random")
_IN_WORDS = ("sort", "random", "doubt", "gap")


@dataclass(eq=False)
class Fact:
    """Times count the facts and claims of the document. A tentative fact is used only for a step that needs it."""

    kind: FactKind
    subject: str
    text: str
    provenance: Provenance
    place: Place
    parameters: tuple[str, ...] = ()  # Of a function.
    born: int = 0
    firm_until: int = NEVER
    died: int = NEVER

    @cached_property
    def mentions(self) -> tuple[Mention, ...]:
        if self.kind in _IN_WORDS:
            return ()
        found = mentions(self.text.replace(ROWS, "1").replace(COLUMNS, "1"))
        if self.kind == "parts":
            return tuple(m for m in found if not m.usual.startswith(f"{self.subject}_"))
        return found

    @property
    def is_directive(self) -> bool:
        return self.provenance == "directive"

    def origin(self, text: str) -> Origin:
        return Origin(text, self.provenance, self.place.file, self.place.line)


class Ledger:
    def __init__(self) -> None:
        self.now = 0
        self.facts: list[Fact] = []
        self.hypotheses: list[Fact] = []
        self._by_root: dict[str, list[Fact]] = defaultdict(list)
        self._live: dict[str, list[Fact]] = defaultdict(list)

    def tick(self) -> int:
        self.now += 1
        return self.now

    def add(self, fact: Fact, *, tentative: bool = False) -> Fact:
        fact.born = self.tick()
        fact.firm_until = fact.born if tentative else NEVER
        self.facts.append(fact)
        if fact.kind == "hypothesis":
            self.hypotheses.append(fact)
        names = [fact.subject, *(name for mention in fact.mentions for name in mention.spellings)]
        for key in dict.fromkeys(map(root, names)):
            self._by_root[key].append(fact)
            self._live[key].append(fact)
        return fact

    def retire(self, facts: Iterable[Fact]) -> None:
        for fact in list(facts):
            fact.died = min(fact.died, self.tick())

    def forget(self, names: Iterable[str]) -> list[str]:
        """Retires all that is said of the names and all that rests on them. Returns the definitions so lost."""
        pending, lost = list(names), []
        while pending:
            name = pending.pop()
            view = self.view()
            for fact in view.mentioning(view.alias(name)):
                self.retire([fact])
                if fact.kind in ("definition", "shape") and fact.subject != name:
                    pending.append(fact.subject)
                    lost += [fact.subject] * (fact.kind == "definition")
        return lost

    def forget_all(self) -> None:
        for facts in self._live.values():
            self.retire(facts)
        self._live.clear()

    def view(self, time: int | None = None) -> View:
        return View(self, self.now + 1 if time is None else time)

    def filed_under(self, name: str, time: int) -> list[Fact]:
        key = root(name)
        if time > self.now:
            self._live[key] = [fact for fact in self._live[key] if fact.died == NEVER]
            return self._live[key]
        return [fact for fact in self._by_root[key] if fact.born < time < fact.died]


class View:
    """The facts that hold at one time."""

    def __init__(self, ledger: Ledger, time: int) -> None:
        self.ledger, self.time = ledger, time
        self._filed: dict[str, list[Fact]] = {}
        self._resolved: dict[Mention, str] = {}

    def _under(self, name: str) -> list[Fact]:
        if name not in self._filed:
            self._filed[name] = self.ledger.filed_under(name, self.time)
        return self._filed[name]

    def about(self, name: str, *kinds: FactKind) -> list[Fact]:
        return [fact for fact in self._under(name) if fact.subject == name and (not kinds or fact.kind in kinds)]

    def latest(self, name: str, *kinds: FactKind) -> Fact | None:
        return next(reversed(self.about(name, *kinds)), None)

    def definition(self, name: str) -> Fact | None:
        return self.latest(name, "definition")

    def mentioning(self, name: str) -> list[Fact]:
        return [fact for fact in self._under(name) if fact.subject == name or name in self.names_of(fact.mentions)]

    def involving(self, name: str, *kinds: FactKind) -> list[Fact]:
        return [fact for fact in self._under(name) if fact.kind in kinds and name in self.names_of(fact.mentions)]

    def alias(self, name: str) -> str:
        """The one name in another weight of type that this one is, if it has not been introduced itself."""
        facts = [fact for fact in self._under(name) if fact.kind not in ("doubt", "gap")]
        if root(name) in SIZE_LETTERS or any(fact.subject == name for fact in facts):
            return name
        subjects = {fact.subject for fact in facts if root(fact.subject) == root(name)}
        used = subjects or {m.usual for fact in facts for m in fact.mentions if root(m.usual) == root(name)}
        return used.pop() if len(used) == 1 else name

    def resolve(self, mention: Mention) -> str:
        if mention not in self._resolved:
            self._resolved[mention] = self._resolve(mention)
        return self._resolved[mention]

    def _resolve(self, mention: Mention) -> str:
        for spelling in mention.spellings[:-1]:
            if self.about(spelling, "shape", "definition"):
                return spelling
        return mention.usual if mention.is_size else self.alias(mention.usual)

    def names_of(self, found: Iterable[Mention]) -> list[str]:
        return list(dict.fromkeys(map(self.resolve, found)))

    def names(self, text: str) -> list[str]:
        return self.names_of(mentions(text))

    def unfolded(self, names: Iterable[str]) -> list[str]:
        """The names, and all that their definitions rest on."""
        found = dict.fromkeys(names)
        pending = list(found)
        while pending:
            if definition := self.definition(pending.pop()):
                new = [name for name in self.names_of(definition.mentions) if name not in found]
                found.update(dict.fromkeys(new))
                pending += new
        return list(found)

    def free(self, names: Iterable[str]) -> list[str]:
        """The undefined names that these come down to."""
        return [name for name in self.unfolded(names) if not self.definition(name)]

    def is_random(self, name: str) -> bool:
        return bool(self.about(name, *LAW_KINDS))

    def is_unknown(self, name: str) -> bool:
        """Whether the name looks worked out and has no definition. A star in a model marks the truth instead."""
        is_explained = self.definition(name) or self.is_random(name) or self.involving(name, "mean", "law")
        is_truth = "*" in name and self.involving(name, "definition")
        return is_estimate(name) and not is_explained and not is_truth

    def is_known(self, name: str) -> bool:
        return any(fact.subject == name or name in self.names_of(fact.mentions) for fact in self._under(name))

    def is_settled(self, name: str) -> bool:
        """Whether a directive speaks for the name, so that the prose need not."""
        directives = (fact for fact in self._under(name) if fact.is_directive and fact.kind != "doubt")
        return any(
            fact.subject == name or (not fact.subject and name in self.names_of(fact.mentions)) for fact in directives
        )

    def is_dimension(self, name: str) -> bool:
        return any(m.is_size and m.usual == name for fact in self._under(name) for m in fact.mentions)
