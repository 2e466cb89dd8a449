import re

import pytest
from support.cases import load_cases
from support.typesetting import compile_tex, needs_tex

from derivations.reader.formulas import read_statements
from derivations.report.layout import LINE, Line, chain_rows, formula_rows
from derivations.report.mathml import mathml
from derivations.report.measure import NotMathematics, pieces, width

LONG_SUM = " + ".join(rf"\frac{{1}}{{{k}}} X^\top A_{k} X" for k in range(1, 10))
LONG_BRACKET = rf"\operatorname{{tr}}\left( {LONG_SUM} \right)"
LONG_PRODUCT = " ".join(r"(X^\top X + \lambda I_d)^{-1}" for _ in range(9))


@pytest.fixture(scope="module")
def formulas():
    cases = [case for case in load_cases("theory", "textbook") if case["truth"] == "true"]
    statements = [statement for case in cases for statement in read_statements(case["given"], case["claim"])]
    return list(
        dict.fromkeys(str(part) for statement in statements for part in (*statement.hypotheses, statement.claim))
    )


def test_whatever_the_printer_writes_is_typeset(formulas):
    for formula in formulas:
        assert "".join(piece.text for piece in pieces(formula)) == formula
        assert "\\" not in mathml(formula)


@needs_tex
def test_estimated_widths_are_close_to_those_of_tex(formulas, tmp_path):
    wide = [formula for formula in formulas if width(pieces(formula)) > 15]
    probes = [rf"\setbox0\hbox{{$\displaystyle {formula}$}}\typeout{{WIDTH \the\wd0}}" for formula in wide]
    path = tmp_path / "widths.tex"
    path.write_text(
        "\n".join([r"\documentclass{article}\usepackage{amsmath,amsfonts}\begin{document}", *probes, r"\end{document}"])
    )
    ems = [float(points) / 10 for points in re.findall(r"WIDTH ([\d.]+)pt", compile_tex(path))]
    ratios = [em / width(pieces(formula)) for formula, em in zip(wide, ems, strict=True)]
    assert len(ratios) > 50 and min(ratios) > 0.7 and max(ratios) < 1.04


@pytest.mark.parametrize("formula", [LONG_SUM, LONG_BRACKET, LONG_PRODUCT])
def test_a_long_formula_is_broken_into_rows_that_fit_and_lose_nothing(formula):
    rows = [row.right for row in formula_rows(formula)]
    assert len(rows) > 1 and all(width(pieces(row)) <= LINE + 1 for row in rows)

    def bare(text):
        return re.sub(r"\\(quad|times|left|right|biggl|biggr)| ", "", text)

    assert bare("".join(rows)) == bare(formula)


def test_a_sum_breaks_at_its_signs_and_a_product_shows_that_it_goes_on():
    assert all(row.right.startswith(r"\quad \quad +") for row in formula_rows(LONG_SUM)[1:])
    assert all(row.right.startswith(r"\quad \quad \times (") for row in formula_rows(LONG_PRODUCT)[1:])


@pytest.mark.parametrize("formula", [rf"\frac{{{LONG_SUM}}}{{n - d}}", rf"2 \sqrt{{\frac{{1}}{{{LONG_SUM}}}}}"])
def test_a_fraction_or_root_that_is_too_wide_is_spelled_with_brackets(formula):
    rows = [row.right for row in formula_rows(formula)]
    assert all(width(pieces(row)) <= LINE + 1 for row in rows) and r"\biggr)^{-1}" in rows[-1]


def test_a_wide_left_side_gets_a_row_of_its_own():
    side = r"X^\top X + \lambda I_d + X^\top X + \lambda I_d + X^\top X + \lambda I_d"
    assert [(row.left, row.tag) for row in chain_rows([Line("a", "=", side, "a")])] == [("a", "a")]
    assert [row.right for row in chain_rows([Line(side, "=", side)])] == [side, rf"\quad = {side}"]


@pytest.mark.parametrize(
    "text",
    [
        r"\input{notes}",
        "^^5cinput",
        "a & b",
        "50%",
        "$x$",
        "a^b^c",
        "a' '",
        r"a^\sum",
        "{a",
        "a}",
        r"\left( a",
        r"\text{<b>}",
        "λ",
        "a\\",
        "{" * 2000,
    ],
)
def test_what_would_not_compile_is_refused(text):
    with pytest.raises(NotMathematics):
        pieces(text)
