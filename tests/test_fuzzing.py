"""A seeded slice of benchmarks/fuzz.py."""

from collections import Counter

import pytest
from support.fuzzing import disagreement, specimen, trial

from derivations.crosscheck.finding import Counterexample, Finding, Gap

BROKEN = Finding("broken", 1, Counterexample({}, "0", "1"), givens_met=True)
HELD = Finding("held", 9, givens_met=True)
GAP = Finding("held", 9, gap=Gap({}, "1/a", "divides by zero"), givens_met=True)


def test_the_prover_and_the_cross_check_agree_on_random_statements():
    statuses = Counter()
    for number in range(80):
        sample = specimen(0, number)
        status, fault = trial(sample, effort=0.25)
        assert fault is None, f"statement {number}:\n{sample}"
        statuses[status] += 1
    assert min(statuses["proved"], statuses["conditional"], statuses["open"]) >= 5


@pytest.mark.parametrize(
    ("status", "finding", "disagrees"),
    [
        ("proved", BROKEN, True),
        ("conditional", BROKEN, True),
        ("proved", GAP, True),
        ("contradictory", HELD, True),
        ("undefined", GAP, True),
        ("proved", HELD, False),
        ("conditional", GAP, False),
        ("open", BROKEN, False),
    ],
)
def test_what_counts_as_a_disagreement(status, finding, disagrees):
    assert (disagreement(status, finding, is_sound=False) is not None) == disagrees
