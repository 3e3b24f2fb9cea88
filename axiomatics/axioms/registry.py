"""Finding an axiom by its name."""

from axiomatics.axioms import comparisons, functions, measures
from axiomatics.axioms.language import Axiom
from axiomatics.core.candidates import Kind
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.system.loading import load_reference

BUILT_IN = {
    kind: {axiom.name: axiom for axiom in vars(module).values() if isinstance(axiom, Axiom)}
    for kind, module in ((Kind.FUNCTION, functions), (Kind.MEASURE, measures), (Kind.COMPARISON, comparisons))
}


def find_axiom(reference: str | Axiom, kind: Kind) -> Axiom:
    """An axiom to check or explore. Those run one candidate, and would take any other in it for that one."""
    found = look_up_axiom(reference, kind)
    if strays := found.strays:
        raise InputError(
            f"{found.name} mentions {strays[0]}, but an axiom to check or explore can speak only of the "
            f"{kind.noun} that it is given, and of its own variables"
        )
    return found


def look_up_axiom(reference: str | Axiom, kind: Kind) -> Axiom:
    """The axiom of this kind with a built-in name, or at `file.py:name` or `module:name`."""
    if isinstance(reference, Axiom):
        found: object = reference
    elif ":" in reference:
        found = load_reference(reference)
    else:
        name = reference.strip().lower().replace("_", "-")
        found = next((BUILT_IN[of][name] for of in (kind, *Kind) if name in BUILT_IN[of]), None)
        if found is None:
            raise unknown_name("axiom", reference, BUILT_IN[kind], "`axiomatics list` shows them all.")
    if not isinstance(found, Axiom):
        raise InputError(f'{reference} is not an axiom. Mark it with @axiom(of="{kind}s").')
    if found.kind is not kind:
        raise InputError(f"{found.name} is an axiom for {found.kind}s, and does not apply to a {kind}")
    return found
