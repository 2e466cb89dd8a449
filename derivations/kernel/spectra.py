"""The spectral rule, and the largest eigenvalue."""

from __future__ import annotations

from itertools import combinations

from derivations.kernel.algebra import Poly, Role
from derivations.kernel.context import Context, Fact, Kind, Licence, rule
from derivations.kernel.equations import zero_of
from derivations.kernel.errors import demand
from derivations.terms import ONE


@rule
def eigenvector(context: Context, family: tuple[Poly, ...]) -> tuple[str, Fact, tuple[Fact, ...]]:
    """Commuting symmetric matrices S share a basis of eigenvectors: a generic v with v' v = 1 and S v = (v' S v) v."""
    demand(family, "a matrix is needed")
    size = family[0].rows
    demand(size != ONE and all(member.rows == member.cols == size for member in family), "the sizes do not fit")
    for member in family:
        context._require(Kind.ZERO, member - member.T)
    for left, right in combinations(family, 2):
        context._require(Kind.ZERO, left * right - right * left)
    depends = frozenset().union(*(member.depends for member in family))
    vector = context._letter(Role.EIGENVECTOR, size, ONE, label=family, depends=depends)
    unit = context._fact(Kind.ZERO, vector.T * vector - context.algebra.identity(ONE))
    equations = tuple(context._fact(Kind.ZERO, eigen_equation(member, vector)) for member in family)
    return next(iter(vector.terms)), unit, equations


def eigen_equation(matrix: Poly, unit: Poly) -> Poly:
    return matrix * unit - unit * (unit.T * matrix * unit)


def _basis_vector(context: Context, name: str, matrix: Poly) -> Poly:
    letter, vector = context.algebra.letter(name), context.algebra.word(name)
    demand(letter.role in (Role.EIGENVECTOR, Role.INDEX) and name in letter.depends, "the letter spans no basis")
    demand(name not in matrix.depends and matrix.cols == vector.rows, "the matrix varies with the vector")
    return vector


@rule
def zero_on_a_basis(context: Context, name: str, matrix: Poly, fact: Fact) -> Fact:
    """F v = 0 for a generic eigenvector or index vector v gives F = 0, if F does not vary with v."""
    demand(zero_of(fact) == matrix * _basis_vector(context, name, matrix), "the equation is another one")
    return context._fact(Kind.ZERO, matrix)


@rule
def spectrum(context: Context, name: str, matrix: Poly, equation: Fact, value: Fact) -> Fact:
    """If F v = c v for such a v, then c >= 0, c > 0 and c != 0 make F semidefinite, definite and invertible."""
    vector = _basis_vector(context, name, matrix)
    demand(zero_of(equation) == matrix * vector - vector.scaled(value.poly.ratio), "c is not the eigenvalue")
    return context._fact(value.kind, matrix)


def largest_eigenvalue(context: Context, matrix: Poly, licence: Licence | None) -> Poly:
    context._require(Kind.ZERO, matrix - matrix.T, licence)
    matrix = context._simplified(matrix)
    if set(matrix.terms) <= {""}:
        return Poly(context.algebra, ONE, ONE, matrix.terms)
    value = context._letter(Role.TOP_EIGENVALUE, ONE, ONE, matrix)
    context._publish(Kind.NONNEGATIVE, value * context.algebra.identity(matrix.rows) - matrix)
    return value


@rule
def top_eigenvector(context: Context, name: str) -> tuple[Poly, Fact, Fact]:
    """The largest eigenvalue t of S has an eigenvector: some u with u' u = 1 and S u = t u."""
    matrix, value = context.algebra.argument(name, Role.TOP_EIGENVALUE), context.algebra.word(name)
    vector = context._letter(Role.TOP_EIGENVECTOR, matrix.rows, ONE, matrix)
    unit = context._fact(Kind.ZERO, vector.T * vector - context.algebra.identity(ONE))
    return vector, unit, context._fact(Kind.ZERO, matrix * vector - vector * value)
