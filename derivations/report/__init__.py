"""Results for people and for scripts: terminal, JSON, LaTeX, PDF, HTML and figures."""
