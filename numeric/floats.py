"""Floating-point arithmetic on NumPy arrays. The last two axes are the matrix, and any others index samples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from numeric import exact
from numeric.errors import Undecided, Undefined
from numeric.evaluator import Arithmetic
from numeric.expressions import Requirement

Array = Any
TOLERANCE = 1e-9


def from_exact(matrix: exact.Matrix) -> Array:
    return np.array([float(entry) for entry in matrix.entries()]).reshape(exact.shape(matrix))


def _transpose(matrix: Array) -> Array:
    return matrix.swapaxes(-1, -2)


def _scalar(numbers: Array) -> Array:
    return np.asarray(numbers, dtype=float)[..., None, None]


def _largest(matrix: Array) -> Array:
    return np.abs(matrix).max(axis=(-1, -2), keepdims=True)


def _multiply(left: Array, right: Array) -> Array:
    return left * right if (1, 1) in (left.shape[-2:], right.shape[-2:]) else left @ right


def _rank(matrix: Array) -> Array:
    return _scalar(np.linalg.matrix_rank(matrix))


def _inverse(matrix: Array) -> Array:
    if matrix.shape[-1] == 1:
        if not matrix.all():
            raise Undefined("divides by zero")
        return 1 / matrix
    # Among many samples some are nearly singular by chance, and those are still wanted.
    if matrix.ndim == 2 and np.linalg.matrix_rank(_balanced(matrix)) < len(matrix):
        raise Undefined("inverts a singular matrix")
    return np.linalg.inv(matrix)


def _balanced(matrix: Array) -> Array:
    """With rows and columns of like size, so that the units of measurement don't decide the rank."""
    for axis in (-1, -2):
        sizes = np.abs(matrix).max(axis=axis, keepdims=True)
        matrix = matrix / np.where(sizes > 0, sizes, 1)
    return matrix


def _pseudo_inverse(matrix: Array) -> Array:
    return np.linalg.pinv(matrix, max(matrix.shape[-2:]) * np.finfo(float).eps)


def _power(matrix: Array, exponent: int) -> Array:
    base = _inverse(matrix) if exponent < 0 else matrix
    return base ** abs(exponent) if matrix.shape[-1] == 1 else np.linalg.matrix_power(base, abs(exponent))


def is_symmetric(matrix: Array) -> bool:
    return bool((np.abs(matrix - _transpose(matrix)) <= TOLERANCE * _largest(matrix)).all())


def _meets(requirement: Requirement, matrix: Array) -> bool:
    if requirement == "full rank":
        return bool((_rank(matrix) == min(matrix.shape[-2:])).all())
    if requirement == "symmetric" or not is_symmetric(matrix):
        return is_symmetric(matrix)
    lowest = _scalar(np.linalg.eigvalsh(matrix)[..., 0])
    if requirement == "definite":
        return bool((lowest > np.finfo(float).eps * _largest(matrix)).all())
    return bool((lowest >= -TOLERANCE * _largest(matrix)).all())


def _root(matrix: Array) -> Array:
    if not _meets("semidefinite", matrix):
        raise Undefined("takes the root of a matrix that is not positive semidefinite, or of a negative number")
    if matrix.shape[-1] == 1:
        return np.sqrt(matrix)
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.sqrt(values.clip(0))[..., None, :]) @ _transpose(vectors)


def _logarithm(matrix: Array) -> Array:
    if not (matrix > 0).all():
        raise Undefined("takes the logarithm of a number that is not positive")
    return np.log(matrix)


def _largest_eigenvalue(matrix: Array) -> Array:
    if not is_symmetric(matrix):
        raise Undefined("takes an eigenvalue of a matrix that is not symmetric")
    return _scalar(np.linalg.eigvalsh(matrix)[..., -1])


def _top_projector(matrix: Array) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    if matrix.shape[-1] > 1 and (_scalar(values[..., -1] - values[..., -2]) <= TOLERANCE * _largest(matrix)).any():
        raise Undefined("has a repeated eigenvalue")
    return vectors[..., -1:] @ _transpose(vectors[..., -1:])


def _sylvester(coefficient: Array, right: Array) -> Array:
    if not _meets("definite", coefficient):
        raise Undefined("inverts a singular matrix")
    values, vectors = np.linalg.eigh(coefficient)
    turned = _transpose(vectors) @ right @ vectors
    return vectors @ (turned / (values[..., None] + values[..., None, :])) @ _transpose(vectors)


def _with_common_samples(matrices: Sequence[Array]) -> list[Array]:
    samples = np.broadcast_shapes(*(matrix.shape[:-2] for matrix in matrices))
    return [np.broadcast_to(matrix, samples + matrix.shape[-2:]) for matrix in matrices]


def _blocks(cells: Sequence[Array], width: int) -> Array:
    alike = _with_common_samples(cells)
    return np.block([alike[start : start + width] for start in range(0, len(alike), width)])


def _reshape(matrix: Array, rows: int, cols: int) -> Array:
    return matrix.reshape(*matrix.shape[:-2], rows, cols)


def _basis(rows: int, cols: int, place: int) -> Array:
    matrix = np.zeros((rows, cols))
    matrix.flat[place] = 1
    return matrix


def _not_bisected(evaluator: object, expr: object) -> Array:
    raise Undecided("in floating point, only quadratics and increasing functions of them are minimised")


FLOAT: Arithmetic = {
    "add": np.add,
    "negate": np.negative,
    "multiply": _multiply,
    "transpose": _transpose,
    "inner": lambda left, right: _scalar(np.einsum("...ij,...ij->...", left, right)),
    "trace": lambda matrix: _scalar(np.trace(matrix, axis1=-2, axis2=-1)),
    "diagonal_part": lambda matrix: matrix * np.eye(matrix.shape[-1]),
    "determinant": lambda matrix: _scalar(np.linalg.det(matrix)),
    "inverse": _inverse,
    "pseudo_inverse": _pseudo_inverse,
    "rank": _rank,
    "logarithm": _logarithm,
    "sylvester": _sylvester,
    "root": _root,
    "largest_eigenvalue": _largest_eigenvalue,
    "top_projector": _top_projector,
    "constant": lambda value: _scalar(float(value)),
    "identity": np.eye,
    "filled": lambda rows, cols, entry: np.full((rows, cols), float(entry)),
    "basis": _basis,
    "whole_number": lambda matrix: round(matrix.item()),
    "power": _power,
    "blocks": _blocks,
    "reshape": _reshape,
    "stack": lambda matrices: _blocks([_reshape(matrix, 1, -1) for matrix in matrices], 1),
    "bisected": _not_bisected,
    "magnitude": lambda matrix: float(np.abs(matrix).max()),
    "cancels": lambda total, terms: bool((np.abs(total) <= 1e3 * TOLERANCE * sum(map(_largest, terms))).all()),
    "meets": _meets,
    "weigh": lambda expr, matrix: 2 + matrix.size // 800,
}
