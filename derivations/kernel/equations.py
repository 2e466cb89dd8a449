"""Rules for equations, and for matrices of full column rank."""

from __future__ import annotations

from derivations.kernel.algebra import Poly, Role
from derivations.kernel.context import Context, Fact, Kind, rule
from derivations.kernel.errors import demand
from derivations.terms import ONE, Size


def zero_of(fact: Fact) -> Poly:
    demand(fact.kind is Kind.ZERO, "an equation is needed")
    return fact.poly


def injective_of(fact: Fact) -> Poly:
    demand(fact.kind in (Kind.INJECTIVE, Kind.POSITIVE), "full column rank is needed")
    return fact.poly


@rule
def combination(context: Context, rows: Size, cols: Size, parts: tuple[tuple[Poly, Fact, Poly], ...]) -> Fact:
    """A sum of terms U Z V, with each Z = 0, is 0."""
    products = (left * zero_of(fact) * right for left, fact, right in parts)
    return context._fact(Kind.ZERO, context.algebra.sum(products, rows, cols))


@rule
def transposition(context: Context, fact: Fact) -> Fact:
    """Z = 0 gives Z' = 0. The transpose of an invertible matrix is invertible."""
    demand(fact.kind is Kind.ZERO or fact.poly.rows == fact.poly.cols, "only a square matrix keeps its column rank")
    return context._fact(fact.kind, fact.poly.T)


@rule
def trace(context: Context, fact: Fact) -> Fact:
    """The trace keeps = 0, >= 0 and > 0."""
    demand(fact.kind is not Kind.INJECTIVE, "an invertible matrix may have trace 0")
    return context._fact(fact.kind, fact.poly.trace())


@rule
def rewriting(context: Context, fact: Fact, zero: Fact) -> Fact:
    """What holds of P holds of P - Z, if Z = 0."""
    return context._fact(fact.kind, fact.poly - zero_of(zero))


@rule
def symmetry(context: Context, fact: Fact) -> Fact:
    """P >= 0 gives P = P'."""
    demand(fact.is_order, "a semidefinite matrix is needed")
    return context._fact(Kind.ZERO, fact.poly - fact.poly.T)


@rule
def division(context: Context, fact: Fact) -> None:
    """A nonzero scalar, and each of its factors, may stand in a denominator from here on."""
    context._allow_division(injective_of(fact).ratio)


@rule
def divisor(context: Context, poly: Poly) -> Fact:
    """A product of allowed denominators is nonzero."""
    demand(context.nonzero_factors(poly.ratio.numerator) is not None, "a factor is not known to be nonzero")
    return context._fact(Kind.INJECTIVE, poly)


@rule
def injective_factor(context: Context, fact: Fact, left: Poly, right: Poly) -> Fact:
    """If L R has full column rank, so has R."""
    demand(left.cols == right.rows and left * right == injective_of(fact), "the product is another matrix")
    return context._fact(Kind.INJECTIVE, right)


@rule
def injective_product(context: Context, left: Fact, right: Fact) -> Fact:
    """A product of matrices of full column rank has full column rank."""
    return context._fact(Kind.INJECTIVE, injective_of(left) * injective_of(right))


@rule
def enough_rows(context: Context, fact: Fact) -> Fact:
    """A matrix of full column rank has at least as many rows as columns."""
    poly, algebra = injective_of(fact), context.algebra
    return context._fact(Kind.NONNEGATIVE, algebra.scalar(algebra.size(poly.rows) - algebra.size(poly.cols)))


@rule
def null_vector(context: Context, poly: Poly) -> tuple[str, Fact]:
    """A generic x with P x = 0."""
    demand(poly.cols != ONE, "the null vector of a column is a scalar")
    vector = context._letter(Role.NULL_VECTOR, poly.cols, ONE, poly)
    return next(iter(vector.terms)), context._fact(Kind.ZERO, poly * vector)


@rule
def trivial_null_space(context: Context, name: str, fact: Fact) -> Fact:
    """If the generic null vector of P is 0, then P has full column rank."""
    demand(zero_of(fact) == context.algebra.word(name), "the null vector is not shown to vanish")
    return context._fact(Kind.INJECTIVE, context.algebra.argument(name, Role.NULL_VECTOR))
