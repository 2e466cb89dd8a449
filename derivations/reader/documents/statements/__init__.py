"""From a claim and the facts of its time to a statement that the judges can take."""
