"""The plane in which a partition is drawn: what its axes show, and where the rows lie on them."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import MaxNLocator

from ..engine import NONE, Array, Matrix
from ..export.wording import value_text
from ..inputs.schema import Column
from ..model import Model
from .style import literal_style

MAX_REGIONS = 50_000
MAX_NAMED_LEVELS = 16  # on one axis
LETTERS_ACROSS = 44  # that fit under the axis, side by side
JITTER = 0.3  # how far a row may be drawn from its level
FORTNIGHT = 1e12  # or so, in microseconds


class Span(NamedTuple):
    """A stretch of one axis. Level k is the stretch from k - 0.5 to k + 0.5."""

    low: float
    high: float


class Dimension(NamedTuple):
    """One axis of the plane."""

    column: int  # NONE if it shows no column of the table
    span: Span
    positions: Array  # of the rows, if there are any to show
    jitter: float  # so that rows at one level do not hide each other

    def jittered(self, rows: Array, rng: np.random.Generator) -> Array:
        """Where to draw these rows."""
        return self.positions[rows] + rng.uniform(-self.jitter, self.jitter, len(rows))


class Plane(NamedTuple):
    across: Dimension
    up: Dimension
    target_is_up: bool  # as for a regression on one column, which is drawn as a staircase


def columns_to_draw(model: Model) -> list[int]:
    """The columns that the tree tests, and others of the table to make up two if it can."""
    tested = sorted(set(model.tree.nodes["column"].tolist()) - {NONE})
    if len(tested) > 2:
        names = [model.schema.name(j) for j in tested]
        raise ValueError(
            f"A partition is drawn in two columns, but this tree tests {len(tested)}: "
            f"{names}. Fit on two columns, or prune it."
        )
    if model.tree.n_leaves > MAX_REGIONS:
        raise ValueError(f"The limit is {MAX_REGIONS:,} regions; prune the tree first.")
    others = [j for j in range(len(model.schema.columns)) if j not in tested]
    return sorted((tested + others)[:2])


def plane_of(model: Model, columns: list[int], x: Matrix | None, targets: Array) -> Plane:
    """The plane of one or two columns. `targets` is empty, unless a regression's rows have them."""
    across = dimension_of(model, columns[0], x)
    if len(columns) == 2:
        return Plane(across=across, up=dimension_of(model, columns[1], x), target_is_up=False)

    zeros = np.zeros(len(across.positions))
    if model.classes is not None:  # the second axis is just room to spread the rows out
        up = Dimension(column=NONE, span=Span(low=-0.5, high=0.5), positions=zeros, jitter=JITTER)
        return Plane(across=across, up=up, target_is_up=False)
    up = Dimension(
        column=NONE,
        span=span_around(np.concatenate([model.predictions(), targets])),
        positions=targets if len(targets) else zeros,
        jitter=0.0,
    )
    return Plane(across=across, up=up, target_is_up=True)


def dimension_of(model: Model, j: int, x: Matrix | None) -> Dimension:
    """The axis that shows column `j`."""
    positions = np.empty(0) if x is None else x.column(j)
    n_levels = len(model.schema.columns[j].levels)
    if n_levels:
        span = Span(low=-0.5, high=n_levels - 0.5)
        return Dimension(column=j, span=span, positions=positions, jitter=JITTER)
    values = around_thresholds(model, j) if x is None else positions
    return Dimension(column=j, span=span_around(values), positions=positions, jitter=0.0)


def around_thresholds(model: Model, j: int) -> Array:
    """Values that span a column's cuts, for when there are no rows to show."""
    nodes = model.tree.nodes
    is_cut = (nodes["column"] == j) & np.isfinite(nodes["threshold"])
    cuts = nodes["threshold"][is_cut]
    margin = np.ptp(cuts) / 4 if len(cuts) else 0
    return np.concatenate([cuts - margin, cuts + margin])


def span_around(values: Array) -> Span:
    """A span that holds these values, with a margin."""
    finite = values[np.isfinite(values)]
    if len(finite) == 0:
        finite = np.array([0.0, 1.0])
    low = finite.min()
    high = finite.max()
    margin = (high - low) * 0.04
    if margin == 0:
        margin = max(abs(low) * 0.04, 0.5)
    return Span(low=low - margin, high=high + margin)


def label_axes(ax: Axes, model: Model, plane: Plane) -> None:
    """Name both axes, and set their ticks. Their limits must have been set."""
    label_axis(ax.xaxis, model, plane.across.column)
    if plane.up.column != NONE:
        label_axis(ax.yaxis, model, plane.up.column)
    elif plane.target_is_up:
        ax.set_ylabel(model.target_name, **literal_style(model.target_name))
    else:
        ax.set_yticks([])


def label_axis(axis: Axis, model: Model, j: int) -> None:
    name = model.schema.name(j)
    column = model.schema.columns[j]
    axis.set_label_text(name, **literal_style(name))
    if column.kind == "number":
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        return
    ticks, names = named_ticks(axis, column)
    look = literal_style(*names)
    longest = max(len(text) for text in names)
    if isinstance(axis, XAxis) and len(names) * longest > LETTERS_ACROSS:
        look.update(rotation=45, ha="right", rotation_mode="anchor")
    axis.set_ticks(ticks, names, **look)


def named_ticks(axis: Axis, column: Column) -> tuple[Array, list[str]]:
    """The ticks for a column of levels, dates or durations, and their names."""
    n_levels = len(column.levels)
    low, high = axis.get_view_interval()
    ticks: Array
    if n_levels:
        ticks = np.arange(0, n_levels, n_levels // MAX_NAMED_LEVELS + 1)
    else:
        ticks = np.linspace(low, high, 9)[1::2]  # the middle of each quarter
    values = [column.decode(float(tick)) for tick in ticks]
    if not n_levels and high - low > FORTNIGHT:  # whole days will do
        values = [value.floor("D") for value in values]
    return ticks, [value_text(value) for value in values]
