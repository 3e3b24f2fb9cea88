"""What `explore` shows: a proof, a witness, or what was tried; and the map that a sweep draws."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from axiomatics.axioms.language import Axiom
from axiomatics.checking.emptiness import emptiness
from axiomatics.core.results import Result
from axiomatics.core.verdicts import Verdict
from axiomatics.exploring.api import Exploration
from axiomatics.exploring.maps import Map
from axiomatics.exploring.question import Question, mentions_k
from axiomatics.exploring.refuting import Refutation, VainSearch
from axiomatics.exploring.saving import listed, statement
from axiomatics.exploring.witnesses import Entrant, holds
from axiomatics.reports.document import (
    Block,
    Heading,
    Items,
    Paragraph,
    Report,
    Span,
    Table,
    Text,
    verdict_span,
)
from axiomatics.reports.theorems import step_list
from axiomatics.system.saving import result_json, to_json


def _names(axioms: Sequence[Axiom]) -> list[str]:
    return [axiom.name for axiom in axioms]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _setting_data(axioms: Sequence[Axiom], question: Question) -> dict[str, Any]:
    k = {} if question.kind.scores else {"k": question.k}
    return {"axioms": _names(axioms), "for": f"{question.kind}s", "n": question.n, **k}


def _witness_data(witness: Entrant) -> dict[str, Any]:
    return {"witness": witness.reference, "params": {name: to_json(x) for name, x in witness.params.items()}}


def _settings(witness: Entrant) -> list[str]:
    return [f"{name}={str(x).lower() if isinstance(x, bool) else x}" for name, x in witness.params.items()]


def _witness_name(witness: Entrant) -> Span:
    settings = ", ".join(_settings(witness))
    return Span(witness.candidate.name + f" ({settings})" * bool(settings), "code")


def _saved(paths: Sequence[Path]) -> Iterator[Block]:
    if len(paths) == 1:
        yield Paragraph(
            ["Saved. Run it with ", Span(shlex.join(["axiomatics", "prove", str(paths[0])]), "code")]
        )
    elif paths:
        yield Paragraph(f"{len(paths)} proof scripts are saved in {paths[0].parent}.")


def exploration_report(found: Exploration, typed: Sequence[str], saved: Sequence[Path]) -> Report:
    """`typed` are the axioms as the user named them."""
    data = {"verdict": found.verdict, **_setting_data(found.axioms, found.question)}
    if found.refutation:
        steps = [f"{step.word} {step.text}".strip() for step in found.refutation.steps]
        data |= {"core": _names(found.core), "minimal": found.refutation.minimal}
        data |= {"assumes": list(found.refutation.assumes), "proof": steps, "saved": list(map(str, saved))}
        blocks = [*_proof(found, found.refutation), *_saved(saved)]
    elif found.witness:
        data |= _witness_data(found.witness)
        data["results"] = [result_json(result) for _, result in sorted(found.results.items())]
        blocks = list(_witnessed(found, found.witness, typed))
    else:
        obstacles = {name: _obstacle(found.axioms, row) for name, row in found.tried.items()}
        data["reason"] = f"{_searched(found.failure)} No candidate was proved to satisfy all the axioms."
        data["tried"] = {"search": asdict(found.failure), "candidates": obstacles, "family": found.proposals}
        blocks = list(_attempts(found, obstacles))
    return Report(data, blocks, [found.verdict])


def _proof(found: Exploration, proof: Refutation) -> Iterator[Block]:
    claim = statement(found.core, found.question)
    yield Paragraph([verdict_span("impossible"), f": {claim[0].lower()}{claim[1:]}"])
    if spare := [axiom for axiom in found.axioms if axiom not in found.core]:
        yield Paragraph(f"The proof does not need {listed(spare)}.")
    yield step_list(proof.steps)
    cut = "The search found no proof from fewer axioms."
    cut = cut if proof.minimal else "Time ran out before it was known whether fewer axioms would do."
    yield Paragraph(f"The kernel has checked every step, for all real distances. {cut} The proof assumes:")
    yield Items(proof.assumes)


def _witnessed(found: Exploration, witness: Entrant, typed: Sequence[str]) -> Iterator[Block]:
    n = found.question.n
    yield Paragraph(
        [
            verdict_span("possible"),
            f": on {n} points, ",
            _witness_name(witness),
            f" satisfies {listed(found.axioms)}.",
        ]
    )
    if witness.candidate.summary:
        yield Paragraph(witness.candidate.summary)

    def row(result: Result) -> list[Text]:
        remarks = (
            result.notes if result.verdict is Verdict.PROVED else [f"It holds vacuously. {result.reason}"]
        )
        return [result.axiom, verdict_span(result.verdict), " ".join(remarks)]

    rows = [row(result) for _, result in sorted(found.results.items())]
    width = 3 if any(cells[2] for cells in rows) else 2
    yield Table(["axiom", "by check", "remark"][:width], [cells[:width] for cells in rows])
    for name, results in found.tried.items():
        yield Paragraph(f"{name} was passed over ({_obstacle(found.axioms, results)}).")
    options = [word for name in typed for word in ("--axiom", name)]
    options += [word for setting in _settings(witness) for word in ("--param", setting)]
    command = shlex.join(
        ["axiomatics", "check", witness.reference, *witness.options, "--n", str(n), *options]
    )
    yield Paragraph(["To check it again: ", Span(command, "code")])


def _obstacle(axioms: Sequence[Axiom], row: dict[int, Result]) -> str:
    ranked = (Verdict.ERROR, Verdict.REFUTED, Verdict.UNKNOWN, Verdict.NOT_APPLICABLE)
    failed = min(
        (x for x in row.values() if not holds(x)), key=lambda x: ranked.index(x.verdict), default=None
    )
    if failed is None:
        return "it has no parameter k" if any(map(mentions_k, axioms)) else "its process died"
    return f"{failed.axiom}: {failed.verdict}" + f" ({failed.reason})" * (failed.verdict is Verdict.ERROR)


def _searched(failure: VainSearch) -> str:
    text = f"No contradiction was proved from {_counted(failure.instances, 'instance')} of the axioms"
    text += f", in {_counted(failure.stages, 'stage')}."
    if failure.unfinished:
        text += f" {_counted(failure.unfinished, 'stage')} proved too large."
    if failure.rejected:
        text += f" The kernel did not confirm {_counted(failure.rejected, 'proposed proof')}."
    return text + " The search then ran out of time." * failure.timed_out


def _attempts(found: Exploration, obstacles: dict[str, str]) -> Iterator[Block]:
    question = found.question
    claim = f": whether some {question.subject} on {question.n} points satisfies {listed(found.axioms)}."
    yield Paragraph([verdict_span("unknown"), claim])
    yield Paragraph(f"{_searched(found.failure)} That does not make them possible, which takes a witness:")
    yield Table(["candidate", "what stands in the way"], list(map(list, obstacles.items())))
    members = _counted(found.proposals, "member")
    yield Paragraph(
        f"z3 proposed {members} of the parametrised family, and none was proved to satisfy them all. "
        "Offer your own code with --candidate, or try a smaller --n or a longer --timeout."
    )


def map_report(found: Map, saved: Sequence[Path]) -> Report:
    data = {
        **_setting_data(found.axioms, found.question),
        "counts": found.counts,
        "implications": [_names(pair) for pair in found.implications],
        "impossible": [
            {"axioms": _names(x.axioms), "core": _names(x.core), "minimal": x.minimal}
            for x in found.impossible
        ],
        "possible": [
            {
                "axioms": _names(x.axioms),
                **_witness_data(x.witness),
                "implied": _names(x.implied),
                "maximal": x.maximal,
            }
            for x in found.possible
        ],
        "open": list(map(_names, found.least_open)),
        "greatest_open": list(map(_names, found.greatest_open)),
        "saved": list(map(str, saved)),
    }
    return Report(
        data, [*map_blocks(found), *_saved(saved)], [x for x, count in found.counts.items() if count]
    )


def map_blocks(found: Map) -> Iterator[Block]:
    question, counts = found.question, found.counts

    def spelt(axioms: Sequence[Axiom]) -> str:
        return ", ".join(_names(axioms)) or "none"

    def lacking(axioms: Sequence[Axiom]) -> str:
        """A large set is easier to read by what it lacks."""
        others = [axiom for axiom in found.axioms if axiom not in axioms]
        return (
            spelt(axioms) if len(others) >= len(axioms) else f"all but {spelt(others)}" if others else "all"
        )

    with_k = f", with k = {question.k}" * any(map(mentions_k, found.axioms))
    yield Paragraph(
        f"Of the {sum(counts.values()):,} sets of {len(found.axioms)} axioms for a {question.subject} on "
        f"{question.n} points{with_k}, {counts['impossible']:,} are impossible, {counts['possible']:,} are "
        f"possible and {counts['unknown']:,} are open. The axioms are {listed(found.axioms)}."
    )
    for axiom in found.axioms:
        if reason := emptiness(axiom, question.n, question.k):
            yield Paragraph(f"Here {axiom.name} says nothing. {reason}")
    if found.implications:
        yield Heading("Implications")
        premises = dict.fromkeys(a for a, _ in found.implications)
        rows = [[a.name, spelt([b for x, b in found.implications if x is a])] for a in premises]
        yield Table(["axiom", "implies"], rows)
    if found.impossible:
        yield Heading("Minimal impossible sets")
        proofs: list[list[Text]] = [
            [
                spelt(x.axioms) + " (?)" * (not x.minimal),
                _counted(x.refutation.instances, "instance")
                if x.core == x.axioms
                else f"implies {spelt(x.core)}",
            ]
            for x in sorted(found.impossible, key=lambda x: x.core != x.axioms)
        ]
        yield Table(["axioms", "proof"], proofs)
    yield Heading("Maximal possible sets")
    witnesses: list[list[Text]] = [
        [lacking(x.axioms) + " (?)" * (not x.maximal), _witness_name(x.witness)] for x in found.possible
    ]
    yield Table(["axioms", "witness"], witnesses)
    if found.least_open:
        yield Heading("Open")
        yield Paragraph(
            "A set marked (?) above is next to an open set, so it may not stay minimal or maximal. "
            "Every open set contains one of these:"
        )
        yield Items(list(map(spelt, found.least_open)))
        yield Paragraph("It also lies within one of these:")
        yield Items(list(map(lacking, found.greatest_open)))
