"""Draw as much of a tree as is legible: conditions on the edges, predictions in the nodes."""

from collections.abc import Collection
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..inputs.parameters import whole
from ..model import Model
from .arguments import model_of
from .boxes import Captions
from .fitting import NO_SIZE, POINTS_PER_INCH, Size, axes_size, in_points
from .layout import SMALL, Layout, lay_out
from .legend import class_legend
from .output import bundle
from .shapes import draw_layout
from .style import NOTEBOOK_DPI, node_colours

MAX_TIPS = 256
WHOLE_TREE = 32  # by default, a tree of up to so many leaves is drawn whole ...
TOP_OF_TREE = 16  # ... and of a larger one, so many tips
SMALLEST_SCALE = 7.2 / SMALL  # below this, text is too small to read
LARGEST_SCALE = 1.15
NARROWEST_FIGURE = 200  # points
CELL_WIDTH = 960 * POINTS_PER_INCH / NOTEBOOK_DPI  # of a notebook's output, in points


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
    model = model_of(estimator)
    captions = Captions(words=text, numbers=numbers, rate_of=model.position_of(rate_of))
    most_tips = tips_to_draw(model.tree.n_leaves, max_leaves, text)
    return draw_tree(model, ax, most_tips, captions, highlight=highlight)


def picture(model: Model) -> tuple[dict[str, Any], dict[str, Any]]:
    """As much of the top of the tree as is legible in a notebook's output."""
    most_tips = min(model.tree.n_leaves, WHOLE_TREE)
    ax = draw_tree(model, None, most_tips, Captions(), shown_width=CELL_WIDTH)
    figure = ax.get_figure(root=True)
    assert figure is not None
    plt.close(figure)
    return bundle(figure)


def tips_to_draw(n_leaves: int, max_leaves: int | None, text: bool) -> int:
    """How many tips to draw, if there is room for them."""
    if max_leaves is not None:
        if whole("max_leaves", max_leaves, 1) > MAX_TIPS:
            raise ValueError(
                f"max_leaves is past the limit of {MAX_TIPS}. Use to_text() or rules(), or prune."
            )
        return min(n_leaves, max_leaves)
    if not text:
        return min(n_leaves, MAX_TIPS)
    if n_leaves <= WHOLE_TREE:
        return n_leaves
    return TOP_OF_TREE


def draw_tree(
    model: Model,
    ax: Axes | None,
    most_tips: int,
    captions: Captions,
    *,
    highlight: Collection[int] = (),
    shown_width: float = np.inf,
) -> Axes:
    """Draw in `ax`, or else in a new figure that stays legible if shrunk to `shown_width`."""
    if ax is None:
        layout = legible_layout(model, most_tips, captions, Size(width=shown_width, height=np.inf))
        ax, room = new_figure(model, layout.size)
        scale = 1.0
    else:
        leave_only_key(ax, model, axes_size(ax).width)
        room = axes_size(ax)  # measured again, since the key has taken some
        layout = legible_layout(model, most_tips, captions, room)
        scale = scale_to_fit(layout.size, room)

    draw_layout(ax, model, layout, node_colours(model, captions.rate_of), highlight)
    margin = (room.width / scale - layout.size.width) / 2
    ax.set(
        xlim=(-margin, layout.size.width + margin),
        ylim=(room.height / scale, 0),
        aspect="equal",
        anchor="N",
    )
    ax.add_artist(TextScaler(ax))
    return ax


def scale_to_fit(size: Size, room: Size) -> float:
    return min(room.width / size.width, room.height / size.height, LARGEST_SCALE)


def legible_layout(model: Model, most_tips: int, captions: Captions, room: Size) -> Layout:
    """Lay out less and less of the tree, until it fits the room with text that can be read."""
    while True:
        layout = lay_out(model, most_tips, captions)
        scale = scale_to_fit(layout.size, room)
        if scale >= SMALLEST_SCALE or most_tips == 1 or not captions.words:
            return layout
        # The square root errs towards too many tips, which the next turn can mend.
        guess = int(most_tips * (scale / SMALLEST_SCALE) ** 0.5)
        most_tips = min(most_tips - 1, max(guess, 1))


def leave_only_key(ax: Axes, model: Model, width: float) -> Size:
    """Hide an Axes' frame, put a key to the classes under it, and return the key's size."""
    ax.set_axis_off()
    if model.classes is None:
        return NO_SIZE
    return class_legend(ax, model.classes, loc="upper center", anchor=(0.5, 0), width=width)


def new_figure(model: Model, drawing: Size) -> tuple[Axes, Size]:
    """An Axes with room for a drawing of this size above its key, and that room."""
    figure = plt.figure(layout="none")
    ax = figure.add_subplot()
    least_width = max(drawing.width, NARROWEST_FIGURE)
    key = leave_only_key(ax, model, least_width)
    width = max(least_width, key.width + 4)
    footer = key.height + 6 if key.height else 0
    height = drawing.height + footer
    figure.set_size_inches(width / POINTS_PER_INCH, height / POINTS_PER_INCH)
    ax.set_position((0, footer / height, 1, drawing.height / height))
    return ax, Size(width=width, height=drawing.height)


class TextScaler(Artist):
    """Keeps the text in proportion to the boxes, however the Axes is resized later."""

    zorder = -1  # so that its turn to be drawn comes before the text's

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self.font_sizes = [(text, float(text.get_fontsize())) for text in ax.texts]
        self.set_in_layout(False)
        self.rescale()

    def draw(self, renderer: Any) -> None:
        self.rescale()

    def rescale(self) -> None:
        self.ax.apply_aspect()
        shown = in_points(self.ax.bbox, self.ax.figure.dpi)
        scale = shown.width / np.ptp(self.ax.get_xlim())
        for text, font_size in self.font_sizes:
            text.set_fontsize(font_size * scale)
