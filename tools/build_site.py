"""Build the lectures and labs, with their stored outputs, and the docs as a static site."""

import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from .glossary import BOLD, term_of
from .lectures import NOTEBOOKS, PAIRS, ROOT

PAGES = ["README.md", "CHANGELOG.md", "data/README.md", "docs/*.md", "docs/*.png"]


def indexed(bold: re.Match[str]) -> str:
    """A term as an entry of the index, so that a search for it leads to this very place."""
    term = term_of(bold[1])
    return f"{{index}}`\u200b <!{term.replace('$', '')}>`{bold[0]}" if term else bold[0]


def copy_lecture(name: str, folder: Path) -> None:
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = BOLD.sub(indexed, cell.source)
        elif "alt" in cell.metadata:
            cell.metadata["mystnb"] = {"image": {"alt": cell.metadata["alt"]}}
    folder.mkdir(exist_ok=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")


def pack(archive: Path) -> None:
    """The course's own files, and none of a reader's. The download lists them, as git does."""
    listed = (ROOT / ".files").read_text("utf-8") if (ROOT / ".files").exists() else ""
    listed = listed or subprocess.check_output(["git", "ls-files"], cwd=ROOT, encoding="utf-8")
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("decision-trees/.files", listed)
        for name in listed.splitlines():
            packed.write(ROOT / name, f"decision-trees/{name}")


def build(target: Path) -> int:
    """The pages keep their places in the repository, so the same links work on GitHub."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "source"
        for path in (path for pattern in PAGES for path in ROOT.glob(pattern)):
            (copy := source / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        for name in PAIRS:
            copy_lecture(name, source / "notebooks")
        shutil.copy(ROOT / "docs/site/index.rst", source)
        shutil.copy(ROOT / "docs/site/api.rst", source / "docs")
        pack(source / "decision-trees.zip")
        options = [
            "--fail-on-warning",
            "--quiet",
            "-c",
            ROOT / "docs/site",
            "-d",
            f"{folder}/cache",
        ]
        return build_main([*map(str, options), str(source), str(target)])


if __name__ == "__main__":
    shutil.rmtree(site := ROOT / "build" / "site", ignore_errors=True)
    if status := build(site):
        sys.exit(status)
    print(f"Open {site / 'index.html'}")
