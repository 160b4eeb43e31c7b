"""Which files are the course's lectures: those that the README links, and not a reader's own."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = ROOT / "notebooks"
NAMES = sorted({*re.findall(r"notebooks/(\w+)\.ipynb", (ROOT / "README.md").read_text("utf-8"))})
