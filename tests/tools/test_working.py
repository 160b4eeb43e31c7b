"""A student sets up, opens, saves and updates, and loses nothing."""

import os
import shutil
import subprocess
import time

import nbformat
import pytest
from jupytext import TextFileContentsManager

import course
from tools.lectures import NAMES, NOTEBOOKS, PAIRS, ROOT
from tools.pairs import prepare_to_open
from tools.update import update


@pytest.fixture
def lab(tmp_path):
    """What JupyterLab opens and saves through, on a copy of the lectures."""
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for path in (NOTEBOOKS / f"{name}.{side}" for name in PAIRS for side in ("py", "ipynb")):
        shutil.copy(path, tmp_path)
    return TextFileContentsManager(root_dir=str(tmp_path))


def make_older(path):
    os.utime(path, (time.time() - 100,) * 2)


@pytest.mark.parametrize("name", PAIRS)
def test_a_newer_notebook_opens_and_saving_leaves_its_twin_alone(name, lab, tmp_path):
    make_older(script := tmp_path / f"{name}.py")
    model = lab.get(f"{name}.ipynb")
    model["content"].metadata.kernelspec.display_name = "Python 3 (ipykernel)"
    lab.save(model, f"{name}.ipynb")
    assert script.read_bytes() == (NOTEBOOKS / script.name).read_bytes()


@pytest.mark.parametrize("older", ["py", "ipynb"])
@pytest.mark.parametrize("edited", ["py", "ipynb"])
def test_an_edit_to_either_side_survives_whichever_is_newer(edited, older, lab, tmp_path):
    stem = tmp_path / NAMES[3]
    path = stem.with_suffix(f".{edited}")
    path.write_text(path.read_text("utf-8").replace("Too many partitions", "My note"), "utf-8")
    make_older(stem.with_suffix(f".{older}"))
    prepare_to_open(stem)
    opened = lab.get(f"{stem.name}.ipynb")["content"]
    assert "My note" in nbformat.writes(opened) and "image/png" in nbformat.writes(opened)


def git(folder, *arguments):
    identity = "-c", "user.name=A", "-c", "user.email=a@example.org"
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def commit(folder, **files):
    for name, text in files.items():
        (folder / "notebooks" / f"{name}.py").write_text(text)
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Change")


def test_update_keeps_the_students_versions(tmp_path):
    (source := tmp_path / "course").joinpath("notebooks").mkdir(parents=True)
    shutil.copy(ROOT / ".gitignore", source)
    git(source, "init")
    commit(source, one="first")
    git(tmp_path, "clone", "course", "clone")
    clone = tmp_path / "clone"
    mine = {"one.py": "my edit", "two.py": "my namesake", "notes.txt": "mine alone"}
    for name, text in mine.items():
        (clone / "notebooks" / name).write_text(text)
    commit(source, one="second", two="new")
    assert "notebooks/one.py" in update(clone)
    now = {path.name: path.read_text() for path in clone.glob("notebooks/*")}
    assert now == {"one.py": "second", "two.py": "new", "notes.txt": "mine alone"}
    kept = {path.name: path.read_text() for path in clone.glob("my_work/*/notebooks/*")}
    assert kept == {"one.py": "my edit", "two.py": "my namesake"}
    commit(clone, one="my commit")
    with pytest.raises(SystemExit, match="commits of its own.*Nothing was changed"):
        update(clone)
    assert (clone / "notebooks/one.py").read_text() == "my commit"


def test_set_up_starts_afresh_after_a_failure_and_says_when_it_leaves_the_pins(
    tmp_path, monkeypatch, capsys
):
    def pip(*arguments):
        return subprocess.CompletedProcess(arguments, "constraints.txt" in arguments, "", "")

    (stale := tmp_path / "left-by-another-python").touch()
    create = course.venv.create
    monkeypatch.setattr(course.venv, "create", lambda f, **o: create(f, **o | {"with_pip": False}))
    for name, value in {"VENV": tmp_path, "BIN": tmp_path / course.BIN.name, "pip": pip}.items():
        monkeypatch.setattr(course, name, value)
    course.install("course")
    assert not stale.exists() and "pinned versions could not" in capsys.readouterr().out
    course.install("course")
    assert capsys.readouterr().out == ""
