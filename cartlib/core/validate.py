"""Choose alpha by cross-validation: one tree per fold, scored at every alpha at once."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ..engine.compiling.compiler import compiled
from ..engine.growing.search import TIE
from ..engine.predicting.held_out import Data, Walk, add_losses, losses_by_alpha, new_walk
from ..engine.primitives import Array
from .leaf import majority
from .prune import links_of
from .tree import Tree, branch_taken

Growing = Callable[[Iterable[Array]], Iterable[Tree]]  # grows a tree for each set of weights


class Fold(NamedTuple):
    others: Array  # the rows to grow on
    held_out: Array  # the rows to score


class Scores(NamedTuple):
    error: Array  # mean loss per row, for each subtree on the path
    se: Array  # its standard error over rows


def cross_validate(grow_each: Growing, data: Data, folds: list[Fold], alphas: Array) -> Any:
    """For each alpha, add up the losses that the rows suffer while they are held out."""
    trees = grow_each(only(fold.others, data.weight) for fold in folds)
    losses, all_weight = 0.0, data.weight.sum()
    for fold, tree in zip(folds, trees, strict=True):
        share = tree.nodes[0].weight / all_weight  # fewer rows, less risk, a lower price
        losses += losses_when_pruned(tree, alphas * share, data, fold.held_out)
    return losses


def only(rows: Array, weight: Array) -> Array:
    """Weights that leave out all the other rows. A row listed twice weighs double."""
    return weight * np.bincount(rows, minlength=len(weight))


def brier_loss(shares: Array, y: float) -> float:
    """The squared errors of the shares, where class y should have had 1 and each other class 0."""
    loss = 0.0
    for k, share in enumerate(shares):
        loss += (share - (k == y)) ** 2
    return loss


def loss_of(tree: Tree, walk: Walk, t: int, y: float) -> float:
    """What a held-out row loses if it stops at node t."""
    if walk.data.regression:
        return (y - tree.value[t, 0]) ** 2
    return 1.0 * (y != walk.vote[t]) if tree.by_errors else brier_loss(tree.value[t], y)


@compiled
def walk_and_score(tree: Tree, walk: Walk) -> None:
    add_losses(branch_taken, loss_of, tree, walk)


def losses_when_pruned(tree: Tree, alphas: Array, data: Data, rows: Array) -> Any:
    """For each alpha, the sums of these rows' losses and of their squares, all in one walk."""
    walk = new_walk(data, rows, majority(tree.value), alphas, links_of(tree)["split_below"])
    walk_and_score(tree, walk)
    return losses_by_alpha(walk)


def score_path(grow_each: Growing, data: Data, folds: list[Fold], path_alphas: Array) -> Scores:
    """Estimate the error of each subtree on the path."""
    # A subtree is optimal from its alpha up to the next; the geometric mean stands for that range.
    alphas = np.append(np.sqrt(path_alphas[:-1] * path_alphas[1:]), np.inf)
    scored = np.concatenate([data.weight[fold.held_out] for fold in folds])
    losses = cross_validate(grow_each, data, folds, alphas)
    error, squared = np.maximum(losses.T, 0) / scored.sum()
    n_rows = min(np.count_nonzero(scored), np.count_nonzero(data.weight))  # repeats add no rows
    return Scores(error, np.sqrt(np.maximum(squared - error**2, 0) / n_rows))


def choose_subtree(scores: Scores, rule: str) -> int:
    """The smallest tree whose error is the least, or within one standard error of the least."""
    limit = scores.error.min() + TIE * scores.error[-1]  # rounding apart
    best = np.flatnonzero(scores.error <= limit)[-1]
    if rule == "1se":
        best = np.flatnonzero(scores.error <= limit + scores.se[best])[-1]
    return int(best)
