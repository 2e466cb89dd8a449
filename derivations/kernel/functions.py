"""Inverses, pseudo-inverses, roots and ranks: each is a letter, made once it is known to exist, with its equations."""

from __future__ import annotations

from derivations.kernel.algebra import Poly, Role
from derivations.kernel.context import Context, Fact, Kind, Licence, rule
from derivations.kernel.equations import injective_of, zero_of
from derivations.kernel.errors import demand
from derivations.kernel.order import nonnegative_of
from derivations.terms import ONE, Term

_FUNCTIONS = (
    *(Role.INVERSE, Role.PSEUDOINVERSE, Role.ROOT, Role.RANK),
    *(Role.DETERMINANT, Role.LOGARITHM, Role.TOP_EIGENVALUE, Role.MEAN),
)


def inverse(context: Context, poly: Poly, licence: Licence | None, hint: Term | None = None) -> Poly:
    if poly.is_scalar:
        if context.nonzero_factors(poly.ratio.numerator) is None:
            context._require(Kind.INJECTIVE, poly, licence, hint)
        return context.algebra.scalar(context._reciprocal(poly.ratio))
    candidate = None if licence and licence.is_given else context._ask("suggest", Role.INVERSE, poly, hint)
    if candidate is None:
        context._require(Kind.INJECTIVE, poly, licence, hint)
        candidate = context._ask("suggest", Role.INVERSE, poly, hint)
    demand(candidate is not None and not candidate.is_scalar, "no inverse was offered")
    context._require(Kind.ZERO, poly * candidate - context.algebra.identity(poly.rows))
    return candidate


@rule
def inverse_letter(context: Context, fact: Fact) -> Poly:
    """A square P of full column rank has an inverse G, with P G = G P = I."""
    poly = injective_of(fact)
    demand(poly.rows == poly.cols != ONE, "a square matrix is needed")
    letter = context._letter(Role.INVERSE, poly.rows, poly.rows, poly, symmetric=poly == poly.T)
    for identity in (poly * letter, letter * poly):
        context._publish(Kind.ZERO, identity - context.algebra.identity(poly.rows))
    return letter


def penrose(poly: Poly, other: Poly) -> tuple[Poly, ...]:
    left, right = other * poly, poly * other
    return right * poly - poly, left * other - other, right - right.T, left - left.T


def pseudoinverse(context: Context, poly: Poly) -> Poly:
    candidate = context._ask("suggest", Role.PSEUDOINVERSE, poly, None)
    demand(candidate is not None and (candidate.cols, candidate.rows) == (poly.rows, poly.cols), "none was offered")
    for equation in penrose(poly, candidate):
        context._require(Kind.ZERO, equation)
    return candidate


@rule
def pseudoinverse_letter(context: Context, poly: Poly) -> Poly:
    """Every matrix has a pseudo-inverse, with Penrose's four equations."""
    letter = context._letter(Role.PSEUDOINVERSE, poly.cols, poly.rows, poly, symmetric=poly == poly.T)
    for equation in penrose(poly, letter):
        context._publish(Kind.ZERO, equation)
    return letter


def root(context: Context, poly: Poly) -> Poly:
    """Of a matrix that the running rule knows to be semidefinite."""
    context._publish(Kind.NONNEGATIVE, poly)
    candidate = context._ask("suggest", Role.ROOT, poly, None)
    demand(candidate is not None, "no root was offered")
    context._require(Kind.NONNEGATIVE, candidate)
    context._require(Kind.ZERO, candidate * candidate - poly)
    return candidate


@rule
def root_letter(context: Context, fact: Fact) -> Poly:
    """P >= 0 has a root R >= 0, with R R = P."""
    poly = nonnegative_of(fact)
    letter = context._letter(Role.ROOT, poly.rows, poly.rows, poly, symmetric=True)
    context._publish(Kind.ZERO, letter * letter - poly)
    context._publish(fact.kind, letter)
    return letter


def rank(context: Context, poly: Poly) -> Poly:
    return context._letter(Role.RANK, ONE, ONE, context._simplified(poly))


@rule
def rank_as_trace(context: Context, name: str) -> Fact:
    """rank(A) = tr(A A+)."""
    poly = context.algebra.argument(name, Role.RANK)
    return context._fact(Kind.ZERO, context.algebra.word(name) - (poly * pseudoinverse(context, poly)).trace())


@rule
def full_rank(context: Context, name: str, transposed: bool, fact: Fact) -> Fact:
    """A, or its transpose, has full column rank if rank(A) is the number of its columns."""
    poly = context.algebra.argument(name, Role.RANK)
    poly = poly.T if transposed else poly
    gap = context.algebra.word(name) - context.algebra.scalar(context.algebra.size(poly.cols))
    demand(zero_of(fact) == gap, "the rank is not shown to be full")
    return context._fact(Kind.INJECTIVE, poly)


@rule
def equal_arguments(context: Context, left: str, right: str, fact: Fact) -> Fact:
    """P = Q gives f(P) = f(Q), for the letters f(P) and f(Q) of one function."""
    algebra, role = context.algebra, context.algebra.letter(left).role
    demand(zero_of(fact) == algebra.argument(left, role) - algebra.argument(right, role), "P = Q is not shown")
    demand(role in _FUNCTIONS, "the letters are of no function")
    demand(algebra.is_transposed(left) == algebra.is_transposed(right), "one letter is transposed")
    return context._fact(Kind.ZERO, algebra.word(left) - algebra.word(right))
