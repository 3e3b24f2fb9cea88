"""What each cluster is, for readers."""

from collections.abc import Iterator, Sequence

import numpy as np

from axiomatics.reports.document import Block, Items, Span, Table, Text
from axiomatics.stability import Assessment, CrossTable, Profile

#: How many members are named at either end, and how many columns in a sentence and in the table.
MEMBERS, _TRAITS, _ROWS = 3, 3, 30
#: A mean this many standard deviations from the whole's is pointed out.
_NOTABLE = 0.5


def series(items: Sequence[object]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def ends(assessment: Assessment, profile: Profile) -> tuple[list[str], list[str]]:
    """The names of the most firmly held members, and of the least."""
    count = min(MEMBERS, len(profile.members) // 2)
    firmest, loosest = (
        [str(assessment.features.names[x]) for x in order[:count]]
        for order in (profile.members, profile.members[::-1])
    )
    return firmest, loosest


def profile_blocks(assessment: Assessment, k: int) -> Iterator[Block]:
    profiles, crossed = assessment.profiles(k), assessment.cross_table(k)
    yield Items([_portrait(assessment, k, c, profile, crossed) for c, profile in enumerate(profiles)])
    yield _means(assessment, profiles)
    if crossed:
        yield _classes(crossed)


def _portrait(assessment: Assessment, k: int, c: int, profile: Profile, crossed: CrossTable | None) -> Text:
    features, size = assessment.features, assessment[k].clusters[c].size
    text = f" has {size:,} object{'s' * (size > 1)} ({size / len(features.values):.0%})"
    if crossed:
        row = crossed.counts[:, c].argmax()
        share = crossed.counts[row, c]
        text += f", {'all' if share == size else f'{share:,} of them'} of the class {crossed.classes[row]}"
    deviations = profile.deviations
    notable = [
        x for x in np.argsort(-abs(deviations), kind="stable")[:_TRAITS] if abs(deviations[x]) >= _NOTABLE
    ]
    traits = [
        f"{word} in {series(names)}"
        for word, sign in (("high", 1), ("low", -1))
        if (names := [features.columns[x] for x in notable if sign * deviations[x] > 0])
    ]
    text += f". It is {', and '.join(traits) or 'near the mean of all objects in every column'}."
    firmest, loosest = ends(assessment, profile)
    if firmest:
        text += f" It holds the object{'s' * (len(firmest) > 1)} {series(firmest)} most firmly, "
        text += f"and {series(loosest)} least."
    return [Span(f"Cluster {c}", "strong"), text]


def _means(assessment: Assessment, profiles: Sequence[Profile]) -> Table:
    features = assessment.features
    whole, spread = features.raw.mean(axis=0), features.raw.std(axis=0)
    telling = np.argsort(-np.max([abs(profile.deviations) for profile in profiles], axis=0), kind="stable")
    rows: list[list[Text]] = []
    for x in sorted(telling[:_ROWS]):
        digits = max(1 - int(np.floor(np.log10(spread[x]))), 0) + (1 <= spread[x] < 100)
        spelt = f"z,.{digits}f" if digits <= 6 and spread[x] < 1e9 else ".4g"
        cells: list[Text] = []
        for profile in profiles:
            mean, deviation = format(profile.means[x], spelt), profile.deviations[x]
            arrow = "↑" if deviation > 0 else "↓"
            cells.append(Span(arrow + mean, "strong") if abs(deviation) >= _NOTABLE else mean)
        rows.append([features.columns[x], format(whole[x], spelt), *cells])
    caption = (
        "The mean of each column, over all objects and in each cluster. An arrow marks a difference of "
        "half a standard deviation or more."
    )
    if len(telling) > _ROWS:
        caption += f" These are the {_ROWS} of the {len(telling):,} columns that differ most."
    return Table(
        ["column", "all", *map(str, range(len(profiles)))], rows, "l" + "r" * (len(profiles) + 1), caption
    )


def _classes(crossed: CrossTable) -> Table:
    header = ["class", *map(str, range(crossed.counts.shape[1]))]
    counts = crossed.counts
    if crossed.noise.any():
        header, counts = [*header, "noise"], np.column_stack([counts, crossed.noise])
    rows: list[list[Text]] = [
        [name, *(Span(f"{count:,}", "plain" if count else "faint") for count in row)]
        for name, row in zip(crossed.classes, counts)
    ]
    caption = "The objects of each known class in each cluster."
    if (agreement := crossed.adjusted_rand) is not None:
        caption += (
            f" Their adjusted Rand index is {agreement:z.3f}, where 1 is full agreement and 0 is chance."
        )
    return Table(header, rows, "l" + "r" * (len(header) - 1), caption)
