"""What `prove` reports is what was checked: its conclusion, scope, assumptions, warnings and derivation."""

import json
import random

import numpy as np
import pytest
from axiomatics.proofs import characterization, derived_measures, linkage, weak_consistency
from axiomatics.proofs.impossibility import impossibility
from axiomatics.proofs.refinement_impossibility import refinement_impossibility

from axiomatics import Distances, InputError, Partition, Verdict, axioms, check, clustering, measure
from axiomatics.axioms import (
    COUNT,
    DISTANCE,
    PARTITION,
    POINT,
    POSITIVE,
    REAL,
    axiom,
    definition,
    exists,
    forall,
    functions,
    implies,
    measures,
)
from axiomatics.axioms.spelling import Notation, written
from axiomatics.axioms.terms import Op, Term, free_variables, structure
from axiomatics.catalog.functions import single_linkage, single_linkage_threshold
from axiomatics.catalog.measures import dunn, mcclain_rao
from axiomatics.exploring import explore
from axiomatics.kernel import deciding
from axiomatics.kernel.rules import Kernel, Rule
from axiomatics.logic import (
    FALSE,
    Proof,
    StepFailed,
    Symbol,
    about,
    cases,
    check_again,
    f,
    literal,
    m,
    prove,
    ratio,
    satisfies,
    stated,
    sum_over_points,
    walk,
)
from axiomatics.logic.hypotheses import CONTRADICTORY, IMPOSSIBLE

HEADER = """from axiomatics.axioms import *
from axiomatics.logic import *
CONSTANT = forall(DISTANCE, DISTANCE, lambda d, e: f(d) == f(e))
TRUISM = forall(POSITIVE, lambda x: x > 0)
TWO = exists(POINT, POINT, lambda a, b: a != b)
def apart(*x): return all_of(a != b for k, a in enumerate(x) for b in x[:k])
FOUR = exists(POINT, POINT, POINT, POINT, lambda a, b, c, d: apart(d, b, a, c))
"""


@pytest.fixture
def script(tmp_path):
    def write(body, name="mine.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(HEADER + body)
        return tmp_path / name

    return write


@pytest.fixture
def one(script):
    def run(line, options=""):
        (result,) = prove(script(f'@theorem({options})\ndef claim(proof):\n    "Words."\n    {line}\n'))
        return result.theorems[0]

    return run


@pytest.mark.parametrize(
    ("line", "options", "reason"),
    [
        ("return proof.have(CONSTANT, proof.suppose(CONSTANT))", "", "still supposes ∀ d, e"),
        (
            "proof.suppose(TWO); return proof.have(TWO, proof.suppose(FALSE))",
            "",
            "still supposes contradiction",
        ),
        ("return proof.collect()", "", "claims nothing"),
        ("return proof.collect(proof.collect(), proof.have(~FALSE))", "", "claims nothing"),
        ("return proof.have(all_pairs(lambda i, j: all_of([])))", "", "claims nothing"),
        ("return proof.holds('single-linkage')", "n=3", "say which axioms"),
        ("return proof.assume('consistency')", "goal=CONSTANT", "but it returns consistency"),
        ("return proof.assume('richness')", "goal='consistency'", "but it returns richness"),
        ("return proof.have(TWO, proof.assume(FOUR))", "goal=FALSE", "the goal of claim is contradiction"),
        ("return proof.algebra(TRUISM)", "goal=forall(REAL, lambda x: x > 0)", "is ∀ x ∈ ℝ: 0 < x, but"),
        (
            "return proof.algebra(TRUISM)",
            "goal=lambda n: TWO if n == 3 else TRUISM, n=range(2, 4)",
            "goal of",
        ),
    ],
)
def test_what_proves_nothing_or_something_else_is_an_error(one, line, options, reason):
    found = one(line, options)
    assert found.verdict is Verdict.ERROR and any(reason in x.failure.reason for x in found.runs if x.failure)


def test_a_goal_is_met_up_to_the_names_of_variables(one):
    assert one("return proof.algebra(TRUISM)", "goal=forall(POSITIVE, lambda y: 0 < y)").verdict == "proved"


def test_a_discharged_supposition_is_not_discharged_again():
    proof, goal = Proof(), forall(POSITIVE, lambda x: exists(REAL, lambda y: y < x))
    (x,) = proof.fix(goal, "x")
    large = proof.suppose(x > 1)
    proof.discharge(large, large)
    assert proof.conclude(goal, proof.have(exists(REAL, lambda y: y < x), witness=[0])).assumes == ()


def test_no_theorem_vanishes_with_its_name(script):
    false, true = (f"@theorem()\ndef lemma(proof):\n    return proof.have({x})\n" for x in ("FALSE", "TWO"))
    with pytest.raises(InputError, match="two theorems named lemma, at lines 8 and 11"):
        prove(script(false + true))
    assert prove(script(false + "lemma = 1\n", "other.py"))[0].verdict is Verdict.REFUTED
    both = prove(script(false, "v1/same.py"), script(true, "v2/same.py"), n=2)
    assert [(x.name, x.verdict) for x in both] == [("same", "refuted"), ("same~2", "proved")]


def test_a_decorator_without_parentheses_is_explained(script):
    with pytest.raises(InputError, match="with parentheses"):
        prove(script("@theorem\ndef claim(proof):\n    pass\n"))


def test_the_conclusion_comes_before_the_docstring(cli, script):
    path = script('@theorem()\ndef claim(proof):\n    "All is constant."\n    return proof.algebra(TRUISM)\n')
    text = cli("prove", path).stdout
    assert text.index("∀ x > 0: 0 < x") < text.index("not checked: All is constant.")


@pytest.mark.parametrize(
    ("line", "scope"),
    [
        ("return proof.have(TWO | CONSTANT, proof.points('a', 'b')[-1])", "all n"),
        ("return proof.have(TWO, proof.points(*'abcd')[-1])", "all n ≥ 4"),
        ("return proof.have(TWO, proof.points(*'abc')[-1], proof.points(*'abcdefg')[-1])", "all n ≥ 7"),
        ("return proof.have(TWO, proof.assume(FOUR))", "all n ≥ 4"),
        ("return proof.have(TWO, proof.assume(axiom('functions')(lambda f: FOUR)))", "all n ≥ 4"),
        ("h = proof.assume(exists(PARTITION, lambda p: ~trivial(p)))\n"
         "    return proof.have(TWO, proof.obtain(h, 'p')[1])", "all n ≥ 3"),
    ],
)  # fmt: skip
def test_the_scope_says_how_many_points_are_assumed(one, line, scope):
    found = one(line)
    assert (found.verdict, found.scope, found.warnings) == ("proved", scope, [])


@pytest.mark.parametrize(
    ("line", "options", "warning"),
    [
        ("return proof.have(CONSTANT, proof.assume(forall(POINT, lambda i: i != i)))", "", CONTRADICTORY),
        ("return proof.have(TWO, proof.assume(CONSTANT), proof.assume(~CONSTANT))", "", CONTRADICTORY),
        ("return proof.collect(proof.algebra(TRUISM), proof.assume(~TRUISM))", "", CONTRADICTORY),
        ("return proof.have(CONSTANT, proof.assume(FOUR))", "n=3", CONTRADICTORY),
        ("return proof.collect(*map(proof.assume, ['richness', 'consistency', 'scale-invariance']))", "",
         CONTRADICTORY),
        ("h = proof.assume(forall(REAL, lambda x: x != 1))\n"
         "    return proof.have(CONSTANT, proof.instance(h, 1))", "", CONTRADICTORY),
        ("return proof.assume('consistency')", "", "among the assumptions"),
        ("return proof.have(implies(TWO & ~TWO, CONSTANT))", "", "hypotheses contradict each other"),
        ("return proof.have(~FOUR | TWO, proof.assume(~FOUR))", "", "cannot hold at n = 4"),
    ],
)  # fmt: skip
def test_a_theorem_that_says_nothing_is_proved_with_a_warning(one, line, options, warning):
    found = one(line, options)
    assert found.verdict is Verdict.PROVED and len(found.warnings) == 1 and warning in found.warnings[0]


def test_a_contradiction_that_is_the_point_gets_no_warning(one):
    assert one("return proof.have(FALSE, proof.assume(CONSTANT), proof.assume(~CONSTANT))").warnings == []


def test_the_axioms_that_are_warned_of_are_shown_contradictory():
    shown = [
        impossibility(Proof()),
        refinement_impossibility(Proof()),
        weak_consistency.not_on_two_points(Proof(2)),
        derived_measures.refinement_preferring_is_not_rich(Proof()),
        derived_measures.coarsening_preferring_is_not_rich(Proof()),
    ]
    for proved, (listed, first, last) in zip(shown, IMPOSSIBLE, strict=True):
        assert {a.formula.value for a in proved.assumes if a.built_in} == set(listed)
        assert proved.setting.n == last and (last or f"n ≥ {first}" in [a.label for a in proved.assumes])


# Printing


def test_a_bound_variable_hides_no_other():
    def has_other(i):
        return exists(POINT, lambda j: j != i)

    def output(d):
        return f(d)

    assert written(forall(POINT, lambda j: has_other(j))) == "∀ j ∈ points: ∃ j′ ∈ points: j′ ≠ j"
    assert written(forall(DISTANCE, lambda f: axioms.trivial(output(f)))).endswith("trivial(f(f′))")


def test_a_name_of_the_users_does_not_read_as_the_built_in():
    @definition
    def refines(p, q):
        return p == p

    @axiom(of="functions")
    def richness(f):
        return forall(DISTANCE, lambda d: f(d) == f(d))

    @measure("higher", name="dunn")
    def constant(d, clusters):
        return 1

    assert written(forall(PARTITION, lambda p: refines(p, p))).endswith("refines′(p, q) means p = p")
    assert written(stated(richness)).startswith("richness′(f), where richness′(f) means (∀ d")
    text = Proof().notation.explained(satisfies(constant, measures.richness))
    assert text.startswith("richness(dunn′), where dunn′ is the code at test_proof_claims.py:")


def test_formulas_that_differ_in_one_respect_print_differently():
    rich, zero, one = stated(functions.richness), literal(0), literal(1)
    formulas = [
        *(forall(sort, lambda x: x >= 1) for sort in (REAL, POSITIVE, COUNT)),
        *(forall(sort, lambda x: x == x) for sort in (REAL, POINT, PARTITION)),
        *(rich, stated(measures.richness), about(single_linkage, rich)),
        about(single_linkage.with_params(k=3), rich),
        *(zero != one, cases(otherwise=0) != 1, ratio(1, 2) > 0, cases(otherwise=0.5) > 0),
        forall(DISTANCE, lambda d: f(d, f.k) == f(d)),
        forall(DISTANCE, lambda d: f(d) == f(d)),
    ]
    assert len(set(map(written, formulas))) == len(formulas)


def random_term(rng, numbers, depth):
    """A number or a formula, over few names, so that a printer which loses anything makes two alike."""

    def number(depth):
        if depth <= 0:
            return rng.choice([*numbers, cases(otherwise=rng.choice([1, -1, 0.5]))])
        a, b = number(depth - 1), number(depth - 2)
        chosen = cases((a < b, a), otherwise=b)
        return rng.choice(
            [a, -a, a + b, a - b, a * b, b * a, ratio(a, b), chosen, sum_over_points(lambda x: a)]
        )

    if depth <= 0:
        return number(rng.randrange(3)) < number(0)
    x = Term(Op.VAR, rng.choice([REAL, POSITIVE]), value="x")
    a, b = random_term(rng, numbers, depth - 1), random_term(rng, numbers, depth - 2)
    bound = Term(
        rng.choice([Op.FORALL, Op.EXISTS]), a.sort, (random_term(rng, [*numbers, x], depth - 1),), (x,)
    )
    return rng.choice([a, ~a, a & b, a | b, implies(a, b), implies(b, a), a == b, bound, bound])


def test_random_formulas_print_alike_only_if_they_are_the_same():
    rng, notation, seen = random.Random(0), Notation(), {}
    numbers = [Term(Op.VAR, REAL, value="x"), Symbol("x", REAL)()]
    for _ in range(1500):
        formula = random_term(rng, numbers, rng.randrange(3))
        assert seen.setdefault(notation(formula), structure(formula)) == structure(formula)
    assert 500 < len(seen) < 1400


# Facts from outside


def test_holds_carries_the_notes_of_check(one):
    assert "where defined" in one("return proof.holds('gamma', 'consistency')", "n=3").notes[0]
    assert "every function" in one("return proof.holds('ratio-cut', 'locality')", "n=2").notes[0]


def test_holds_for_every_n_takes_a_general_proof_and_assumes_three_points(one):
    found = one("return proof.holds('dunn', 'consistency')")
    assert (found.verdict, found.scope) == ("proved", "all n ≥ 3")
    assert found.assumes[-1] == "check: dunn satisfies consistency for all n ≥ 3"
    assert one("return proof.holds('relative-margin', 'consistency')").verdict is Verdict.REFUTED


@pytest.mark.slow
def test_a_proof_at_small_n_is_not_quoted_for_every_n():
    @measure("higher")
    def late(d, clusters):
        return d[0, 1] if len(d) > 500 else 1

    Proof(3).holds(late, "scale-invariance")
    with pytest.raises(StepFailed, match="unknown"):
        Proof(seconds=2).holds(late, "scale-invariance")


def test_a_verdict_on_tie_free_inputs_is_not_quoted_for_all():
    with pytest.raises(InputError, match="tie-free"):
        Proof(3).holds(single_linkage.confined(tie_free=True, where_defined=False), "isomorphism-invariance")


def test_a_replay_is_what_the_untouched_function_gives():
    @clustering
    def by_sum(d):
        return [0, 0, 1] if d[0, 1] + d[0, 2] <= d[1, 2] else [0, 1, 1]

    assert "[0,1|2]" in repr(Proof(3).replay(by_sum, (1, 2, 3)))
    with pytest.raises(InputError, match="a replay shows nothing"):
        Proof(3).replay(by_sum, (0.1, 0.2, 0.3))


def test_a_replay_of_a_tie_in_argsort_is_the_real_output_or_none():
    @clustering
    def closest(d):
        i, j = np.triu_indices(len(d), 1)
        t = np.argsort(d[i, j])[0]
        return [0 if x in (i[t], j[t]) else x + 1 for x in range(len(d))]

    d = Distances((4, 4, 1, 1, 3, 4))
    try:
        replayed = Proof(4).replay(closest, d).formula.args[1].value
    except InputError as error:
        assert "a replay shows nothing" in str(error)
    else:
        assert replayed == Partition(closest(np.array(d.matrix, dtype=float)))


# Derivations


@pytest.mark.parametrize(
    "argument", [impossibility, characterization.every_antichain_is_a_range, linkage.components_exist]
)
def test_a_derivation_can_be_walked_and_checked_again_by_the_other_solver(argument):
    proved = argument(Proof())
    steps = walk(proved)
    assert steps[-1] is proved
    assert all(set(step.derivation.premises) <= set(steps[:place]) for place, step in enumerate(steps))
    again = check_again(proved, "cvc5")
    assert structure(again.formula) == structure(proved.formula) and not set(walk(again)) & set(steps)
    assert list(map(str, again.assumes)) == list(map(str, proved.assumes))


def test_checking_again_notices_a_step_that_the_first_solver_got_wrong(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(deciding, "start", lambda *args, **options: lambda script: "unsat")
        wrong = Proof().have(FALSE)
    with pytest.raises(StepFailed):
        check_again(wrong)


#: Each is false of its candidate, and true if that candidate is read in the place of the other.
STRAYING = [
    (single_linkage, lambda g: forall(DISTANCE, lambda d: g(d) == about(single_linkage_threshold, f(d)))),
    (dunn, lambda g: forall(DISTANCE, PARTITION, lambda d, p: ~(g(d, p) < about(mcclain_rao, m(d, p))))),
    (dunn, lambda g: f.k == 2),
]


@pytest.mark.parametrize(("candidate", "claim"), STRAYING)
def test_an_axiom_that_mentions_other_code_can_be_assumed_but_not_checked(candidate, claim):
    straying = axiom(of=f"{candidate.kind}s", name="straying")(claim)
    assert Proof().assume(straying).formula.args[0] is straying.formula
    for use in (
        lambda: Proof(3).holds(candidate, straying),
        lambda: Proof(3).fails(candidate, straying),
        lambda: check(candidate, straying, 3),
        lambda: explore(straying, n=3),
    ):
        with pytest.raises(InputError, match=r"straying mentions .* can speak only of"):
            use()


def test_an_axiom_with_a_variable_from_outside_is_spelt_out():
    every = forall(REAL, lambda r: stated(axiom(of="functions", name="small")(lambda g: r < 1)))
    instances = [Kernel().instantiation(every, [value]).formula.args[1] for value in (0, 2)]
    assert list(map(written, instances)) == ["0 < 1", "2 < 1"]


def test_a_score_under_a_quantifier_does_not_take_its_variable_out():
    def indicator(d):
        return cases((exists(PARTITION, lambda q: m(d, q) > 0), 1), otherwise=2)

    goal, proof = forall(DISTANCE, lambda d: indicator(d) > 0), Proof()
    proof.fix(goal, "d")
    assert not free_variables(proof.conclude(goal).formula)


def test_each_rule_is_a_method_of_the_kernel():
    assert set(Rule) == {name for name, x in vars(Kernel).items() if callable(x) and not name.startswith("_")}


def test_a_derivation_is_exported(cli, tmp_path):
    assert cli("prove", "forcing", "--derivations", "out").returncode == 0
    saved = json.loads((tmp_path / "out" / "forcing.all-n.positive.json").read_text())
    assert (saved["format"], saved["n"], saved["assumes"][0]) == (1, None, "consistency")
    assert saved["steps"][-1]["formula"] == "∀ d ∈ distances: ∃ a, b > 0: a < b ∧ forces(a, b, f(d))"
    assert all(premise < step["step"] for step in saved["steps"] for premise in step["premises"])
    assert {"assume", "choice", "finiteness", "follows"} <= {step["rule"] for step in saved["steps"]}
