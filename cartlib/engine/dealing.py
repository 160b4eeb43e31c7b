"""Deal a node's rows out to its children, so that every kept column stays sorted."""

from typing import Any

import numpy as np

from .compiler import compiled
from .lineup import mix
from .matrix import value_at
from .nodes import NO_ROUTES, ROUTE, Node
from .primitives import NONE, Array, claim, signed, unsigned
from .sorting import ENTRY, KEPT, copy_into, sort_entries
from .workspace import GrowingTree, children, new_node, stretch


def deal_rows(branch_taken: Any, tree: GrowingTree, node: Node) -> Array:
    """Make a node's children, and move its rows into their stretches (a counting sort)."""
    node.first_child = claim(tree.n_nodes, node.n_children)
    for branch in range(node.n_children):
        seed = mix(node.seed - unsigned(branch + 1))
        new_node(tree, node.first_child + branch, node.depth + 1, seed)
    born, spare, start = children(tree, node), tree.room.spare, signed(node.start)
    rows, place = stretch(tree.rows, node), stretch(tree.room.place, node)
    for i, row in enumerate(rows):
        branch = branch_taken(tree, node, value_at(tree.x, row, node.column))
        spare[i].rank, spare[i].item, place[i] = branch, row, born[branch].n_rows
        born[branch].n_rows += 1
    for child in born:
        child.start, start = start, start + child.n_rows
    for i in range(len(rows)):
        place[i] += born[spare[i].rank].start
        tree.rows[place[i]] = spare[i].item
    return born


def deal_columns(tree: GrowingTree, node: Node) -> None:
    """Follow `deal_rows` in the kept columns: halve the children, and the halves, and so on."""
    born, place, half = children(tree, node), tree.room.place, 1
    while 2 * half < len(born):
        half *= 2
    while half:
        for first in range(0, len(born) - half, 2 * half):
            last = born[min(first + 2 * half, len(born)) - 1]
            start, middle, stop = born[first].start, born[first + half].start, last.start
            for j in range(len(tree.columns) if start < stop + last.n_rows else 0):
                if tree.columns[j].counted == KEPT:
                    entries = tree.order[j][start : stop + last.n_rows]
                    partition(entries, place, middle, tree.room.spare)
        half //= 2
        for at in range(node.start, node.start + node.n_rows if half else 0):
            place[at] = at  # the entries have their new places by now


def partition(entries: Array, place: Array, middle: int, spare: Array) -> None:
    """Give entries their new places, and put those before `middle` first, keeping the order."""
    n_left = n_right = unsigned(0)
    for i in range(len(entries)):
        rank, item = entries[i].rank, place[entries[i].item]
        # Write to both sides and keep one: cheaper than an `if` that cannot be predicted.
        entries[n_left].rank, entries[n_left].item = rank, item
        spare[n_right].rank, spare[n_right].item = rank, item
        n_left += unsigned(item < middle)
        n_right += unsigned(item >= middle)
    copy_into(entries[n_left:], spare[:n_right])


def find_routes(tree: GrowingTree) -> Array:
    """For each test of a category in a grown binary tree, list the levels met and their sides."""
    if not tree.columns["is_category"].any():
        return NO_ROUTES
    nodes = tree.nodes[: tree.n_nodes[0]]
    tests = nodes["n_routes"].nonzero()[0]
    routes = np.empty(np.minimum(nodes["n_routes"], nodes["n_rows"]).sum(), ENTRY)
    size = list_routes(tree, tests, np.full(len(tree.routes), NONE), routes)
    return routes[:size].view(ROUTE)


@compiled
def list_routes(tree: GrowingTree, tests: Array, met_at: Array, routes: Array) -> int:
    size = 0
    for t in tests:
        node, column = tree.nodes[t], tree.columns[tree.nodes[t].column]
        node.first_route, middle = size, tree.nodes[node.first_child + 1].start
        for place in range(node.start, node.start + node.n_rows):
            level = tree.ranks[tree.rows[place], column.counted]
            if met_at[level] != t and level != column.n_values:
                met_at[level], routes[size].rank, routes[size].item = t, level, place >= middle
                size += 1
        node.n_routes = size - node.first_route
        sort_entries(routes[node.first_route : size], tree.room.spare, tree.room.buckets)
    return size
