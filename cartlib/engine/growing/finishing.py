"""What a grown binary tree can read off the order in which dealing has left its rows."""

import numpy as np

from ..compiling.compiler import compiled
from ..nodes import LEFT, NO_ROUTES, RIGHT, ROUTE
from ..primitives import NONE, Array
from ..table.sorting import ENTRY, sort_entries
from .workspace import GrowingTree


def find_leaves(nodes: Array, rows: Array) -> Array:
    """The leaf of each of the table's rows, if the tree was grown on them all."""
    leaves = np.empty(len(rows), np.intp)
    note_leaves(nodes, rows, np.zeros(len(nodes), np.intp), leaves)
    return leaves


@compiled
def note_leaves(nodes: Array, rows: Array, starts: Array, leaves: Array) -> None:
    for t, node in enumerate(nodes):
        if node.n_children > 0:
            left = node.first_child
            starts[left] = starts[t]
            starts[left + 1] = starts[t] + nodes[left].n_rows
        else:
            for row in rows[starts[t] : starts[t] + node.n_rows]:
                leaves[row] = t


def find_routes(tree: GrowingTree) -> Array:
    """For each test of a category, list the levels that it met, and their sides."""
    if not tree.columns["is_category"].any():
        return NO_ROUTES
    nodes = tree.nodes[: tree.n_nodes[0]]
    tests = nodes["n_routes"].nonzero()[0]
    most_routes = np.minimum(nodes["n_routes"], nodes["n_rows"]).sum()
    routes = np.empty(most_routes, ENTRY)  # which can be sorted, and are laid out as routes are
    met_at = np.full(len(tree.routes), NONE)  # for each level, the last test that met it
    n_routes = list_routes(tree, tests, met_at, routes)
    return routes[:n_routes].view(ROUTE)


@compiled
def list_routes(tree: GrowingTree, tests: Array, met_at: Array, routes: Array) -> int:
    n_routes = 0
    for t in tests:
        node = tree.nodes[t]
        column = tree.columns[node.column]
        right = tree.nodes[node.first_child + RIGHT]
        node.first_route = n_routes
        for place in range(node.start, node.start + node.n_rows):
            level = tree.ranks[tree.rows[place], column.counted]
            is_missing = level == column.n_values
            if met_at[level] != t and not is_missing:
                met_at[level] = t
                routes[n_routes].rank = level
                routes[n_routes].item = RIGHT if place >= right.start else LEFT
                n_routes += 1
        node.n_routes = n_routes - node.first_route
        sort_entries(routes[node.first_route : n_routes], tree.room.spare, tree.room.buckets)
    return n_routes
