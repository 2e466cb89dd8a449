"""Constructs a joint law of the random symbols that has the given moments and independences, and as little else."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import isqrt
from random import Random
from typing import NamedTuple

from flint import fmpq

from numeric import exact, spectra
from numeric.errors import Undecided
from numeric.evaluator import Evaluator
from numeric.exact import Matrix, Number
from numeric.expressions import Expr
from numeric.problem import Givens, RandomSymbol

Point = Mapping[Expr, Matrix]
MOST_PARTS = 2000


class Noise(NamedTuple):
    """A scalar of mean zero, which adds its multiple of each load to that symbol. It is Gaussian or, if it is
    `heavy`, Student's with 3 degrees of freedom, which has two moments and no third."""

    variance: Number
    loads: Point
    heavy: bool = False


class Part(NamedTuple):
    """With this probability, the symbols are the centre plus independent noises."""

    probability: Number
    centre: Point
    noises: tuple[Noise, ...] = ()

    def at(self, amounts: Iterable[tuple[int, Number]]) -> Point:
        """The symbols' values when the noises at these places take these amounts, and the others are zero."""
        point = dict(self.centre)
        for place, amount in amounts:
            for variable, load in self.noises[place].loads.items():
                point[variable] = exact.add(point[variable], load * amount)
        return point


Mixture = tuple[Part, ...]


@dataclass(frozen=True)
class Law:
    """The mixtures are independent of each other, and each has its own symbols."""

    mixtures: tuple[Mixture, ...] = ()

    def marginal(self, symbols: Iterable[Expr]) -> Mixture:
        wanted = frozenset(symbols)
        relevant = [mixture for mixture in self.mixtures if not wanted.isdisjoint(mixture[0].centre)]
        return _joined([[_restricted(part, wanted) for part in mixture] for mixture in relevant])


def _restricted(part: Part, wanted: frozenset[Expr]) -> Part:
    if wanted.issuperset(part.centre):
        return part

    def kept(point: Point) -> Point:
        return {variable: value for variable, value in point.items() if variable in wanted}

    noises = (noise._replace(loads=kept(noise.loads)) for noise in part.noises)
    return Part(part.probability, kept(part.centre), tuple(noise for noise in noises if noise.loads))


def _joined(mixtures: Sequence[Sequence[Part]]) -> Mixture:
    parts = [Part(fmpq(1), {})]
    for mixture in mixtures:
        if len(parts) * len(mixture) > MOST_PARTS:
            raise Undecided("an expectation has too many terms")
        parts = [
            Part(a.probability * b.probability, {**a.centre, **b.centre}, a.noises + b.noises)
            for a, b in product(parts, mixture)
        ]
    return tuple(parts)


def scale_of(variance: Number) -> Number:
    """The standard deviation if that is rational, or else a short fraction a little above it."""
    if (rational := exact.rational_root(variance)) is not None:
        return rational
    return fmpq(isqrt(int(variance.ceil())) + 1) if variance > 1 else fmpq(1, isqrt(int((1 / variance).floor())))


class _Unit(NamedTuple):
    """Random symbols whose joint covariance is settled."""

    members: tuple[RandomSymbol, ...]
    noises: tuple[Noise, ...]


class LawBuilder:
    """`cross` names the covariances of those pairs of symbols that a given speaks of."""

    def __init__(self, givens: Givens, cross: Mapping[tuple[Expr, Expr], Expr], evaluator: Evaluator) -> None:
        self.givens, self.evaluator = givens, evaluator
        self.cross = {pair: value for pair, name in cross.items() if (value := self._rational(name))}
        self.means = {entry.symbol: evaluator.value(entry.mean) for entry in givens.random}
        self.gaussian = {entry.symbol for entry in givens.random if entry.is_gaussian}
        self.units = [self._unit(members) for members in self._linked()]

    def _rational(self, expr: Expr) -> Matrix:
        value = self.evaluator.value(expr)
        if not exact.is_exact(value):
            raise Undecided("a covariance is irrational")
        return value

    def _linked(self) -> list[list[RandomSymbol]]:
        groups = [[entry] for entry in self.givens.random]
        for pair in self.cross:
            touched = [group for group in groups if any(entry.symbol in pair for entry in group)]
            groups = [group for group in groups if group not in touched] + [[e for group in touched for e in group]]
        return groups

    def _unit(self, members: list[RandomSymbol]) -> _Unit:
        if len(members) > 1:
            return self._joint_unit(sorted(members, key=lambda entry: not entry.is_gaussian))
        (entry,) = members
        down, across = (spectra.factorised(self._rational(c)) for c in (entry.covariance, entry.column_covariance))
        self.evaluator.context.meter.spend(4 * len(down) * len(across))
        noises = (Noise(u * v, {entry.symbol: a * b.transpose()}) for u, a in down for v, b in across)
        return _Unit((entry,), tuple(noises))

    def _joint_unit(self, members: list[RandomSymbol]) -> _Unit:
        def block(one: RandomSymbol, other: RandomSymbol) -> Matrix:
            if one is other:
                return self._rational(one.covariance) * self._rational(one.column_covariance)[0, 0]
            if (other.symbol, one.symbol) in self.cross:
                return self.cross[other.symbol, one.symbol].transpose()
            return self.cross.get((one.symbol, other.symbol), exact.filled(height(one), height(other), 0))

        def height(entry: RandomSymbol) -> int:
            return self.means[entry.symbol].nrows()

        joint = exact.blocks([block(one, other) for one in members for other in members], len(members))
        if not spectra.is_positive(joint, strictly=False):
            raise Undecided("no joint law has these covariances")
        if self._any_independent(members, members):  # Only among Gaussians does no correlation mean independence.
            self.gaussian.update(entry.symbol for entry in members)
        noises = []
        for variance, column in spectra.factorised(joint):
            entries = iter(column.entries())
            loads = {
                e.symbol: exact.from_entries(height(e), 1, [next(entries) for _ in range(height(e))]) for e in members
            }
            noises.append(Noise(variance, {variable: load for variable, load in loads.items() if load}))
        return _Unit(tuple(members), tuple(noises))

    def _any_independent(self, ones: Iterable[RandomSymbol], others: Sequence[RandomSymbol]) -> bool:
        return any(self.givens.are_independent(one.symbol, other.symbol) for one in ones for other in others)

    def build(self, rng: Random) -> Law:
        groups = self._groups(rng)
        mixtures = [self._mixture(group, rng) for group in groups]
        # A symbol may be independent of each of two others, and still decide how those two depend on each other.
        for steered, steering in (pair for two in combinations(range(len(groups)), 2) for pair in (two, two[::-1])):
            if len(groups[steered]) > 1 and len(mixtures[steering]) > 1 and rng.random() < 0.4:
                together, opposed = self._mirrored(groups[steered], "symmetric", rng)
                switch = mixtures[steering]
                merged = _joined([switch[:1], together]) + _joined([switch[1:], opposed])
                return Law((merged, *(m for k, m in enumerate(mixtures) if k not in (steered, steering))))
        return Law(tuple(mixtures))

    def _groups(self, rng: Random) -> list[list[_Unit]]:
        """Symbols that depend on each other. No two of a group's units are given as independent."""
        groups: list[list[_Unit]] = []
        for unit in rng.sample(self.units, len(self.units)):
            open_groups = [
                group for group in groups if not any(self._any_independent(u.members, unit.members) for u in group)
            ]
            if open_groups and rng.random() < 0.85:
                rng.choice(open_groups).append(unit)
            else:
                groups.append([unit])
        return groups

    def _mixture(self, group: list[_Unit], rng: Random) -> Mixture:
        (form,) = rng.choices(("skewed", "symmetric", "gaussian", "heavy"), (10, 4, 1, 2))
        dependence = rng.random() if len(group) > 1 else 1
        if dependence > 0.8:
            return self._parts(group, [noise for unit in group for noise in unit.noises], form, rng)
        together, opposed = self._mirrored(group, form, rng)
        if dependence < 0.55:
            return together
        return tuple(part._replace(probability=part.probability / 2) for part in together + opposed)

    def _mirrored(self, group: list[_Unit], form: str, rng: Random) -> tuple[Mixture, Mixture]:
        """Two laws that differ only in the signs of the correlations between units."""
        seed = rng.random()
        one, other = (self._parts(group, _coupled(group, sign, Random(seed)), form, Random(seed)) for sign in (1, -1))
        return one, other

    def _parts(self, group: list[_Unit], noises: list[Noise], form: str, rng: Random) -> Mixture:
        """Every noise that need not be Gaussian is made finite, or one of them heavy."""
        centre = {entry.symbol: self.means[entry.symbol] for unit in group for entry in unit.members}
        normal = tuple(noise for noise in noises if not self.gaussian.isdisjoint(noise.loads))
        free = [noise for noise in noises if self.gaussian.isdisjoint(noise.loads)]
        self.evaluator.context.meter.spend(6 * len(noises))
        if form in ("gaussian", "heavy") or not free:
            rest = (noise._replace(heavy=form == "heavy" and place == 0) for place, noise in enumerate(free))
            return (Part(fmpq(1), centre, (*normal, *rest)),)
        frame = Part(fmpq(1), centre, tuple(free))
        atoms = (_skewed if form == "skewed" else _symmetric)([noise.variance for noise in free], rng)
        return tuple(Part(probability, frame.at(amounts), normal) for probability, amounts in atoms if probability)


def _coupled(group: list[_Unit], sign: int, rng: Random) -> list[Noise]:
    """The units' noises, each in part made of an earlier unit's. Every unit keeps its covariance."""
    noises = list(group[0].noises)
    in_order, strength = rng.random() < 0.5, rng.choice((1, 1, -1, fmpq(1, 2)))
    for unit in group[1:]:
        partners = list(range(len(noises))) if in_order else rng.sample(range(len(noises)), len(noises))
        for noise, place in zip(unit.noises, partners, strict=False):
            partner = noises[place]
            ratio = noise.variance / partner.variance
            slope = sign * strength / scale_of(1 / ratio)
            shared = {variable: load * slope for variable, load in noise.loads.items()}
            noises[place] = partner._replace(loads={**partner.loads, **shared})
            if rest := noise.variance - slope**2 * partner.variance:
                noises.append(noise._replace(variance=rest))
        noises.extend(unit.noises[len(partners) :])
    return noises


Atoms = list[tuple[Number, list[tuple[int, Number]]]]


def _skewed(variances: list[Number], rng: Random) -> Atoms:
    """Uncorrelated scalars on the fewest points: each either jumps and ends the walk, or steps back and goes on."""
    atoms: Atoms = []
    left, path = fmpq(1), []
    for place, variance in enumerate(variances):
        jump = scale_of(variance) * rng.choice((1, 1, -1, 2, -2, 3, 12))
        stay = left * jump**2 / (jump**2 + variance * left)
        atoms.append((left - stay, [*path, (place, jump / left)]))
        left, path = stay, [*path, (place, -variance / jump)]
    return [*atoms, (left, path)]


def _symmetric(variances: list[Number], rng: Random) -> Atoms:
    """Uncorrelated scalars of which at most one is not zero, and whose signs can each be flipped."""
    reach = rng.choice((1, 1, 2, 10))
    atoms: Atoms = []
    for place, variance in enumerate(variances):
        amount = scale_of(variance * len(variances)) * reach
        atoms += [(variance / amount**2 / 2, [(place, sign * amount)]) for sign in (1, -1)]
    return [*atoms, (1 - sum(probability for probability, _ in atoms), [])]


def draw_points(part: Part, rng: Random, reach: int = 1) -> tuple[Point, Point]:
    """A simple point that the symbols can take, and one near it that lies on no special set."""
    scales = [scale_of(noise.variance) for noise in part.noises]
    amounts = [scale * rng.choice((-2, -1, 1, 2)) * reach for scale in scales]
    nearby = [a + scale * fmpq(rng.getrandbits(40) - 2**39, 2**42) for a, scale in zip(amounts, scales, strict=True)]
    return part.at(enumerate(amounts)), part.at(enumerate(nearby))
