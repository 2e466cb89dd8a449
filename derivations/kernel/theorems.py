"""From givens to facts, and from facts to theorems."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from derivations import terms as t
from derivations.kernel.algebra import Poly
from derivations.kernel.context import _SEAL, Condition, Context, Fact, Kind, Moments, Sealed, declared_sizes, rule
from derivations.kernel.errors import demand, present
from derivations.kernel.indices import take_as_diagonal
from derivations.kernel.meaning import Evaluation, value
from derivations.terms import ONE, Formula, Relation, Size, Statement, Term


class Theorem(Sealed):
    """Wherever the givens and the conditions hold, the claim is defined and true. If it `is_vacuous`, they never do."""

    statement: Statement
    conditions: tuple[Condition, ...]
    is_vacuous: bool
    grounds: tuple[tuple[str, Any], ...]  # ("rule", name), ("lemma", name) or ("solver", number).
    record: tuple[tuple[Any, ...], ...]


def requirements(evaluation: Evaluation, relation: Relation) -> list[tuple[Kind, Poly]]:
    """What the relation says, with the main part last."""
    greater, lesser = map(evaluation.of, relation.descending)
    gap = greater - lesser
    if relation.sign == "=":
        return [(Kind.ZERO, gap)]
    if not relation.is_order:
        return [(Kind.INJECTIVE, gap if gap.is_scalar else (gap.T * gap).trace())]
    return [(Kind.ZERO, lesser - lesser.T), (Kind.POSITIVE if relation.is_strict else Kind.NONNEGATIVE, gap)]


@rule
def given(context: Context, number: int) -> None:
    """A given holds, and its terms are defined. A law makes its covariances semidefinite."""
    demand(number in range(len(context._statement.meaning[0])), "there is no such given")
    formula, evaluation = context._statement.meaning[0][number], Evaluation(context, True)
    if isinstance(formula, Relation):
        for kind, poly in requirements(evaluation, formula):
            context._publish(kind, poly)
    elif isinstance(formula, t.DiagonalNames):
        take_as_diagonal(context, evaluation.of(formula.whole))
        context._ambient |= context._basis
    elif isinstance(formula, t.Law):
        law = context._laws[evaluation.name_of(formula.symbol)] = _moments(evaluation, formula)
        context._publish(Kind.NONNEGATIVE, law.row_covariance)
        context._publish(Kind.NONNEGATIVE, law.column_covariance)


def _moments(evaluation: Evaluation, law: t.Law) -> Moments:
    mean, rows, *columns = map(evaluation.of, law.values[1:])
    column = columns[0] if columns else mean.algebra.identity(ONE)
    moments = Moments(mean, rows, column, is_gaussian=not isinstance(law, t.TwoMoments))
    demand(not any(poly.depends for poly in moments.parameters), "a parameter is written with a random letter")
    return moments


@rule
def condition(context: Context, right: bool) -> None:
    """What one side of the claim needs to be defined, and is not shown, becomes a condition of the theorem."""
    claim = context._statement.meaning[1]
    Evaluation(context, False).of(claim.right if right else claim.left)


@rule
def conclusion(context: Context) -> Theorem:
    """The claim, once both sides are defined and their difference is as it says. A Loewner claim needs symmetry too."""
    claim = context._statement.meaning[1]
    greater, lesser = claim.descending
    for kind, poly in requirements(Evaluation(context, None), claim):
        context._require(kind, poly, None, greater - lesser)
    return _theorem(context, is_vacuous=False)


@rule
def contradiction(context: Context, fact: Fact) -> Theorem:
    """From 0 > 0, the givens and the conditions cannot all hold."""
    demand(fact.poly.is_zero and fact.kind in (Kind.POSITIVE, Kind.INJECTIVE), "the fact is not absurd")
    return _theorem(context, is_vacuous=True)


def _theorem(context: Context, is_vacuous: bool) -> Theorem:
    basis = context._basis | context._ambient
    return Theorem(
        _SEAL,
        statement=context._statement,
        conditions=tuple(dict.fromkeys(context._conditions)),
        is_vacuous=is_vacuous,
        grounds=tuple(ground for ground, bit in context._grounds.items() if basis & bit),
        record=tuple(context._log),
    )


@rule
def citation(
    context: Context,
    name: str,
    lemma: Theorem,
    terms: tuple[tuple[Term, Term], ...],
    dims: tuple[tuple[str, Size], ...],
) -> Fact:
    """An instance of a theorem with no conditions, once its givens are shown.

    A random symbol takes a random symbol, and any other a term that is defined and not random. Sizes stay at least 1.
    """
    demand(type(lemma) is Theorem and not lemma.conditions, "only a theorem with no conditions can be cited")
    source, target, symbols, sizes = lemma.statement, context._statement, dict(terms), dict(dims)
    givens, claim = source.meaning
    demand(set(source.dims) == set(sizes), "each dimension needs a value")
    demand(set(symbols) == frozenset().union(*map(t.free_symbols, (*givens, claim))), "each symbol needs a value")
    for size in source.sizes:
        context._require_size(size.replaced(sizes))
    for symbol, term in symbols.items():
        demand(term.shape == tuple(size.replaced(sizes) for size in symbol.shape.sizes), "a value has another shape")
        demand(term in target.random if symbol in source.random else not target.random_in(term), "randomness differs")
        demand(all(free in target.nodes() for free in t.free_symbols(term)), "a value has a foreign symbol")
        value(context, term)
    demand(len({symbols[symbol] for symbol in source.random}) == len(source.random), "two random symbols became one")
    for formula in givens:
        _show(context, t.substitute(formula, symbols, sizes))
    context._ground("lemma", name)
    _rest_on(context, lemma)
    stated = requirements(Evaluation(context, True), t.substitute(claim, symbols, sizes))
    return [context._publish(kind, poly) for kind, poly in stated][-1]


def _rest_on(context: Context, theorem: Theorem) -> None:
    for sort, name in theorem.grounds:
        context._ground(sort, (len(context._grounds), name) if sort == "solver" else name)


def _show(context: Context, formula: Formula) -> None:
    evaluation = Evaluation(context, None)
    if isinstance(formula, Relation):
        for kind, poly in requirements(evaluation, formula):
            context._require(kind, poly)
    elif isinstance(formula, t.Law):
        needed = _moments(evaluation, formula)
        known = present(context._laws.get(evaluation.name_of(formula.symbol)), "the symbol has no law")
        demand(known.is_gaussian or not needed.is_gaussian, "the symbol is not given as Gaussian")
        for left, right in zip(needed.parameters, known.parameters, strict=True):
            context._require(Kind.ZERO, left - right)
    elif isinstance(formula, t.Independence):
        demand(context._statement.are_independent(formula.values), "the symbols are not given as independent")
    else:
        diagonal = isinstance(formula, t.DiagonalNames) and evaluation.of(formula.whole) in context._diagonals
        demand(diagonal, "the matrix is not given as diagonal")


@rule
def transitivity(context: Context, links: tuple[Theorem, ...]) -> Theorem:
    """The claim, from theorems with the same givens and no conditions that lead from its left side to its right."""
    statement, claim = context._statement, context._statement.meaning[1]
    for link in links:
        demand(type(link) is Theorem and not link.conditions, "a link has conditions")
        demand(set(link.statement.meaning[0]) == set(statement.meaning[0]), "a link has other givens")
        demand(set(link.statement.dims) <= set(statement.dims), "a link has other dimensions")
        context._check(declared_sizes(link.statement))
        _rest_on(context, link)
    steps = [link.statement.meaning[1] for link in links]
    demand(steps and steps[0].left is claim.left and steps[-1].right is claim.right, "the links have other ends")
    demand(all(earlier.right is later.left for earlier, later in pairwise(steps)), "the links do not join")
    orders = [step for step in steps if step.sign != "="]
    if orders or claim.sign != "=":
        demand(claim.is_order and (orders or claim.left.shape.is_scalar), "the links do not give this relation")
        demand(all(step.is_order and _rises(step) == _rises(claim) for step in orders), "a link points the other way")
        demand(any(step.is_strict for step in orders) or not claim.is_strict, "no link is strict")
    return _theorem(context, is_vacuous=False)


def _rises(relation: Relation) -> bool:
    return relation.sign in ("<", r"\le", r"\prec", r"\preceq")
