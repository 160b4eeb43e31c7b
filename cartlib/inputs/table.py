"""From the user's table to numbers: the one place where columns are converted.

Every column becomes float64, with NaN for missing. Dates and durations count microseconds, and a
level becomes its position among the column's levels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ..engine.matrix import UNSEEN, Matrix
from ..engine.primitives import Array
from .text_checks import MISSING, plain, problem_with

MAX_ROWS, MAX_COLUMNS, MAX_LEVELS = 100_000_000, 1_000_000, 50_000
MICROSECOND = pd.Timedelta(1, "us").as_unit("us")
EPOCH = pd.Timestamp(0).as_unit("us")
KINDS = {
    **dict.fromkeys(["i", "u", "f", "integer", "floating", "mixed-integer-float"], "number"),
    **dict.fromkeys(["decimal", "empty"], "number"),
    **dict.fromkeys(["b", "boolean"], "boolean"),
    **dict.fromkeys(["M", "date", "datetime", "datetime64", "period"], "date"),
    **dict.fromkeys(["m", "timedelta", "timedelta64"], "duration"),
    **dict.fromkeys(["c", "complex"], "complex"),
}


class Column(NamedTuple):
    kind: str  # number, boolean, date, duration, category or ordered
    levels: tuple[Any, ...] = ()
    zone: Any = None  # of dates

    def decode(self, value: float) -> Any:
        """The user's value behind an encoded one."""
        if self.kind == "date":
            moment = EPOCH + np.timedelta64(int(np.ceil(value)), "us")
            return moment.tz_localize("UTC").tz_convert(self.zone) if self.zone else moment
        if self.kind == "duration":
            return pd.Timedelta(np.timedelta64(int(np.ceil(value)), "us"))
        return self.levels[int(value)] if self.levels else value

    def thresholds(self, encoded: Array) -> Any:
        """Thresholds for a table: NaN for a column whose tests list levels instead."""
        if self.kind in ("date", "duration"):
            return [self.decode(value) if value < np.inf else np.nan for value in encoded]
        return encoded if self.kind in ("number", "boolean") else np.full(len(encoded), np.nan)


NUMBER, BOOLEAN = Column("number"), Column("boolean", (False, True))


class LevelMeans(NamedTuple):
    """A column that an ensemble adds to the user's: a number for each level of a category."""

    source: int  # the category's position
    name: str
    means: Array  # for each level; then for a missing value, and for a level never seen


def level_slots(codes: Array, n_levels: int) -> Array:
    """Where each row of a category finds its number in `LevelMeans.means`."""
    return np.nan_to_num(codes, nan=n_levels, posinf=n_levels + 1).astype(int)


@dataclass
class Schema:
    """What was learned about the columns at `fit`, to convert later tables alike."""

    columns: list[Column]  # the user's, and then one for each of `level_means`
    header: pd.Index | None  # None if the table had no column names
    level_means: Sequence[LevelMeans] = ()

    @property
    def n_given(self) -> int:
        """How many columns the user's table has."""
        return len(self.columns) - len(self.level_means)

    def with_level_means(self, added: Sequence[LevelMeans]) -> "Schema":
        return Schema(self.columns + [NUMBER] * len(added), self.header, added)

    def by_given_column(self, amounts: Array) -> Array:
        """From an amount for each column, those of the user's. A category gets its means' too."""
        sources = [*range(self.n_given), *(added.source for added in self.level_means)]
        return np.bincount(sources, amounts)

    @cached_property
    def labels(self) -> Any:  # listing them takes a tenth of a small fit
        return None if self.header is None else self.header.tolist()

    def name(self, j: int) -> str:
        if j >= self.n_given:
            return self.level_means[j - self.n_given].name
        return f"x{j}" if self.labels is None else str(self.labels[j])

    def where(self, j: int) -> str:
        return f"X[:, {j}]" if self.labels is None else f"X[{self.labels[j]!r}]"

    def n_levels(self, *kinds: str) -> Array:
        return np.array([len(c.levels) if c.kind in kinds else 0 for c in self.columns])


def as_series(values: Any) -> pd.Series:
    """One column, from pandas, polars, an array or a list."""
    if type(values).__module__.startswith("polars"):
        series = pd.Series(values.to_numpy(), name=values.name)
        if values.dtype.is_integer() and values.null_count() and series.abs().max() >= 2**53:
            return pd.Series(values.to_list(), name=values.name, dtype=object)  # keep every digit
        if values.dtype.base_type().__name__ == "Enum":
            return series.astype(pd.CategoricalDtype(list(values.dtype.categories), ordered=True))
        if zone := getattr(values.dtype, "time_zone", None):
            return series.dt.tz_localize("UTC").dt.tz_convert(zone)
        return series.astype("category") if str(values.dtype).startswith("Categorical") else series
    series = values if isinstance(values, pd.Series) else pd.Series(values)
    if hasattr(getattr(series.dtype, "pyarrow_dtype", None), "ordered"):  # Arrow's categories
        return series.array.__arrow_array__().to_pandas()
    return series


def as_array(values: Any) -> Array:
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(object), np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError("The rows must all have the same length.") from None
    # A list that mixes numbers and text must not become all text.
    return np.array(values, object) if array.dtype.kind in "US" else array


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


def kind_of(series: pd.Series) -> str:
    """What a column holds, whatever its dtype: one of the kinds of Column, or text."""
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return "ordered" if dtype.ordered else "category"
    if dtype.kind in KINDS or isinstance(dtype, pd.StringDtype):
        return KINDS.get(dtype.kind, "text")
    return KINDS.get(pd.api.types.infer_dtype(series.dropna().to_numpy(object)), "text")


def distinct(where: str, series: pd.Series) -> tuple[Array, list[Any]]:
    """Each row's position among the distinct values (-1 if missing), and those values."""
    array = series.array
    if isinstance(array, pd.Categorical):  # it has codes already; only unused levels must go
        used = np.bincount(array.codes.astype(int) + 1, minlength=len(array.categories) + 1)[1:] > 0
        found = list(compress(array.categories.tolist(), used.tolist()))
        return np.append(used.cumsum() - 1, -1)[array.codes], found
    try:
        codes, values = array.factorize()
    except TypeError:
        raise TypeError(
            f"{where} holds lists, dicts or the like; each argument must be a string, a number "
            "or a date."
        ) from None
    return codes, [v.item() if isinstance(v, np.generic) else v for v in values.tolist()]


def in_order(levels: Sequence[Any]) -> list[Any]:
    try:
        return sorted(levels)
    except TypeError:  # numbers among text
        return sorted(levels, key=lambda level: (str(level), type(level).__name__))


def recode(codes: Array, found: Sequence[Any], levels: Sequence[Any]) -> Array:
    position = {None: np.nan} | {level: i for i, level in enumerate(levels)}
    return np.array([position.get(level, UNSEEN) for level in found] + [np.nan]).take(codes)


def to_numbers(where: str, series: pd.Series, kind: str) -> tuple[Column, Array]:
    """Convert a column that has a scale: numbers, booleans, dates or durations."""
    if kind == "complex":
        raise ValueError(f"Complex data not supported: {where} holds complex numbers.")
    column = BOOLEAN if kind == "boolean" else NUMBER
    if kind == "date":
        stamps = series.dropna().to_numpy(object) if series.dtype.kind != "M" else []
        if len(stamps) and isinstance(stamps[0], pd.Period):
            series = pd.Series(pd.PeriodIndex(series).to_timestamp())
        zones = {str(getattr(stamp, "tzinfo", None)) for stamp in stamps}
        if len(zones) > 1 and "None" in zones:
            raise ValueError(f"{where} mixes dates with and without a time zone. Give all one.")
        series = pd.to_datetime(series, utc=True) if len(zones) > 1 else series
        dates = pd.DatetimeIndex(series).as_unit("us")
        column = Column(kind, zone=dates.tz)
        return column, ((dates.tz_convert(None) if dates.tz else dates) - EPOCH) / MICROSECOND
    if kind == "duration":
        return Column(kind), pd.TimedeltaIndex(series).as_unit("us") / MICROSECOND
    if isinstance(series.dtype, np.dtype) and series.dtype.kind != "O":
        return column, series.to_numpy()
    return column, series.to_numpy(float, na_value=np.nan)


def is_plain(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def learn_column(where: str, series: pd.Series) -> tuple[Column, Array]:
    if is_plain(series.dtype):
        return NUMBER, series.values
    kind = kind_of(series)
    if kind not in ("text", "category", "ordered"):
        return to_numbers(where, series, kind)
    codes, found = distinct(where, series)
    if kind == "text" and (problem := problem_with(where, found, codes)):
        raise ValueError(problem[1])
    levels = in_order(found) if kind == "text" else found  # a category keeps its declared order
    levels = series.cat.categories.tolist() if kind == "ordered" else levels
    if len(levels) > MAX_LEVELS:
        raise ValueError(
            f"{where} has {len(levels):,} levels; the limit is {MAX_LEVELS:,}. Group the rare ones."
        )
    column = Column("ordered" if kind == "ordered" else "category", tuple(levels))
    return column, recode(codes, found, levels)


def as_in_training(where: str, found: list[Any], levels: Sequence[Any]) -> list[Any]:
    """A level may be new. One that is another spelling, or another sort of thing, is a mistake."""

    def sort(value: Any) -> type:
        return int if isinstance(value, int | float) and value % 1 == 0 else type(value)

    same: dict[Any, Any] = dict.fromkeys(MISSING)  # as `read_table` would have read them
    same |= {normalize("NFC", level): level for level in levels if isinstance(level, str)}
    same |= {level: level for level in levels}
    composed = (normalize("NFC", v) if isinstance(v, str) and v not in same else v for v in found)
    found = [same.get(value, value) for value in composed]
    zero = "0" * set(found).isdisjoint(levels)  # if none is known, 1 may be meant for 01
    alike, sorts = {plain(v).lstrip(zero): v for v in levels}, set(map(sort, levels))
    sorts |= {int} if float in sorts else set()
    for value in (value for value in found if value not in same and value is not None):
        if plain(value).lstrip(zero) in alike or sort(value) not in sorts:
            raise ValueError(
                f"{where} holds {value!r} where training had "
                f"{alike.get(plain(value).lstrip(zero), levels[0])!r}. Give it the type, case "
                "and spacing, or the bins, that it had for fit."
            )
    return found


def convert_column(where: str, series: pd.Series, column: Column) -> Array:
    """Convert a new column as its training twin was."""
    if column.kind == "number" and is_plain(series.dtype):
        return series.values
    if column.kind in ("category", "ordered"):
        array = series.array
        if isinstance(array, pd.Categorical) and {*array.categories.tolist()} <= {*column.levels}:
            return recode(array.codes, array.categories.tolist(), column.levels)
        codes, found = distinct(where, series)
        if column.levels and not set(found).issubset(column.levels):
            found = as_in_training(where, found, column.levels)
        return recode(codes, found, column.levels)
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)
    kind = kind_of(series)
    if kind != column.kind and {kind, column.kind} != {"number", "boolean"}:
        if series.isna().all():
            return np.full(len(series), np.nan)
        word = next((v for v in series.dropna() if not str(v).replace(".", "").isdigit()), None)
        raise ValueError(
            f"{where} held {column.kind}s in training, but now holds {kind} values"
            f"{'' if word is None else f' such as {word!r}'}. Convert it as it was for fit."
        )
    found_column, values = to_numbers(where, series, kind)
    if (found_column.zone is None) != (column.zone is None) and series.notna().any():
        raise ValueError(f"{where} must have a time zone now if, and only if, it had one at fit.")
    if column.kind == "boolean" and kind == "number" and (odd := {*series.dropna()} - {0, 1}):
        raise ValueError(
            f"{where} was True or False in training, but holds {min(odd)}. Give 1 or 0."
        )
    return values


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
