"""Whether an undeclared name is likely a scalar, a vector or a matrix, from how it is written and used."""

from __future__ import annotations

import re
from functools import lru_cache

from derivations.reader.documents.statements.unification import PART, Sort
from derivations.reader.documents.understanding.mentions import Mention, core, is_capital, is_entry, mention_of, tree_of
from derivations.reader.formulas import syntax as s
from derivations.reader.formulas.names import TRANSPOSES

_SCALARS = frozenset(
    [
        r"\sigma",
        r"\lambda",
        r"\tau",
        r"\alpha",
        r"\gamma",
        r"\rho",
        r"\kappa",
        r"\pi",
        r"\ell",
        r"c",
        r"t",
        r"s",
        r"n",
        r"m",
        r"k",
        r"p",
        r"d",
        r"q",
        r"h",
        r"i",
        r"j",
        r"l",
        r"N",
    ]
)
_OTHERS: dict[Sort, tuple[Sort, ...]] = {
    "scalar": ("vector",),
    "vector": ("scalar", "row"),
    "matrix": ("vector", "scalar", "row"),
}


def likely_sort(name: str, is_transposed: bool) -> Sort:
    letter = core(name)
    is_bold = bool(re.search(r"\\(?:mathbf|boldsymbol|vec)\{", name.partition("_")[0]))
    is_part = name.endswith(PART) or is_entry(name)
    is_word = len(letter) > 1 and letter[0] != "\\"
    if not (is_transposed or is_bold) and (is_part or is_word or letter in _SCALARS):
        return "scalar"
    return "matrix" if is_capital(name) and letter != "Y" and not is_part else "vector"


def other_sorts(name: str, sort: Sort, is_transposed: bool) -> tuple[Sort, ...]:
    """Nobody transposes a scalar."""
    others = _OTHERS.get(sort, ())
    if sort == "vector" and is_capital(name):
        others += ("matrix",)
    return tuple(other for other in others if not (is_transposed and other == "scalar"))


@lru_cache(maxsize=8192)
def transposed_in(text: str) -> tuple[Mention, ...]:
    """The names that are transposed, or stand in a norm or an inner product. `x_i` counts as a part too."""
    found = []
    for part in tree.walk() if (tree := tree_of(text)) else ():
        marked: tuple[s.Tree, ...] = ()
        if isinstance(part, s.Scripted) and any(script.text in TRANSPOSES for script in part.superscripts):
            marked = (part if isinstance(part.base, s.Letter) else s.unbracketed(part.base),)
        elif isinstance(part, s.Fence) and part.opening in (r"\langle", r"\|"):
            marked = s.items_of(part.body)
        found += [mention_of(each, indices) for each in marked for indices in (frozenset(), frozenset("ij"))]
    return tuple(dict.fromkeys(filter(None, found)))


def declared_sort(text: str) -> Sort:
    """The sort that a declaration gives."""
    space = text.rpartition(r"\in")[2] if r"\infty" not in text else ""
    sizes = re.split(r"\\times|×", re.sub(r"[{} ]", "", space.partition("^")[2]))
    if r"\mathbb{S}" in space:
        return "square"
    rows, columns = [size not in ("", "1") for size in (*sizes, "")][:2]
    return "matrix" if rows and columns else "vector" if rows else "row" if columns else "scalar"
