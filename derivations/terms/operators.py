"""Operators on matrices, moments, calculus and blocks, with the shapes that they take and give."""

from __future__ import annotations

from typing import Any

from derivations.terms.arithmetic import (
    ScalarTerm,
    Term,
    Variable,
    Zeros,
    alike,
    conformed,
    is_zero,
    square,
    squared_up,
)
from derivations.terms.errors import AmbiguityError, ShapeError, TermError
from derivations.terms.shapes import ONE, SCALAR, Shape, Size


def _require_scalar(term: Term, purpose: str) -> None:
    if not term.shape.is_scalar:
        raise ShapeError(f"{term} is {term.shape}, but {purpose} needs a scalar. Check for a missing trace or norm.")


def _require_column(term: Term, purpose: str) -> None:
    if term.shape.cols != ONE:
        raise ShapeError(f"{term} is {term.shape}, but {purpose} needs a column vector or a scalar.")


def _weight_for(vector: Term, weight: Term) -> Term:
    _require_column(vector, "a weighted norm or inner product")
    shape = Shape(vector.shape.rows, vector.shape.rows)
    weight = conformed(weight, shape)
    if weight.shape != shape:
        raise ShapeError(f"The weight {weight} is {weight.shape}, but {vector} needs one that is {shape}.")
    return weight


class PseudoInverse(Term):
    operand: Term

    def _shape(self) -> Shape:
        return self.operand.shape.transposed

    def _sized(self, rows: Size | None, cols: Size | None) -> Term:
        return PseudoInverse(self.operand.sized(cols, rows))


class _OfSquare(ScalarTerm):
    operand: Term

    @classmethod
    def _fitted(cls, *values: Any) -> tuple[Any, ...]:
        operand = squared_up(*values)
        square(operand, "a trace, a determinant or an eigenvalue")
        return (operand,)


class TraceOf(_OfSquare):
    pass


class DeterminantOf(_OfSquare):
    pass


class LargestEigenvalue(_OfSquare):
    pass


class SmallestEigenvalue(_OfSquare):
    pass


class RankOf(ScalarTerm):
    operand: Term


class EuclideanNorm(ScalarTerm):
    """Of a column, a row or a scalar."""

    operand: Term

    def _shape(self) -> Shape:
        if ONE not in self.operand.shape:
            raise AmbiguityError(
                f"{self.operand} is a matrix ({self.operand.shape}), which has several norms. "
                r"Write \|A\|_F or \|A\|_{\mathrm{op}}."
            )
        return SCALAR


class FrobeniusNorm(ScalarTerm):
    operand: Term


class OperatorNorm(ScalarTerm):
    operand: Term


class WeightedNorm(ScalarTerm):
    operand: Term
    weight: Term

    @classmethod
    def _fitted(cls, *values: Any) -> tuple[Any, ...]:
        return values[0], _weight_for(*values)


class InnerProduct(ScalarTerm):
    """The sum of the products of corresponding entries."""

    left: Term
    right: Term

    @classmethod
    def _fitted(cls, *values: Any) -> tuple[Any, ...]:
        return alike(values, "take the inner product of")


class WeightedInnerProduct(ScalarTerm):
    left: Term
    right: Term
    weight: Term

    @classmethod
    def _fitted(cls, *values: Any) -> tuple[Any, ...]:
        left, right = alike(values[:2], "take the inner product of")
        return left, right, _weight_for(left, values[2])


class _OfScalar(ScalarTerm):
    operand: Term

    def _shape(self) -> Shape:
        _require_scalar(self.operand, "an absolute value or a logarithm")
        return SCALAR


class AbsoluteValue(_OfScalar):
    pass


class Logarithm(_OfScalar):
    pass


class Mean(Term):
    """The expectation over the symbols `over`, or over every random symbol if there are none."""

    operand: Term
    over: tuple[Variable, ...]

    def _shape(self) -> Shape:
        if not all(isinstance(symbol, Variable) for symbol in self.over):
            raise AmbiguityError("An expectation is taken over a declared symbol. Name one, or drop the subscript.")
        return self.operand.shape

    def _sized(self, rows: Size | None, cols: Size | None) -> Term:
        return Mean(self.operand.sized(rows, cols), self.over)


class CovarianceOf(Term):
    """The covariance matrix of a vector, or the variance of a scalar."""

    operand: Term

    def _shape(self) -> Shape:
        _require_column(self.operand, "a covariance")
        return Shape(self.operand.shape.rows, self.operand.shape.rows)


class CrossCovariance(Term):
    left: Term
    right: Term

    def _shape(self) -> Shape:
        _require_column(self.left, "a covariance")
        _require_column(self.right, "a covariance")
        return Shape(self.left.shape.rows, self.right.shape.rows)


class Binder(Term):
    """Treats `body` as a function of `variable`, of which the givens then say nothing."""

    variable: Variable
    body: Term

    def _validate(self) -> None:
        if not isinstance(self.variable, Variable):
            raise TermError(f"Cannot vary {self.variable}: it is not a free symbol. Declare a new one in its place.")
        super()._validate()


class _Differential(Binder):
    """Taken at the point `at`, which is the variable itself unless something was substituted for it."""

    at: Term

    @classmethod
    def _fitted(cls, *values: Any) -> tuple[Any, ...]:
        variable, body, at = values
        return variable, body, alike((variable, at), "identify")[1]


class DerivativeOf(_Differential):
    """The gradient of a scalar, shaped like the variable, or the derivative of anything by a scalar."""

    def _shape(self) -> Shape:
        if self.variable.shape.is_scalar:
            return self.body.shape
        _require_scalar(self.body, "a gradient")
        return self.variable.shape


class HessianOf(_Differential):
    def _shape(self) -> Shape:
        _require_scalar(self.body, "a Hessian")
        _require_column(self.variable, "a Hessian")
        return Shape(self.variable.shape.rows, self.variable.shape.rows)


class Extremum(Binder):
    """Over everything of the variable's shape."""

    def _validate(self) -> None:
        super()._validate()
        _require_scalar(self.body, "a minimum or a maximum")

    def _shape(self) -> Shape:
        return self.variable.shape if isinstance(self, Minimiser | Maximiser) else SCALAR


class Minimum(Extremum):
    pass


class Minimiser(Extremum):
    pass


class Maximum(Extremum):
    pass


class Maximiser(Extremum):
    pass


class Blocks(Term):
    cells: tuple[tuple[Term, ...], ...]

    @classmethod
    def _fitted(cls, *values: Any) -> tuple[Any, ...]:
        cells = tuple(tuple(Zeros(None, None) if is_zero(cell) else cell for cell in row) for row in values[0])
        if not cells or not cells[0] or any(len(row) != len(cells[0]) for row in cells):
            raise ShapeError("The rows of a block matrix have different numbers of blocks. Fill the gaps with 0.")
        while (fitted := _resized(cells, *_partitions(cells))) != cells:
            cells = fitted
        return (cells,)

    @property
    def partitions(self) -> tuple[list[Size | None], list[Size | None]]:
        """The heights of the block rows, and the widths of the block columns."""
        return _partitions(self.cells)

    def _shape(self) -> Shape:
        heights, widths = self.partitions
        for row, height in zip(self.cells, heights, strict=True):
            for cell, width in zip(row, widths, strict=True):
                if cell.shape != Shape(height, width):
                    raise ShapeError(
                        f"The block {cell} is {cell.shape}, but its row and column make it {Shape(height, width)}. "
                        "Check for a missing transpose."
                    )
        return Shape(*(None if None in sizes else _total(sizes) for sizes in (heights, widths)))

    def _sized(self, rows: Size | None, cols: Size | None) -> Term:
        heights, widths = self.partitions
        return Blocks(_resized(self.cells, _completed(heights, rows), _completed(widths, cols)))


Cells = tuple[tuple[Term, ...], ...]


def _partitions(cells: Cells) -> tuple[list[Size | None], list[Size | None]]:
    heights = [next(filter(None, (cell.shape.rows for cell in row)), None) for row in cells]
    widths = [next(filter(None, (cell.shape.cols for cell in column)), None) for column in zip(*cells, strict=True)]
    return heights, widths


def _resized(cells: Cells, heights: list[Size | None], widths: list[Size | None]) -> Cells:
    return tuple(
        tuple(cell.sized(height, width) for cell, width in zip(row, widths, strict=True))
        for row, height in zip(cells, heights, strict=True)
    )


def _total(sizes: list[Size | None]) -> Size:
    total = Size()
    for size in filter(None, sizes):
        total = total.plus(size)
    return total


def _completed(sizes: list[Size | None], total: Size | None) -> list[Size | None]:
    """Fills the open sizes where the total leaves no choice."""
    if total is None or None not in sizes:
        return sizes
    rest = total.plus(_total(sizes), -1)
    if sizes.count(None) == 1 and rest.is_always_positive:
        return [size or rest for size in sizes]
    if rest == Size((), sizes.count(None)):
        return [size or ONE for size in sizes]
    return sizes
