"""Proves and cross-checks the derivations of linear statistics, for all dimensions."""
