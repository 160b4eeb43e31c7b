"""Exact decision trees, small enough to read: the package behind the course."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .estimators.boosting import GradientBoostingClassifier, GradientBoostingRegressor
from .estimators.forests import RandomForestClassifier, RandomForestRegressor
from .estimators.loading import load
from .estimators.trees import ClassificationTree, ID3Tree, RegressionTree
from .inputs.datasets import (
    load_default,
    load_heart,
    load_hitters,
    load_play_tennis,
    load_restaurant,
)
from .inputs.files.reading import read_table
from .inputs.files.screening import screen_columns
from .measures import (
    conditional_entropy,
    entropy,
    gain_ratio,
    gini,
    huffman_code,
    information_gain,
    misclassification,
)
from .teaching.problems import practice

if TYPE_CHECKING:
    from .plots import plot_cuts, plot_cv, plot_partition, plot_tree, plot_tree_and_partition

__all__ = [
    "ClassificationTree", "GradientBoostingClassifier", "GradientBoostingRegressor", "ID3Tree",
    "RandomForestClassifier", "RandomForestRegressor", "RegressionTree",
    "conditional_entropy", "entropy", "gain_ratio", "gini", "huffman_code", "information_gain",
    "load", "load_default", "load_heart", "load_hitters", "load_play_tennis", "load_restaurant",
    "misclassification", "plot_cuts", "plot_cv", "plot_partition", "plot_tree",
    "plot_tree_and_partition", "practice", "read_table", "screen_columns",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name.startswith("plot_") and name in __all__:  # matplotlib is imported only when needed
        return getattr(import_module(".plots", __name__), name)
    raise AttributeError(f"module 'cartlib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
