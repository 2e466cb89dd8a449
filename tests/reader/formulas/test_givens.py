"""What givens declare, define and assume."""

import random

import pytest
from support.cases import load_cases

from derivations import terms as t
from derivations.reader.formulas import read_statements

X, S = r"X \in \mathbb{R}^{n \times d}", r"S \in \mathbb{R}^{n \times n}"


def assumed(givens, claim="1 = 1"):
    return [str(given) for given in read_statements(givens, claim)[0].meaning[0]]


@pytest.mark.parametrize(
    ("givens", "expected"),
    [
        ([r"0 < t \le 1"], ["0 < t", r"t \le 1"]),
        (["a, b > 0"], ["a > 0", "b > 0"]),
        ([r"t \in (0, 1]"], ["t > 0", r"t \le 1"]),
        ([r"t \in [0, \infty)"], [r"t \ge 0"]),
        ([r"t \in \mathbb{R}_{>0}"], ["t > 0"]),
        ([r"S \in \mathbb{S}^n_{++}"], [r"S \succ 0"]),
        ([r"a + b = 1", r"c = a b"], ["a + b = 1", "c = a b"]),
        ([r"x, y \in \mathbb{R}^n", r"\|x - t y\| \le 1"], [r"\|x - t y\| \le 1"]),
        ([r"x, y, z \in \mathbb{R}", r"x \perp y \perp z"], [r"x \perp y", r"x \perp z", r"y \perp z"]),
        ([r"e \sim N(0, I_n)", r"e \neq 0"], [r"e \sim \mathcal{N}(0, I_n)", r"e \neq 0"]),
        ([X, r"\operatorname{tr}(G) > c", r"G = X^\top X"], [r"\operatorname{tr}(X^\top X) > c"]),
        ([X, r"X^\top X =: G = I"], [r"X^\top X = I_d"]),
        ([r"t \in \mathbb{R}", "f(t) = t^2", "f(2) > t"], ["2^2 > t"]),
        ([X, r"d := \operatorname{rank}(X)"], [r"d = \operatorname{rank}(X)"]),
        ([r"\boldsymbol{\sigma} \in \mathbb{R}^n", r"\sigma > 0"], [r"\sigma > 0"]),
    ],
)
def test_what_is_assumed(givens, expected):
    assert assumed(givens) == expected


def test_dimensions_differ_unless_a_given_says_otherwise():
    with pytest.raises(t.ShapeError):
        read_statements([X], r"X = X^\top")
    (statement,) = read_statements(["n = d", X], r"X = X^\top")
    assert len(statement.dims) == 1


def test_a_dimension_that_is_solved_for_stays_positive():
    givens = [r"x \in \mathbb{R}^{a}", r"b, c, e \in \mathbb{N}", "a + b = c + e"]
    assert assumed(givens) == [r"c + e - b \ge 1"]


def test_a_letter_in_a_size_of_the_claim_is_a_dimension():
    assert read_statements(["k > 2"], "k = k")[0].dims == ()
    assert read_statements(["k > 2"], r"\operatorname{tr}(I_k) = k")[0].dims == ("k",)


def test_a_declared_name_wins_over_an_entry():
    (statement,) = read_statements([r"y \in \mathbb{R}^n", r"y_1 \in \mathbb{R}"], "y_1 = y_2")
    assert (type(statement.claim.left), type(statement.claim.right)) == (t.Variable, t.Entry)


@pytest.mark.parametrize(
    ("listing", "kind"),
    [
        (r"[s_1, \dots, s_n]", t.ColumnOf),
        (r"(s_1 \; s_2 \; \cdots \; s_n)", t.ColumnOf),
        (r"[s_1, ..., s_n]'", t.RowOf),
        (r"\begin{bmatrix} s_1^T \\ \vdots \\ s_n^T \end{bmatrix}", t.RowOf),
        (r"\text{diag}(s_1, \ldots, s_n)", t.DiagonalEntry),
    ],
)
def test_named_parts(listing, kind):
    assert type(read_statements([S, f"S = {listing}"], "s_1 = s_n")[0].claim.left) is kind


def test_a_diagonal_may_hold_the_entries_of_a_declared_vector():
    givens = [S, r"s \in \mathbb{R}^n", r"S = \operatorname{diag}(s_1, \dots, s_n)"]
    assert assumed(givens)[1:] == [r"S \mathbf{1}_n = s"]


def test_a_chain_is_one_statement_a_link():
    assert [str(each.claim) for each in read_statements(["a > 0"], r"a = a \le 2 a")] == ["a = a", r"a \le 2 a"]


def test_every_case_is_read_in_any_order_and_can_be_printed_and_read_again():
    shuffler = random.Random(0)
    for case in load_cases():
        try:
            statements = read_statements(case["given"], case["claim"])
        except t.ShapeError:
            assert case["truth"] == "ill-formed", case["id"]
            continue
        shuffled = read_statements(shuffler.sample(case["given"], len(case["given"])), case["claim"])
        for statement, other in zip(statements, shuffled, strict=True):
            (printed,) = read_statements(list(map(str, statement.hypotheses)), str(statement.claim))
            for same in (other, printed):
                assert same.claim is statement.claim, case["id"]
                assert set(same.meaning[0]) == set(statement.meaning[0]), case["id"]
