"""What a statement means to the judges, and the statements that have no single meaning."""

import pytest

from derivations.reader.formulas import read_statements
from derivations.terms import AmbiguityError

VECTORS = r"x, y, e, m \in \mathbb{R}^n"


def statement(givens, claim):
    return read_statements([VECTORS, *givens], claim)[0]


def test_a_model_equation_acts_as_a_definition():
    givens, claim = statement([r"e \sim (0, I)", "y = m + e"], r"\mathbb{E}[y] = m").meaning
    assert (list(map(str, givens)), str(claim)) == ([r"e \sim (0, I_n)"], r"\mathbb{E}[m + e] = m")


def test_an_expectation_integrates_out_only_its_own_symbols():
    stated = statement([r"x \sim (0, I)", r"e \sim (0, I)"], r"\mathbb{E}_e[x + e] = \mathbb{E}[x]")
    assert [set(map(str, stated.random_in(side))) for side in stated.claim.args] == [{"x"}, set()]


def test_independence_holds_only_where_it_is_given():
    stated = statement([r"x \perp e", r"e \perp y"], "x = x")
    x, e, y = stated.random
    assert stated.are_independent([e, x])
    assert not stated.are_independent([x, y, e])


def test_hypotheses_define_each_name_before_its_use():
    stated = statement([r"b \neq 0", "b := 2 a", "a := x + y"], "b = b")
    assert list(map(str, stated.hypotheses))[1:] == ["a := x + y", "b := 2 a", r"b \neq 0"]


@pytest.mark.parametrize(
    ("givens", "claim", "cause"),
    [
        ([r"\|x\| = 1"], r"\min_x \|x\| = 1", "constrains x"),
        ([r"x \sim (0, I)", r"x \sim N(0, I)"], "x = x", "two laws"),
        ([r"x \sim (0, I)", r"y \sim (x, I)"], "y = y", "depends on a random symbol"),
        ([r"x \sim (0, I)"], r"\mathbb{E}_m[x] = x", "not random"),
        ([r"x \sim (m, I)"], r"\nabla_m \mathbb{E}[m^\top x] = m", "whether it varies too"),
        ([r"e \sim (0, I)", "y - m = e"], "y = y", "is y random"),
        ([r"e \sim (0, I)", r"f(x) := \mathbb{E}[x^\top e]"], "f(e) = n", "also averages over"),
        ([], "x > 0", "Loewner"),
    ],
)
def test_a_statement_with_two_meanings_is_refused(givens, claim, cause):
    with pytest.raises(AmbiguityError, match=cause):
        statement(givens, claim)
