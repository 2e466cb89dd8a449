"""A prover gone mad: rules are called with whatever fits their parameters, and every fact they make must hold."""

from collections import Counter
from inspect import signature
from random import Random

import pytest
from support.kernel_bench import Bench
from support.kernel_model import models

from derivations.kernel import RULES, Exhausted, Fact, Kind, Poly, Refusal
from derivations.terms import ONE, Size

WORLDS = {
    "orders": [r"S \succ 0", r"T \succeq 0", "a > 0", r"b \neq 0", r"\det(A) \neq 0", r"u^\top v = 0"],
    "singular": [r"T \succeq 0", "T u = 0", r"X^\top X = I", "B^2 = 0", r"a \ge 0", "b < 0"],
    "diagonal": [r"S = \operatorname{diag}(s_1, \dots, s_n)", r"S \succeq 0", r"T = T^\top", "n > d", "a > 0"],
    "random": [r"z \sim N(u, S)", r"v \sim (0, I)", r"S \succ 0", r"b \sim N(0, 1)", r"b \perp v"],
}
TERMS = ["1", "a", "b", "u", "v", "z", "A", "B", "S", "T", "X", "Y", "M", "I_n", r"\operatorname{rank}(X)"]
SIZES = [ONE, Size.named("n"), Size.named("d")]
LONGEST = 20


class Madness:
    def __init__(self, givens, seed):
        self.bench, self.rng = Bench(givens), Random(seed)
        self.polys = list(map(self.bench.poly, TERMS))
        self.bench.session.prove = lambda kind, poly, hint: next(self._known(kind, poly), None)
        self.bench.session.simplify = lambda poly, index: None
        self.bench.session.suggest = lambda role, poly, hint: self.bench("pseudoinverse_letter", poly)
        self.makers = {
            "Fact": self.fact,
            "Fact | None": lambda: self.rng.choice([None, self.fact()]),
            "Poly": self.poly,
            "Size": lambda: self.rng.choice(SIZES),
            "str": lambda: self.rng.choice(list(self.bench.algebra.letters)),
            "bool": lambda: self.rng.random() < 0.5,
            "tuple[Fact, ...]": lambda: (self.fact(), self.fact()),
            "tuple[Poly, ...]": lambda: (self.poly(), self.poly())[: self.rng.randint(1, 2)],
            "tuple[Size, ...]": lambda: tuple(self.rng.choices(SIZES, k=2)),
            "tuple[tuple[Poly, Fact, Poly], ...]": lambda: ((self.poly(), self.fact(), self.poly()),),
        }
        sorts = {name: [p.annotation for p in signature(f).parameters.values()][1:] for name, f in RULES.items()}
        self.rules = {name: wanted for name, wanted in sorts.items() if wanted and set(wanted) <= set(self.makers)}
        del self.rules["condition"]

    def _known(self, kind, poly):
        return (fact for fact in self.bench.context._facts if (fact.kind, fact.poly) == (kind, poly))

    def fact(self):
        """Early ones are preferred, and no kind is rare."""
        kind, facts = self.rng.choice(list(Kind)), self.bench.context._facts
        facts = [fact for fact in facts if fact.kind is kind and _is_short(fact.poly)] or facts
        return facts[int(len(facts) * self.rng.random() ** 2)]

    def poly(self):
        left, right = self.rng.choices(self.polys, k=2)
        fits = left.is_scalar or left.cols == right.rows
        return self.rng.choice([left, left, left.T, left * right if fits else right])

    def call(self):
        name = self.rng.choice(list(self.rules))
        try:
            outcome = self.bench(name, *(self.makers[sort]() for sort in self.rules[name]))
        except (Refusal, Exhausted):
            return None
        for part in outcome if isinstance(outcome, tuple) else (outcome,):
            poly = self.bench.algebra.word(part) if isinstance(part, str) else part
            poly = poly.poly if isinstance(poly, Fact) and self.rng.random() < 0.1 else poly
            if isinstance(poly, Poly) and _is_short(poly) and not poly.is_zero:
                self.polys.append(poly)
        return name


def _is_short(poly):
    return sum(len(word) + len(repr(coefficient)) for word, coefficient in poly.terms.items()) <= LONGEST


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("world", WORLDS)
def test_random_calls_make_only_true_facts(world, seed):
    madness = Madness(WORLDS[world], seed)
    accepted = Counter(madness.call() for _ in range(500))
    assert len(accepted) >= 20
    assert "contradiction" not in accepted
    found = models(madness.bench.context, 3, seed, sizes=(1, 2, 3))
    assert found
    assert not any(model.false_facts() for model in found)
