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
_LONGEST_WORD = 48


def escaped(text: str) -> str:
    """A character that the standard fonts lack is spelled as its code point."""
    return " ".join(map(_word, unicodedata.normalize("NFC", text).split()))


def _word(word: str) -> str:
    """A path or a formula has no place to hyphenate, so a long one is given places to break."""
    parts = (word[start : start + _LONGEST_WORD] for start in range(0, len(word), _LONGEST_WORD))
    return r"\allowbreak{}".join("".join(map(_character, part)) for part in parts)


def _character(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    if character.isascii() and character.isprintable():
        return character
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    name = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
    if name[:1] == ["GREEK"]:
        command = "\\" + (name[-1].capitalize() if "CAPITAL" in name else name[-1].lower())
        if command in GREEK:
            return rf"\ensuremath{{{command}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
