"""Plain text as LaTeX that prints it, with pdflatex and no package."""

import unicodedata

from derivations.report.measure import GREEK

_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_IN_MATH = {
    **{"$": r"\$", "−": "-", "≤": r"\le", "≥": r"\ge", "≠": r"\neq", "≈": r"\approx", "×": r"\times", "±": r"\pm"},
    **{"·": r"\cdot", "→": r"\to", "∈": r"\in", "∇": r"\nabla", "‖": r"\|", "⪰": r"\succeq", "≻": r"\succ"},
    **{"²": "^2", "³": "^3", "ᵀ": r"^\top", "√": r"\surd", "∞": r"\infty"},
}
_SIGNS = {
    **{sign: rf"\{sign}" for sign in "&%#_{}"},
    **{sign: rf"\ensuremath{{{command}}}" for sign, command in _IN_MATH.items()},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", '"': r"\texttt{\symbol{34}}"},
    **{"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "`": "{}`"},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "œ": r"\oe{}"},
}
_LONGEST_WORD = 24


def escaped(text: str) -> str:
    """A character that the standard fonts lack is spelled as its code point."""
    return " ".join(map(_word, unicodedata.normalize("NFC", text).split()))


def _word(word: str) -> str:
    """A path or a formula has no place to hyphenate, so a long one may break anywhere."""
    return (r"\allowbreak{}" if len(word) > _LONGEST_WORD else "").join(map(_character, word))


def _character(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    if character.isascii() and character.isprintable():
        return character
    base, *marks = unicodedata.normalize("NFD", character)
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    name = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
    if name[:1] == ["GREEK"]:
        command = "\\" + (name[-1].capitalize() if "CAPITAL" in name else name[-1].lower())
        if command in GREEK:
            return rf"\ensuremath{{{command}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
