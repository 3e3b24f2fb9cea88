"""Blocks: the parts of a formula that quantify over real numbers or distance functions."""

from collections.abc import Iterator
from dataclasses import dataclass

from axiomatics.axioms.terms import CONTINUOUS, Op, Sort, Term, connect


@dataclass(frozen=True, eq=False)
class Block:
    """A run of quantifiers of one kind, and the formula under them."""

    universal: bool
    variables: tuple[Term, ...]
    body: Term

    @property
    def goal(self) -> Term:
        """What settles the block if some values satisfy it: a counterexample, or an example."""
        return ~self.body if self.universal else self.body

    @property
    def hypothesis(self) -> Term | None:
        return self.body.args[0] if self.universal and self.body.op is Op.IMPLIES else None

    @property
    def finite(self) -> tuple[Term, ...]:
        return tuple(variable for variable in self.variables if variable.sort not in CONTINUOUS)

    def of_sort(self, sort: Sort) -> list[Term]:
        return [variable for variable in self.variables if variable.sort is sort]


def block_of(formula: Term) -> Block:
    """The block that starts at a quantifier. It takes in the like quantifiers that follow."""
    op, variables, conditions = formula.op, list[Term](), list[Term]()
    link = Op.IMPLIES if op is Op.FORALL else Op.AND
    while True:
        variables += formula.value
        body = formula.args[0]
        inner = body.args[-1] if body.op == link else body
        if inner.op != op or not _reaches_reals(inner):
            break
        conditions += body.args[:-1] if body.op == link else ()
        formula = inner
    if conditions:
        *more, last = body.args if body.op == link else (body,)
        body = connect(link, connect(Op.AND, *conditions, *more), last)
    return Block(op is Op.FORALL, tuple(variables), body)


def _reaches_reals(formula: Term) -> bool:
    return any(variable.sort in CONTINUOUS for variable in block_of(formula).variables)


def universal_blocks(formula: Term) -> Iterator[Block]:
    """The blocks that the formula asserts outright, so that a counterexample to one refutes it."""
    if formula.op is Op.FORALL:
        yield block_of(formula)
    elif formula.op in (Op.AND, Op.NAMED):
        for part in formula.args if formula.op is Op.AND else formula.args[:1]:
            yield from universal_blocks(part)
