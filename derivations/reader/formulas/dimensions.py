"""Which letters are dimensions, and which of them a given such as `n = d` fixes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from derivations import terms as t
from derivations.reader.formulas import syntax as s
from derivations.reader.formulas.names import name_of, spelled
from derivations.reader.formulas.symbols import IDENTITIES


def letters_in(tree: s.Tree) -> Iterator[str]:
    if name := name_of(tree):
        yield name
    else:
        for child in tree.children:
            yield from letters_in(child)


def sizing_letters(tree: s.Tree, declared: Collection[str]) -> Iterator[str]:
    r"""The letters in the sizes of `I_n`, `\mathbf{1}_n`, `\sum_{i=1}^n` and `\min_{x \in R^n}`."""
    for part in tree.walk():
        match part:
            case s.Scripted(_, s.Letter(_, text) | s.Number(_, text), s.Script(_, _, size), _):
                sized = text in (*IDENTITIES, r"\mathbf{0}", r"\mathbf{1}", "0", "1")
                if sized and text not in declared and spelled(text, part.subscript, ()) not in declared:
                    yield from letters_in(size)
            case s.Call(_, "sum", _, s.Tree() as size, _):
                yield from letters_in(size)


def fixed_sizes(equations: Iterable[tuple[t.Size, t.Size]]) -> tuple[dict[str, t.Size], list[int]]:
    """Solves each equation for one dimension, where it can. Also lists the equations solved."""
    fixed: dict[str, t.Size] = {}
    solved = []
    for place, (left, right) in enumerate(equations):
        difference = left.plus(right, -1).replaced(fixed)
        choices = [
            (name, t.Size.named(name).plus(difference, -count)) for name, count in difference.dims if abs(count) == 1
        ]
        choices = [(name, size) for name, size in choices if size.constant > 0 or any(c > 0 for _, c in size.dims)]
        if choices:
            name, size = max(choices, key=lambda choice: choice[1].is_always_positive)
            fixed = {other: value.replaced({name: size}) for other, value in fixed.items()} | {name: size}
            solved.append(place)
    return fixed, solved
