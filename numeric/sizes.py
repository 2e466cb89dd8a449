"""Chooses the dimensions: as near to a wish as the givens allow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from numeric.evaluator import Context, Evaluator
from numeric.expressions import Dims, Meter, walk
from numeric.problem import Relation

MOST_CHECKS = 4000  # Of one given, for one wish.

Values = tuple[int, ...]


class SizeChooser:
    def __init__(self, names: Sequence[str], relations: Sequence[Relation]) -> None:
        self.names, self.relations = names, relations
        parts = walk(*(relation.difference for relation in relations))
        named = {int(part.data) + shift for part in parts if part.op == "constant" for shift in (-1, 0, 1, 2)}
        self._choices = sorted({*range(1, 33), *(value for value in named if value >= 1)})
        self._misses: dict[Values, int] = {}
        self._nearest: dict[Values, Values | None] = {}

    def allows(self, dims: Dims) -> bool:
        return not self._missed(tuple(dims[name] for name in self.names))

    def nearest(self, wish: Sequence[int]) -> dict[str, int] | None:
        key = tuple(wish)
        if key not in self._nearest:
            self._nearest[key] = self._search(key)
        found = self._nearest[key]
        return None if found is None else dict(zip(self.names, found, strict=True))

    def _missed(self, values: Values) -> int:
        if values not in self._misses:
            evaluator = Evaluator(Context(dict(zip(self.names, values, strict=True)), Meter(10_000)), {})
            self._misses[values] = sum(not relation.is_met(evaluator) for relation in self.relations)
        return self._misses[values]

    def _search(self, wish: Values) -> Values | None:
        """Reorders the wish, and then changes one dimension at a time for as long as that meets more givens."""
        if not self._missed(wish):
            return wish
        checks = iter(range(MOST_CHECKS // len(self.relations)))
        for start in (min(islice(permutations(wish), 24), key=self._missed), tuple(1 for _ in wish)):
            current: Values | None = start
            while current is not None and (misses := self._missed(current)):
                allowed = zip(self._neighbours(current), checks, strict=False)
                current = next((other for other, _ in allowed if self._missed(other) < misses), None)
            if current is not None:
                return current
        return None

    def _neighbours(self, values: Values) -> Iterator[Values]:
        moves = sorted(product(range(len(values)), self._choices), key=lambda move: abs(move[1] - values[move[0]]))
        yield from ((*values[:place], choice, *values[place + 1 :]) for place, choice in moves)
        yield from (tuple(value + shift for value in values) for shift in self._choices)
