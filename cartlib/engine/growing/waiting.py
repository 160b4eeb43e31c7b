"""The leaves that wait to be split.

They form a stack, linked through the nodes. Compiled code works on it until a budget is spent,
and then returns, so that Python can hear an interrupt, share out the work, or find more room.
"""

import heapq

from ..nodes import Node
from ..primitives import NONE, Array
from .workspace import GrowingTree, children


def start_waiting(tree: GrowingTree, t: int, budget: int) -> None:
    """Let node `t` wait alone. The budget counts the cells of the table to be searched."""
    tree.nodes["next"][t] = NONE
    tree.waiting[0] = t, tree.nodes["n_rows"][t], budget, len(tree.nodes)


def still_waiting(tree: GrowingTree) -> list[int]:
    found, behind = [int(tree.waiting["first"][0])], tree.nodes["next"]
    while found[-1] != NONE:
        found.append(int(behind[found[-1]]))
    return found[:-1][::-1]


def leaves_are_waiting(tree: GrowingTree) -> bool:
    waiting = tree.waiting[0]
    may_go_on = waiting.budget > 0 and not tree.criterion.halted[0]
    return waiting.first != NONE and may_go_on and tree.n_nodes[0] <= waiting.most_nodes


def next_waiting(tree: GrowingTree) -> Node:
    waiting = tree.waiting[0]
    node = tree.nodes[waiting.first]
    waiting.first, waiting.n_rows = node.next, waiting.n_rows - node.n_rows
    waiting.budget -= node.n_rows * len(tree.columns) * tree.totals.shape[1]
    return node


def add_waiting(tree: GrowingTree, node: Node) -> None:
    waiting = tree.waiting[0]
    node.next, waiting.first = waiting.first, node.number
    waiting.n_rows += node.n_rows


class Offers(list[tuple[float, int, int]]):
    """A heap of splits that have been tried. Each stays out of the tree until it is accepted."""

    def __init__(self, tree: GrowingTree) -> None:
        self.tree = tree

    def add(self, node: Node) -> None:
        gain = float(f"{node.gain - node.charge:.9e}")  # near-ties go to the leftmost leaf
        node.n_children = 0
        heapq.heappush(self, (-gain, node.start, node.number))

    def accept_largest_gain(self) -> Array:
        node = self.tree.nodes[heapq.heappop(self)[-1]]
        node.n_children = 2
        return children(self.tree, node)
