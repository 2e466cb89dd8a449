"""Finds square roots, and what commutes with them."""

from __future__ import annotations

from math import isqrt
from typing import TYPE_CHECKING

from derivations.kernel import UNIT, Fact, Poly, Ratio, Role, equations, functions, order
from derivations.prover import equalities, inequalities, invertibility
from derivations.prover.equation import Equation
from derivations.prover.evident import best, is_strict
from derivations.prover.words import generics, letters_of, name_of
from derivations.terms import ONE, Term

if TYPE_CHECKING:
    from derivations.prover.session import Session


def root(session: Session, poly: Poly, hint: Term | None = None) -> Poly | None:
    algebra, evident = session.algebra, session.evident
    known = next(
        (fact for fact in session.knowledge.about(poly) if fact.is_order and fact.poly == session.normal(poly)), None
    )
    fact = best([evident.poly(poly), known]) or inequalities.prove_order(session, poly, False)
    if fact is None:
        return None
    fact = session.normalised(fact)
    poly = fact.poly
    if poly.is_zero:
        return poly
    if poly.is_scalar:
        return _of_scalar(session, fact)
    if len(poly.terms) == 1:
        ((word, coefficient),) = poly.terms.items()
        half, matrix = word[: len(word) // 2], algebra.word(word, poly.rows)
        is_square = half * 2 == word and evident.word(half, poly.rows)
        if (is_square or coefficient != UNIT) and evident.scalar(coefficient) and evident.word(word, poly.rows):
            parts = (
                root(session, algebra.scalar(coefficient)),
                algebra.word(half, poly.rows) if is_square else session.suggest(Role.ROOT, matrix),
            )
            if parts[0] and parts[1] and (is_square or len(word) == 1):
                return parts[0] * parts[1]
    for guess in [poly, *session.guesses]:
        if (guess.rows, guess.cols) == (poly.rows, poly.cols) and len(guess.terms) <= 8:
            if equalities.by_rewriting(session, guess * guess - poly) and inequalities.prove_order(
                session, guess, False
            ):
                return guess
    if not is_strict(fact) and (injective := invertibility.evidently_injective(session, poly)):
        fact = order.definiteness(session.context, fact, injective)
    return functions.root_letter(session.context, fact)


def _of_scalar(session: Session, fact: Fact) -> Poly:
    """Takes out the squares whose signs are known."""
    evident, value = session.evident, fact.poly.ratio
    number, factors = session.factored(value)
    top, bottom = abs(int(number.value.p)), int(number.value.q)
    outside = Ratio.number(*(isqrt(whole) if isqrt(whole) ** 2 == whole else 1 for whole in (top, bottom)))
    for factor, power in factors:
        half = int(power / 2)
        signed = next((f for f in (factor, -factor) if half % 2 == 0 or evident.scalar(f)), None)
        if half and signed is None and len(factors) == 1:
            signed = next(
                (f for f in (factor, -factor) if inequalities.by_knowledge(session, session.algebra.scalar(f))), None
            )
        if signed is not None:
            outside *= signed**half
    inside = value / (outside * outside)
    if inside == UNIT:
        return session.algebra.scalar(outside)
    rest = evident.scalar(inside)
    if outside == UNIT or rest is None:
        if not is_strict(fact) and (nonzero := evident.nonzero(value)):
            fact = order.definiteness(session.context, fact, nonzero)
        return functions.root_letter(session.context, fact)
    return functions.root_letter(session.context, rest).scaled(outside)


def intertwine(session: Session, goal: Poly) -> None:
    """S X = X T gives the same for the roots, where X is a letter or I, and T another square."""
    algebra, context, evident = session.algebra, session.context, session.evident
    allowed = generics(algebra, goal.depends)
    found = [
        (evident.semidefinite.get(name), square)
        for name, square in letters_of(algebra, Role.ROOT)
        if square.rows != ONE
    ]
    roots = [fact for fact, _ in found if fact]
    if not roots:
        return
    others = [fact for word, fact in list(evident.semidefinite.items()) if len(word) == 1]
    names = [
        x
        for x, letter in algebra.letters.items()
        if generics(algebra, letter.depends) <= allowed and letter.rows != ONE
    ]
    for left in roots:
        identity = algebra.identity(left.poly.rows)
        pairs = [(identity, other) for other in others if other.poly != left.poly]
        pairs += [(algebra.word(x), right) for x in names[:24] for right in roots if x != name_of(left.poly)]
        for between, right in pairs:
            p, q = left.poly, right.poly
            if (between.rows, between.cols) != (p.rows, q.rows) or equalities.by_rules(
                session, p * between - between * q
            ):
                continue
            if squares := equalities.by_rules(session, p * p * between - between * (q * q)):
                session.rewriter.add(Equation.of(order.roots_agree(context, left, between, right, squares.fact)))
        for vector in (algebra.word(x) for x in names if algebra.letters[x].role is Role.INDEX and not ord(x) % 2):
            _on_eigenvector(session, left, vector)


def _on_eigenvector(session: Session, left: Fact, vector: Poly) -> None:
    context, p = session.context, left.poly
    if vector.rows != p.rows:
        return
    value = session.normalised(order.congruence(context, session.evident.number(UNIT, p.rows), p * vector))
    if equalities.by_rules(session, p * p * vector - vector * value.poly) and session.first_time("root", p, vector):
        scalar = root(session, value.poly)
        right = scalar and inequalities.prove_order(session, scalar, False)
        squares = right and equalities.by_rewriting(session, p * p * vector - vector * (right.poly * right.poly))
        if right and squares:
            fact = order.roots_agree(context, left, vector, right, squares.fact)
            session.rewriter.add(Equation.of(equations.transposition(context, fact)))
