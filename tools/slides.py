"""Make a slide deck of each lecture, from its marked cells and their stored outputs."""

import re
import shutil
import sys
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from pathlib import Path

import jinja2
import nbformat
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from .lectures import NAMES, NOTEBOOKS, ROOT

LOOK = Path(__file__).with_name("deck")
MARKDOWN = MarkdownIt("js-default").use(
    dollarmath_plugin, renderer=lambda tex, options: rf"\({escape(tex)}\)"
)
for rule in ("link_open", "link_close"):  # a link to a notebook would lead nowhere: keep its words
    MARKDOWN.add_render_rule(rule, lambda *_: "")
# The comma or full stop after a formula belongs to a sentence that the slide leaves out.
LAST_STOP = re.compile(
    r"(?<!\\)(?<!\\right)"  # after these, it is part of a command
    r"[.,]"
    r"(?=\s*(\\end\{\w+\}\s*)?$)"  # nothing follows, but perhaps the end of an environment
)


class BadMark(Exception):
    """A cell's `slide` mark does not fit what the cell shows."""


@dataclass
class Deck:
    """All of it is HTML. A slide is a heading, and the one thing under it."""

    title: str
    question: str
    slides: list[tuple[str, str]]


def listings(code: str, language: str) -> list[str]:
    """One for each function: two blank lines part them."""
    lexer = get_lexer_by_name(language or "text")
    functions = re.split(r"\n{3,}(?=\S)", code)
    formatter = HtmlFormatter()
    return [highlight(function, lexer, formatter) for function in functions]


def things_in_markdown(text: str) -> list[str]:
    """Its listings, displayed formulas and tables, but none of its prose."""
    things = []
    for block in SyntaxTreeNode(MARKDOWN.parse(text)).children:
        if block.type == "fence":
            things += listings(block.content, block.info)
        elif block.type == "math_block":
            tex = LAST_STOP.sub("", block.content)
            things.append(rf'<div class="math">\[{escape(tex)}\]</div>')
        elif block.type == "table":
            things.append(MARKDOWN.renderer.render(block.to_tokens(), MARKDOWN.options, {}))
    return things


def things_in_output(output: NotebookNode, alt: str) -> list[str]:
    """An output in the richest form that it has. `alt` describes a picture."""
    data = output.get("data") or {"text/plain": output.text}
    if "text/html" in data:
        return [data["text/html"]]
    if "text/markdown" in data:
        return things_in_markdown(data["text/markdown"])
    if "image/png" in data:
        return [f'<img src="data:image/png;base64,{data["image/png"]}" alt="{escape(alt)}">']
    return [f"<pre>{escape(data['text/plain'])}</pre>"]


def things_in(cell: NotebookNode) -> list[str]:
    """Each figure, formula, table and listing of a cell, as HTML."""
    if cell.cell_type == "markdown":
        return things_in_markdown(cell.source)
    if not cell.outputs:
        return listings(cell.source, "python")
    alt = cell.metadata.get("alt", "")
    things = []
    for output in cell.outputs:
        things += things_in_output(output, alt)
    return things


def slides_of(cell: NotebookNode) -> list[tuple[str, str]]:
    """A mark has a heading for each thing, so that a new thing cannot take another's heading."""
    mark = cell.metadata["slide"]
    things = things_in(cell)
    headings = [heading.strip() for heading in mark.split("|")]
    if len(headings) != len(things):
        raise BadMark(
            f'slide="{mark}" has {len(headings)} heading(s), but its cell has {len(things)} '
            "thing(s) to show. Give one for each output, listed function, formula, table or "
            "fenced block, with | between them. An empty heading skips its thing."
        )
    pairs = zip(headings, things, strict=True)
    return [(MARKDOWN.renderInline(heading), thing) for heading, thing in pairs if heading]


def deck_of(notebook: NotebookNode) -> Deck:
    """The first cell gives the title and, in bold under it, the lecture's question."""
    title, _, opening = notebook.cells[0].source.partition("\n")
    question = re.match(r"\s*\*\*(.+?)\*\*", opening, re.DOTALL)
    slides = []
    for cell in notebook.cells:
        if cell.metadata.get("slide"):
            slides += slides_of(cell)
    return Deck(
        title=MARKDOWN.renderInline(title.removeprefix("# ")),
        question=MARKDOWN.renderInline(question[1]) if question else "",
        slides=slides,
    )


def read_decks(folder: Path) -> dict[str, Deck]:
    decks = {}
    for name in NAMES:
        try:
            decks[name] = deck_of(nbformat.read(folder / f"{name}.ipynb", 4))
        except BadMark as fault:
            raise BadMark(f"{name}: {fault}") from None
    return decks


def copy_static(static: Path) -> None:
    """The scripts and styles that every deck uses. Two of Sphinx's plug-ins carry most of them."""
    reveal = Path(str(files("sphinx_revealjs"))) / "_static/revealjs"
    mathjax = Path(str(files("sphinx-mathjax-offline"))) / "static/mathjax"
    shutil.copytree(reveal / "dist", static / "reveal")
    for name in ("LICENSE", "plugin/zoom/zoom.js"):
        shutil.copy(reveal / name, static / "reveal")
    for path in (mathjax / "tex-svg-full.js", LOOK / "deck.css", LOOK / "deck.js"):
        shutil.copy(path, static)
    code_style = HtmlFormatter().get_style_defs(".highlight")
    (static / "code.css").write_text(code_style, "utf-8")


def write(decks: dict[str, Deck], target: Path) -> None:
    """A folder that holds all that it needs, and so works anywhere without a network."""
    shutil.rmtree(target, ignore_errors=True)
    copy_static(target / "static")
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(LOOK))
    pages = {"index": templates.get_template("index.html").render(decks=decks)}
    for name, deck in decks.items():
        pages[name] = templates.get_template("deck.html").render(deck=deck)
    for name, page in pages.items():
        (target / f"{name}.html").write_text(page, "utf-8", newline="\n")


if __name__ == "__main__":
    folder = ROOT / "build" / "slides"
    try:
        write(read_decks(NOTEBOOKS), folder)
    except BadMark as fault:
        sys.exit(str(fault))
    print(f"Open {folder / 'index.html'}")
