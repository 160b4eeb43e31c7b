"""Draw the regions into which a tree cuts the plane of two columns."""

from itertools import product
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from ...core.leaf import majority
from ...engine.primitives import NONE, Array
from ...inputs.table import NUMBER, Column
from ...inputs.targets import check_index, numeric_target, one_per_row
from ..conditions import Branches, Condition, value_text
from ..labels import Labels
from ..model import Model
from . import style
from .layout import choose_boxes, place
from .style import INK, MEANS, as_typed, class_colours, mean_scale, model_of
from .tree import plot_tree

Span = tuple[float, float]  # a stretch of one axis; level k is the stretch around k
MAX_REGIONS, MAX_POINTS = 50_000, 5_000


def extent(column: Column, values: Array) -> Span:
    if column.levels:
        return -0.5, len(column.levels) - 0.5
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 1.0)
    margin = (high - low) * 0.04 or max(abs(low) * 0.04, 0.5)
    return low - margin, high + margin


def spans_meeting(condition: Condition, column: Column, whole: Span) -> list[Span]:
    """The stretches of an axis that meet a condition. Neighbouring levels share one."""
    if column.levels:
        meets = np.isin(range(len(column.levels)), [*condition.levels], invert=condition.all_but)
        edges = np.flatnonzero(np.diff(meets, prepend=False, append=False)) - 0.5
        return list(zip(edges[::2], edges[1::2], strict=True))
    low, high = max(whole[0], condition.low.threshold), min(whole[1], condition.high.threshold)
    return [(low, high)] if low < high and not condition.no_value else []


def label_axis(axis: Axis, name: str, column: Column) -> None:
    axis.set_label_text(name, **as_typed(name))
    if column.kind != "number":
        low, high = axis.get_view_interval()
        n = len(column.levels)
        ticks = np.arange(0, n, n // 16 + 1) if n else np.linspace(low, high, 9)[1::2]
        values = [column.decode(float(tick)) for tick in ticks]
        if not n and high - low > 1e12:  # over a fortnight or so: whole days will do
            values = [value.floor("D") for value in values]
        names = [value_text(value) for value in values]
        slanted = axis.axis_name == "x" and len(names) * max(map(len, names)) > 44  # type: ignore[attr-defined]
        turn: Any = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        axis.set_ticks(ticks, names, **as_typed(*names), **(turn if slanted else {}))
    else:
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))


def columns_to_draw(model: Model) -> list[int]:
    used, p = sorted(set(model.tree.nodes["column"].tolist()) - {NONE}), len(model.schema.columns)
    if len(used) > 2:
        raise ValueError(
            f"A partition is drawn in two columns, but this tree tests {len(used)}: "
            f"{[model.schema.name(j) for j in used]}. Fit on two columns, or prune it."
        )
    if model.tree.n_leaves > MAX_REGIONS:
        raise ValueError(f"The limit is {MAX_REGIONS:,} regions; prune the tree first.")
    return sorted((used + [j for j in range(p) if j not in used])[:2])


def draw_points(ax: Axes, model: Model, points: list[Array], y: Any, jitter: list[bool]) -> None:
    rng, n = np.random.default_rng(0), len(points[0])
    colours: Any = np.full((n, 3), 0.4)
    if y is not None and model.classes is None:
        colours = MEANS(mean_scale(model)(numeric_target(y, n)))
    elif y is not None and model.classes is not None:
        paints = dict(zip(model.classes.tolist(), class_colours(len(model.classes)), strict=True))
        colours = np.array([paints.get(label, colours[0]) for label in one_per_row("y", y, n)])
    shown = rng.permutation(n)[:MAX_POINTS]
    shifts = [rng.uniform(-0.3, 0.3, len(shown)) * j for j in jitter]
    across, up = np.array(points)[:, shown] + shifts
    edge, size = INK if model.classes is None else "white", 22 if n < 500 else 7
    ax.scatter(across, up, size, colours[shown], edgecolors=edge, linewidths=0.4, zorder=2)


def around_thresholds(model: Model, j: int) -> Array:
    """Values that span a column's cuts, for when there are no rows to show."""
    cuts = model.tree.nodes["threshold"][model.tree.nodes["column"] == j]
    cuts = cuts[np.isfinite(cuts)]
    margin = np.ptp(cuts) / 4 if len(cuts) else 0
    return np.r_[cuts - margin, cuts + margin]


def draw_regions(
    ax: Axes, model: Model, columns: list[int], whole: list[Span], shaded: bool
) -> list[tuple[list[str], Array]]:
    """Fill the plane; return each rectangle's corners, with its labels from longest to shortest."""
    colours, value = style.node_colours(model), model.tree.value
    if shaded:
        even = 1 / max(value.shape[1], 2)
        lead = (value.max(axis=1, keepdims=True) - even) / (1 - even)
        colours = style.tint(class_colours(value.shape[1])[majority(value)], 0.6 * lead)
    paints, labels, count, words = [], [], 0, Labels(model)
    for t, known in Branches(model, exact=True).ends():
        leaf, prediction = not model.tree.children(t), words.prediction(t, pretty=True)
        count += leaf
        name = f"R{count}"
        texts = [f"{name}\n{prediction}", f"{name}: {prediction}", prediction, name]
        texts = texts if leaf else [prediction]
        if shaded:
            share = words.share(t) + " by weight" * model.weighted
            texts = [f"{prediction}\n{share}", share]
        spans = [[span] for span in whole]
        for j, condition in known.items():
            axis = columns.index(j)
            spans[axis] = spans_meeting(condition, model.schema.columns[j], whole[axis])
        for (left, right), (low, high) in product(*spans):
            corners = np.array([(left, low), (right, low), (right, high), (left, high)])
            labels.append((texts, corners))
            paints.append(colours[t])
            if len(columns) == 1 and model.classes is None and count <= 500:
                ax.plot([left, right], [value[t, 0]] * 2, color=INK, lw=2, zorder=3)
    shapes, line = [corners for _, corners in labels], 0.8 if len(labels) < 200 else 0.1
    ax.add_collection(PolyCollection(shapes, facecolors=paints, edgecolors=INK, linewidths=line))
    ax.set(xlim=whole[0], ylim=whole[1])
    return labels


def label_regions(ax: Axes, labels: list[tuple[list[str], Array]], points: Array) -> None:
    """In each region, the longest of its labels that fits, where it hides the fewest points."""
    scale = np.array(style.axes_size(ax)) / [np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim())]
    backing = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": "none", "alpha": 0.85}
    look: dict[str, Any] = {"size": 10, "color": INK, "bbox": backing}
    look |= {"ha": "center", "va": "center", "gid": "if it fits"}
    shifts = np.array(list(product([0, 0.2, -0.2, 0.35, -0.35, 0.48, -0.48], repeat=2)))
    for texts, corners in labels:
        room = np.ptp(corners, axis=0)
        for text in texts if (room * scale).min() > 13 else ():
            size = np.add(style.text_size(text, 10, bold=True), 5) / scale
            if (size < room).all():
                spots = corners.mean(axis=0) + shifts * (room - size)
                covered = (abs(points - spots[:, None]) < size / 2 + 2 / scale).all(axis=2)
                x, y = spots[np.argmin(covered.sum(axis=1) + np.hypot(*shifts.T))]
                ax.text(x, y, text, **look, **as_typed(text, bold=True))
                break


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
    model = model_of(estimator, rate_of)
    columns, schema, ax = columns_to_draw(model), model.schema, style.new_axes(ax, (6, 4.5))
    check_index(X, y=y)
    x = None if X is None else model.convert(X)
    points = [x.column(j) if x else around_thresholds(model, j) for j in columns]
    whole = [extent(schema.columns[j], values) for j, values in zip(columns, points, strict=True)]
    jitter = [bool(schema.columns[j].levels) for j in columns]
    numbers = x and y is not None and model.classes is None
    heights = numeric_target(y, len(points[0])) if numbers else np.empty(0)
    steps = len(columns) == 1 and model.classes is None
    if len(columns) == 1:  # the second axis is the target, or just room to spread the rows out
        points.append(heights if numbers else np.zeros(len(points[0])))
        whole.append(extent(NUMBER, np.r_[model.predictions(), heights]) if steps else (-0.5, 0.5))
        jitter.append(not steps)
    shaded = probabilities and model.classes is not None and rate_of is None
    labels = draw_regions(ax, model, columns, whole, shaded)
    for axis, j in zip((ax.xaxis, ax.yaxis), columns, strict=False):
        label_axis(axis, schema.name(j), schema.columns[j])
    if steps:
        ax.set_ylabel(model.target_name, **as_typed(model.target_name))
    elif len(columns) == 1:
        ax.set_yticks([])
    if x and (numbers or not steps):
        draw_points(ax, model, points, y, jitter)
    if key and model.classes is not None:
        style.class_legend(ax, model.classes, loc="upper left", bbox_to_anchor=(1, 1))
    elif key and not steps:
        scale = ScalarMappable(mean_scale(model), MEANS)
        bar = ax.figure.colorbar(scale, ax=ax, aspect=30, pad=0.02)
        bar.set_label(model.target_name, **as_typed(model.target_name))
        if numbers and np.ptp(heights):  # no negative salaries
            bar.ax.set_ylim(*np.clip(bar.ax.get_ylim(), heights.min(), heights.max()))
    if len(labels) <= 200:
        label_regions(ax, labels, np.transpose(points)[:1000] if x else np.empty((0, 2)))
    return ax


class Panels(NamedTuple):
    tree: Axes
    partition: Axes

    def _ipython_display_(self) -> None:
        """The figure shows itself."""


def plot_tree_and_partition(estimator: Any, X: Any = None, y: Any = None, **options: Any) -> Panels:
    """The tree beside its regions; returns both Axes. `options` go to `plot_tree`."""
    model = model_of(estimator)
    columns_to_draw(model)
    boxes = choose_boxes(model, 12, options.get("text", True), options.get("numbers", False))
    width, height = np.array(place(boxes, model.classes is not None)) / 72
    widths = [max(width + 0.3, 3.4), 4.4]
    size = sum(widths) + 1.3, max(height + 0.4, 4)
    _, axes = plt.subplots(1, 2, figsize=size, width_ratios=widths, layout="constrained")
    axes[1].spines[["top", "right"]].set_visible(False)
    axes[0].set_axis_off()
    plot_partition(estimator, X, y, axes[1], rate_of=options.get("rate_of"))
    plot_tree(estimator, axes[0], **options).legend([], [], frameon=False).remove()
    return Panels(*axes)
