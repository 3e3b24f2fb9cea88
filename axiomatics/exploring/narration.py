"""A set of instances that clash, told as the steps of a proof script."""

import keyword
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.terms import Op, Sort, Term, subterms
from axiomatics.core.distances import edges
from axiomatics.core.partitions import Partition
from axiomatics.exploring.ground_terms import Thing
from axiomatics.exploring.instances import Instances, Lineage
from axiomatics.exploring.question import mentions_k
from axiomatics.exploring.samples import given_partition, same_partition
from axiomatics.exploring.scripts import WORDS, Script


@dataclass(frozen=True)
class _Known:
    """A theorem of the script, by its variable."""

    name: str
    things: tuple[Thing, ...]
    #: Whether the solver needs the definitions of its things to make use of it.
    computes: bool


def _computes(formula: Term) -> bool:
    return any(
        term.op in (Op.AT, Op.SCALED, Op.RENAMED, Op.RESTRICTED, Op.LT, Op.LE) for term in subterms(formula)
    )


def _with_parts(things: Iterable[Thing]) -> list[Thing]:
    return list(dict.fromkeys(x for thing in things for x in (*_with_parts(thing.parts), thing)))


class _Writer:
    """Writes each thing and each lineage once, after all that it needs."""

    def __init__(self, instances: Instances, used: Sequence[Lineage]) -> None:
        self.instances, self.ladder = instances, instances.ladder
        self.lines: list[str] = []
        self._taken = {*WORDS, *keyword.kwlist, "proof", "i", "j", "map", "main", "theorem", "impossibility"}
        self._codes: dict[Thing, str] = {}
        self._definitions: dict[Thing, str] = {}
        self._theorems: dict[Lineage, str] = {}

        direct = [thing for lineage in used for thing in lineage.bound().values()]
        multiples = [self.ladder.scaled(d) for d in direct if d.sort is Sort.DISTANCE]
        by_value = {d.value: d for d in multiples} if self.ladder.alpha in direct else {}
        #: A distance function that is α times another in the proof is written so.
        self._aliases = {d: by_value[d.value] for d in direct if d.step and d.value in by_value}
        self.things = _with_parts(direct)
        while True:
            origins = [instances.origins[x] for x in self.things if x in instances.origins]
            more = _with_parts([*self.things, *(x for o in origins for x in o.bound().values())])
            if len(more) == len(self.things):
                break
            self.things = more
        self.roots = {lineage.axiom: lineage.line()[0] for lineage in (*used, *origins)}

    def assume(self, axioms: Sequence[Axiom]) -> None:
        for place, axiom in enumerate(axioms):
            name = self._theorems[self.roots[axiom]] = self._fresh(axiom.name)
            self.lines.append(f"{name} = proof.assume(AXIOMS[{place}])")

    def _fresh(self, hint: str, numbered: bool = False) -> str:
        stem = re.sub(r"[^A-Za-z0-9α-ω]+", "_", hint).strip("_0123456789").replace("ς", "σ") or "x"
        names = (f"{stem}{number or ''}" for number in range(numbered, len(self._taken) + 2))
        self._taken.add(name := next(name for name in names if name not in self._taken))
        return name

    def step(self, method: str, *args: str) -> str:
        self.lines.append(f"{(name := self._fresh('h', numbered=True))} = proof.{method}({', '.join(args)})")
        return name

    def theorem(self, lineage: Lineage) -> str:
        if lineage not in self._theorems:
            assert lineage.parent is not None and lineage.opening is not None
            opening, parent = lineage.opening, self.theorem(lineage.parent)
            which = [f"which={opening.which}"] * (opening.which > 0)
            if opening.universal:
                name = self.step("instance", parent, *map(self.code, lineage.things), *which)
            else:
                names = [self._fresh(thing.name, numbered=True) for thing in lineage.things]
                self._codes |= zip(lineage.things, names)
                name, args = self._fresh("h", numbered=True), [parent, *map(repr, names), *which]
                self.lines.append(f"{', '.join(names)}, {name} = proof.obtain({', '.join(args)})")
            self._theorems[lineage] = name
        return self._theorems[lineage]

    def code(self, thing: Thing) -> str:
        thing = self._aliases.get(thing, thing)
        if thing in self._codes:
            return self._codes[thing]
        if thing in self.instances.origins:
            self.theorem(self.instances.origins[thing])
        elif thing in (self.ladder.a, self.ladder.b):
            self._band()
        else:
            parts = [f"({code})" if " * " in code else code for code in map(self.code, thing.parts)]
            self._codes[thing] = self._define(thing, parts) if thing.step else thing.code.format(*parts)
        return self._codes[thing]

    def definitions(self, things: Iterable[Thing]) -> list[str]:
        """The theorems that say what these things are."""
        found: list[str] = []
        for thing in (self._aliases.get(thing, thing) for thing in things):
            self.code(thing)
            found += [*self.definitions(thing.parts), *filter(None, [self._definitions.get(thing)])]
        return list(dict.fromkeys(found))

    def _band(self) -> None:
        inside = [x for x in self.instances.banded if x in self.things or x.code]
        codes, ends = list(map(self.code, inside)), (self.ladder.a, self.ladder.b)
        names = [self._fresh(end.name) for end in ends]
        fact = self._fresh("band")
        self.lines.append(
            f"{', '.join(names)}, {fact} = proof.band({', '.join([*map(repr, names), *codes])})"
        )
        self._codes |= zip(ends, names)
        self._definitions |= dict.fromkeys([*ends, *inside], fact)

    def _define(self, thing: Thing, parts: Sequence[str]) -> str:
        by = self.definitions(thing.parts)
        name = self._fresh(thing.name, numbered=thing.sort is Sort.DISTANCE)
        fact, why = self._fresh(f"{name}_is"), [f"why={thing.why.format(*parts)!r}"] * bool(thing.why)
        args = [repr(name), thing.code.format(*parts), *why]
        self.lines.append(f"{name}, {fact} = proof.{thing.step}({', '.join(args)})")
        lemma = thing.lemma.format(*parts, it=name)
        self._definitions[thing] = self.step("have", lemma, fact, *by) if lemma else fact
        return name


class _Narrator:
    """Takes next the instance that tells the most, and says what the function must then give."""

    def __init__(self, instances: Instances, core: Sequence[str], axioms: Sequence[Axiom]) -> None:
        self.problem, self.sampling = instances.problem, instances.sampling
        self.waiting = {formula: instances.facts[formula] for formula in core}
        self.writer = _Writer(instances, list(self.waiting.values()))
        self.axioms = [axiom for axiom in axioms if axiom in self.writer.roots]
        self.known: dict[str, _Known] = {}
        self._settled: set[Thing] = set()
        self._always: list[str] = []

    def script(self) -> Script:
        writer = self.writer
        writer.assume(self.axioms)
        if any(map(mentions_k, self.axioms)):
            self._always.append(writer.step("assume", f"f.k == {self.sampling.k}"))
        while self.waiting:
            self._tell(max(self.waiting, key=self._promise))
        clash = self.problem.core(list(self.known)) or list(self.known)
        writer.lines.append(f"return proof.have({', '.join(['FALSE', *self._cited(clash)])})")
        return Script(tuple(self.axioms), tuple(writer.lines))

    def _promise(self, formula: str) -> tuple[bool, bool, bool]:
        lineage = self.waiting[formula]
        made_up = any(thing.parts or thing.name in ("a", "b") for thing in lineage.bound().values())
        return (
            not made_up and not self._needs_premise(lineage),
            bool(self._outputs(formula)),
            not self._needs_premise(lineage),
        )

    def _premise(self, lineage: Lineage) -> str | None:
        whole = lineage.plan.whole
        if whole.op is not Op.IMPLIES or lineage.plan.openings:
            return None
        return self.sampling.reader(whole.args[0])(lineage.values())

    def _needs_premise(self, lineage: Lineage) -> bool:
        premise = self._premise(lineage)
        return premise is not None and self.problem.grounds(premise, list(self.known)) is None

    def _outputs(self, *more: str) -> dict[Thing, Partition]:
        """The outputs that are newly forced by what is known and by these formulas."""
        formulas, n, forced = [*self.known, *more], self.sampling.n, {}
        if any(axiom.kind.scores for axiom in self.axioms):
            return {}
        for d in self.writer.things:
            if d.sort is Sort.DISTANCE and d not in self._settled:
                output = self.sampling.output(d.value, self.sampling.constant(self.sampling.k))
                if not self.problem.satisfiable(formulas):
                    return {}
                joined = dict(zip(edges(n), self.problem.values([output[i][j] for i, j in edges(n)])))
                p = Partition(next(i for i in range(j + 1) if joined.get((i, j), True)) for j in range(n))
                if self.problem.grounds(same_partition(output, given_partition(p)), formulas) is not None:
                    forced[d] = p
        return forced

    def _tell(self, formula: str) -> None:
        writer, lineage = self.writer, self.waiting.pop(formula)
        name, said = writer.theorem(lineage), lineage.plan.whole
        things = tuple(lineage.bound().values())
        premise = self._premise(lineage)
        if premise is not None and (grounds := self.problem.grounds(premise, list(self.known))) is not None:
            name = writer.step(
                "apply", name, *self._cited(grounds, things if _computes(said.args[0]) else ())
            )
            said = said.args[1]
            formula = self.sampling.reader(said)(lineage.values())
        self.known[formula] = _Known(name, things, _computes(said))
        for d, p in self._outputs().items():
            self._settled.add(d)
            output = self.sampling.output(d.value, self.sampling.constant(self.sampling.k))
            claim = same_partition(output, given_partition(p))
            if claim not in self.known:
                cited = self._cited(self.problem.grounds(claim, list(self.known)) or [], beside=(d,))
                name = writer.step("have", f"f({writer.code(d)}) == literal({str(p)!r})", *cited)
                # Put first, it is preferred to the facts that it came from.
                self.known = {claim: _Known(name, (d,), False), **self.known}

    def _cited(
        self, formulas: Sequence[str], needed: Sequence[Thing] = (), beside: Sequence[Thing] = ()
    ) -> list[str]:
        cited = [self.known[formula] for formula in formulas]
        if any(known.computes for known in cited):
            needed = [*needed, *beside, *(thing for known in cited for thing in known.things)]
        return [*(known.name for known in cited), *self.writer.definitions(needed), *self._always]


def narrate(instances: Instances, core: Sequence[str], axioms: Sequence[Axiom]) -> Script:
    """The script that derives a contradiction from these instances. It assumes only the axioms they use."""
    instances.problem.restart()
    return _Narrator(instances, core, axioms).script()
