"""A checked proof in sentences that could go into a paper."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, cycle

from axiomatics.all_n.printing import Letters, Printer, filled, lettered
from axiomatics.core.results import Maths, Sentence
from axiomatics.derivations.behaviours import Behaviour
from axiomatics.derivations.checker import CheckedProof
from axiomatics.derivations.formula import Formula, Head, parts
from axiomatics.derivations.intervals import NON_NEGATIVE, POSITIVE
from axiomatics.derivations.lemmas import FALLS, RISES, LocalLemma
from axiomatics.derivations.steps import Inference
from axiomatics.derivations.trimmed_sums import trimmed_sum

_MOST_STEPS = 14
_GATHERED = {
    Head.SUM: "sum", Head.MEAN: "mean", Head.MIN: "least", Head.MAX: "greatest", Head.QUANTILE: "quantile",
    Head.COUNT: "number",
}  # fmt: skip
_LOOPS = (Head.FOLD, Head.WHILE)
_D, _PLANTED = filled("d"), Maths("d_C", "d_C")


def sentences(proof: CheckedProof, printer: Printer, as_read: Formula) -> tuple[Sentence, ...]:
    """The printer has set out the formula as it was read. Any further name is defined first."""
    known, opening = len(printer.definitions), list[Sentence]()
    if proof.certificate.formula is not as_read:
        among = "Among points, the" if any(x.op is Head.COORDINATE for x in parts(as_read)) else "The"
        printer.expect(proof.certificate.formula)
        opening.append((f"{among} formula equals ", printer.text(proof.certificate.formula, {}), "."))
    argument = _argument(proof, printer)
    if names := printer.definitions[known:]:
        opening.insert(0, ("Let ", *_all_of(names), "."))
    return *opening, *argument


def _argument(proof: CheckedProof, printer: Printer) -> tuple[Sentence, ...]:
    axiom = proof.certificate.axiom
    if axiom == "isomorphism-invariance":
        return tuple(_by_renaming(proof))
    if axiom.endswith("invariance"):
        return tuple(_by_order() if axiom == "order-invariance" else _by_degree(proof, printer))
    if axiom == "non-negativity":
        return tuple(_by_sign(proof, printer))
    return tuple(_by_planting(proof, printer) if proof.planted else _by_direction(proof, printer))


def _steps(root: Inference, printer: Printer) -> list[tuple[Inference, Maths, Letters]]:
    """The inferences worth a sentence, each after those that it uses."""
    found: dict[str, tuple[Inference, Maths, Letters]] = {}
    seen: set[Inference] = set()

    def visit(step: Inference, letters: Letters) -> None:
        f = step.formula
        if step in seen or not (_reads_distances(f) or any(x.args[0].op is not Head.RANGE for x in f.free)):
            return
        seen.add(step)
        for x in sorted(f.free - set(letters), key=lambda x: x.value):
            letters = lettered(letters, x)
        for premise in step.premises:
            visit(premise, letters)
        gathers = f.op in _GATHERED and f.args[0].op is not Head.LIST
        if _reads_distances(f) and (
            gathers or _trades(f) or f.op in _LOOPS or isinstance(step.hint, LocalLemma)
        ):
            text = printer.text(f, letters) if step is not root else Maths("the score", r"\text{the score}")
            found.setdefault(text.plain, (step, text, letters))

    visit(root, {})
    return list(found.values())[-_MOST_STEPS:]


def _trades(f: Formula) -> bool:
    return f.op is Head.SUB and any(map(trimmed_sum, f.args))


def _reads_distances(f: Formula) -> bool:
    return any(part.op in (Head.DISTANCE, Head.COORDINATE) for part in parts(f))


def _by_degree(proof: CheckedProof, printer: Printer) -> Iterator[Sentence]:
    yield "Multiply all distances by ", filled("α > 0"), "."
    by_degree: dict[Fraction, list[Maths]] = {}
    for step, text, _ in _steps(proof.root, printer):
        if isinstance(step.claim, Fraction) and step is not proof.root:
            by_degree.setdefault(step.claim, []).append(text)
    for degree, texts in sorted(by_degree.items(), reverse=True):
        factor = (
            filled("α") if degree == 1 else Maths(f"α^{degree}".replace("^2", "²"), rf"\alpha^{{{degree}}}")
        )
        yield (
            *(
                ("This multiplies ", *_all_of(texts), " by ", factor)
                if degree
                else ("This leaves ", *_all_of(texts), " unchanged")
            ),
            ".",
        )
    yield (
        "Wherever two values are added or compared, both are multiplied by the same factor. So every "
        "comparison comes out as before.",
    )
    if any(part.op in _LOOPS for part in parts(proof.root.formula)):
        yield ("By induction on the rounds, each variable of a loop keeps one such factor throughout.",)
    yield (
        "In the score the factors cancel, so it is unchanged."
        if proof.certificate.better
        else "The output depends on the distances only through these comparisons, so it is unchanged.",
    )


def _all_of(texts: list[Maths]) -> Sentence:
    joints = [*[", "] * (len(texts) - 2), " and ", ""][-len(texts) :]
    return tuple(piece for pair in zip(texts, joints) for piece in pair if piece)


def _by_order() -> Iterator[Sentence]:
    yield ("Replace the distances by others in the same order, with the same ties.",)
    yield (
        "The code only moves distances about, chooses among them, and compares them with one another, 0 or "
        "∞.",
    )
    yield ("By induction on its steps every comparison comes out as before, so the output is unchanged.",)


def _by_renaming(proof: CheckedProof) -> Iterator[Sentence]:
    yield ("Rename the points, in the distances and in the partition together.",)
    yield (
        "The formula uses points and clusters only to look up distances, and to ask whether two are the "
        "same or belong together. Renaming keeps the answers.",
    )
    if _halves(proof.root):
        yield (
            "A condition such as ",
            filled("i < j"),
            " keeps one of two terms that are equal by symmetry, so it does not matter which.",
        )
    yield (
        "So each family has the same terms as before, perhaps in another order. Sums, means, counts and "
        "extremes ignore the order, and the score is unchanged.",
    )


def _halves(step: Inference) -> bool:
    return bool(step.hint) or any(map(_halves, step.premises))


def _moves(known: Behaviour) -> str:
    return {RISES: "cannot fall", FALLS: "cannot rise"}.get(
        known.trend & (RISES | FALLS), "may change" if known.trend & RISES else "stays"
    )


def _sign(known: Behaviour) -> str:
    return (
        ""
        if known.span.empty
        else "positive"
        if known.span.inside(POSITIVE)
        else "at least 0"
        if known.span.inside(NON_NEGATIVE)
        else ""
    )


def _by_direction(proof: CheckedProof, printer: Printer) -> Iterator[Sentence]:
    yield (
        "Keep the partition, and change the distances so that none within a cluster grows and none between "
        "clusters shrinks.",
    )
    openings = chain(["Then "], cycle(["Next, ", "Also, "]))
    for step, text, letters in _steps(proof.root, printer):
        if _moves(step.claim) != "may change" and step.claim.element is None:
            sign = f"is {_sign(step.claim)} and " * bool(_sign(step.claim))
            yield next(openings), text, f" {sign}{_moves(step.claim)}", *_reason(step, printer, letters), "."
    if proof.root.formula.op not in _GATHERED and not proof.root.hint:
        yield (f"By the signs and directions of its parts, the score {_moves(proof.root.claim)}.",)
    yield (f"As {proof.certificate.better} is better, it does not get worse.",)


def _reason(step: Inference, printer: Printer, letters: Letters) -> Sentence:
    f = step.formula
    if isinstance(step.hint, LocalLemma):
        known = {premise.formula: premise.claim for premise in step.premises}
        rest: list[str | Maths] = []
        for value in step.hint.values:
            rest += [" and " if rest else " when ", printer.text(value, letters), f" {_moves(known[value])}"]
        cases = f" in each of {len(step.hint.proofs)} cases" * (len(step.hint.proofs) > 1)
        return *rest, f". That is an inequality of polynomials{cases}, which the certificate proves"
    if _trades(f):
        return (
            ", since it is the greatest change from trading distances within clusters for as many between",
        )
    if f.op in _LOOPS:
        return (", by induction on the rounds of its loop",)
    items = step.premises[0].claim
    if items.trend & (RISES | FALLS):
        return (f", since terms can only {'enter' if items.trend & RISES else 'leave'} it",)
    leaves = [x for x in _terms(f.args[0]) if x.op is not Head.NUMBER and x.op is not Head.INFINITY]
    if all(x.op is Head.DISTANCE for x in leaves):
        return (
            f", since its terms are distances {'between' if step.claim.trend & RISES else 'within'} clusters",
        )
    return (", since that holds of each of its terms",)


def _terms(items: Formula) -> Iterator[Formula]:
    if items.op is Head.LIST:
        yield from items.args
    elif items.op in (Head.FOR, Head.IF, Head.JOIN, Head.BIND):
        for part in items.args[items.op in (Head.FOR, Head.IF) :]:
            yield from _terms(part)
    else:
        yield items


def _by_sign(proof: CheckedProof, printer: Printer) -> Iterator[Sentence]:
    yield ("No distance is negative.",)
    for step, text, _ in _steps(proof.root, printer):
        if sign := _sign(step.claim):
            yield text, f" is {sign}."
    yield (f"By the signs of its parts, the score is {_sign(proof.root.claim)}.",)


def _by_planting(proof: CheckedProof, printer: Printer) -> Iterator[Sentence]:
    assert proof.planted
    score = filled(str(proof.planted.claim.span.low[0]))
    yield (
        "For a partition ",
        filled("C"),
        ", let ",
        _PLANTED,
        " be 1 within its clusters and 2 between them. This is a metric.",
    )
    for step, text, _ in _steps(proof.planted, printer):
        if step.claim.span.low == step.claim.span.high and step is not proof.planted:
            yield "On ", _PLANTED, ", ", filled(f"#0 = {step.claim.span.low[0]}", text), "."
    yield "So every non-trivial ", filled("C"), " scores ", score, " on ", _PLANTED, "."
    if proof.certificate.axiom == "strict-richness":
        yield (
            "Any other partition puts together two points at distance 2, or parts two at distance 1. In "
            "both cases the bounds on the parts of the formula make its score worse than ",
            score,
            ".",
        )
        yield "So ", filled("C"), " alone is best on ", _PLANTED, "."
        return
    own = Maths("d_B", "d_B")
    yield (
        "For any other partition ",
        filled("B"),
        ", going from ",
        _PLANTED,
        " to ",
        own,
        " only shrinks distances within its clusters and stretches those between.",
    )
    yield (
        "The measure is consistent, as shown below, so ",
        filled("B"),
        " scores no better on ",
        _PLANTED,
        " than on ",
        own,
        ", where it scores ",
        score,
        ". So ",
        filled("C"),
        " is best on ",
        _PLANTED,
        ".",
    )
    yield from _by_direction(proof, printer)
