"""Check the estimators' parameters, and turn them into the plain numbers that the engine takes."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state

from ..engine.growing.workspace import Limits
from ..engine.primitives import Array

UNLIMITED = 2**31 - 1


def refusal(name: str, value: Any, wanted: str) -> ValueError:
    return ValueError(f"{name} must be {wanted}, not {value!r}.")


def whole(name: str, value: Any, least: int, if_none: int | None = None) -> int:
    if value is None and if_none is not None:
        return if_none
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise refusal(name, value, f"a whole number of at least {least}")
    return int(value) if if_none is None else min(int(value), UNLIMITED)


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
        return min(whole(name, value, least), UNLIMITED)
    part = share(name, value, "a whole number, or a share of the rows")
    return max(least, math.ceil(part * n_rows))


def columns_wanted(value: Any, p: int) -> int:
    wanted = f"None, 'sqrt', 'log2', a share of the columns, or a whole number up to {p}"
    if value is None:
        return p
    if value in ("sqrt", "log2"):
        return max(1, int(math.sqrt(p) if value == "sqrt" else math.log2(p)))
    if isinstance(value, Integral) and 1 <= int(value) <= p:
        return int(value)
    return max(1, int(share("max_features", value, wanted) * p))


def limits_of(estimator: Any, n_rows: int, n_columns: int) -> Limits:
    given = vars(estimator).get  # ID3 has only some of these
    return Limits(
        whole("max_depth", given("max_depth"), 1, UNLIMITED),
        rows_wanted("min_samples_split", given("min_samples_split"), 2, n_rows),
        rows_wanted("min_samples_leaf", given("min_samples_leaf"), 1, n_rows),
        whole("max_leaf_nodes", given("max_leaf_nodes"), 2, 0),
        number("min_impurity_decrease", given("min_impurity_decrease", 0.0)),
        columns_wanted(given("max_features"), n_columns),
        whole("many_levels", given("many_levels"), 2, UNLIMITED),
    )


def class_weights(wanted: Any, classes: Array, codes: Array, weight: Array) -> Array:
    """What `class_weight` makes each row weigh. A class that it does not name weighs 1."""
    labels, codes = classes.tolist(), codes.clip(max=len(classes)).astype(int)
    if not isinstance(wanted, Mapping):
        one_of("class_weight", wanted, ["balanced"], ", a dict or None")
        totals = np.bincount(codes, weight)
        return (totals.sum() / np.count_nonzero(totals) / np.where(totals, totals, 1))[codes]
    if set(wanted) - set(labels) and set(labels) - set(wanted):  # a fold may just lack a class
        raise refusal("class_weight", wanted, f"a dict whose keys are among {labels[:10]}")
    return np.array([*(number("A class_weight", wanted.get(k, 1)) for k in labels), 1])[codes]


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
