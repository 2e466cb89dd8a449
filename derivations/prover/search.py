"""The course of one proof: the givens, the cited lemmas, the definedness of the claim's terms, and the claim."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from derivations import terms as t
from derivations.kernel import Exhausted, Refusal, Theorem, Unproved, meaning, theorems
from derivations.prover import consequences, consistency, expectations
from derivations.prover.equation import Contradiction
from derivations.prover.matching import Instance
from derivations.prover.readback import Unwritable, Writer
from derivations.prover.session import Effort, Session

_LONGEST_RESIDUAL = 600
_CONSISTENCY_BUDGET = 30_000
_CALCULUS = (t.DerivativeOf, t.HessianOf)
_PARTIAL = (
    *(t.Quotient, t.Logarithm, t.Mean, t.CrossCovariance, t.SumOver, t.UnitVector, t.Extremum, *_CALCULUS),
    *(t.WeightedNorm, t.LargestEigenvalue, t.SmallestEigenvalue),
)


class Citation(NamedTuple):
    name: str
    theorem: Theorem
    instance: Instance


class Failure(NamedTuple):
    reason: str
    residual: str = ""


def search(statement: t.Statement, citations: Iterable[Citation], effort: Effort) -> Theorem | Failure:
    session = Session(statement, effort)
    try:
        try:
            return _run(session, citations)
        except Contradiction as found:
            session.algebra.budget = _CONSISTENCY_BUDGET
            return theorems.contradiction(session.context, found.fact)
    except (Exhausted, RecursionError):
        return Failure("The search reached its budget.")
    except Refusal as refusal:
        return Failure(f"No rule applies: {refusal}.")


def take_givens(session: Session) -> None:
    """Laws and plain givens go first, as the others' terms may need them. One that has no value is left out."""
    givens = session.statement.meaning[0]
    waiting = sorted(
        range(len(givens)), key=lambda k: (not isinstance(givens[k], t.DiagonalNames | t.Law), _depth(givens[k]))
    )
    for _ in range(2):
        for number in list(waiting):
            with suppress(Refusal):
                theorems.given(session.context, number)
                waiting.remove(number)
    consequences.commute_diagonals(session)
    expectations.note_full_ranks(session)


def _depth(formula: t.Node) -> tuple[bool, int]:
    nodes = list(formula.walk())
    return any(isinstance(node, t.Mean | t.CrossCovariance) for node in nodes), len(nodes)


def _run(session: Session, citations: Iterable[Citation]) -> Theorem | Failure:
    take_givens(session)
    for name, theorem, (terms, sizes) in citations:
        with suppress(Refusal, t.TermError):
            theorems.citation(session.context, name, theorem, tuple(terms.items()), tuple(sizes.items()))
    outcome: Theorem | Failure
    needs_conditions = False
    try:
        if not _evaluate_sides(session):
            _check_consistency(session, False)
            needs_conditions = True
            _assume_defined(session)
        outcome = theorems.conclusion(session.context)
    except Unproved as unproved:
        outcome = _failure(session, unproved)
    _check_consistency(session, needs_conditions)
    return outcome


def _check_consistency(session: Session, has_conditions: bool) -> None:
    budget, session.algebra.budget = session.algebra.budget, _CONSISTENCY_BUDGET
    with suppress(Exhausted, Refusal):
        consistency.check(session, has_conditions)
    session.algebra.budget = budget


def _is_function(term: t.Term) -> bool:
    is_root = (
        isinstance(term, t.Power) and isinstance(term.exponent, Fraction) and term.exponent in (-1, Fraction(1, 2))
    )
    return (is_root or isinstance(term, t.PseudoInverse)) and not term.shape.is_scalar


def _evaluate_sides(session: Session) -> bool:
    """Whether both sides are defined. One inverse may show another to exist, so what fails is tried again."""
    claim = session.statement.meaning[1]
    first, second = _sides_in_order(claim)
    guesses = claim.sign == "=" and _is_function(second)
    parts = [
        node
        for side in (first, second)
        for node in _own_terms(side)
        if _is_partial(node) or (node is side and _has_binder(side))
    ]
    waiting = list(
        dict.fromkeys(
            [*parts[: parts.index(second) if guesses and second in parts else None], *[first] * guesses, *parts]
        )
    )
    while waiting:
        before, failed = len(waiting), set[t.Node]()
        for term in list(waiting):
            try:
                if not failed or failed.isdisjoint(term.walk()):
                    value = meaning.value(session.context, term)
                    waiting.remove(term)
                    session.guesses += [value] * (guesses and term is first)
            except Unproved:
                failed.add(term)
        if len(waiting) == before:
            return False
    return True


def _sides_in_order(claim: t.Relation) -> list[t.Term]:
    """A side goes last if it is a function that the other may be the value of, or may need what the other assumes."""

    def lateness(side: t.Term) -> tuple[bool, bool, int]:
        is_late = any(isinstance(node, (*_CALCULUS, t.PseudoInverse)) for node in side.walk())
        return _is_function(side), is_late, _depth(side)[1] * _is_function(side)

    return sorted((claim.left, claim.right), key=lateness)


def _has_binder(term: t.Term) -> bool:
    return any(isinstance(node, t.Binder | t.SumOver) for node in term.walk())


def _is_partial(term: t.Term) -> bool:
    if isinstance(term, t.Power):
        return isinstance(term.exponent, t.Size) or term.exponent < 1 or isinstance(term.base, t.WeightedNorm)
    return isinstance(term, _PARTIAL)


def _own_terms(term: t.Term) -> list[t.Term]:
    """Those that have no bound symbol, children first."""
    nodes = list(term.walk())
    bound = {node.values[0] for node in nodes if isinstance(node, t.Extremum | t.SumOver)}
    bound |= {node.variable for node in nodes if isinstance(node, _CALCULUS) and node.at is not node.variable}
    squared = {node.base for node in nodes if isinstance(node, t.Power)}
    own = (node for node in nodes if not (isinstance(node, t.WeightedNorm) and node in squared))
    return [node for node in own if node is term or bound.isdisjoint(t.free_symbols(node))]


def _assume_defined(session: Session) -> None:
    claim = session.statement.meaning[1]
    first, second = _sides_in_order(claim)
    theorems.condition(session.context, first is claim.right)
    if _is_function(second) and claim.sign == "=":
        session.guesses.append(meaning.value(session.context, first))
    theorems.condition(session.context, second is claim.right)


def _failure(session: Session, unproved: Unproved) -> Failure:
    signs = {None: "", "ZERO": "= 0", "NONNEGATIVE": r"\succeq 0", "POSITIVE": r"\succ 0", "INJECTIVE": r"\neq 0"}
    if unproved.need is None:
        return Failure("An expectation was not shown to exist.")
    sign, poly = signs[unproved.need.name], unproved.poly
    if poly.is_scalar:
        sign = sign.replace(r"\succeq", r"\ge").replace(r"\succ", ">")
    with suppress(Unwritable, Exhausted, t.TermError):
        normal = session.normal(poly)
        if len(normal.terms) <= 12 and sum(len(c.key) for c in normal.terms.values()) <= _LONGEST_RESIDUAL:
            term = Writer(session).term(normal)
            term = (
                t.DeterminantOf(term)
                if unproved.need.name == "INJECTIVE" and normal.rows == normal.cols != t.ONE
                else term
            )
            return Failure("No method closed the goal.", f"{term} {sign}")
    return Failure("No method closed the goal.")
