"""Laws, and the table of what is integrable or holds almost surely under them.

For an n by d Gaussian Z with a density, the smallest singular value s has P(s < t) = O(t^c), where c = n - d + 1 is the
codimension of the singular matrices. So a polynomial in Z over s^k is integrable if k < c.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from derivations.kernel.algebra import Poly, Role
from derivations.kernel.context import Context, Fact, Kind, Moments, rule
from derivations.kernel.errors import demand
from derivations.kernel.multilinear import Piece, pieces
from derivations.kernel.ratios import Ratio
from derivations.terms import ONE


def random_in(context: Context, poly: Poly) -> frozenset[str]:
    return frozenset(name for name in poly.depends if context.algebra.letters[name].role is Role.RANDOM)


def are_independent(context: Context, names: frozenset[str]) -> bool:
    return context._statement.are_independent([context.algebra.letters[name].label for name in names])


def law_of(context: Context, name: str) -> Moments | None:
    return context._laws.get(name)


def has_density(context: Context, name: str) -> bool:
    law = law_of(context, name)
    covariances = (law.row_covariance, law.column_covariance) if law and law.is_gaussian else ()
    return bool(covariances) and all(context._holds(Kind.POSITIVE, covariance) for covariance in covariances)


def codimension_exceeds(context: Context, tall: str, bound: int) -> bool:
    """`tall` is a random letter or its transpose."""
    algebra, (rows, cols) = context.algebra, context.algebra.shape(tall)
    spare = algebra.scalar(algebra.size(rows) - algebra.size(cols) - Ratio.number(bound))
    return has_density(context, min(tall, algebra.transposed(tall))) and context._holds(Kind.NONNEGATIVE, spare)


@rule
def almost_surely_full_rank(context: Context, tall: str) -> Fact:
    """A Gaussian matrix with definite covariances and no more columns than rows has full column rank."""
    demand(codimension_exceeds(context, tall, 0), "the matrix is not shown to have a density and enough rows")
    return context._fact(Kind.INJECTIVE, context.algebra.word(tall))


@dataclass
class Growth:
    """A bound: a constant, times (1 + |x|)^degree for each symbol x, over s(Z)^order for each tall Z."""

    degrees: dict[str, Fraction] = field(default_factory=dict)
    orders: Counter[str] = field(default_factory=Counter)

    def grow(self, name: str, degree: Fraction) -> None:
        self.degrees[name] = self.degrees.get(name, 0) + degree


def growth_of(context: Context, piece: Piece, symbols: frozenset[str]) -> Growth | None:
    algebra, growth = context.algebra, Growth()
    for word, is_cyclic in ((piece.word, False), *((atom, True) for atom in piece.atoms)):
        for place, name in enumerate(word):
            letter = algebra.letters[name]
            if letter.role is Role.RANDOM:
                growth.grow(min(letter.depends), Fraction(1))
            elif not letter.depends & symbols:
                continue
            elif letter.role is Role.INVERSE and (tall := _gram_factor(context, letter.argument)):
                # Z (Z' Z)^-1 has the norm 1 / s, and Z (Z' Z)^-1 Z' the norm 1.
                padded = word[-1] + word + word[0] if is_cyclic else f" {word} "
                growth.orders[tall] += 2 - (padded[place] == tall) - (padded[place + 2] == algebra.transposed(tall))
                growth.grow(min(algebra.depends(tall)), Fraction(0))
            elif letter.role is Role.ROOT and (degrees := _degrees(context, letter.argument, symbols)):
                for symbol, degree in degrees.items():
                    growth.grow(symbol, degree / 2)
            elif not (letter.role is Role.INVERSE and _is_bounded_below(context, letter.argument, symbols)):
                return None
    for divisor in map(algebra.scalar, piece.divisors):
        name = algebra.atom_word(divisor.atoms[0])
        is_root = algebra.letters[name[0]].role is Role.ROOT and divisor == algebra.word(name[0])
        if tall := _gram_factor(context, algebra.letters[name].argument if is_root else divisor):
            if tall not in growth.orders:
                growth.orders[tall] = -_order_of_vanishing(context, piece, tall)
            growth.orders[tall] += 1 if is_root else 2
        elif not _is_bounded_below(context, divisor, symbols):
            return None
    return None if any(algebra.transposed(z) in set(growth.orders) - {z} for z in growth.orders) else growth


def _order_of_vanishing(context: Context, piece: Piece, vector: str) -> int:
    """How many factors of the numerator are at most a multiple of the vector's length."""
    letters = (context.algebra.letters[name] for name in piece.word + "".join(piece.atoms))
    own = context.algebra.letters[vector]
    return sum(
        letter is own or (letter.role is Role.ROOT and _gram_factor(context, letter.argument) == vector)
        for letter in letters
    )


def _gram_factor(context: Context, poly: Poly | None) -> str | None:
    """The random letter Z, if the polynomial is a nonrandom multiple of Z' Z."""
    assert poly is not None
    algebra, symbols = context.algebra, random_in(context, poly)
    for name in symbols if len(symbols) == len(poly.terms) == 1 else ():
        for tall in (name, algebra.transposed(name)):
            gram = algebra.word(tall).T * algebra.word(tall)
            if gram.rows == poly.rows and set(gram.terms) == set(poly.terms):
                ((word, coefficient),) = poly.terms.items()
                if not random_in(context, algebra.scalar(coefficient / gram.terms[word])):
                    return tall
    return None


def _degrees(context: Context, poly: Poly | None, symbols: frozenset[str]) -> dict[str, Fraction] | None:
    """The growth of a polynomial with no singularity."""
    assert poly is not None
    degrees: dict[str, Fraction] = {}
    for piece in pieces(context, poly, symbols):
        growth = growth_of(context, piece, symbols)
        if growth is None or growth.orders:
            return None
        degrees.update({name: max(degree, degrees.get(name, degree)) for name, degree in growth.degrees.items()})
    return degrees


def _is_bounded_below(context: Context, poly: Poly | None, symbols: frozenset[str]) -> bool:
    assert poly is not None
    parts = (piece.poly(context) for piece in pieces(context, poly, symbols))
    floor = context.algebra.sum((part for part in parts if not part.depends & symbols), poly.rows, poly.cols)
    return (
        not floor.is_zero
        and _degrees(context, poly, symbols) is not None
        and context._holds(Kind.POSITIVE, floor)
        and context._holds(Kind.NONNEGATIVE, poly - floor)
    )


def is_integrable(context: Context, growth: Growth | None) -> bool:
    if growth is None:
        return False
    if not all(order <= 0 or codimension_exceeds(context, tall, order) for tall, order in growth.orders.items()):
        return False
    singular = {min(context.algebra.depends(tall)) for tall, order in growth.orders.items() if order > 0}
    laws = {name: law_of(context, name) for name in sorted(growth.degrees) if growth.degrees[name]}
    if None in laws.values():
        return False
    limited = [growth.degrees[name] for name, law in laws.items() if law and not law.is_gaussian]
    if are_independent(context, frozenset({*laws, *singular})):
        return all(degree <= 2 for degree in limited)
    # Hölder's inequality: a Gaussian has every moment, but takes some of the room.
    return not singular and (sum(limited) < 2 or (sum(limited) == 2 and len(limited) == len(laws)))


def is_column(context: Context, name: str) -> bool:
    return context.algebra.shape(name)[1] == ONE
