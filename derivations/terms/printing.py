"""Terms and formulas as LaTeX in the notation, so that reading the text gives the same node back."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from derivations.terms import arithmetic as a
from derivations.terms import definitions as d
from derivations.terms import formulas as f
from derivations.terms import indexing as i
from derivations.terms import operators as o
from derivations.terms.node import Node
from derivations.terms.shapes import ONE, Size

_PREFIXES = (i.SumOver, o.Binder)


def latex(node: Node) -> str:
    return PRINTERS[type(node)](node)


def _script(value: object) -> str:
    text = str(value)
    return text if re.fullmatch(r".|\\[a-zA-Z]+", text) else f"{{{text}}}"


def _fenced(opening: str, text: str, closing: str) -> str:
    tall = any(command in text for command in (r"\frac", r"\sum", r"\begin"))
    space = " " if opening[-1].isalpha() else ""
    return rf"\left{opening} {text} \right{closing}" if tall else f"{opening}{space}{text}{space}{closing}"


def _operand(node: Node) -> str:
    """Where nothing beside a zero matrix gives its shape, it shows it."""
    if not isinstance(node, a.Zeros) or node.shape.is_open:
        return latex(node)
    return rf"0_{{{_by(node.rows, node.cols)}}}"


def _by(rows: Size | None, cols: Size | None) -> str:
    return r" \times ".join(f"({size})" if " " in str(size) else str(size) for size in (rows, cols))


def _bracketed(node: Node) -> str:
    return _fenced("(", latex(node), ")")


def _norm(node: Node, subscript: str = "") -> str:
    return _fenced(r"\|", _operand(node), r"\|") + subscript


def _inner(node: Any) -> str:
    return _fenced(r"\langle", f"{node.left}, {node.right}", r"\rangle")


def _call(name: str, *arguments: Node) -> str:
    return name + _fenced("(", ", ".join(map(latex, arguments)), ")")


def _operator(name: str) -> Callable[[Any], str]:
    return lambda node: name + _fenced("(", ", ".join(map(_operand, node.args)), ")")


def _summand(term: Node) -> str:
    return _bracketed(term) if isinstance(term, a.Plus | a.Negative) else latex(term)


def _ends_in_an_extremum(term: Node) -> bool:
    last = term.factors[-1] if isinstance(term, a.Times) else term
    return isinstance(last, o.Extremum) or (isinstance(last, _PREFIXES) and _ends_in_an_extremum(last.body))


def _plus(node: a.Plus) -> str:
    text = ""
    for place, term in enumerate(node.terms):
        negative = isinstance(term, a.Negative)
        part = term.operand if isinstance(term, a.Negative) else term
        sign = (" - " if negative else " + ") if place else "-" * negative
        runs_on = place < len(node.terms) - 1 and _ends_in_an_extremum(part)
        text += sign + (_bracketed(part) if runs_on else _summand(part))
    return text


def _times(node: a.Times) -> str:
    text = ""
    for place, factor in enumerate(node.factors):
        runs_on = isinstance(factor, _PREFIXES) and place < len(node.factors) - 1
        part = _bracketed(factor) if runs_on or isinstance(factor, a.Times | a.Plus | a.Negative) else _operand(factor)
        mixed_number = isinstance(node.factors[place - 1], a.Constant) and isinstance(factor, a.Quotient)
        text += (r" \cdot " if part[0].isdigit() or mixed_number else " ") + part if place else part
    return text


def _raised(base: Node, exponent: str) -> str:
    text = _operand(base)
    compound = (a.Plus, a.Negative, a.Times, a.Quotient, a.Power, a.Transposed, o.PseudoInverse, o.Logarithm)
    called = (o.Mean, o.CovarianceOf, o.CrossCovariance, o.TraceOf, o.DeterminantOf, o.RankOf)
    superscripted = "^" in (text if isinstance(base, i.Entry) else getattr(base, "name", ""))
    of_matrix = isinstance(base, i.Entry) and len(base.positions) > 1 and not exponent.isdigit()
    plain = not (superscripted or of_matrix or isinstance(base, (*compound, *called, *_PREFIXES)))
    return f"{text if plain else _bracketed(base)}^{exponent}"


def _power(node: a.Power) -> str:
    if node.exponent == Fraction(1, 2) and node.shape.is_scalar:
        return rf"\sqrt{{{node.base}}}"
    return _raised(node.base, _script(node.exponent))


def _at(node: Any, text: str) -> str:
    return text if node.at is node.variable else rf"\left. {text} \right|_{{{node.variable} = {node.at}}}"


def _derivative(node: o.DerivativeOf) -> str:
    scalar = node.variable.shape.is_scalar
    operator = rf"\frac{{\partial}}{{\partial {node.variable}}}" if scalar else rf"\nabla_{_script(node.variable)}"
    return _at(node, f"{operator} {_summand(node.body)}")


def _extremum(name: str) -> Callable[[Any], str]:
    return lambda node: f"{name}_{_script(node.variable)} {_summand(node.body)}"


def _subscripted(name: str, subscript: object) -> str:
    return f"({name})_{_script(subscript)}" if "_" in name else f"{name}_{_script(subscript)}"


def _entry(node: i.Entry) -> str:
    positions = ",".join(map(latex, node.positions))
    if isinstance(node.whole, a.Variable | d.Named):
        return _subscripted(node.whole.name, positions)
    return f"{_bracketed(node.whole)}_{_script(positions)}"


def _mean(node: o.Mean) -> str:
    over = "_" + _script(", ".join(map(latex, node.over))) if node.over else ""
    return r"\mathbb{E}" + over + _fenced("[", _operand(node.operand), "]")


def _blocks(node: o.Blocks) -> str:
    rows = r" \\ ".join(" & ".join(map(latex, row)) for row in node.cells)
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"


def _sized(name: str, size: Size | None) -> str:
    return name if size is None else f"{name}_{_script(size)}"


def _parts(name: str, count: Size | None) -> str:
    return rf"{_subscripted(name, 1)}, \dots, {_subscripted(name, count)}"


def _declaration(node: f.Declaration) -> str:
    first = node.symbols[0]
    rows, cols = first.shape
    space = r"\mathbb{N}" if isinstance(first, a.Dim) else r"\mathbb{R}"
    if cols != ONE:
        space += f"^{{{_by(rows, cols)}}}"
    elif rows != ONE:
        space += f"^{_script(rows)}"
    return rf"{', '.join(map(latex, node.symbols))} \in {space}"


def _law(name: str) -> Callable[[Any], str]:
    return lambda node: rf"{node.symbol} \sim {_call(name, *node.args[1:])}"


def _name(node: Any) -> str:
    return node.name


def _part(node: Any) -> str:
    return _subscripted(node.name, node.position)


PRINTERS: dict[type, Callable[[Any], str]] = {
    a.Variable: _name,
    a.Dim: _name,
    a.Constant: lambda node: str(node.value),
    a.IdentityMatrix: lambda node: _sized("I", node.size),
    a.Zeros: lambda node: "0",
    a.Ones: lambda node: _sized(r"\mathbf{1}", node.size),
    a.Plus: _plus,
    a.Negative: lambda node: f"-{_summand(node.operand)}",
    a.Times: _times,
    a.Quotient: lambda node: rf"\frac{{{_operand(node.numerator)}}}{{{node.denominator}}}",
    a.Transposed: lambda node: _raised(node.operand, r"\top"),
    a.Power: _power,
    o.PseudoInverse: lambda node: _raised(node.operand, "+"),
    o.TraceOf: _operator(r"\operatorname{tr}"),
    o.DeterminantOf: _operator(r"\det"),
    o.RankOf: _operator(r"\operatorname{rank}"),
    o.LargestEigenvalue: _operator(r"\lambda_{\max}"),
    o.SmallestEigenvalue: _operator(r"\lambda_{\min}"),
    o.EuclideanNorm: lambda node: _norm(node.operand),
    o.FrobeniusNorm: lambda node: _norm(node.operand, "_F"),
    o.OperatorNorm: lambda node: _norm(node.operand, r"_{\mathrm{op}}"),
    o.WeightedNorm: lambda node: _norm(node.operand, f"_{_script(node.weight)}"),
    o.InnerProduct: _inner,
    o.WeightedInnerProduct: lambda node: f"{_inner(node)}_{_script(node.weight)}",
    o.AbsoluteValue: lambda node: _fenced(r"\lvert", latex(node.operand), r"\rvert"),
    o.Logarithm: _operator(r"\log"),
    o.Mean: _mean,
    o.CovarianceOf: lambda node: _call(rf"\operatorname{{{'Var' if node.shape.is_scalar else 'Cov'}}}", node.operand),
    o.CrossCovariance: _operator(r"\operatorname{Cov}"),
    o.DerivativeOf: _derivative,
    o.HessianOf: lambda node: _at(node, rf"\nabla_{_script(node.variable)}^2 {_summand(node.body)}"),
    o.Minimum: _extremum(r"\min"),
    o.Minimiser: _extremum(r"\operatorname*{argmin}"),
    o.Maximum: _extremum(r"\max"),
    o.Maximiser: _extremum(r"\operatorname*{argmax}"),
    o.Blocks: _blocks,
    i.SumIndex: _name,
    i.SumOver: lambda node: rf"\sum_{{{node.index}=1}}^{_script(node.index.size)} {_summand(node.body)}",
    i.UnitVector: lambda node: rf"\mathbf{{e}}_{_script(node.position)}",
    i.Entry: _entry,
    i.ColumnOf: _part,
    i.RowOf: _part,
    i.DiagonalEntry: _part,
    d.Named: _name,
    d.NamedFunction: lambda node: _call(node.name, *node.parameters),
    d.Applied: lambda node: _call(node.function.name, *node.arguments),
    f.Relation: lambda node: f"{node.left} {node.sign} {node.right}",
    f.TwoMoments: _law(""),
    f.Gaussian: _law(r"\mathcal{N}"),
    f.MatrixGaussian: _law(r"\mathcal{MN}"),
    f.Independence: lambda node: rf"{node.left} \perp {node.right}",
    f.ColumnNames: lambda node: f"{node.whole} = [{_parts(node.name, node.whole.shape.cols)}]",
    f.RowNames: lambda node: rf"{node.whole} = [{_parts(node.name, node.whole.shape.rows)}]^\top",
    f.DiagonalNames: lambda node: rf"{node.whole} = \operatorname{{diag}}({_parts(node.name, node.whole.shape.rows)})",
    f.Declaration: _declaration,
    f.Definition: lambda node: f"{node.defined} := {_operand(node.defined.body)}",
}
