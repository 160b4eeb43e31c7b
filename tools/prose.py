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

NUMBER = re.compile(
    r"(?<![\w.])"  # not the tail of a name, or of another number
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"  # the whole part, with or without commas
    r"(?:\.\d+)?(?:e[-+]\d+)?%?"
)
NOT_A_RESULT = re.compile(
    r"\]\([^)]*\)"  # a link's address
    r"|\[\d\d [^]]*"  # a link's text, if it is a lecture's title
    r"|`[^`]*`"  # code
    r"|[Ll]ectures?\s\d+(?:\s(?:and|to)\s\d+)?"
    r"|(?m:^# \d+)"  # the number in this lecture's title
    r"|Figures?\s\d\.\d(?:\sand\s\d\.\d)?"
    r"|\b19\d\d\b"  # a year
    r"|\*\*\d+[a-z]\.\*\*"  # an exercise's name
)
BETWEEN_SENTENCES = re.compile(
    r"(?<=[.?!])\s+(?=[A-Z`*(])"
    r"|\n\n(?![^`]*```\n)"  # a blank line, unless it is in a fenced block
)


class Quote(NamedTuple):
    """A number in the prose."""

    cell: int
    text: str
    sentence: str
    position: int  # among the sentence's numbers

    @property
    def label(self) -> str:
        """The name that its tie is kept under."""
        words = NUMBER.sub("#", self.sentence)
        return f"{name_of(words)} {self.position}"

    @property
    def decimals(self) -> int:
        """Of its value: 12.5% has three."""
        _, _, fraction = self.text.rstrip("%").partition(".")
        if self.text.endswith("%"):
            return len(fraction) + 2
        return len(fraction)

    def rounds_from(self, number: str) -> bool:
        half_of_last_place = 0.5001 * 10**-self.decimals
        return abs(value(self.text) - value(number)) <= half_of_last_place


class Computed(NamedTuple):
    """A number in a code cell: a result in its output, or else a setting in its source."""

    cell: int
    text: str
    is_result: bool


class Tie(NamedTuple):
    address: str  # of the computed number
    quoted: str


def value(text: str) -> float:
    number = float(text.replace(",", "").rstrip("%"))
    return number / 100 if text.endswith("%") else number


def name_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def quotes(notebook: NotebookNode) -> Iterator[Quote]:
    """The prose's decimals, percentages and whole numbers from 10 up, in order."""
    for i, cell in enumerate(notebook.cells):
        if cell.cell_type != "markdown":
            continue
        text = cell.source.replace("{,}", ",").replace("\\%", "%")  # as LaTeX writes them
        for sentence in BETWEEN_SENTENCES.split(text):
            numbers = NUMBER.findall(NOT_A_RESULT.sub(" ", sentence))
            on_one_line = " ".join(sentence.split())
            for position, number in enumerate(numbers):
                quote = Quote(cell=i, text=number, sentence=on_one_line, position=position)
                if quote.decimals or value(number) >= 10:
                    yield quote


def shown_text(cell: NotebookNode) -> str:
    """A cell's outputs as text, without source listings."""
    if cell.source.startswith("lecture.source("):
        return ""
    outputs = cell.get("outputs", [])
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


def computed_numbers(notebook: NotebookNode) -> dict[str, Computed]:
    """Each code cell's results, and then the whole numbers in its source, by their addresses."""
    computed = {}
    for i, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        name = name_of(cell.source)
        results = NUMBER.findall(shown_text(cell))
        for position, number in enumerate(results):
            computed[f"{name} out{position}"] = Computed(cell=i, text=number, is_result=True)
        settings = NUMBER.findall(cell.source.replace("_", ""))  # as in 10_000
        for position, number in enumerate(settings):
            if "." not in number:
                computed[f"{name} in{position}"] = Computed(cell=i, text=number, is_result=False)
    return computed


def read_ties(lines: list[str]) -> dict[str, Tie]:
    """The ties in a notebook's metadata, by their quotes' labels."""
    ties = {}
    for line in lines:
        label, address, quoted = line.split(" = ")
        ties[label] = Tie(address=address, quoted=quoted)
    return ties


def unsupported(notebook: NotebookNode) -> list[str]:
    """The quoted numbers that are not as they were tied, or do not round from their output."""
    ties = read_ties(notebook.metadata.get("quotes", []))
    computed = computed_numbers(notebook)

    def holds(quote: Quote) -> bool:
        tie = ties.get(quote.label)
        if tie is None or tie.quoted != quote.text or tie.address not in computed:
            return False
        return quote.rounds_from(computed[tie.address].text)

    return [quote.text for quote in quotes(notebook) if not holds(quote)]


def nearest_fit(quote: Quote, computed: dict[str, Computed]) -> str | None:
    """The address of the nearest number that rounds to a quote, if any does.

    A result comes before a setting, and a number above the quote before one below it.
    """
    distances = {}
    for address, number in computed.items():
        may_be_quoted = number.is_result or quote.decimals == 0
        if not may_be_quoted or not quote.rounds_from(number.text):
            continue
        distance = abs(quote.cell - number.cell)
        if number.cell > quote.cell:
            distance *= 2
        if not number.is_result:
            distance += 2
        distances[address] = distance
    return min(distances, key=distances.get, default=None)


def tie_quotes(notebook: NotebookNode, old: list[str]) -> tuple[list[str], list[str]]:
    """The ties after a run, and remarks on the new ones and on the sentences that are false.

    A tie stays while its sentence's words and its cell do. Otherwise its quote is tied afresh.
    """
    old_ties = read_ties(old)
    computed = computed_numbers(notebook)
    ties = {}
    remarks = []
    for quote in quotes(notebook):
        old_tie = old_ties.get(quote.label)
        if old_tie is not None and old_tie.address in computed:
            address = old_tie.address
            now = computed[address].text
            if not quote.rounds_from(now):
                remarks.append(f'NOW FALSE: {quote.text} has become {now}, in "{quote.sentence}"')
        else:
            address = nearest_fit(quote, computed)
            if address is None:
                remarks.append(f'NOW FALSE: nothing computes {quote.text}, in "{quote.sentence}"')
                continue
            number = computed[address]
            end_of_source = notebook.cells[number.cell].source[-60:]
            remarks.append(f"tied {quote.text} to {number.text} in: {end_of_source!r}")
        ties[quote.label] = Tie(address=address, quoted=quote.text)
    lines = [f"{label} = {tie.address} = {tie.quoted}" for label, tie in ties.items()]
    return lines, remarks
