"""Gathers what is known of a scalar's atoms, and puts the question to the solver."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from derivations.kernel import UNIT, Fact, Kind, Poly, Ratio, Refusal, Role, equations, order, solver
from derivations.prover import bounds, lemmas
from derivations.prover.equation import summed
from derivations.prover.evident import is_strict
from derivations.prover.words import borders, generics, letters_of, ones_vectors, role_of_atom, rotations
from derivations.terms import ONE, Size

if TYPE_CHECKING:
    from derivations.prover.session import Session

_SOLVER_COST = 1500
_MOST_ATOMS = 16
_MOST_VECTORS = 12


def has_bounds(session: Session) -> bool:
    """Whether some known inequality might force an equality."""
    weak = (fact.poly for fact in session.knowledge.about(None) if fact.kind is Kind.NONNEGATIVE)
    return any(len(poly.terms) > 1 or session.evident.poly(-poly) for poly in weak)


def prove(session: Session, kind: Kind, poly: Poly, richly: bool = False) -> Fact | None:
    normal, steps = session.steps_to_normal(poly)
    if not normal.atoms:
        return None
    premises = premises_for(session, normal, richly)
    return session.unnormalised(from_premises(session, premises, kind, normal), poly, steps)


def from_premises(session: Session, premises: Iterable[Fact], kind: Kind, goal: Poly) -> Fact | None:
    facts = tuple({(fact.kind, fact.poly): fact for fact in premises if fact.poly.atoms}.values())
    atoms = {atom for poly in (goal, *(fact.poly for fact in facts)) for atom in poly.atoms}
    if len(atoms) > _MOST_ATOMS:
        return None

    def ask() -> Fact | None:
        session.algebra.spend(_SOLVER_COST + sum(len(poly.ratio.key) for poly in (goal, *(f.poly for f in facts))))
        try:
            return solver.real_arithmetic(session.context, facts, kind, goal)
        except Refusal:
            return None

    return session.once(("solver", kind, goal, frozenset((fact.kind, fact.poly) for fact in facts)), ask)


def premises_for(session: Session, goal: Poly, richly: bool = False) -> list[Fact]:
    """The known facts that are linked to the goal through shared atoms, and the signs of all those atoms."""
    algebra, scalars = session.algebra, session.scalars
    lemmas.note_signs(session, goal)
    known, allowed = session.knowledge.about(goal), generics(algebra, goal.depends)
    powers = [rule.equation for rule in (*scalars.rules.values(), *scalars.folded_roots.values()) if rule.power > 1]
    relations = [e for e in (*powers, *scalars.unsolved) if e.poly.depends <= goal.depends]
    waiting: list[tuple[set[int], object]] = [
        (set(session.normal(e.poly).atoms) | set(e.poly.atoms), e) for e in relations
    ]
    waiting += [(set(fact.poly.atoms), fact) for fact in known if fact.poly.is_scalar and not _is_idle(session, fact)]
    atoms, premises = set(goal.atoms), []
    if richly:
        vectors = {word[-1] for word in _vectors(session, atoms)}
        atoms.update([atom for own, _ in waiting for atom in own if algebra.atom_word(atom)[-1] in vectors])
    while linked := [entry for entry in waiting if entry[0] & atoms and _is_wanted(session, entry[0], atoms)]:
        for entry in linked:
            waiting.remove(entry)
            atoms |= entry[0]
            premises.append(entry[1] if isinstance(entry[1], Fact) else _relation(session, entry[1].fact))  # type: ignore[attr-defined]
    for name, matrix in letters_of(algebra, Role.TOP_EIGENVALUE) if richly else ():
        if len(matrix.terms) > 1 and algebra.word(name).atoms[0] in atoms:
            vector = bounds.top_eigenvector(session, name)
            for word in matrix.terms:
                value = vector.T * algebra.word(word, vector.rows) * vector
                atoms.update(value.atoms, session.normal(value).atoms)
    matrices = [fact for fact in known if fact.is_order and not fact.poly.is_scalar]
    extra = [*_signs_of_solved(session, atoms, allowed), *_instances(session, atoms, matrices)]
    if richly:
        extra += _cauchy_schwarz(session, atoms, matrices)
    premises += [
        fact for fact in map(session.normalised, extra) if set(fact.poly.atoms) <= atoms and not _is_idle(session, fact)
    ]
    return premises + [fact for atom in sorted(atoms) for fact in _signs(session, atom)]


def _is_idle(session: Session, fact: Fact) -> bool:
    """Whether the signs of its atoms say as much."""
    value = fact.poly.ratio
    signs = [session.evident.scalar(Ratio.atom(atom)) for atom in value.atoms]
    is_positive = all(number > 0 for _, number in value.monomials()) and all(
        n > 0 for _, n in value.denominator.monomials()
    )
    return fact.is_order and is_positive and all(map(is_strict if is_strict(fact) else bool, signs))


def _is_wanted(session: Session, new: set[int], atoms: set[int]) -> bool:
    """What is linked by dimensions alone, or by a folded root that nothing bounds, would just slow the solver down."""
    sizes = {atom for atom in new if role_of_atom(session.algebra, atom) is Role.DIMENSION}
    if sizes != new and new & atoms <= sizes and not all(order.is_whole(session.context, atom) for atom in new):
        return False
    roots = (new - atoms) & session.scalars.folded_roots.keys()
    bounded = (value for value in session.evident.signs if value.size > 1)
    return not roots or any(roots & set(value.atoms) for value in bounded)


def _relation(session: Session, fact: Fact) -> Fact:
    """With the atoms that were solved for replaced, but with the power that the equation itself lowers kept."""
    rules = {atom: rule for atom, rule in session.scalars.rules.items() if rule.power == 1}
    value, steps = fact.poly.ratio, []
    session.normal(fact.poly)
    while rules.keys() & set(value.atoms):
        value = session.scalars.applied(rules, value, "", steps)
    change = summed(session.context, fact.poly - session.algebra.scalar(value), steps)
    return equations.rewriting(session.context, fact, change.fact) if steps else fact


def _signs(session: Session, atom: int) -> Iterator[Fact]:
    algebra = session.algebra
    if role_of_atom(algebra, atom) is Role.DIMENSION:
        yield order.size_at_least_one(session.context, Size.named(algebra.letters[algebra.atom_word(atom)].label))  # type: ignore[arg-type]
    elif fact := session.evident.scalar(Ratio.atom(atom)):
        yield fact


def _signs_of_solved(session: Session, atoms: set[int], allowed: frozenset[str]) -> Iterator[Fact]:
    algebra = session.algebra
    for atom, rule in list(session.scalars.rules.items()):
        if (
            rule.power == 1
            and rule.value.atoms
            and generics(algebra, algebra.depends(algebra.atom_word(atom))) <= allowed
        ):
            if set(session.scalars.normal(rule.value)[0].atoms) <= atoms:
                yield from _signs(session, atom)
    if any(role_of_atom(algebra, atom) is Role.DIMENSION for atom in atoms):
        yield from dimension_facts(session)


def dimension_facts(session: Session) -> Iterator[Fact]:
    context, algebra = session.context, session.algebra
    yield from (order.size_at_least_one(context, size) for size in session.context.sizes if not size.is_always_positive)
    words = [
        x
        for head, tail, _ in session.rewriter.rules.values()
        if [w for w, _ in tail] == [""]
        for x in (head[k:] for k in range(1, len(head)))
    ]
    facts = [
        *session.evident.full_rank.values(),
        *session.knowledge.about(None),
        *map(session.evident.injective, words),
    ]
    shapes = {
        (f.poly.rows, f.poly.cols): f
        for f in facts
        if f and f.kind is Kind.INJECTIVE and not generics(algebra, f.poly.depends)
    }
    yield from (
        equations.enough_rows(context, fact) for (rows, cols), fact in shapes.items() if cols not in (rows, ONE)
    )


def _vectors(session: Session, atoms: set[int]) -> list[str]:
    """The columns that the atoms end in, the shortest first."""
    algebra = session.algebra
    words = [word for word in map(algebra.atom_word, sorted(atoms)) if len(word) > 1 and algebra.shape(word)[0] == ONE]
    endings = (form[cut:] for word in words for form in (word, algebra.transposed(word)) for cut in range(1, len(word)))
    return sorted(dict.fromkeys(endings), key=len)[:_MOST_VECTORS]


def _instances(session: Session, atoms: set[int], matrices: list[Fact]) -> Iterator[Fact]:
    context, algebra = session.context, session.algebra
    if all(role_of_atom(algebra, atom) for atom in atoms):
        return
    vectors = [algebra.word(word) for word in _vectors(session, atoms) if len(word) <= 2]
    units = [
        algebra.word(x)
        for atom in atoms
        for x in algebra.depends(algebra.atom_word(atom))
        if algebra.letters[x].cols == ONE
    ]
    for fact in matrices:
        if len(fact.poly.terms) > 1:
            yield equations.trace(context, fact)
        for vector in dict.fromkeys([*vectors, *sorted(units, key=lambda unit: list(unit.terms))]):
            if vector.rows == fact.poly.rows:
                yield bounds.sandwiched(session, fact, vector)


def _cauchy_schwarz(session: Session, atoms: set[int], matrices: list[Fact]) -> Iterator[Fact]:
    """For the pairs of vectors, and of matrices, whose products are among the atoms."""
    context, algebra = session.context, session.algebra
    traces = [word for word in map(algebra.atom_word, sorted(atoms)) if algebra.shape(word)[0] != ONE]
    halves = [
        outer for word in traces for form in rotations(algebra, word) for _, outer in borders(algebra, form) if outer
    ]
    items = [algebra.word(word) for word in dict.fromkeys([*_vectors(session, atoms), *halves[:_MOST_VECTORS]])]
    items += [algebra.word(word) for word in traces if len(word) == 1 and word not in halves]
    items += [algebra.identity(size) for size in dict.fromkeys(item.rows for item in items if item.rows == item.cols)]
    items += map(algebra.word, ones_vectors(algebra))
    for size in dict.fromkeys(item.rows for item in items):
        weights = [session.evident.number(UNIT, size), *(fact for fact in matrices if fact.poly.rows == size)][:5]
        for weight in weights:

            def is_known(a: Poly, b: Poly, weight: Fact = weight) -> bool:
                return set(session.normal((a.T * weight.poly * b).trace()).atoms) <= atoms

            known = [item for item in items if item.rows == size and is_known(item, item)]
            yield from (equations.trace(context, order.congruence(context, weight, item)) for item in known)
            for u, v in combinations(known, 2):
                if u.cols == v.cols and is_known(u, v):
                    yield order.cauchy_schwarz(context, weight, u, v)
    for atom in sorted(atoms):
        yield from bounds.trace_products(session, algebra.atom_word(atom))
