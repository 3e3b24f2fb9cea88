from fractions import Fraction
from itertools import product
from math import dist

import pytest
from matplotlib.colors import to_hex

from axiomatics import Distances, InputError, Partition, Result, Verdict, Witness
from axiomatics.cli.app import run
from axiomatics.core.distances import Domain, edges
from axiomatics.core.partitions import partitions
from axiomatics.core.points import Placement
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


@pytest.mark.parametrize("layout", ["draw", "draw_narrow"])
def test_a_euclidean_witness_is_drawn_where_it_lies(layout):
    before, after = [[0, 0], [1, 0], [0, 3], [4, 2]], [[0, 0], [1, 0], [0, 1], [4, 2]]
    witness = Witness(Placement(before), Placement(after), P("0,1,2|3"), P("0,1|2,3"))
    for axes, points in zip(
        getattr(witness_figure(refuted(witness)), layout)().axes, (before, after), strict=True
    ):
        assert discs(axes).get_offsets().tolist() == points and axes.get_aspect() == 1
        # Point 2 moves, but stays as far from point 3.
        assert [line.get_xydata().tolist() for line in axes.lines] == [[points[i], points[2]] for i in (0, 1)]


@pytest.mark.parametrize(
    ("command", "name", "start", "status"),
    [
        ("check relative-margin --axiom consistency --n 3", "a.svg", b"<?xml", 1),
        ("prove impossibility", "a.pdf", b"%PDF", 0),
        ("antichains --n 4 --maximal", "a.png", b"\x89PNG", 0),
        ("antichains --range 0,1|2;0|1|2", "a.svg", b"<?xml", 0),
    ],
)
def test_commands_write_their_figures_and_report_as_before(tmp_path, command, name, start, status):
    report = run([*command.split(), "--figure", str(tmp_path / name)])
    assert (tmp_path / name).read_bytes().startswith(start)
    assert (report.status, report.data["figure"]) == (status, str(tmp_path / name))
    assert len(list(report.blocks)) == len(list(run(command.split()).blocks)) + 1


def test_a_command_says_when_it_has_nothing_to_draw(tmp_path):
    report = run(["check", "dunn", "--axiom", "consistency", "--n", "3", "--figure", str(tmp_path / "a.svg")])
    assert (report.status, report.data["figure"], list(tmp_path.iterdir())) == (0, None, [])
    assert "was not written" in list(report.blocks)[-1].text


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check nonesuch --figure a.gif", ".svg, .pdf or .png"),
        ("antichains --n 8 --figure a.svg", "at most 7"),
    ],
)
def test_a_figure_that_cannot_be_made_is_refused_first(command, cause):
    with pytest.raises(InputError, match=cause):
        run(command.split())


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
