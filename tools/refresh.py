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


def refresh(stem: Path, keep: str | None = None, retie: bool = False) -> list[str]:
    """Returns what the author should know about the numbers in the prose."""
    script, stored = stem.with_suffix(".py"), stem.with_suffix(".ipynb")
    before = [path.read_bytes() for path in (script, stored) if path.exists()]
    ties = nbformat.read(stored, 4).metadata.get("quotes") if stored.exists() else None
    notebook = nbformat.v4.new_notebook()
    for kind, source, metadata in cells_of(edited_side(stem, keep)):
        cell = getattr(nbformat.v4, f"new_{kind}_cell")(source, metadata=metadata)
        notebook.cells.append(NotebookNode(cell, id=f"cell-{len(notebook.cells)}"))
    NotebookClient(notebook, record_timing=False, coalesce_streams=True).execute(cwd=stem.parent)
    notebook.metadata = nbformat.from_dict(METADATA | {"refreshed": digest(notebook)})
    notebook.metadata["quotes"], remarks = tie_quotes(notebook, [] if retie else ties or [])
    if before != [path.read_bytes() for path in (script, stored) if path.exists()]:
        raise Conflict(f"{stem.name} was edited while it ran. Nothing was written; run this again.")
    nbformat.write(notebook, stored)
    script.write_text(script_of(notebook), "utf-8")
    return remarks


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the start of a notebook's name; all by default")
    parser.add_argument("--keep", choices=["py", "ipynb"], help="the side that wins")
    parser.add_argument("--retie", action="store_true", help="tie the prose's numbers afresh")
    given = parser.parse_args()
    os.environ.update(TQDM_DISABLE="1", PYTHONSTARTUP=str(Path(__file__).with_name("overlaps.py")))
    chosen = [name for name in PAIRS if name.startswith(tuple(given.names or [""]))]
    if not chosen or (given.keep and not given.names):
        parser.error(f"name a lecture or a lab that the README links: {PAIRS}")
    try:
        for name in chosen:
            print(name, *refresh(NOTEBOOKS / name, given.keep, given.retie), sep="\n  ", flush=True)
    except Conflict as conflict:
        sys.exit(str(conflict))
