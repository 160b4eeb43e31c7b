"""From one of the user's columns to numbers.

Every column becomes float64, with NaN for missing. Dates and durations count microseconds, and a
level becomes its position among the column's levels. `learn_column` converts a column at `fit`,
and `convert_column` converts a later one alike.

Throughout, `where` is the column's name in messages, such as "X['age']".
"""

from collections.abc import Sequence
from decimal import Decimal
from itertools import compress
from numbers import Real
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..engine import UNSEEN, Array
from .schema import BOOLEAN, EPOCH, MICROSECOND, NUMBER, Column
from .text_checks import MISSING, plain, problem_with, rows_per_level

MAX_LEVELS = 50_000
EXACT_INTEGERS = 2**53  # float64 holds every integer up to here

KIND_BY_DTYPE = {  # the keys are NumPy's `dtype.kind`
    "i": "number",
    "u": "number",
    "f": "number",
    "b": "boolean",
    "M": "date",
    "m": "duration",
    "c": "complex",
}
KIND_BY_CONTENT = {  # the keys are the answers of pandas' `infer_dtype`
    "integer": "number",
    "floating": "number",
    "mixed-integer-float": "number",
    "decimal": "number",
    "empty": "number",
    "boolean": "boolean",
    "date": "date",
    "datetime": "date",
    "datetime64": "date",
    "period": "date",
    "timedelta": "duration",
    "timedelta64": "duration",
    "complex": "complex",
}


# What the user gave


def is_polars(values: Any) -> bool:
    """Told by name, since polars need not be installed."""
    return type(values).__module__.startswith("polars")


def as_series(values: Any) -> pd.Series:
    """One column, from pandas, polars, an array or a list."""
    if is_polars(values):
        return from_polars(values)
    series = values if isinstance(values, pd.Series) else pd.Series(values)
    arrow_type = getattr(series.dtype, "pyarrow_dtype", None)
    if hasattr(arrow_type, "ordered"):  # Arrow's categories
        return series.array.__arrow_array__().to_pandas()
    return series


def from_polars(values: Any) -> pd.Series:
    """A polars column, with what NumPy loses put back: digits, categories and the time zone."""
    series = pd.Series(values.to_numpy(), name=values.name)
    dtype = values.dtype
    became_floats = dtype.is_integer() and values.null_count() > 0
    if became_floats and series.abs().max() >= EXACT_INTEGERS:
        return pd.Series(values.to_list(), name=values.name, dtype=object)
    if dtype.base_type().__name__ == "Enum":
        ordered = pd.CategoricalDtype(list(dtype.categories), ordered=True)
        return series.astype(ordered)
    zone = getattr(dtype, "time_zone", None)
    if zone:
        return series.dt.tz_localize("UTC").dt.tz_convert(zone)
    if str(dtype).startswith("Categorical"):
        return series.astype("category")
    return series


def as_array(values: Any) -> Array:
    """An array in which masked cells are missing, and numbers among text are still numbers."""
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(object), np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError("The rows must all have the same length.") from None
    if array.dtype.kind in "US":  # NumPy has made text of every cell
        return np.array(values, dtype=object)
    return array


def is_plain_number(dtype: Any) -> bool:
    """Whether this is one of NumPy's own integers or floats, which need no converting."""
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def kind_of(series: pd.Series) -> str:
    """What a column holds, whatever its dtype: one of the kinds of Column, text or complex."""
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return "ordered" if dtype.ordered else "category"
    if dtype.kind in KIND_BY_DTYPE:
        return KIND_BY_DTYPE[dtype.kind]
    if isinstance(dtype, pd.StringDtype):
        return "text"
    known = series.dropna().to_numpy(object)
    content = pd.api.types.infer_dtype(known)
    if content.startswith("mixed") and all(map(is_number, known)):  # as decimals and integers
        return "number"
    return KIND_BY_CONTENT.get(content, "text")


def is_number(value: Any) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


# Columns that have a scale


def to_numbers(where: str, series: pd.Series, kind: str) -> tuple[Column, Array]:
    """Convert numbers, booleans, dates or durations."""
    if kind == "complex":
        raise ValueError(f"Complex data not supported: {where} holds complex numbers.")
    if kind == "date":
        dates = as_dates(where, series)
        column = Column(kind="date", zone=dates.tz)
        if dates.tz:
            dates = dates.tz_convert(None)  # in UTC
        return column, (dates - EPOCH) / MICROSECOND
    if kind == "duration":
        durations = pd.TimedeltaIndex(series).as_unit("us")
        return Column(kind="duration"), durations / MICROSECOND

    column = BOOLEAN if kind == "boolean" else NUMBER
    if isinstance(series.dtype, np.dtype) and series.dtype.kind != "O":  # it cannot hold pd.NA
        return column, series.to_numpy()
    return column, series.to_numpy(float, na_value=np.nan)


def as_dates(where: str, series: pd.Series) -> pd.DatetimeIndex:
    """Dates to the microsecond, in one time zone or none. A period stands for its start."""
    if series.dtype.kind != "M":  # the cells are objects, each with a zone of its own
        stamps = series.dropna().to_numpy(object)
        if len(stamps) > 0 and isinstance(stamps[0], pd.Period):
            series = pd.Series(pd.PeriodIndex(series).to_timestamp())
        zones = {str(getattr(stamp, "tzinfo", None)) for stamp in stamps}
        if len(zones) > 1:
            if "None" in zones:
                raise ValueError(f"{where} mixes dates with and without a time zone. Give all one.")
            series = pd.to_datetime(series, utc=True)
    return pd.DatetimeIndex(series).as_unit("us")


# Columns that have levels


def distinct(where: str, series: pd.Series) -> tuple[Array, list[Any]]:
    """Each row's code, and the distinct values. A code is a position among them, -1 if missing."""
    array = series.array
    if isinstance(array, pd.Categorical):
        return used_categories(array)
    try:
        codes, values = array.factorize()
    except TypeError:
        raise TypeError(
            f"{where} holds lists, dicts or the like; each argument must be a string, a number "
            "or a date."
        ) from None
    # Python's own scalars, since NumPy's would print as np.int64(3).
    found = [value.item() if isinstance(value, np.generic) else value for value in values.tolist()]
    return codes, found


def used_categories(array: pd.Categorical) -> tuple[Array, list[Any]]:
    """`distinct` for a column that has codes already, so that only its unused levels must go."""
    is_used = rows_per_level(array.codes.astype(int), len(array.categories)) > 0
    found = list(compress(array.categories.tolist(), is_used.tolist()))
    new_codes = is_used.cumsum() - 1
    new_codes = np.append(new_codes, -1)  # a missing row's code, -1, picks this last entry
    return new_codes[array.codes], found


def in_order(levels: Sequence[Any]) -> list[Any]:
    """The levels sorted; by their spelling if they cannot be compared, as numbers among text."""
    try:
        return sorted(levels)
    except TypeError:
        return sorted(levels, key=lambda level: (str(level), type(level).__name__))


def recode(codes: Array, found: Sequence[Any], levels: Sequence[Any]) -> Array:
    """From positions in `found` to positions in `levels`: NaN if missing, UNSEEN if not there."""
    position: dict[Any, float] = {level: i for i, level in enumerate(levels)}
    position.setdefault(None, np.nan)
    new_codes = [position.get(value, UNSEEN) for value in found]
    new_codes.append(np.nan)  # a missing row's code, -1, picks this last entry
    return np.array(new_codes).take(codes)


# At fit


def learn_column(where: str, series: pd.Series) -> tuple[Column, Array]:
    """What a training column holds, and its values as numbers."""
    if is_plain_number(series.dtype):
        return NUMBER, series.values
    kind = kind_of(series)
    if kind not in ("text", "category", "ordered"):
        return to_numbers(where, series, kind)

    codes, found = distinct(where, series)
    if kind == "text":
        problem = problem_with(where, found, codes)
        if problem:
            raise ValueError(problem.message)
        column = Column(kind="category", levels=tuple(in_order(found)))
    elif kind == "category":
        column = Column(kind="category", levels=tuple(found))  # in their declared order
    else:
        declared = series.cat.categories.tolist()  # an unused level still has its place
        column = Column(kind="ordered", levels=tuple(declared))

    n_levels = len(column.levels)
    if n_levels > MAX_LEVELS:
        raise ValueError(
            f"{where} has {n_levels:,} levels; the limit is {MAX_LEVELS:,}. Group the rare ones."
        )
    return column, recode(codes, found, column.levels)


# After fit


def convert_column(where: str, series: pd.Series, column: Column) -> Array:
    """Convert a new column as its training twin, `column`, was."""
    if column.kind == "number" and is_plain_number(series.dtype):
        return series.values
    if column.kind in ("category", "ordered"):
        return convert_levels(where, series, column.levels)
    return convert_scale(where, series, column)


def convert_scale(where: str, series: pd.Series, column: Column) -> Array:
    """Convert a column that held numbers, booleans, dates or durations in training."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)
    kind = kind_of(series)
    interchangeable = {kind, column.kind} == {"number", "boolean"}
    if kind != column.kind and not interchangeable:
        if series.isna().all():  # with no values, its dtype says nothing
            return np.full(len(series), np.nan)
        word = first_word(series)
        example = "" if word is None else f" such as {word!r}"
        raise ValueError(
            f"{where} held {column.kind}s in training, but now holds {kind} values{example}. "
            "Convert it as it was for fit."
        )

    new_column, values = to_numbers(where, series, kind)
    had_zone = column.zone is not None
    has_zone = new_column.zone is not None
    if has_zone != had_zone and series.notna().any():
        raise ValueError(f"{where} must have a time zone now if, and only if, it had one at fit.")
    if column.kind == "boolean" and kind == "number":
        others = set(series.dropna()) - {0, 1}
        if others:
            raise ValueError(
                f"{where} was True or False in training, but holds {min(others)}. Give 1 or 0."
            )
    return values


def first_word(series: pd.Series) -> Any:
    """The first value that is more than digits and points, or None."""
    for value in series.dropna():
        if not str(value).replace(".", "").isdigit():
            return value
    return None


def convert_levels(where: str, series: pd.Series, levels: Sequence[Any]) -> Array:
    """Each row's position among the training levels, which are matched by value."""
    array = series.array
    if isinstance(array, pd.Categorical):
        declared = array.categories.tolist()
        if set(declared).issubset(levels):  # nothing to check, so the rows need not be counted
            return recode(array.codes, declared, levels)
    codes, found = distinct(where, series)
    if levels and not set(found).issubset(levels):
        found = as_in_training(found, levels)
        check_new_levels(where, found, levels)
    return recode(codes, found, levels)


def as_in_training(found: Sequence[Any], levels: Sequence[Any]) -> list[Any]:
    """The values, with None for a placeholder such as "?", and a level for its Unicode twin.

    Unicode can write é as one character, or as e and an accent. NFC is the first way.
    """
    meaning: dict[Any, Any] = dict.fromkeys(MISSING)  # as `read_table` would have read them
    meaning |= {normalize("NFC", level): level for level in levels if isinstance(level, str)}
    meaning |= {level: level for level in levels}  # last, so that an exact match wins
    values = []
    for value in found:
        if isinstance(value, str) and value not in meaning:
            value = normalize("NFC", value)
        values.append(meaning.get(value, value))
    return values


def check_new_levels(where: str, found: Sequence[Any], levels: Sequence[Any]) -> None:
    """A level may be new. One that is another spelling, or another type of thing, is a mistake."""
    known = set(levels)
    # If no value at all is known, 1 may be meant for 01.
    padding = "0" if known.isdisjoint(found) else ""
    level_by_spelling = {plain(level).lstrip(padding): level for level in levels}
    known_types = {type_of(level) for level in levels}
    if float in known_types:
        known_types.add(int)

    for value in found:
        if value is None or value in known:
            continue
        spelling = plain(value).lstrip(padding)
        if spelling in level_by_spelling or type_of(value) not in known_types:
            example = level_by_spelling.get(spelling, levels[0])
            raise ValueError(
                f"{where} holds {value!r} where training had {example!r}. Give it the type, case "
                "and spacing, or the bins, that it had for fit."
            )


def type_of(value: Any) -> type:
    """A value's type, where every whole number is an int: one NaN turns a column's 2 into 2.0."""
    if isinstance(value, int | float) and value % 1 == 0:
        return int
    return type(value)
