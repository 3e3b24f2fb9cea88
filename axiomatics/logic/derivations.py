"""A theorem's derivation: checking it again, and writing it as data."""

from typing import Any

from axiomatics.axioms.spelling import Notation
from axiomatics.axioms.terms import Sort, Term, substitute
from axiomatics.core.verdicts import FORMAT
from axiomatics.kernel.principles import Abstraction
from axiomatics.kernel.rules import Kernel, Rule, Theorem, walk
from axiomatics.logic.references import borrows_a_name
from axiomatics.solvers.backends import Solver


def check_again(theorem: Theorem, solver: Solver | str = Solver.Z3, seconds: float = 20.0) -> Theorem:
    """The same theorem, from a new kernel that applies each rule again. The script is not run.

    A fact from sympy, `check` or a replay is not established again, and stays among the assumptions.
    """
    kernel = Kernel(theorem.setting, Solver(solver), seconds)
    again: dict[Theorem, Theorem] = {}
    names: dict[Term, Term] = {}

    def renamed(x: Any) -> Any:
        if isinstance(x, Abstraction):
            return Abstraction(x.variables, renamed(x.body))
        if type(x) is tuple:
            return tuple(map(renamed, x))
        return substitute(x, names) if isinstance(x, Term) else x

    for step in walk(theorem):
        rule, premises = step.derivation.rule, [again[premise] for premise in step.derivation.premises]
        arguments = renamed(step.derivation.arguments)
        if rule is Rule.CHOICE:
            old = step.derivation.arguments[1]
            new, again[step] = kernel.choice(arguments[0], [x.value for x in old])
            names.update(zip(old, new))
        elif rule is Rule.FOLLOWS:
            again[step] = kernel.follows(arguments[0], premises, any_n=arguments[1])
        else:
            again[step] = getattr(kernel, rule)(*premises, *arguments)
    return again[theorem]


def as_data(theorem: Theorem) -> dict[str, Any]:
    """The derivation as JSON: each step with its rule, the numbers of its premises, and its formula."""
    notation, steps = Notation(borrows_a_name), walk(theorem)
    numbers = {step: number for number, step in enumerate(steps, 1)}

    def shown(x: Any) -> Any:
        if isinstance(x, Abstraction):
            return f"{notation.declared(x.variables)} ↦ {notation(x.body)}"
        if type(x) is tuple:
            return list(map(shown, x))
        if isinstance(x, Term | Sort):
            return notation(x) if isinstance(x, Term) else x.value
        return x if isinstance(x, str | bool) else getattr(x, "name", type(x).__name__)

    listed = [
        {
            "step": numbers[step],
            "rule": str(step.derivation.rule),
            "premises": [numbers[premise] for premise in step.derivation.premises],
            "arguments": shown(step.derivation.arguments),
            "formula": notation(step.formula),
        }
        for step in steps
    ]
    return {
        "format": FORMAT,
        "n": theorem.setting.n,
        "domain": str(theorem.setting.domain),
        "assumes": [assumption.shown(notation) for assumption in theorem.assumes],
        "steps": listed,
        "where": notation.meanings(step.formula for step in steps),
    }
