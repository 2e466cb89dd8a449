"""The grammar, and the parser that turns text into a syntax tree."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from derivations.reader.formulas import calls
from derivations.reader.formulas import syntax as s
from derivations.reader.formulas.limits import MAX_NESTING, too_deep
from derivations.reader.formulas.tokens import tokens_of
from derivations.terms import AmbiguityError, TermError

GRAMMAR = """
chain: items (RELATION items)*
items: sum (COMMA sum)*
sum: signed (SIGN signed)*
?signed: product | SIGN product
product: factor (JOIN? factor)*
factor: atom script*
script: (SUP | SUB) LBRACE chain RBRACE
?atom: LETTER -> letter
     | NUMBER -> number
     | MARK -> mark
     | OPERATOR -> operator
     | ACCENT group -> accent
     | SQRT group -> root
     | FRAC group group -> fraction
     | OPEN chain CLOSE -> fence
     | BEGIN row (ROW row)* END -> grid
     | group -> braces
group: LBRACE chain RBRACE
row: sum (CELL sum)*

%declare RELATION COMMA SIGN JOIN SUP SUB LBRACE RBRACE LETTER NUMBER MARK OPERATOR ACCENT SQRT FRAC OPEN CLOSE
%declare BEGIN ROW CELL END
"""
_PAIRS = ("()", "[]", r"\{\}", "||", r"\|\|", r"\langle\rangle", ".|", "(]", "[)")


@lru_cache(maxsize=4096)
def parse(text: str, e_is_name: bool = False) -> s.Tree:
    """The tree of a formula or a term. A bare `E` before a bracket is an expectation, unless `e_is_name`."""
    try:
        tokens = tokens_of(text, e_is_name)
        _check_brackets(tokens)
        tree = _parsed(tokens, len(text))
        _check_nesting(tree)
    except TermError as error:
        raise error.within(text) from None
    return tree


def _parsed(tokens: list[Token], end: int) -> s.Tree:
    try:
        return _parser().parse(tokens)  # type: ignore[return-value]
    except UnexpectedToken as error:
        token = error.token
        if token.type == "$END":
            raise TermError("The formula ends where a term should follow. Complete it.").at(end) from None
        shown = "{" if token.type == "LBRACE" else token.value
        raise TermError(f"`{shown}` cannot stand here. Check for a missing term or bracket before it.").at(
            _at(token)
        ) from None


def _check_brackets(tokens: list[Token]) -> None:
    opened: list[Token] = []
    for token in tokens:
        if token.type == "OPEN":
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise too_deep(MAX_NESTING).at(_at(token))
        elif token.type == "CLOSE":
            if not opened:
                raise TermError(f"This `{token}` closes nothing. Remove it, or add its partner.").at(_at(token))
            if (opening := opened.pop()) + token not in _PAIRS:
                raise TermError(f"This `{token}` closes `{opening}`. Make the brackets match.").at(_at(token))
    if opened:
        raise TermError(f"This `{opened[-1]}` is never closed. Add its partner.").at(_at(opened[-1]))


def _check_nesting(tree: s.Tree) -> None:
    level = [tree]
    for _ in range(MAX_NESTING):
        if not (level := [child for parent in level for child in parent.children]):
            return
    raise too_deep(MAX_NESTING).at(level[0].at)


def _at(token: Token) -> int:
    return token.start_pos or 0


class _Tokens(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="chain", parser="lalr", lexer=_Tokens, transformer=_Builder())


class _Builder(Transformer[Token, s.Tree]):
    def chain(self, parts: list[Any]) -> s.Tree:
        signs = tuple(s.Sign(_at(token), token.value) for token in parts[1::2])
        return s.Chain(parts[0].at, tuple(parts[::2]), signs) if signs else parts[0]

    def items(self, parts: list[Any]) -> s.Tree:
        return s.Items(parts[0].at, tuple(parts[::2])) if len(parts) > 1 else parts[0]

    def sum(self, parts: list[Any]) -> s.Tree:
        later = map(self.signed, zip(parts[1::2], parts[2::2], strict=True))
        return s.Sum(parts[0].at, (parts[0], *later)) if len(parts) > 1 else parts[0]

    def signed(self, parts: Any) -> s.Tree:
        sign, body = parts
        return s.Negated(_at(sign), body) if sign == "-" else body

    def product(self, parts: list[Any]) -> s.Tree:
        before = [part.value if isinstance(part, Token) else "" for part in [None, *parts]]
        return calls.product([pair for pair in zip(before, parts, strict=False) if not isinstance(pair[1], Token)])

    def factor(self, parts: list[Any]) -> s.Tree:
        if len(parts) == 1:
            return parts[0]
        base, subscript, superscripts = s.unscripted(parts[0])
        for sign, script in parts[1:]:
            if sign == "^":
                superscripts += (script,)
            elif subscript:
                base, subscript, superscripts = calls.scripted(base, subscript, superscripts), script, ()
            else:
                subscript = script
        if len(superscripts) > MAX_NESTING:
            raise too_deep(MAX_NESTING).at(base.at)
        return calls.scripted(base, subscript, superscripts)

    def script(self, parts: list[Any]) -> tuple[str, s.Script]:
        sign, spelling, body, _ = parts
        return sign, s.Script(_at(sign), spelling.value, body)

    def letter(self, parts: list[Any]) -> s.Tree:
        return s.Letter(_at(parts[0]), parts[0].value)

    def number(self, parts: list[Any]) -> s.Tree:
        return s.Number(_at(parts[0]), parts[0].value)

    def mark(self, parts: list[Any]) -> s.Tree:
        return s.Mark(_at(parts[0]), parts[0].value)

    def operator(self, parts: list[Any]) -> s.Tree:
        return s.Operator(_at(parts[0]), parts[0].value)

    def accent(self, parts: list[Any]) -> s.Tree:
        accent, (base, subscript, superscripts) = parts[0], s.unscripted(parts[1])
        if not isinstance(base, s.Letter):
            raise TermError(f"`{accent}` decorates one name. Define a name for what it covers.").at(_at(accent))
        return calls.scripted(s.Letter(_at(accent), f"{accent}{{{base.text}}}"), subscript, superscripts)

    def root(self, parts: list[Any]) -> s.Tree:
        return s.Root(_at(parts[0]), parts[1])

    def fraction(self, parts: list[Any]) -> s.Tree:
        return calls.fraction(_at(parts[0]), parts[1], parts[2])

    def fence(self, parts: list[Any]) -> s.Tree:
        opening, body, closing = parts
        if opening == "|" and isinstance(body, s.Fence) and body.opening == "|":
            return s.Fence(_at(opening), r"\|", body.body, r"\|")
        return s.Fence(_at(opening), opening.value, body, closing.value)

    def grid(self, parts: list[Any]) -> s.Tree:
        grid = s.Grid(_at(parts[0]), tuple(parts[1::2]))
        return s.Fence(grid.at, "|", grid, "|") if parts[0] == "|" else grid

    def row(self, parts: list[Any]) -> tuple[s.Tree, ...]:
        return tuple(parts[::2])

    def group(self, parts: list[Any]) -> s.Tree:
        return parts[1]

    def braces(self, parts: list[Any]) -> s.Tree:
        if isinstance(parts[0], s.Product | s.Sum | s.Negated | s.Chain | s.Items):
            raise AmbiguityError(
                "Braces do not show on the page, so the script after them may belong to all that they hold, "
                "or to its last factor. Use brackets."
            ).at(parts[0].at)
        return parts[0]
