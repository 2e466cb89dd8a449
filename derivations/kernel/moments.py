"""Expectations: linearity, conditioning on independent symbols, moments of polynomials, order, and Stein's identity."""

from __future__ import annotations

from contextlib import suppress

from derivations.kernel.algebra import GENERIC, Poly, Role
from derivations.kernel.context import Context, Fact, Kind, Licence, Moments, Unproved, rule
from derivations.kernel.errors import demand, present
from derivations.kernel.indices import through_sums
from derivations.kernel.integrability import (
    are_independent,
    codimension_exceeds,
    growth_of,
    has_density,
    is_column,
    is_integrable,
    law_of,
    random_in,
)
from derivations.kernel.multilinear import Piece, contraction, degree, derivative, pieces, probe, substituted
from derivations.kernel.ratios import UNIT, Ratio
from derivations.terms import ONE, Term


def mean(context: Context, poly: Poly, licence: Licence | None, hint: Term | None = None) -> Poly:
    """Over every random symbol, once the polynomial is shown or licensed to be integrable."""
    written, poly = poly, context._simplified(poly)
    with suppress(Unproved):
        summed, others = through_sums(context, poly, random_in(context, poly), lambda term: mean(context, term, None))
        if summed is not None:
            return summed + mean(context, others, licence)
    plain, rest = _sorted(context, poly)
    if not rest.is_zero and _known_mean(context, rest) is None:
        # Tonelli: what is nonnegative may be integrated over one symbol at a time.
        conditioned = _conditioned(context, poly)
        finite = conditioned is not None and _sorted(context, context._simplified(conditioned))[1].is_zero
        if not (finite and written.is_scalar and context._holds(Kind.NONNEGATIVE, written, hint)):
            context._assume(None, rest, licence)
    return _evaluated(context, plain, rest)


def _mean_of_integrable(context: Context, poly: Poly) -> Poly:
    return _evaluated(context, *_sorted(context, context._simplified(poly))) if random_in(context, poly) else poly


def _sorted(context: Context, poly: Poly) -> tuple[list[Piece], Poly]:
    """The pieces that are integrable each by itself, and the sum of the others."""
    symbols, plain, rest = random_in(context, poly), [], []
    for piece in pieces(context, poly, symbols):
        if is_integrable(context, growth_of(context, piece, symbols)):
            plain.append(piece)
        else:
            rest.append(piece.poly(context))
    return plain, context.algebra.sum(rest, poly.rows, poly.cols)


def _evaluated(context: Context, plain: list[Piece], rest: Poly) -> Poly:
    algebra = context.algebra
    groups: dict[object, list[Piece]] = {}
    for piece in plain:
        symbols = sorted(random_in(context, piece.poly(context)))
        groups.setdefault(tuple((name, piece.degree(context, name) is None) for name in symbols), []).append(piece)
    parts = []
    for group in groups.values():
        whole = algebra.sum((piece.poly(context) for piece in group), rest.rows, rest.cols)
        if not random_in(context, whole):
            parts.append(whole)
        elif (conditioned := _conditioned(context, whole)) is not None:
            parts.append(_mean_of_integrable(context, conditioned))
        else:
            parts.extend(_mean_of_piece(context, piece) for piece in group)
    if not rest.is_zero:
        conditioned = _conditioned(context, rest)
        if conditioned is None:
            parts.append(_known_mean(context, rest) or _scaled_letter(context, rest))
        else:
            parts.append(_mean_of_integrable(context, conditioned))
    return algebra.sum(parts, rest.rows, rest.cols)


def _conditioned(context: Context, poly: Poly) -> Poly | None:
    """With one symbol integrated out that is independent of the others, if there is such a one."""
    symbols = random_in(context, poly)
    for name in sorted(symbols) if are_independent(context, symbols) else ():
        if _has_moments_for(context, poly, name):
            return _integrated(context, poly, name)
    return None


def _has_moments_for(context: Context, poly: Poly, name: str) -> bool:
    """Whether it is a polynomial in the symbol, of a degree up to which the law gives the moments."""
    law, power = law_of(context, name), degree(context, poly, name)
    return law is not None and power is not None and (power <= 2 or law.is_gaussian)


def _integrated(context: Context, poly: Poly, name: str) -> Poly:
    """The mean of a polynomial p is exp(L / 2) p at the symbol's mean, where L is the Laplacian of its covariance.

    This is Isserlis' theorem. Up to degree 2, it holds for every law.
    """
    law, power = context._laws[name], present(degree(context, poly, name), "a polynomial is needed")
    total = term = poly
    direction = probe(context, law.mean.rows, law.mean.cols) if power > 1 else ""
    for step in range(1, power // 2 + 1):
        slope = derivative(context, term, name, context.algebra.word(direction))
        term = contraction(context, _slope(context, slope, name, law, direction), direction)
        term = term.scaled(Ratio.number(1, 2 * step))
        total += term
    return substituted(context, total, name, law.mean)


def _slope(context: Context, poly: Poly, name: str, law: Moments, direction: str) -> Poly:
    return derivative(context, poly, name, law.row_covariance * context.algebra.word(direction) * law.column_covariance)


def partial_mean(context: Context, poly: Poly, over: list[str], symbols: frozenset[str]) -> Poly:
    poly = context._simplified(poly)
    demand(are_independent(context, symbols | random_in(context, poly)), "the symbols are not given as independent")
    # Every moment is checked before any symbol is integrated out, as that may cancel what has no mean.
    over = [name for name in over if name in poly.depends]
    demand(all(_has_moments_for(context, poly, name) for name in over), "the laws do not give this mean")
    for name in over:
        poly = _integrated(context, poly, name)
    return poly


def _mean_of_piece(context: Context, piece: Piece) -> Poly:
    """Moves all that is not random out of the expectation, which becomes a letter."""
    algebra, whole = context.algebra, piece.poly(context)
    symbols = random_in(context, whole)
    if len(symbols) == 2 and all(piece.degree(context, name) == 1 and is_column(context, name) for name in symbols):
        # A bilinear form B(x, y) has the mean: the sum over j of B(E[x y'] e_j, e_j).
        x, y = sorted(symbols)
        direction = probe(context, *algebra.shape(y))
        joint = _letter(context, algebra.word(x) * algebra.word(y).T)
        whole = substituted(context, whole, x, joint * algebra.word(direction))
        return contraction(context, substituted(context, whole, y, algebra.word(direction)), direction)

    def opened(word: str, atoms: tuple[str, ...]) -> Poly:
        places = [place for place, letter in enumerate(word) if algebra.depends(letter) & symbols]
        start, end, (rows, cols) = places[0], places[-1] + 1, algebra.shape(word)
        core = _letter(context, Piece(UNIT, atoms, piece.divisors, word[start:end], ONE).poly(context))
        return algebra.word(word[:start], rows) * core * algebra.word(word[end:], cols)

    if algebra.depends(piece.word) & symbols:
        return opened(piece.word, piece.atoms).scaled(piece.constant)
    outside = algebra.word(piece.word, piece.size).scaled(piece.constant)
    if len(piece.atoms) == 2 and all(algebra.shape(atom)[0] == ONE for atom in piece.atoms):
        # (a' x)(y' b) is the one word a' x y' b.
        first, second = (a if algebra.depends(a[-1]) & symbols else algebra.transposed(a) for a in piece.atoms)
        return outside * opened(first + algebra.transposed(second), ())
    for atom in piece.atoms if len(piece.atoms) == 1 else ():
        fixed = [place for place, letter in enumerate(atom) if not algebra.depends(letter) & symbols]
        if fixed or len(atom) == 1:
            cut = fixed[0] if fixed else 0
            return outside * opened(atom[cut:] + atom[:cut], ()).trace()
    return outside * _letter(context, Piece(UNIT, piece.atoms, piece.divisors, "", ONE).poly(context))


def _letter(context: Context, poly: Poly) -> Poly:
    """For the mean of an integrable polynomial."""
    symbols = random_in(context, poly)
    inner = (context.algebra.letters[name] for name in poly.depends)
    demand(not any(letter.role in GENERIC and letter.depends & symbols for letter in inner), "a vector is random")
    if sorted(poly.T.terms) < sorted(poly.terms):
        return _letter(context, poly.T).T
    depends = poly.depends - symbols
    return context._letter(Role.MEAN, poly.rows, poly.cols, poly, symmetric=poly == poly.T, depends=depends)


def _scale(context: Context, poly: Poly) -> Ratio:
    """A nonrandom factor that is known not to vanish, so that multiples of a polynomial share one letter."""
    first = min(pieces(context, poly, random_in(context, poly)), key=lambda piece: (piece.word, piece.atoms))
    number, factors = first.constant.factored()
    for factor, power in factors:
        if context.nonzero_factors(factor) is not None:
            number *= factor**power
    return number


def _scaled_letter(context: Context, poly: Poly) -> Poly:
    scale = _scale(context, poly)
    return _letter(context, poly.scaled(UNIT / scale)).scaled(scale)


def _known_mean(context: Context, poly: Poly) -> Poly | None:
    """A letter exists only for what is integrable."""
    core = poly.scaled(UNIT / _scale(context, poly))
    if any(context.algebra.find(Role.MEAN, form) for form in (core, core.T)):
        return _scaled_letter(context, poly)
    parts = list(pieces(context, poly, random_in(context, poly)))
    if len(parts) == 1 and parts[0].constant == UNIT:
        return None
    means = [_known_mean(context, part._replace(constant=UNIT).poly(context)) for part in parts]
    known = [mean.scaled(part.constant) for mean, part in zip(means, parts, strict=True) if mean is not None]
    return context.algebra.sum(known, poly.rows, poly.cols) if len(known) == len(parts) else None


@rule
def averaging(context: Context, fact: Fact) -> Fact:
    """The mean of an integrable term keeps = 0, >= 0 and > 0."""
    demand(fact.kind is not Kind.INJECTIVE, "invertible matrices may have the mean 0")
    return context._fact(fact.kind, mean(context, fact.poly, None))


@rule
def linearity(context: Context, name: str, left: Poly, right: Poly, traced: bool) -> Fact:
    """U E[P] V = E[U P V] for nonrandom U and V, and the same under a trace."""
    core = context.algebra.argument(name, Role.MEAN)
    demand(not context.algebra.is_transposed(name), "the letter is transposed")
    demand(not (random_in(context, left) or random_in(context, right)), "a factor is random")
    outer, inner = (left * middle * right for middle in (context.algebra.word(name), core))
    if traced:
        outer, inner = outer.trace(), inner.trace()
    return context._fact(Kind.ZERO, outer - _mean_of_integrable(context, inner))


@rule
def stein(context: Context, name: str, direction: str, field: Poly) -> Fact:
    """E[F(Z - M)] = E[div F], for a Gaussian Z and an F(H) that is linear in the probe H.

    F and its whole Jacobian must be integrable before anything cancels, and any singular set must have codimension 2.
    """
    algebra, symbols = context.algebra, random_in(context, field) | {name}
    law = present(law_of(context, name), "the symbol has no law")
    demand(law.is_gaussian and are_independent(context, symbols), "an independent Gaussian is needed")
    demand(algebra.letter(direction).role is Role.PROBE and not algebra.is_transposed(direction), "H is no probe")
    demand(algebra.shape(direction) == algebra.shape(name), "the probe has another shape")
    degrees = {piece.degree(context, direction) for piece in pieces(context, field, frozenset(direction))}
    demand(degrees <= {1}, "F is not linear")
    jacobian = _slope(context, field, name, law, direction)
    for piece in (*pieces(context, field, symbols), *pieces(context, jacobian, symbols)):
        growth = present(growth_of(context, piece, symbols), "the field or its Jacobian has no known bound")
        demand(is_integrable(context, growth), "the field or its Jacobian is not shown to be integrable")
        demand(all(codimension_exceeds(context, tall, 1) for tall in growth.orders), "the field may jump")
    left = substituted(context, field, direction, algebra.word(name) - law.mean)
    return context._fact(Kind.ZERO, _mean_of_integrable(context, left - contraction(context, jacobian, direction)))


@rule
def finite_mean(context: Context, name: str) -> Fact:
    """If Z has a Gaussian density, and a power of 1 / (Z' Z) has a mean, its order is below the codimension."""
    algebra, core = context.algebra, context.algebra.argument(name, Role.MEAN)
    symbols = random_in(context, core)
    piece, *others = pieces(context, core, symbols)
    text = piece.word + "".join(piece.atoms)
    is_reciprocal = not text and all(degree(context, algebra.scalar(d), min(symbols)) == 2 for d in piece.divisors)
    is_inverse = len(text) == 1 and not piece.divisors and algebra.letters[text].role is Role.INVERSE
    demand(not others and piece.constant == UNIT and (is_reciprocal or is_inverse), "the mean is of something else")
    growth = present(growth_of(context, piece, symbols), "the term has no known bound")
    demand(len(symbols) == len(growth.orders) == 1, "the term is not a power of a Gram matrix")
    ((tall, order),) = growth.orders.items()
    plain = all(divisor == piece.divisors[0] for divisor in piece.divisors)
    demand(plain and has_density(context, min(symbols)), "the symbol is not shown to have a density")
    rows, cols = map(algebra.size, algebra.shape(tall))
    return context._fact(Kind.NONNEGATIVE, algebra.scalar(rows - cols - Ratio.number(order)))


@rule
def isotropy(context: Context, name: str) -> Fact:
    """E[P] is a multiple of I, if P turns with Z when a centred Gaussian Z with white rows or columns is rotated."""
    algebra, core = context.algebra, context.algebra.argument(name, Role.MEAN)
    demand(core.rows == core.cols != ONE, "the mean is no square matrix")
    symbols, size = random_in(context, core), core.rows
    law = present(law_of(context, min(symbols)), "the symbol has no law")
    demand(len(symbols) == 1 and law.is_gaussian and law.mean.is_zero, "one centred Gaussian is needed")
    turned = [c for c in (law.row_covariance, law.column_covariance) if c.rows == size]
    demand(turned and all(set(c.terms) == {""} for c in turned), "the covariance is not a multiple of I")
    demand(_turns_with(context, core, symbols), "another matrix takes part")
    value, identity = algebra.word(name), algebra.identity(size)
    return context._fact(Kind.ZERO, identity.trace() * value - value.trace() * identity)


def _turns_with(context: Context, poly: Poly, symbols: frozenset[str]) -> bool:
    """Whether every word that is random, or in the value, is built from the symbols alone."""
    algebra = context.algebra
    atoms = (word for word in map(algebra.atom_word, poly.atoms) if algebra.depends(word) & symbols)
    for name in "".join([*poly.terms, *atoms]):
        role = algebra.letters[name].role
        turns = role in (Role.INVERSE, Role.ROOT) and _turns_with(context, algebra.argument(name, role), symbols)
        if not (turns or role is Role.RANDOM):
            return False
    return True
