"""Facts about the means that stay unevaluated: from Stein's identity, from symmetry, and from order."""

from __future__ import annotations

from contextlib import suppress
from math import prod
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.kernel import UNIT, Poly, Refusal, Role, indices, integrability, meaning, moments, multilinear, order
from derivations.prover import inequalities
from derivations.prover.equation import Equation
from derivations.prover.words import letters_in, letters_of, name_of

if TYPE_CHECKING:
    from derivations.prover.session import Session

_MOST_MEANS = 12


def note_full_ranks(session: Session) -> None:
    """Of the Gaussians that the statement divides by."""
    statement, (givens, claim) = session.statement, session.statement.meaning
    divisors = []
    for node in (node for formula in (*givens, claim) for node in formula.walk()) if statement.laws else ():
        match node:
            case t.Quotient(_, operand) | t.PseudoInverse(operand) | t.RankOf(operand) | t.Logarithm(operand):
                divisors.append(operand)
            case t.Power(operand, exponent) if isinstance(exponent, t.Size) or exponent < 0:
                divisors.append(operand)
            case t.Relation(left, sign, right) if node is claim and (node.is_strict or sign == r"\neq"):
                divisors += [left, right]
    divided = frozenset().union(*map(statement.random_in, divisors))
    for symbol, law in statement.laws.items():
        if symbol in divided and not isinstance(law, t.TwoMoments):
            name = name_of(meaning.value(session.context, symbol))
            for tall in dict.fromkeys([name] if symbol.cols == t.ONE else [name, session.algebra.transposed(name)]):
                with suppress(Refusal):
                    session.knowledge.learn(integrability.almost_surely_full_rank(session.context, tall))


def relate(session: Session) -> None:
    context, algebra = session.context, session.algebra
    for name, core in letters_of(algebra, Role.MEAN)[:_MOST_MEANS]:
        if not session.first_time("mean", name):
            continue
        with suppress(Refusal):
            session.knowledge.learn(moments.finite_mean(context, name))
        if core.rows == core.cols != t.ONE:
            one = algebra.scalar(UNIT)
            session.rewriter.add(Equation.of(moments.linearity(context, name, one, one, True)))
            with suppress(Refusal):
                session.rewriter.add(Equation.of(moments.isotropy(context, name)))
        for symbol in sorted(integrability.random_in(context, core)):
            law = session.statement.laws.get(algebra.letters[symbol].label)  # type: ignore[call-overload]
            if law is not None and not isinstance(law, t.TwoMoments):
                _integrate_by_parts(session, core, symbol)


def _integrate_by_parts(session: Session, core: Poly, symbol: str) -> None:
    """Stein's identity, for each field of the symbol's shape that is the core or its product with the symbol."""
    context, z = session.context, session.algebra.word(symbol)
    fields = [form for form in (core, core.T) if (form.rows, form.cols) == (z.rows, z.cols)]
    if core.rows == core.cols and not fields:
        fields += [z * core] if core.rows in (t.ONE, z.cols) else []
        fields += [core * z] if core.rows == z.rows else []
    direction = multilinear.probe(context, z.rows, z.cols)
    h = session.algebra.word(direction)
    for field in dict.fromkeys(map(session.normal, fields)):
        for form in [h.T * field] if z.cols == t.ONE else [h.T * field, field * h.T]:
            with suppress(Refusal):
                session.rewriter.add(Equation.of(moments.stein(context, symbol, direction, form)))


def note_signs(session: Session, goal: Poly) -> None:
    """A mean or a sum has the sign of its terms, and a joint covariance is semidefinite."""
    context, algebra = session.context, session.algebra
    present = letters_in(session.normal(goal))
    for role in (Role.MEAN, Role.SUM):
        for name, core in letters_of(algebra, role)[:_MOST_MEANS]:
            if name not in present or not session.first_time("sign", name):
                continue
            with suppress(Refusal):
                for signed in (core, -core) if core.rows == core.cols else ():
                    if fact := inequalities.Search(session, False, 0).prove(signed):
                        index = algebra.letters[name].label
                        total = (
                            moments.averaging(context, fact)
                            if role is Role.MEAN
                            else indices.summation(context, index, fact)
                        )  # type: ignore[arg-type]
                        session.knowledge.learn(total)
                if role is Role.MEAN and core.is_scalar:
                    _note_convexity(session, core, algebra.word(name))
                if role is Role.MEAN and len(symbols := sorted(core.depends)) == 2:
                    _note_joint_covariance(session, [algebra.word(symbol) for symbol in symbols])


def _note_convexity(session: Session, core: Poly, mean: Poly) -> None:
    """Jensen's inequality for squares and reciprocals, as the means of (f - E f)^2 and of (1 - f E[1/f])^2 / f."""
    context, algebra, evident, value = session.context, session.algebra, session.evident, core.ratio
    factors, one = session.factored(value)[1], evident.number(UNIT)
    squares = [(one, core - mean)]
    if all(power % 2 == 0 for _, power in factors):
        root = algebra.scalar(prod((factor ** (power // 2) for factor, power in factors), start=UNIT))
        if sign := evident.poly(root):
            with suppress(Refusal):
                squares.append((one, root - moments.averaging(context, sign).poly))
    if not value.is_polynomial and evident.divides(value) and (reciprocal := evident.scalar(UNIT / value)):
        with suppress(Refusal):
            squares.append((reciprocal, one.poly - core * moments.averaging(context, reciprocal).poly))
    for weight, outer in squares:
        with suppress(Refusal):
            session.knowledge.learn(moments.averaging(context, order.congruence(context, weight, outer)))


def _note_joint_covariance(session: Session, symbols: list[Poly]) -> None:
    context = session.context
    laws = [session.statement.laws.get(session.algebra.letters[name_of(x)].label) for x in symbols]  # type: ignore[call-overload]
    if None in laws or any(x.cols != t.ONE for x in symbols):
        return
    x, y = (symbol - meaning.value(context, t.unfold(law).mean) for symbol, law in zip(symbols, laws, strict=True))
    first, second = indices.injections(context, (x.rows, y.rows))
    for vector in [
        first * x + second * y,
        first * symbols[0] + second * symbols[1],
        *([x + y, x - y] if x.rows == y.rows else []),
    ]:
        square = order.congruence(context, session.evident.number(UNIT), vector.T)
        session.knowledge.learn(moments.averaging(context, square))
