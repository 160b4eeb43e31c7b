"""Run the core's growth on a sorted table: tree after tree, in slices of work, on threads."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.grow import grow, grow_best_first, plant
from ..core.id3 import CHOICES, id3, levels_with_branches
from ..core.leaf import class_shares
from ..core.tree import Tree
from ..engine import NONE, Array, Attributes, GrowingTree, read_only
from ..engine.growing.allocating import new_tree, with_own_room, with_target
from ..engine.growing.attributes import with_attributes, with_room
from ..engine.growing.finishing import find_leaves, find_routes
from ..engine.growing.waiting import start_waiting, still_waiting
from ..engine.growing.workspace import fitted_nodes
from .parallel import Progress, until_done
from .training import Training, sort_again

CELLS_PER_CALL = 16_000_000  # compiled code returns this often, to hear interrupts
CELLS_PER_TASK = 500_000  # or this often, if there are threads to share the work with
CELLS_FOR_THREADS = 50_000  # a smaller table is done before they have started


class Grower:
    """Grows trees on one table. Each thread keeps its arrays from tree to tree.

    A tree grown `alone` uses up the table's order, in place of a copy, so the next must sort again.
    Leaving a grower's `with` block, as on an interrupt, stops every thread that still works for it.
    """

    def __init__(self, data: Training, alone: bool = False) -> None:
        self.data = data
        self.alone = alone
        self.per_thread = threading.local()
        self.halted = np.zeros(1, bool)
        self.has_planted = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Grower, (self.data, self.alone)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.halted[0] = True

    def grow(self, weight: Array, seed: int, y: Array | None = None, n_jobs: int = 1) -> Tree:
        """Grow a tree with these weights, on the target or on another `y`."""
        callback = self.data.target.callback
        if callback and threading.current_thread() is threading.main_thread():
            # An interrupt would be lost if it struck the reader's criterion inside compiled code.
            job = ThreadPoolExecutor(1).submit(self.grow, weight, seed, y, n_jobs)
            while not job.done():
                wait([job], timeout=0.1)
            return job.result()
        tree = self.planted(weight, seed, y)
        if self.data.id3_choice is None:
            grow_cart(tree, n_jobs, self.alone)
            routes = find_routes(tree)
        else:
            tree = grow_id3(tree, self.data.id3_choice, self.alone)
            routes = tree.routes
        if self.halted[0]:
            raise InterruptedError
        if callback and callback.error:
            raise callback.error
        return self.finished(tree, routes)

    def planted(self, weight: Array, seed: int = 0, y: Array | None = None) -> GrowingTree:
        """A tree that is only a root so far."""
        data = self.data
        if not hasattr(self.per_thread, "tree"):
            self.per_thread.tree = new_tree(
                data.table,
                data.target,
                data.limits,
                capacity=self.capacity(),
                in_place=self.alone,
                halted=self.halted,
            )
        if self.alone and self.has_planted:
            sort_again(data.table, data.weight)
        self.has_planted = True
        tree = with_target(self.per_thread.tree, data.target.y if y is None else y, weight)
        plant(tree, read_only(data.table.order), seed)
        return tree

    def capacity(self) -> int:
        """How many nodes to make room for."""
        if self.data.id3_choice is not None:
            return 1  # it finds more as it grows
        return 2 * self.data.limits.most_leaves(self.data.table.x.n_rows)

    def finished(self, tree: GrowingTree, routes: Array) -> Tree:
        """A copy that the next tree will not write over, with its nodes in level order."""
        target = self.data.target
        nodes = fitted_nodes(tree)
        as_grown = Tree(nodes=nodes, value=tree.totals, routes=routes, by_errors=target.by_errors)
        copy = as_grown.subtree(keep_split=nodes["n_children"] > 0)
        if target.n_classes == 0:
            return copy
        if not target.by_errors:
            copy.nodes["risk"] = copy.nodes["weight"] * copy.nodes["impurity"]
        return copy._replace(value=class_shares(copy.value))

    def leaves_of_last(self, tree: Tree) -> Array:
        """`apply` on the training table. If no row was left out, growth has sorted them already."""
        rows = self.per_thread.tree.rows
        if tree.nodes["n_rows"][0] < len(rows):
            return tree.apply(self.data.table.x)
        return find_leaves(tree.nodes, rows)


class Slice(NamedTuple):
    """What one call of `grow` got done."""

    tasks: list[int]  # the nodes that still wait
    n_settled: int  # the rows that have reached their leaves


def grow_cart(tree: GrowingTree, n_jobs: int, alone: bool) -> None:
    """With no leaf budget the order of splitting is free, so threads take whole branches."""
    if tree.limits.max_leaf_nodes:
        grow_best_first(tree)
        return
    if tree.x.cells.size <= CELLS_FOR_THREADS:
        n_jobs = 1
    budget = CELLS_PER_CALL if n_jobs == 1 else CELLS_PER_TASK
    n_rows = tree.nodes["n_rows"]
    idle = [tree]

    def grow_branch(t: int) -> Slice:
        try:
            own = idle.pop()
        except IndexError:  # every room is in use by another thread
            own = with_own_room(tree)
        start_waiting(own, t, budget)
        grow(own)
        done = Slice(
            tasks=[] if own.criterion.halted[0] else still_waiting(own),
            n_settled=n_rows[t] - own.waiting["n_rows"][0],
        )
        idle.append(own)
        return done

    first = grow_branch(0)
    if first.tasks:
        with Progress(n_rows[0], "row", wanted=alone or n_jobs > 1) as progress:
            for done in until_done(grow_branch, first.tasks, n_jobs):
                progress.add(done.n_settled)


def ready_for_id3(tree: GrowingTree, choice: str) -> tuple[GrowingTree, Attributes]:
    levels = [levels_with_branches(tree, j) for j in range(tree.x.n_columns)]
    return with_attributes(tree, levels, CHOICES.index(choice))


def grow_id3(root: GrowingTree, choice: str, alone: bool) -> GrowingTree:
    """The grown tree is another object, since its arrays had to grow too."""
    tree, attributes = ready_for_id3(root, choice)
    start_waiting(tree, 0, CELLS_PER_CALL)
    waiting = tree.waiting[0]
    with Progress(waiting.n_rows, "row", wanted=alone) as progress:
        while waiting.first != NONE and not tree.criterion.halted[0]:
            tree = with_room(tree, attributes)
            waiting.budget = CELLS_PER_CALL
            n_rows_before = waiting.n_rows
            id3(tree, attributes)
            progress.add(n_rows_before - waiting.n_rows)
    return tree
