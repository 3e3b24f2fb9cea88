"""Lean accepts what is exported, and rejects it once it is falsified. Each test compiles the library once."""

import json
import re
import shutil
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from random import Random

import pytest
from axiomatics.proofs import characterization, dunn_index, stopping_conditions

from axiomatics import check
from axiomatics.all_n.proving import derive
from axiomatics.all_n.reader import read
from axiomatics.catalog import CATALOG
from axiomatics.lean.developments import NotExportable
from axiomatics.lean.folders import Offer, write_folder
from axiomatics.lean.measures.claims import develop_axiom
from axiomatics.lean.measures.counterexamples import develop_counterexample
from axiomatics.lean.measures.definitions import LeanMeasure
from axiomatics.lean.running import STANDARD_AXIOMS, check_in_lean
from axiomatics.lean.scripts.theorems import develop_theorem
from axiomatics.logic import Proof
from axiomatics.system.loading import load_reference
from axiomatics.system.saving import load_results

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("lean"), reason="needs lean on the PATH")]

TESTS = Path(__file__).parent
BOTH = ("scale-invariance", "consistency")
TARGETS = [
    "dunn",
    *(name for name in CATALOG if name.startswith("generalized-dunn")),
    "mcclain-rao",
    "silhouette",
]
#: Between them they use each rule that the targets do not.
CLAIMS = {
    "scale-invariance": """c-index medoid-davies-bouldin weakest-link davies-bouldin xie-beni median_ratio
        running_dunn log_ratio neighbours""",
    "consistency": """c-index gamma weakest-link relative-margin-own masked_silhouette silhouette_by_cases
        median_ratio second_gap share_of_squares well_placed weighted_spread log_ratio affinity""",
    "non-negativity": "dunn",
}
SAVED = [
    "relative-margin-consistency-metric-n3",
    "calinski-harabasz-consistency-positive-n5",
    "medoid-silhouette-isomorphism-invariance-positive-n3",
    "gamma-non-negativity-positive-n3",
    "dunn-coarsening-preferring-positive-n4",
    "c-index-refinement-preferring-positive-n4",
]
#: Between them they use sums, least members, the order of ties, counting, and both kinds of definition.
BY_PRINCIPLES = {
    "every_range": characterization.every_antichain_is_a_range,
    "k_rule": stopping_conditions.k_rule_exists,
    "dunn_exists": dunn_index.index_exists,
}


def candidate(name):
    return CATALOG.get(name) or load_reference(f"{TESTS / 'candidates' / 'for_lean.py'}:{name}")


def proved(name, axiom):
    claim = derive(candidate(name), axiom).certificate
    return Offer((name, axiom), "", develop_axiom(LeanMeasure(claim.formula, claim.better), axiom))


def refuted(result):
    measure = candidate(result.candidate)
    given = LeanMeasure(read(measure).formula, measure.better), result.axiom, result.domain, result.witness
    return Offer((result.candidate, result.axiom, "refuted"), "", develop_counterexample(*given))


def saved(stem):
    return refuted(*load_results(TESTS.parent / "counterexamples" / f"{stem}.json"))


def at_random():
    """Whatever the export accepts of random formulas. Each file also has Lean compute a score."""
    maker = load_reference(f"{TESTS / 'candidates' / 'formulas.py'}:FormulaMaker")
    for seed in count():
        measure = LeanMeasure(maker(Random(seed)).number([], 3), "higher")
        with suppress(NotExportable):
            if measure.score.reads_distances and measure.score.size < 200:
                yield Offer(("random", str(seed)), "", develop_axiom(measure, BOTH[seed % 2]))


def forge(folder, source, name, *changes):
    """A copy of a theorem's file under another name, with each pattern replaced once."""
    text = (folder / f"{source}.lean").read_text().replace(source, name)
    for pattern, new in changes:
        text, found = re.subn(pattern, new, text, count=1, flags=re.DOTALL)
        assert found, pattern
    (folder / f"{name}.lean").write_text(text)


def test_measures_and_counterexamples(tmp_path):
    offers = [proved(name, axiom) for name in TARGETS for axiom in BOTH]
    offers += [proved(name, axiom) for axiom, names in CLAIMS.items() for name in names.split()]
    offers += [*map(saved, SAVED), *islice(at_random(), 8)]
    offers.append(refuted(*check(candidate("plain_gap"), "scale-invariance", n=3)))
    write_folder(tmp_path, offers)
    checks = check_in_lean(tmp_path)
    assert len(TARGETS) == 10 and len(checks) == len(offers)
    assert {check.file.name: check.reason for check in checks if check.reason} == {}
    assert {axiom for check in checks for axiom in check.axioms} == STANDARD_AXIOMS


def test_scripts(cli, tmp_path):
    scripts = ["forcing", "antichain-range", "impossibility", "refinement-impossibility"]
    assert cli("prove", *scripts, "--lean", "out").returncode == 0
    write_folder(
        tmp_path / "out",
        [Offer((name,), "", develop_theorem(x(Proof()))) for name, x in BY_PRINCIPLES.items()],
    )
    forge(tmp_path / "out", "impossibility_positive", "not_rich", (r"Clustering\.Rich f →", "True →"))
    done = cli("verify", "out", "--lean", "--json")
    statuses = {Path(x["file"]).stem: x["status"] for x in json.loads(done.stdout)["results"]}
    genuine = [f"{name.replace('-', '_')}_{domain}" for name in scripts for domain in ("positive", "metric")]
    genuine += BY_PRINCIPLES
    assert (done.returncode, statuses) == (1, {**dict.fromkeys(genuine, "checked"), "not_rich": "failed"})


def test_forgeries(tmp_path):
    write_folder(tmp_path, [proved("dunn", "consistency"), saved(SAVED[0])])
    proof, example = "dunn_consistency", "relative_margin_consistency_refuted"
    flip, whole_proof = (r"better := \.higher", "better := .lower"), r"theorem proved : statement := by.*"
    by = "theorem proved : statement :="
    unchecked = (
        "set_option debug.skipKernelTC true in\nrun_meta Lean.addDecl (.thmDecl { name := `unchecked.proved, "
        "levelParams := [], type := .const `unchecked.statement [], value := .const `True.intro [] })"
    )
    forgeries = {
        "flipped": (proof, [flip], "line"),
        "other_formula": (proof, [(r"p\.label j = b", "p.label j = c")], "line"),
        "other_witness": (example, [(r"\[\[0, 2, 3\],\s+\[2,", "[[0, 1, 3], [1,")], "decide"),
        "no_transformation": (example, [("before after", "after before")], "'ok'"),
        "left_out": (proof, [flip, (whole_proof, f"{by} sorry")], "sorry"),
        "hushed": (proof, [flip, (whole_proof, f"set_option warn.sorry false\n{by} sorry")], "sorryAx"),
        "assumed": (proof, [flip, (whole_proof, f"axiom it : statement\n{by} it")], "assumed.it"),
        "spare_axiom": (proof, [("#print", "axiom spare : False\n#print")], "spare_axiom.spare"),
        "compiled": (example, [(r"decide \+kernel", "native_decide")], "more than Lean's standard axioms"),
        "other_theorem": (proof, [flip, (whole_proof, "theorem proved : True := trivial")], "has no theorem"),
        "unchecked": (proof, [flip, ("import", "import Lean\nimport"), (whole_proof, unchecked)], "compiled"),
    }  # fmt: skip
    for name, (source, changes, _) in forgeries.items():
        forge(tmp_path, source, name, *changes)
    reasons = {check.file.stem: check.reason for check in check_in_lean(tmp_path)}
    assert reasons.pop(proof) == reasons.pop(example) == ""
    assert {
        name: reasons[name] for name, (*_, words) in forgeries.items() if words not in reasons[name]
    } == {}
