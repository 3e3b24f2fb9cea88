"""The way into z3 and cvc5. Both are given SMT-LIB text, so that what is saved is what was decided."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import Literal

from axiomatics.core.errors import InputError

#: Sends commands to one running solver, and returns its reply.
Dialogue = Callable[[str], str]
Engine = Literal["smt", "difference", "nlsat", "quantified"]
Satisfiability = Literal["sat", "unsat", "unknown"]

_MEGABYTES = 900


class Solver(StrEnum):
    Z3 = "z3"
    CVC5 = "cvc5"


def start(solver: Solver, seconds: float, in_order: bool = False) -> Dialogue:
    """A fresh solver that gives up after about this long. A command that it rejects raises InputError.

    `in_order` asks it to split cases in the order of the assertions, which suits many independent cases.
    """
    milliseconds = max(1, int(1000 * seconds))
    return _z3(milliseconds, in_order) if solver is Solver.Z3 else _cvc5(milliseconds)


def solve(
    script: str, unknowns: Sequence[str], engine: Engine, work: int, seconds: float
) -> tuple[Satisfiability, list[Fraction]]:
    """z3's answer to one script and, if it is sat, the values of some real unknowns, rounded if irrational.

    `work` is z3's own measure of effort, which gives the same answer on a busy machine.
    """
    import z3

    z3.set_param("memory_max_size", _MEGABYTES)
    context = z3.Context()
    if engine == "nlsat":
        solver = z3.Tactic("qfnra-nlsat", context).solver()
    elif engine == "quantified":
        solver = z3.SolverFor("LRA" if "(set-logic LRA)" in script else "NRA", ctx=context)
    else:
        solver = z3.SimpleSolver(ctx=context)
    if engine == "difference":  # The search for negative cycles is about three times as fast as the simplex.
        solver.set("auto_config", False, "arith.solver", 1)
    solver.set("rlimit", work, "timeout", max(1, int(1000 * seconds)))
    try:
        solver.add(z3.parse_smt2_string(script, ctx=context))
        status = solver.check()
    except z3.Z3Exception:  # Out of memory, above all.
        return "unknown", []
    if status != z3.sat:
        return "unsat" if status == z3.unsat else "unknown", []
    model = solver.model()
    values = (model.eval(z3.Real(name, context), model_completion=True) for name in unknowns)
    return "sat", [(x.approx(30) if z3.is_algebraic_value(x) else x).as_fraction() for x in values]


def _z3(milliseconds: int, in_order: bool) -> Dialogue:
    import z3

    context = z3.Context()

    def send(commands: str) -> str:
        if in_order:
            search = "(check-sat-using (using-params smt :auto_config false :case_split 3))"
            commands = commands.replace("\n(check-sat)\n", f"\n{search}\n")
        try:
            return z3.Z3_eval_smtlib2_string(context.ref(), commands).strip()
        except z3.Z3Exception as error:
            raise InputError(f"z3 rejects the step: {error}") from None

    usual = z3.get_param("timeout")
    send(f"(set-option :timeout {milliseconds})")
    z3.set_param("timeout", usual)  # That option also sets the default of every later context.
    return send


def _cvc5(milliseconds: int) -> Dialogue:
    try:
        import cvc5
    except ImportError:
        raise InputError("cvc5 is not installed. Install it with: pip install 'axiomatics[cvc5]'") from None

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("tlimit-per", str(milliseconds))
    solver.setOption("produce-models", "true")
    solver.setOption("incremental", "false")

    def send(commands: str) -> str:
        parser = cvc5.InputParser(solver, symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, commands, "step")
        replies = []
        try:
            while not (command := parser.nextCommand()).isNull():
                replies.append(command.invoke(solver, symbols))
        except RuntimeError as error:
            raise InputError(f"cvc5 rejects the step: {error}") from None
        return "".join(replies).strip()

    return send
