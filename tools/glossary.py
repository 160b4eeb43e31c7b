"""The course's terms: what the lectures set in bold, and the sections where they do."""

import re
from collections.abc import Iterator

import jupytext

from .lectures import NAMES, NOTEBOOKS

BOLD = re.compile(r"\*\*([^*]+)\*\*")


def term_of(bold: str) -> str | None:
    """Bold also marks questions, exercises and claims, which end in a stop or run longer."""
    words = bold.split()
    return " ".join(words) if len(words) <= 4 and words[-1][-1] not in ".?" else None


def terms() -> Iterator[tuple[str, str, str]]:
    """Each bold term, its lecture, and the anchor of its section."""
    for name in NAMES:
        cells, anchor = jupytext.read(NOTEBOOKS / f"{name}.py").cells, ""
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for heading, bold in re.findall(rf"(?m)^##? (.*)|{BOLD.pattern}", prose):
            anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") or anchor
            if bold and (term := term_of(bold)):
                yield term, name, anchor
