"""Check the estimators' parameters, and turn them into the plain numbers that the engine takes."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state

from ..engine import Array, Limits

UNLIMITED = 2**31 - 1


class Settings(NamedTuple):
    """All that an estimator hands down to the growth of its trees, as the user gave it."""

    max_depth: Any
    min_samples_split: Any
    min_samples_leaf: Any
    n_jobs: Any
    random_state: Any
    max_leaf_nodes: Any = None
    min_impurity_decrease: Any = 0.0
    max_features: Any = None
    many_levels: Any = None
    max_bins: Any = None
    criterion: Any = "gini"  # this and the next two apply only if it `classifies`
    class_weight: Any = None
    prune_by: Any = "error"
    # The rest follow from the kind of estimator.
    classifies: bool = False
    adds_level_means: bool = False
    id3_choice: str | None = None  # None grows CART's trees


def refusal(name: str, value: Any, wanted: str) -> ValueError:
    return ValueError(f"{name} must be {wanted}, not {value!r}.")


def whole(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise refusal(name, value, f"a whole number of at least {least}")
    return int(value)


def limit(name: str, value: Any, least: int, if_none: int = UNLIMITED) -> int:
    """A whole number that fits the engine, or None."""
    if value is None:
        return if_none
    return min(whole(name, value, least), UNLIMITED)


def number(name: str, value: Any, wanted: str = "a number, 0 or more") -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not float(value) >= 0:
        raise refusal(name, value, wanted)
    return float(value)


def share(name: str, value: Any, wanted: str = "above 0 and at most 1") -> float:
    if not 0 < number(name, value, wanted) <= 1:
        raise refusal(name, value, wanted)
    return float(value)


def one_of(name: str, value: Any, options: Collection[str], also: str = "") -> str:
    if not isinstance(value, str) or value not in options:
        raise refusal(name, value, f"one of {', '.join(map(repr, options))}{also}")
    return value


def rows_wanted(name: str, value: Any, least: int, n_rows: int) -> int:
    if isinstance(value, Integral):
        return limit(name, value, least)
    part = share(name, value, "a whole number, or a share of the rows")
    return max(least, math.ceil(part * n_rows))


def columns_wanted(value: Any, n_columns: int) -> int:
    if value is None:
        return n_columns
    if value == "sqrt":
        return math.isqrt(n_columns)
    if value == "log2":
        return max(1, int(math.log2(n_columns)))
    if isinstance(value, Integral) and 1 <= int(value) <= n_columns:
        return int(value)
    wanted = f"None, 'sqrt', 'log2', a share of the columns, or a whole number up to {n_columns}"
    part = share("max_features", value, wanted)
    return max(1, int(part * n_columns))


def limits_of(settings: Settings, n_rows: int, n_columns: int) -> Limits:
    return Limits(
        max_depth=limit("max_depth", settings.max_depth, least=1),
        min_samples_split=rows_wanted("min_samples_split", settings.min_samples_split, 2, n_rows),
        min_samples_leaf=rows_wanted("min_samples_leaf", settings.min_samples_leaf, 1, n_rows),
        max_leaf_nodes=limit("max_leaf_nodes", settings.max_leaf_nodes, least=2, if_none=0),
        min_impurity_decrease=number("min_impurity_decrease", settings.min_impurity_decrease),
        max_features=columns_wanted(settings.max_features, n_columns),
        many_levels=limit("many_levels", settings.many_levels, least=2),
    )


def class_weights(wanted: Any, classes: Array, codes: Array, weight: Array) -> Array:
    """What `class_weight` makes each row weigh. A class that it does not name weighs 1."""
    labels = classes.tolist()
    positions = codes.clip(max=len(labels)).astype(int)  # any unknown label comes after the classes
    if not isinstance(wanted, Mapping):
        one_of("class_weight", wanted, ["balanced"], ", a dict or None")
        totals = np.bincount(positions, weights=weight)
        equal_share = totals.sum() / np.count_nonzero(totals)
        factors = equal_share / np.where(totals > 0, totals, 1)
        return factors[positions]
    names_unknown = set(wanted) - set(labels)
    leaves_out = set(labels) - set(wanted)
    if names_unknown and leaves_out:  # the first alone is no fault: a fold may just lack a class
        raise refusal("class_weight", wanted, f"a dict whose keys are among {labels[:10]}")
    given = [number("A class_weight", wanted.get(label, 1)) for label in labels]
    return np.array([*given, 1])[positions]


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**32))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(UNLIMITED))
    return whole("random_state", random_state, 0) % 2**32


def jobs_of(n_jobs: Any) -> int:
    """As in joblib: None is one, unless a backend was selected; -1 is every core."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise refusal("n_jobs", n_jobs, "None or a whole number other than 0")
    return effective_n_jobs(n_jobs)
