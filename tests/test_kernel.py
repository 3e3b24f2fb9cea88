"""The kernel proves only what is true, and nothing else can make a Theorem."""

import copy
import math
import pickle
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

import axiomatics
from axiomatics import Distances, InputError, Partition, Verdict, clustering, measure, partitions
from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    POINT,
    POSITIVE,
    REAL,
    RENAMING,
    SUBSET,
    all_pairs,
    axiom,
    conforms,
    exists,
    forall,
    functions,
    implies,
    member,
    refines,
    renamed,
    restricted,
    same_order,
    size,
    together,
    transformation,
    trivial,
)
from axiomatics.axioms.evaluation import evaluator
from axiomatics.axioms.terms import Term, substitute
from axiomatics.catalog.functions import single_linkage
from axiomatics.kernel.rules import Source
from axiomatics.logic import FALSE, Kernel, Proof, StepFailed, Theorem, cases, f, literal, ratio, same
from axiomatics.replay.runner import CandidateRunner


def var(sort, name):
    return Term("var", sort, value=name)


def outcome(step, *args, **options):
    try:
        step(*args, **options)
    except StepFailed as failure:
        return failure.decision.verdict
    return Verdict.PROVED


def test_a_theorem_cannot_be_made_copied_or_changed():
    real = Kernel().follows(~FALSE)
    for forge in (Theorem, lambda: copy.copy(real), lambda: pickle.loads(pickle.dumps(real))):
        with pytest.raises(TypeError):
            forge()
    with pytest.raises(TypeError):
        type("Forged", (Theorem,), {})
    with pytest.raises(AttributeError):
        real.formula = FALSE
    for forged in (object.__new__(Theorem), FALSE):
        with pytest.raises(InputError, match="that the kernel made"):
            Kernel().follows(FALSE, [forged])


def test_only_the_kernel_names_its_private_constructor():
    sources = Path(axiomatics.__file__).parent.rglob("*.py")
    named = [path.name for path in sources if re.search(r"\b(_theorem|_PROVED)\b", path.read_text())]
    assert named == ["rules.py"]


def test_no_assumption_drops_out():
    proof = Proof()
    outside = proof.kernel.outside(Source.CHECK, "a claim", FALSE)
    anything = proof.have(forall(REAL, lambda x: x < x), outside)
    assert [str(a) for a in proof.instance(anything, 1).assumes] == ["check: a claim"]
    with pytest.raises(InputError, match="cannot be discharged"):
        proof.discharge(outside, anything)
    with pytest.raises(InputError, match="sympy, check or replay"):
        proof.kernel.outside(Source.AXIOM, "richness", FALSE)
    one, other = proof.suppose(FALSE), proof.suppose(FALSE)
    assert len(proof.discharge(one, other).assumes) == 1


def test_a_label_cannot_hide_what_is_assumed():
    @axiom(of="functions", name="richness")
    def impostor(f):
        return FALSE

    proof = Proof()
    assert str(proof.assume(impostor).assumes[0]) == "richness: contradiction"
    assert "contradiction" in str(proof.assume(FALSE, "n ≥ 2").assumes[0])
    assert proof.assume(functions.richness).formula.args[0] is functions.richness.formula


@pytest.mark.parametrize("other", [Proof(4), Proof(), Proof(3, "metric")])
def test_a_theorem_stays_in_its_setting(other):
    with pytest.raises(InputError, match="another number of points"):
        other.have(FALSE, Proof(3).assume(FALSE))


def test_what_is_obtained_is_not_arbitrary():
    proof = Proof()
    goal = forall(POSITIVE, lambda x: x > 1)
    proof.fix(goal, "x")
    _, large = proof.obtain(proof.have(exists(POSITIVE, lambda x: x > 1), witness=[2]), "x")
    assert outcome(proof.conclude, goal, large) is Verdict.REFUTED


def test_an_instance_needs_a_value_of_the_right_kind():
    proof, d = Proof(3, "metric"), var(DISTANCE, "d")
    invariant = proof.assume(functions.scale_invariance)
    assert "0 < -1 →" in repr(proof.instance(invariant, d, -1))
    for bad in ((1, 1, 5), (1, 1, 1, 1, 1, 1), restricted(d, literal((0, 1), SUBSET))):
        with pytest.raises(InputError, match="is not a distance function"):
            proof.instance(invariant, bad, 2)


@pytest.mark.parametrize("n", [None, 3])
@pytest.mark.parametrize("domain", ["positive", "metric"])
def test_a_definition_must_be_a_distance_function(n, domain):
    proof, p = Proof(n, domain), var(PARTITION, "p")
    x, _ = proof.points("x")

    def defined(entry):
        return outcome(proof.distance, "d", entry) is Verdict.PROVED

    assert defined(lambda i, j: cases((together(p, i, j), 1), otherwise=5))
    assert not defined(lambda i, j: cases((together(p, i, j), 0), otherwise=1))
    assert not defined(lambda i, j: cases((i == x, 2), otherwise=1))
    assert defined(lambda i, j: cases((together(p, i, j), 5), otherwise=1)) == (domain == "positive")
    assert outcome(proof.partition, "q", lambda i, j: (i == j) | (i == x) | (j == x)) is Verdict.REFUTED


def test_all_n_means_more_than_the_small_ones():
    at_most_two = forall(POINT, POINT, POINT, lambda i, j, k: (i == j) | (j == k) | (i == k))
    assert outcome(Proof(2).have, at_most_two) is Verdict.PROVED
    assert outcome(Proof().have, at_most_two) is Verdict.REFUTED


def test_nothing_follows_from_dividing_by_zero():
    x = var(REAL, "x")
    assert outcome(Proof().have, ratio(x, x) == 1) is not Verdict.PROVED
    assert "x ≠ 0 →" in repr(Proof().algebra(forall(REAL, lambda x: ratio(x, x) == 1)))


def test_a_time_out_is_unknown():
    proof = Proof(9, seconds=0.01)
    points = [var(POINT, f"x{i}") for i in range(10)]
    pigeonhole = FALSE
    for position, x in enumerate(points):
        for y in points[:position]:
            pigeonhole |= x == y
    assert outcome(proof.have, pigeonhole) is Verdict.UNKNOWN


def test_a_countermodel_satisfies_the_premises_and_not_the_claim():
    proof, d, e, p = Proof(3), var(DISTANCE, "d"), var(DISTANCE, "e"), var(PARTITION, "p")
    with pytest.raises(StepFailed) as failure:
        proof.have(transformation(e, d, p), proof.suppose(transformation(d, e, p)))
    values, oracle = dict(failure.value.decision.countermodel.values), CandidateRunner(single_linkage)
    assert evaluator(transformation(d, e, p) & ~transformation(e, d, p), 3, oracle)(values)


def test_a_step_says_when_it_has_not_opened_an_axiom():
    proof, d = Proof(), var(DISTANCE, "d")
    with pytest.raises(StepFailed) as failure:
        proof.have(f(2 * d) == f(d), proof.assume(functions.scale_invariance))
    assert "instance" in failure.value.decision.reason


def test_a_band_holds_everything_strictly():
    proof, d, e, x = Proof(), var(DISTANCE, "d"), var(DISTANCE, "e"), var(POSITIVE, "x")
    a, b, inside = proof.band("a", "b", d, e, x, 3)
    claim = all_pairs(lambda i, j: (a < d[i, j]) & (e[i, j] < b)) & (a < x) & (b > 3)
    assert [assumption.source for assumption in proof.have(claim, inside).assumes] == [Source.FINITENESS]


def test_a_rounded_or_random_result_is_no_fact():
    rounded = measure("higher")(lambda d, clusters: math.log(d[0, 2]))
    erratic = clustering(lambda d: [random.randrange(2) for _ in d])
    with pytest.raises(InputError, match="rounds its score"):
        Proof(3).replay(rounded, (1, 2, 3), "0,1|2")
    with pytest.raises(InputError, match="random"):
        Proof(3).replay(erratic, (1, 2, 3))


def test_check_cannot_be_quoted_against_its_verdict():
    assert outcome(Proof(3).holds, "single-linkage", "richness") is Verdict.REFUTED
    assert outcome(Proof(3).fails, "single-linkage", "consistency") is Verdict.REFUTED


NAMES = {
    "d": DISTANCE,
    "e": DISTANCE,
    "p": PARTITION,
    "q": PARTITION,
    "r": RENAMING,
    "s": SUBSET,
    "a": POSITIVE,
}
VARIABLES = [var(sort, name) for name, sort in NAMES.items()]


def random_formula(rng, depth=2):
    d, e, p, q, r, s, a = VARIABLES

    def distance():
        return rng.choice([d, e, a * d, renamed(e, r)])

    def partition():
        return rng.choice([p, q, renamed(p, r), renamed(q, r)])

    if depth:
        x, y = random_formula(rng, depth - 1), random_formula(rng, depth - 1)
        return rng.choice([x & y, x | y, implies(x, y), ~x, x == y])
    u, v, w = distance(), distance(), partition()
    return rng.choice(
        [
            refines(partition(), w),
            partition() == w,
            trivial(w),
            size(w) <= a,
            transformation(u, v, w),
            conforms(u, w, a, 2),
            same_order(u, v),
            exists(POINT, lambda i: forall(POINT, lambda j: u[i, j] <= v[i, j])),
            all_pairs(lambda i, j: implies(member(i, s) & together(w, i, j), member(j, s))),
        ]
    )


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_the_solver_agrees_with_exact_evaluation(solver):
    """Concrete values are put in directly, or given by hypotheses. Only the true side may follow."""
    rng = random.Random(0)
    for _ in range(25):
        formula, proof = random_formula(rng), Proof(3, solver=solver)
        values = [
            *(Distances(rng.choices((1, 2, 3), k=3)) for _ in range(2)),
            *rng.choices(list(partitions(3)), k=2),
            tuple(rng.sample(range(3), 3)),
            tuple(sorted(rng.sample(range(3), 2))),
            Fraction(rng.choice((1, 2, 4)), 2),
        ]
        truth = evaluator(formula, 3, CandidateRunner(single_linkage))(dict(zip(VARIABLES, values)))
        true, false = (formula, ~formula) if truth else (~formula, formula)
        given = {
            x: Term("const", REAL, value=value) if x.sort is POSITIVE else literal(value, x.sort)
            for x, value in zip(VARIABLES, values)
        }
        hypotheses = [proof.suppose(same(x, value)) for x, value in given.items()]
        assert outcome(proof.have, substitute(true, given)) is Verdict.PROVED
        assert outcome(proof.have, substitute(false, given)) is Verdict.REFUTED
        assert outcome(proof.have, false, *hypotheses) is Verdict.REFUTED


def test_a_case_split_lists_every_partition():
    proof, p = Proof(3), var(PARTITION, "p")
    listed = [case.args[1].value for case in proof.split(p).formula.args]
    assert len(set(listed)) == 5 and Partition.parse("0,2|1") in listed
    with pytest.raises(InputError, match="fixed n"):
        Proof().split(p)
