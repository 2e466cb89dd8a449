"""Hunts for an instance that breaks a claim, or leaves one of its terms undefined."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from random import Random
from time import process_time

from flint import ctx, fmpq

from numeric import exact
from numeric.errors import NoValue
from numeric.evaluator import Context, Evaluator
from numeric.exact import Matrix
from numeric.expressions import Dims, Expr, Meter, degree, determinant, walk
from numeric.families import GENERIC, SIMPLE, SPECIAL, UNEVEN, Draw, Mood, general
from numeric.instances import Hints, Instance
from numeric.problem import Givens, Relation
from numeric.sampling import sampler_for
from numeric.shrinking import shrunk
from numeric.solving import zeros_on_line
from numeric.trials import Trial, try_claim

# At effort 1. A step is about one operation on a small matrix.
INSTANCES = 39
CLIMBS = 60
STEPS = 8_000  # For each phase.
MOST_STEPS = 250_000  # For one trial.
BACKSTOP_SECONDS = 20
LARGE_SIZES = (12, 26, 54, 110)


@dataclass
class Report:
    held: int = 0
    statistical: bool = False  # Whether a trial that held needed Monte Carlo.
    broken: Trial | None = None
    undefined: Trial | None = None
    times_undefined: int = 0
    undecided: Counter[str] = field(default_factory=Counter)

    @property
    def instances(self) -> int:
        """How many instances of the givens were found."""
        return self.held + bool(self.broken) + self.times_undefined + self.undecided.total()


def search(givens: Givens, claim: Relation, *, seed: int = 0, effort: float = 1.0, shrink: bool = True) -> Report:
    """The same arguments give the same report, whatever was searched before."""
    with ctx.workprec(exact.PRECISION):
        hunt = _Hunt(givens, claim, seed, effort)
        report = hunt.run()
        if shrink and report.broken and not report.broken.statistical:
            report.broken = shrunk(report.broken, claim, hunt.constructor)
        elif shrink and report.undefined and not report.broken:
            report.undefined = shrunk(report.undefined, claim, hunt.constructor)
        return report


class _Over(Exception):
    """The claim is broken, or the clock has run out."""


class _Hunt:
    def __init__(self, givens: Givens, claim: Relation, seed: int, effort: float) -> None:
        self.sampler = sampler_for(givens, seed)
        self.constructor = self.sampler.constructor
        self.claim, self.effort = claim, effort
        self.rng = Random(f"search {seed}")
        self.report = Report()
        self.held: list[Trial] = []
        self.spent = 0
        self.deadline = process_time() + BACKSTOP_SECONDS * max(1, effort)

    def run(self) -> Report:
        try:
            self._sample()
            if self.effort >= 0.25:
                if self.claim.sign != "=" or self.report.statistical or not self.held:
                    self._grow()
                if self.claim.is_order:
                    self._climb()
                self._aim()
        except _Over:
            pass
        return self.report

    def _allowance(self, share: float = 1.0) -> float:
        return self.spent + share * STEPS * self.effort

    def _try(self, instance: Instance | None) -> Trial | None:
        if process_time() > self.deadline:
            raise _Over
        if instance is None:
            return None
        meter = Meter(MOST_STEPS)
        trial, report = try_claim(self.claim, instance, meter), self.report
        self.spent += meter.spent
        if trial.result == "broken":
            report.broken = trial
            raise _Over
        if trial.result == "held":
            report.held += 1
            report.statistical |= trial.statistical
            self.held.append(trial)
        elif trial.result == "undefined":
            report.undefined = report.undefined or trial
            report.times_undefined += 1
        else:
            report.undecided[trial.cause] += 1
        return trial

    def _variant(self, like: Instance, hints: Hints, mood: Mood, dims: Dims | None = None) -> Trial | None:
        """Tries an instance that is built as this one was. It has the same kind of law, mostly."""
        meter = Meter(MOST_STEPS // 4)
        seed = like.seed if hints and self.rng.random() < 0.7 else self.rng.getrandbits(48)
        instance = self.constructor.construct(dims or like.dims, mood, like.plan, seed, meter, hints)
        self.spent += meter.spent + 10
        return self._try(instance)

    def _sample(self) -> None:
        """Goes on for longer while few instances have told anything."""
        wanted, usual = max(3, round(INSTANCES * self.effort)), max(STEPS * self.effort, STEPS / 8)
        for place, (instance, cost) in enumerate(self.sampler.attempts(), start=1):
            self.spent += cost
            self._try(instance)
            patience = 1 if self.report.held >= wanted / 2 else 3 if self.report.held >= wanted / 6 else 8
            if self.report.held >= wanted or place >= 3 * wanted or self.spent > usual * patience:
                return

    def _grow(self) -> None:
        """Large dimensions: each alone, then all at once. It goes on as long as the margin of an order shrinks."""
        seen = [*self.held, *filter(None, [self.report.undefined])]
        names = self.constructor.givens.dims
        if not (seen and names):
            return
        like = seen[0].instance
        groups = [(name,) for name in names[:4]] + [names] * (len(names) > 1)
        for grown in groups:
            for family, mood in self._large_styles():
                previous, allowance = inf, self._allowance(1.5)
                hints = dict.fromkeys(like.values, family) if family else {}
                for size in (3, *LARGE_SIZES) if self.claim.is_order else LARGE_SIZES[:1]:
                    wish = [size - (len(grown) > 1) * (k % 2) if name in grown else 2 for k, name in enumerate(names)]
                    dims = self.constructor.sizes.nearest(wish)
                    trial = dims and self.spent < allowance and self._variant(like, hints, mood, dims)
                    if not trial or not _is_closing(previous, trial.margin):
                        break
                    previous = trial.margin

    def _large_styles(self) -> list[tuple[str, Mood]]:
        if self.report.statistical:
            return [("", SIMPLE), ("identity", SIMPLE._replace(scales=(1,)))]
        return [("identity", SIMPLE._replace(scales=(1,))), ("ones", SIMPLE._replace(scales=(1,)))]

    def _climb(self) -> None:
        """From the instances that came closest to breaking an order, keeps each change that comes closer."""
        closest: dict[tuple[int, ...], Trial] = {}
        for trial in sorted(self.held, key=lambda trial: trial.margin):
            if trial.margin < inf and trial.instance.values and max(trial.instance.dims.values(), default=1) <= 4:
                closest.setdefault(tuple(trial.instance.dims.values()), trial)
        starts = list(closest.values())[:3]
        for best in starts:
            allowance = self._allowance(1 / len(starts))
            for _ in range(round(CLIMBS * self.effort / len(starts))):
                trial = self._variant(best.instance, self._changed(best.instance), self.rng.choice((SPECIAL, UNEVEN)))
                best = trial if trial and trial.margin < best.margin else best
                if self.spent > allowance:
                    break

    def _changed(self, instance: Instance) -> Hints:
        hints = dict(instance.values)
        variable = self.rng.choice(list(hints))
        value, move = hints.pop(variable), self.rng.random()
        if move < 0.3:
            hints[variable] = value * fmpq(self.rng.choice((2, 3, 10, fmpq(5, 4)))) ** self.rng.choice((1, -1))
        elif move < 0.8 and exact.is_exact(value):
            hints[variable] = self._nudged(value, Draw(self.rng, GENERIC, instance.dims))
        return hints

    def _nudged(self, value: Matrix, draw: Draw) -> Matrix:
        """A congruence keeps a matrix symmetric and definite, and any other matrix keeps its rank."""
        size = value.nrows()
        turn = exact.identity(size) + general(draw, size, size) / self.rng.choice((8, 16, 64))
        return turn * value * turn.transpose() if value == value.transpose() else turn * value

    def _aim(self) -> None:
        """Moves a symbol to where a denominator vanishes, or where the sides of a strict relation meet."""
        targets = [] if self.report.undefined else [determinant(part.args[0]) for part in self._inverses()]
        targets += [determinant(self.claim.difference)] * (self.claim.sign == ">")
        targets += [self.claim.difference] * (self.claim.sign == "!=")
        small = [trial.instance for trial in self.held if all(map(_is_small, trial.instance.values.values()))]
        allowance = self._allowance(0.25)
        for instance in sorted(small, key=lambda instance: sum(instance.dims.values()))[:4]:
            for target in targets:
                for variable in (variable for variable in instance.values if variable in target.free):
                    if self.spent > allowance:
                        return
                    for value in self._zeros(instance, target, variable):
                        self._variant(instance, {**instance.values, variable: value}, SIMPLE)

    def _inverses(self) -> Iterator[Expr]:
        return (part for part in walk(self.claim.difference) if part.op == "inverse" and part.label is not None)

    def _zeros(self, instance: Instance, target: Expr, variable: Expr) -> list[Matrix]:
        value, meter = instance.values[variable], Meter(MOST_STEPS)
        step = value or exact.filled(*exact.shape(value), 1)
        evaluator = Evaluator(Context(instance.dims, meter), instance.values)
        if (
            max(instance.dims.values(), default=1) == 1
            and degree(target, frozenset([variable])) == inf
            and target.op == "determinant"
        ):
            target = target.args[0]
        try:
            return zeros_on_line(evaluator, target, variable, value * 0, step)[:2]
        except NoValue:
            return []
        finally:
            self.spent += meter.spent


def _is_closing(previous: float, margin: float) -> bool:
    return margin < 0.8 * previous


def _is_small(value: Matrix) -> bool:
    return exact.is_exact(value) and max(exact.shape(value)) <= 3
