"""Searches for what the kernel then checks. It is trusted with nothing."""

from derivations.prover.attempt import Attempt
from derivations.prover.proving import prove, prove_derivation

__all__ = ["Attempt", "prove", "prove_derivation"]
