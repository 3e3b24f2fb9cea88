"""Why a result is unknown, and what could change that."""

import linecache
from pathlib import Path

from axiomatics.core.undecorated import Clusterer
from axiomatics.replay.runner import CandidateRunner
from axiomatics.symbolic.paths import NotFollowed

#: Advice for an obstacle, by words in its description.
_REMEDIES = {
    "hashes": "For a proof, keep distances out of sets and dictionary keys: use their places instead.",
    "into text": "For a proof, take out the line that formats a distance.",
    "to an integer": "For a proof, do not round distances: compare them with thresholds instead.",
    "rounds a": "For a proof, do not round distances or the score.",
    "np.argsort": "For a proof, pass kind='stable' to np.argsort.",
    "catches an exception": "For a proof, test for the case with `if` instead of catching it.",
    "branches on the distances": "For a proof, give the loop a bound that does not depend on the distances.",
    "may fail on": "For a proof, return None where the formula has no value.",
    "source is missing": "For a proof, save the function in a file and check it from there.",
    "with `is`": "For a proof, compare the values with ==.",
}
_REWRITE = "For a proof, write that step with the calls that the manual lists in docs/followed.md."
_SEARCH = "A larger --n or another --seed may find a counterexample."


def located(obstacle: NotFollowed) -> str:
    """The obstacle as a clause, with its file, its line and the code there."""
    if obstacle.site is None:
        return f"it {obstacle}"
    file, line = obstacle.site
    code = linecache.getline(file, line).strip()
    quoted = f" (`{code if len(code) <= 90 else code[:87] + '...'}`)" if code else ""
    return f"{Path(file).name}, line {line}{quoted} {obstacle}"


def why_unknown(
    runner: CandidateRunner, hindrance: str, limit: float | None, dim: int | None
) -> tuple[str, str]:
    """The cause and the advice. `limit` is the time limit, if that was reached and more time could help."""
    obstacle, candidate = runner.obstacle, runner.candidate
    if runner.erratic:
        cause = located(obstacle) if obstacle and obstacle.erratic else "it is random or keeps state"
        return (
            f"No answer of the code can be relied on: {cause}",
            "Make it a function of its arguments alone.",
        )
    if obstacle is not None and (
        isinstance(candidate, Clusterer)
        or (runner.inexact and not obstacle.site and str(obstacle).startswith("uses"))
    ):
        why = (
            f"The code is only run on floats, so no claim about all inputs can be proved of it: it {obstacle}"
        )
        return why, f"{_SEARCH} For a proof, write the method as a Python function."
    if obstacle is not None:
        remedy = next((advice for words, advice in _REMEDIES.items() if words in str(obstacle)), _REWRITE)
        return f"The code cannot be followed symbolically: {located(obstacle)}", f"{remedy} {_SEARCH}"
    if "coordinates" in hindrance and dim != 1:
        return f"Nothing was proved: {hindrance}", f"Try --dim 1, where much more can be decided. {_SEARCH}"
    if limit is not None:
        return f"The time limit of {limit:g} s was reached", "Try a longer --timeout or a smaller --n."
    return f"Nothing was proved: {hindrance}", "Try a smaller --n, or another --seed."
