"""The course's terms: what the lectures set in bold, and the sections where they do."""

import re
from collections.abc import Iterator

import jupytext

from .lectures import NAMES, NOTEBOOKS

BOLD = re.compile(r"\*\*([^*]+)\*\*")
HEADING_OR_BOLD = re.compile(rf"^##? (.*)|{BOLD.pattern}", re.MULTILINE)


def term_of(bold: str) -> str | None:
    """Bold also marks questions, exercises and claims, which end in a stop or run longer."""
    words = bold.split()
    if len(words) > 4 or words[-1].endswith((".", "?")):
        return None
    return " ".join(words)


def anchor_of(heading: str) -> str:
    """What a link to a heading ends in."""
    unpunctuated = re.sub(r"[^\w -]", "", heading.lower())
    return unpunctuated.replace(" ", "-")


def terms() -> Iterator[tuple[str, str, str]]:
    """Each bold term, its lecture, and the anchor of its section."""
    for name in NAMES:
        cells = jupytext.read(NOTEBOOKS / f"{name}.py").cells
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        anchor = ""
        for heading, bold in HEADING_OR_BOLD.findall(prose):
            if not bold:
                anchor = anchor_of(heading) or anchor
                continue
            term = term_of(bold)
            if term is not None:
                yield term, name, anchor
