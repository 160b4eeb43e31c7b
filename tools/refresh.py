"""Bring each notebook's .py and .ipynb into step, rerun it, and store its outputs."""

import argparse
import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from .lectures import NOTEBOOKS, PAIRS
from .pairs import Conflict, cells_of, digest, edited_side, script_of
from .prose import tie_quotes

METADATA = {
    "jupytext": {"formats": "ipynb,py:percent"},
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
NEW_CELL = {
    "code": nbformat.v4.new_code_cell,
    "markdown": nbformat.v4.new_markdown_cell,
    "raw": nbformat.v4.new_raw_cell,
}


def run_afresh(edited: NotebookNode, folder: Path) -> NotebookNode:
    """A new notebook of the same cells, run in `folder`, with nothing that varies between runs."""
    notebook = nbformat.v4.new_notebook()
    for i, (kind, source, metadata) in enumerate(cells_of(edited)):
        cell = NEW_CELL[kind](source, metadata=metadata)
        cell.id = f"cell-{i}"  # it would be random
        notebook.cells.append(cell)
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    client.execute(cwd=folder)
    notebook.metadata = nbformat.from_dict(METADATA | {"refreshed": digest(notebook)})
    return notebook


def contents(*paths: Path) -> list[bytes]:
    return [path.read_bytes() for path in paths if path.exists()]


def refresh(stem: Path, keep: str | None = None, retie: bool = False) -> list[str]:
    """Returns what the author should know about the numbers in the prose."""
    script = stem.with_suffix(".py")
    stored = stem.with_suffix(".ipynb")
    before = contents(script, stored)
    old_ties = []
    if stored.exists() and not retie:
        old_ties = nbformat.read(stored, 4).metadata.get("quotes", [])

    notebook = run_afresh(edited_side(stem, keep), stem.parent)
    ties, remarks = tie_quotes(notebook, old_ties)
    notebook.metadata["quotes"] = ties

    if contents(script, stored) != before:
        raise Conflict(f"{stem.name} was edited while it ran. Nothing was written; run this again.")
    nbformat.write(notebook, stored)
    script.write_text(script_of(notebook), "utf-8")
    return remarks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the start of a notebook's name; all by default")
    parser.add_argument("--keep", choices=["py", "ipynb"], help="the side that wins")
    parser.add_argument("--retie", action="store_true", help="tie the prose's numbers afresh")
    given = parser.parse_args()
    chosen = PAIRS
    if given.names:
        chosen = [name for name in PAIRS if name.startswith(tuple(given.names))]
    # --keep throws edits away, so it is never for all the notebooks at once.
    if not chosen or (given.keep and not given.names):
        parser.error(f"name a lecture or a lab that the README links: {PAIRS}")

    os.environ["TQDM_DISABLE"] = "1"
    os.environ["PYTHONSTARTUP"] = str(Path(__file__).with_name("overlaps.py"))
    for name in chosen:
        try:
            remarks = refresh(NOTEBOOKS / name, given.keep, given.retie)
        except Conflict as conflict:
            sys.exit(str(conflict))
        print("\n  ".join([name] + remarks), flush=True)


if __name__ == "__main__":
    main()
