"""Searches for counterexamples to relations between matrix expressions. It is internal, and knows nothing of SymPy.

Start at `search`. A problem is made of `expressions`, with `calculus`, and stated as in `problem`.
"""
