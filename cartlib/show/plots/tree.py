"""Draw a tree: conditions on the edges, sizes and predictions in the nodes."""

from collections.abc import Collection
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, Polygon, Rectangle

from ...engine.primitives import Array
from ...inputs.parameters import whole
from ..model import Model
from . import style
from .layout import DROP, FONT, PAD, SMALL, STRIP, Box, choose_boxes, place
from .style import FAINT, GREY, INK, RED, as_typed, axes_size, model_of

SMALLEST = 7.2 / SMALL  # the scale below which text is too small to read
CELL = 960 * 72 / 90  # the width of a notebook's cell, in points


class TextScaler(Artist):
    """Keeps the text in proportion to the boxes, however the Axes is resized later."""

    zorder = -1

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax, self.sizes = ax, [(text, float(text.get_fontsize())) for text in ax.texts]
        self.set_in_layout(False)
        self.rescale()

    def draw(self, renderer: Any) -> None:
        self.rescale()

    def rescale(self) -> None:
        self.ax.apply_aspect()
        scale = self.ax.bbox.width * 72 / self.ax.figure.dpi / np.ptp(self.ax.get_xlim())
        for text, size in self.sizes:
            text.set_fontsize(size * scale)


def draw_edge(ax: Axes, parent: Box, child: Box, start: float, width: float, marked: bool) -> None:
    """A band, as wide as its share of the rows, that leaves the parent at x = `start`."""
    top, half, s = parent.top + parent.height, max(width, 1.1) / 2, np.linspace(0, 1, 24)
    # Bend below the tallest box of the parent's level, and above the labels of the child's.
    x = np.r_[start, start + (child.x - start) * s * s * (3 - 2 * s), child.x]
    y = np.r_[top - 2, parent.floor + (DROP - 3) * s, child.top + 1]
    slope = np.gradient(y) / np.hypot(np.gradient(x), np.gradient(y))
    dx, dy = half * slope, -half * np.sign(child.x - start) * np.sqrt(1 - slope**2)
    outline = np.c_[np.r_[x + dx, (x - dx)[::-1]], np.r_[y + dy, (y - dy)[::-1]]]
    ax.add_patch(Polygon(outline, color=RED if marked else FAINT, lw=0, zorder=1 + marked / 2))


def draw_mix(ax: Axes, box: Box, shares: Array) -> None:
    """The bar at the foot of a class node."""
    left, top, width = box.x - box.width / 2 + 3, box.top + box.height - STRIP - 2, box.width - 6
    for share, colour in zip(shares, style.class_colours(len(shares)), strict=True):
        if share > 0.002:
            ax.add_patch(Rectangle((left, top), share * width, STRIP - 1, fc=colour, zorder=3))
        left += share * width


def draw_box(ax: Axes, model: Model, box: Box, colour: Any, marked: bool) -> None:
    leaf, corner = not box.children and not box.cut_off, (box.x - box.width / 2, box.top)
    ink, line = (RED, 2.2) if marked else (INK, 1.1) if leaf else (GREY, 0.6)
    frame = FancyBboxPatch(corner, box.width, box.height, "round,pad=0,rounding_size=3", zorder=2)
    frame.set(fc=colour, ec=ink, lw=line, ls="--" if box.cut_off else "-", gid=f"node {box.node}")
    ax.add_patch(frame)
    has_mix = model.classes is not None and bool(box.detail)
    if has_mix and box.node is not None and model.tree.nodes["n_rows"][box.node]:
        draw_mix(ax, box, model.tree.value[box.node])

    def write(text: str, y: float, bold: bool = False, **look: Any) -> None:
        if text:
            look |= {"ha": "center", "color": INK, "zorder": 4, "in_layout": False}
            ax.text(box.x, y, text, **look, **as_typed(text, bold=bold))

    backing = {"fc": "white", "ec": "none", "pad": 1}
    write(box.label, box.top - 5, va="bottom", size=SMALL, bbox=backing)
    write(box.title, box.top + PAD, va="top", size=FONT, bold=leaf)
    write(box.detail, box.top + box.height - STRIP * has_mix - PAD + 1, va="bottom", size=SMALL)


def blank(ax: Axes, model: Model, room: float) -> tuple[float, float]:
    """Clear an Axes of all but the key to the classes; return that key's size."""
    ax.set_axis_off()
    place: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, 0)}
    return (0, 0) if model.classes is None else style.class_legend(ax, model.classes, room, **place)


def figure_for(model: Model, width: float, height: float) -> tuple[Axes, tuple[float, float]]:
    """An Axes with room for a drawing of this size above its key, and that room."""
    ax = (figure := plt.figure(layout="none")).add_subplot()
    key_width, key = blank(ax, model, max(width, 200))
    width, key = max(width, 200, key_width + 4), key and key + 6
    figure.set_size_inches(width / 72, (height + key) / 72)
    ax.set_position((0, key / (height + key), 1, height / (height + key)))
    return ax, (width, height)


def plot_tree(
    estimator: Any,
    ax: Axes | None = None,
    *,
    max_leaves: int | None = None,
    text: bool = True,
    highlight: Collection[int] = (),
    numbers: bool = False,
    rate_of: Any = None,
) -> Axes:
    """Draw a fitted tree, and return the Axes. Without `ax`, the figure is sized to fit.

    A tree of up to `max_leaves` leaves (32 by default, 256 at most) is drawn whole. Of a larger
    one, or one that `ax` has no room for in 7-point type, the top is drawn, and a dashed box counts
    the leaves under it. `text=False` draws the shape alone. `highlight` lists nodes to mark,
    and `numbers` numbers them as in `nodes()`. `rate_of` names a class, whose share every node then
    shows in place of its majority.
    """
    model = model_of(estimator, rate_of)
    n_tips = model.tree.n_leaves
    if max_leaves is None:
        n_tips = min(n_tips, 256) if not text else n_tips if n_tips <= 32 else 16
    elif whole("max_leaves", max_leaves, 1) > 256:
        raise ValueError("max_leaves is past the limit of 256. Use to_text() or rules(), or prune.")
    choose = partial(choose_boxes, model, words=text, numbers=numbers)
    return draw_tree(model, ax, min(n_tips, max_leaves or n_tips), choose, highlight)


def draw_tree(
    model: Model, ax: Axes | None, n_tips: int, choose: Any, highlight: Any, column: float = np.inf
) -> Axes:
    """`choose` gives the boxes. A new figure will be shrunk into a `column` of so many points."""
    if ax:
        blank(ax, model, axes_size(ax)[0])
    room = axes_size(ax) if ax else (column, np.inf)
    while True:  # draw less of the tree until its text is legible
        boxes = choose(n_tips)
        width, height = place(boxes, strip=model.classes is not None)
        scale = min(room[0] / width, room[1] / height, 1.15)
        if scale >= SMALLEST or n_tips == 1 or not boxes[0].detail:
            break
        n_tips = min(n_tips - 1, max(1, int(n_tips * (scale / SMALLEST) ** 0.5)))
    if not ax:
        (ax, room), scale = figure_for(model, width, height), 1.0
    colours = style.node_colours(model)
    shares = model.tree.nodes["weight"] / model.tree.nodes["weight"][0]
    for box in boxes:
        marked, widest = box.node in highlight, min(14, box.width * 0.7)
        draw_box(ax, model, box, "white" if box.node is None else colours[box.node], marked)
        start = box.x - widest * shares[box.node or 0] / 2
        for child in box.children:
            band = 0.0 if child.node is None else widest * shares[child.node]
            draw_edge(ax, box, child, start + band / 2, band, marked and child.node in highlight)
            start += band
    spare = (room[0] / scale - width) / 2
    ax.set(xlim=(-spare, width + spare), ylim=(room[1] / scale, 0), aspect="equal", anchor="N")
    ax.add_artist(TextScaler(ax))
    return ax


def picture(model: Model) -> tuple[dict[str, Any], dict[str, Any]]:
    """As much of the top of the tree as is legible in a notebook's output."""
    n_tips, choose = min(model.tree.n_leaves, 32), partial(choose_boxes, model, words=True)
    figure = draw_tree(model, None, n_tips, choose, (), CELL).get_figure(True)
    assert figure is not None
    plt.close(figure)
    return style.bundle(figure)
