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


class Trees(NamedTuple):
    """Trees end to end, so that one call can take rows through them all."""

    nodes: Array
    value: Array
    routes: Array
    starts: Array  # each tree's first node and first route; and then, the ends
    n_trees: int

    @classmethod
    def of(cls, *trees: FlatTree) -> Self:
        sizes = np.array([(0, 0), *((len(tree.nodes), len(tree.routes)) for tree in trees)])
        nodes, value, routes, _ = zip(*trees, strict=True)
        return cls(joined(nodes), joined(value), joined(routes), sizes.cumsum(axis=0), len(trees))


def joined(parts: tuple[Array, ...]) -> Array:
    """As `np.concatenate`, which copies records slowly, a field at a time."""
    if len(parts) == 1:
        return parts[0]
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


def tree_at(trees: Trees, b: int) -> FlatTree:
    starts, stops = trees.starts[b], trees.starts[b + 1]
    nodes, value = trees.nodes[starts[0] : stops[0]], trees.value[starts[0] : stops[0]]
    return FlatTree(nodes, value, trees.routes[starts[1] : stops[1]], False)
