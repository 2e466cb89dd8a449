"""The numeric judge: tries a statement on constructed instances, and hunts for a counterexample."""
