"""Blocks, unit vectors, diagonal matrices and sums over an index, all turned into matrix products."""

from __future__ import annotations

from functools import reduce
from itertools import product

from derivations.kernel.algebra import GENERIC, Poly, Role
from derivations.kernel.context import Context, Fact, Kind, Licence, rule
from derivations.kernel.errors import demand
from derivations.kernel.multilinear import contracted, pieces, substituted
from derivations.kernel.ratios import UNIT
from derivations.kernel.spectra import eigen_equation
from derivations.terms import ONE, Size

_MOST_BLOCKS = 12


@rule
def injections(context: Context, parts: tuple[Size, ...]) -> tuple[Poly, ...]:
    """The block columns J_k of the identity: J_k' J_k = I, J_k' J_l = 0, and the sum of the J_k J_k' is I."""
    algebra, total = context.algebra, reduce(Size.plus, parts)
    demand(len(parts) <= _MOST_BLOCKS, "there are too many blocks")
    if len(parts) == 1:
        return (algebra.identity(total),)
    is_new = algebra.find(Role.CONSTANT, None, ("block", parts, 0)) is None
    blocks = [context._letter(Role.CONSTANT, total, part, label=("block", parts, k)) for k, part in enumerate(parts)]
    if is_new:
        for a, b in product(blocks, blocks):
            context._publish(Kind.ZERO, a.T * b - algebra.identity(a.cols) if a is b else a.T * b)
        context._publish(Kind.ZERO, algebra.sum((j * j.T for j in blocks), total, total) - algebra.identity(total))
    return tuple(blocks)


def ones(context: Context, size: Size) -> Poly:
    if size == ONE:
        return context.algebra.identity(ONE)
    if not size.dims and size.constant <= _MOST_BLOCKS:
        return context.algebra.sum(injections(context, (ONE,) * size.constant), size, ONE)
    is_new = context.algebra.find(Role.CONSTANT, None, ("ones", size)) is None
    vector = context._letter(Role.CONSTANT, size, ONE, label=("ones", size))
    if is_new:
        context._publish(Kind.ZERO, vector.T * vector - context.algebra.identity(size).trace())
    return vector


@rule
def index_vector(context: Context, size: Size, name: str) -> Poly:
    """The generic column e of the identity, with e' e = 1, 1' e = 1, and D e = (e' D e) e for each diagonal D."""
    if size == ONE:
        return context.algebra.identity(ONE)
    return _as_unit(context, context._letter(Role.INDEX, size, ONE, label=(name, size)))


def unit_vector(context: Context, size: Size, last: Size, index: Poly | None, licence: Licence | None) -> Poly:
    """The column at `last`, or at an index that runs to `last`."""
    algebra = context.algebra
    demand(last.is_always_positive or index is not None, "positions count from 1")
    if index is not None and last == size:
        return index
    context._require(Kind.NONNEGATIVE, algebra.scalar(algebra.size(size) - algebra.size(last)), licence)
    if size == ONE:
        return algebra.identity(ONE)
    if index is not None and last != ONE:
        leading = context._letter(Role.CONSTANT, size, last, label=("leading", size, last))
        context._publish(Kind.ZERO, leading.T * leading - algebra.identity(last))
        return _as_unit(context, leading * index)
    if not (size.dims or last.dims) and last.constant <= size.constant <= _MOST_BLOCKS:
        return _as_unit(context, injections(context, (ONE,) * size.constant)[last.constant - 1])
    return _as_unit(context, context._letter(Role.CONSTANT, size, ONE, label=("unit", size, last)))


def _as_unit(context: Context, vector: Poly) -> Poly:
    if vector not in context._units:
        context._units.append(vector)
        for other in (vector, ones(context, vector.rows)):
            context._publish(Kind.ZERO, other.T * vector - context.algebra.identity(ONE))
        for diagonal in context._diagonals:
            _act(context, diagonal, vector)
    return vector


def take_as_diagonal(context: Context, matrix: Poly) -> None:
    context._diagonals.append(matrix)
    context._publish(Kind.ZERO, matrix - matrix.T)
    for vector in context._units:
        _act(context, matrix, vector)


def _act(context: Context, diagonal: Poly, unit: Poly) -> None:
    if diagonal.cols == unit.rows:
        context._publish(Kind.ZERO, eigen_equation(diagonal, unit))


def total(context: Context, poly: Poly, name: str) -> Poly:
    """The sum over an index vector e, by: the sum of the e is 1, and that of the e e' is I. The rest become letters."""
    algebra, size = context.algebra, context.algebra.shape(name)[0]
    parts = []
    for piece in pieces(context, context._simplified(poly, name), frozenset(name)):
        degree = piece.degree(context, name)
        if degree == 0:
            parts.append(piece.poly(context).scaled(algebra.size(size)))
        elif degree == 1:
            parts.append(substituted(context, piece.poly(context), name, ones(context, size)))
        elif degree == 2:
            parts.append(contracted(context, piece, name))
        else:
            parts.append(
                _unevaluated(context, piece._replace(constant=UNIT).poly(context), name).scaled(piece.constant)
            )
    return algebra.sum(parts, poly.rows, poly.cols)


def _unevaluated(context: Context, poly: Poly, name: str) -> Poly:
    algebra, depends = context.algebra, poly.depends - {name}
    inner = (algebra.letters[other] for other in depends)
    demand(not any(letter.role in GENERIC and name in letter.depends for letter in inner), "a vector varies with it")
    if set(poly.terms) == {""} and not poly.is_scalar:
        return _unevaluated(context, algebra.scalar(poly.terms[""]), name) * algebra.identity(poly.rows)
    if list(poly.T.terms) < list(poly.terms):
        return _unevaluated(context, poly.T, name).T
    return context._letter(Role.SUM, poly.rows, poly.cols, poly, name, symmetric=poly == poly.T, depends=depends)


@rule
def summation(context: Context, name: str, fact: Fact) -> Fact:
    """A sum over an index keeps = 0, >= 0 and > 0."""
    letter = context.algebra.letters[name]
    demand(letter.role is Role.INDEX and name in letter.depends, "the letter is no index")
    demand(fact.kind is not Kind.INJECTIVE, "invertible matrices may sum to 0")
    return context._fact(fact.kind, total(context, fact.poly, name))
