"""The ways in which a term or a statement is refused."""


class TermError(ValueError):
    """The input is outside the language. The message names the cause and a remedy."""


class ShapeError(TermError):
    """Shapes disagree, which makes a statement ill-formed."""


class AmbiguityError(TermError):
    """The input could be read in two ways, so it is neither right nor wrong."""
