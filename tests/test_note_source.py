"""Reading notes and judging claims. No block runs here."""

import re

import pytest

from axiomatics import InputError
from axiomatics.cli.app import command_line
from axiomatics.notes.building import build
from axiomatics.notes.claims import Claim
from axiomatics.notes.mathml import mathml
from axiomatics.notes.source import read_note


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "note.md").write_bytes(text.encode())
        return tmp_path / "note.md"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "```axiomatics expect=refuted\ncheck dunn --n 3\n```",
        "\ufeff```axiomatics expect=refuted\r\ncheck dunn --n 3\r\n```\r\n",
        '~~~ Axiomatics expect = "Refuted"\n\n$ axiomatics check dunn \\\n  --n 3\n~~~\n',
        "```{axiomatics expect=refuted}\n# why\ncheck dunn\n  --n 3\n```\n",
        "> - ```axiomatics expect=refuted\n>   check dunn --n 3\n>   ```\n",
        "<details>\n```axiomatics expect=refuted\ncheck dunn --n 3\n```\n</details>\n",
    ],
)
def test_a_block_as_people_type_it(written, text):
    [step] = read_note(written(text)).steps.values()
    assert (step.arguments, step.claim.verdicts) == (("check", "dunn", "--n", "3"), ("refuted",))


def test_quoted_and_commented_blocks_do_not_run(written):
    block = "```axiomatics\nlist\n```\n"
    text = f"````markdown\n{block}````\n\n<!--\n{block}-->\n\n```python run=no\n1/0\n```\n"
    assert read_note(written(text)).steps == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```axiomatics\nlist\n", "never closed"),
        ("```axiomatics\nlist\n\ntext\n```axiomatics\nlist\n```", "next one opens, on line 7"),
        ("```axiomatics\n```", "holds none"),
        ("```axiomatics\nlist\nlist\n```", "holds 2"),
        ("```axiomatics list```", "would not be run"),
        ("```axiomatics expect=prooved\nlist\n```", "Did you mean 'proved'"),
        ("```axiomatics expects=proved\nlist\n```", "Did you mean 'expect'"),
        ("```axiomatics proved\nlist\n```", "NAME=VALUE"),
        ("```axiomatics expect=proved expect=refuted\nlist\n```", "set twice"),
        ("```axoimatics expect=proved\nlist\n```", "would not be checked"),
        ("```axiomatics details=maybe\nlist\n```", "details is yes or no"),
        ("```python expect=proved\n```", "unknown setting"),
        ("```axiomatics\nchek dunn\n```", "Did you mean 'check'"),
        ("```axiomatics\ncheck 'dunn\n```", "no closing quotation"),
        ("```axiomatics\ncheck dunn --colour\n```", "No such option"),
        ("```axiomatics\ncheck --help\n```", "--help has no place"),
        ("```axiomatics\nnote note.md\n```", "another note"),
        ("```axiomatics\nlist; touch made\n```", "unknown command 'list;'"),
        ("```axiomatics\nlist > made\n```", "unexpected extra argument"),
        ("<!-- open\n```axiomatics\nlist\n```", "must end one"),
        ("    ```axiomatics expect=proved\n    list\n    ```", "would not be run"),
        (r"Let $\nonesuch x$ be", r"unknown TeX command \nonesuch"),
        (r"Let $\frac{1$ be", "braces do not match"),
        ("$$x^$$", "missing super script"),
        ("![a](gone.png)", "cannot read the image"),
        ("![a](https://example.invalid/a.png)", "works offline"),
    ],
)
def test_a_slip_gives_its_line_and_cause(written, tmp_path, text, cause):
    with pytest.raises(InputError, match=f"note.md, line 3: .*{re.escape(cause)}"):
        build(written(f"# Title\n\n{text}"), tmp_path / "out.html", command_line())
    assert [path.name for path in tmp_path.iterdir()] == ["note.md"]


def test_a_formula_late_in_a_paragraph_has_its_own_line(written, tmp_path):
    with pytest.raises(InputError, match="line 3: unknown TeX"):
        build(written("one\n*two\nthree* $\\nonesuch$\n"), tmp_path / "out.html", command_line())


def test_a_stray_formula_cannot_swallow_a_claim(written):
    with pytest.raises(InputError, match="line 2: this block would not be run"):
        read_note(written("$$ x\n```axiomatics expect=proved\nlist\n```\n$$"))


def test_an_empty_note_does_not_replace_the_output(written, tmp_path):
    with pytest.raises(InputError, match="is empty"):
        build(written("\n"), tmp_path / "out.html", command_line())


def test_the_output_is_never_the_note(written, tmp_path):
    with pytest.raises(InputError, match="the note itself"):
        build(written("text"), tmp_path / "." / "note.md", command_line())
    with pytest.raises(InputError, match=r"\.html, \.md or \.tex"):
        build(written("text"), tmp_path / "note.pdf", command_line())


@pytest.mark.parametrize(
    ("claim", "verdicts", "holds"),
    [
        ("proved", "proved proved not-applicable", True),
        ("proved", "proved unknown", False),
        ("proved", "proved refuted", False),
        ("proved", "not-applicable", False),
        ("refuted", "proved refuted unknown", True),
        ("refuted", "refuted error", False),
        ("impossible", "impossible possible", False),
        ("proved,refuted", "proved refuted", True),
        ("proved,refuted", "refuted proved", False),
        ("proved,refuted", "proved refuted refuted", False),
    ],
)
def test_a_claim_about_several_results(claim, verdicts, holds):
    assert (Claim.parse({"expect": claim}).objection(verdicts.split(), {}) is None) == holds


@pytest.mark.parametrize(
    ("claimed", "found", "holds"),
    [("0.503", 0.503477, True), ("0.504", 0.503477, False), ("1", 1.2, False), ("0.5", "1/2", True)],
)
def test_a_claimed_number_is_checked_to_its_last_digit(claimed, found, holds):
    assert (Claim.parse({"expect.a.0": claimed}).objection([], {"a": [found]}) is None) == holds


def test_a_claim_that_cannot_be_checked_is_an_error():
    with pytest.raises(InputError, match="gives no verdict"):
        Claim.parse({"expect": "proved"}).objection([], {})
    with pytest.raises(InputError, match="Did you mean 'count'"):
        Claim.parse({"expect.cont": "3"}).objection([], {"count": 3})


def test_a_column_may_share_a_name_with_a_candidate():
    words = ["score", "gap", "--labels", "gap", "--measure", "gap", "--measure=gap"]
    assert command_line().resolved(words, {"gap": "m:gap"}) == [*words[:5], "m:gap", "--measure=m:gap"]


def test_text_in_a_formula_cannot_become_markup():
    markup = mathml(r"\text{<script>} \href{javascript:x}{y}", display=False)
    assert "&lt;script&gt;" in markup and "<script" not in markup and "javascript" not in markup


@pytest.mark.parametrize(
    ("text", "guarded"),
    [
        (r"Both $x_1$ and $\{y\}$.", r"Both $x_1$ and $`\{y\}`$."),
        (r"$\operatorname*{mean}_i x$", r"$`\mathop{\mathrm{mean}}_i x`$"),
        ("So\n$$\nx\n$$\nholds.", "So\n```math\nx\n```\nholds."),
        ("> $$\n> a \\\\ b\n> $$", "> ```math\n> a \\\\ b\n> ```"),
        (r"Already $`\{y\}`$.", r"Already $`\{y\}`$."),
    ],
)
def test_formulas_are_guarded_from_githubs_markdown(written, tmp_path, text, guarded):
    build(written(text), tmp_path / "out.md", command_line())
    assert (tmp_path / "out.md").read_text().startswith(guarded + "\n")


@pytest.mark.parametrize(
    ("tex", "part"),
    [(r"A \setminus B", "∖</mo>"), (r"i \sim j", "∼</mo>"), (r"\arg\min_x f", "<munder><mo")],
)
def test_signs_that_the_converter_gets_wrong_are_put_right(tex, part):
    assert part in mathml(tex, display=True)
