"""The steps of a lemma, and what their signs add up to."""

from __future__ import annotations

from collections.abc import Sequence

from derivations import terms as t
from derivations.api.inputs import flattened

_PYTHON_SIGNS = {"=": "=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_PYTHON_SIGNS |= {r"\le": "<=", r"\preceq": "<=", r"\prec": "<", r"\ge": ">=", r"\succeq": ">=", r"\succ": ">"}
_IMPLIED = {"=": ("=", "<=", ">="), "<=": ("<=",), ">=": (">=",), "<": ("<", "<=", "!="), ">": (">", ">=", "!=")}


class Step:
    """One line of a derivation: the line before it stands in the relation `sign` to `term`.

    `term` is `...` for the right side of the claim. `why` is plain text, and `by` cites lemmas.
    """

    def __init__(self, sign: str, term: object, why: str = "", *, by: object = ()) -> None:
        if not isinstance(sign, str) or sign not in _PYTHON_SIGNS:
            raise t.TermError(f'A step begins with its sign, one of = < <= > >=, as in Step("=", term). Got {sign}.')
        if not isinstance(why, str):
            raise t.TermError("The reason of a step is text. To cite a lemma, write by=lemma.")
        self.sign, self.term, self.why, self.by = _PYTHON_SIGNS[sign], term, why, citations(by)


def citations(by: object) -> tuple[t.Derivation, ...]:
    lemmas = tuple(flattened(by))
    for lemma in lemmas:
        if not isinstance(lemma, t.Derivation):
            raise t.TermError(f"by= takes lemmas, not {lemma!r}. Import the lemma and pass it, without quotes.")
    return lemmas


def related(left: t.Term, sign: str, right: t.Term) -> t.Relation:
    """An order between matrices is the Loewner order."""
    if sign == "=":
        return t.Relation(left, "=", right)
    return {"<": left.__lt__, "<=": left.__le__, ">": left.__gt__, ">=": left.__ge__}[sign](right)


def sign_of(relation: t.Relation) -> str:
    return _PYTHON_SIGNS.get(relation.sign, "!=")


def overall_sign(relations: Sequence[t.Relation]) -> str:
    """What a chain says of its two ends."""
    orders = sorted({sign_of(relation) for relation in relations} - {"="}, key=len)
    if "!=" in orders or len({sign[0] for sign in orders}) > 1:
        raise t.TermError("The signs of this chain do not point one way, so it says nothing of its ends. Split it.")
    return orders[0] if orders else "="


def shows(relations: Sequence[t.Relation], claim: t.Relation) -> bool:
    return sign_of(claim) in _IMPLIED[overall_sign(relations)]


def closing(relations: Sequence[t.Relation], claim: t.Relation) -> t.Relation:
    """The weakest last step that takes the chain to the claim, so that no step is added that says too much."""
    if claim.is_strict and shows(relations, claim):
        return related(relations[-1].right, sign_of(claim) + "=", claim.right)
    return t.Relation(relations[-1].right, "=" if sign_of(claim) == "!=" else claim.sign, claim.right)
