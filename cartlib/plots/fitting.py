"""Fit text into a figure: measure both, in points, and break the text into lines."""

import re
import textwrap
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import BboxBase

from .style import DPI, literal_style

POINTS_PER_INCH = 72
LONGEST_WORD = 44  # letters; a longer one is broken
# The space after a sign, and the one within a final "or missing".
UNBROKEN_SPACE = re.compile(r"(?<= [<≥=]) |(?<= or) (?=missing$)")
GLUE = "\0"  # stands for such a space, since textwrap does not break there


class Size(NamedTuple):
    """In points."""

    width: float
    height: float


NO_SIZE = Size(width=0, height=0)


def in_points(pixels: BboxBase, dpi: float) -> Size:
    return Size(
        width=pixels.width * POINTS_PER_INCH / dpi,
        height=pixels.height * POINTS_PER_INCH / dpi,
    )


def text_size(text: str, font_size: float, bold: bool = False) -> Size:
    """The room that some text takes."""
    figure = Figure(figsize=(0.1, 0.1), dpi=DPI)
    renderer = FigureCanvasAgg(figure).get_renderer()
    artist = figure.text(0, 0, text, size=font_size, **literal_style(text, bold=bold))
    return in_points(artist.get_window_extent(renderer), DPI)


def axes_size(ax: Axes) -> Size:
    """The room that an Axes will have, once its figure is laid out."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    engine = figure.get_layout_engine()
    if engine is not None:
        engine.execute(figure)
    position = ax.get_position(original=True)
    return in_points(position.transformed(ax.figure.transSubfigure), figure.dpi)


def wrapped(text: str, width: int = 22) -> str:
    """Text in at most eight lines of `width` letters, or as wide as its longest word."""
    glued = UNBROKEN_SPACE.sub(GLUE, text)
    longest = max((len(word) for word in glued.split()), default=0)
    lines = textwrap.wrap(
        glued,
        width=max(width, min(longest, LONGEST_WORD)),
        max_lines=8,
        placeholder=" …",
        break_on_hyphens=False,
    )
    return "\n".join(lines).replace(GLUE, " ")
