"""The folds that the parameter `cv` asks for."""

from itertools import accumulate
from numbers import Integral
from threading import Lock
from typing import Any

import numpy as np

from ..core.validate import Fold
from ..engine.growing.workspace import Target
from ..engine.primitives import Array

SHUFFLER, SHUFFLING = np.random.RandomState(), Lock()  # a new one takes as long as a small tree


def make_folds(cv: Any, X: Any, target: Target, weight: Array, seed: int) -> list[Fold]:
    """An integer shuffles, and stratifies classes; anything else is scikit-learn's to read."""
    from sklearn.model_selection import StratifiedKFold, check_cv  # slow to import

    labels = target.y.astype(int) if target.n_classes else target.y
    if not isinstance(cv, Integral | None):
        if isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
            raise ValueError(f"cv must be a number of folds, a splitter or a list, not {cv!r}.")
        if "Group" in type(cv).__name__:
            raise ValueError(
                f"cv={type(cv).__name__} needs the groups, so pass its folds instead: "
                f"cv=list({type(cv).__name__}(...).split(X, y, groups))."
            )
        rows = np.arange(len(weight))
        try:
            folds = [Fold(rows[train], rows[test]) for train, test in check_cv(cv).split(X, labels)]
        except IndexError as error:
            raise ValueError(f"cv names rows that X does not have: {error}") from None
        if not any(weight[fold.held_out].any() for fold in folds):
            raise ValueError("cv gave no rows to score. A generator can be used only once.")
        if not all(weight[fold.others].any() for fold in folds):
            raise ValueError("A fold of cv leaves no rows of positive weight to grow a tree on.")
        return folds
    n_folds, rows = 5 if cv is None else int(cv), np.flatnonzero(weight).astype(np.int32)
    if not 2 <= n_folds <= len(rows):
        raise ValueError(f"cv={cv} must be from 2 to the number of rows (n_samples={len(rows)}).")
    sizes = np.bincount(labels[rows]) if target.n_classes else np.zeros(1)
    if target.n_classes and sizes[sizes > 0].min() >= n_folds:
        pairs = StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(rows, labels[rows])
        return each_held_out([rows[test] for _, test in pairs])
    with SHUFFLING:
        SHUFFLER.seed(seed)
        rows = SHUFFLER.permutation(rows)
        turn_of_class = SHUFFLER.permutation(target.n_classes)
    if target.n_classes:  # some class is too small for StratifiedKFold: deal class after class
        rows = rows[np.argsort(turn_of_class[labels[rows]], kind="stable")]
        return each_held_out([rows[k::n_folds] for k in range(n_folds)])
    return each_held_out(np.array_split(rows, n_folds))  # as a shuffled KFold, which is slow


def each_held_out(parts: list[Array]) -> list[Fold]:
    """Listed twice over, the parts hold every fold's other rows in one piece, with no copy."""
    twice, n = np.concatenate(parts * 2), sum(map(len, parts))
    stops = accumulate(map(len, parts))
    return [Fold(twice[i : i + n - len(part)], part) for i, part in zip(stops, parts, strict=True)]
