"""The proof script that a search writes. The text that is saved is the text that the kernel checked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from axiomatics import axioms, logic
from axiomatics.axioms.language import Axiom
from axiomatics.core.results import FORMAT
from axiomatics.exploring.question import Question
from axiomatics.logic.deduction import Step
from axiomatics.logic.proof import Proof
from axiomatics.logic.scripts import assumptions_of, finished

HEADER = "# A proof script found by `axiomatics explore`"
#: The words that a script may use, with the module that each comes from.
WORDS = {
    "Fraction": "fractions",
    "together": "axiomatics.axioms",
    **dict.fromkeys(
        ("FALSE", "cases", "f", "literal", "named_axiom", "ratio", "theorem"), "axiomatics.logic"
    ),
    "main": "axiomatics.cli.prove",
}


@dataclass(frozen=True)
class Script:
    """The body of a function that takes a Proof, and derives a contradiction from the list AXIOMS."""

    axioms: tuple[Axiom, ...]
    lines: tuple[str, ...]

    def check(self, question: Question) -> tuple[tuple[Step, ...], tuple[str, ...]]:
        """Run it through the kernel, for its steps and its assumptions. A wrong step raises StepFailed."""
        names: dict[str, Any] = {**vars(axioms), **vars(logic), "Fraction": Fraction, "AXIOMS": self.axioms}
        exec(compile(_function(self.lines), "<explore>", "exec"), names)
        proof = Proof(question.n, seconds=question.timeout)
        theorem = finished(names["impossibility"](proof), proof.kernel.setting)
        if theorem.formula is not logic.FALSE:
            raise AssertionError("the script does not end in a contradiction")
        return tuple(proof.steps), assumptions_of(theorem)


def _function(lines: tuple[str, ...]) -> str:
    return "def impossibility(proof):\n" + "".join(f"    {line}\n" for line in lines)


def script_text(lines: tuple[str, ...], references: list[str], statement: str, question: Question) -> str:
    """A file for `axiomatics prove`. The references name the script's axioms, in order."""
    plain = statement.isprintable() and not set(statement) & set('"\\')
    docstring = f'"""{statement}"""' if plain else repr(statement)
    kind = f", '{question.kind}'" if question.kind.scores else ""
    body = (
        "AXIOMS = [\n"
        + "".join(f"    named_axiom({reference!r}{kind}),\n" for reference in references)
        + f"]\n\n\n@theorem(goal=FALSE, n={question.n})\n{_function((docstring, *lines))}"
        + '\n\nif __name__ == "__main__":\n    main(__file__)\n'
    )
    used: Mapping[str, list[str]] = {
        module: [word for word in WORDS if WORDS[word] == module and re.search(rf"\b{word}\b", body)]
        for module in sorted(set(WORDS.values()))
    }
    imports = "".join(f"from {module} import {', '.join(words)}\n" for module, words in used.items() if words)
    return f"{HEADER}, format {FORMAT}.\n\n{imports}\n{body}"
