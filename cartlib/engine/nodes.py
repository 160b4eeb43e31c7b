"""A fitted tree as flat arrays. CART and ID3 share it."""

from typing import NamedTuple, Self, TypeAlias

import numpy as np

from .compiling.compiler import compiled
from .primitives import NONE, Array, Record, record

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
START = record(node="i8", route="i8")
NO_ROUTES = np.empty(0, ROUTE)
LEFT = 0
RIGHT = 1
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
        """Each node's parent; NONE for the root."""
        below_root = np.repeat(np.arange(len(self.nodes)), self.nodes["n_children"])
        return np.concatenate([[NONE], below_root])

    def path_to(self, t: int) -> list[int]:
        """The nodes from the root down to node `t`."""
        parents = self.parents()
        path = [t]
        while path[-1] != 0:
            path.append(int(parents[path[-1]]))
        return path[::-1]

    def is_below(self, top: int) -> Array:
        """For each node, whether it is `top` or descends from it."""
        below = np.zeros(len(self.nodes), bool)
        first = last = top
        while first <= last:  # its descendants on each level are numbered consecutively
            below[first : last + 1] = True
            first = self.children(first).start
            last = self.children(last).stop - 1
        return below

    def sum_up(self, amounts: Array) -> Array:
        """From an amount in each leaf, the total under each node."""
        totals = amounts.tolist()
        parents = self.parents().tolist()
        for t in range(len(parents) - 1, 0, -1):
            totals[parents[t]] += totals[t]
        return np.array(totals)

    def subtree(self, keep_split: Array) -> Self:
        """This tree with every node outside `keep_split` made a leaf, numbered afresh."""
        nodes = np.empty(len(self.nodes), NODE)
        source = np.empty(len(self.nodes), np.intp)
        size = breadth_first(self.nodes, keep_split, nodes, source)
        nodes.resize(size, refcheck=False)
        return self._replace(nodes=nodes, value=self.value.take(source[:size], axis=0))


@compiled
def breadth_first(old: Array, keep_split: Array, new: Array, source: Array) -> int:
    """Copy the nodes that can still be reached, and count them. `source` gets their old numbers."""
    source[0] = 0
    size = 1
    t = 0
    while t < size:
        new[t] = old[source[t]]
        node = new[t]
        if not keep_split[source[t]]:
            node.n_children = 0
            node.gain = 0.0
            node.column = NONE
        for branch in range(node.n_children):
            source[size + branch] = node.first_child + branch
        node.first_child = size
        size += node.n_children
        t += 1
    return size


class Trees(NamedTuple):
    """Trees end to end, so that one call can take rows through them all."""

    nodes: Array
    value: Array
    routes: Array
    starts: Array  # a START for each tree, and one more for where they all end
    n_trees: int

    @classmethod
    def of(cls, *trees: FlatTree) -> Self:
        sizes = [(len(tree.nodes), len(tree.routes)) for tree in trees]
        starts = np.array([(0, 0), *sizes], np.int64).cumsum(axis=0)
        return cls(
            nodes=joined([tree.nodes for tree in trees]),
            value=joined([tree.value for tree in trees]),
            routes=joined([tree.routes for tree in trees]),
            starts=starts.view(START).ravel(),
            n_trees=len(trees),
        )


def joined(parts: list[Array]) -> Array:
    """As `np.concatenate`, which copies records slowly, a field at a time."""
    if len(parts) == 1:
        return parts[0]
    as_bytes = [part.view(np.uint8) for part in parts]
    return np.concatenate(as_bytes).view(parts[0].dtype)


def tree_at(trees: Trees, b: int) -> FlatTree:
    """Tree number `b`, with no copy."""
    start = trees.starts[b]
    stop = trees.starts[b + 1]
    return FlatTree(
        nodes=trees.nodes[start.node : stop.node],
        value=trees.value[start.node : stop.node],
        routes=trees.routes[start.route : stop.route],
        by_errors=False,
    )
