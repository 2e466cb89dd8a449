"""Screens candidate repairs numerically, and proves the survivors. The budgets count candidates, not seconds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from derivations.crosscheck import examine
from derivations.reader.formulas import read_statements
from derivations.repair.edits import Edit, bounds, large_edits, small_edits
from derivations.repair.emptiness import is_vacuous, repeats
from derivations.repair.hypotheses import Hypothesis, definedness, structural_hypotheses, usual_hypotheses
from derivations.repair.respelling import respellings
from derivations.results import Result, Suggestion
from derivations.terms import (
    LOEWNER_ORDERS,
    Constant,
    Formula,
    Named,
    Relation,
    ShapeError,
    Statement,
    TermError,
    Variable,
    Zeros,
)
from derivations.verify import Options, hear, verify

_SECONDS = 4.0
_MOST_SCREENED = 250
_MOST_READ = 200
_MOST_CULPRITS = 3
_MOST_PROOFS = 3
_EFFORT_TO_SCREEN = 0.05
_EFFORT_TO_PROVE = 0.5

Candidate = tuple[Statement, Suggestion]


def with_repairs(result: Result, options: Options) -> Result:
    """Adds the smallest edit and the weakest hypothesis that make the verdict `proved`, where there are any."""
    found = list(result.suggestions)
    hearing = hear("search for repairs", lambda: _search(result, options, found), _SECONDS)
    return replace(result, suggestions=tuple(found), bug=result.bug or hearing.crash)


def _search(result: Result, options: Options, found: list[Suggestion]) -> None:
    """Fills `found` as it goes, so that the clock takes away nothing that was found in time."""
    statement = result.statement
    if statement is None:
        found += _first_proved(_respelled(list(result.given), result.claim), options)
        return
    seen = {statement.claim}

    def edit(edits: Iterable[Edit]) -> list[Suggestion]:
        return _first_proved(_edited(statement, edits, seen), options)

    def assume(hypotheses: list[Hypothesis]) -> list[Suggestion]:
        return _first_proved(_assuming(statement, hypotheses), options)

    if result.verdict == "conditional":
        found += assume(usual_hypotheses(statement)) or _all_defined(statement, options)
        return
    found[:0] = edit(small_edits(statement))
    if result.verdict != "ill-formed" and not result.suggestions:
        found += assume(usual_hypotheses(statement))
    if not found:
        found += edit(large_edits(statement))
    if not found and result.verdict == "refuted":
        found += assume(structural_hypotheses(statement)) or edit(bounds(statement.claim))


def _first_proved(candidates: Iterable[Candidate], options: Options) -> list[Suggestion]:
    survivors = (
        (statement, suggestion)
        for statement, suggestion in islice(candidates, _MOST_SCREENED)
        if _survives(statement, options) and not (suggestion.kind == "claim" and _holds_by_signs(statement, options))
    )
    proved = (suggestion for statement, suggestion in islice(survivors, _MOST_PROOFS) if _is_proved(statement, options))
    return list(islice(proved, 1))


def _survives(statement: Statement, options: Options) -> bool:
    """To hold, it needs an instance, so a hypothesis that contradicts the givens goes no further."""
    findings = (
        examine(statement, seed=options.seed, effort=effort, shrink=False)
        for effort in (_EFFORT_TO_SCREEN, _EFFORT_TO_PROVE)
    )
    return all(finding.outcome == "held" and not finding.gap for finding in findings)


def _is_proved(statement: Statement, options: Options) -> bool:
    return verify(statement, replace(options, only="prover", effort=_EFFORT_TO_PROVE)).verdict == "proved"


def _edited(statement: Statement, edits: Iterable[Edit], seen: set[Relation]) -> Iterator[Candidate]:
    for claim, why, definition in edits:
        if claim not in seen and not is_vacuous(claim) and not any(repeats(claim, given) for given in statement.givens):
            seen.add(claim)
            suggestion = Suggestion("claim", str(claim), why, definition="" if definition is None else str(definition))
            with suppress(TermError):
                yield Statement(statement.givens, claim), suggestion


def _holds_by_signs(statement: Statement, options: Options) -> bool:
    """Whether an inequality only sets a nonnegative side against a nonpositive one, which repairs nothing."""
    greater, lesser = statement.claim.descending
    if not statement.claim.is_order or any(side in (Constant(0), Zeros(*side.shape)) for side in (greater, lesser)):
        return False
    return all(_survives(Statement(statement.givens, sign), options) for sign in (lesser <= 0, greater >= 0))


def _assuming(statement: Statement, hypotheses: list[Hypothesis]) -> Iterator[Candidate]:
    for hypothesis in hypotheses:
        replaced = "" if hypothesis.replaces is None else str(hypothesis.replaces)
        yield hypothesis.added_to(statement), Suggestion("given", str(hypothesis.formula), hypothesis.why, replaced)


def _all_defined(statement: Statement, options: Options) -> list[Suggestion]:
    """Several givens at once, as one `@given` line lists them, where no single one defines every term."""

    def assuming(formulas: list[Formula]) -> Statement:
        return Statement((*statement.givens, *formulas), statement.claim)

    needed = [hypothesis.formula for hypothesis in definedness(statement)]
    if not (needed and _survives(assuming(needed), options) and _is_proved(assuming(needed), options)):
        return []
    for formula in needed[::-1]:
        fewer = [other for other in needed if other is not formula]
        if _is_proved(assuming(fewer), options):
            needed = fewer
    return [Suggestion("given", "; ".join(map(str, needed)), "every term defined")]


def _respelled(givens: list[str], claim: str) -> Iterator[Candidate]:
    """Edits the formula in which the shapes disagree. If that is the claim, a definition may still be to blame."""
    try:
        read_statements(givens, claim)
        return
    except ShapeError as error:
        culprits = [error.formula] if error.formula in givens else [claim, *(g for g in givens[::-1] if ":=" in g)]
    except TermError:
        return
    seen: set[Statement] = set()
    for culprit in culprits[:_MOST_CULPRITS]:
        names = _names([given for given in givens if given != culprit])
        for text, why in islice(respellings(culprit, names), _MOST_READ):
            *edited_givens, edited_claim = (text if formula == culprit else formula for formula in (*givens, claim))
            statement = _read(edited_givens, edited_claim)
            if statement and statement not in seen:
                seen.add(statement)
                if culprit == claim:
                    yield statement, Suggestion("claim", str(statement.claim), why)
                else:
                    yield statement, Suggestion("given", " ".join(text.split()), why, culprit)


def _read(givens: list[str], claim: str) -> Statement | None:
    try:
        statement, *others = read_statements(givens, claim)
    except TermError:
        return None
    shrunk_to_scalars = statement.claim.sign in LOEWNER_ORDERS and statement.claim.left.shape.is_scalar
    return None if others or shrunk_to_scalars or is_vacuous(statement.claim) else statement


def _names(givens: list[str]) -> list[str]:
    try:
        (statement,) = read_statements(givens, "0 = 0")
    except TermError:
        return []
    return [*(node.name for node in statement.nodes() if isinstance(node, Variable | Named)), *statement.dims]
