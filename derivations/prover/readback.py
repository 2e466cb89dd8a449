"""Turns polynomials back into terms, for a residual or a closed form."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from itertools import groupby
from operator import add

from derivations import terms as t
from derivations.kernel import UNIT, Algebra, Poly, Ratio, Role
from derivations.terms import ONE, Term

_FUNCTIONS = {
    Role.INVERSE: lambda term: t.Power(term, Fraction(-1)),
    Role.ROOT: lambda term: t.Power(term, Fraction(1, 2)),
    Role.PSEUDOINVERSE: t.PseudoInverse,
    Role.RANK: t.RankOf,
    Role.DETERMINANT: t.DeterminantOf,
    Role.LOGARITHM: t.Logarithm,
    Role.TOP_EIGENVALUE: t.LargestEigenvalue,
    Role.MEAN: lambda term: t.Mean(term, ()),
}


class Unwritable(Exception):
    """The polynomial has a letter that the notation cannot spell."""


def term_of(poly: Poly) -> Term:
    algebra = poly.algebra
    if poly.is_zero:
        return t.Constant(0) if poly.is_scalar else t.Zeros(poly.rows, poly.cols)
    if poly.is_scalar and len(poly.ratio.factored()[1]) > 1 and _traces(poly.ratio, algebra) > 1:
        return _polynomial(algebra, poly.ratio)
    words = sorted(poly.terms, key=lambda word: (not word, len(word), word))
    return _sum(
        [
            _scaled(
                algebra,
                poly.terms[word],
                _word(algebra, word) or ([] if poly.is_scalar else [t.IdentityMatrix(poly.rows)]),
            )
            for word in words
        ]
    )


def _traces(value: Ratio, algebra: Algebra) -> int:
    return sum(len(algebra.atom_word(atom)) > 1 for atom in value.numerator.atoms)


def _sum(parts: list[Term]) -> Term:
    first = next((part for part in parts if not isinstance(part, t.Negative)), parts[0])
    parts.remove(first)
    return reduce(add, parts, first)


def _product(factors: list[Term]) -> Term:
    return t.Times(tuple(factors)) if len(factors) > 1 else factors[0] if factors else t.Constant(1)


def _scaled(algebra: Algebra, value: Ratio, matrices: list[Term]) -> Term:
    """As a fraction of the plain scalars, times the traces, times the matrices."""
    number, factors = value.factored()
    top = [t.as_term(abs(int(number.value.p)))] if abs(number.value.p) != 1 else []
    bottom = [t.as_term(int(number.value.q))] if number.value.q != 1 else []
    after: list[Term] = []
    for factor, power in factors:
        if sum(1 if coefficient > 0 else -1 for _, coefficient in factor.monomials()) < 0 or (
            number.value < 0 and power % 2 and any(coefficient < 0 for _, coefficient in factor.monomials())
        ):
            factor, number = -factor, number * (-UNIT) ** power
        is_atom = factor == Ratio.atom(factor.atoms[0])
        term = _atom(algebra, factor.atoms[0]) if is_atom else _polynomial(algebra, factor)
        place = bottom if power < 0 else after if _traces(factor, algebra) or isinstance(term, t.TraceOf) else top
        place.append(term if abs(power) == 1 else t.Power(term, Fraction(abs(power))))
    term = _product([*([t.Quotient(_product(top), _product(bottom))] if bottom else top), *after, *matrices])
    return t.Negative(term) if number.value < 0 else term


def _polynomial(algebra: Algebra, value: Ratio) -> Term:
    parts = []
    for monomial, number in value.monomials():
        part = Ratio.number(number.p, number.q) / value.denominator
        for atom, power in monomial:
            part *= Ratio.atom(atom) ** power
        parts.append(_scaled(algebra, part, []))
    return _sum(parts)


def _atom(algebra: Algebra, atom: int) -> Term:
    word = algebra.atom_word(atom)
    if algebra.shape(word)[0] != ONE:
        return t.TraceOf(_product(_word(algebra, word)))
    half = word[len(word) // 2 :]
    if len(word) > 1 and algebra.transposed(half) + half == word:
        return t.Power(t.EuclideanNorm(_product(_word(algebra, half))), Fraction(2))
    return _product(_word(algebra, word))


def _word(algebra: Algebra, word: str) -> list[Term]:
    factors = []
    for name, run in groupby(word):
        term, times = _letter(algebra, name), len(list(run))
        is_inverse = isinstance(term, t.Power) and term.exponent == -1
        factors.append(
            term
            if times == 1
            else t.Power(term.base, Fraction(-times))
            if is_inverse
            else t.Power(term, Fraction(times))
        )
    return factors


def _letter(algebra: Algebra, name: str) -> Term:
    letter = algebra.letters[name]
    if ord(name) % 2:
        return t.Transposed(_letter(algebra, algebra.transposed(name)))
    match letter.role, letter.label:
        case Role.VARIABLE | Role.RANDOM, t.Variable() as variable:
            return variable
        case Role.DIMENSION, str(dimension):
            return t.Dim(dimension)
        case Role.CONSTANT, ("ones", size):
            return t.Ones(size)
        case Role.CONSTANT, ("block", parts, place):
            cells = (
                t.IdentityMatrix(part) if k == place else t.Zeros(part, parts[place]) for k, part in enumerate(parts)
            )
            return t.Blocks(tuple((cell,) for cell in cells))
        case role, _ if role in _FUNCTIONS and letter.argument is not None:
            return _FUNCTIONS[role](term_of(letter.argument))  # type: ignore[operator]
    raise Unwritable
