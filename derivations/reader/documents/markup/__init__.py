"""From files to words, directives and chains of formulas, each with its place."""
