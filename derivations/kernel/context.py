"""Facts, and the state of one proof: what is known, what was assumed, and the record of every step.

A fact holds whenever the givens and the context's conditions do: almost surely, and for every value of its generic
letters. Only a rule can make one. Where a rule needs something searched for, it asks an oracle and checks the answer.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from functools import update_wrapper
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar, final

from derivations.kernel.algebra import GENERIC, Algebra, Letter, Poly, Role
from derivations.kernel.errors import Refusal, demand, present
from derivations.kernel.ratios import UNIT, Ratio
from derivations.terms import ONE, Size, Statement, Term, Variable

_SEAL = object()


class Kind(Enum):
    ZERO = auto()
    NONNEGATIVE = auto()  # Symmetric and positive semidefinite.
    POSITIVE = auto()  # Symmetric and positive definite.
    INJECTIVE = auto()  # Of full column rank: nonzero for a scalar, invertible for a square matrix.


_PLAIN = (type(None), bool, int, str, Kind)


class Sealed:
    """Made only by the kernel, and never changed, copied or subclassed outside it."""

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith(f"{__package__}."):
            raise TypeError(f"{cls.__base__} cannot be subclassed")

    def __init__(self, seal: object = None, /, **fields: object) -> None:
        if seal is not _SEAL:
            raise TypeError(f"Only the kernel's rules can make a {type(self).__name__}")
        self.__dict__.update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"A {type(self).__name__} is immutable")

    def __reduce_ex__(self, protocol: object) -> Any:
        raise TypeError(f"A {type(self).__name__} cannot be copied or pickled")


@final
class Fact(Sealed):
    kind: Kind
    poly: Poly
    number: int
    basis: int  # The grounds that it rests on, one bit each.

    @property
    def is_order(self) -> bool:
        return self.kind in (Kind.NONNEGATIVE, Kind.POSITIVE)


class Licence(NamedTuple):
    """Leave to assume what `term` needs to be defined: for nothing in a given, and as a condition in the claim."""

    term: Term
    is_given: bool


class Condition(NamedTuple):
    term: Term
    need: Kind | None  # None: the term's operand is integrable.


class Moments(NamedTuple):
    mean: Poly
    row_covariance: Poly
    column_covariance: Poly
    is_gaussian: bool

    @property
    def parameters(self) -> tuple[Poly, Poly, Poly]:
        return self.mean, self.row_covariance, self.column_covariance


class Oracle(Protocol):
    def prove(self, kind: Kind, poly: Poly, hint: Term | None) -> Fact | None:
        """A fact of this kind about this very polynomial. `hint` is a term that may have its value."""

    def simplify(self, poly: Poly, index: str | None) -> Fact | None:
        """A zero to subtract from the polynomial; one that lowers its degree in `index`, if that is given."""

    def suggest(self, role: Role, poly: Poly, hint: Term | None) -> Poly | None:
        """The inverse, pseudo-inverse or root, in letters that exist."""

    def solve(self, matrix: Poly, target: Poly) -> Poly | None:
        """Some X with matrix X = target."""


def declared_sizes(statement: Statement) -> tuple[Size, ...]:
    """Those of its symbols. Any other size, such as the end of a sum, must be shown to be at least 1."""
    return tuple(size for node in statement.nodes() if isinstance(node, Variable) for size in node.shape.sizes)


class Context:
    """Members with an underscore belong to the kernel's modules, and change the state only while a rule runs."""

    def __init__(self, statement: Statement, oracle: Oracle, budget: int = 10**7) -> None:
        demand(type(statement) is Statement, "a statement is needed")
        self._statement = statement
        self._oracle = oracle
        self._log: list[tuple[Any, ...]] = []
        self.algebra = Algebra(budget, lambda word: self._record("atom", word))
        self.published: list[Fact] = []  # What the kernel hands to the oracle unasked. It is never read back.
        self._facts: list[Fact] = []
        self._conditions: list[Condition] = []
        self._grounds: dict[tuple[str, Any], int] = {}
        self._basis = 0  # Of the running rule.
        self._ambient = 0  # Of the values of terms, and of the denominators.
        self._sizes = dict.fromkeys(declared_sizes(statement))
        self._nonzero: set[Ratio] = set()
        self._factors: dict[Ratio, list[tuple[Ratio, int]]] = {}
        self._values: dict[Term, Poly] = {}
        self._units: list[Poly] = []
        self._diagonals: list[Poly] = []
        self._laws: dict[str, Moments] = {}
        self._inside = True
        for name in statement.dims:
            self._nonzero.add(self._letter(Role.DIMENSION, ONE, ONE, label=name).ratio)
        self._inside = False

    @property
    def sizes(self) -> tuple[Size, ...]:
        """Those met so far that are known to be at least 1."""
        return tuple(self._sizes)

    def _record(self, *event: object) -> None:
        self._log.append(event)

    def _step(self, sort: str = "step") -> None:
        """Comes before each change of the state, so that a replay can break a rule off where the search did."""
        if not self._inside:
            raise TypeError("Outside the kernel, only its rules can be called")
        self._record(sort)

    def _letter(
        self,
        role: Role,
        rows: Size,
        cols: Size,
        argument: Poly | None = None,
        label: object = None,
        *,
        symmetric: bool = False,
        depends: frozenset[str] | None = None,
    ) -> Poly:
        name = self.algebra.find(role, argument, label)
        if name is None:
            self._step()
            if depends is None:
                depends = argument.depends if argument else frozenset()
            name = self.algebra._add(Letter(role, rows, cols, argument, label, depends), symmetric)
        return self.algebra.word(name)

    def _ground(self, sort: str, name: object) -> None:
        self._basis |= self._grounds.setdefault((sort, name), 1 << len(self._grounds))

    def _fact(self, kind: Kind, poly: Poly) -> Fact:
        self._step()
        self._facts.append(Fact(_SEAL, kind=kind, poly=poly, number=len(self._facts), basis=self._basis))
        return self._facts[-1]

    def _publish(self, kind: Kind, poly: Poly) -> Fact:
        self.published.append(self._fact(kind, poly))
        return self._facts[-1]

    def _allow_division(self, value: Ratio) -> None:
        demand(value, "the divisor is zero")
        if self.nonzero_factors(value.numerator) is None:
            self._step()
            self._nonzero.update(factor for factor, _ in value.numerator.factored()[1])
            self._ambient |= self._basis

    def nonzero_factors(self, polynomial: Ratio) -> list[tuple[Ratio, int]] | None:
        """Its irreducible factors with their powers, if each is known not to vanish."""
        if polynomial not in self._factors:
            factors = polynomial.factored()[1]
            if not polynomial or any(factor not in self._nonzero for factor, _ in factors):
                return None
            self._factors[polynomial] = factors
        return list(self._factors[polynomial])

    def _check(self, value: object) -> None:
        """Whatever comes from outside must be this context's own, and have a value."""
        if type(value) is Poly:
            self._check_poly(value)
        elif type(value) is Fact:
            demand(value in self._facts[value.number : value.number + 1], "the fact belongs to another proof")
            self._basis |= value.basis
        elif type(value) is Size:
            demand(self._is_size(value), "the size may be less than 1")
        elif type(value) is tuple:
            for item in value:
                demand(type(item) is not int, "a plain tuple is no size")
                self._check(item)
        else:
            demand(type(value) in _PLAIN or isinstance(value, Term | Sealed), "a rule takes no such value")

    def _check_poly(self, poly: Poly) -> None:
        algebra = self.algebra
        demand(poly.algebra is algebra, "the polynomial belongs to another proof")
        demand(self._is_size(poly.rows) and self._is_size(poly.cols), "a size may be less than 1")
        for word, coefficient in poly.terms.items():
            shape = algebra.shape(word) if word else (poly.rows, poly.rows)
            demand(shape == (poly.rows, poly.cols), "a word has the wrong shape")
            demand(algebra.split(word)[1] == word, "a word holds a scalar")
            demand(type(coefficient) is Ratio, "a coefficient is not a rational function")
            if not coefficient.is_polynomial:
                demand(self.nonzero_factors(coefficient.denominator), "a denominator is not known to be nonzero")
        if poly.atoms:
            algebra.atom_word(poly.atoms[-1])

    def _is_size(self, size: object) -> bool:
        """Whether it is known to be at least 1."""
        return type(size) is Size and (size in self._sizes or (size.is_always_positive and self._has_dims_of(size)))

    def _has_dims_of(self, size: Size) -> bool:
        return all(name in self._statement.dims for name, _ in size.dims)

    def _require_size(self, size: Size | None, licence: Licence | None = None) -> None:
        if size not in self._sizes:
            size = present(size, "a size is left open")
            if not self._is_size(size):
                self._require(Kind.NONNEGATIVE, self.algebra.scalar(self.algebra.size(size) - UNIT), licence)
            self._step()
            self._sizes[size] = None

    def _ask(self, question: str, *arguments: object) -> Any:
        self._step("ask")
        basis, self._inside = self._basis, False
        try:
            answer = getattr(self._oracle, question)(*arguments)
        except Exception:
            self._record("no answer")
            raise
        finally:
            self._basis, self._inside = basis, True
        self._record("answer", answer)
        expected = Fact if question in ("prove", "simplify") else Poly
        demand(answer is None or type(answer) is expected, "the answer is malformed")
        self._check(answer)
        return answer

    def _simplified(self, poly: Poly, index: str | None = None) -> Poly:
        zero = self._ask("simplify", poly, index)
        demand(zero is None or zero.kind is Kind.ZERO, "only a zero may be subtracted")
        return poly if zero is None else poly - zero.poly

    def _holds(self, kind: Kind, poly: Poly, hint: Term | None = None) -> bool:
        if poly.is_zero and kind is Kind.ZERO:
            return True
        fact = self._ask("prove", kind, poly, hint)
        if fact is not None:
            fits = fact.kind is kind or (fact.kind is Kind.POSITIVE and kind is not Kind.ZERO)
            demand(fits and fact.poly == poly, "the answer proves something else")
        return fact is not None

    def _require(self, kind: Kind, poly: Poly, licence: Licence | None = None, hint: Term | None = None) -> None:
        """With a licence, the fact must be necessary for the licensed term to be defined."""
        if (licence and licence.is_given) or not self._holds(kind, poly, hint):
            self._assume(kind, poly, licence)
            self._publish(kind, poly)

    def _assume(self, need: Kind | None, poly: Poly, licence: Licence | None) -> None:
        roles = {self.algebra.letters[letter].role for letter in poly.depends}
        if licence is None or roles.intersection(GENERIC) - {Role.INDEX}:
            raise Unproved(need, poly)
        if not licence.is_given:
            self._step()
            self._conditions.append(Condition(licence.term, need))

    def _reciprocal(self, value: Ratio) -> Ratio:
        """Of a value that the running rule has shown to be nonzero."""
        self._allow_division(value)
        return UNIT / value


class Unproved(Refusal):
    """The oracle did not show this about the polynomial. A `need` of None is integrability."""

    def __init__(self, need: Kind | None, poly: Poly) -> None:
        super().__init__("a side condition was not shown")
        self.need, self.poly = need, poly


Parameters = ParamSpec("Parameters")
Outcome = TypeVar("Outcome")
RULES: dict[str, Callable[..., Any]] = {}


def rule(
    function: Callable[Concatenate[Context, Parameters], Outcome],
) -> Callable[Concatenate[Context, Parameters], Outcome]:
    """Makes a function callable from outside the kernel: its arguments are checked, and the call is recorded."""
    if not function.__module__.startswith(f"{__package__}."):
        raise TypeError("Only the kernel can add a rule")
    name = function.__name__

    def apply(context: Context, /, *arguments: Parameters.args, **keywords: Parameters.kwargs) -> Outcome:
        demand(not keywords, "a rule takes its arguments in order")
        if context._inside:
            context._ground("rule", name)
            return function(context, *arguments, **keywords)
        context._record("rule", name, arguments)
        length = len(context._log)
        context._basis, context._inside = 0, True
        try:
            for argument in arguments:
                context._check(argument)
            return apply(context, *arguments, **keywords)
        except Exception:
            if len(context._log) == length:
                context._log.pop()  # It changed nothing.
            else:
                context._record("stop")
            raise
        finally:
            context._inside = False

    RULES[name] = update_wrapper(apply, function)
    return apply
