"""Equations and laws. Python's own `<`, `<=`, `>` and `>=` give the orders."""

from __future__ import annotations

from itertools import combinations
from typing import Any

import sympy

from derivations import terms as t
from derivations.terms import as_term


def Eq(left: object, right: object) -> t.Relation:
    """The equation `left = right`."""
    return _relation(left, "=", right, sympy.Eq)


def Ne(left: object, right: object) -> t.Relation:
    """The sides differ, in at least one entry."""
    return _relation(left, r"\neq", right, sympy.Ne)


def _relation(left: object, sign: str, right: object, plain: Any) -> t.Relation:
    sides = (left, right)
    if any(isinstance(side, sympy.Basic) for side in sides) and not any(isinstance(side, t.Node) for side in sides):
        return plain(left, right, evaluate=False)  # It stays SymPy's, so the lemma sees its symbols' assumptions.
    return t.Relation(as_term(left), sign, as_term(right))


def moments(symbol: t.Variable, mean: object, covariance: object) -> t.Formula:
    """The symbol is random, with this mean and covariance and nothing else known."""
    return t.TwoMoments(_symbol(symbol), as_term(mean), as_term(covariance))


def normal(symbol: t.Variable, mean: object, covariance: object) -> t.Formula:
    """The scalar or vector is Gaussian."""
    return t.Gaussian(_symbol(symbol), as_term(mean), as_term(covariance))


def matrix_normal(symbol: t.Variable, mean: object, row_covariance: object, column_covariance: object) -> t.Formula:
    """The matrix is Gaussian. `matrix_normal(X, 0, I, S)` has independent rows of covariance S."""
    return t.MatrixGaussian(_symbol(symbol), as_term(mean), as_term(row_covariance), as_term(column_covariance))


def independent(*symbols: t.Variable) -> list[t.Formula]:
    """The symbols are random and mutually independent."""
    if len(symbols) < 2:
        raise t.TermError("Independence takes two or more symbols. Write independent(x, y).")
    return [t.Independence(left, right) for left, right in combinations(map(_symbol, symbols), 2)]


def _symbol(symbol: object) -> t.Variable:
    if not isinstance(term := as_term(symbol), t.Variable):
        raise t.TermError(f"{term} is not a symbol. Give the law of a Vector, Matrix or Scalar, and define the rest.")
    return term
