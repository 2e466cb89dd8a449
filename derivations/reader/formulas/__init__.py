"""LaTeX formulas to terms, in two stages: `parse` knows only the text, and a `Scope` knows the givens."""

from collections.abc import Sequence

from derivations.reader.formulas.grammar import parse
from derivations.reader.formulas.scope import Scope, normal_name
from derivations.terms import Statement

__all__ = ["Scope", "normal_name", "parse", "read_statements"]


def read_statements(givens: Sequence[str], claim: str) -> list[Statement]:
    """One statement for each link of the claim. ShapeError means ill-formed, and any other TermError unread."""
    scope = Scope(givens, [claim])
    return [Statement(scope.givens, relation) for relation in scope.relations(claim)]
