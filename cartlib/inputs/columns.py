"""From one of the user's columns to numbers.

Every column becomes float64, with NaN for missing. Dates and durations count microseconds, and a
level becomes its position among the column's levels.
"""

from collections.abc import Sequence
from itertools import compress
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..engine.matrix import UNSEEN
from ..engine.primitives import Array
from .schema import BOOLEAN, EPOCH, MICROSECOND, NUMBER, Column
from .text_checks import MISSING, plain, problem_with

MAX_LEVELS = 50_000
KINDS = {
    **dict.fromkeys(["i", "u", "f", "integer", "floating", "mixed-integer-float"], "number"),
    **dict.fromkeys(["decimal", "empty"], "number"),
    **dict.fromkeys(["b", "boolean"], "boolean"),
    **dict.fromkeys(["M", "date", "datetime", "datetime64", "period"], "date"),
    **dict.fromkeys(["m", "timedelta", "timedelta64"], "duration"),
    **dict.fromkeys(["c", "complex"], "complex"),
}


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
