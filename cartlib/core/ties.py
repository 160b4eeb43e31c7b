"""Numbers that differ by rounding alone are tied, so that the order of the rows decides nothing."""

import numpy as np

from ..engine import SQUARED_ERROR, GrowingTree, Node, ScannedNode, rarely

TIE = 1e-10  # numbers this close, relative to their scale, count as equal


def tolerance(tree: GrowingTree, node: Node) -> float:
    """Gains closer than this are tied."""
    # A class impurity is a difference of numbers near 1, so its rounding does not shrink with it.
    floor = 0.0 if tree.criterion.kind == SQUARED_ERROR else 1e-14
    return node.weight * (TIE * abs(node.impurity) + floor)


def beats(node: ScannedNode, gain: float, best_gain: float) -> bool:
    """A tie is not enough, so it goes to the cut that was found first."""
    # A gain is infinite only where rounding has left one side with no weight.
    return rarely(gain > best_gain + node.tolerance) and gain < np.inf


def at_least(alpha: float, g: float) -> float:
    """The larger of the two. A rise that is only rounding does not count."""
    return g if g > alpha * (1 + TIE) else alpha
