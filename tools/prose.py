"""Tie each number in a lecture's prose to the one output that it quotes, and check the ties.

A tie is a line in the notebook's metadata: a sentence and a position among its numbers; a cell and
a position among that cell's numbers; and the number as quoted. A cell is named by a digest of its
source, and a sentence by one of its words alone, so a tie outlives a change to the digits.
"""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from nbformat import NotebookNode

NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]\d+)?%?")
# Not results: links, code, the numbers of lectures, exercises and figures, years, encodings.
NOT_A_RESULT = re.compile(
    r"\]\([^)]*\)|\[\d\d [^]]*|`[^`]*`|[Ll]ectures?\s\d+(?:\s(?:and|to)\s\d+)?|(?m:^# \d+)"
    r"|Figures?\s\d\.\d(?:\sand\s\d\.\d)?|\b19\d\d\b|\*\*\d+[a-z]\.\*\*"
)


class Quote(NamedTuple):
    cell: int
    text: str
    sentence: str
    position: int

    @property
    def decimals(self) -> int:
        return len(self.text.rstrip("%").partition(".")[2]) + 2 * self.text.endswith("%")

    def rounds_from(self, number: str) -> bool:
        return abs(value(self.text) - value(number)) <= 0.5001 * 10**-self.decimals


def value(text: str) -> float:
    return float(text.replace(",", "").rstrip("%")) / (100 if text.endswith("%") else 1)


def name_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def shown_text(cell: NotebookNode) -> str:
    """A cell's outputs as text, without source listings."""
    if cell.source.startswith("lecture.source("):
        return ""
    return "\n".join(
        out.get("text") or out.data.get("text/plain", "") for out in cell.get("outputs", [])
    )


def numbers_of(cell: NotebookNode) -> dict[str, str]:
    """A code cell's results, and then the settings in its source, by their positions."""
    results, settings = (
        NUMBER.findall(shown_text(cell)),
        NUMBER.findall(cell.source.replace("_", "")),
    )
    return {f"out{i}": n for i, n in enumerate(results)} | {
        f"in{i}": n for i, n in enumerate(settings) if "." not in n
    }


def quotes(notebook: NotebookNode) -> Iterator[Quote]:
    """The decimals, percentages and whole numbers from 10 up, in order."""
    for i, cell in enumerate(notebook.cells):
        text = cell.source.replace("{,}", ",").replace("\\%", "%") * (cell.cell_type == "markdown")
        for sentence in re.split(r"(?<=[.?!])\s+(?=[A-Z`*(])|\n\n(?![^`]*```\n)", text):
            for position, number in enumerate(NUMBER.findall(NOT_A_RESULT.sub(" ", sentence))):
                quote = Quote(i, number, " ".join(sentence.split()), position)
                if quote.decimals or value(number) >= 10:
                    yield quote


def label(quote: Quote) -> str:
    return f"{name_of(NUMBER.sub('#', quote.sentence))} {quote.position}"


def places(notebook: NotebookNode) -> dict[str, tuple[int, str]]:
    """Every number that the code has, by its address: its cell's index, and the number."""
    return {
        f"{name_of(cell.source)} {position}": (i, number)
        for i, cell in enumerate(notebook.cells)
        if cell.cell_type == "code"
        for position, number in numbers_of(cell).items()
    }


def as_dict(ties: list[str]) -> dict[str, list[str]]:
    return {name: rest for name, *rest in (tie.split(" = ") for tie in ties)}


def unsupported(notebook: NotebookNode) -> list[str]:
    """The quoted numbers that are not as they were tied, or do not round from their output."""
    ties, found = as_dict(notebook.metadata.get("quotes", [])), places(notebook)

    def holds(quote: Quote) -> bool:
        address, text = ties.get(label(quote), ["", ""])
        return text == quote.text and address in found and quote.rounds_from(found[address][1])

    return [quote.text for quote in quotes(notebook) if not holds(quote)]


def tie_quotes(notebook: NotebookNode, old: list[str]) -> tuple[list[str], list[str]]:
    """The ties after a run, and remarks on the new ones and on the sentences that are false.

    A tie stays while its sentence's words and its cell do. Otherwise a quote takes the nearest
    number that fits: a result before a setting, and one above it before one below.
    """
    ties, found, kept, remarks = as_dict(old), places(notebook), {}, []
    for quote in quotes(notebook):
        if (address := ties.get(label(quote), [""])[0]) in found:
            kept[label(quote)] = f"{address} = {quote.text}"
            if not quote.rounds_from(now := found[address][1]):
                remarks.append(f'NOW FALSE: {quote.text} has become {now}, in "{quote.sentence}"')
            continue
        fitting = [
            (max(quote.cell - i, 2 * (i - quote.cell)) + 2 * (" in" in address), address)
            for address, (i, number) in found.items()
            if quote.rounds_from(number) and (" out" in address or not quote.decimals)
        ]
        if not fitting:
            remarks.append(f'NOW FALSE: nothing computes {quote.text}, in "{quote.sentence}"')
            continue
        address = min(fitting, key=lambda pair: pair[0])[1]
        kept[label(quote)] = f"{address} = {quote.text}"
        i, number = found[address]
        remarks.append(f"tied {quote.text} to {number} in: {notebook.cells[i].source[-60:]!r}")
    return [f"{name} = {tie}" for name, tie in kept.items()], remarks
