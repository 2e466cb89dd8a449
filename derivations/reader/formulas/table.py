"""What each name stands for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from derivations.reader.formulas.names import key_of, without_bold

Meaning = TypeVar("Meaning")


class Table(Generic[Meaning]):
    """A meaning may be worked out when it is first needed, so that givens can come in any order."""

    def __init__(self) -> None:
        self._meanings: dict[str, Callable[[], Meaning]] = {}
        self._ready: dict[str, Meaning] = {}
        self._plain: dict[str, set[str]] = {}

    def __contains__(self, name: str) -> bool:
        return key_of(name) in self._meanings

    def bind(self, name: str, meaning: Meaning) -> None:
        self.defer(name, lambda: meaning)
        self._ready[key_of(name)] = meaning

    def peek(self, name: str) -> Meaning | None:
        """What was bound to the name, without working anything out."""
        return self._ready.get(key_of(name))

    def defer(self, name: str, meaning: Callable[[], Meaning]) -> None:
        self._meanings[key_of(name)] = meaning
        self._plain.setdefault(without_bold(key_of(name)), set()).add(key_of(name))

    def get(self, name: str, any_weight: bool = False) -> Meaning | None:
        """With `any_weight`, bold type does not count, as long as that leaves one name."""
        key = key_of(name)
        if any_weight and key not in self._meanings and len(keys := self._plain.get(without_bold(key), set())) == 1:
            (key,) = keys
        return self._meanings[key]() if key in self._meanings else None
