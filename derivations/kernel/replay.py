"""A proof as plain data, and its check by the kernel alone. The format is private."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from derivations.kernel.algebra import Poly
from derivations.kernel.context import RULES, Context, Fact
from derivations.kernel.errors import Refusal, demand
from derivations.kernel.ratios import NIL, Ratio
from derivations.kernel.theorems import Theorem
from derivations.terms import Size, Statement


class Proof(NamedTuple):
    statement: Statement
    events: tuple[tuple[Any, ...], ...]


class FactNumber(NamedTuple):
    number: int


class PolyData(NamedTuple):
    rows: Size
    cols: Size
    terms: tuple[tuple[str, Any, Any], ...]


def export(theorem: Theorem) -> Proof:
    return Proof(theorem.statement, _exported(theorem.record))


def _exported(value: Any) -> Any:
    if isinstance(value, Poly):
        terms = ((w, _monomials(c.numerator), _monomials(c.denominator)) for w, c in value.terms.items())
        return PolyData(value.rows, value.cols, tuple(terms))
    if isinstance(value, Fact):
        return FactNumber(value.number)
    if isinstance(value, Theorem):
        return export(value)
    return tuple(map(_exported, value)) if type(value) is tuple else value


def _monomials(polynomial: Ratio) -> tuple[Any, ...]:
    return tuple((monomial, int(number.p), int(number.q)) for monomial, number in polynomial.monomials())


def replay(proof: Proof) -> Theorem:
    """Runs the recorded rules again, with the recorded answers in place of a search."""
    theorem = _Playback(proof).run()
    demand(type(theorem) is Theorem, "the proof ends in no theorem")
    return theorem


class _Playback:
    def __init__(self, proof: Proof) -> None:
        self._events: Iterator[tuple[Any, ...]] = iter(proof.events)
        self._context = Context(proof.statement, self)

    def run(self, until: str = "") -> Any:
        """The first theorem, or what the next event of the sort `until` holds."""
        algebra = self._context.algebra
        for sort, *details in self._events:
            if sort == until:
                return self._imported(details[0]) if details else None
            if sort == "atom":
                algebra.trace(details[0], algebra.shape(details[0])[0])
            elif sort == "rule":
                try:
                    outcome = RULES[details[0]](self._context, *self._imported(details[1]))
                except Refusal:
                    continue  # The search went on after a refusal, too.
                if type(outcome) is Theorem:
                    return outcome
        return None

    def prove(self, *question: object) -> Any:
        self.run("ask")
        return self.run("answer")

    simplify = suggest = solve = prove

    def _imported(self, data: Any) -> Any:
        if type(data) is PolyData:
            terms = {word: _polynomial(top) / _polynomial(bottom) for word, top, bottom in data.terms}
            return Poly(self._context.algebra, data.rows, data.cols, terms)
        if type(data) is FactNumber:
            demand(data.number < len(self._context._facts), "the proof uses a fact that it never made")
            return self._context._facts[data.number]
        if type(data) is Proof:
            return replay(data)
        return tuple(map(self._imported, data)) if type(data) is tuple else data


def _polynomial(monomials: tuple[Any, ...]) -> Ratio:
    total = NIL
    for monomial, numerator, denominator in monomials:
        term = Ratio.number(numerator, denominator)
        for atom, power in monomial:
            term *= Ratio.atom(atom) ** power
        total += term
    return total
