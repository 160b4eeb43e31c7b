"""A tree and its partition, side by side in one figure."""

from typing import Any, NamedTuple

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from .arguments import model_of
from .boxes import Captions
from .fitting import POINTS_PER_INCH
from .layout import lay_out
from .partition import plot_partition
from .plane import columns_to_draw
from .tree import plot_tree

MOST_TIPS = 12  # that the tree's panel is sized for
PARTITION_WIDTH = 4.4  # inches, as are the other sizes here


class Panels(NamedTuple):
    tree: Axes
    partition: Axes

    def _ipython_display_(self) -> None:
        """The figure shows itself."""


def plot_tree_and_partition(estimator: Any, X: Any = None, y: Any = None, **options: Any) -> Panels:
    """The tree beside its regions; returns both Axes. `options` go to `plot_tree`."""
    model = model_of(estimator)
    columns_to_draw(model)  # if it refuses the tree, no empty figure is left behind

    captions = Captions(words=options.get("text", True), numbers=options.get("numbers", False))
    drawing = lay_out(model, MOST_TIPS, captions).size
    tree_width = max(drawing.width / POINTS_PER_INCH + 0.3, 3.4)
    height = max(drawing.height / POINTS_PER_INCH + 0.4, 4)
    _, (tree_ax, partition_ax) = plt.subplots(
        ncols=2,
        figsize=(tree_width + PARTITION_WIDTH + 1.3, height),
        width_ratios=[tree_width, PARTITION_WIDTH],
        layout="constrained",
    )
    tree_ax.set_axis_off()
    partition_ax.spines[["top", "right"]].set_visible(False)

    plot_partition(estimator, X, y, partition_ax, rate_of=options.get("rate_of"))
    plot_tree(estimator, tree_ax, **options)
    legend = tree_ax.get_legend()
    if legend is not None:  # the partition has one already
        legend.remove()
    return Panels(tree=tree_ax, partition=partition_ax)
