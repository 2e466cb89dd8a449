"""Uses known matrix inequalities, and derives the standard ones about the letters at hand."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations
from typing import TYPE_CHECKING

from derivations.kernel import HALF, UNIT, Fact, Poly, Ratio, Role, determinants, equations, indices, order, spectra
from derivations.prover import expectations, inequalities, inverses, invertibility
from derivations.prover.equation import Equation
from derivations.prover.evident import is_strict
from derivations.prover.words import borders, letters_of, linear_part, partition_of, role_of_atom, rotations
from derivations.terms import ONE

if TYPE_CHECKING:
    from derivations.prover.inequalities import Search
    from derivations.prover.session import Session

_MOST_TRIES = 5


def sandwiched(session: Session, fact: Fact, outer: Poly) -> Fact:
    """W' P W, strictly if that is evident."""
    if is_strict(fact) and len(outer.terms) <= 4 and (injective := invertibility.evidently_injective(session, outer)):
        return order.strict_congruence(session.context, fact, injective)
    return order.congruence(session.context, fact, outer)


def by_one_subtraction(search: Search, goal: Poly) -> Iterator[Fact | None]:
    """Where one instance of a known inequality leaves a rest whose sign is evident."""
    session = search.session
    for part in filter(None, _matrix_parts(session, goal, _known_bounds(session, goal))):
        if session.evident.poly(session.normal(goal - part.poly)):
            yield search.with_rest(goal, part)


def _known_bounds(session: Session, goal: Poly) -> list[Fact]:
    known = (fact for fact in session.knowledge.about(goal) if fact.is_order and not fact.poly.is_scalar)
    return [fact for fact in known if len(fact.poly.terms) > 1 or (goal.is_scalar and "" not in fact.poly.terms)]


def by_subtracting(search: Search, goal: Poly) -> Iterator[Fact | None]:
    """Cancels a term whose sign is not evident with an instance of a known inequality."""
    session, known = search.session, _known_bounds(search.session, goal)
    parts = _scalar_parts(search, goal, known) if goal.is_scalar else _matrix_parts(session, goal, known)
    rests: dict[Poly, Fact] = {}
    for part in islice(filter(None, parts), 4 * _MOST_TRIES):
        rest = session.normal(goal - part.poly)
        if session.evident.poly(rest):
            yield search.with_rest(goal, part)
        elif rest != goal and not session.evident.poly(-rest):
            rests.setdefault(rest, part)
    for rest in sorted(rests, key=lambda rest: (_open_terms(session, rest), len(rest.terms)))[:_MOST_TRIES]:
        yield search.with_rest(goal, rests[rest])


def _terms(poly: Poly) -> list[Poly]:
    algebra = poly.algebra
    if not poly.is_scalar:
        return [Poly(algebra, poly.rows, poly.cols, {word: c}) for word, c in poly.terms.items()]
    terms = []
    for monomial, number in poly.ratio.monomials():
        term = Ratio.number(number.p, number.q) / poly.ratio.denominator
        for atom, power in monomial:
            term *= Ratio.atom(atom) ** power
        terms.append(algebra.scalar(term))
    return terms


def _open_terms(session: Session, poly: Poly) -> int:
    return sum(session.evident.poly(term) is None for term in _terms(poly)[:12])


def _scaled_to(session: Session, fact: Fact, own: Ratio, wanted: Ratio) -> Fact | None:
    factor = wanted / own
    return session.evident.scaling(fact, factor) if session.evident.divides(factor.denominator) else None


def _matrix_parts(session: Session, goal: Poly, known: list[Fact]) -> Iterator[Fact | None]:
    algebra, evident = session.algebra, session.evident
    for word, coefficient in sorted(goal.terms.items(), key=lambda term: evident.scalar(term[1]) is not None):
        for middle, outer in borders(algebra, word):
            border = algebra.word(outer, goal.rows)
            for fact in [*known, *_below_traces(session, middle, goal)]:
                if fact.poly.rows == border.rows and middle in fact.poly.terms:
                    scaled = _scaled_to(session, fact, fact.poly.terms[middle], coefficient)
                    yield scaled and (sandwiched(session, scaled, border) if outer else scaled)


def _below_traces(session: Session, word: str, goal: Poly) -> list[Fact]:
    """P <= tr(P) I, if the goal has that trace."""
    size = session.algebra.shape(word)[0] if word else ONE
    if size != ONE and set(session.algebra.trace(word, size).atoms) <= set(goal.atoms):
        return [order.below_trace(session.context, fact) for fact in filter(None, [session.evident.word(word, size)])]
    return []


def _scalar_parts(search: Search, goal: Poly, known: list[Fact]) -> Iterator[Fact | None]:
    session, algebra, context = search.session, search.session.algebra, search.session.context
    for fact in known:
        size = fact.poly.rows
        for word, own in fact.poly.terms.items():
            cofactors = _cofactors(session, goal, word) if word else []
            whole = algebra.sum(cofactors, size, size)
            if len(fact.poly.terms) == 1 and any(word in rest for rest in whole.terms):
                continue
            options = (
                [whole, *cofactors] if len(cofactors) > 1 and len(fact.poly.terms) > 1 else [whole] * bool(cofactors)
            )
            for cofactor in options if session.evident.divides(own) else ():
                cofactor = (cofactor + cofactor.T).scaled(HALF / own)
                is_helpful = len(fact.poly.terms) == 1 or not (
                    session.evident.word(word, size) and session.evident.scalar(own)
                )
                if is_helpful and (sign := search.part(cofactor, False)):
                    own_trace = session.evident.poly(sign.poly.trace())
                    yield order.trace_of_product(context, fact, sign, own_trace if is_strict(own_trace) else None)
    for fact in session.knowledge.about(goal):
        if fact.is_order and fact.poly.is_scalar:
            yield from _eliminating(search, goal, fact)


def _eliminating(search: Search, goal: Poly, fact: Fact) -> Iterator[Fact | None]:
    """Removes from the goal a trace that a known scalar inequality bounds."""
    session = search.session
    for atom in fact.poly.atoms if len(_terms(fact.poly)) > 1 else ():
        if role_of_atom(session.algebra, atom) is None and atom in goal.atoms:
            own, wanted = (
                linear_part(poly.ratio, lambda other, atom=atom: other == atom) for poly in (fact.poly, goal)
            )  # type: ignore[misc]
            if own and wanted and session.evident.divides(own[0][atom]):
                sign = search.part(session.algebra.scalar(wanted[0][atom] / own[0][atom]), False)
                yield sign and session.evident.times(sign, fact)


def _cofactors(session: Session, goal: Poly, word: str) -> list[Poly]:
    """For each trace in which the word occurs, the M that makes that part of the goal tr(word M)."""
    algebra, rests = session.algebra, {}
    size = algebra.shape(word)[0]
    for atom in goal.atoms:
        forms = [form[len(word) :] for form in rotations(algebra, algebra.atom_word(atom)) if form.startswith(word)]
        if forms:
            rests[atom] = min(forms, key=lambda rest: algebra.transposed(rest) != rest)
    coefficients, _ = linear_part(goal.ratio, rests.__contains__) or ({}, None)
    return [algebra.word(rests[atom], size).scaled(coefficient) for atom, coefficient in coefficients.items()]


def trace_products(session: Session, word: str) -> Iterator[Fact]:
    """tr(P Q) <= tr(P) tr(Q), wherever a trace falls into two semidefinite words."""
    algebra, context = session.algebra, session.context
    for form in rotations(algebra, word) if len(word) <= 8 else ():
        size = algebra.shape(form)[0]
        for cut in range(1, len(form)) if size != ONE else ():
            if algebra.shape(form[cut])[0] == size:
                left, right = session.evident.word(form[:cut], size), session.evident.word(form[cut:], size)
                if left and right:
                    yield order.trace_of_product(context, order.below_trace(context, left), right, None)


def _top_eigenvector(session: Session, name: str) -> Poly:
    vector, *facts = spectra.top_eigenvector(session.context, name)
    for fact in facts:
        session.rewriter.add(Equation.of(fact))
    return vector


def by_top_eigenvalue(search: Search, goal: Poly) -> Iterator[Fact | None]:
    """c >= a t for the largest eigenvalue t of S follows from c I >= a S."""
    session, algebra = search.session, search.session.algebra
    for atom in goal.atoms:
        if role_of_atom(algebra, atom) is Role.TOP_EIGENVALUE:
            name, linear = algebra.atom_word(atom), linear_part(goal.ratio, lambda other, atom=atom: other == atom)  # type: ignore[misc]
            matrix = algebra.letters[name].argument
            if linear and matrix and not session.evident.scalar(linear[0][atom]):
                fact = search.part(algebra.identity(matrix.rows).scaled(linear[1]) + matrix.scaled(linear[0][atom]))
                yield fact and sandwiched(session, fact, _top_eigenvector(session, name))


def note_signs(session: Session, goal: Poly) -> None:
    """Of the scalar letters that are functions of a matrix whose sign shows."""
    algebra, context = session.algebra, session.context
    expectations.note_signs(session)
    for name, matrix in letters_of(algebra, Role.DETERMINANT):
        if algebra.word(name).atoms[0] in goal.atoms and session.first_time("sign", name):
            fact = (
                inequalities.prove_order(session, matrix, True) if session.normal(matrix - matrix.T).is_zero else None
            )
            fact = (
                fact or inequalities.by_knowledge(session, matrix) or invertibility.evidently_injective(session, matrix)
            )
            if fact:
                session.knowledge.learn(determinants.sign_of_determinant(context, fact))
    for name, matrix in letters_of(algebra, Role.TOP_EIGENVALUE):
        for signed in (matrix, -matrix) if session.first_time("sign", name) else ():
            if fact := inequalities.by_knowledge(session, signed):
                vector, value = _top_eigenvector(session, name), algebra.word(name)
                if sign := session.restated(sandwiched(session, fact, vector), value if signed is matrix else -value):
                    session.knowledge.learn(sign)


def note_lemmas(session: Session, goal: Poly) -> None:
    algebra, context = session.algebra, session.context
    for name, matrix in letters_of(algebra, Role.PSEUDOINVERSE):
        for projector in (matrix * algebra.word(name), algebra.word(name) * matrix):
            for part in (projector, algebra.identity(projector.rows) - projector):
                if fact := session.restated(
                    order.congruence(context, session.evident.number(UNIT, part.rows), part), part
                ):
                    session.knowledge.learn(fact)
                    session.knowledge.learn(equations.trace(context, fact))
    pairs = inverses.definite_inverses(session)[:6]
    for matrix, inverse in pairs:
        for word, coefficient in matrix.terms.items() if len(matrix.terms) <= 4 else ():
            for middle, outer in borders(algebra, word):
                border = algebra.word(outer, matrix.rows)
                if weight := session.evident.scaling(session.evident.word(middle, border.rows), coefficient):
                    _note_inverse_bound(session, matrix, inverse, weight, border)
    for (matrix, inverse), (other, _) in permutations(pairs, 2):
        if matrix.rows == other.rows and (weight := inequalities.by_knowledge(session, other)):
            _note_inverse_bound(session, matrix, inverse, weight, algebra.identity(matrix.rows))
    for fact in session.knowledge.about(goal):
        if fact.is_order and not fact.poly.is_scalar and (parts := partition_of(fact.poly, fact.poly.rows)):
            _note_block_bounds(session, fact, indices.injections(context, parts), [inverse for _, inverse in pairs])


def _note_inverse_bound(session: Session, matrix: Poly, inverse: Poly, weight: Fact, outer: Poly) -> None:
    """M >= B' C B gives C >= C B M^-1 B' C, and so C^-1 >= B M^-1 B' if C is definite."""
    context, c = session.context, weight.poly
    if not session.first_time("inverse bound", matrix, c, outer):
        return
    gap = inequalities.Search(session, False, 0).prove(matrix - outer.T * c * outer)
    if gap is None:
        return
    k = inverse * outer.T * c
    squares = (
        order.congruence(context, gap, k),
        order.congruence(context, weight, session.algebra.identity(c.rows) - outer * k),
    )
    bound = session.restated(order.addition(context, squares), c - c * outer * k)
    if bound and not session.normal(bound.poly).is_zero:
        other = session.suggest(Role.INVERSE, c) if is_strict(weight) else None
        for fact in [bound, *([order.congruence(context, bound, other)] if other else [])]:
            session.knowledge.learn(session.normalised(fact))


def _note_block_bounds(session: Session, fact: Fact, blocks: tuple[Poly, ...], known: list[Poly]) -> None:
    """The diagonal blocks, and the Schur complements with any definite inverse in the place of the block's own."""
    context = session.context
    if not session.first_time("blocks", fact.poly, len(known)):
        return
    for block in blocks:
        session.knowledge.learn(session.normalised(sandwiched(session, fact, block)))
    for first, second in permutations(blocks, 2):
        corner, side = session.normal(first.T * fact.poly * first), session.normal(first.T * fact.poly * second)
        own = session.suggest(Role.INVERSE, corner) if invertibility.evidently_injective(session, corner) else None
        general = [session.algebra.word(x) for x, of in letters_of(session.algebra, Role.PSEUDOINVERSE) if of == corner]
        for inverse in dict.fromkeys(filter(None, [own, *general, *known])):
            if inverse.rows == corner.rows:
                outer = second - first * inverse * side
                part = order.congruence(context, fact, outer)
                if is_strict(fact) and (
                    identity := session.restated(session.evident.number(UNIT, second.cols), second.T * outer)
                ):
                    part = order.strict_congruence(
                        context, fact, equations.injective_factor(context, identity, second.T, outer)
                    )
                session.knowledge.learn(session.normalised(part))
    if len(blocks) == 2 and all(block.cols == ONE for block in blocks):
        session.knowledge.learn(order.cauchy_schwarz(context, fact, *blocks))
