"""Run the core's growth on a sorted table: tree after tree, in slices of work, on threads."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from ..core.grow import grow, grow_best_first, plant
from ..core.id3 import id3
from ..core.leaf import class_shares
from ..core.tree import Tree
from ..engine.growing.attributes import with_attributes, with_room
from ..engine.growing.dealing import find_routes, note_leaves
from ..engine.growing.waiting import start_waiting, still_waiting
from ..engine.growing.workspace import (
    GrowingTree,
    fitted_nodes,
    new_tree,
    with_own_room,
    with_target,
)
from ..engine.primitives import NONE, Array, read_only
from ..engine.table.sorting import sort_again
from .base import Training
from .parallel import Progress, in_threads, spread

CELLS_PER_CALL = 16_000_000  # compiled code returns this often, to share work and hear interrupts


class Grower(AbstractContextManager["Grower"]):
    """Grows CART trees on one table. Each thread keeps its arrays from tree to tree.

    A tree grown `alone` uses up the table's order, in place of a copy, so the next must sort again.
    Leaving a grower's `with` block, as on an interrupt, stops every thread that still works for it.
    """

    def __init__(self, data: Training, alone: bool = False, choice: str = "") -> None:
        self.data, self.alone, self.choice = data, alone, choice
        self.own, self.halted, self.has_planted = threading.local(), np.zeros(1, bool), False

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.data, self.alone, self.choice)

    def __exit__(self, *error: object) -> None:
        self.halted[0] = True

    def __call__(self, weight: Array, seed: int, y: Array | None = None, n_jobs: int = 1) -> Tree:
        """Grow a tree with these weights, on the target or on another `y`."""
        table, target = self.data.table, self.data.target
        if target.callback and threading.current_thread() is threading.main_thread():
            # An interrupt would be lost if it struck the reader's criterion inside compiled code.
            job = ThreadPoolExecutor(1).submit(self, weight, seed, y, n_jobs)
            while not wait([job], timeout=0.1).done:
                pass
            return job.result()
        n_jobs = n_jobs if table.x.cells.size > 50_000 else 1  # threads take time to start
        tree, routes = self.grow(self.planted(weight, seed, y), n_jobs)
        if self.halted[0]:
            raise InterruptedError
        if target.callback and target.callback.error:
            raise target.callback.error
        nodes = fitted_nodes(tree)
        grown = Tree(nodes, tree.totals, routes, target.by_errors).subtree(nodes["n_children"] > 0)
        if target.n_classes and not target.by_errors:
            grown.nodes["risk"] = grown.nodes["weight"] * grown.nodes["impurity"]
        return grown._replace(value=class_shares(grown.value)) if target.n_classes else grown

    def leaves_of_last(self, tree: Tree) -> Array:
        """`apply` on the training table. If no row was left out, growth has sorted them already."""
        if tree.nodes["n_rows"][0] < len(rows := self.own.tree.rows):
            return tree.apply(self.data.table.x)
        leaves = np.empty(len(rows), np.intp)
        note_leaves(tree.nodes, rows, np.zeros(len(tree.nodes), np.intp), leaves)
        return leaves

    def each(self, weights: Iterable[Array], seeds: Sequence[int], unit: str) -> Iterator[Tree]:
        """A tree for each set of weights, in order, wherever they were grown."""
        return spread(self, zip(weights, seeds, strict=True), len(seeds), self.data.n_jobs, unit)

    def capacity(self) -> int:
        """The most nodes that a tree can have."""
        return 2 * self.data.limits.most_leaves(self.data.table.x.n_rows)

    def planted(self, weight: Array, seed: int = 0, y: Array | None = None) -> GrowingTree:
        table, target, limits = self.data.table, self.data.target, self.data.limits
        if not hasattr(self.own, "tree"):
            how = self.capacity(), self.alone, self.halted
            self.own.tree = new_tree(table, target, limits, *how)
        if self.alone and self.has_planted:
            sort_again(table, self.data.weight)
        self.has_planted = True
        tree = with_target(self.own.tree, target.y if y is None else y, weight)
        plant(tree, read_only(table.order), seed)
        return tree

    def grow(self, tree: GrowingTree, n_jobs: int) -> tuple[GrowingTree, Array]:
        """With no leaf budget the order of splitting is free, so threads take whole branches."""
        budget, idle = CELLS_PER_CALL // (1 if n_jobs == 1 else 32), [tree]
        n_rows, settled = tree.nodes["n_rows"], list[int]()

        def grow_branch(t: int) -> list[int]:
            try:
                own = idle.pop()
            except IndexError:  # every room is in use by another thread
                own = with_own_room(tree)
            start_waiting(own, t, budget)
            grow(own)
            waiting = [] if self.halted[0] else still_waiting(own)
            settled.append(n_rows[t] - own.waiting["n_rows"][0])
            idle.append(own)
            return waiting

        if tree.limits.max_leaf_nodes:
            grow_best_first(tree)
        elif waiting := grow_branch(0):
            with Progress(n_rows[0], "row", self.alone or n_jobs > 1) as progress:
                in_threads(grow_branch, waiting, n_jobs, lambda: progress.add(settled.pop()))
        return tree, find_routes(tree)


class ID3Grower(Grower):
    def capacity(self) -> int:
        return 1  # room is found as the tree grows

    def grow(self, tree: GrowingTree, n_jobs: int) -> tuple[GrowingTree, Array]:
        tree, attributes = with_attributes(tree, self.choice)
        start_waiting(tree, 0, CELLS_PER_CALL)
        waiting = tree.waiting[0]
        with Progress(waiting.n_rows, "row", self.alone) as progress:
            while waiting.first != NONE and not self.halted[0]:
                tree = with_room(tree, attributes)
                waiting.budget, before = CELLS_PER_CALL, waiting.n_rows
                id3(tree, attributes)
                progress.add(before - waiting.n_rows)
        return tree, tree.routes
