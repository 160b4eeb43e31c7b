"""The key to the classes' colours."""

from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..engine import Array
from ..export.wording import value_text
from .fitting import NO_SIZE, Size, in_points, text_size, wrapped
from .style import class_colours, literal_style

MAX_CLASSES = 12  # more get no key
MAX_COLUMNS = 6
FONT = 10
SWATCH = 32  # the points that a patch of colour takes, with the space around it


def class_legend(
    ax: Axes,
    classes: Array,
    *,
    loc: Literal["upper left", "upper center"],
    anchor: tuple[float, float],
    width: float = 0,
) -> Size:
    """Add a key, in as many columns as fit into `width` points, and return its size.

    The key's `loc` goes at `anchor`, where (0, 0) and (1, 1) are the corners of the Axes.
    """
    if len(classes) > MAX_CLASSES:
        return NO_SIZE
    names = [wrapped(value_text(label), 30) for label in classes.tolist()]
    column_width = max(text_size(name, FONT).width for name in names) + SWATCH
    n_columns = int(np.clip(width // column_width, 1, MAX_COLUMNS))
    legend = ax.legend(
        [Patch(color=colour) for colour in class_colours(len(classes))],
        [""] * len(names),  # named below, since matplotlib may drop a name that starts with "_"
        loc=loc,
        bbox_to_anchor=anchor,
        ncols=n_columns,
        frameon=False,
        fontsize=FONT,
        handlelength=1,
        columnspacing=1.2,
        borderaxespad=0.2,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **literal_style(name))
    return in_points(legend.get_window_extent(), ax.figure.dpi)
