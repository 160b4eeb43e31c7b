"""Keep the two sides of each pair in step. File dates, which git does not keep, play no part."""

import hashlib
import json
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode

from .lectures import NOTEBOOKS, PAIRS

KEPT = ("tags", "alt", "slide")  # the metadata of a cell that both sides hold


class Conflict(Exception):
    """Going on would lose an edit."""


def cells_of(notebook: NotebookNode) -> list[tuple[str, str, dict[str, Any]]]:
    """What the two sides of a pair must agree on."""
    cells = []
    for cell in notebook.cells:
        metadata = {key: cell.metadata[key] for key in KEPT if cell.metadata.get(key)}
        cells.append((cell.cell_type, cell.source, metadata))
    return cells


def digest(notebook: NotebookNode) -> str:
    """A short name for a notebook's cells, which any edit changes."""
    cells = json.dumps(cells_of(notebook))
    return hashlib.sha256(cells.encode()).hexdigest()[:16]


def script_of(notebook: NotebookNode) -> str:
    """The text that JupyterLab would save for this notebook."""
    config = jupytext.config.load_jupytext_config(str(NOTEBOOKS / "any.ipynb"))
    return jupytext.writes(notebook, "py:percent", config=config)


def edited_side(stem: Path, keep: str | None = None) -> NotebookNode:
    """The side to build on. The notebook records its cells' digest at each refresh."""
    suffixes = [f".{keep}"] if keep else [".py", ".ipynb"]
    paths = [stem.with_suffix(suffix) for suffix in suffixes]
    sides = [jupytext.read(path) for path in paths if path.exists()]
    last_refreshed = sides[-1].metadata.get("refreshed")  # the .ipynb's, if that was read
    changed = [side for side in sides if digest(side) != last_refreshed]
    if len({digest(side) for side in changed}) > 1:
        raise Conflict(
            f"{stem.name}: the .py and the .ipynb have both changed, differently. Nothing was "
            f"written. Copy the edits into one, then run: python3 course.py refresh {stem.name} "
            "--keep py (or ipynb)"
        )
    return changed[0] if changed else sides[0]


def prepare_to_open(stem: Path) -> None:
    """JupyterLab takes the cells from the .py, if that is the newer. Put any edit there."""
    script = stem.with_suffix(".py")
    notebook = jupytext.read(stem.with_suffix(".ipynb"))
    if digest(edited_side(stem)) != digest(jupytext.read(script)):
        script.write_text(script_of(notebook), "utf-8")
    script.touch()


if __name__ == "__main__":
    for name in PAIRS:
        try:
            prepare_to_open(NOTEBOOKS / name)
        except (Conflict, OSError, ValueError) as fault:  # the other lectures should still open
            print(fault)
