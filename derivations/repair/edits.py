"""The claims that lie one slip away from a well-formed one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from derivations.repair import slips
from derivations.terms import (
    Applied,
    Definition,
    Named,
    NamedFunction,
    Negative,
    Node,
    Plus,
    Relation,
    Statement,
    Term,
    TermError,
    Times,
    unfold,
)

_WEAKER = {"<": r"\le", ">": r"\ge", r"\prec": r"\preceq", r"\succ": r"\succeq"}
_RISING = {"<": ">", r"\le": r"\ge", r"\prec": r"\succ", r"\preceq": r"\succeq"}
_REVERSED = {**_RISING, **{falling: rising for rising, falling in _RISING.items()}}

Undo = Callable[[Term, Node], Iterator[Term]]


@dataclass(frozen=True)
class Edit:
    """If the slip is in a definition, `claim` has the corrected `definition` written out in it."""

    claim: Relation
    why: str
    definition: Definition | None = None


def edits(statement: Statement) -> Iterator[Edit]:
    """The likeliest first. The claim's own text is searched for each kind of slip ahead of its definitions."""
    claim = statement.claim
    if claim.sign in _WEAKER:
        yield Edit(Relation(claim.left, _WEAKER[claim.sign], claim.right), "not strict")
    if claim.sign in _REVERSED:
        yield Edit(Relation(claim.left, _REVERSED[claim.sign], claim.right), "the other way round")
    defined = [node for node in claim.walk() if isinstance(node, Named | NamedFunction)][::-1]
    for why, undo in slips.kinds(statement):
        yield from (Edit(edited, why) for edited in _inside(claim, undo))
        for name in defined:
            for corrected in _inside(name, undo):
                with suppress(TermError):
                    yield Edit(_written_out(claim, name, corrected), why, Definition(corrected))
    if claim.sign == "=" and claim.left.shape.rows == claim.left.shape.cols:
        yield Edit(claim.left <= claim.right, "only a bound")
        yield Edit(claim.left >= claim.right, "only a bound")


def _inside(parent: Node, undo: Undo) -> Iterator[Any]:
    """The parent with one occurrence of one term below it changed. Names stay folded, and the right comes first."""
    for place, child in reversed(list(enumerate(parent.args))):
        if not isinstance(child, Term) or (isinstance(parent, NamedFunction) and child is not parent.body):
            continue
        deeper = () if isinstance(child, Named) else _inside(child, undo)
        for changed in (*_attempted(undo(child, parent)), *deeper):
            with suppress(TermError):
                yield _tidied(parent.func(*parent.args[:place], changed, *parent.args[place + 1 :]))


def _attempted(terms: Iterator[Term]) -> Iterator[Term]:
    with suppress(TermError):
        yield from terms


def _tidied(node: Node) -> Node:
    """As an author would write it: with no double sign, and no needless brackets in a sum or a product."""
    match node:
        case Negative(Negative(operand)):
            return operand
        case Plus(terms):
            return Plus(tuple(part for term in terms for part in (term.terms if isinstance(term, Plus) else (term,))))
        case Times((Negative(first), *rest)):
            return Negative(Times((first, *rest)))
    return node


def _written_out(claim: Relation, name: Named | NamedFunction, corrected: Named | NamedFunction) -> Relation:
    """The claim with the corrected body in place of the name, and of every name that rests on it."""

    @cache
    def visit(node: Node) -> Any:
        if node is name:
            return corrected.body if isinstance(corrected, Named) else corrected
        changed = node.map(visit)
        if changed is not node and isinstance(node, Named):
            return changed.body
        if isinstance(node, Applied) and changed.function is not node.function:
            return unfold(changed)
        return changed

    return visit(claim)
