"""The search for an impossibility theorem. It only proposes a script, and the kernel decides."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from math import inf
from time import monotonic

from axiomatics.axioms.language import Axiom
from axiomatics.core.errors import InputError
from axiomatics.exploring.cores import NoAnswer
from axiomatics.exploring.instances import Instances, Stage, TooManyInstances, stages
from axiomatics.exploring.narration import narrate
from axiomatics.exploring.question import Question, defined_somewhere
from axiomatics.kernel.rules import StepFailed
from axiomatics.logic.deduction import Step
from axiomatics.workers import checkpoint


@dataclass(frozen=True)
class Refutation:
    """A contradiction that the kernel accepted."""

    #: The axioms that it needs, by their places in the list that was given.
    core: tuple[int, ...]
    #: Whether it also needs that the measure is defined somewhere.
    needs_a_score: bool
    instances: int
    lines: tuple[str, ...]
    steps: tuple[Step, ...]
    assumes: tuple[str, ...]
    #: Whether the search ran to its end without each axiom of the core in turn, and failed.
    minimal: bool = False


@dataclass
class VainSearch:
    """What a search tried in vain."""

    stages: int = 0
    instances: int = 0
    #: Stages that were too large, or at which the solver gave up.
    unfinished: int = 0
    #: Clashes among the samples that the kernel did not confirm.
    rejected: int = 0
    timed_out: bool = False


class Depth(Enum):
    """How much of the search is made."""

    GLANCE = "the trivial partitions alone"
    BRIEF = "no chains of partitions"
    FULL = "every stage"

    def takes(self, stage: Stage) -> bool:
        if self is Depth.FULL or not any(stage.chains):
            return True
        return self is Depth.BRIEF and not stage.all_levels


def refute(
    axioms: Sequence[Axiom],
    question: Question,
    minimise: bool = True,
    depth: Depth = Depth.FULL,
    patience: float = inf,
) -> Refutation | VainSearch:
    """A proof that the axioms cannot hold together, cut down to those that it cannot do without.

    No new stage is begun after `patience` seconds, nor after the question's timeout once there is a proof.
    """
    planned = list(filter(depth.takes, stages(question.n)))
    everything = [*axioms, *[defined_somewhere] * question.kind.scores]

    def search(
        places: Sequence[int], deadline: float, first: bool = False
    ) -> tuple[Refutation | VainSearch, list[int]]:
        tried = VainSearch()
        for stage in planned:
            if monotonic() > deadline:
                return replace(tried, timed_out=True), []
            chosen = [everything[place] for place in places]
            try:
                instances = Instances(chosen, question, stage)
                tried.instances += instances.count
                if (core := instances.problem.core(list(instances.facts))) is not None:
                    script = narrate(instances, core, chosen)
                    used = [place for place in places if everything[place] in script.axioms]
                    own = tuple(place for place in used if place < len(axioms))
                    checked = script.check(question)
                    return Refutation(own, len(own) < len(used), len(core), script.lines, *checked), used
            except (TooManyInstances, NoAnswer):
                tried.unfinished += 1
            except (StepFailed, InputError):
                tried.rejected += 1
            tried.stages += 1
            if first:
                checkpoint(tried)
        return tried, []

    found, used = search(range(len(everything)), monotonic() + patience, first=True)
    if isinstance(found, VainSearch) or not minimise:
        return found
    deadline = monotonic() + question.timeout
    for spare in used[::-1]:
        checkpoint(found)
        if spare in used:
            smaller, fewer = search([place for place in used if place != spare], deadline)
            if isinstance(smaller, Refutation):
                found, used = smaller, fewer
            elif smaller.timed_out:
                return found
    return replace(found, minimal=True)
