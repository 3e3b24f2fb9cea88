"""Proof scripts: finding them, and running each theorem in a process that can be ended."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path

from axiomatics.axioms.spelling import written
from axiomatics.axioms.terms import free_variables
from axiomatics.core.display import Displayed
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.verdicts import Verdict
from axiomatics.kernel.rules import Setting, Source, StepFailed, Theorem
from axiomatics.logic.outcomes import Failure, Run, ScriptResult, ScriptResults, TheoremResult
from axiomatics.logic.proof import Proof, Step
from axiomatics.solvers.backends import Solver, start
from axiomatics.system.loading import load_file
from axiomatics.workers import Lost, checkpoint, run_tasks

#: The most points over which a proof is written out.
LARGEST_N = 60
#: Seconds for one theorem at one n.
TIMEOUT = 60.0


@dataclass(frozen=True)
class Argument:
    """A function that proves one theorem. Call it with a Proof to use that theorem as a lemma."""

    write: Callable[[Proof], Theorem]
    n: int | range | None
    least: int
    domains: tuple[Domain, ...]
    figure: Displayed | str | None = None

    def __call__(self, proof: Proof) -> Theorem:
        return self.write(proof)

    def sizes(self, asked: Sequence[int] | None) -> list[int | None]:
        if isinstance(self.n, int):
            return [self.n]
        if asked is None:
            return [None] if self.n is None else list(self.n)
        return [n for n in asked if n >= self.least]


def theorem(
    *,
    n: int | range | None = None,
    least: int = 2,
    metrics: bool = False,
    figure: Displayed | str | None = None,
) -> Callable[[Callable[[Proof], Theorem]], Argument]:
    """Mark a function that takes a Proof and returns a Theorem. Its docstring states the theorem.

    It is proved for every n at once, or at each n of a range, or at one n. `--n` replaces the first two,
    from `least` or the range's start upwards. With `metrics` it is proved again among metrics. A `figure`
    illustrates the argument in notes and with `--figure`, and is no part of the proof.
    """
    if not (n is None or isinstance(n, int) or (isinstance(n, range) and n)):
        raise InputError(f"a theorem's n is a number or a range that is not empty, not {n!r}")
    domains = (Domain.POSITIVE, Domain.METRIC) if metrics else (Domain.POSITIVE,)
    return lambda write: Argument(write, n, min(n) if isinstance(n, range) else least, domains, figure)


def shipped() -> dict[str, Path]:
    """The scripts that come with the package, by name."""
    folder = Path(import_module("axiomatics.proofs").__path__[0])
    return {_name(path): path for path in sorted(folder.glob("[!_]*.py"))}


def _name(path: Path) -> str:
    return path.stem.replace("_", "-")


def _summary(thing: object) -> str:
    return " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())


def _load(reference: str | Path) -> tuple[Path, str, list[Argument]]:
    path = Path(reference)
    if path.suffix.lower() != ".py":
        name = str(reference).strip().lower().replace("_", "-")
        if name not in shipped():
            raise unknown_name("proof", str(reference), shipped())
        path = shipped()[name]
    module = load_file(path)
    marked = dict.fromkeys(x for x in vars(module).values() if isinstance(x, Argument))
    arguments = [argument for argument in marked if argument.write.__module__ == module.__name__]
    if not arguments:
        raise InputError(f"{path} proves nothing. Mark a function that returns a theorem with @theorem().")
    return path, _summary(module) or _summary(arguments[0].write), arguments


def prove(
    *scripts: str | Path,
    n: int | Iterable[int] | None = None,
    solver: Solver | str = Solver.Z3,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
    update: Callable[[int, int], None] = lambda done, total: None,
) -> ScriptResults:
    """Run scripts, given by name or as paths; with none, all that ship. `update` is told the progress."""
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
        for argument in arguments
        for size in argument.sizes(asked)
        for domain in argument.domains
    ]
    runs: dict[int, Run] = {}
    tasks = [partial(_run, *entry, Solver(solver), timeout) for entry in plan]
    for position, outcome in run_tasks(tasks, limit=timeout, jobs=jobs):
        runs[position] = _lost(outcome, plan[position][1], timeout) if isinstance(outcome, Lost) else outcome
        update(len(runs), len(plan))

    def result(argument: Argument) -> TheoremResult:
        own = tuple(runs[position] for position, entry in enumerate(plan) if entry[0] is argument)
        name = argument.write.__name__.replace("_", "-")
        return TheoremResult(name, _summary(argument.write), own, argument.figure)

    return ScriptResults(
        ScriptResult(_name(path), text, tuple(map(result, found))) for path, text, found in loaded
    )


def _lost(lost: Lost, setting: Setting, timeout: float) -> Run:
    steps, place = lost.last or ((), "")
    reason = f"not finished within {timeout:g} s. Raise --timeout" if lost.timed_out else "the process died"
    return Run(setting, Verdict.UNKNOWN, tuple(steps), failure=Failure(place, reason))


def _run(argument: Argument, setting: Setting, path: Path, solver: Solver, seconds: float) -> Run:
    places: dict[int, str] = {}

    def watch(steps: Sequence[Step], place: str) -> None:
        places[len(proof.kernel.scripts)] = place
        checkpoint((steps, place))

    proof = Proof(setting.n, setting.domain, solver, seconds, watch)
    try:
        proved = finished(argument(proof), setting)
    except (Exception, SystemExit) as error:
        verdict = error.decision.verdict if isinstance(error, StepFailed) else Verdict.ERROR
        return Run(setting, verdict, tuple(proof.steps), failure=_failure(error, argument, path))
    files = tuple((places.get(i, path.name), text) for i, text in enumerate(proof.kernel.scripts))
    return Run(
        setting, Verdict.PROVED, tuple(proof.steps), written(proved.formula), assumptions_of(proved), files
    )


def assumptions_of(proved: Theorem) -> tuple[str, ...]:
    """As text, with the axioms first."""
    ordered = sorted(proved.assumes, key=lambda assumption: list(Source).index(assumption.source))
    return tuple(dict.fromkeys(map(str, ordered)))


def finished(proved: object, setting: Setting) -> Theorem:
    """The script's result, if it is a theorem of this setting that stands by itself."""
    if not isinstance(proved, Theorem):
        raise InputError("the function must return a theorem, such as the result of its last step")
    if proved.setting != setting:
        raise InputError("the function returns a theorem about another n or another domain")
    for assumption in proved.assumes:
        if assumption.formula is not None and free_variables(assumption.formula):
            raise InputError(f"the theorem still supposes {assumption.text}. Use conclude or discharge.")
    if names := sorted(str(variable.value) for variable in free_variables(proved.formula)):
        raise InputError(f"the theorem mentions {', '.join(names)}, named inside its proof. Use conclude.")
    return proved


def _failure(error: BaseException, argument: Argument, path: Path) -> Failure:
    folders = (path.resolve().parent, Path(import_module("axiomatics.proofs").__path__[0]).resolve())
    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).parent in folders]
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
