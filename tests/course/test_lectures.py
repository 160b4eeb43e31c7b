"""What nbval cannot see: stale pairs, unexecuted cells, stray outputs and drifting prose."""

import inspect
import json
import re
from pathlib import Path

import jupytext
import nbformat
import numpy as np
import pytest

import cartlib
from notebooks.backstage.keys import maker_of
from tools.glossary import terms
from tools.lectures import NAMES, NOTEBOOKS, ROOT
from tools.pairs import cells_of, script_of
from tools.prose import NUMBER, quotes, unsupported


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


@pytest.fixture
def notebook(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)


def code_of(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_pair_has_equal_cells(name, notebook):
    assert cells_of(jupytext.read(NOTEBOOKS / f"{name}.py")) == cells_of(notebook)
    assert (NOTEBOOKS / f"{name}.py").read_text("utf-8") == script_of(notebook)


def test_every_cell_was_run(name, notebook):
    """In any order, as nbval runs them all again from the top."""
    never = [cell.source for cell in code_of(notebook) if cell.execution_count is None]
    assert not never, f"{name} was saved with cells that have not been run."


def test_no_cell_escapes_nbval(notebook):
    assert not re.search(
        r"nbval[-_]|raises-exception|PYTEST_VALIDATE", str(cells_of(notebook)), re.IGNORECASE
    )


def test_outputs_are_clean(name, notebook):
    assert (NOTEBOOKS / f"{name}.ipynb").stat().st_size < 2_000_000
    for output in (output for cell in code_of(notebook) for output in cell.outputs):
        data = output.get("data", {})
        text = output.get("text") or data.get("text/plain", "")
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not re.search(r"<Axes|<Figure| at 0x|np\.\w+64\(|it/s", text) or "def " in text
        assert text.startswith("Figure:") == ("image/png" in data) and "image/svg+xml" not in data


def test_the_prose_quotes_only_numbers_that_the_lecture_computes(notebook):
    assert unsupported(notebook) == [], "The prose quotes these, and the outputs do not agree."


def test_a_wrong_last_digit_in_the_prose_is_noticed(notebook):
    noticed = []
    for i in {quote.cell for quote in quotes(notebook)}:
        cell, right = notebook.cells[i], [quote.text for quote in quotes(notebook)]
        source = cell.source
        for match in NUMBER.finditer(source):
            at = match.end() - 1 - match[0].endswith("%")
            cell.source = f"{source[:at]}{(int(source[at]) + 1) % 10}{source[at + 1 :]}"
            if [quote.text for quote in quotes(notebook)] != right:
                noticed.append(bool(unsupported(notebook)))
        cell.source = source
    assert all(noticed) and len(noticed) >= len([*quotes(notebook)])


def test_every_figure_says_what_it_shows(notebook):
    for cell in code_of(notebook):
        if any({*out.get("data", ())} == {"image/png", "text/plain"} for out in cell.outputs):
            assert len(cell.metadata.get("alt", "").split()) > 5, cell.source


def test_the_glossary_links_every_bold_term_to_its_section():
    rows = (ROOT / "docs/glossary.md").read_text("utf-8").lower().splitlines()
    listed = {
        (row.split(" | ")[0][2:], *link)
        for row in rows
        for link in re.findall(r"notebooks/(\w+)\.ipynb#([\w-]+)", row)
    }
    assert listed == {(term.lower(), name, anchor) for term, name, anchor in terms()}


def test_links_lead_somewhere(name, notebook):
    links = re.findall(
        r"\]\(([^)]+)\)",
        "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown"),
    )
    assert links and all((NOTEBOOKS / link).exists() for link in links)
    assert name == NAMES[0] or f"{name}.ipynb" in (NOTEBOOKS / f"{NAMES[0]}.py").read_text("utf-8")


def test_each_exercise_has_its_box_and_a_folded_solution(name, notebook):
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    asked = re.findall(r"\*\*(\d+[a-z])\.\*\*", prose)
    outputs = [out.get("data", {}) for cell in code_of(notebook) for out in cell.outputs]
    pages = "".join(data.get("text/html", "") for data in outputs)
    assert sorted(re.findall(r"Show the solution to (\w+)</summary>", pages)) == asked
    boxed = re.findall(r"marks your answer to (\w+)", pages)
    code = "".join("".join(cell.source.split()) for cell in code_of(notebook))
    for label in {*asked} - {*boxed}:  # these must be answered in words
        assert f'reveal("{label}"' in code or maker_of(label)().answer is None, label
    assert 3 <= len(asked) <= 5 or name == NAMES[0]


def test_the_functions_shown_fit_on_a_slide(notebook):
    for cell in code_of(notebook):
        for path in re.findall(r"cartlib\.([\w.]+)", cell.source) * cell.source.startswith(
            "lecture.source"
        ):
            function = cartlib
            for part in path.split("."):
                function = getattr(function, part)
            assert len(inspect.getsourcelines(function)[0]) <= 18, path
            assert function.__module__.startswith("cartlib.core."), path


def test_the_books_training_half_is_the_reference_one():
    case = json.loads((Path(__file__).parents[1] / "reference/hitters_islr_train.json").read_text())
    assert (
        np.loadtxt(NOTEBOOKS / "backstage/islr_training_rows.txt").tolist() == case["data"]["rows"]
    )
