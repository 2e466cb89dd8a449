"""LaTeX formulas to terms, and documents to steps."""
