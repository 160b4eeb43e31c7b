"""Check and convert what comes beside X: the target and the weights."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import DataConversionWarning

from ..engine import Array
from .columns import as_array, as_series, distinct, in_order, kind_of, recode, to_numbers
from .text_checks import is_identifier, problem_with, spelling_problem

MAX_CLASSES = 1000
EXTREME = 1e60  # beyond this, products of squared targets and weights leave float64's range
REGRESSION_ADVICE = (
    "For a number use RegressionTree or another regressor; or pass y.astype('category')."
)


def one_per_row(name: str, values: Any, n_rows: int) -> pd.Series:
    """The argument called `name` as a Series, if it has one value for each row of X."""
    if values is None:
        raise ValueError("Fitting requires y to be passed, but the target y is None.")
    if hasattr(values, "dtype") and not isinstance(values.dtype, np.dtype):
        series = as_series(values)  # polars, or one of pandas' own dtypes
    elif isinstance(values, pd.Series):
        series = values
    else:
        array = as_array(values)
        is_column_vector = array.shape[1:] == (1,)
        if name == "y" and is_column_vector:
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
    x_index = getattr(X, "index", None)
    if not isinstance(x_index, pd.Index):  # a list's `index` is a method
        return
    for name, values in others.items():
        index = getattr(values, "index", None)
        if isinstance(index, pd.Index) and is_reordered(x_index, index):
            row = (x_index != index).argmax()
            raise ValueError(
                f"X and {name} have the same index labels in different orders: row {row} is "
                f"{x_index[row]} in X, and {index[row]} in {name}. Match them by label with "
                f"{name}.loc[X.index], or by position with {name}.to_numpy()."
            )


def is_reordered(first: pd.Index, second: pd.Index) -> bool:
    """Whether two indexes hold the same labels in different orders."""
    if first.equals(second):
        return False
    if len(first) != len(second) or first.nlevels != second.nlevels:
        return False
    return first.isin(second).all() and second.isin(first).all()


def refuse_missing(is_missing: Array) -> None:
    """Refuse a target that is missing in any row."""
    if is_missing.any():
        raise ValueError(
            f"y is missing (NaN) in {is_missing.sum()} of {len(is_missing)} rows. A tree cannot "
            "learn from those: set them aside with X, y = X[y.notna()], y[y.notna()]."
        )


def finite_numbers(name: str, series: pd.Series, kind: str) -> Array:
    """The values as float64, if none is infinite or missing."""
    _, numbers = to_numbers(name, series, kind)
    values = np.ascontiguousarray(numbers, dtype=float)
    is_finite = np.isfinite(values)
    if not is_finite.all():
        if name == "y":
            refuse_missing(np.isnan(values))
        row = is_finite.argmin()
        raise ValueError(f"{name} is infinite or missing in row {row}: {values[row]}.")
    return values


def numeric_target(y: Any, n_rows: int) -> Array:
    """A regressor's target."""
    series = one_per_row("y", y, n_rows)
    kind = kind_of(series)
    if kind in ("date", "duration"):
        raise ValueError(f"y holds {kind}s. Turn them into numbers first, such as days.")
    if kind in ("text", "category", "ordered"):
        raise ValueError(why_not_numeric(series, kind))
    values = finite_numbers("y", series, kind)
    spread = float(values.max()) - float(values.min())
    if spread > 0 and not 1 / EXTREME < spread < EXTREME:
        raise ValueError(f"y spans {spread:.3g}; rescale it to span between 1e-60 and 1e60.")
    return values


def why_not_numeric(series: pd.Series, kind: str) -> str:
    """The message for a regressor's target that has levels."""
    codes, found = distinct("y", series)
    if kind == "text":
        problem = problem_with("y", found, codes)
        if problem and problem.kind == "numbers as text":
            return problem.message
    return (
        f"y holds {kind} values such as {found[:1]}, and regression needs numbers. To predict "
        "classes use ClassificationTree, or the ensemble's classifier."
    )


def class_target(y: Any, n_rows: int) -> tuple[Array, Array]:
    """The sorted classes, and each row's position among them."""
    series = one_per_row("y", y, n_rows)
    kind = kind_of(series)
    codes, found = distinct("y", series)
    refuse_missing(codes < 0)
    if kind in ("number", "complex"):
        check_number_labels(finite_numbers("y", series, kind), len(found))
    elif kind == "text":
        check_text_labels(codes, found)
    if len(found) > MAX_CLASSES:
        raise ValueError(f"y has {len(found):,} classes; the limit is {MAX_CLASSES:,}.")
    classes = in_order(found)
    return class_array(classes, series.dtype), recode(codes, found, classes)


def check_number_labels(numbers: Array, n_labels: int) -> None:
    """Refuse numbers that measure something, rather than name a class."""
    n_rows = len(numbers)
    has_fractions = (numbers != np.floor(numbers)).any()
    if has_fractions or is_identifier(n_labels, n_rows):
        raise ValueError(
            f"Unknown label type: y is continuous, with {n_labels} different values in "
            f"{n_rows} rows. {REGRESSION_ADVICE}"
        )


def check_text_labels(codes: Array, labels: Sequence[Any]) -> None:
    """Refuse labels that hardly recur, that are spelt in two ways, or that are decimal numbers."""
    n_rows = len(codes)
    if is_identifier(len(labels), n_rows):
        raise ValueError(
            f"y has {len(labels)} labels in {n_rows} rows, such as {labels[0]!r}. "
            f"{REGRESSION_ADVICE}"
        )
    misspelling = spelling_problem("y", labels)
    if misspelling:
        raise ValueError(misspelling.message)
    problem = problem_with("y", labels, codes)
    if problem and problem.kind == "numbers as text":
        has_decimal_point = "." in str(labels)  # without one, codes such as "101" are fair labels
        if has_decimal_point:
            raise ValueError(f"{problem.message} {REGRESSION_ADVICE}")


def class_array(classes: Sequence[Any], y_dtype: Any) -> Array:
    """The classes as an array: of numbers if they all are, and otherwise of objects."""
    if not all(isinstance(label, int | float | np.number) for label in classes):
        return np.fromiter(classes, dtype=object)  # np.array would take a tuple apart
    if y_dtype in (np.int32, np.float32):
        return np.array(classes, dtype=y_dtype)
    return np.array(classes)


def known_classes(y: Any, n_rows: int, classes: Array) -> Array:
    """Each row's position among a fitted model's classes; infinite for any other label."""
    series = one_per_row("y", y, n_rows)
    codes, found = distinct("y", series)
    refuse_missing(codes < 0)
    labels = classes.tolist()
    if set(found).isdisjoint(labels):
        raise ValueError(
            f"No label in y, such as {found[0]!r}, is among the classes {labels[:10]}. "
            "Spell y as it was for fit."
        )
    return recode(codes, found, labels)


def row_weights(given: Any, n_rows: int, name: str = "sample_weight") -> Array:
    """A weight for each row, from None, from one number for them all, or from one for each."""
    if given is None:
        return np.ones(n_rows)
    if np.isscalar(given):
        given = np.full(n_rows, given)
    series = one_per_row(name, given, n_rows)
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
