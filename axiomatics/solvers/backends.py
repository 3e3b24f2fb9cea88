"""z3 and cvc5, each spoken to in SMT-LIB text, so that what is saved is what was decided."""

from collections.abc import Callable
from enum import StrEnum

from axiomatics.core.errors import InputError

#: Sends commands to one running solver, and returns its reply.
Dialogue = Callable[[str], str]


class Solver(StrEnum):
    Z3 = "z3"
    CVC5 = "cvc5"


def start(solver: Solver, seconds: float, in_order: bool = False) -> Dialogue:
    """A fresh solver that gives up after about this long. A command that it rejects raises InputError.

    `in_order` asks it to split cases in the order of the assertions, which suits many independent cases.
    """
    milliseconds = max(1, int(1000 * seconds))
    return _z3(milliseconds, in_order) if solver is Solver.Z3 else _cvc5(milliseconds)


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
