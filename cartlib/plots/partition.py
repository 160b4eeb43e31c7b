"""Draw the regions into which a tree cuts the plane of two columns, and the rows in them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable

from ..engine import Array
from ..export.labels import Labels
from ..inputs.targets import check_index, numeric_target, one_per_row
from ..model import Model
from . import style
from .arguments import model_of
from .legend import class_legend
from .plane import Plane, columns_to_draw, label_axes, plane_of
from .regions import draw_regions, draw_steps, find_regions, label_regions, shades_of_majority

MAX_POINTS = 5_000
NEUTRAL = (0.4, 0.4, 0.4)  # the colour of a row with no target, or of a class unknown to the tree


def plot_partition(
    estimator: Any,
    X: Any = None,
    y: Any = None,
    ax: Axes | None = None,
    *,
    probabilities: bool = False,
    key: bool = True,
    rate_of: Any = None,
) -> Axes:
    """Draw the regions of a tree that tests at most two columns, and the rows of `X` in them.

    Regions have their leaves' colours, and are numbered in the order of `rules()`. With
    `probabilities`, a class region is shaded by its majority's share. Rows with a missing value
    cannot be placed, and of a long table a random 5,000 are shown. `key=False` leaves out the
    legend or colour bar. `rate_of` is as in `plot_tree`.
    """
    model = model_of(estimator)
    rated_class = model.position_of(rate_of)
    columns = columns_to_draw(model)
    ax = style.new_axes(ax, size=(6, 4.5))
    check_index(X, y=y)
    x = None if X is None else model.convert(X)
    targets = np.empty(0)  # in regression, those of the rows
    if x is not None and y is not None and model.classes is None:
        targets = numeric_target(y, x.n_rows)
    plane = plane_of(model, columns, x, targets)

    regions = find_regions(model, plane)
    shaded = probabilities and model.classes is not None and rate_of is None
    colours = shades_of_majority(model) if shaded else style.node_colours(model, rated_class)
    if plane.target_is_up:
        draw_steps(ax, model, regions)
    draw_regions(ax, plane, regions, colours)
    label_axes(ax, model, plane)

    lacks_heights = plane.target_is_up and y is None
    if x is not None and not lacks_heights:
        draw_points(ax, model, plane, point_colours(model, y, x.n_rows))
    if key and model.classes is not None:
        class_legend(ax, model.classes, loc="upper left", anchor=(1, 1))
    elif key and not plane.target_is_up:
        draw_colour_bar(ax, model, targets)
    # Last, since the key has now taken its room from the regions.
    label_regions(ax, plane, regions, Labels(model, rated_class), shaded)
    return ax


def point_colours(model: Model, y: Any, n_rows: int) -> Array:
    """A row of RGB for each row of the table, by its target."""
    if y is None:
        return np.full((n_rows, 3), NEUTRAL)
    if model.classes is None:
        return style.mean_colours(model, numeric_target(y, n_rows))
    colours = style.class_colours(len(model.classes))
    colour_of = dict(zip(model.classes.tolist(), colours, strict=True))
    return np.array([colour_of.get(label, NEUTRAL) for label in one_per_row("y", y, n_rows)])


def draw_points(ax: Axes, model: Model, plane: Plane, colours: Array) -> None:
    """Draw the rows in a random order, so that no class lies on top of the others."""
    rng = np.random.default_rng(0)
    n_rows = len(colours)
    shown = rng.permutation(n_rows)[:MAX_POINTS]
    across = plane.across.jittered(shown, rng)
    up = plane.up.jittered(shown, rng)
    ax.scatter(
        across,
        up,
        s=22 if n_rows < 500 else 7,
        c=colours[shown],
        edgecolors=style.INK if model.classes is None else "white",
        linewidths=0.4,
        zorder=2,
    )


def draw_colour_bar(ax: Axes, model: Model, targets: Array) -> None:
    """The key to the colours of means. It ends where the targets do: no salary is negative."""
    scale = ScalarMappable(style.mean_scale(model), style.MEANS)
    bar = ax.figure.colorbar(scale, ax=ax, aspect=30, pad=0.02)
    bar.set_label(model.target_name, **style.literal_style(model.target_name))
    if len(targets) and targets.min() < targets.max():
        low, high = np.clip(bar.ax.get_ylim(), targets.min(), targets.max())
        bar.ax.set_ylim(low, high)
