"""Choose alpha by cross-validation: one tree per fold, scored at every alpha at once."""

from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..engine.compiler import Array, compiled, inlined, read_only
from ..engine.nodes import NONE, Matrix, Tree, branch_taken, value_at
from ..engine.workspace import Target
from ..estimators.parallel import spread
from .impurity import TIE
from .prune import last_alpha_split, weakest_links

Fold = tuple[Array, Array]  # the rows to grow on, and the rows to score


class Scores(NamedTuple):
    error: Array  # mean loss per row, for each alpha on the path
    se: Array  # its standard error over rows


def make_folds(cv: Any, X: Any, target: Target, weight: Array, seed: int) -> list[Fold]:
    """An integer shuffles, and stratifies classes; anything else is scikit-learn's to read."""
    from sklearn.model_selection import StratifiedKFold, check_cv  # slow to import

    labels = target.y.astype(int) if target.n_classes else target.y
    if not isinstance(cv, Integral | None):
        if isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
            raise ValueError(f"cv must be a number of folds, a splitter or a list, not {cv!r}.")
        rows = np.arange(len(weight))
        try:
            return [(rows[train], rows[test]) for train, test in check_cv(cv).split(X, labels)]
        except IndexError as error:
            raise ValueError(f"cv names rows that X does not have: {error}") from None
    n_folds, rows = 5 if cv is None else int(cv), np.flatnonzero(weight).astype(np.int32)
    if not 2 <= n_folds <= len(rows):
        raise ValueError(f"cv={cv} must be from 2 to the number of rows (n_samples={len(rows)}).")
    sizes = np.bincount(labels[rows]) if target.n_classes else np.zeros(1)
    if target.n_classes and sizes[sizes > 0].min() >= n_folds:
        folds = StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(rows, labels[rows])
        return [(rows[train], rows[test]) for train, test in folds]
    rows, turn = np.random.RandomState(seed).permutation(rows), np.arange(len(rows)) % n_folds
    if target.n_classes:  # some class is too small for StratifiedKFold: deal class after class
        rows = rows[np.argsort(labels[rows], kind="stable")]
    else:  # the folds of a shuffled KFold, which on a small table takes as long as two trees
        turn.sort()
    return [(rows[turn != k], rows[turn == k]) for k in range(n_folds)]


@inlined
def loss_of(prediction: float, y: float, regression: bool) -> float:
    return (y - prediction) ** 2 if regression else 1.0 * (y != prediction)


@compiled
def add_losses(
    tree: Tree,
    prediction: Array,
    lasts: Array,
    x: Matrix,
    y: Array,
    weight: Array,
    rows: Array,
    regression: bool,
    changes: Array,
) -> None:
    """Walk held-out rows down; each step changes the loss for the alphas that keep its split."""
    for row in rows:
        t, slot, before = 0, len(changes) - 1, 0.0
        while True:
            node, loss = tree.nodes[t], loss_of(prediction[t], y[row], regression)
            changes[slot, 0] += weight[row] * (loss - before)
            changes[slot, 1] += weight[row] * (loss * loss - before * before)
            if not node.n_children:
                break
            branch = branch_taken(node, value_at(x, row, node.column), tree.routes)
            if branch == NONE:
                break
            t, slot, before = node.first_child + branch, lasts[t], loss


def held_out_losses(
    tree: Tree, alphas: Array, x: Matrix, target: Target, weight: Array, rows: Array
) -> Array:
    """The sums of loss and of squared loss over `rows`, with the tree pruned at each alpha."""
    regression = not target.n_classes
    prediction = tree.value[:, 0] if regression else tree.value.argmax(axis=1).astype(float)
    lasts = alphas.searchsorted(last_alpha_split(weakest_links(tree, regression)["alpha"]))
    changes = np.zeros((len(alphas) + 1, 2))
    add_losses(
        tree,
        prediction,
        lasts,
        x,
        read_only(target.y),
        read_only(weight),
        rows,
        regression,
        changes,
    )
    return changes[:0:-1].cumsum(axis=0)[::-1]


def score_fold(
    grow: Callable[[Array], Tree],
    alphas: Array,
    x: Matrix,
    target: Target,
    weight: Array,
    fold: Fold,
) -> Array:
    """Grow a tree without the fold's rows, and score all its subtrees on them."""
    train, test = fold
    fold_weight = weight * np.bincount(train, minlength=len(weight))
    share = fold_weight.sum() / weight.sum()  # fewer rows, less risk: alpha shrinks with it
    if not share:
        raise ValueError("A fold of cv leaves no rows of positive weight to grow a tree on.")
    return held_out_losses(grow(fold_weight), alphas * share, x, target, weight, test.astype(int))


def cross_validate(
    grow: Callable[[Array], Tree],
    path_alphas: Array,
    x: Matrix,
    target: Target,
    weight: Array,
    folds: list[Fold],
    n_jobs: int,
) -> Scores:
    """Estimate the error of each subtree on the path."""
    scored = np.concatenate([weight[test] for _, test in folds] or [weight[:0]])
    if not scored.any():
        raise ValueError("cv gave no rows to score. A generator of folds can be used only once.")
    # A subtree is optimal from its alpha up to the next; the geometric mean stands for that range.
    alphas = np.append(np.sqrt(path_alphas[:-1] * path_alphas[1:]), np.inf)
    sums = sum(
        spread(
            partial(score_fold, grow, alphas, x, target, weight), folds, len(folds), n_jobs, "fold"
        )
    )
    error, squared = np.maximum(np.transpose(sums), 0) / scored.sum()
    n_rows = min(np.count_nonzero(scored), np.count_nonzero(weight))  # repeats add no new rows
    return Scores(error, np.sqrt(np.maximum(squared - error**2, 0) / n_rows))


def choose_subtree(scores: Scores, rule: str) -> int:
    """The smallest tree whose error is the least, or within one standard error of the least."""
    limit = scores.error.min() + TIE * scores.error[-1]  # rounding apart
    best = np.flatnonzero(scores.error <= limit)[-1]
    if rule == "1se":
        best = np.flatnonzero(scores.error <= limit + scores.se[best])[-1]
    return int(best)
