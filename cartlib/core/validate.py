"""Choose alpha by cross-validation: one tree per fold, scored at every alpha at once."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..engine import NONE, Array, Matrix, compiled, read_only, value_at
from .leaf import majority
from .prune import links_of, split_below
from .ties import TIE
from .tree import Tree, branch_taken


class Data(NamedTuple):
    x: Matrix
    y: Array
    weight: Array
    regression: bool


class Fold(NamedTuple):
    others: Array  # the rows to grow on
    held_out: Array  # the rows to score


class Losses(NamedTuple):
    """For each alpha, weighted sums over some rows."""

    total: Array
    squares: Array


class Scores(NamedTuple):
    error: Array  # mean loss per row, for each subtree on the path
    se: Array  # its standard error over rows


def cross_validate(grow_tree: Callable, data: Data, folds: Iterable, alphas: Array) -> Losses:
    """For each alpha, add up the losses that the rows suffer while they are held out."""
    total = np.zeros(len(alphas))
    squares = np.zeros(len(alphas))  # for the standard error
    for fold in folds:
        weight = only(fold.others, data.weight)
        tree = grow_tree(weight)
        share = weight.sum() / data.weight.sum()  # fewer rows, less risk, a lower price
        losses = losses_when_pruned(tree, alphas * share, data, fold.held_out)
        total += losses.total
        squares += losses.squares
    return Losses(total, squares)


def only(rows: Array, weight: Array) -> Array:
    """Weights that leave out all the rows but these."""
    return weight * np.bincount(rows, minlength=len(weight))


def alphas_to_try(path_alphas: Array) -> Array:
    """A subtree is optimal from its alpha up to the next; the geometric mean stands for that."""
    middles = np.sqrt(path_alphas[:-1] * path_alphas[1:])
    return np.append(middles, np.inf)


def scores_of(losses: Losses, data: Data, folds: list[Fold]) -> Scores:
    """Estimate the error of each subtree on the path."""
    scored = np.concatenate([data.weight[fold.held_out] for fold in folds])
    error = np.maximum(losses.total, 0) / scored.sum()  # rounding may take a sum below zero
    mean_square = np.maximum(losses.squares, 0) / scored.sum()
    variance = np.maximum(mean_square - error**2, 0)
    n_rows = min(np.count_nonzero(scored), np.count_nonzero(data.weight))  # repeats add no rows
    return Scores(error=error, se=np.sqrt(variance / n_rows))


def choose_subtree(scores: Scores, rule: str) -> int:
    """The smallest tree whose error is the least, or within one standard error of the least."""
    limit = scores.error.min() + TIE * scores.error[-1]  # rounding apart
    best = np.flatnonzero(scores.error <= limit)[-1]
    if rule == "1se":
        best = np.flatnonzero(scores.error <= limit + scores.se[best])[-1]
    return int(best)


def brier_loss(shares: Array, y: float) -> float:
    """The squared errors of the shares, where class y should have had 1 and each other class 0."""
    loss = 0.0
    for k, share in enumerate(shares):
        truth = 1.0 if k == y else 0.0
        loss += (share - truth) ** 2
    return loss


def loss_at(tree: Tree, t: int, vote: Array, data: Data, row: int) -> float:
    """What a held-out row loses if it stops at node t. `vote` has each node's majority."""
    y = data.y[row]
    if data.regression:
        return (y - tree.value[t, 0]) ** 2
    if tree.by_errors:
        return 0.0 if y == vote[t] else 1.0
    return brier_loss(tree.value[t], y)


def losses_when_pruned(tree: Tree, alphas: Array, data: Data, rows: Array) -> Losses:
    """These rows' losses at each alpha, from one walk: pruning only stops a row sooner.

    A step down from a node changes a row's loss for just those alphas that leave the node split,
    which are the lowest so many. So the changes are filed under that number, and summed afterwards.
    """
    n_keeping = alphas.searchsorted(split_below(links_of(tree)))  # for each node
    changes = np.zeros((len(alphas) + 1, 2))
    data = data._replace(y=read_only(data.y), weight=read_only(data.weight))
    file_changes(tree, majority(tree.value), n_keeping, data, rows.astype(int), changes)
    from_the_top = changes[::-1].cumsum(axis=0)[::-1]
    sums = from_the_top[1:]  # alpha number i gets all that was filed under more than i
    return Losses(total=sums[:, 0], squares=sums[:, 1])


@compiled
def file_changes(
    tree: Tree, vote: Array, n_keeping: Array, data: Data, rows: Array, changes: Array
) -> None:
    for row in rows:
        weight = data.weight[row]
        t = 0
        n_alphas = len(changes) - 1  # every alpha lets a row reach the root
        before = 0.0
        while True:
            loss = loss_at(tree, t, vote, data, row)
            changes[n_alphas, 0] += weight * (loss - before)
            changes[n_alphas, 1] += weight * (loss * loss - before * before)
            node = tree.nodes[t]
            if node.n_children == 0:
                break
            branch = branch_taken(tree, node, value_at(data.x, row, node.column))
            if branch == NONE:
                break
            n_alphas = n_keeping[t]
            before = loss
            t = node.first_child + branch
