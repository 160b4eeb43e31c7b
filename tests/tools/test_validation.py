"""The checks on the lectures must be able to fail, and refreshing must lose no edit."""

import os
import shutil
import subprocess
import sys

import jupytext
import nbformat
import pytest

from tools.lectures import ROOT
from tools.pairs import Conflict, cells_of, edited_side
from tools.prose import unsupported
from tools.refresh import refresh

LECTURE = "01_regression_tree"


def replace(path, old, new):
    assert old in (text := path.read_text("utf-8"))
    path.write_text(text.replace(old, new), "utf-8")


@pytest.fixture
def copy(tmp_path):
    for name in ("cartlib", "data", "notebooks", "tests", "tools"):
        shutil.copytree(ROOT / name, tmp_path / name)  # with its compiled code
    for name in ("conftest.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def failures(root, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-x", "--color=no", *arguments]
    result = subprocess.run(
        command,
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(root)},
        capture_output=True,
        text=True,
        encoding="utf-8",
    )
    assert result.returncode == 1, result.stdout
    return result.stdout


def test_a_broken_leaf_mean_fails_despite_the_compile_cache(copy):
    replace(
        copy / "cartlib/core/leaf.py",
        "return total / total_weight",
        "return total / total_weight + 1",
    )
    report = failures(copy, f"notebooks/{LECTURE}.ipynb")
    assert "Cell outputs differ" in report and "6.927" in report


def test_a_wrong_stored_output_fails(copy):
    replace(copy / f"notebooks/{LECTURE}.ipynb", "(322, 263)", "(322, 264)")
    assert "Cell outputs differ" in failures(copy, f"notebooks/{LECTURE}.ipynb")


@pytest.mark.parametrize(
    ("sides", "old", "new", "test"),
    [
        (["py"], "max_leaf_nodes=3", "max_leaf_nodes=5", "test_the_pair_has_equal_cells"),
        (["py", "ipynb"], "get 5.11.", "get 5.12.", "test_the_prose_quotes"),
        (["ipynb"], '"execution_count": 2,', '"execution_count": null,', "test_every_cell_was_run"),
    ],
)
def test_what_nbval_misses_fails_too(copy, sides, old, new, test):
    for side in sides:
        replace(copy / f"notebooks/{LECTURE}.{side}", old, new)
    report = failures(copy, "tests/course/test_lectures.py", "-k", LECTURE)
    assert f"FAILED tests/course/test_lectures.py::{test}" in report
    assert "python3 course.py refresh 01" in report and "python3 course.py update" in report


def test_a_students_reruns_and_own_files_fail_nothing(copy):
    replace(copy / f"notebooks/{LECTURE}.ipynb", '"execution_count": 2,', '"execution_count": 40,')
    (copy / "notebooks/2024_churn.csv").write_text("x,y\n")
    for side in ("py", "ipynb"):
        (copy / f"notebooks/{LECTURE}-Copy1.{side}").write_text("unfinished")
    chosen = "-k", "(cell_was_run or equal_cells) or Copy1 or churn"
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "notebooks",
        "tests/course/test_lectures.py",
        *chosen,
    ]
    subprocess.run(command, cwd=copy, env=os.environ | {"PYTHONPATH": str(copy)}, check=True)


def test_refresh_lists_the_sentences_that_are_now_false(tmp_path):
    stem, data = tmp_path / "01_sum", tmp_path / "data.txt"
    cells = "# %%\nprint(open('data.txt').read())\n\n# %% [markdown]\n# Fine. The first is 0.25.\n"
    stem.with_suffix(".py").write_text(cells)
    data.write_text("0.251 0.75")
    assert [remark[:18] for remark in refresh(stem)] == ["tied 0.25 to 0.251"]
    replace(stem.with_suffix(".py"), "is 0.25", "is 0.75")  # a slip that another number fits
    assert refresh(stem)[0].startswith("NOW FALSE")
    replace(stem.with_suffix(".py"), "is 0.75", "is 0.25")
    data.write_text("0.75 0.251")  # another number would now vouch for it
    assert refresh(stem) == ['NOW FALSE: 0.25 has become 0.75, in "The first is 0.25."']
    assert unsupported(nbformat.read(stem.with_suffix(".ipynb"), 4)) == ["0.25"]


def test_refresh_keeps_an_edit_to_either_side_and_refuses_a_conflict(tmp_path):
    stem = tmp_path / "01_sum"
    script, notebook = stem.with_suffix(".py"), stem.with_suffix(".ipynb")
    script.write_text("# %%\n1 + 1\n")
    refresh(stem)
    for edited, other, old, new in [
        (notebook, script, "1 + 1", "1 + 2"),
        (script, notebook, "1 + 2", "1 + 3"),
    ]:
        replace(edited, old, new)
        other.touch()  # the newer file is not the edited one
        refresh(stem)
        assert (
            cells_of(jupytext.read(script))
            == cells_of(nbformat.read(notebook, 4))
            == [("code", new, {})]
        )
    assert nbformat.read(notebook, 4).cells[0].outputs[0].data["text/plain"] == "4"
    replace(script, "1 + 3", "1 + 4")
    replace(notebook, "1 + 3", "1 + 5")
    with pytest.raises(Conflict, match="both changed"):
        refresh(stem)
    assert [edited_side(stem, side).cells[0].source for side in ("py", "ipynb")] == [
        "1 + 4",
        "1 + 5",
    ]
