"""Looks for a contradiction among the givens and the conditions, from which anything would follow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.kernel import NIL, Fact, Kind, Ratio, equations
from derivations.prover import arithmetic, consequences, expectations, premises
from derivations.prover.equation import Contradiction, traced
from derivations.prover.words import generics

if TYPE_CHECKING:
    from derivations.prover.session import Session

_MOST_TRACED = 8
_LARGEST = 12  # In monomials, of a fact that is worth the solver's time.


def check(session: Session, has_conditions: bool) -> None:
    """Raises Contradiction if it finds one."""
    relations = [given for given in session.statement.meaning[0] if isinstance(given, t.Relation)]
    subjects = {subject for subject in map(_subject, relations) if subject is not None}
    session.knowledge.about(None)
    if len(subjects) == len(relations) and subjects.isdisjoint(session.statement.random) and not has_conditions:
        return
    nothing = session.algebra.scalar(NIL)
    if has_conditions:
        expectations.relate(session)
    if any(given.sign == "=" and _subject(given) is None for given in relations):
        session.settled(nothing)
        for rule in list(session.rewriter.rules.values())[:_MOST_TRACED]:
            if rule.equation.poly.rows == rule.equation.poly.cols and len(rule.head) <= 4:
                session.scalars.add(traced(session.context, rule.equation))
        if session.rewriter.stuck or any(not rule.tail for rule in session.rewriter.rules.values()):
            consequences.of_rules(session, nothing)
    if absurd := arithmetic.from_premises(session, _scalar_facts(session), Kind.POSITIVE, nothing):
        raise Contradiction(absurd)


def _scalar_facts(session: Session) -> list[Fact]:
    """All that is known of scalars, with the traces of the matrix inequalities."""
    rules = dict(session.scalars.rules)
    known = [fact for fact in session.knowledge.about(None) if fact.is_order or fact.poly.is_scalar]
    facts = [equations.trace(session.context, fact) if fact.is_order else fact for fact in known]
    facts += filter(None, (session.evident.scalar(Ratio.atom(atom)) for atom in rules))
    facts = [session.normalised(fact) for fact in (*facts, *premises.of_dimensions(session))]
    for fact in facts:
        if not fact.poly.atoms:
            session.knowledge.learn(fact)
    facts = [
        fact for fact in facts if not generics(session.algebra, fact.poly.depends) and fact.poly.ratio.size <= _LARGEST
    ]
    polys = [*(fact.poly for fact in facts), *(e.poly for e in session.scalars.nonlinear if not e.poly.depends)]
    atoms = sorted({atom for poly in polys for atom in poly.atoms if atom not in rules or rules[atom].power > 1})
    return facts + premises.about(session, session.algebra.scalar(sum(map(Ratio.atom, atoms), NIL)))


def _subject(given: t.Relation) -> t.Term | None:
    """The one symbol that the given restricts, if it can always be met."""
    match given.descending, given.sign:
        case (t.Variable() as symbol, t.Zeros() | t.Constant(0)), _:
            return symbol
        case (t.Variable() as symbol, t.Transposed(other)), "=" if symbol is other:
            return symbol
        case (t.DeterminantOf(t.Variable() as symbol) | t.EuclideanNorm(t.Variable() as symbol), t.Constant(0)), _:
            return symbol
        case (t.RankOf(t.Variable() as symbol), t.Dim(name)), "=" if _is_free(symbol):
            return symbol if t.Size.named(name) in symbol.shape else None
        case (t.Times((t.Transposed(symbol), other)), t.IdentityMatrix()), "=" if symbol is other:
            return symbol if isinstance(symbol, t.Variable) and _is_free(symbol) else None
    return None


def _is_free(symbol: t.Variable) -> bool:
    """Whether its sizes are bare dimensions, which may all be equal."""
    return all(len(size.dims) == 1 and size == t.Size.named(size.dims[0][0]) for size in symbol.shape.sizes)
