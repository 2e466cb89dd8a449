"""Documents to steps."""

from derivations.reader.documents.markup.passages import SUFFIXES
from derivations.reader.documents.reading import read_document
from derivations.reader.documents.step import DocumentError, Origin, Step

__all__ = ["SUFFIXES", "DocumentError", "Origin", "Step", "read_document"]
