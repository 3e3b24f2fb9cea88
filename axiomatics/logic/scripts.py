"""Proof scripts: finding them, and running each theorem in a process that can be ended."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.registry import BUILT_IN
from axiomatics.axioms.spelling import Notation, written
from axiomatics.axioms.terms import Sort, Term, expect, free_variables, structure
from axiomatics.core.display import Displayed
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.kinds import Kind
from axiomatics.core.verdicts import Verdict
from axiomatics.kernel.proof_terms import stated
from axiomatics.kernel.rules import Setting, Source, StepFailed, Theorem
from axiomatics.logic.deduction import Step
from axiomatics.logic.hypotheses import is_empty, review
from axiomatics.logic.outcomes import Failure, Run, ScriptResult, ScriptResults, TheoremResult
from axiomatics.logic.proof import Proof
from axiomatics.logic.references import borrows_a_name, named_axiom
from axiomatics.solvers.backends import Solver, start
from axiomatics.system.loading import load_file, load_reference
from axiomatics.workers import Lost, checkpoint, run_tasks

#: The most points over which a proof is written out.
LARGEST_N = 60
#: Seconds for one theorem at one n.
TIMEOUT = 60.0


#: A formula, an axiom to be proved of f or m, or a function from n to a formula.
Goal = Term | Axiom | Callable[[Any], Term]
#: Makes plain data of a theorem's derivation.
Export = Callable[[Theorem], Any]

_MARKED = "__theorems__"


@dataclass(frozen=True, eq=False)
class Argument:
    """A function that proves one theorem. Call it with a Proof to use that theorem as a lemma."""

    write: Callable[[Proof], Theorem]
    n: int | range | None
    least: int
    domains: tuple[Domain, ...]
    figure: Displayed | str | None = None
    goal: Goal | None = None

    @property
    def name(self) -> str:
        return self.write.__name__.replace("_", "-")

    def __call__(self, proof: Proof) -> Theorem:
        goal = self.goal(proof.n) if callable(self.goal) else self.goal
        goal = stated(goal) if isinstance(goal, Axiom) else goal if goal is None else expect(goal, Sort.TRUTH)
        outer, proof.goal = proof.goal, goal
        try:
            proved = self.write(proof)
        finally:
            proof.goal = outer
        if goal is not None and isinstance(proved, Theorem) and structure(proved.formula) != structure(goal):
            raise InputError(
                f"the goal of {self.name} is {proof.notation(goal)}, "
                f"but it returns {proof.notation(proved.formula)}"
            )
        return proved

    def sizes(self, asked: Sequence[int] | None) -> list[int | None]:
        if isinstance(self.n, int):
            return [self.n]
        if asked is None:
            return [None] if self.n is None else list(self.n)
        return [n for n in asked if n >= self.least]


def theorem(
    *bare: object,
    goal: Goal | str | None = None,
    n: int | range | None = None,
    least: int = 2,
    metrics: bool = False,
    figure: Displayed | str | None = None,
) -> Callable[[Callable[[Proof], Theorem]], Argument]:
    """Mark a function that takes a Proof and returns a Theorem. It is an error if that is not the `goal`.

    It is proved for every n at once, or at each n of a range, or at one n. `--n` replaces the first two,
    from `least` or the range's start upwards. With `metrics` it is proved again among metrics. A `figure`
    illustrates the argument in notes and with `--figure`, and is no part of the proof.
    """
    if bare:
        raise InputError("write @theorem() with parentheses, and name its options, as in goal=FALSE")
    if not (n is None or isinstance(n, int) or (isinstance(n, range) and n)):
        raise InputError(f"a theorem's n is a number or a range that is not empty, not {n!r}")
    domains = (Domain.POSITIVE, Domain.METRIC) if metrics else (Domain.POSITIVE,)
    claim = named_axiom(goal) if isinstance(goal, str) else goal

    def mark(write: Callable[[Proof], Theorem]) -> Argument:
        argument = Argument(write, n, min(n) if isinstance(n, range) else least, domains, figure, claim)
        # The file that is being run keeps a list, so that a theorem is not lost with its name.
        frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
        for frame in islice((x for x in frames if x.f_code.co_name == "<module>"), 1):
            frame.f_globals.setdefault(_MARKED, []).append(argument)
        return argument

    return mark


def shipped() -> dict[str, Path]:
    """The scripts that come with the package, by name."""
    folder = Path(import_module("axiomatics.proofs").__path__[0])
    return {_name(path): path for path in sorted(folder.glob("[!_]*.py"))}


def _name(path: Path) -> str:
    return path.stem.replace("_", "-")


def _plain(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _summary(thing: object) -> str:
    return " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())


def _load(reference: str | Path) -> tuple[Path, str, dict[str, Argument]]:
    path, (script, _, wanted) = Path(reference), _plain(str(reference)).rpartition(":")
    if script in shipped():
        path, _, found = _load(script)
        if wanted not in found:
            raise unknown_name(f"theorem of {script}", wanted, found)
        return path, _summary(found[wanted].write), {wanted: found[wanted]}
    if path.suffix.lower() != ".py" and ":" in str(reference):
        if not isinstance(one := load_reference(str(reference)), Argument):
            raise InputError(f"{reference} is no theorem. Mark the function with @theorem().")
        return Path(one.write.__code__.co_filename), _summary(one.write), {one.name: one}
    if path.suffix.lower() != ".py":
        if (name := _plain(str(reference))) not in shipped():
            raise unknown_name("proof", str(reference), shipped())
        path = shipped()[name]
    module = load_file(path)
    marked: list[Argument] = vars(module).get(_MARKED, [])
    if not marked:
        raise InputError(f"{path} proves nothing. Mark a function that returns a theorem with @theorem().")
    variables = {x: name.replace("_", "-") for name, x in vars(module).items() if isinstance(x, Argument)}
    arguments: dict[str, Argument] = {}
    for argument in marked:
        shared = sum(other.name == argument.name for other in marked) > 1
        name = variables.get(argument, argument.name) if shared else argument.name
        if (first := arguments.setdefault(name, argument)) is not argument:
            lines = " and ".join(str(x.write.__code__.co_firstlineno) for x in (first, argument))
            raise InputError(
                f"{path} has two theorems named {argument.write.__name__}, at lines {lines}. Rename one."
            )
    return path, _summary(module) or _summary(marked[0].write), arguments


def prove(
    *scripts: str | Path,
    n: int | Iterable[int] | None = None,
    solver: Solver | str = Solver.Z3,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
    update: Callable[[int, int], None] = lambda done, total: None,
    exports: Mapping[str, Export] | None = None,
) -> ScriptResults:
    """Run scripts, given by name or as paths; with none, all that ship.

    `update` is told the progress. `Run.exports` has what each of `exports` made of the theorem.
    """
    asked = None if n is None else [n] if isinstance(n, int) else list(islice(n, LARGEST_N))
    if asked is not None and not (asked and all(2 <= size <= LARGEST_N for size in asked)):
        raise InputError(f"a proof is written out over 2 to {LARGEST_N} points. Leave out n for every n.")
    if solver not in tuple(Solver):
        raise unknown_name("solver", solver, Solver)
    if not 0 < timeout <= 1e6:
        raise InputError(f"the time limit is a positive number of seconds up to a million, not {timeout}")
    start(Solver(solver), timeout)  # Refuse a missing solver once, and import it before forking.

    loaded = [_load(reference) for reference in dict.fromkeys(scripts or shipped())]
    plan = [
        (argument, Setting(size, domain), path)
        for path, _, arguments in loaded
        for argument in arguments.values()
        for size in argument.sizes(asked)
        for domain in argument.domains
    ]
    runs: dict[int, Run] = {}
    tasks = [partial(_run, *entry, Solver(solver), timeout, exports or {}) for entry in plan]
    for position, outcome in run_tasks(tasks, limit=timeout, jobs=jobs):
        runs[position] = _lost(outcome, plan[position][1], timeout) if isinstance(outcome, Lost) else outcome
        update(len(runs), len(plan))

    def result(name: str, argument: Argument) -> TheoremResult:
        own = tuple(runs[position] for position, entry in enumerate(plan) if entry[0] is argument)
        return TheoremResult(name, _summary(argument.write), own, argument.figure)

    names = _distinct([_name(path) for path, _, _ in loaded])
    return ScriptResults(
        ScriptResult(name, text, tuple(map(result, found, found.values())))
        for name, (_, text, found) in zip(names, loaded)
    )


def _distinct(names: Sequence[str]) -> list[str]:
    """Files of one name in two folders must not share a heading, or overwrite each other's exports."""
    return [name + f"~{names[:i].count(name) + 1}" * (name in names[:i]) for i, name in enumerate(names)]


def _lost(lost: Lost, setting: Setting, timeout: float) -> Run:
    steps, place = lost.last or ((), "")
    reason = f"not finished within {timeout:g} s. Raise --timeout" if lost.timed_out else "the process died"
    return Run(setting, Verdict.UNKNOWN, tuple(steps), failure=Failure(place, reason))


def _run(
    argument: Argument,
    setting: Setting,
    path: Path,
    solver: Solver,
    seconds: float,
    exports: Mapping[str, Export],
) -> Run:
    places: dict[int, str] = {}

    def watch(steps: Sequence[Step], place: str) -> None:
        places[len(proof.kernel.scripts)] = place
        checkpoint((steps, place))

    proof = Proof(setting.n, setting.domain, solver, seconds, watch)
    try:
        proved = finished(argument(proof), setting)
    except (Exception, SystemExit) as error:
        verdict = error.decision.verdict if isinstance(error, StepFailed) else Verdict.ERROR
        return Run(
            setting, verdict, tuple(proof.steps), failure=_failure(error, argument, path, proof.notation)
        )
    least, warnings = review(proved, solver)
    return Run(
        setting,
        Verdict.PROVED,
        tuple(proof.steps),
        proof.notation.explained(proved.formula),
        assumptions_of(proved, proof.notation),
        tuple((places.get(i, path.name), text) for i, text in enumerate(proof.kernel.scripts)),
        least=least,
        where=tuple(proof.notation.meanings([proved.formula])),
        warnings=tuple(warnings),
        notes=tuple(proof.notes),
        exports={name: export(proved) for name, export in exports.items()},
    )


def assumptions_of(proved: Theorem, notation: Notation | None = None) -> tuple[str, ...]:
    """As text, with the axioms first. A name that both kinds have is that for functions, unless marked."""
    notation = notation or Notation(borrows_a_name)
    ordered = sorted(proved.assumes, key=lambda assumption: list(Source).index(assumption.source))
    axioms = [a.formula.value for a in ordered if a.source is Source.AXIOM and a.formula is not None]
    shared = [x for x in axioms if x.kind is Kind.MEASURE and x.name in BUILT_IN[Kind.FUNCTION]]
    # Beside an axiom that only measures have, and none for functions, the kind is plain.
    plain = len(shared) < len(axioms) and all(x.kind is Kind.MEASURE for x in axioms)
    marked = [] if plain else [x for x in shared if x in BUILT_IN[Kind.MEASURE].values()]
    texts = (
        f"{a.label}(m)" if axiom in marked else a.shown(notation) for a, axiom in zip_longest(ordered, axioms)
    )
    return tuple(dict.fromkeys(texts))


def finished(proved: object, setting: Setting) -> Theorem:
    """The script's result, if it is a theorem of this setting that stands by itself."""
    if not isinstance(proved, Theorem):
        raise InputError("the function must return a theorem, such as the result of its last step")
    if proved.setting != setting:
        raise InputError("the function returns a theorem about another n or another domain")
    for assumption in proved.assumes:
        has_names = assumption.formula is not None and free_variables(assumption.formula)
        if has_names or assumption.source is Source.SUPPOSITION:
            raise InputError(
                f"the theorem still supposes {assumption.text}. Use conclude or discharge, "
                "or assume for a closed hypothesis that is to stay."
            )
    if names := sorted(str(variable.value) for variable in free_variables(proved.formula)):
        raise InputError(f"the theorem mentions {', '.join(names)}, named inside its proof. Use conclude.")
    if is_empty(proved.formula):
        raise InputError(f"the conclusion is empty: {written(proved.formula)} claims nothing")
    return proved


def _failure(error: BaseException, argument: Argument, path: Path, written: Notation) -> Failure:
    folders = (path.resolve().parent, Path(import_module("axiomatics.proofs").__path__[0]).resolve())
    stack = traceback.extract_tb(error.__traceback__)
    frames = [f for f in stack if Path(f.filename) == path or Path(f.filename).parent in folders]
    line = frames[-1].lineno if frames else argument.write.__code__.co_firstlineno
    place = f"{Path(frames[-1].filename).name if frames else path.name}:{line}"
    if not isinstance(error, StepFailed):
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return Failure(place, cause)
    model = error.decision.countermodel
    if model is None:
        return Failure(place, error.decision.reason, written(error.claim))
    values = tuple((written(term), value) for term, value in model.values)
    return Failure(place, error.decision.reason, written(error.claim), model.n, values)
