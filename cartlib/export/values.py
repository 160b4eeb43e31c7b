"""Names, levels, labels and arrays as strict JSON, and back."""

import datetime as dt
import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from ..engine import Array


def as_text(value: Any) -> list[str]:
    return [str(value)]


class Tag(NamedTuple):
    """How to store a kind of value that JSON lacks."""

    kind: type
    join: Callable[..., Any]  # makes the value from its parts
    parts: Callable[[Any], Any] = as_text


TAGS = {  # a subclass comes before its parent
    "float": Tag(float, join=float),
    "decimal": Tag(Decimal, join=Decimal),
    "bytes": Tag(bytes, join=bytes.fromhex, parts=lambda value: [value.hex()]),
    "tuple": Tag(tuple, join=lambda *items: items, parts=list),
    "mapping": Tag(Mapping, join=lambda *pairs: dict(pairs), parts=lambda value: value.items()),
    "interval": Tag(
        pd.Interval, join=pd.Interval, parts=lambda value: [value.left, value.right, value.closed]
    ),
    "period": Tag(
        pd.Period, join=pd.Period, parts=lambda value: [str(value.start_time), value.freqstr]
    ),
    "timestamp": Tag(
        pd.Timestamp,
        join=lambda text, zone: pd.Timestamp(text, tzinfo=zone),
        parts=lambda value: [str(value), value.tz],
    ),
    "duration": Tag(pd.Timedelta, join=pd.Timedelta),
    "datetime": Tag(dt.datetime, join=dt.datetime.fromisoformat),
    "date": Tag(dt.date, join=dt.date.fromisoformat),
    "time": Tag(dt.time, join=dt.time.fromisoformat),
    "timedelta": Tag(
        dt.timedelta,
        join=dt.timedelta,
        parts=lambda value: [value.days, value.seconds, value.microseconds],
    ),
    "offset": Tag(dt.timezone, join=dt.timezone, parts=lambda value: [value.utcoffset(None)]),
    "zone": Tag(dt.tzinfo, join=ZoneInfo),
}


def check(sound: Any, fault: str) -> None:
    if not np.all(sound):
        raise ValueError(fault)


def is_json(value: Any) -> bool:
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (bool, int, str)


def encode(value: Any) -> Any:
    """An array becomes a list, with null for what is not finite."""
    if isinstance(value, np.ndarray):
        return np.where(np.isfinite(value), value, np.array(None)).tolist()
    if isinstance(value, np.generic):
        value = value.item()
    if is_json(value):
        return value
    for name, tag in TAGS.items():
        if isinstance(value, tag.kind):
            stored = [name] + [encode(part) for part in tag.parts(value)]
            is_container = name == "mapping" or type(value) is tuple  # its parts were checked
            if is_container or str(decode(stored)) == str(value):
                return stored
    raise ValueError(f"a file cannot hold {value!r}, a {type(value).__name__}")


def decode(stored: Any) -> Any:
    if not isinstance(stored, list):
        return stored
    parts = [decode(part) for part in stored[1:]]
    return TAGS[stored[0]].join(*parts)


def distinct(stored: list[Any]) -> list[Any]:
    values = [decode(item) for item in stored]
    check(isinstance(stored, list) and len(set(values)) == len(values), "a label is repeated")
    return values


def numbers(stored: Any, name: str, shape: Any, low: Any = -1e200, high: Any = 1e200) -> Array:
    """The list `name` as an array. Null stands for infinity, which `high` may allow."""
    with_nan_for_null = np.array(stored[name], float)
    array = np.fmin(with_nan_for_null, np.inf)
    check(array.shape == shape, f"{name!r} has the shape {array.shape}, not {shape}")
    check((low <= array) & (array <= high), f"{name!r} is out of range")
    return array
