"""Learns from the words and the inline formulas of a sentence, for as long as each thing is meant to hold."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations

from derivations.reader.documents.chains import SIGNS, Chain, chains_in
from derivations.reader.documents.facts import COLUMNS, ROWS, Fact
from derivations.reader.documents.learning import Learner, Said, moment_of, with_whole
from derivations.reader.documents.mentions import (
    added_name,
    as_blocks,
    is_capital,
    is_entry,
    is_estimate,
    mentions,
    mentions_in,
    plain_name,
    tree_of,
    unconditioned,
)
from derivations.reader.documents.passages import Break, Display, Inline
from derivations.reader.documents.sentences import Cue, Sentence, cue_of
from derivations.reader.documents.tokens import Place
from derivations.reader.documents.traits import NOISE, Clause, Trait
from derivations.reader.formulas import syntax as s

_HYPOTHESES = {
    "symmetric": (r"@ = @^\top",),
    "definite": (r"@ \succ 0",),
    "semidefinite": (r"@ \succeq 0",),
    "invertible": (r"\det(@) \neq 0",),
    "column_rank": (rf"\operatorname{{rank}}(@) = {COLUMNS}",),
    "row_rank": (rf"\operatorname{{rank}}(@) = {ROWS}",),
    "rank": (r"\operatorname{rank}(@) = #",),
    "projection": (r"@ = @^\top", "@^2 = @"),
    "idempotent": ("@^2 = @",),
    "orthonormal": (r"@^\top @ = I",),
    "orthonormal_rows": (r"@ @^\top = I",),
    "orthogonal": (r"@^\top @ = I", r"@ @^\top = I"),
    "diagonal": (r"@ = @^\top",),
    "unit": (r"@^\top @ = 1",),
    "nonzero": (r"@ \neq 0",),
    "positive": ("@ > 0",),
}
_FACTORISATIONS = {
    r"\bSVD\b|singular[ -]value decomposition": ("orthonormal", "diagonal", "orthogonal"),
    r"eigen-?(?:value )?decomposition|spectral (?:decomposition|theorem)|diagonali[sz]": ("orthogonal", "diagonal"),
    r"\bQR\b": ("orthonormal", ""),
}
_OF_ANY_NAME = ("definite", "invertible", "column_rank", "row_rank")  # The rest follow from a definition, or are false.
_OF_VECTORS = ("unit", "nonzero", "positive")
_SORTS = ("row", "vector", "matrix", "scalar", "square")
_ORDERS = ("<", ">", r"\le", r"\ge", r"\neq", r"\succ", r"\succeq", r"\prec", r"\preceq")


class Prose:
    def __init__(self, learner: Learner) -> None:
        self.learner, self.ledger = learner, learner.ledger
        self.subjects: tuple[str, ...] = ()
        self.section_start = 0
        self.facts_read = 0  # How many there were when the last words had been read.
        self.environments: list[int] = []  # When each open theorem, example or the like began.
        self.local: list[Fact] = []  # The hypotheses of the last one that closed, which its proof may use.
        self.until: dict[str, list[Fact]] = {"sentence": [], "paragraph": [], "section": []}
        self.firm_in_paragraph: list[Fact] = []

    def end(self, span: str) -> None:
        self.ledger.retire(self.until[span])
        self.until[span] = []

    def cross(self, boundary: Break) -> None:
        if boundary.kind != "item":
            self.end("paragraph")
            self._loosen(self.firm_in_paragraph)
        if boundary.kind == "section":
            self.end("section")
            self.section_start = self.ledger.now
        if boundary.kind == "section" or (boundary.kind == "opening" and not boundary.name.startswith("proof")):
            self._loosen(self.local)
        if boundary.kind == "opening":
            self.environments.append(len(self.ledger.facts))
        elif boundary.kind == "closing" and self.environments:
            facts = self.ledger.facts[self.environments.pop() :]
            if not boundary.name.startswith(("assum", "def")):
                self.local += (fact for fact in facts if fact.kind == "hypothesis" and not fact.is_directive)

    def _loosen(self, facts: list[Fact]) -> None:
        for fact in facts:
            fact.firm_until = min(fact.firm_until, self.ledger.tick())
        facts.clear()

    @contextmanager
    def lasting(self, span: str) -> Iterator[None]:
        """What is learned inside holds until the end of the sentence, the paragraph or the section, if one is named."""
        start = len(self.ledger.facts)
        yield
        if span:
            self.until[span] += self.ledger.facts[start:]

    def read(self, sentence: Sentence, start: int, end: int, place: Place) -> None:
        """Learns from `sentence.parts[start:end]`, which holds no display, except perhaps as its first part."""
        has_display = any(isinstance(part, Display) for part in sentence.parts)
        for number in range(start, end):
            if isinstance(part := sentence.parts[number], Inline):
                words = sentence.words_before(number)
                for chain in chains_in(part.tokens):
                    self._formula(chain, cue_of(f"{words} {chain.lead}"), words, has_display)
        clause = Clause(sentence.parts[start:end], self.subjects, place)
        for trait in clause.traits():
            first = len(self.ledger.facts)
            self._trait(trait)
            if trait.cue == "condition":
                self.firm_in_paragraph += (fact for fact in self.ledger.facts[first:] if fact.kind == "hypothesis")
        self.subjects = clause.subjects
        self._factorisation(sentence, self.facts_read)
        self.facts_read = len(self.ledger.facts)

    def _factorisation(self, sentence: Sentence, first: int) -> None:
        """The name of a decomposition says what its factors are like, unless the sentence says so itself."""
        words = " ".join(part for part in sentence.parts if isinstance(part, str))
        name = next((name for name in _FACTORISATIONS if re.search(name, words, re.IGNORECASE)), None)
        for fact in self.ledger.facts[first:] if name else ():
            if name and fact.kind == "definition" and isinstance(tree := tree_of(fact.text), s.Chain):
                view = self.ledger.view()
                factors = view.names_of(mentions_in(tree.sides[-1]))
                said = Said("", "", "", "prose", fact.place)
                if len(factors) != len(_FACTORISATIONS[name]) or not all(map(is_capital, factors)):
                    self.learner.add(
                        "gap", fact.subject, f"The decomposition in line {fact.place.line} was not read.", said
                    )
                    continue
                for factor, trait in zip(factors, _FACTORISATIONS[name], strict=True):
                    self.learner.add("doubt", factor, "", said)
                    if trait and not view.involving(factor, "hypothesis") and not view.definition(factor):
                        is_oblong = trait == "orthogonal" and view.about(factor, "shape")
                        self._property(
                            Trait("orthonormal" if is_oblong else trait, (), (), "assume", fact.place), factor, said
                        )

    def _formula(self, chain: Chain, cue: Cue, words: str, has_display: bool) -> None:
        if re.search(r"(?:\bnot|n't|\bunless|\bwhether|\bnever|\binstead of|\bthan)\b[^,;]{0,25}$", words):
            return
        sides = [as_blocks(unconditioned(side)[0]) for side in chain.sides]
        for number, sign in enumerate(chain.signs):
            if sign.text not in SIGNS.values() or not (sides[number] and sides[number + 1]):
                return
            text = ":=" if sign.text == r"\equiv" else sign.text
            said = Said(sides[number], text, sides[number + 1], "prose", sign.place)
            if text in _ORDERS:
                self._order(said, cue)
            elif text in (r"\in", r"\sim", r"\perp"):
                self.learner.state(said)
            elif len(sides) > 2 and not self.learner.subject(Said(sides[0], text, sides[-1], "prose", sign.place)):
                self._equation(replace(said, right=sides[-1]), cue, words, has_display)
            elif number == 0:
                self._equation(said, cue, words, has_display)

    def _order(self, said: Said, cue: Cue) -> None:
        view = self.ledger.view()
        names = view.names(said.text)
        if not tree_of(said.text) or not names or r"\infty" in said.text or any(name in "ij" for name in names):
            return
        is_bound = len(names) == 1 or isinstance(tree_of(said.left), s.Items)
        is_derived = any(view.definition(name) for name in names)
        is_regular = said.sign in (">", r"\succ", r"\neq") and not mentions(said.right)
        if not is_regular:
            self.doubt(said)
        if cue == "conclude" or (is_derived and not is_regular):
            return
        first = len(self.ledger.facts)
        is_firm = cue in ("assume", "define", "where", "condition") or (is_bound and not is_derived)
        self.learner.state(said, tentative=not is_firm)
        if cue == "condition" and not (is_bound and is_regular):
            self.until["paragraph"] += self.ledger.facts[first:]

    def _equation(self, said: Said, cue: Cue, words: str, has_display: bool) -> None:
        view, learner = self.ledger.view(), self.learner
        if not learner.subject(said) and said.sign == "=" and self.is_new(plain_name(tree_of(said.right))):
            if not moment_of(said.left)[1] or view.definition(view.alias(moment_of(said.left)[1])):
                is_named = any(view.is_known(name) for name in view.names(said.left)) and cue != "assume"
                said = said.turned if is_named else said
        name, right = learner.subject(said), tree_of(said.right)
        is_value = bool(right) and (not mentions(said.right) or bool(plain_name(right)))
        if name in ("i", "j") or (name and learner.is_circular(said) and view.definition(name)):
            return
        passing = "paragraph" if has_display or re.search(r"\bcase\b", words) else "sentence"
        if name and view.definition(name):
            if said.sign != "=" or (cue == "define" and not is_value):
                learner.define(said)
        elif name and (said.sign != "=" or (self.is_new(name) and not is_value)):
            learner.state(said)
        elif (cue == "condition" and not self._is_of_newcomer(said, is_value)) or (
            name and is_value and cue != "assume"
        ):
            with self.lasting(passing if cue == "condition" or has_display else "sentence"):
                learner.state(said, tentative=cue != "condition")
            self.doubt(said)
        elif cue in ("assume", "define", "where", "condition") or (name and self.looks_defining(said)):
            with self.lasting("section" if self.is_special_case(said) else ""):
                learner.state(said)
            if not name:
                self.doubt(said)
        elif moment_of(said.left)[1]:
            kind, symbol = moment_of(said.left)
            if not view.about(view.alias(symbol), "law", kind):
                learner.moment(said)
        else:
            if tree_of(said.text) and self.constrains(said):
                with self.lasting("section"):
                    learner.add("hypothesis", "", said.text, said, tentative=True)
            self.doubt(said)

    def _is_of_newcomer(self, said: Said, is_value: bool) -> bool:
        """A condition on a name that has only just come up says what that name is."""
        view = self.ledger.view()
        is_new = (
            all(fact.born > self.learner.batch > 0 for fact in view.mentioning(name)) for name in view.names(said.text)
        )
        return not (is_value and self.learner.subject(said)) and any(is_new)

    def doubt(self, said: Said) -> None:
        """A relation that is not among a step's givens may still have been meant to be."""
        view = self.ledger.view()
        for name in view.names(said.text) or view.names(said.left):
            if not (view.definition(name) or view.is_dimension(name)):
                self.learner.add("doubt", name, "", said)

    def looks_defining(self, said: Said) -> bool:
        """Whether `name = formula`, for a name that has been met, gives a model or an estimate."""
        view, name = self.ledger.view(), self.learner.subject(said)
        is_unused = all(fact.subject == name and fact.kind != "hypothesis" for fact in view.mentioning(name))
        return is_estimate(name) or is_unused or any(map(self.is_new, view.names(said.right)))

    def is_new(self, name: str) -> bool:
        view = self.ledger.view()
        return bool(name) and all(fact.kind in ("doubt", "gap", "sort") for fact in view.mentioning(view.alias(name)))

    def is_special_case(self, said: Said) -> bool:
        """Whether the relation narrows names of an earlier section, as `X^T X = I` does."""
        view = self.ledger.view()
        firsts = [
            min((fact.born for fact in view.mentioning(name)), default=self.ledger.now)
            for name in view.names(said.text)
        ]
        is_model = (
            isinstance(tree_of(said.right), s.Sum) or moment_of(said.left)[1] or is_estimate(self.learner.subject(said))
        )
        return not is_model and all(first < self.section_start for first in firsts[:1])

    def constrains(self, said: Said) -> bool:
        """Whether an equation could hardly be an identity: it has a free name on one side only, or an unknown."""
        view = self.ledger.view()
        left, right = view.names(said.left), view.names(said.right)
        explained = {name for each in (*left, *right) if view.definition(each) for name in view.unfolded([each])}
        loose = [name for name in (*left, *right) if not (view.is_random(name) or view.is_dimension(name))]
        if any(is_estimate(name) for name in view.free(loose)):
            return True
        return any(name not in explained and (name in left) != (name in right) for name in loose)

    def _trait(self, trait: Trait) -> None:
        view = self.ledger.view()
        subjects = [self._noise() if subject == NOISE else view.alias(subject) for subject in trait.subjects]
        said = Said("", "", "", "prose", trait.place)
        if trait.name in ("independent", "uncorrelated"):
            for pair in combinations(subjects, 2) if not trait.is_denied else ():
                self._unrelated(trait.name, *pair, said)
            return
        for subject in filter(None, subjects):
            if trait.is_fresh and not trait.is_denied:
                self._introduce_anew(subject)
            if trait.name in _HYPOTHESES:
                self._property(trait, subject, said)
            elif not trait.is_denied and plain_name(tree_of(subject)):
                self._describe(trait, subject, said)

    def _introduce_anew(self, name: str) -> None:
        facts = self.ledger.view().mentioning(name)
        old = [fact for fact in facts if fact.born < self.learner.batch and not fact.is_directive]
        self.ledger.retire(fact for fact in old if fact.kind == "hypothesis" or fact.subject == name)

    def _property(self, trait: Trait, subject: str, said: Said) -> None:
        view = self.ledger.view()
        is_name = bool(plain_name(tree_of(subject)))
        is_lower_case = is_name and not is_capital(subject)
        if is_name and (is_lower_case or is_entry(subject)) != (trait.name in _OF_VECTORS):
            return
        term = subject if is_name and "^" not in subject else f"({subject})"
        texts = [
            text.replace("(@)", f"({subject})").replace("@", term).replace("#", "".join(trait.values))
            for text in _HYPOTHESES[trait.name]
        ]
        if trait.is_denied:
            facts = view.mentioning(subject)
            self.ledger.retire(fact for fact in facts if fact.text in texts and not fact.is_directive)
            return
        is_derived = not is_name or bool(view.definition(subject))
        if is_derived and trait.name not in _OF_ANY_NAME and trait.cue not in ("assume", "condition"):
            return
        is_remark = is_derived and trait.cue not in ("assume", "condition")
        for text in texts:
            if not any(fact.text == text and fact.firm_until > view.time for fact in view.about(subject)):
                self.learner.add("hypothesis", subject if is_name else "", text, said, tentative=is_remark)
        if trait.name == "diagonal" and is_name:
            self.learner.add("doubt", subject, "", said)

    def _describe(self, trait: Trait, name: str, said: Said) -> None:
        view, learner, values = self.ledger.view(), self.learner, trait.values
        if trait.name in ("shape", "length"):
            if not any(fact.born > learner.batch for fact in view.about(name, "shape")):
                learner.state(Said(name, r"\in", _space(values), "prose", said.place))
        elif trait.name in _SORTS:
            if not view.about(name, "shape") and (trait.name != "matrix" or not view.about(name, "sort")):
                learner.add("sort", name, trait.name, said)
        elif trait.name in ("independent_of", "uncorrelated_with"):
            self._unrelated(trait.name, name, view.alias(values[0]), said)
        elif view.definition(name):
            return
        elif trait.name == "unclear":
            learner.add("doubt", name, "", said)
        elif trait.name == "hat":
            design = values[0]
            learner.define(
                Said(name, ":=", rf"{design} ({design}^\top {design})^{{-1}} {design}^\top", "prose", said.place)
            )
        elif trait.name == "covariance_of":
            self._covariance_of(name, view.alias(values[0]), said)
        else:
            for each in with_whole(name, "".join(values)):
                self._moment(trait, each, said)

    def _covariance_of(self, name: str, symbol: str, said: Said) -> None:
        view = self.ledger.view()
        if view.definition(symbol) and self.is_new(name):
            self.learner.define(Said(name, ":=", rf"\operatorname{{Cov}}({symbol})", "prose", said.place))
        elif not view.definition(symbol) and not view.about(symbol, "law", "covariance"):
            self.learner.replace("covariance", symbol, name, said, ())

    def _moment(self, trait: Trait, name: str, said: Said) -> None:
        learner, value = self.learner, "".join(trait.values)
        if trait.name in ("centred", "mean"):
            learner.replace("mean", name, value or "0", said, ("law", "mean"))
        elif trait.name in ("covariance", "white"):
            learner.replace("covariance", name, value or "1", said, ("law", "covariance", "second moment"))
            if (trait.name == "white" or trait.is_noise) and not self.ledger.view().about(name, "mean"):
                learner.replace("mean", name, "0", said, ("law", "mean"))
        elif trait.name == "gaussian" or not self.ledger.view().is_random(name):
            learner.replace("random", name, "N" * (trait.name == "gaussian"), said, ("law", "random"))

    def _unrelated(self, how: str, first: str, second: str, said: Said) -> None:
        is_independent = how.startswith("independent")
        text = rf"{first} \perp {second}" if is_independent else rf"\operatorname{{Cov}}({first}, {second}) = 0"
        if first != second:
            self.learner.add("independence", "", text, said)

    def _noise(self) -> str:
        """The last term of the latest model."""
        for fact in reversed(self.ledger.facts[-50:]):
            name = added_name(fact.text) if fact.kind == "definition" and fact.died > self.ledger.now else ""
            if name and not self.ledger.view().definition(name):
                return name
        return ""


def _space(sizes: tuple[str, ...]) -> str:
    if len(sizes) == 1 and sizes[0].startswith(r"\mathbb"):
        return sizes[0]
    shape = r" \times ".join(sizes).replace("×", r" \times ")
    if re.fullmatch(r"\([^()]*\\times[^()]*\)", shape):
        shape = shape[1:-1]
    return rf"\mathbb{{R}}^{{{shape}}}"
