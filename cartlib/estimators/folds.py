"""The folds that the parameter `cv` asks for."""

from numbers import Integral
from threading import Lock
from typing import Any

import numpy as np

from ..core.validate import Fold
from ..engine import Array
from ..engine.growing.allocating import Target

SHUFFLER = np.random.RandomState()  # one for all, as making one takes as long as a small tree
SHUFFLING = Lock()


def make_folds(cv: Any, X: Any, target: Target, weight: Array, seed: int) -> list[Fold]:
    """An integer shuffles, and stratifies classes; anything else is scikit-learn's to read."""
    if not isinstance(cv, Integral | None):
        return given_folds(cv, X, target, weight)
    n_folds = 5 if cv is None else int(cv)
    n_rows = np.count_nonzero(weight)
    if not 2 <= n_folds <= n_rows:
        raise ValueError(f"cv={cv} must be from 2 to the number of rows (n_samples={n_rows}).")
    return shuffled_folds(n_folds, target, weight, seed)


def given_folds(cv: Any, X: Any, target: Target, weight: Array) -> list[Fold]:
    from sklearn.model_selection import check_cv  # slow to import

    if isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
        raise ValueError(f"cv must be a number of folds, a splitter or a list, not {cv!r}.")
    if "Group" in type(cv).__name__:
        raise ValueError(
            f"cv={type(cv).__name__} needs the groups, so pass its folds instead: "
            f"cv=list({type(cv).__name__}(...).split(X, y, groups))."
        )
    y = target.y.astype(int) if target.n_classes else target.y
    rows = np.arange(len(weight))
    try:
        pairs = check_cv(cv).split(X, y)
        folds = [Fold(others=rows[train], held_out=rows[test]) for train, test in pairs]
    except IndexError as error:
        raise ValueError(f"cv names rows that X does not have: {error}") from None
    if not any(weight[fold.held_out].any() for fold in folds):
        raise ValueError("cv gave no rows to score. A generator can be used only once.")
    if not all(weight[fold.others].any() for fold in folds):
        raise ValueError("A fold of cv leaves no rows of positive weight to grow a tree on.")
    return folds


def shuffled_folds(n_folds: int, target: Target, weight: Array, seed: int) -> list[Fold]:
    rows = np.flatnonzero(weight).astype(np.int32)
    if target.n_classes:
        return each_held_out(stratified_parts(rows, n_folds, target, seed))
    with SHUFFLING:  # as a shuffled KFold, which is slow
        SHUFFLER.seed(seed)
        shuffled = SHUFFLER.permutation(rows)
    return each_held_out(np.array_split(shuffled, n_folds))


def stratified_parts(rows: Array, n_folds: int, target: Target, seed: int) -> list[Array]:
    from sklearn.model_selection import StratifiedKFold  # slow to import

    labels = target.y.astype(int)
    sizes = np.bincount(labels[rows])
    if sizes[sizes > 0].min() >= n_folds:
        splitter = StratifiedKFold(n_folds, shuffle=True, random_state=seed)
        return [rows[test] for _, test in splitter.split(rows, labels[rows])]
    # Some class is too small for that, so deal the rows out class after class.
    rng = np.random.RandomState(seed)
    shuffled = rng.permutation(rows)
    turn_of_class = rng.permutation(target.n_classes)
    by_class = shuffled[np.argsort(turn_of_class[labels[shuffled]], kind="stable")]
    return [by_class[k::n_folds] for k in range(n_folds)]


def each_held_out(parts: list[Array]) -> list[Fold]:
    """Listed twice over, the parts hold every fold's other rows in one piece, with no copy."""
    twice = np.concatenate(parts + parts)
    n_rows = len(twice) // 2
    folds = []
    start = 0
    for part in parts:
        others = twice[start + len(part) : start + n_rows]
        folds.append(Fold(others=others, held_out=part))
        start += len(part)
    return folds
