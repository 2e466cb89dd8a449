"""False and conditional statements, which the kernel must not let the prover prove."""

import tomllib
from pathlib import Path

import pytest

from derivations.prover import prove
from derivations.reader.formulas import read_statements

GROUPS = tomllib.loads(Path(__file__).with_name("near_misses.toml").read_text("utf-8"))["group"]


def status_of(givens, claim):
    (statement,) = read_statements(givens, claim)
    return prove(statement, effort=0.25, samples=False).status


@pytest.mark.parametrize("group", GROUPS, ids=lambda group: group["aim"])
def test_no_near_miss_is_proved(group):
    allowed = {"false": {"open"}, "conditional": {"open", "conditional"}}
    found = [(truth, claim, status_of(group["given"], claim)) for truth in allowed for claim in group.get(truth, ())]
    assert found
    assert [(claim, status) for truth, claim, status in found if status not in allowed[truth]] == []


def test_a_size_that_only_the_claim_names_is_a_condition_until_it_is_given():
    claim = r"\sum_{i=1}^{n - 1} 1 \ge 1"
    (statement,) = read_statements([r"y \in \mathbb{R}^n"], claim)
    assert prove(statement).conditions == (r"1 \le n - 1",)
    assert status_of([r"y \in \mathbb{R}^n", r"n \ge 2"], claim) == "proved"
    assert status_of([r"y \in \mathbb{R}^{n - 1}"], claim) == "proved"
