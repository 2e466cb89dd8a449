"""Determinants and logarithms. A power c^n with a dimension n is the determinant of c I."""

from __future__ import annotations

from itertools import combinations, permutations
from math import prod

from derivations.kernel.algebra import Poly, Role
from derivations.kernel.context import Context, Fact, Kind, rule
from derivations.kernel.equations import injective_of, zero_of
from derivations.kernel.errors import demand
from derivations.kernel.indices import injections, total
from derivations.kernel.order import nonnegative_of, positive_of
from derivations.kernel.ratios import NIL, Ratio
from derivations.kernel.spectra import spectrum
from derivations.terms import ONE, Size

_LARGEST_EXPANDED = 4


@rule
def determinant(context: Context, poly: Poly) -> Poly:
    """The letter det(P). A scalar is its own determinant, det(I) = 1 and det(0) = 0."""
    demand(poly.rows == poly.cols, "a square matrix is needed")
    if poly.is_scalar or poly.is_zero or poly == context.algebra.identity(poly.rows):
        return Poly(context.algebra, ONE, ONE, poly.terms)
    return context._letter(Role.DETERMINANT, ONE, ONE, poly)


@rule
def determinant_of_product(context: Context, left: Poly, right: Poly, whole: Poly) -> Fact:
    """det(P) = det(A) det(B), if P = A B."""
    demand(left.rows == right.rows, "the factors have two sizes")
    context._require(Kind.ZERO, whole - left * right)
    parts = determinant(context, left) * determinant(context, right)
    return context._fact(Kind.ZERO, determinant(context, whole) - parts)


@rule
def determinant_of_transpose(context: Context, poly: Poly) -> Fact:
    """det(P) = det(P')."""
    return context._fact(Kind.ZERO, determinant(context, poly) - determinant(context, poly.T))


@rule
def sylvester(context: Context, left: Poly, right: Poly) -> Fact:
    """det(I + U V) = det(I + V U)."""
    demand((left.rows, left.cols) == (right.cols, right.rows), "the factors do not fit")
    sides = [context.algebra.identity(a.rows) + a * b for a, b in ((left, right), (right, left))]
    return context._fact(Kind.ZERO, determinant(context, sides[0]) - determinant(context, sides[1]))


@rule
def sign_of_determinant(context: Context, fact: Fact) -> Fact:
    """The determinant keeps = 0, >= 0, > 0 and invertibility."""
    return context._fact(fact.kind, determinant(context, fact.poly))


@rule
def nonzero_determinant(context: Context, poly: Poly, fact: Fact) -> Fact:
    """det(P) != 0 makes P invertible."""
    demand(injective_of(fact) == determinant(context, poly), "the determinant is not shown to be nonzero")
    return context._fact(Kind.INJECTIVE, poly)


@rule
def determinant_by_entries(context: Context, poly: Poly) -> Fact:
    """Leibniz's formula, for a matrix of a fixed small size."""
    size, expansion = poly.rows, NIL
    demand(not size.dims and 1 < size.constant <= _LARGEST_EXPANDED, "the size is not fixed and small")
    units = injections(context, (ONE,) * size.constant)
    entries = [[(row.T * poly * column).ratio for column in units] for row in units]
    for places in permutations(range(size.constant)):
        sign = (-1) ** sum(earlier > later for earlier, later in combinations(places, 2))
        expansion += prod((row[place] for row, place in zip(entries, places, strict=True)), start=Ratio.number(sign))
    return context._fact(Kind.ZERO, determinant(context, poly) - context.algebra.scalar(expansion))


@rule
def determinant_order(context: Context, lesser: Fact, gap: Fact) -> Fact:
    """det(A + B) >= det(A) + det(B), for A, B >= 0."""
    a, b = nonnegative_of(lesser), nonnegative_of(gap)
    whole = determinant(context, a + b)
    return context._fact(Kind.NONNEGATIVE, whole - determinant(context, a) - determinant(context, b))


@rule
def singularity(context: Context, poly: Poly, other: Poly, fact: Fact) -> Fact:
    """P W = 0 gives det(P) W = 0."""
    demand(poly.cols == other.rows and zero_of(fact) == poly * other, "the product is not shown to vanish")
    return context._fact(Kind.ZERO, determinant(context, poly) * other)


def logarithm_of_positive(context: Context, value: Poly) -> Poly:
    if value == context.algebra.identity(ONE):
        return value - value
    return context._letter(Role.LOGARITHM, ONE, ONE, context.algebra.scalar(value.ratio))


@rule
def logarithm(context: Context, fact: Fact) -> Poly:
    """The letter log(t), for t > 0. log(1) = 0."""
    return logarithm_of_positive(context, positive_of(fact))


@rule
def logarithm_of_product(context: Context, left: Fact, right: Fact, whole: Poly) -> Fact:
    """log(t) = log(a) + log(b), if a, b > 0 and t = a b."""
    parts = logarithm(context, left) + logarithm(context, right)
    context._require(Kind.ZERO, whole - left.poly * right.poly)
    return context._fact(Kind.ZERO, logarithm_of_positive(context, whole) - parts)


@rule
def logarithm_of_power(context: Context, fact: Fact, size: Size) -> Fact:
    """log(c^n) = n log(c), for c > 0."""
    identity, single = context.algebra.identity(size), logarithm(context, fact)
    power = logarithm_of_positive(context, determinant(context, fact.poly * identity))
    return context._fact(Kind.ZERO, power - identity.trace() * single)


@rule
def logarithm_of_diagonal(context: Context, name: str, matrix: Poly, equation: Fact, entry: Fact) -> Fact:
    """If F e = c e for an index vector e, with c > 0, then log det(F) is the sum of the log(c)."""
    demand(context.algebra.letter(name).role is Role.INDEX, "the letter is no index")
    definite = spectrum(context, name, matrix, equation, entry)
    logs = total(context, logarithm(context, entry), name)
    return context._fact(Kind.ZERO, logarithm(context, sign_of_determinant(context, definite)) - logs)


@rule
def logarithm_below_tangent(context: Context, left: Fact, right: Fact) -> Fact:
    """log det(A) + log det(B) <= tr(A B - I), for A, B > 0. For scalars this is log(t) <= t - 1."""
    a, b = positive_of(left), positive_of(right)
    demand(a.rows == b.rows, "the matrices have two sizes")
    log_a, log_b = (logarithm_of_positive(context, determinant(context, poly)) for poly in (a, b))
    return context._fact(Kind.NONNEGATIVE, (a * b - context.algebra.identity(a.rows)).trace() - log_a - log_b)
