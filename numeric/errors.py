"""The two ways in which an expression can fail to have a value."""

from collections.abc import Hashable


class NoValue(Exception):
    pass


class Undefined(NoValue):
    """The expression is certainly undefined. `label` is the one that its author gave to the part at fault."""

    def __init__(self, cause: str, label: Hashable = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.label = label


class Undecided(NoValue):
    """The value is out of reach, which says nothing for or against a statement. The message says why."""
