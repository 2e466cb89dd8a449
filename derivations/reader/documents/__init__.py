"""Documents to steps."""

from derivations.reader.documents.step import DocumentError, Origin, Step

__all__ = ["DocumentError", "Origin", "Step"]
