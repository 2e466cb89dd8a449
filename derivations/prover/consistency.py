"""Looks for a contradiction among the givens and the conditions, from which anything would follow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.kernel import NIL, Kind, Ratio, equations
from derivations.prover import arithmetic, consequences, expectations
from derivations.prover.equation import Contradiction

if TYPE_CHECKING:
    from derivations.prover.session import Session


def check(session: Session, has_conditions: bool) -> None:
    """Raises Contradiction if it finds one."""
    algebra, context = session.algebra, session.context
    relations = [given for given in session.statement.meaning[0] if isinstance(given, t.Relation)]
    subjects = [subject for subject in map(_subject, relations) if subject is not None]
    session.knowledge.about(None)
    is_plain = len(set(subjects)) == len(relations) and set(subjects).isdisjoint(session.statement.random)
    if is_plain and not has_conditions:
        return
    nothing = algebra.scalar(NIL)
    if has_conditions:
        expectations.relate(session)
    if any(given.sign == "=" and _subject(given) is None for given in relations):
        session.settled(nothing)
        if session.rewriter.stuck or any(not rule.tail for rule in session.rewriter.rules.values()):
            consequences.of_rules(session, nothing)
    known = [fact for fact in session.knowledge.about(None) if len(fact.poly.terms) <= 4]
    scalars = [f if f.poly.is_scalar else equations.trace(context, f) for f in known if f.is_order or f.poly.is_scalar]
    scalars = [*map(session.normalised, [*scalars, *arithmetic.dimension_facts(session)])]
    for fact in scalars:
        if not fact.poly.atoms:
            session.knowledge.learn(fact)
    solved = [rule.value for rule in session.scalars.rules.values() if rule.power == 1]
    for atom in [atom for atom, rule in session.scalars.rules.items() if not rule.value.atoms]:
        if sign := session.evident.scalar(Ratio.atom(atom)):
            session.knowledge.learn(session.normalised(sign))
    relations_left = [e.poly for e in session.scalars.unsolved] + [
        r.equation.poly for r in session.scalars.rules.values() if r.power > 1
    ]
    polys = [
        poly for poly in [*(f.poly for f in scalars), *relations_left, *map(algebra.scalar, solved)] if not poly.depends
    ]
    atoms = sorted({atom for poly in polys for atom in session.normal(poly).atoms})
    everything = algebra.scalar(sum(map(Ratio.atom, atoms), NIL))
    premises = [*scalars, *arithmetic.premises_for(session, everything)] if atoms else []
    if premises and (absurd := arithmetic.from_premises(session, premises, Kind.POSITIVE, nothing)):
        raise Contradiction(absurd)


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
