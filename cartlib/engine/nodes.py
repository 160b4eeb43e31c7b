"""A fitted tree as flat arrays. CART and ID3 share it."""

from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from .compiler import compiled
from .matrix import UNSEEN, Matrix, cell_of, value_at
from .primitives import NONE, Array, Record, prefetch, record, signed, unsigned

TEST = dict(
    threshold="f8",  # x < threshold takes branch 0; infinite for the test "is missing"
    column="i4",
    n_children="i4",  # 0 in a leaf
    n_routes="i4",  # a test of a category owns routes[first_route:][:n_routes]
    first_route="i4",
    missing="i4",  # the branch of the missing values met here in training, or NONE
    fallback="i4",  # the branch of anything not met here in training; NONE stops at this node
)
FITTED = dict(
    first_child="i4",  # branch b leads to node first_child + b
    n_rows="i4",
    depth="i4",
    above="f8",  # the lowest training value that took branch 1; it guides printing
    weight="f8",
    impurity="f8",
    risk="f8",  # were this node a leaf: its RSS, its errors' weight, or weight x impurity
    gain="f8",  # the decrease in weight x impurity from this node to its children
)
NODE = record(**TEST, **FITTED)
ROUTE = record(level="u4", branch="u4")  # sorted by level within a node
NO_ROUTES = np.empty(0, ROUTE)
LEFT, RIGHT = 0, 1
Node: TypeAlias = Record


class FlatTree(NamedTuple):
    """Nodes in breadth-first order: the root is node 0, and parents precede their children."""

    nodes: Array
    value: Array  # a row per node: its mean, or its share of each class
    routes: Array
    by_errors: bool = False  # whether its risk counts errors, or is weight x impurity

    @property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.nodes["n_children"] == 0))

    def children(self, t: int) -> range:
        first = self.nodes["first_child"][t]
        return range(first, first + self.nodes["n_children"][t])

    def parents(self) -> Array:
        below_root = np.repeat(np.arange(len(self.nodes)), self.nodes["n_children"])
        return np.concatenate([[NONE], below_root])

    def path_to(self, t: int) -> list[int]:
        parents, path = self.parents(), [t]
        while path[-1]:
            path.append(int(parents[path[-1]]))
        return path[::-1]

    def is_below(self, top: int) -> Array:
        """For each node, whether it is `top` or descends from it."""
        below, first, last = np.zeros(len(self.nodes), bool), top, top
        while first <= last:  # its descendants on each level are numbered consecutively
            below[first : last + 1] = True
            first, last = self.children(first).start, self.children(last).stop - 1
        return below

    def sum_up(self, amounts: Array) -> Array:
        """From an amount in each leaf, the total under each node."""
        totals = amounts.tolist()
        for t, parent in reversed(list(enumerate(self.parents().tolist()))[1:]):
            totals[parent] += totals[t]
        return np.array(totals)

    def subtree(self, keep_split: Array) -> Self:
        """This tree with every node outside `keep_split` made a leaf, numbered afresh."""
        nodes, source = np.empty(len(self.nodes), NODE), np.empty(len(self.nodes), np.intp)
        size = breadth_first(self.nodes, keep_split, nodes, source)
        nodes.resize(size, refcheck=False)
        return self._replace(nodes=nodes, value=self.value.take(source[:size], axis=0))


@compiled
def breadth_first(old: Array, keep_split: Array, new: Array, source: Array) -> int:
    """Copy the nodes that can still be reached; `source` says where each came from."""
    source[0], size, t = 0, 1, 0
    while t < size:
        new[t] = old[source[t]]
        node = new[t]
        if not keep_split[source[t]]:
            node.n_children, node.gain, node.column = 0, 0.0, NONE
        for branch in range(node.n_children):
            source[size + branch] = node.first_child + branch
        node.first_child = size
        size += node.n_children
        t += 1
    return size


def children_in(nodes: Array, node: Node) -> Array:
    return nodes[node.first_child : node.first_child + node.n_children]


def is_level(node: Node, value: float) -> bool:
    """Whether a value must be looked up. A known level of an ordered category need not be."""
    return node.n_routes > 0 or value == UNSEEN


def branch_of_level(routes: Array, node: Node, level: float) -> int:
    """The branch listed for a level; for one that this node never met, its fallback."""
    low, size = signed(node.first_route), signed(node.n_routes)
    if level < size and routes[low + int(level)].level == level:  # no lower level is absent
        return signed(routes[low + int(level)].branch)
    while size > 1:  # a binary search
        half = size // 2
        low += half * signed(routes[low + half].level <= level)
        size -= half
    return signed(routes[low].branch) if size and routes[low].level == level else node.fallback


def descend(branch_taken: Any, tree: Any, x: Matrix, reached: Array, moving: Array) -> None:
    """Walk rows down a batch at a time, so that their waits for memory overlap."""
    nodes = tree.nodes
    for first in range(0, x.n_rows if nodes[0].n_children else 0, len(moving)):
        n_moving = min(len(moving), x.n_rows - first)
        for i in range(n_moving):
            moving[i] = first + i
        while n_moving:
            batch, n_moving = moving[:n_moving], 0
            for row in batch:
                node = nodes[unsigned(reached[row])]
                branch = branch_taken(tree, node, value_at(x, row, node.column))
                if branch != NONE:
                    reached[row], moving[unsigned(n_moving)] = node.first_child + branch, row
                    n_moving += 1
                    prefetch(nodes, node.first_child + branch)
            batch, n_moving = moving[:n_moving], 0
            for row in batch:  # drop the rows that have reached a leaf
                node, moving[unsigned(n_moving)] = nodes[unsigned(reached[row])], row
                n_moving += node.n_children > 0
                prefetch(x.cells, cell_of(x, row, node.column))
