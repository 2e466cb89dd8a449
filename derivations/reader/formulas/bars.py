"""Decides which bars open and which close, since `|` and `\\|` look the same at both ends."""

from __future__ import annotations

from lark import Token

from derivations.terms import TermError

_STARTS = {"OPEN", "LBRACE", "BEGIN"}
_ENDS = {"CLOSE", "RBRACE", "END"}
_INFIXES = {"RELATION", "COMMA", "JOIN", "CELL", "ROW"}
_BEFORE_AN_OPENING = _STARTS | _INFIXES | {"SIGN", "OPERATOR"}
_AFTER_A_CLOSING = _ENDS | _INFIXES | {"SUP", "SUB"}


def pair_bars(tokens: list[Token]) -> None:
    """Turns each BAR into an OPEN or a CLOSE. A bar closes if it can, so `|a| b |c|` is a product of three."""
    levels: list[dict[str, list[int]]] = [{}]
    for place, token in enumerate(tokens):
        if token.type in _STARTS:
            levels.append({})
        elif token.type in _ENDS and len(levels) > 1:
            _pair(tokens, levels.pop())
        elif token.type == "BAR":
            levels[-1].setdefault(token.value, []).append(place)
    _pair(tokens, levels[0])


def _pair(tokens: list[Token], level: dict[str, list[int]]) -> None:
    for places in level.values():
        if len(places) % 2:
            raise TermError(
                "This bar has no partner. Close the norm or the absolute value; "
                "conditioning, as in E[y | X], is outside the notation."
            ).at(tokens[places[-1]].start_pos or 0)
        needed = [0]  # How many bars must be open, for the later ones to close.
        for place in reversed(places):
            closes = place + 1 == len(tokens) or tokens[place + 1].type in _AFTER_A_CLOSING
            needed.append(needed[-1] + 1 if closes else max(needed[-1] - 1, 0))
        depth = 0
        for place, need in zip(places, needed[-2::-1], strict=True):
            opens = depth <= need or tokens[place - 1].type in _BEFORE_AN_OPENING
            tokens[place].type = "OPEN" if opens else "CLOSE"
            depth += 1 if opens else -1
