"""Check and convert what comes beside X: the target and the weights."""

import warnings
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn.exceptions import DataConversionWarning

from ..engine.primitives import Array
from .columns import as_array, as_series, distinct, in_order, kind_of, recode, to_numbers
from .text_checks import is_identifier, problem_with, spelling_problem

MAX_CLASSES = 1000
EXTREME = 1e60  # beyond this, products of squared targets and weights leave float64's range


def one_per_row(name: str, values: Any, n_rows: int) -> pd.Series:
    if values is None:
        raise ValueError("Fitting requires y to be passed, but the target y is None.")
    if not isinstance(getattr(values, "dtype", np.dtype(float)), np.dtype):
        series = as_series(values)  # polars, or one of pandas' own dtypes
    elif isinstance(values, pd.Series):
        series = values
    else:
        array = as_array(values)
        if name == "y" and array.shape[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=4)
            array = array[:, 0]
        if array.ndim != 1:
            raise ValueError(f"{name} must be one value per row, but has shape {array.shape}.")
        series = pd.Series(array, dtype=array.dtype, copy=False)
    if len(series) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but {name} has {len(series)}.")
    return series


def check_index(X: Any, **others: Any) -> None:
    """Rows are matched by position, so the same labels in another order are surely a mistake."""
    for name, values in others.items():
        ours, theirs = (cast(Any, getattr(table, "index", None)) for table in (X, values))
        if not all(isinstance(i, pd.Index) for i in (ours, theirs)) or ours.equals(theirs):
            continue
        alike = len(ours) == len(theirs) and ours.nlevels == theirs.nlevels
        if alike and ours.isin(theirs).all() and theirs.isin(ours).all():
            i = (ours != theirs).argmax()
            raise ValueError(
                f"X and {name} have the same index labels in different orders: row {i} is "
                f"{ours[i]} in X, and {theirs[i]} in {name}. Match them by label with "
                f"{name}.loc[X.index], or by position with {name}.to_numpy()."
            )


def refuse_missing(missing: Array) -> None:
    if missing.any():
        raise ValueError(
            f"y is missing (NaN) in {missing.sum()} of {len(missing)} rows. A tree cannot learn "
            "from those: set them aside with X, y = X[y.notna()], y[y.notna()]."
        )


def finite_numbers(name: str, series: pd.Series, kind: str) -> Array:
    values = np.ascontiguousarray(to_numbers(name, series, kind)[1], float)
    if not np.isfinite(values).all():
        if name == "y":
            refuse_missing(np.isnan(values))
        row = np.isfinite(values).argmin()
        raise ValueError(f"{name} is infinite or missing in row {row}: {values[row]}.")
    return values


def numeric_target(y: Any, n_rows: int) -> Array:
    series = one_per_row("y", y, n_rows)
    kind = kind_of(series)
    if kind not in ("number", "boolean", "complex"):
        if kind in ("date", "duration"):
            raise ValueError(f"y holds {kind}s. Turn them into numbers first, such as days.")
        codes, levels = distinct("y", series)
        problem = problem_with("y", levels, codes) if kind == "text" else None
        if problem and problem[0] == "numbers as text":
            raise ValueError(problem[1])
        raise ValueError(
            f"y holds {kind} values such as {levels[:1]}, and regression needs numbers. To predict "
            "classes use ClassificationTree, or the ensemble's classifier."
        )
    values = finite_numbers("y", series, kind)
    spread = float(values.max()) - float(values.min())
    if spread and not 1 / EXTREME < spread < EXTREME:
        raise ValueError(f"y spans {spread:.3g}; rescale it to span between 1e-60 and 1e60.")
    return values


def class_target(y: Any, n_rows: int) -> tuple[Array, Array]:
    """The sorted classes, and each row's position among them."""
    series = one_per_row("y", y, n_rows)
    kind = kind_of(series)
    codes, found = distinct("y", series)
    refuse_missing(codes < 0)
    instead = "For a number use RegressionTree or another regressor; or pass y.astype('category')."
    if kind in ("number", "complex"):
        numbers = finite_numbers("y", series, kind)
        if (numbers != np.floor(numbers)).any() or is_identifier(len(found), n_rows):
            raise ValueError(
                f"Unknown label type: y is continuous, with {len(found)} different values in "
                f"{n_rows} rows. {instead}"
            )
    if kind == "text":  # codes such as "101" are fair labels, if they recur
        if is_identifier(len(found), n_rows):
            raise ValueError(
                f"y has {len(found)} labels in {n_rows} rows, such as {found[0]!r}. {instead}"
            )
        if problem := spelling_problem("y", found):
            raise ValueError(problem[1])
        problem = problem_with("y", found, codes)
        if problem and problem[0] == "numbers as text" and "." in str(found):
            raise ValueError(f"{problem[1]} {instead}")
    if len(found) > MAX_CLASSES:
        raise ValueError(f"y has {len(found):,} classes; the limit is {MAX_CLASSES:,}.")
    classes = in_order(found)
    simple = all(isinstance(label, int | float | np.number) for label in classes)
    dtype = series.dtype if simple and series.dtype in (np.int32, np.float32) else None
    array = np.array(classes, dtype) if simple else np.fromiter(classes, object)
    return array, recode(codes, found, classes)


def known_classes(y: Any, n_rows: int, classes: Array) -> Array:
    """Each row's position among a fitted model's classes; infinite for any other label."""
    codes, found = distinct("y", one_per_row("y", y, n_rows))
    refuse_missing(codes < 0)
    if set(found).isdisjoint(classes.tolist()):
        raise ValueError(
            f"No label in y, such as {found[0]!r}, is among the classes {classes[:10].tolist()}. "
            "Spell y as it was for fit."
        )
    return recode(codes, found, classes.tolist())


def row_weights(given: Any, n_rows: int, name: str = "sample_weight") -> Array:
    if given is None:
        return np.ones(n_rows)
    series = one_per_row(name, np.full(n_rows, given) if np.isscalar(given) else given, n_rows)
    if kind_of(series) not in ("number", "boolean"):
        raise ValueError(f"{name} must be numbers.")
    weight = finite_numbers(name, series, "number")
    if weight.min() < 0:
        raise ValueError(f"{name} is negative in row {weight.argmin()}: {weight.min()}.")
    if not weight.any():
        raise ValueError(f"Every {name} is zero, which leaves no rows to learn from.")
    if not 1 / EXTREME < weight.max() < EXTREME:
        raise ValueError(f"Rescale {name} so that its largest is between 1e-60 and 1e60.")
    return weight
