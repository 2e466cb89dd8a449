"""LaTeX formulas to terms, in two stages: `parse` knows only the text, and a `Scope` knows the givens."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from derivations.reader.formulas.grammar import parse
from derivations.reader.formulas.scope import Scope, normal_name
from derivations.terms import Statement, TermError

__all__ = ["Scope", "normal_name", "parse", "read_statements"]

_shared_scope = lru_cache(maxsize=16)(Scope)


def read_statements(givens: Sequence[str], claim: str) -> list[Statement]:
    """One statement for each link of the claim. ShapeError means ill-formed, and any other TermError unread."""
    scope = _scope_for(tuple(givens), claim)
    return [Statement(scope.givens, relation) for relation in scope.relations(claim)]


def _scope_for(givens: tuple[str, ...], claim: str) -> Scope:
    """Claims share the reading of their givens, unless one of them brings a new dimension."""
    with suppress(TermError):
        if (scope := _shared_scope(givens)).knows_the_sizes_in(claim):
            return scope
    return Scope(givens, [claim])
