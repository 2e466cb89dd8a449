"""A given, cut into its single relations."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations, pairwise
from typing import NamedTuple

from derivations.reader.formulas import syntax as s
from derivations.reader.formulas.names import name_of
from derivations.terms import AmbiguityError, TermError


class Given(NamedTuple):
    r"""One sign with its two sides. `u, v \in V` makes two, and so does `0 < t < 1`."""

    source: int
    text: str
    left: s.Tree
    sign: str
    right: s.Tree
    at: int

    @property
    def function(self) -> tuple[str, tuple[s.Tree, ...]] | None:
        """The name and the parameters, if the left side looks like `f(x, y)`."""
        match s.factors_of(self.left):
            case (head, s.Fence(is_bracket=True) as bracket) if name := name_of(head):
                return (name, s.items_of(bracket.body)) if all(map(name_of, s.items_of(bracket.body))) else None
        return None


def split(source: int, text: str, chain: s.Chain) -> Iterator[Given]:
    for side in chain.sides[len(chain.signs) == 1 :]:
        if isinstance(side, s.Items):
            error = AmbiguityError("It is not clear what this comma separates. Write one formula for each given.")
            raise error.at(side.items[1].at).within(text)
    mutual = all(sign.text == r"\perp" for sign in chain.signs)
    for place, (lefts, right) in enumerate(combinations(chain.sides, 2) if mutual else pairwise(chain.sides)):
        sign = chain.signs[0 if mutual else place]
        for left in s.items_of(lefts):
            turned = (right, ":=", left) if sign.text == "=:" else (left, sign.text, right)
            yield Given(source, text, *turned, sign.at)


@contextmanager
def reading(text: str, at: int = 0) -> Iterator[None]:
    """Gives an error its place, unless it has one."""
    try:
        yield
    except TermError as error:
        raise error.at(at).within(text) from None
