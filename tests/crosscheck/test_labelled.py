"""The cross-check alone, on every statement whose truth is known."""

import tomllib

import pytest
from support.cases import FOLDER, load_cases
from support.core_variants import core_results, core_variants

from derivations.crosscheck import examine
from derivations.reader.formulas import read_statements
from derivations.terms import ShapeError

UNUSUAL = tomllib.loads((FOLDER.parent / "unusual_givens.toml").read_text("utf-8"))["case"]
CASES = [*load_cases(), *UNUSUAL]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=[case["id"] for case in cases])


def labelled(truth):
    return each([case for case in CASES if case["truth"] == truth])


def findings(case, **options):
    return [examine(statement, **options) for statement in read_statements(case["given"], case["claim"])]


@labelled("true")
def test_a_true_statement_holds_and_is_defined(case):
    assert all(finding.outcome == "held" and not finding.gap for finding in findings(case, effort=0.3))


@labelled("false")
def test_a_false_statement_is_broken(case):
    assert any(finding.outcome == "broken" for finding in findings(case, shrink=False))


@labelled("conditional")
def test_a_conditional_statement_holds_but_has_a_gap(case):
    found = findings(case, shrink=False)
    assert all(finding.outcome == "held" for finding in found)
    assert any(finding.gap for finding in found)


@labelled("ill-formed")
def test_an_ill_formed_statement_neither_holds_nor_breaks(case):
    try:
        outcomes = {finding.outcome for finding in findings(case, effort=0.3)}
    except ShapeError:
        outcomes = {"misshapen"}
    assert outcomes <= {"misshapen", "never defined", "no instance"}


@each(core_results())
def test_a_core_result_holds_exactly(case):
    (finding,) = findings(case)
    assert (finding.outcome, finding.evidence, finding.gap) == ("held", "exact", None)
    assert finding.instances >= 20


@each(core_variants())
def test_a_changed_core_result_is_broken_or_undefined(case):
    (finding,) = findings(case, shrink=False)
    assert finding.counterexample or (finding.gap and case["id"].endswith("hypothesis"))
