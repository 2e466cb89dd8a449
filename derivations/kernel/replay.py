"""A proof as plain data, and its check by the kernel alone. The format is private."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from derivations.kernel.algebra import Poly
from derivations.kernel.context import RULES, Context, Fact
from derivations.kernel.errors import Exhausted, Refusal, demand, present
from derivations.kernel.ratios import NIL, Ratio
from derivations.kernel.theorems import Theorem
from derivations.terms import Size, Statement, TermError

_HIGHEST_POWER = 10_000
# What data of the wrong form raises, in the playback or in a rule.
_MALFORMED = (ArithmeticError, AssertionError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class Proof(NamedTuple):
    statement: Statement
    events: tuple[tuple[Any, ...], ...]


_Done = dict[int, tuple[Proof, Theorem]]  # By the proof's address, which is its own for as long as it is kept.


class FactNumber(NamedTuple):
    number: int


class PolyData(NamedTuple):
    rows: Size
    cols: Size
    terms: tuple[tuple[str, Any, Any], ...]


def export(theorems: Iterable[Theorem]) -> list[Proof]:
    """A proof pickles, and holds those of the theorems that it cites. What several cite, they share."""

    @cache
    def proof_of(theorem: Theorem) -> Proof:
        return Proof(theorem.statement, exported(theorem.record))

    def exported(value: Any) -> Any:
        if isinstance(value, Poly):
            terms = ((w, _monomials(c.numerator), _monomials(c.denominator)) for w, c in value.terms.items())
            return PolyData(value.rows, value.cols, tuple(terms))
        if isinstance(value, Fact):
            return FactNumber(value.number)
        if isinstance(value, Theorem):
            return proof_of(value)
        return tuple(map(exported, value)) if type(value) is tuple else value

    return list(map(proof_of, theorems))


def _monomials(polynomial: Ratio) -> tuple[Any, ...]:
    return tuple((monomial, int(number.p), int(number.q)) for monomial, number in polynomial.monomials())


def replay(proofs: Iterable[Proof]) -> list[Theorem]:
    """Runs the recorded rules again, with the recorded answers in place of a search. Bad data ends in a Refusal."""
    done: _Done = {}
    try:
        return [_replayed(proof, done) for proof in proofs]
    except (*_MALFORMED, Exhausted) as error:
        raise Refusal("the proof is malformed") from error


def _replayed(proof: Proof, done: _Done) -> Theorem:
    if id(proof) not in done:
        done[id(proof)] = proof, _Playback(proof, done).theorem()
    return done[id(proof)][1]


class _Playback(Context):
    """A context that is its own oracle. The record decides only which rules are tried; each checks what it is given."""

    def __init__(self, proof: Proof, done: _Done) -> None:
        self._events = iter(proof.events)
        self._done = done
        self._theorem: Theorem | None = None
        super().__init__(Statement(proof.statement.givens, proof.statement.claim), self)

    def theorem(self) -> Theorem:
        for event in self._events:
            self._play(*event)
        return present(self._theorem, "the proof ends in no theorem")

    def _play(self, sort: str, *details: Any) -> None:
        if sort == "atom":
            self.algebra.trace(details[0], self.algebra.shape(details[0])[0])
        elif sort == "rule":
            name, arguments = details
            self._theorem = None
            with suppress(Refusal, Exhausted, TermError):  # The search went on after these, too.
                outcome = RULES[name](self, *self._imported(arguments))
                self._theorem = outcome if type(outcome) is Theorem else None

    def _record(self, *event: object) -> None:
        if self._inside and event[0] in ("step", "atom", "ask"):
            demand(next(self._events, ("stop",))[0] == event[0], "the search broke this rule off")
        super()._record(*event)

    def prove(self, *question: object) -> Any:
        for sort, *details in self._events:
            if sort == "answer":
                return self._imported(details[0])
            if sort == "no answer":
                break
            self._play(sort, *details)
        raise Refusal("the search gave no answer")

    simplify = suggest = solve = prove

    def _imported(self, data: Any) -> Any:
        if type(data) is PolyData:
            terms = {word: _polynomial(top) / _polynomial(bottom) for word, top, bottom in data.terms}
            return Poly(self.algebra, data.rows, data.cols, terms)
        if type(data) is FactNumber:
            return self._facts[data.number]
        if type(data) is Proof:
            return _replayed(data, self._done)
        return tuple(map(self._imported, data)) if type(data) is tuple else data


def _polynomial(monomials: tuple[Any, ...]) -> Ratio:
    total = NIL
    for monomial, numerator, denominator in monomials:
        term = Ratio.number(numerator, denominator)
        for atom, power in monomial:
            demand(0 < power <= _HIGHEST_POWER, "the power is out of range")
            term *= Ratio.atom(atom) ** power
        total += term
    return total
