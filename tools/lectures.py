"""The course's lectures and labs: the notebooks that the README links, and not a reader's own."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = ROOT / "notebooks"
LINKED = {*re.findall(r"notebooks/(\w+)\.ipynb", (ROOT / "README.md").read_text("utf-8"))}
LABS = sorted(name for name in LINKED if name.startswith("lab_"))
NAMES = sorted(LINKED - {*LABS})
PAIRS = [*NAMES, *LABS]
