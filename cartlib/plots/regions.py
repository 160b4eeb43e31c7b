"""The rectangles into which a tree cuts a plane: finding, filling and labelling them."""

from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ..core.leaf import majority
from ..engine import Array
from ..export.conditions import Branches, Known
from ..export.labels import Labels
from ..model import Model
from .fitting import axes_size, text_size
from .output import IF_IT_FITS
from .plane import Dimension, Plane, Span
from .style import INK, class_colours, literal_style, tint

CROWD = 200  # regions; more have faint borders and no labels
MAX_STEPS = 500
MAX_AVOIDED = 1000  # rows that a label tries not to hide
FONT = 10
NARROWEST_LABELLED = 13  # points
# The places that a label may take: moves from the centre of its region, across and up, as shares
# of the room that it leaves there.
MOVES = np.array(list(product([0, 0.2, -0.2, 0.35, -0.35, 0.48, -0.48], repeat=2)))


class Region(NamedTuple):
    """A rectangle in which all rows end at one node. A set of levels can give a node several."""

    node: int
    number: int  # of its leaf, from left to right and from 1
    across: Span
    up: Span

    def corners(self) -> Array:
        left, right = self.across
        bottom, top = self.up
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


def find_regions(model: Model, plane: Plane) -> list[Region]:
    """The regions that lie in the plane, in the order of the tree's rules."""
    regions = []
    n_leaves = 0
    for t, known in Branches(model, exact=True).ends():
        if not model.tree.children(t):
            n_leaves += 1
        spans_across = spans_within(model, plane.across, known)
        spans_up = spans_within(model, plane.up, known)
        for across, up in product(spans_across, spans_up):
            regions.append(Region(node=t, number=n_leaves, across=across, up=up))
    return regions


def spans_within(model: Model, dimension: Dimension, known: Known) -> list[Span]:
    """The stretches of an axis that fit what is known. Neighbouring levels share one."""
    if dimension.column not in known:
        return [dimension.span]
    condition = known[dimension.column]
    n_levels = len(model.schema.columns[dimension.column].levels)
    if n_levels:
        passes = np.isin(range(n_levels), list(condition.levels), invert=condition.all_but)
        changes = np.diff(passes, prepend=False, append=False)
        edges = np.flatnonzero(changes) - 0.5  # a start, an end, a start, and so on
        return [Span(low=start, high=end) for start, end in edges.reshape(-1, 2)]
    low = max(dimension.span.low, condition.low.threshold)
    high = min(dimension.span.high, condition.high.threshold)
    if low >= high or condition.no_value:
        return []
    return [Span(low=low, high=high)]


def shades_of_majority(model: Model) -> Array:
    """For each node, its majority's colour: the paler, the nearer the classes are to a tie."""
    shares = model.tree.value
    n_classes = shares.shape[1]
    even_share = 1 / max(n_classes, 2)
    lead = (shares.max(axis=1, keepdims=True) - even_share) / (1 - even_share)
    return tint(class_colours(n_classes)[majority(shares)], 0.6 * lead)


def draw_regions(ax: Axes, plane: Plane, regions: list[Region], colours: Array) -> None:
    """Fill the Axes with the regions, each in its node's colour."""
    rectangles = PolyCollection(
        [region.corners() for region in regions],
        facecolors=[colours[region.node] for region in regions],
        edgecolors=INK,
        linewidths=0.8 if len(regions) < CROWD else 0.1,
    )
    ax.add_collection(rectangles)
    ax.set(xlim=plane.across.span, ylim=plane.up.span)


def draw_steps(ax: Axes, model: Model, regions: list[Region]) -> None:
    """A line across each region, at the height of its mean."""
    for region in regions:
        if region.number <= MAX_STEPS:
            mean = model.tree.value[region.node, 0]
            ax.plot(region.across, [mean, mean], color=INK, linewidth=2, zorder=3)


def label_regions(
    ax: Axes, plane: Plane, regions: list[Region], labels: Labels, shaded: bool
) -> None:
    """In each region, write the longest of its texts that fits, where it hides the fewest rows.

    Sizes and places here are pairs, across and up, in the units of the axes.
    """
    if len(regions) > CROWD:
        return
    # Transposed, so stored by columns, in which order `clearest` is several times faster.
    rows = np.transpose([plane.across.positions, plane.up.positions])[:MAX_AVOIDED]
    plane_size = [np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim())]
    points_per_unit = np.array(axes_size(ax)) / plane_size
    for region in regions:
        corners = region.corners()
        room = np.ptp(corners, axis=0)
        if (room * points_per_unit).min() <= NARROWEST_LABELLED:
            continue
        for text in region_texts(region, labels, shaded):
            size_in_points = np.array(text_size(text, FONT, bold=True)) + 5  # with its backing
            size = size_in_points / points_per_unit
            if (size < room).all():
                spots = corners.mean(axis=0) + MOVES * (room - size)
                reach = size / 2 + 2 / points_per_unit  # a row's dot has a size too
                write_label(ax, text, clearest(spots, reach, rows))
                break


def region_texts(region: Region, labels: Labels, shaded: bool) -> list[str]:
    """What might be written in a region, from the most telling to the least."""
    prediction = labels.prediction(region.node, pretty=True)
    if shaded:
        share = labels.share(region.node)
        if labels.model.weighted:
            share += " by weight"
        return [f"{prediction}\n{share}", share]
    if not labels.is_leaf[region.node]:
        return [prediction]
    name = f"R{region.number}"
    return [f"{name}\n{prediction}", f"{name}: {prediction}", prediction, name]


def clearest(spots: Array, reach: Array, rows: Array) -> Array:
    """The spot with the fewest rows within reach. Among equals, the one nearest the centre."""
    distances = abs(rows - spots[:, np.newaxis])  # by spot, row and axis
    n_hidden = (distances < reach).all(axis=2).sum(axis=1)
    off_centre = np.hypot(MOVES[:, 0], MOVES[:, 1])  # under 1, so it only breaks ties
    return spots[np.argmin(n_hidden + off_centre)]


def write_label(ax: Axes, text: str, spot: Array) -> None:
    x, y = spot
    ax.text(
        x,
        y,
        text,
        size=FONT,
        color=INK,
        ha="center",
        va="center",
        bbox=dict(boxstyle="round,pad=0.2", facecolor="white", edgecolor="none", alpha=0.85),
        gid=IF_IT_FITS,
        **literal_style(text, bold=True),
    )
