"""The only code that can make a Theorem. It searches for nothing; docs/kernel.md lists its rules."""

from derivations.kernel import (
    determinants,
    equations,
    functions,
    indices,
    integrability,
    meaning,
    moments,
    multilinear,
    order,
    solver,
    spectra,
    theorems,
)
from derivations.kernel.algebra import Algebra, Poly, Role
from derivations.kernel.context import RULES, Condition, Context, Fact, Kind, Unproved
from derivations.kernel.errors import Exhausted, Refusal
from derivations.kernel.ratios import HALF, NIL, UNIT, Ratio
from derivations.kernel.theorems import Theorem

__all__ = [
    "HALF",
    "NIL",
    "RULES",
    "UNIT",
    "Algebra",
    "Condition",
    "Context",
    "Exhausted",
    "Fact",
    "Kind",
    "Poly",
    "Ratio",
    "Refusal",
    "Role",
    "Theorem",
    "Unproved",
    "determinants",
    "equations",
    "functions",
    "indices",
    "integrability",
    "meaning",
    "moments",
    "multilinear",
    "order",
    "solver",
    "spectra",
    "theorems",
]
