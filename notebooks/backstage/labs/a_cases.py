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
from .steps import Case, Function, Step, Wrong
from .trees import as_dict, read_classification_tree
from .values import items, number, same, table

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
    if len(y) == 0:
        return 0.0
    return cartlib.gini(list(Counter(y).values()))


def entropy(y: Any) -> float:
    if len(y) == 0:
        return 0.0
    return cartlib.entropy(list(Counter(y).values()))


def letters(text: str) -> np.ndarray:
    """An array with a row for each letter."""
    return np.array(list(text))


def tables() -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    for columns, labels in TABLES:
        yield table(columns), letters(labels)


def cuts(X: pd.DataFrame, y: np.ndarray, impurity: Function) -> dict[tuple[str, float], float]:
    """The gain of every (feature, threshold), best first."""
    rows = tuple(tuple(row) for row in X.to_numpy())  # the cache can hash only tuples
    return weigh_cuts(tuple(X.columns), rows, tuple(y), impurity.__name__)


@cache
def weigh_cuts(features: tuple, rows: tuple, y: tuple, criterion: str) -> dict:
    X = pd.DataFrame(rows, columns=features)
    stump = ClassificationTree(criterion=criterion, max_depth=1).fit(X, y)
    candidates = stump.candidate_splits(X, y)
    return {(cut.feature, cut.threshold): cut.gain for cut in candidates.itertuples()}


def impurity_cases(impurity: Function) -> Iterator[Case]:
    for labels in ["A", "AB", "BB", "ABB", "ABC", "BAAA", "ABAB", "CABCC", "AAABBAB", "ABCDEABCAA"]:
        yield Case(arguments=(letters(labels),), expected=impurity(labels))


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
        y = letters(labels)
        left = letters(sides) == "L"
        X = pd.DataFrame({"left": left.astype(int)})  # its one cut is this split
        for impurity in (gini, entropy):
            [gain] = cuts(X, y, impurity).values()
            yield Case(arguments=(y, left, impurity), expected=gain)


def split_cases() -> Iterator[Case]:
    for X, y in tables():
        impurities = [gini, entropy] if len(y) > 6 else [gini]
        for impurity in impurities:
            ranked = list(cuts(X, y, impurity))
            best = ranked[0] if ranked else None
            yield Case(arguments=(X, y, impurity), expected=best)


def read_split(answer: Any, *arguments: Any) -> tuple[str, float] | None:
    if answer is None:
        return None
    feature, threshold = items(answer)
    if feature is None and threshold is None:
        return None
    return str(feature), number(threshold)


def is_best(split: Any, X: pd.DataFrame, y: np.ndarray, impurity: Function) -> bool:
    """Whether no other split gains more."""
    gains = cuts(X, y, impurity)
    if split is None:
        return not gains
    feature, threshold = split
    if feature not in X:
        raise Wrong(f"The feature should be the name of a column, such as {X.columns[0]!r}.")

    column = X[feature].to_numpy()
    parts_the_rows = len(set(column < threshold)) > 1 or len(set(column <= threshold)) > 1
    if not parts_the_rows:
        raise Wrong(mistakes.EMPTY_CHILD)
    if threshold in column:
        raise Wrong(mistakes.OFF_CENTRE if len(set(column)) > 1 else mistakes.EMPTY_CHILD)
    best_cuts = [cut for cut, gain in gains.items() if same(gain, max(gains.values()))]
    return any(same(split, cut) for cut in best_cuts)


def grow_cases() -> Iterator[Case]:
    pure = (table({"x": [1, 2]}), letters("BB"), 1, gini)
    yield Case(arguments=pure, expected={"prediction": "B"})
    no_depth = (table({"x": [1, 2, 3]}), letters("ABB"), 0, gini)
    yield Case(arguments=no_depth, expected={"prediction": "B"})

    for X, y in tables():
        settings = [(1, entropy), (2, gini)] if len(y) > 6 else [(len(y) // 2, gini)]
        for depth, impurity in settings:
            fitted = ClassificationTree(criterion=impurity.__name__, max_depth=depth).fit(X, y)
            yield Case(arguments=(X, y, depth, impurity), expected=as_dict(fitted))


def is_greedy(node: dict, X: pd.DataFrame, y: np.ndarray, depth: int, impurity: Function) -> bool:
    """Whether some way of breaking ties grows this tree."""
    counts = Counter(y)
    is_leaf = "left" not in node
    should_be_leaf = depth == 0 or len(counts) == 1 or not cuts(X, y, impurity)
    if should_be_leaf:
        return is_leaf and counts[node["prediction"]] == max(counts.values())
    if is_leaf or not is_best((node["feature"], node["threshold"]), X, y, impurity):
        return False

    left = X[node["feature"]].to_numpy() < node["threshold"]
    if not is_greedy(node["left"], X[left], y[left], depth - 1, impurity):
        return False
    return is_greedy(node["right"], X[~left], y[~left], depth - 1, impurity)


def predict_cases() -> Iterator[Case]:
    leaf = ClassificationTree().fit(table({"x": [1]}), ["Yes"])
    stump = ClassificationTree().fit(table({"x": [1, 3]}), ["No", "Yes"])
    training = table({"a": [0, 0, 4, 4, 8], "b": [0, 2, 0, 2, 0]})
    deep = ClassificationTree().fit(training, ["No", "Yes", "Yes", "Yes", "Maybe"])
    for fitted, columns in [
        (leaf, {"x": [1, 5]}),
        (stump, {"x": [1]}),
        (stump, {"x": [2]}),  # on the threshold
        (stump, {"x": [3]}),
        (stump, {"x": [0, 5]}),
        (stump, {"x": [5, 0, 2, 1.9]}),
        (deep, {"a": [0, 9], "b": [5, 0]}),
        (deep, {"a": [8, 0, 2, 6, 1, 5, 0], "b": [0, 1, 0, 0, 0.5, 3, 3]}),
    ]:
        X = table(columns)
        yield Case(arguments=(as_dict(fitted), X), expected=fitted.predict(X).tolist())


def read_labels(answer: Any, *arguments: Any) -> list[str]:
    return [str(label) for label in items(answer)]


TIES = "Any answer that ties with the one expected is right too."
STEPS = [
    Step(
        solution=solutions.gini,
        returns="one number",
        make_cases=partial(impurity_cases, gini),
        read=number,
        mistakes=mistakes.GINI,
    ),
    Step(
        solution=solutions.entropy,
        returns="one number",
        make_cases=partial(impurity_cases, entropy),
        read=number,
        mistakes=mistakes.ENTROPY,
    ),
    Step(
        solution=solutions.gain,
        returns="one number",
        make_cases=gain_cases,
        read=number,
        mistakes=mistakes.GAIN,
    ),
    Step(
        solution=solutions.best_split,
        returns="a pair (feature, threshold), or None",
        make_cases=split_cases,
        read=read_split,
        mistakes=mistakes.BEST_SPLIT,
        judge=is_best,
        note=TIES,
    ),
    Step(
        solution=solutions.grow,
        returns="a tree of dicts",
        make_cases=grow_cases,
        read=read_classification_tree,
        mistakes=mistakes.GROW,
        judge=is_greedy,
        note=TIES,
    ),
    Step(
        solution=solutions.predict,
        returns="a class for each row",
        make_cases=predict_cases,
        read=read_labels,
        mistakes=mistakes.PREDICT,
    ),
]
