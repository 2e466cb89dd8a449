"""Blocks, unit vectors, diagonal matrices and sums over an index, all turned into matrix products."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import product

from derivations.kernel.algebra import GENERIC, Poly, Role
from derivations.kernel.context import Context, Fact, Kind, Licence, rule
from derivations.kernel.errors import demand
from derivations.kernel.multilinear import Piece, contracted, degree, pieces, substituted
from derivations.kernel.ratios import UNIT
from derivations.kernel.spectra import eigen_equation
from derivations.terms import ONE, Size

_MOST_BLOCKS = 12


@rule
def injections(context: Context, parts: tuple[Size, ...]) -> tuple[Poly, ...]:
    """The block columns J_k of the identity: J_k' J_k = I, J_k' J_l = 0, and the sum of the J_k J_k' is I."""
    demand(1 <= len(parts) <= _MOST_BLOCKS, "there are too few or too many blocks")
    algebra, total = context.algebra, reduce(Size.plus, parts)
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
        context._step()
        context._units.append(vector)
        for other in (vector, ones(context, vector.rows)):
            context._publish(Kind.ZERO, other.T * vector - context.algebra.identity(ONE))
        for diagonal in context._diagonals:
            _act(context, diagonal, vector)
    return vector


def take_as_diagonal(context: Context, matrix: Poly) -> None:
    context._publish(Kind.ZERO, matrix - matrix.T)
    context._diagonals.append(matrix)
    for vector in context._units:
        _act(context, matrix, vector)


def _act(context: Context, diagonal: Poly, unit: Poly) -> None:
    if diagonal.cols == unit.rows:
        context._publish(Kind.ZERO, eigen_equation(diagonal, unit))


def total(context: Context, poly: Poly, name: str) -> Poly:
    """The sum over an index vector, which first moves inside the sums that vary with it."""
    poly = context._simplified(poly, name)
    swapped, rest = through_sums(context, poly, frozenset(name), lambda term: _total_in_place(context, term, name))
    others = _total_of_pieces(context, rest, name)
    return others if swapped is None else swapped + others


def _total_in_place(context: Context, poly: Poly, name: str) -> Poly:
    return _total_of_pieces(context, context._simplified(poly, name), name)


def _total_of_pieces(context: Context, poly: Poly, name: str) -> Poly:
    """The sum of the index vectors e is 1, and that of the e e' is I. What has a higher degree becomes a letter."""
    algebra, size, parts = context.algebra, context.algebra.shape(name)[0], []
    for piece in pieces(context, poly, frozenset(name)):
        power = piece.degree(context, name)
        if power == 0:
            parts.append(piece.poly(context).scaled(algebra.size(size)))
        elif power == 1:
            parts.append(substituted(context, piece.poly(context), name, ones(context, size)))
        elif power == 2:
            parts.append(contracted(context, piece, name))
        else:
            letter = _unevaluated(context, piece._replace(constant=UNIT).poly(context), name)
            parts.append(letter.scaled(piece.constant))
    return algebra.sum(parts, poly.rows, poly.cols)


def through_sums(
    context: Context, poly: Poly, marks: frozenset[str], linear: Callable[[Poly], Poly]
) -> tuple[Poly | None, Poly]:
    """A linear map of the pieces that are linear in an unevaluated sum, taken term by term; and the other pieces."""
    algebra, mapped, rest = context.algebra, [], []
    for piece in pieces(context, poly, marks) if _sums_in(context, poly, marks) else ():
        if opened := _with_summand(context, piece, marks):
            term, index = opened
            mapped.append(_total_in_place(context, linear(term), index))
        else:
            rest.append(piece.poly(context))
    if not mapped:
        return None, poly
    return algebra.sum(mapped, mapped[0].rows, mapped[0].cols), algebra.sum(rest, poly.rows, poly.cols)


def _sums_in(context: Context, poly: Poly, marks: frozenset[str]) -> list[str]:
    algebra = context.algebra
    names = "".join([*poly.terms, *map(algebra.atom_word, poly.atoms)])
    return [x for x in names if algebra.letters[x].role is Role.SUM and algebra.letters[x].depends & marks]


def _with_summand(context: Context, piece: Piece, marks: frozenset[str]) -> tuple[Poly, str] | None:
    """The piece with the summand in the place of its one sum, and the index. The sum must occur once, as a factor."""
    algebra, whole = context.algebra, piece.poly(context)
    names = _sums_in(context, whole, marks)
    if len(names) != 1 or any(_sums_in(context, algebra.scalar(divisor), marks) for divisor in piece.divisors):
        return None
    name, index = names[0], algebra.letters[names[0]].label
    hosts = [word for word in (piece.word, *piece.atoms) if name in word]
    if len(hosts) != 1 or index in whole.depends:
        return None
    summand = algebra.argument(name, Role.SUM)
    (rows, cols), (before, after) = algebra.shape(hosts[0]), hosts[0].split(name)
    opened = algebra.word(before, rows) * (summand.T if algebra.is_transposed(name) else summand)
    opened *= algebra.word(after, cols)
    if name in piece.word:
        return opened * piece._replace(word="", size=ONE).poly(context), index
    others = tuple(atom for atom in piece.atoms if name not in atom)
    return opened.trace() * piece._replace(atoms=others).poly(context), index


def _unevaluated(context: Context, poly: Poly, name: str) -> Poly:
    algebra, depends = context.algebra, poly.depends - {name}
    # Sums that differ only in the names of their indices get the same letter.
    first = algebra.find(Role.INDEX, None, ("i_0", algebra.shape(name)[0]))
    if first and first not in poly.depends and degree(context, poly, name) is not None:
        return _unevaluated(context, substituted(context, poly, name, algebra.word(first)), first)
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
    letter = context.algebra.letter(name)
    demand(letter.role is Role.INDEX and name in letter.depends, "the letter is no index")
    demand(fact.kind is not Kind.INJECTIVE, "invertible matrices may sum to 0")
    return context._fact(fact.kind, total(context, fact.poly, name))
