"""From the user's table to a matrix of numbers: `learn_table` at fit, and `convert_table` after."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..engine import Array, Matrix
from .columns import (
    EXACT_INTEGERS,
    as_array,
    as_series,
    convert_column,
    is_plain_number,
    is_polars,
    learn_column,
)
from .schema import NUMBER, Schema, level_slots

MAX_ROWS = 100_000_000
MAX_COLUMNS = 1_000_000


def learn_table(X: Any) -> tuple[Schema, Matrix]:
    """Convert a training table, and note how."""
    table = as_table(X)
    header = table.columns if isinstance(table, pd.DataFrame) else None
    schema = Schema(columns=[NUMBER] * table.shape[1], header=header)
    x = plain_numbers(table)
    if x is None:
        x = np.empty(table.shape, order="F")
        for j, series in enumerate(columns_of(table)):
            column, values = learn_column(schema.where(j), series)
            schema.columns[j] = column
            x[:, j] = values
    check_magnitudes(table, x, schema)
    return schema, Matrix.of(x)


def convert_table(X: Any, schema: Schema, owner: str) -> Matrix:
    """Convert a new table as the training table was. `owner` names the estimator in messages."""
    table = match_columns(as_table(X), schema, owner)
    x = None
    if all(column.kind == "number" for column in schema.columns):
        x = plain_numbers(table)
    if x is None:
        x = np.empty((len(table), len(schema.columns)), order="F")
        for j, series in enumerate(columns_of(table)):
            x[:, j] = convert_column(schema.where(j), series, schema.columns[j])
    check_magnitudes(table, x[:, : schema.n_given], schema)

    for j, added in enumerate(schema.level_means, start=schema.n_given):
        n_levels = len(schema.columns[added.source].levels)
        slots = level_slots(x[:, added.source], n_levels)
        x[:, j] = added.means[slots]
    return Matrix.of(x)


def as_table(X: Any) -> pd.DataFrame | Array:
    """A DataFrame if the columns have names, otherwise a two-dimensional array."""
    if issparse(X):
        raise TypeError("X is sparse, and sparse data is not supported: pass X.toarray().")
    if is_polars(X) and hasattr(X, "get_columns"):
        table = pd.DataFrame({column.name: as_series(column) for column in X.get_columns()})
    elif isinstance(X, pd.DataFrame):
        table = X
    else:
        table = as_array(X)

    if table.ndim != 2:
        raise ValueError(
            f"X must be a table of rows and columns, not a {type(X).__name__} of {table.ndim} "
            "dimension(s). Reshape your data: one column is X[['name']] or X.reshape(-1, 1)."
        )
    check_shape(table.shape)
    if isinstance(table, pd.DataFrame) and not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()]
        raise ValueError(f"X has more than one column named {repeated[0]!r}. Rename or drop one.")
    return table


def check_shape(shape: tuple[int, ...]) -> None:
    """Refuse a table that is empty, or past the limits."""
    n_rows, n_columns = shape
    if n_rows == 0 or n_columns == 0:
        # scikit-learn's estimator checks look for these words.
        lack = "no rows: 0 sample(s)" if n_rows == 0 else "no columns: 0 feature(s)"
        raise ValueError(f"X has {lack} (shape={shape}) while a minimum of 1 is required.")
    if n_rows > MAX_ROWS or n_columns > MAX_COLUMNS:
        raise ValueError(
            f"X has {n_rows:,} rows and {n_columns:,} columns; the limit is {MAX_ROWS:,} rows and "
            f"{MAX_COLUMNS:,} columns."
        )


def match_columns(table: pd.DataFrame | Array, schema: Schema, owner: str) -> pd.DataFrame | Array:
    """The columns that training had: by name if both tables have names, otherwise by position."""
    labels = schema.labels
    if labels and isinstance(table, pd.DataFrame) and not table.columns.equals(schema.header):
        absent = [label for label in labels if label not in table.columns]
        if absent:
            raise ValueError(f"X lacks the column(s) {absent} that {owner} was fitted on.")
        table = table[labels]
    n_columns = table.shape[1]
    if n_columns != schema.n_given:
        raise ValueError(
            f"X has {n_columns} features, but {owner} is expecting {schema.n_given} "
            "features as input."
        )
    return table


def columns_of(table: pd.DataFrame | Array) -> list[pd.Series]:
    if isinstance(table, pd.DataFrame):
        return [as_series(series) for _, series in table.items()]
    return [pd.Series(column, dtype=column.dtype) for column in table.T]


def plain_numbers(table: pd.DataFrame | Array) -> Array | None:
    """The whole table at once, without a copy if possible; None unless it is all plain numbers."""
    if isinstance(table, pd.DataFrame):
        dtypes = set(table.dtypes.tolist())
        if all(map(is_plain_number, dtypes)):
            return table.to_numpy(float)
    elif is_plain_number(table.dtype):
        return np.asarray(table, dtype=float)
    return None


def check_magnitudes(table: pd.DataFrame | Array, x: Array, schema: Schema) -> None:
    """Refuse infinities, and integers so large that float64 has merged them in `x`."""
    # Most tables are cleared as a whole. Unlike min and max, fmin and fmax pass over NaN.
    cells = x.ravel("K")
    if np.fmin.reduce(cells) > -EXACT_INTEGERS and np.fmax.reduce(cells) < EXACT_INTEGERS:
        return

    lowest = np.fmin.reduce(x, axis=0)
    highest = np.fmax.reduce(x, axis=0)
    is_large = np.fmax(highest, -lowest) >= EXACT_INTEGERS
    for j in np.flatnonzero(is_large).tolist():
        kind = schema.columns[j].kind
        if kind not in ("number", "boolean"):  # a date may be large, and a new level is infinite
            continue
        is_infinite = np.isinf(x[:, j])
        if is_infinite.any():
            raise ValueError(
                f"{schema.where(j)} holds an infinite value (row {is_infinite.argmax()}). Replace "
                "it with a finite number, or with NaN for missing."
            )
        given = table.iloc[:, j] if isinstance(table, pd.DataFrame) else pd.Series(table[:, j])
        converted = pd.Series(x[:, j])
        if kind == "number" and given.nunique() > converted.nunique():
            raise ValueError(
                f"{schema.where(j)} holds integers such as {given.max()} that float64 cannot tell "
                "apart. Subtract their minimum, or drop the column if it is an ID."
            )
