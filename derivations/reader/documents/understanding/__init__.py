"""From words and formulas to the facts that a document states, and the claims that it makes."""
