"""Samplers, arithmetic, expectations and the search for counterexamples."""
