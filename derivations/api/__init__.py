"""What `import derivations` offers. Import it from there: the layout of this package is internal."""

from derivations.api.lemma import lemmas_in

__all__ = ["lemmas_in"]
