"""The leaves that wait to be split.

They form a stack, linked through the nodes. Compiled code works on it until a budget is spent,
and then returns, so that Python can hear an interrupt, share out the work, or find more room.
"""

from ..nodes import Node
from ..primitives import NONE
from .workspace import GrowingTree


def start_waiting(tree: GrowingTree, t: int, budget: int) -> None:
    """Let node `t` wait alone. The budget counts the cells of the table to be searched."""
    node = tree.nodes[t]
    node["next"] = NONE
    waiting = tree.waiting[0]
    waiting["first"] = t
    waiting["n_rows"] = node["n_rows"]
    waiting["budget"] = budget
    waiting["most_nodes"] = len(tree.nodes)


def still_waiting(tree: GrowingTree) -> list[int]:
    """The waiting nodes, with the one whose turn is next at the end."""
    found = []
    t = int(tree.waiting["first"][0])
    while t != NONE:
        found.append(t)
        t = int(tree.nodes["next"][t])
    return found[::-1]


def leaves_are_waiting(tree: GrowingTree) -> bool:
    waiting = tree.waiting[0]
    may_go_on = waiting.budget > 0 and not tree.criterion.halted[0]
    has_room = tree.n_nodes[0] <= waiting.most_nodes
    return waiting.first != NONE and may_go_on and has_room


def next_waiting(tree: GrowingTree) -> Node:
    waiting = tree.waiting[0]
    node = tree.nodes[waiting.first]
    waiting.first = node.next
    waiting.n_rows -= node.n_rows
    waiting.budget -= node.n_rows * len(tree.columns) * tree.totals.shape[1]
    return node


def add_waiting(tree: GrowingTree, node: Node) -> None:
    waiting = tree.waiting[0]
    node.next = waiting.first
    waiting.first = node.number
    waiting.n_rows += node.n_rows
