"""The course's lectures and labs: the notebooks that the README links, and not a reader's own."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = ROOT / "notebooks"
README = (ROOT / "README.md").read_text("utf-8")
LINKED = sorted(set(re.findall(r"notebooks/(\w+)\.ipynb", README)))
LABS = [name for name in LINKED if name.startswith("lab_")]
NAMES = [name for name in LINKED if name not in LABS]  # of the lectures
PAIRS = NAMES + LABS  # each is a .py and an .ipynb
