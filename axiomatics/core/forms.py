"""The forms in which code can be given its input, and what the names of its parameters hint at."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

from axiomatics.core.errors import InputError, unknown_name


class Form(StrEnum):
    DISTANCES = "distances"
    POINTS = "points"
    CLUSTERS = "clusters"
    LABELS = "labels"
    #: For estimators alone, as `affinity="precomputed"` asks.
    SIMILARITIES = "similarities"


#: One form for each input.
Takes = tuple[Form, ...]
#: As a user says it: `"points,labels"` or `("points", "labels")`.
Stated = str | Iterable[str]

_WORDS = {
    Form.DISTANCES: "the distance matrix",
    Form.POINTS: "an array of points",
    Form.CLUSTERS: "a list of clusters",
    Form.LABELS: "an array of labels",
    Form.SIMILARITIES: "a matrix of similarities",
}
#: An undecorated function gets distances if its first parameter has one of these names.
DISTANCE_NAMES = ("dist", "dists", "distances", "diss", "dissimilarity", "distance_matrix")
#: An undecorated score compares two partitions if its first parameter has one of these.
REFERENCE_NAMES = ("labels_true", "true_labels", "y_true")
_HINTS = {
    Form.DISTANCES: (*DISTANCE_NAMES, "d", "dm", "dmat", "distance", "dist_matrix", "distmat", "dissim"),
    Form.POINTS: ("x", "points", "pts", "data", "coords", "coordinates", "features", "samples", "obs"),
    Form.CLUSTERS: ("clusters", "groups", "blocks"),
    Form.LABELS: (
        *REFERENCE_NAMES,
        "labels",
        "label",
        "y",
        "y_pred",
        "labels_pred",
        "cluster_labels",
        "assignments",
    ),
}


def read_forms(takes: Stated) -> Takes:
    if not isinstance(takes, Iterable):
        raise InputError(f'takes names what the code is given, as in ("points", "labels"), not {takes!r}')
    names = takes.replace(",", " ").split() if isinstance(takes, str) else list(map(str, takes))
    for name in names or [""]:
        if name.lower() not in list(Form):
            raise unknown_name("input for takes", name, map(str, _HINTS))
    return tuple(Form(name.lower()) for name in names)


def in_words(takes: Sequence[Form]) -> str:
    return (
        "two arrays of labels"
        if list(takes) == [Form.LABELS] * 2
        else " and ".join(map(_WORDS.__getitem__, takes))
    )


def hinted(name: str, choices: Takes) -> Form | None:
    """The one of these forms that a parameter of this name suggests."""
    return next((form for form in choices if name.lower() in _HINTS[form]), None)


def how_to_state(takes: Takes) -> str:
    spelt = ", ".join(f'"{form}"' for form in takes)
    return f"--takes {','.join(takes)}, or takes={f'({spelt})' if takes[1:] else spelt} in its decorator"
