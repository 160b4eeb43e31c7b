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
    if term is None:
        return bold[0]
    entry = term.replace("$", "")
    # Sphinx's role needs some text of its own, so it gets a space of no width.
    return f"{{index}}`\u200b <!{entry}>`{bold[0]}"


def copy_lecture(name: str, folder: Path) -> None:
    """Copy a notebook, with its terms indexed and its figures described as Sphinx wants."""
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
    listing = ROOT / ".files"
    listed = listing.read_text("utf-8") if listing.exists() else ""
    if not listed:
        listed = subprocess.check_output(["git", "ls-files"], cwd=ROOT, encoding="utf-8")
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("decision-trees/.files", listed)
        for name in listed.splitlines():
            packed.write(ROOT / name, f"decision-trees/{name}")


def gather(source: Path) -> None:
    """The pages keep their places in the repository, so the same links work on GitHub."""
    for pattern in PAGES:
        for page in ROOT.glob(pattern):
            copy = source / page.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(page, copy)
    for name in PAIRS:
        copy_lecture(name, source / "notebooks")
    shutil.copy(ROOT / "docs/site/index.rst", source)
    shutil.copy(ROOT / "docs/site/api.rst", source / "docs")
    pack(source / "decision-trees.zip")


def build(target: Path) -> int:
    """Build the site in `target`, and return Sphinx's exit status."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "source"
        gather(source)
        strict = ["--fail-on-warning", "--quiet"]
        settings = ["-c", str(ROOT / "docs/site")]
        cache = ["-d", f"{folder}/cache"]
        return build_main(strict + settings + cache + [str(source), str(target)])


if __name__ == "__main__":
    site = ROOT / "build" / "site"
    shutil.rmtree(site, ignore_errors=True)
    status = build(site)
    if status:
        sys.exit(status)
    print(f"Open {site / 'index.html'}")
