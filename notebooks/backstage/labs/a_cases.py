"""The cases of lab A, with cartlib's answers. Where several answers tie, any of them is right."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

import cartlib
from cartlib import ClassificationTree

from . import a_mistakes as mistakes
from . import a_solutions as solutions
from .steps import Case, Function, Step, Wrong, items, number, same, table
from .trees import as_dict, read_tree

TABLES: list[tuple[dict, str]] = [  # the columns, and the class of each row
    ({"x": [1, 2]}, "AB"),
    ({"x": [3, 3, 3]}, "ABB"),
    ({"x": [1, 2, 4]}, "BBA"),
    ({"x": [4, 1, 2, 8]}, "BAAB"),
    ({"x": [1, 1, 2, 2]}, "ABAB"),
    ({"x": [1, 2, 3, 4, 5]}, "ABBBC"),
    ({"x": [1, 1, 1, 5, 5]}, "BAABB"),
    ({"x": [1, 2, 3, 4, 5, 6, 7]}, "AAABBAB"),
    ({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, "ABBA"),
    ({"a": [5, 5, 5], "b": [0.5, -1.5, 2.0]}, "BAB"),
    ({"a": [1, 3, 2, 4], "b": [1, 2, 3, 4]}, "AABB"),
    ({"a": [1, 2, 3, 4], "b": [1, 3, 2, 4]}, "BBAA"),
    ({"x": [1, 2, 3, 4, 5, 6, 7]}, "ABAAABA"),
    ({"x": [1, 2, 3, 4, 5, 6, 7, 8]}, "ABCACCAC"),
    ({"x": [1, 2, 3, 4, 5, 6, 7, 8]}, "BBABBCAC"),
    ({"a": [3, 1, 4, 1, 5, 9, 2, 6, 5], "b": [2, 7, 1, 8, 2, 8, 1, 8, 3]}, "CABBACCBA"),
]


def gini(y: Any) -> float:
    return cartlib.gini(list(Counter(y).values())) if len(y) else 0.0


def entropy(y: Any) -> float:
    return cartlib.entropy(list(Counter(y).values())) if len(y) else 0.0


def tables() -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    return ((table(columns), np.array(list(labels))) for columns, labels in TABLES)


def cuts(X: pd.DataFrame, y: np.ndarray, impurity: Function) -> dict[tuple[str, float], float]:
    """The gain of every cut, best first."""
    return weigh_cuts(tuple(X), tuple(map(tuple, X.to_numpy())), tuple(y), impurity.__name__)


@cache
def weigh_cuts(features: tuple, rows: tuple, y: tuple, criterion: str) -> dict:
    X = pd.DataFrame(rows, columns=features)
    found = ClassificationTree(criterion=criterion, max_depth=1).fit(X, y).candidate_splits(X, y)
    return {(cut.feature, cut.threshold): cut.gain for cut in found.itertuples()}


def impurity_cases(impurity: Function) -> Iterator[Case]:
    for labels in ["A", "AB", "BB", "ABB", "ABC", "BAAA", "ABAB", "CABCC", "AAABBAB", "ABCDEABCAA"]:
        yield Case((np.array(list(labels)),), impurity(labels))


def gain_cases() -> Iterator[Case]:
    for labels, sides in [
        ("AB", "LR"),
        ("ABB", "LRR"),
        ("ABB", "LLR"),
        ("ABAB", "LLRR"),
        ("ABAB", "RLLL"),
        ("CABCA", "LRLLR"),
        ("AAABBAB", "LLLRRRR"),
        ("AAABBAB", "LLLLLLR"),
    ]:
        y, left = np.array(list(labels)), np.array(list(sides)) == "L"
        for impurity in (gini, entropy):
            [gain] = cuts(pd.DataFrame({"left": 1 * left}), y, impurity).values()
            yield Case((y, left, impurity), gain)


def split_cases() -> Iterator[Case]:
    for X, y in tables():
        for impurity in (gini, entropy) if len(y) > 6 else (gini,):
            yield Case((X, y, impurity), next(iter(cuts(X, y, impurity)), None))


def read_split(answer: Any, *arguments: Any) -> tuple[str, float] | None:
    if answer is None:
        return None
    feature, threshold = items(answer)
    return None if feature is None and threshold is None else (str(feature), number(threshold))


def is_best(split: Any, X: pd.DataFrame, y: np.ndarray, impurity: Function) -> bool:
    gains = cuts(X, y, impurity)
    if split is None:
        return not gains
    if split[0] not in X:
        raise Wrong(f"The feature should be the name of a column, such as {X.columns[0]!r}.")
    column = X[split[0]].to_numpy()
    if len(set(column < split[1])) == 1 and len(set(column <= split[1])) == 1:
        raise Wrong(mistakes.EMPTY_CHILD)
    if split[1] in column:
        raise Wrong(mistakes.OFF_CENTRE if len(set(column)) > 1 else mistakes.EMPTY_CHILD)
    return any(same(split, cut) and same(gain, max(gains.values())) for cut, gain in gains.items())


def grow_cases() -> Iterator[Case]:
    yield Case((table({"x": [1, 2]}), np.array(["B", "B"]), 1, gini), {"prediction": "B"})
    yield Case((table({"x": [1, 2, 3]}), np.array(list("ABB")), 0, gini), {"prediction": "B"})
    for X, y in tables():
        for depth, impurity in [(1, entropy), (2, gini)] if len(y) > 6 else [(len(y) // 2, gini)]:
            fitted = ClassificationTree(criterion=impurity.__name__, max_depth=depth).fit(X, y)
            yield Case((X, y, depth, impurity), as_dict(fitted))


def read_grown(answer: Any, *arguments: Any) -> dict:
    return read_tree(answer, {"prediction": str}, {})


def is_greedy(node: dict, X: pd.DataFrame, y: np.ndarray, depth: int, impurity: Function) -> bool:
    """Whether some way of breaking ties grows this tree."""
    counts = Counter(y)
    if depth == 0 or len(counts) == 1 or not cuts(X, y, impurity):
        return "left" not in node and counts[node["prediction"]] == max(counts.values())
    if "left" not in node or not is_best((node["feature"], node["threshold"]), X, y, impurity):
        return False
    left = X[node["feature"]].to_numpy() < node["threshold"]
    sides = {"left": left, "right": ~left}
    return all(is_greedy(node[s], X[r], y[r], depth - 1, impurity) for s, r in sides.items())


def predict_cases() -> Iterator[Case]:
    X = table({"a": [0, 0, 4, 4, 8], "b": [0, 2, 0, 2, 0]})
    y = ["No", "Yes", "Yes", "Yes", "Maybe"]
    stump = ClassificationTree().fit(table({"x": [1, 3]}), ["No", "Yes"])
    leaf = ClassificationTree().fit(table({"x": [1]}), ["Yes"])
    deep = ClassificationTree().fit(X, y)
    for fitted, columns in [
        (leaf, {"x": [1, 5]}),
        *((stump, {"x": x}) for x in ([1], [2], [3], [0, 5], [5, 0, 2, 1.9])),
        (deep, {"a": [0, 9], "b": [5, 0]}),
        (deep, {"a": [8, 0, 2, 6, 1, 5, 0], "b": [0, 1, 0, 0, 0.5, 3, 3]}),
    ]:
        yield Case((as_dict(fitted), table(columns)), fitted.predict(table(columns)).tolist())


def read_labels(answer: Any, *arguments: Any) -> list[str]:
    return [str(label) for label in items(answer)]


TIES = "Any answer that ties with the one expected is right too."
STEPS = [
    Step(solutions.gini, "one number", partial(impurity_cases, gini), number, mistakes.GINI),
    Step(
        solutions.entropy, "one number", partial(impurity_cases, entropy), number, mistakes.ENTROPY
    ),
    Step(solutions.gain, "one number", gain_cases, number, mistakes.GAIN),
    Step(
        solutions.best_split,
        "a pair (feature, threshold), or None",
        split_cases,
        read_split,
        mistakes.BEST_SPLIT,
        judge=is_best,
        note=TIES,
    ),
    Step(solutions.grow, "a tree of dicts", grow_cases, read_grown, mistakes.GROW, is_greedy, TIES),
    Step(solutions.predict, "a class for each row", predict_cases, read_labels, mistakes.PREDICT),
]
