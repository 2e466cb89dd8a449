"""LaTeX as MathML that browsers draw well."""

from __future__ import annotations

from functools import lru_cache
from html import escape

from latex2mathml.converter import convert

from derivations.report.measure import pieces


@lru_cache(maxsize=4096)
def mathml(formula: str, *, display: bool = False) -> str:
    """Raises NotMathematics."""
    if not pieces(formula):
        return ""
    return convert(formula, display="block" if display else "inline")
