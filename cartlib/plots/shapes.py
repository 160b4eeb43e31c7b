"""Draw the parts of a tree that has been laid out: its boxes, their text, and its edges."""

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, Polygon, Rectangle

from ..engine import Array
from ..model import Model
from .boxes import Box
from .layout import DROP, FONT, LIFT, PAD, SMALL, STRIP, Frame, Layout
from .style import FAINT, GREY, INK, RED, class_colours, literal_style

WIDEST_EDGE = 14  # points, for an edge that all the rows take
THINNEST_EDGE = 1.1


def draw_layout(
    ax: Axes, model: Model, layout: Layout, colours: Array, highlight: Collection[int]
) -> None:
    """Draw each box in its node's colour, and mark the nodes in `highlight`."""
    for box, frame in layout.frames.items():
        colour = "white" if box.node is None else colours[box.node]
        draw_box(ax, box, frame, colour, marked=box.node in highlight)
        has_strip = model.classes is not None and bool(box.detail)
        if has_strip and box.node is not None and model.tree.nodes["n_rows"][box.node]:
            draw_strip(ax, frame, model.tree.value[box.node])
        draw_words(ax, box, frame, has_strip)
        draw_edges(ax, model, layout, box, highlight)


def is_leaf(box: Box) -> bool:
    return not box.children and not box.cut_off


def draw_box(ax: Axes, box: Box, frame: Frame, colour: Any, marked: bool) -> None:
    patch = FancyBboxPatch(
        (frame.left, frame.top),
        frame.width,
        frame.height,
        boxstyle="round,pad=0,rounding_size=3",
        facecolor=colour,
        linestyle="--" if box.cut_off else "-",
        zorder=2,
        gid=f"node {box.node}",
    )
    if marked:
        patch.set(edgecolor=RED, linewidth=2.2)
    elif is_leaf(box):
        patch.set(edgecolor=INK, linewidth=1.1)
    else:
        patch.set(edgecolor=GREY, linewidth=0.6)
    ax.add_patch(patch)


def draw_strip(ax: Axes, frame: Frame, shares: Array) -> None:
    """The bar at the foot of a box, which shows its mix of classes."""
    left = frame.left + 3
    top = frame.bottom - STRIP - 2
    full_width = frame.width - 6
    for share, colour in zip(shares, class_colours(len(shares)), strict=True):
        width = share * full_width
        if share > 0.002:  # less would not show
            ax.add_patch(Rectangle((left, top), width, STRIP - 1, facecolor=colour, zorder=3))
        left += width


def draw_words(ax: Axes, box: Box, frame: Frame, has_strip: bool) -> None:
    """The label above a box, and the title and the detail in it."""

    def write(text: str, y: float, bold: bool = False, **look: Any) -> None:
        if text:
            look |= literal_style(text, bold=bold)
            ax.text(frame.x, y, text, ha="center", color=INK, zorder=4, in_layout=False, **look)

    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    foot = frame.bottom - STRIP if has_strip else frame.bottom
    write(box.label, frame.top - LIFT, va="bottom", size=SMALL, bbox=backing)
    write(box.title, frame.top + PAD, va="top", size=FONT, bold=is_leaf(box))
    write(box.detail, foot - PAD + 1, va="bottom", size=SMALL)


def draw_edges(
    ax: Axes, model: Model, layout: Layout, box: Box, highlight: Collection[int]
) -> None:
    """A band to each child, as wide as its share of the rows. They leave the box side by side."""
    weights = model.tree.nodes["weight"]
    frame = layout.frames[box]
    widest = min(WIDEST_EDGE, frame.width * 0.7)

    def band_width(t: int | None) -> float:
        if t is None:
            return 0.0
        share = weights[t] / weights[0]
        return widest * share

    left = frame.x - band_width(box.node) / 2
    for child in box.children:
        width = band_width(child.node)
        outline = band_outline(frame, layout.frames[child], start=left + width / 2, width=width)
        if box.node in highlight and child.node in highlight:
            ax.add_patch(Polygon(outline, color=RED, linewidth=0, zorder=1.5))
        else:
            ax.add_patch(Polygon(outline, color=FAINT, linewidth=0, zorder=1.0))
        left += width


def band_outline(parent: Frame, child: Frame, start: float, width: float) -> Array:
    """The points around a band that leaves the parent at x = `start`, and curves to the child."""
    # Its middle line bends below the tallest box of the parent's level, and above the labels of
    # the child's. The cubic makes it upright at both ends of the bend.
    along = np.linspace(0, 1, 24)
    sideways = child.x - start
    bend_x = start + sideways * along * along * (3 - 2 * along)
    bend_y = parent.floor + (DROP - 3) * along
    x = np.hstack([start, bend_x, child.x])
    y = np.hstack([parent.bottom - 2, bend_y, child.top + 1])  # its ends hide behind the boxes

    # Its sides lie half of its width from that line, at right angles to it.
    half_width = max(width, THINNEST_EDGE) / 2
    cosine = np.gradient(y) / np.hypot(np.gradient(x), np.gradient(y))  # with the vertical
    sine = np.sign(sideways) * np.sqrt(1 - cosine**2)
    to_side = half_width * np.column_stack([cosine, -sine])
    middle = np.column_stack([x, y])
    down_one_side = middle + to_side
    up_the_other = (middle - to_side)[::-1]
    return np.vstack([down_one_side, up_the_other])
