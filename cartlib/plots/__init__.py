"""Pictures of trees, their regions and their curves, in matplotlib."""

from .curves import plot_cuts, plot_cv
from .panels import plot_tree_and_partition
from .partition import plot_partition
from .tree import plot_tree

__all__ = ["plot_cuts", "plot_cv", "plot_partition", "plot_tree", "plot_tree_and_partition"]
