"""What a faulty prover might hand to the kernel, or try to do around it."""

import copy
import dataclasses
import pickle

import pytest
from support.kernel_bench import Bench

from derivations import terms as t
from derivations.kernel import UNIT, Fact, Kind, Poly, Ratio, Refusal, Role, Theorem, functions, indices, meaning
from derivations.kernel.context import Sealed, rule
from derivations.terms import ONE, Size

N = Size.named("n")


@pytest.fixture(params=[Fact, Theorem])
def sealed(request):
    bench = Bench(["a > 0"], r"a \ge 0")
    return bench.fact("a > 0") if request.param is Fact else bench("conclusion")


def test_only_the_kernel_makes_one(sealed):
    for arguments in ((), (object(),)):
        with pytest.raises(TypeError, match="Only the kernel"):
            type(sealed)(*arguments, **vars(sealed))


def test_it_cannot_be_changed(sealed):
    for name in (*vars(sealed), "new"):
        with pytest.raises(AttributeError, match="immutable"):
            setattr(sealed, name, None)
        with pytest.raises(AttributeError, match="immutable"):
            delattr(sealed, name)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps, dataclasses.replace])
def test_it_cannot_be_copied(sealed, duplicate):
    with pytest.raises(TypeError):
        duplicate(sealed)


@pytest.mark.parametrize("base", [Fact, Theorem, Sealed])
def test_it_cannot_be_subclassed(base):
    with pytest.raises(TypeError, match="subclassed"):

        class Forged(base):
            pass


def test_no_rule_can_be_added():
    with pytest.raises(TypeError, match="Only the kernel"):
        rule(lambda context: None)


def test_a_polynomial_cannot_be_changed():
    poly = Bench().poly("A")
    with pytest.raises(AttributeError):
        poly.rows = ONE
    with pytest.raises(TypeError):
        poly.terms[""] = UNIT


def test_a_float_is_no_coefficient():
    for make in (Ratio, Ratio.number):
        with pytest.raises(TypeError):
            make(0.5)


@pytest.mark.parametrize(
    "shortcut",
    [
        lambda b: functions.root(b.context, b.poly("A")),
        lambda b: indices.take_as_diagonal(b.context, b.poly("A")),
        lambda b: meaning.Evaluation(b.context, True).of(b.term("1 / a")),
    ],
)
def test_the_helpers_of_the_rules_do_nothing_by_themselves(shortcut):
    bench = Bench()
    bench.poly("a A")
    with pytest.raises(TypeError, match="only its rules"):
        shortcut(bench)
    assert not (bench.context._facts or bench.context._diagonals)


class Lookalike:
    def __init__(self, kind, poly):
        self.kind, self.poly, self.is_order, self.number, self.basis = kind, poly, True, 0, 0


FORGERIES = {
    "another proof's fact": lambda b: ("trace", Bench(["a > 0"]).fact("a > 0")),
    "a lookalike of a fact": lambda b: ("trace", Lookalike(Kind.POSITIVE, b.poly("A"))),
    "a list": lambda b: ("addition", [b("multiple_of_identity", b.poly("1"))]),
    "a word of another shape": lambda b: ("determinant", Poly(b.algebra, N, N, b.poly("X").terms)),
    "a word whose shapes disagree": lambda b: ("determinant", Poly(b.algebra, N, N, {b.name("X") + b.name("A"): UNIT})),
    "a scalar left in a word": lambda b: ("determinant", Poly(b.algebra, ONE, ONE, {b.name("a"): UNIT})),
    "an unknown letter": lambda b: ("determinant", Poly(b.algebra, N, N, {"?": UNIT})),
    "an unknown name": lambda b: ("isotropy", "?"),
    "an unknown atom": lambda b: ("determinant", b.algebra.scalar(Ratio.atom(15))),
    "a plain number": lambda b: ("determinant", Poly(b.algebra, N, N, {"": 1})),
    "an empty matrix": lambda b: ("multiple_of_identity", b.algebra.identity(Size())),
    "an open size": lambda b: ("value", t.IdentityMatrix(None)),
    "an unknown dimension": lambda b: ("value", b.term("a") ** t.Dim("k")),
    "a folded term": lambda b: ("value", t.Named("H", b.term("A"))),
    "a reserved name": lambda b: ("value", t.Variable("\0" + "0", ONE, ONE)),
}


@pytest.mark.parametrize("forge", FORGERIES.values(), ids=FORGERIES)
def test_a_malformed_argument_is_refused(forge):
    bench = Bench(["a > 0"])
    call = forge(bench)
    with pytest.raises(Refusal):
        bench(*call)


def test_a_certificate_cannot_divide_by_what_may_be_zero():
    bench = Bench(["(a - b) X = 0"], "X = 0")
    reciprocal, zero = bench.algebra.scalar(UNIT / bench.poly("a - b").ratio), bench.fact("(a - b) X = 0")
    with pytest.raises(Refusal, match="denominator"):
        bench("combination", zero.poly.rows, zero.poly.cols, ((reciprocal, zero, bench.poly("1")),))


def test_a_tampered_certificate_proves_another_equation_than_the_claim():
    bench = Bench(["A B = I"], "A B S = S")
    zero, one = bench.fact("A B = I"), bench.poly("1")

    def concluded(right):
        certificate = bench("combination", N, N, ((one, zero, bench.poly(right)),))
        bench.session.prove = lambda *question: certificate
        return bench("conclusion")

    assert concluded("S").statement is bench.statement
    for tampered in ("2 S", "-S", r"S^\top", "T"):
        with pytest.raises(Refusal, match="something else"):
            concluded(tampered)


def _some_fact(bench):
    return bench("multiple_of_identity", bench.poly("1"))


# The question, the wrong answer to it, and a claim that would follow.
LIES = [
    ("prove", lambda b, kind, poly, hint: _some_fact(b), "a > 0"),
    ("prove", lambda b, kind, poly, hint: Lookalike(kind, poly), "a > 0"),
    ("prove", lambda b, kind, poly, hint: poly, "a > 0"),
    ("prove", lambda b, kind, poly, hint: b("congruence", _some_fact(b), b.poly("a")), "a^2 > 0"),
    ("prove", lambda b, kind, poly, hint: _some_fact(b), "1 = 0"),
    ("simplify", lambda b, poly, index: b("congruence", _some_fact(b), b.poly("a")), r"\det(a^2) = 0"),
    ("suggest", lambda b, role, poly, hint: poly, "A^{-1} = A"),
    ("suggest", lambda b, role, poly, hint: poly.T, r"X^+ = X^\top"),
    ("suggest", lambda b, role, poly, hint: b.poly("a"), r"\sqrt{a^2} = a"),
    ("suggest", lambda b, role, poly, hint: poly, r"\sqrt{a^2} = a^2"),
    ("solve", lambda b, matrix, target: target.scaled(Ratio.number(0)), r"\min_a (a^2 + a) = 0"),
]


@pytest.mark.parametrize(("question", "answer", "claim"), LIES, ids=[claim for *_, claim in LIES])
def test_a_wrong_answer_of_the_oracle_is_refused(question, answer, claim):
    bench = Bench((), claim)
    setattr(bench.session, question, lambda *asked: answer(bench, *asked))
    with pytest.raises(Refusal):
        bench("conclusion")


def test_a_letter_for_an_inverse_keeps_its_condition():
    bench = Bench(["A B = 0"], "B = A^{-1} - A^{-1}")
    bench("condition", True)
    assert bench.algebra.find(Role.INVERSE, bench.poly("A"))
    assert [str(condition.term) for condition in bench("conclusion").conditions] == ["A^{-1}"]
