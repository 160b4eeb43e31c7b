"""What a mark puts on a slide, and the rules that the lectures' marks keep."""

import re

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cartlib import lecture
from cartlib.core.grow import grow, split_node
from tools.lectures import NAMES, NOTEBOOKS
from tools.pairs import script_of
from tools.slides import BadMark, deck_of, read_decks, slides_of

NUMBER = re.compile(r"(?<![\w.^{])\.?\d")  # but not a name, as ID3, C4.5 and R^2 are
MIXED = """Some prose, with $x$ in it.

$$a < b,$$

| Rule | Meaning |
|---|---|
| $n$ | [rows](01_rows.ipynb) |

More prose.

```text
repeat <forever>
```
"""


def text_of(html):
    return re.sub(r"<[^>]+>", "", html)


def code_cell(mark, *outputs, **metadata):
    shown = [new_output("display_data", data) for data in outputs]
    return new_code_cell("hidden()", outputs=shown, metadata={"slide": mark, **metadata})


def test_markdown_gives_its_formula_table_and_pseudocode_but_no_prose():
    slides = dict(slides_of(new_markdown_cell(MIXED, metadata={"slide": "A | B | C"})))
    assert {heading: text_of(thing).split() for heading, thing in slides.items()} == {
        "A": [r"\[a", "&lt;", r"b\]"],
        "B": ["Rule", "Meaning", r"\(n\)", "rows"],
        "C": ["repeat", "&lt;forever&gt;"],
    }
    assert "href" not in slides["B"]


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        ("x = 0.5.", "x = 0.5"),
        (r"\begin{aligned}a, b.\end{aligned}", r"\begin{aligned}a, b\end{aligned}"),
        (r"\left\{ a \right.", r"\left\{ a \right."),
        (r"a\,", r"a\,"),
    ],
)
def test_a_formula_loses_only_the_punctuation_of_its_sentence(tex, shown):
    [(_, thing)] = slides_of(new_markdown_cell(f"$${tex}$$", metadata={"slide": "A"}))
    assert text_of(thing) == rf"\[{shown}\]"


def test_each_listed_function_is_a_slide_and_an_empty_heading_skips():
    listing = lecture.source(grow, split_node).data
    [(heading, thing)] = slides_of(code_cell("| The `second`", listing))
    assert heading == "The <code>second</code>"
    assert text_of(thing).startswith("def split_node(") and "def grow(" not in text_of(thing)


def test_a_code_cell_shows_its_outputs_and_text_stays_text():
    figure = {"image/png": "AAAA", "text/plain": "Figure"}
    table = {"text/html": "<table></table>", "text/plain": "table"}
    cell = code_cell("x <b> | B | C", figure, table, alt='A "tree"')
    cell.outputs.append(new_output("stream", text="a <b>"))
    assert slides_of(cell) == [
        ("x &lt;b&gt;", '<img src="data:image/png;base64,AAAA" alt="A &quot;tree&quot;">'),
        ("B", "<table></table>"),
        ("C", "<pre>a &lt;b&gt;</pre>"),
    ]


def test_a_cell_with_no_output_shows_its_code():
    [(_, thing)] = slides_of(code_cell("A"))
    assert text_of(thing).strip() == "hidden()"


@pytest.mark.parametrize(("source", "mark"), [(MIXED, "A | B"), (MIXED, "A|||"), ("Prose.", "A")])
def test_a_wrong_count_of_headings_names_the_lecture_and_the_mark(tmp_path, source, mark):
    cells = [new_markdown_cell("# Title"), new_markdown_cell(source, metadata={"slide": mark})]
    nbformat.write(new_notebook(cells=cells), tmp_path / f"{NAMES[0]}.ipynb")
    with pytest.raises(BadMark, match=re.escape(f'{NAMES[0]}: slide="{mark}"')):
        read_decks(tmp_path)


def test_a_deck_opens_with_the_title_and_the_question():
    deck = deck_of(new_notebook(cells=[new_markdown_cell("# 99 Oaks\n\n**Why\nso?** As **x**.")]))
    assert (deck.title, deck.question, deck.slides) == ("99 Oaks", "Why\nso?", [])


def test_a_mark_survives_the_script():
    mark = r'| A "price" of $\alpha = x$ |'
    script = script_of(new_notebook(cells=[new_markdown_cell(MIXED, metadata={"slide": mark})]))
    assert jupytext.reads(script, "py:percent").cells[0].metadata["slide"] == mark


def test_a_number_is_told_from_a_name():
    assert all(map(NUMBER.search, ["3 leaves", "It gains 0.25", "Up by .5", "(89%)", "$K=10$"]))
    assert not any(map(NUMBER.search, ["ID3 and C4.5", r"$R^2$ and $\log_2$"]))


@pytest.mark.parametrize("name", NAMES)
def test_a_lecture_has_a_deck_with_no_numbers_in_its_headings_and_no_exercises(name):
    """Nothing ties a heading to an output, so a number in it could drift."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
    deck = deck_of(notebook)
    headings = [heading for heading, _ in deck.slides]
    assert [heading for heading in headings if NUMBER.search(heading)] == []
    assert len(set(headings)) == len(headings)
    if name == NAMES[0]:  # the start page is no class
        assert headings
        return
    assert deck.question and 10 <= 1 + len(headings) <= 22
    start = next(i for i, cell in enumerate(notebook.cells) if "## Exercises" in cell.source)
    notebook.cells[start].source = notebook.cells[start].source.partition("## Exercises")[0]
    del notebook.cells[start + 1 :]
    assert deck_of(notebook) == deck
