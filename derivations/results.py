"""What checking a statement yields. It is plain data, so it pickles."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from derivations.reader.documents import Origin
    from derivations.terms import Statement

Verdict = Literal["proved", "conditional", "tested", "unknown", "refuted", "ill-formed", "suspect", "assumed", "unread"]
Value = str | list[list[str]]

BEST_FIRST: tuple[Verdict, ...] = (
    *("proved", "conditional", "tested", "assumed", "unknown"),
    *("unread", "suspect", "refuted", "ill-formed"),
)


@dataclass(frozen=True)
class Instance:
    """Values by the LaTeX of their symbols, and those of the claim's two sides where both are defined."""

    values: dict[str, Value]
    left: Value | None = None
    right: Value | None = None
    laws: dict[str, str] = field(default_factory=dict)  # The law of each random symbol, in plain words.


@dataclass(frozen=True)
class Suggestion:
    """A claim that is proved in place of the one checked, or a given under which that one is proved."""

    kind: Literal["claim", "given"]
    formula: str
    why: str = ""  # The edit, in plain words.
    replaces: str = ""  # The given that this one corrects, if it is not simply added.


@dataclass(frozen=True)
class Result:
    """Formulas are LaTeX in the notation. Lines and columns count from 1, and are 0 where there is no place."""

    verdict: Verdict
    claim: str
    given: tuple[str, ...] = ()
    reason: str = ""  # Plain sentences on why the verdict is what it is.
    statement: Statement | None = None

    file: str = ""
    line: int = 0
    column: int = 0
    origins: tuple[Origin, ...] = ()
    skipped: bool = False  # The author asked that it stay unread.
    name: str = ""  # Of a lemma, as is the title.
    title: str = ""
    links: tuple[Result, ...] = ()  # The steps of a lemma's derivation.

    conditions: tuple[str, ...] = ()  # What the givens were not shown to ensure.
    residual: str = ""  # What an open proof had left to show.
    rules: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    solver_calls: int = 0
    unused: tuple[str, ...] | None = None  # The givens that the proof does without, if that was asked.

    instances: int | None = None  # On how many it held. None if the cross-check did not run.
    counterexample: Instance | None = None
    undefined_at: Instance | None = None  # Meets the givens, but leaves a term undefined.
    evidence: Literal["exact", "statistical"] | None = None
    error_level: float | None = None  # Of statistical evidence.

    suggestions: tuple[Suggestion, ...] = ()
    bug: str = ""  # The judges disagreed or one crashed: a fault of the tool, whatever the verdict.
    seconds: float = 0.0

    def fails(self, *, strict: bool = False) -> bool:
        """Whether this result makes the exit status 1."""
        if self.verdict in ("refuted", "ill-formed"):
            return True
        return strict and self.verdict not in ("proved", "assumed") and not self.skipped
