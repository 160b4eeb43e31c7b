"""From the user's table to a matrix of numbers, at `fit` and afterwards."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..engine.matrix import Matrix
from ..engine.primitives import Array
from .columns import as_array, as_series, convert_column, is_plain, learn_column
from .schema import NUMBER, Schema, level_slots

MAX_ROWS, MAX_COLUMNS = 100_000_000, 1_000_000


def as_table(X: Any) -> pd.DataFrame | Array:
    """A DataFrame if the columns have names, otherwise a two-dimensional array."""
    if issparse(X):
        raise TypeError("X is sparse, and sparse data is not supported: pass X.toarray().")
    if type(X).__module__.startswith("polars") and hasattr(X, "get_columns"):
        X = pd.DataFrame({column.name: as_series(column) for column in X.get_columns()})
    table = X if isinstance(X, pd.DataFrame) else as_array(X)
    if table.ndim != 2:
        raise ValueError(
            f"X must be a table of rows and columns, not a {type(X).__name__} of {table.ndim} "
            "dimension(s). Reshape your data: one column is X[['name']] or X.reshape(-1, 1)."
        )
    n, p = table.shape
    if not n or not p:
        lacks = "no columns: 0 feature(s)" if n else "no rows: 0 sample(s)"
        raise ValueError(f"X has {lacks} (shape={(n, p)}) while a minimum of 1 is required.")
    if n > MAX_ROWS or p > MAX_COLUMNS:
        raise ValueError(
            f"X has {n:,} rows and {p:,} columns; the limit is {MAX_ROWS:,} rows and "
            f"{MAX_COLUMNS:,} columns."
        )
    if isinstance(table, pd.DataFrame) and not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"X has more than one column named {twice!r}. Rename or drop one.")
    return table


def columns_of(table: pd.DataFrame | Array) -> list[pd.Series]:
    if isinstance(table, pd.DataFrame):
        return [as_series(series) for _, series in table.items()]
    return [pd.Series(column, dtype=column.dtype) for column in table.T]


def plain_numbers(table: pd.DataFrame | Array) -> Array | None:
    """The whole table at once, without a copy if possible, when it holds nothing but numbers."""
    if not isinstance(table, pd.DataFrame):
        return np.asarray(table, float) if is_plain(table.dtype) else None
    return table.to_numpy(float) if all(map(is_plain, set(table.dtypes.tolist()))) else None


def check_size(table: pd.DataFrame | Array, x: Array, schema: Schema) -> None:
    """Refuse infinities, and integers so large that float64 would merge them."""
    cells = x.ravel("K")
    if np.fmin.reduce(cells) > -(2**53) and np.fmax.reduce(cells) < 2**53:
        return
    for j in np.flatnonzero(np.fmax(np.fmax.reduce(x), -np.fmin.reduce(x)) >= 2**53).tolist():
        where, kind = schema.where(j), schema.columns[j].kind
        if kind in ("number", "boolean") and np.isinf(x[:, j]).any():
            raise ValueError(
                f"{where} holds an infinite value (row {np.isinf(x[:, j]).argmax()}). Replace it "
                "with a finite number, or with NaN for missing."
            )
        given = pd.Series(table.iloc[:, j] if isinstance(table, pd.DataFrame) else table[:, j])
        if kind == "number" and given.nunique() > pd.Series(x[:, j]).nunique():
            raise ValueError(
                f"{where} holds integers such as {given.max()} that float64 cannot tell apart. "
                "Subtract their minimum, or drop the column if it is an ID."
            )


def learn_table(X: Any) -> tuple[Schema, Matrix]:
    """Convert a training table, and note how."""
    x = plain_numbers(table := as_table(X))
    schema = Schema([NUMBER] * table.shape[1], getattr(table, "columns", None))
    if x is None:
        x = np.empty(table.shape, order="F")
        for j, series in enumerate(columns_of(table)):
            schema.columns[j], x[:, j] = learn_column(schema.where(j), series)
    check_size(table, x, schema)
    return schema, Matrix.of(x)


def convert_table(X: Any, schema: Schema, owner: str) -> Matrix:
    """Convert a new table: by name if both tables have names, otherwise by position."""
    table, labels = as_table(X), schema.labels
    if labels and isinstance(table, pd.DataFrame) and not table.columns.equals(schema.header):
        if absent := [label for label in labels if label not in table.columns]:
            raise ValueError(f"X lacks the column(s) {absent} that {owner} was fitted on.")
        table = table[labels]
    if table.shape[1] != schema.n_given:
        raise ValueError(
            f"X has {table.shape[1]} features, but {owner} is expecting {schema.n_given} "
            "features as input."
        )
    x = plain_numbers(table) if all(c.kind == "number" for c in schema.columns) else None
    if x is None:
        x = np.empty((len(table), len(schema.columns)), order="F")
        for j, series in enumerate(columns_of(table)):
            x[:, j] = convert_column(schema.where(j), series, schema.columns[j])
    check_size(table, x[:, : schema.n_given], schema)
    for j, added in enumerate(schema.level_means, schema.n_given):
        n_levels = len(schema.columns[added.source].levels)
        x[:, j] = added.means[level_slots(x[:, added.source], n_levels)]
    return Matrix.of(x)
