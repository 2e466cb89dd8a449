"""The numeric judge: tries a statement on constructed instances, and hunts for a counterexample."""

from derivations.crosscheck.examining import examine
from derivations.crosscheck.finding import Finding

__all__ = ["Finding", "examine"]
