"""Rules for inequalities and the Loewner order."""

from __future__ import annotations

from derivations.kernel.algebra import Poly, Role
from derivations.kernel.context import Context, Fact, Kind, rule
from derivations.kernel.equations import injective_of, zero_of
from derivations.kernel.errors import demand
from derivations.terms import ONE, Size


def nonnegative_of(fact: Fact) -> Poly:
    demand(fact.is_order, "a semidefinite matrix is needed")
    return fact.poly


def positive_of(fact: Fact) -> Poly:
    demand(fact.kind is Kind.POSITIVE, "a definite matrix is needed")
    return fact.poly


def _sign(strict: bool) -> Kind:
    return Kind.POSITIVE if strict else Kind.NONNEGATIVE


@rule
def multiple_of_identity(context: Context, poly: Poly) -> Fact:
    """q I >= 0 for a number q >= 0, strictly unless q = 0."""
    values = [coefficient.value if not word else None for word, coefficient in poly.terms.items()]
    demand(poly.rows == poly.cols and all(value is not None and value > 0 for value in values), "q is no such number")
    return context._fact(_sign(bool(values)), poly)


@rule
def size_at_least_one(context: Context, size: Size) -> Fact:
    """A size is at least 1, if it is that of a symbol or was shown to be."""
    algebra = context.algebra
    return context._fact(Kind.NONNEGATIVE, algebra.scalar(algebra.size(size) - algebra.size(ONE)))


@rule
def whole_number(context: Context, fact: Fact) -> Fact:
    """p > 0 gives p >= 1, for a polynomial p in dimensions and ranks with whole coefficients."""
    value = positive_of(fact).ratio
    demand(value.is_polynomial and all(is_whole(context, atom) for atom in value.atoms), "p may be a fraction")
    demand(all(coefficient.q == 1 for _, coefficient in value.monomials()), "a coefficient is a fraction")
    return context._fact(Kind.NONNEGATIVE, fact.poly - context.algebra.identity(ONE))


def is_whole(context: Context, atom: int) -> bool:
    return context.algebra.letters[context.algebra.atom_word(atom)[0]].role in (Role.DIMENSION, Role.RANK)


@rule
def addition(context: Context, facts: tuple[Fact, ...]) -> Fact:
    """A sum of semidefinite matrices is semidefinite, and definite if one of them is."""
    demand(facts, "a matrix is needed")
    total = context.algebra.sum(map(nonnegative_of, facts), facts[0].poly.rows, facts[0].poly.cols)
    return context._fact(_sign(any(fact.kind is Kind.POSITIVE for fact in facts)), total)


@rule
def product(context: Context, left: Fact, right: Fact, commutator: Fact | None) -> Fact:
    """A B >= 0 for A, B >= 0, if one is a scalar or A B = B A. Strictly if both are definite."""
    a, b = nonnegative_of(left), nonnegative_of(right)
    if not (a.is_scalar or b.is_scalar):
        demand(commutator and zero_of(commutator) == a * b - b * a, "the factors are not shown to commute")
    return context._fact(_sign(left.kind is right.kind is Kind.POSITIVE), a * b)


@rule
def congruence(context: Context, fact: Fact, outer: Poly) -> Fact:
    """P >= 0 gives W' P W >= 0."""
    return context._fact(Kind.NONNEGATIVE, outer.T * nonnegative_of(fact) * outer)


@rule
def strict_congruence(context: Context, fact: Fact, outer: Fact) -> Fact:
    """P > 0 gives W' P W > 0, if W has full column rank."""
    return context._fact(Kind.POSITIVE, injective_of(outer).T * positive_of(fact) * outer.poly)


@rule
def definiteness(context: Context, fact: Fact, invertible: Fact) -> Fact:
    """An invertible semidefinite matrix is definite."""
    demand(nonnegative_of(fact) == injective_of(invertible), "the facts are about two matrices")
    return context._fact(Kind.POSITIVE, fact.poly)


@rule
def trace_of_product(context: Context, left: Fact, right: Fact, right_trace: Fact | None) -> Fact:
    """tr(A B) >= 0 for A, B >= 0. Strictly if A > 0 and tr(B) > 0."""
    a, b = nonnegative_of(left), nonnegative_of(right)
    strict = left.kind is Kind.POSITIVE and right_trace is not None and positive_of(right_trace) == b.trace()
    return context._fact(_sign(strict), (a * b).trace())


@rule
def below_trace(context: Context, fact: Fact) -> Fact:
    """P >= 0 gives P <= tr(P) I."""
    poly = nonnegative_of(fact)
    return context._fact(Kind.NONNEGATIVE, poly.trace() * context.algebra.identity(poly.rows) - poly)


@rule
def vanishing(context: Context, weight: Fact, outer: Poly, fact: Fact) -> Fact:
    """P >= 0 and tr(W' P W) <= 0 give P W = 0."""
    image = nonnegative_of(weight) * outer
    demand(fact.kind is not Kind.INJECTIVE and fact.poly == -(outer.T * image).trace(), "the trace is not bounded")
    return context._fact(Kind.ZERO, image)


@rule
def cauchy_schwarz(context: Context, weight: Fact, u: Poly, v: Poly) -> Fact:
    """tr(U' P V)^2 <= tr(U' P U) tr(V' P V) for P >= 0."""
    demand((u.rows, u.cols) == (v.rows, v.cols), "the matrices have two shapes")
    uu, uv, vv = ((a.T * nonnegative_of(weight) * b).trace() for a, b in ((u, u), (u, v), (v, v)))
    return context._fact(Kind.NONNEGATIVE, uu * vv - uv * uv)


@rule
def below_root(context: Context, root: Fact, other: Poly, squares: Fact) -> Fact:
    """p >= 0 and p^2 >= q^2 give p >= q, for scalars. Strictly if p^2 > q^2."""
    p, q = nonnegative_of(root).ratio, other.ratio
    demand(nonnegative_of(squares).ratio == p * p - q * q, "the squares are not compared")
    return context._fact(squares.kind, root.poly - other)


@rule
def roots_agree(context: Context, left: Fact, between: Poly, right: Fact, squares: Fact) -> Fact:
    """P^2 X = X Q^2 gives P X = X Q, for P, Q >= 0."""
    p, q = nonnegative_of(left), nonnegative_of(right)
    demand(zero_of(squares) == p * p * between - between * (q * q), "the squares are not shown to agree")
    return context._fact(Kind.ZERO, p * between - between * q)
