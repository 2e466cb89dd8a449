- id: derivations
  name: derivations
  description: Finds the wrong step in a derivation written in LaTeX or Markdown.
  entry: derivations check --quiet
  language: python
  files: '\.(tex|md|qmd|Rmd|ipynb)$'
  require_serial: true
