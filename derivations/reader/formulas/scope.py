"""The names that a list of givens binds, and the formulas that the givens are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import combinations, pairwise, product
from typing import Any, NamedTuple

from derivations import terms as t
from derivations.reader.formulas import spaces
from derivations.reader.formulas import syntax as s
from derivations.reader.formulas.dimensions import fixed_sizes, letters_in, sizing_letters
from derivations.reader.formulas.grammar import parse
from derivations.reader.formulas.listings import Listing, listing_of
from derivations.reader.formulas.meaning import Reader
from derivations.reader.formulas.names import likely_name, name_of
from derivations.reader.formulas.symbols import IDENTITIES, UndeclaredError
from derivations.terms import AmbiguityError, ShapeError, TermError
from derivations.terms.arithmetic import conformed

_LAWS: dict[tuple[str, int], type[t.Law]] = {
    ("", 2): t.TwoMoments,
    **{(name, 2): t.Gaussian for name in ("N", r"\mathcal{N}", r"\mathbf{N}", r"\mathrm{Normal}", r"\mathrm{MVN}")},
    **{(name, 3): t.MatrixGaussian for name in (r"\mathcal{MN}", r"\mathrm{MN}")},
}


class _Given(NamedTuple):
    """One sign of a given, with one item of each of its sides."""

    source: int
    text: str
    left: s.Tree
    sign: str
    right: s.Tree
    at: int


class Scope:
    """Reads givens, in any order, and then terms and claims under them.

    `known` holds terms and formulas whose names the texts may use. `context` holds the texts that will be read later,
    since a letter in one of their sizes is a dimension. `formulas[k]` is what `givens[k]` says.
    """

    def __init__(self, givens: Sequence[str], context: Sequence[str] = (), known: Iterable[t.Node] = ()) -> None:
        self.reader = Reader()
        self._e_is_name = False
        self._said: dict[_Given, Callable[[], Sequence[t.Formula]]] = {}
        self._adopt(known)
        parts = self._split(givens)
        bound = {name_of(part.left) for part in parts if part.sign in (r"\in", ":=")}
        if self.reader.names.get("E", True) is not None or bound & {"E", r"\mathbf{E}"}:
            self._e_is_name = True
            parts = self._split(givens)
        self._bind_dimensions(parts, [self.parse(text) for text in (*givens, *context)])
        for stage in (self._declare, self._define, self._bind_by_use):
            for part in parts:
                if part not in self._said:
                    with _reading(part.text, part.at):
                        stage(part)
        self._bind_scalars(parts)
        self.formulas: list[list[t.Formula]] = [[] for _ in givens]
        for part in parts:
            with _reading(part.text, part.at):
                self.formulas[part.source] += self._said[part]() if part in self._said else [self._formula(part)]

    @property
    def givens(self) -> tuple[t.Formula, ...]:
        return tuple(dict.fromkeys(formula for formulas in self.formulas for formula in formulas))

    def parse(self, text: str) -> s.Tree:
        return parse(text, self._e_is_name)

    def knows_the_sizes_in(self, text: str) -> bool:
        return all(isinstance(self.reader.lookup(name), t.Dim) for name in sizing_letters(self.parse(text), ()))

    def term(self, text: str) -> t.Term:
        with _reading(text, 0):
            return self.reader.term(self.parse(text))

    def relations(self, text: str) -> list[t.Relation]:
        """One for each link of the chain."""
        chain = self._chain(text)
        with _reading(text, 0):
            for sign in chain.signs:
                if sign.text not in t.SIGNS:
                    raise TermError(f"`{sign.text}` cannot be claimed. Move it to the givens.").at(sign.at)
            sides = [self.reader.term(side) for side in chain.sides]
        relations = []
        for (left, right), sign in zip(pairwise(sides), chain.signs, strict=True):
            with _reading(text, sign.at):
                relations.append(t.Relation(left, sign.text, right))
        return relations

    def _chain(self, text: str) -> s.Chain:
        if not isinstance(chain := self.parse(text), s.Chain):
            raise TermError(r"This is a term, not a formula. Add a relation, such as = or \le.").within(text)
        return chain

    def _split(self, givens: Sequence[str]) -> list[_Given]:
        parts = []
        for source, text in enumerate(givens):
            chain = self._chain(text)
            lists = [side for side in chain.sides if isinstance(side, s.Items)]
            if lists and len(chain.signs) > 1:
                error = AmbiguityError("It is not clear what this comma separates. Write one formula for each given.")
                raise error.at(lists[0].at).within(text)
            mutual = all(sign.text == r"\perp" for sign in chain.signs)
            links = combinations(chain.sides, 2) if mutual else pairwise(chain.sides)
            for place, (lefts, rights) in enumerate(links):
                sign = chain.signs[0 if mutual else place]
                for left, right in product(s.items_of(lefts), s.items_of(rights)):
                    turned = (right, ":=", left) if sign.text == "=:" else (left, sign.text, right)
                    parts.append(_Given(source, text, *turned, sign.at))
        return parts

    def _adopt(self, known: Iterable[t.Node]) -> None:
        reader = self.reader
        for node in (node for whole in known for node in whole.walk()):
            if isinstance(node, t.Variable | t.Dim | t.Named):
                reader.names.bind(normal_name(node.name), node)
            elif isinstance(node, t.NamedFunction):
                reader.functions.bind(normal_name(node.name), node)
            elif isinstance(node, t.PartNames):
                reader.parts.bind(normal_name(node.name), node)
            for name in (name for value in node.values if isinstance(value, t.Size) for name, _ in value.dims):
                reader.names.bind(normal_name(name), t.Dim(name))

    def _bind_dimensions(self, parts: list[_Given], trees: list[s.Tree]) -> None:
        names = self.reader.names
        members = [part for part in parts if part.sign == r"\in"]
        declared = {name_of(part.left) or "" for part in members if not spaces.is_naturals(part.right)}
        defined = {name_of(part.left) or "" for part in parts if part.sign == ":="}
        letters = [name_of(part.left) or "" for part in members if spaces.is_naturals(part.right)]
        for part in members:
            letters += (name for script in s.unscripted(part.right)[2] for name in letters_in(script.body))
        letters += (
            name
            for tree in trees
            for name in sizing_letters(tree, declared | defined)
            if name not in declared | defined
        )
        new = [name for name in dict.fromkeys(letters) if name and name not in names]
        for name in new:
            names.bind(name, t.Dim(name))
        self._fix_dimensions([part for part in parts if part.sign in ("=", ":=")], new)

    def _fix_dimensions(self, parts: list[_Given], free: list[str]) -> None:
        """A given such as `n = d` becomes the definition of one of its dimensions, so that shapes agree."""
        equations = {}
        for part in parts:
            if all(name in free for side in (part.left, part.right) for name in letters_in(side)):
                with suppress(TermError):
                    equations[part] = self.reader.size(part.left), self.reader.size(part.right)
        fixed, solved = fixed_sizes(equations.values())
        for (name, size), place in zip(fixed.items(), solved, strict=True):
            self.reader.names.bind(name, named := t.Named(name, t.size_term(size)))
            said = [t.Definition(named), *([] if size.is_always_positive else [named >= 1])]
            self._said[list(equations)[place]] = partial(list, said)

    def _declare(self, part: _Given) -> None:
        if part.sign != r"\in":
            return
        name, names = _name(part.left), self.reader.names
        if spaces.is_naturals(part.right):
            dim = names.get(name)
            self._said[part] = lambda: [t.Declaration((dim,))] if isinstance(dim, t.Dim) else []
            return
        variable = spaces.member(self.reader, name, part.right)
        if (earlier := names.get(name)) is None:
            names.bind(name, variable)
        elif not isinstance(earlier, t.Variable | t.Named):
            raise AmbiguityError(f"{name} is both a dimension and a symbol. Rename one of them.")

        def said() -> list[t.Formula]:
            symbol = self.reader.term(part.left)
            if symbol.shape != variable.shape:
                raise ShapeError(f"{name} is declared as {variable.shape}, but it is {symbol.shape}. Correct one.")
            shown = [t.Declaration((symbol,))] if isinstance(symbol, t.Variable) else []
            return [*shown, *spaces.conditions(self.reader, symbol, part.right)]

        self._said[part] = said

    def _define(self, part: _Given) -> None:
        if part.sign in ("=", ":=") and (listing := listing_of(part.right)):
            self._name_parts(part, listing)
        elif part.sign == ":=":
            self._bind_definition(part)

    def _bind_definition(self, part: _Given) -> None:
        head, *rest = s.factors_of(part.left)
        bracket = rest[0] if len(rest) == 1 and isinstance(rest[0], s.Fence) and rest[0].is_bracket else None
        name = _name(head if bracket else part.left)
        table: Any = self.reader.functions if bracket else self.reader.names

        def build() -> t.Node:
            body = self.reader.term(part.right)
            if bracket:
                return t.NamedFunction(name, tuple(map(self.reader.term, s.items_of(bracket.body))), body)
            return t.Named(name, body if shape is None else conformed(body, shape))

        for other in self._said:
            if other.sign == ":=" and other.left == part.left:
                if other.right != part.right:
                    raise AmbiguityError(f"{name} is defined twice. Keep one definition, and write the other with =.")
                self._said[part] = list
                return
        shape = None if bracket or (declared := table.get(name)) is None else declared.shape
        table.defer(name, definition := self._once(part, name, build))
        self._said[part] = lambda: [t.Definition(definition())]

    def _name_parts(self, part: _Given, listing: Listing) -> None:
        reader = self.reader
        if listing.name in reader.parts:
            raise AmbiguityError(f"{listing.name} names the parts of two matrices. Rename one of them.")
        if listing.kind is t.DiagonalNames and (name := name_of(part.left)) and name not in reader.names:
            reader.names.bind(name, t.Variable(name, reader.size(listing.last), reader.size(listing.last)))

        def build() -> t.PartNames:
            whole, last = reader.term(part.left), reader.size(listing.last)
            if last != whole.shape[listing.kind is t.ColumnNames]:
                raise ShapeError(f"{whole} is {whole.shape}, but the list runs to {last}. Correct its last subscript.")
            return listing.kind(whole, listing.name)

        def said() -> list[t.Formula]:
            whole, vector = names().whole, reader.names.get(listing.name)
            if vector is None or vector is whole or vector.shape != (whole.shape.rows, t.ONE):
                return [names()]
            # The parts are the entries of a declared vector too.
            entries = {t.DiagonalNames: whole @ t.Ones(None), t.RowNames: whole}.get(listing.kind)
            linked = entries is not None and entries.shape == vector.shape
            return [names(), *([t.Relation(entries, "=", vector)] if linked else [])]

        reader.parts.defer(listing.name, names := self._once(part, listing.name, build))
        self._said[part] = said

    def _once(self, part: _Given, name: str, build: Callable[[], Any]) -> Callable[[], Any]:
        built: list[Any] = []
        building = False

        def meaning() -> Any:
            nonlocal building
            if not built:
                if building:
                    raise TermError(f"{name} is defined in terms of itself. Declare it, and write an equation with =.")
                building = True
                try:
                    with _reading(part.text, part.at), self.reader.with_local({}):
                        built.append(build())
                finally:
                    building = False
            return built[0]

        return meaning

    def _bind_by_use(self, part: _Given) -> None:
        """An undeclared symbol that stands alone beside a scalar order is a scalar."""
        for side in (part.left, part.right) if part.sign in t.SCALAR_ORDERS else ():
            if isinstance(side, s.Letter) and side.text not in (*IDENTITIES, r"\mathbf{0}"):
                self._bind_scalar(side.text)

    def _bind_scalar(self, name: str) -> None:
        if name not in self.reader.names:
            self.reader.names.bind(name, t.Variable(name, t.ONE, t.ONE))

    def _bind_scalars(self, parts: list[_Given]) -> None:
        """Gives a meaning to the undeclared symbols of scalar relations, then of laws, then of equations."""
        rank = {**dict.fromkeys((*t.SCALAR_ORDERS, r"\neq"), 0), r"\sim": 1, "=": 2}
        waiting = sorted((p for p in parts if p.sign in rank and p not in self._said), key=lambda p: rank[p.sign])
        for part in waiting:
            if part.sign == "=" and self._undeclared(part.left) == (name_of(part.left) or "?"):
                if name_of(part.left) not in letters_in(part.right):
                    with _reading(part.text, part.at):
                        self._bind_definition(part)
        for part in waiting:
            if part.sign == r"\sim":
                self._bind_random(part)
            elif part not in self._said:
                for side in (part.left, part.right):
                    while (name := self._undeclared(side)) and name in _scalar_candidates(side):
                        if name in self.reader.names:
                            break
                        self._bind_scalar(name)

    def _undeclared(self, tree: s.Tree) -> str | None:
        try:
            self.reader.term(tree)
        except TermError as error:
            return error.name if isinstance(error, UndeclaredError) else None
        return None

    def _bind_random(self, part: _Given) -> None:
        """An undeclared random symbol takes its shape from its law, if that has one."""
        if (name := name_of(part.left)) and self._undeclared(part.left) == name:
            with _reading(part.text, part.at):
                _, (mean, covariance, *more) = self._law(part.right)
            rows = covariance.shape.rows or (None if mean is t.Constant(0) else mean.shape.rows)
            cols = more[0].shape.rows if more else t.ONE
            if rows and cols:
                self.reader.names.bind(name, t.Variable(name, rows, cols))

    def _law(self, tree: s.Tree) -> tuple[type[t.Law], list[t.Term]]:
        *head, bracket = s.factors_of(tree)
        letter = s.unscripted(head[0])[0] if len(head) == 1 else None
        name = letter.text if isinstance(letter, s.Letter) else "?" * len(head)
        parameters = s.items_of(s.unbracketed(bracket))
        if (name, len(parameters)) not in _LAWS:
            raise TermError(r"This law is outside the notation. Write (m, C), N(m, C) or \mathcal{MN}(M, U, V).").at(
                tree.at
            )
        return _LAWS[name, len(parameters)], [self.reader.term(parameter) for parameter in parameters]

    def _formula(self, part: _Given) -> t.Formula:
        left: Any = self.reader.term(part.left)
        if part.sign == r"\sim":
            law, parameters = self._law(part.right)
            return law(left, *parameters)
        right: Any = self.reader.term(part.right)
        return t.Independence(left, right) if part.sign == r"\perp" else t.Relation(left, part.sign, right)


def _scalar_candidates(side: s.Tree) -> set[str]:
    """The names of a side that nothing marks as a vector or a matrix."""
    names, marked = set(), set()
    for tree in side.walk():
        names.add(likely_name(tree) or "")
        base, _, superscripts = s.unscripted(tree)
        transposed = any(script.text in (r"\top", "T", "'", "+", r"\dagger") for script in superscripts)
        called = isinstance(tree, s.Call) and tree.operator != "log"
        if transposed or called or (isinstance(base, s.Fence) and base.opening in (r"\|", r"\langle")):
            marked.update(likely_name(inner) or "" for inner in tree.walk())
    return names - marked


def _name(tree: s.Tree) -> str:
    if (name := name_of(tree)) is None:
        raise TermError("Only a name can be declared or defined. Write an equation with = instead.").at(tree.at)
    return name


def normal_name(text: str) -> str:
    """The one spelling of a name."""
    with _reading(text, 0):
        return _name(parse(text))


@contextmanager
def _reading(text: str, at: int) -> Iterator[None]:
    try:
        yield
    except TermError as error:
        raise error.at(at).within(text) from None
