"""Shapes for the names that a document leaves undeclared: the most general ones that its formulas allow."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, count, islice, product
from typing import cast

from derivations.reader.documents.statements.sorts import declared_sort, likely_sort, other_sorts, transposed_in
from derivations.reader.documents.statements.unification import ONE, PART, Blocks, Mismatch, Shape, Shapes, Size, Sort
from derivations.reader.documents.understanding.facts import COLUMNS, ROWS, Fact, View
from derivations.reader.documents.understanding.mentions import Mention, capitalised, core, mentions, root, tree_of

_MAX_TRIES = 40  # Of other sorts, for one formula.
_MAX_REVISIONS = {True: 16, False: 2}  # Of those, how many may change a sort that earlier formulas were fitted with.
_ROW_LETTERS, _COLUMN_LETTERS = "mnNT", "pdkKMDnm"


class Inference:
    """Takes formulas one at a time, and skips one that fits no shapes. `varied` names count as undefined."""

    def __init__(self, view: View, varied: Iterable[str], texts: Iterable[str]) -> None:
        self.view, self.varied = view, set(varied)
        self.transposed = {self._key(mention) for text in texts for mention in transposed_in(text)}
        self.sorts: dict[str, Sort] = {}
        self.stated: set[str] = set()
        self.dimensions: set[str] = set()
        self.functions: dict[str, tuple[str, ...]] = {}
        self.accepted: list[str] = []
        self.met: set[str] = set()
        self.shapes = Shapes(self.sorts, view.resolve, self.functions)
        self._names: dict[Size, str] = {}

    def _key(self, mention: Mention) -> str:
        return self.view.resolve(mention) + PART * mention.is_indexed

    def meet(self, text: str) -> list[str]:
        """Enters what is stated of the formula's names. Returns those that now get a sort by guessing."""
        new: list[str] = []
        for mention in mentions(text):
            name, key = self.view.resolve(mention), self._key(mention)
            if mention.is_size and not self.view.about(name, "shape", "definition"):
                self.dimensions.add(name)
            if key != name and key not in self.sorts:
                self.sorts[key] = likely_sort(key, key in self.transposed or self._has_vector_parts(name))
                new.append(key)
            if name not in self.met and not (mention.is_indexed and self.view.about(name, "parts")):
                new += self._introduce(name, mention)
            elif name not in self.met:
                self.met.add(name)
                self.sorts[name] = "matrix"  # Not a vector whose entries are meant.
        return new

    def _has_vector_parts(self, name: str) -> bool:
        parts, entry = self.view.latest(name, "parts"), self.view.latest(f"{name}_i", "shape")
        return bool(parts and "diag" not in parts.text) or bool(entry and declared_sort(entry.text) != "scalar")

    def _introduce(self, name: str, mention: Mention) -> list[str]:
        self.met.add(name)
        definition, said = self.view.definition(name), self.view.latest(name, "shape", "sort")
        if definition and name not in self.varied:
            if definition.parameters:
                self.functions[name] = tuple(map(self.view.alias, definition.parameters))
            self.add(definition.text)
        elif mention.is_size or self.view.is_dimension(name):
            self.sorts[name] = "scalar"
            self.stated.add(name)
        elif said:
            self.sorts[name] = declared_sort(said.text) if said.kind == "shape" else cast(Sort, said.text)
            self.stated.add(name)
        else:
            self.sorts[name] = "vector" if mention.is_indexed else likely_sort(name, name in self.transposed)
            return [name]
        if said and said.kind == "shape":
            self.add(said.text)
        return []

    def add_fact(self, fact: Fact) -> None:
        if fact.kind == "mean":
            self.add(f"{fact.subject} = {fact.text}")
        elif fact.kind in ("covariance", "second moment"):
            self.add(rf"{fact.subject} \sim ({fact.subject}, {fact.text})")
        elif fact.kind in ("hypothesis", "law", "definition"):
            self.add(fact.readable)
        elif fact.kind == "parts":
            self._add_parts(fact)
        if fact.subject:
            self.meet(fact.subject)

    def _add_parts(self, fact: Fact) -> None:
        self.meet(rf"\sum_i {fact.subject}_i")
        for mention in fact.mentions:
            self.meet(mention.usual)
        self._fit(fact.readable, [], may_revise=False)

    def add(self, text: str) -> bool:
        """Whether the formula fits. A sort that was guessed earlier may change for it."""
        return bool(tree_of(text)) and self._fit(text, self.meet(text), may_revise=True)

    def _fit(self, text: str, new: list[str], *, may_revise: bool) -> bool:
        if text in self.accepted:
            return True
        revisions = 0
        for change in islice(self._changes(text, new, may_revise), _MAX_TRIES):
            sorts = self.sorts | change
            is_revision = any(name not in new for name in change)
            revisions += is_revision
            if is_revision and revisions > _MAX_REVISIONS[may_revise]:
                continue
            shapes = Shapes(sorts, self.view.resolve, self.functions) if is_revision else self.shapes.copy(sorts)
            try:
                for each in [*self.accepted, text] if is_revision else [text]:
                    shapes.of(tree_of(each))  # type: ignore[arg-type]
            except Mismatch:
                continue
            self.sorts.update(change)
            shapes.sorts, self.shapes = self.sorts, shapes
            self.accepted.append(text)
            return True
        return False

    def _changes(self, text: str, new: list[str], may_revise: bool) -> Iterator[dict[str, Sort]]:
        """Other sorts to try, the least change first."""
        yield {}
        keys = dict.fromkeys([*map(self._key, mentions(text)), *self.view.free(self.view.names(text))])
        old = [key for key in keys if key in self.sorts and key not in (*new, *self.stated)]
        options = {key: other_sorts(key, self.sorts[key], key in self.transposed) for key in (*new, *old)}
        if not may_revise:
            options |= {key: tuple(sort for sort in options[key] if sort == "vector") for key in old}
        for last_resort in (False, True):
            usual = {key: [sort for sort in sorts if last_resort or sort != "row"] for key, sorts in options.items()}
            for size in (1, 2) if not last_resort else (1,):
                for names in combinations(usual, size):
                    yield from (
                        dict(zip(names, sorts, strict=True)) for sorts in product(*(usual[name] for name in names))
                    )
                if size == 1:
                    yield {key: "scalar" for key in options if "scalar" in options[key] and self.sorts[key] == "vector"}

    def square(self, names: Iterable[str]) -> set[str]:
        return {name for name in names if self.sorts.get(name) == "matrix" and len(set(self.shapes.of_name(name))) == 1}

    def consult(self, text: str, names: Sequence[str]) -> set[str]:
        """Takes another step's formula, unless it makes some of the names square. Returns those."""
        new = self.meet(text)
        before, shapes, sorts, accepted = self.square(names), self.shapes, dict(self.sorts), len(self.accepted)
        self._fit(text, new, may_revise=False)
        if squared := self.square(names) - before:
            self.shapes = shapes
            self.sorts.update(sorts)
            del self.accepted[accepted:]
        return squared

    def shape_of(self, text: str) -> Shape | None:
        try:
            shape = self.shapes.copy(self.sorts).of(tree) if (tree := tree_of(text)) else None
        except Mismatch:
            return None
        return shape and (self.shapes.find(shape[0]), self.shapes.find(shape[1]))

    def is_scalar(self, text: str) -> bool:
        return self.shape_of(text) == (ONE, ONE)

    def name_sizes(self, names: Sequence[str]) -> None:
        """Names the sizes that nothing states. A stray `n` or `p` among the names is taken for the usual one."""
        used = {letter for size in self.shapes.links.values() if isinstance(size, str) for letter in size.split()}
        stray = [name for name in names if self.sorts.get(name) == "scalar" and name not in used]
        stray = [name for name in stray if self.view.is_dimension(name) or name not in self.stated]
        arrays = sorted((n for n in names if self.sorts.get(n, "scalar") != "scalar"), key=lambda n: core(n) != "X")
        shapes = sorted(map(self.shapes.of_name, arrays), key=lambda shape: len({*shape} - {ONE}) < 2)
        rows, columns = shapes[0] if shapes else (ONE, ONE)
        for size, letters in ((rows, _ROW_LETTERS), (columns if columns != ONE else rows, _COLUMN_LETTERS)):
            if rows != columns and size is rows and "m" in stray and "n" not in stray:
                letters = "mNT"
            letter = next((letter for letter in letters if letter in stray), None)
            if letter and not isinstance(size, str | Blocks) and size not in self._names:
                self._names[size] = letter
                stray.remove(letter)
        taken = {*map(root, self.met), *used}
        self._spare = (
            name for name in chain("npmkdqr", (f"n_{{{i}}}" for i in count(10))) if self._is_spare(name, taken)
        )

    def _is_spare(self, name: str, taken: set[str]) -> bool:
        return name not in taken and not self.view.is_known(name)

    def size_name(self, size: Size) -> str:
        size = self.shapes.find(size)
        if isinstance(size, Blocks):
            return " + ".join(map(self.size_name, size))
        if not isinstance(size, str) and size not in self._names:
            self._names[size] = next(self._spare)
        return size if isinstance(size, str) else self._names[size]

    def sizes(self, name: str) -> tuple[str, str]:
        rows, columns = self.shapes.of_name(name)
        return self.size_name(rows), self.size_name(columns)

    def declaration(self, name: str) -> str:
        rows, columns = self.sizes(name)
        if columns != ONE:
            rows, columns = (f"({size})" if re.search("[-+]", size) else size for size in (rows, columns))
            return rf"{name} \in \mathbb{{R}}^{{{rows} \times {columns}}}"
        if rows != ONE:
            return rf"{name} \in \mathbb{{R}}^{{{rows}}}"
        return rf"{name} \in \mathbb{{{'N' if self.is_size(name) else 'R'}}}"

    def is_size(self, name: str) -> bool:
        stated = (size for size in self.shapes.links.values() if isinstance(size, str))
        return (
            name in (*self._names.values(), *self.dimensions)
            or self.view.is_dimension(name)
            or any(name in s.split() for s in stated)
        )

    def stacked(self, name: str) -> tuple[str, str] | None:
        """For vectors `x_i` under a sum, the matrix that has them as rows, and the given that says so."""
        if self.sorts.get(name + PART) != "vector" or self.view.about(name, "parts") or name not in self.shapes.ranges:
            return None
        capital = capitalised(name)
        shape = self.shapes.ranges[name], self.shapes.of_name(name + PART)[0]
        alike = [
            each
            for each, sort in self.sorts.items()
            if sort == "matrix" and each != name and core(each) == core(capital)
        ]
        wholes = (*(each for each in alike if "_" not in each), self.view.alias(capital), rf"\check{{{capital}}}")
        return next(filter(None, (self._stack(whole, name, shape) for whole in wholes)), None)

    def _stack(self, whole: str, name: str, shape: Shape) -> tuple[str, str] | None:
        if whole == name or (self.view.definition(whole) and whole not in self.met):
            return None
        self.meet(whole)
        sort: dict[str, Sort] = {whole: "matrix"} if whole in self.sorts else {}
        for sizes, listing in ((shape, rf"{name}_{{{ROWS}}}]^\top"), (shape[::-1], rf"{name}_{{{COLUMNS}}}]")):
            shapes = self.shapes.copy(self.sorts | sort)
            try:
                for own, size in zip(shapes.of_name(whole), sizes, strict=True):
                    shapes.equate(own, size)
            except Mismatch:
                continue
            if len(set(shapes.of_name(whole))) == 2 or len(set(self.shapes.of_name(whole))) == 1:
                self.sorts.update(sort)
                shapes.sorts, self.shapes = self.sorts, shapes
                return whole, rf"{whole} = [{name}_1, \dots, {listing}"
        return None
