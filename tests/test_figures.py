from fractions import Fraction
from itertools import product
from math import dist

import pytest
from matplotlib.colors import to_hex

from axiomatics import Distances, InputError, Partition, Result, Verdict, Witness
from axiomatics.core.distances import Domain, edges
from axiomatics.core.partitions import partitions
from axiomatics.reports.figures import lattice_figure, save_figure, witness_figure
from axiomatics.reports.figures_lattice import covers
from axiomatics.reports.figures_marks import CHANGED, colour
from axiomatics.reports.figures_proof import scenes

P = Partition.parse
LINKAGE = Witness(Distances([5, 6, 8, 3, 4, 7]), Distances([5, 2, 8, 3, 4, 7]), P("0,1,2|3"), P("0,2|1,3"))


def refuted(witness, n=4):
    return Result("a $name_", {}, "consistency", n, Domain.POSITIVE, Verdict.REFUTED, witness=witness)


def discs(axes):
    return next(dots for dots in axes.collections if dots.get_zorder() == 4)


def test_a_witness_shows_its_clusters_and_marks_only_the_changed_distance():
    panels = witness_figure(refuted(LINKAGE)).draw().axes
    sides = [(LINKAGE.d, LINKAGE.partition), (LINKAGE.d2, LINKAGE.partition2)]
    for axes, (d, partition) in zip(panels, sides, strict=True):
        labels = [text for text in axes.texts if text.get_bbox_patch()]
        assert [Fraction(text.get_text()) for text in labels] == list(d.values)
        assert [text.get_text() for text in labels if text.get_color() == CHANGED] == [str(d[0, 2])]
        assert list(map(to_hex, discs(axes).get_facecolors())) == list(map(colour, partition.labels))


def test_a_large_witness_is_a_matrix_with_the_change_boxed():
    partition = Partition([0, 1] * 4)
    d = Distances.planted(partition, 2, 3)
    witness = Witness(d, Distances([3, 1, *d.values[2:]]), partition, value=Fraction(1), value2=Fraction(0))
    for axes in witness_figure(refuted(witness, 8)).draw().axes:
        boxes = [tuple(path.vertices[:4].mean(axis=0)) for path in axes.collections[-1].get_paths()]
        assert sorted(boxes) == [(0, 1), (1, 0)]  # Points 0 and 2 come first, once sorted by cluster.


def test_a_result_without_a_witness_cannot_be_drawn():
    with pytest.raises(InputError, match="no counterexample"):
        witness_figure(refuted(None))


@pytest.mark.parametrize(("name", "start"), [("a.svg", b"<?xml"), ("a.PDF", b"%PDF"), ("a.png", b"\x89PNG")])
def test_the_same_figure_is_the_same_file(tmp_path, name, start):
    for folder in "xy":
        save_figure(witness_figure(refuted(LINKAGE)), tmp_path / folder / name)
    first, second = ((tmp_path / folder / name).read_bytes() for folder in "xy")
    assert first == second and first.startswith(start)


def test_the_lines_of_the_lattice_are_the_covering_relation():
    for p, q in product(partitions(4), repeat=2):
        assert (q in covers(p)) == (p.refines(q) and p.k == q.k + 1)


def test_the_lattice_highlights_its_members_and_says_if_they_are_no_antichain():
    figure = lattice_figure(3, [P("0,1|2"), P("0|1,2")])
    texts = figure.draw().axes[0].texts
    assert {text.get_text() for text in texts if text.get_color() == "white"} == {"0,1|2", "0|1,2"}
    assert len(texts) == 5 and "no antichain" not in figure.caption
    assert "no antichain: 0|1|2 refines 0,1|2" in lattice_figure(3, [P("0,1|2"), P("0|1|2")]).caption
    with pytest.raises(InputError, match="at most 7 points"):
        lattice_figure(8)


def test_the_pictures_of_the_proof_are_true_to_its_steps():
    pairs, forced_pairs, whole, forced_whole, scaled, contradiction = scenes()

    def lengths(scene):
        return [dist(scene.points[i], scene.points[j]) for i, j in edges(4)]

    for source, forced in ((pairs, forced_pairs), (whole, forced_whole), (pairs, contradiction)):
        assert forced.output == source.output
        assert max(forced.distances(True)) <= forced.within[1] == min(source.distances(True))
        if forced.between:
            assert min(forced.distances(False)) >= forced.between[1] == max(source.distances(False))
    ratios = [large / small for large, small in zip(lengths(scaled), lengths(forced_whole))]
    assert ratios == pytest.approx([ratios[0]] * 6)
    assert scaled.points == contradiction.points
    assert forced_whole.output == scaled.output != contradiction.output
