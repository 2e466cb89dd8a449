r"""What can follow `\sim`."""

from __future__ import annotations

from derivations import terms as t
from derivations.reader.formulas import syntax as s
from derivations.reader.formulas.meaning import Reader

_LAWS: dict[tuple[str, int], type[t.Law]] = {
    ("", 2): t.TwoMoments,
    **{(name, 2): t.Gaussian for name in ("N", r"\mathcal{N}", r"\mathbf{N}", r"\mathrm{Normal}", r"\mathrm{MVN}")},
    **{(name, 3): t.MatrixGaussian for name in (r"\mathcal{MN}", r"\mathrm{MN}")},
}


def law_of(reader: Reader, tree: s.Tree) -> tuple[type[t.Law], list[t.Term]]:
    """The kind of law, and its parameters."""
    *head, bracket = s.factors_of(tree)
    letter = s.unscripted(head[0])[0] if len(head) == 1 else None
    name = letter.text if isinstance(letter, s.Letter) else "?" * len(head)
    parameters = s.items_of(s.unbracketed(bracket))
    if (name, len(parameters)) not in _LAWS:
        error = t.TermError(r"This law is outside the notation. Write (m, C), N(m, C) or \mathcal{MN}(M, U, V).")
        raise error.at(tree.at)
    return _LAWS[name, len(parameters)], [reader.term(parameter) for parameter in parameters]
