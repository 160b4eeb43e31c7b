"""One look for every figure: its colours and its fonts."""

import math
from functools import cache
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgb

from ..core.leaf import majority
from ..engine import Array
from ..model import Model

# Okabe and Ito's colours, which stay distinct under colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
RED = "#D55E00"
YELLOW = "#F0E442"
PALETTE = [BLUE, ORANGE, GREEN, PURPLE, SKY, RED, YELLOW, "#777777"]

INK = "#1d2229"
GREY = "#6b727c"
FAINT = "#c9ced6"
SHADES = ["#fffbd6", "#cdeab4", "#8fd4c1", "#66b9de", "#8093e0"]
MEANS = LinearSegmentedColormap.from_list("means", SHADES)

USUAL_FONT = "DejaVu Sans"  # it comes with matplotlib
DPI = 144  # of a stored picture
NOTEBOOK_DPI = 90  # at which a notebook shows it
LOOK: dict[Any, Any] = {
    "figure.figsize": (7, 4),
    "figure.constrained_layout.use": True,
    "figure.facecolor": "white",
    "font.size": 11,
    "axes.titlesize": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": mpl.rcsetup.cycler(color=PALETTE),
    "legend.frameon": False,
    "legend.fontsize": 10,
}


def new_axes(ax: Axes | None, size: tuple[float, float] = (7, 4)) -> Axes:
    """The Axes that the caller gave, or else one in a new figure of this size in inches."""
    if ax is None:
        _, ax = plt.subplots(figsize=size, layout="constrained")
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def tint(colour: Any, strength: Any) -> Array:
    """An RGB colour mixed with white: strength 0 is white, and 1 is the colour itself."""
    return 1 - strength * (1 - np.asarray(colour))


def class_colours(n_classes: int) -> Array:
    """A row of RGB for each class."""
    if n_classes <= len(PALETTE):
        return np.array([to_rgb(colour) for colour in PALETTE[:n_classes]])
    rgba = mpl.colormaps["turbo"](np.linspace(0.08, 0.92, n_classes))
    return rgba[:, :3]


def mean_scale(model: Model) -> Normalize:
    """Where a mean lies among the `MEANS` colours.

    It is set by the root alone, so that a node keeps its colour in every subtree.
    """
    mean = model.tree.value[0, 0]
    spread = math.sqrt(model.tree.nodes["impurity"][0]) or 1.0
    return Normalize(mean - 1.7 * spread, mean + 1.7 * spread)


def mean_colours(model: Model, means: Array) -> Array:
    """A row of RGB for each of these values of the target."""
    scale = mean_scale(model)
    rgba = np.asarray(MEANS(scale(means)))
    return rgba[:, :3]


def node_colours(model: Model, rate_of: int | None) -> Array:
    """A row of RGB for each node: by its mean, its majority, or its share of class `rate_of`."""
    value = model.tree.value
    if model.classes is None:
        return mean_colours(model, value[:, 0])
    colours = class_colours(len(model.classes))
    if rate_of is None:
        return tint(colours[majority(value)], 0.3)
    rates = value[:, [rate_of]]
    highest = rates.max() or 1
    return tint(colours[rate_of], 0.7 * rates / highest)


@cache
def has_bold(name: str) -> bool:
    fonts = font_manager.fontManager.ttflist
    return any(font.name == name and font.weight == 700 for font in fonts)


@cache
def font_with(letter: str) -> str:
    """The usual font if it has this letter; otherwise an installed font that does, with a bold."""

    def preference(font: font_manager.FontEntry) -> tuple[bool, bool, str]:
        return font.name != USUAL_FONT, not has_bold(font.name), font.name

    regular = [font for font in font_manager.fontManager.ttflist if font.weight == 400]
    for font in sorted(regular, key=preference):
        if "Last Resort" in font.name:  # it has a mere placeholder for every letter
            continue
        if font_manager.get_font(font.fname).get_char_index(ord(letter)):
            return font.name
    return USUAL_FONT


def literal_style(*texts: str, bold: bool = False) -> dict[str, Any]:
    """Text properties for the user's words: never mathematics, and in fonts that have them."""
    fonts = {font_with(letter) for letter in "".join(texts) if not letter.isascii()}
    can_be_bold = all(has_bold(font) for font in fonts)
    return {
        "parse_math": False,
        "usetex": False,
        "fontfamily": [USUAL_FONT] + sorted(fonts - {USUAL_FONT}),
        "weight": "bold" if bold and can_be_bold else "normal",
    }
