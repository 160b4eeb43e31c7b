"""Names, levels, labels and arrays as strict JSON, and back."""

import datetime as dt
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from ..engine.primitives import Array

TAGS: dict[str, Any] = {  # for a value that JSON lacks: its type, its parts, and how to join them
    "float": (float, lambda v: [str(v)], float),
    "decimal": (Decimal, lambda v: [str(v)], Decimal),
    "bytes": (bytes, lambda v: [v.hex()], bytes.fromhex),
    "tuple": (tuple, list, lambda *parts: parts),
    "mapping": (Mapping, lambda v: v.items(), lambda *pairs: dict(pairs)),
    "interval": (pd.Interval, lambda v: [v.left, v.right, v.closed], pd.Interval),
    "period": (pd.Period, lambda v: [str(v.start_time), v.freqstr], pd.Period),
    "timestamp": (pd.Timestamp, lambda v: [str(v), v.tz], lambda v, z: pd.Timestamp(v, tzinfo=z)),
    "duration": (pd.Timedelta, lambda v: [str(v)], pd.Timedelta),
    "datetime": (dt.datetime, lambda v: [str(v)], dt.datetime.fromisoformat),
    "date": (dt.date, lambda v: [str(v)], dt.date.fromisoformat),
    "time": (dt.time, lambda v: [str(v)], dt.time.fromisoformat),
    "timedelta": (dt.timedelta, lambda v: [v.days, v.seconds, v.microseconds], dt.timedelta),
    "offset": (dt.timezone, lambda v: [v.utcoffset(None)], dt.timezone),
    "zone": (dt.tzinfo, lambda v: [str(v)], ZoneInfo),
}


def check(sound: Any, fault: str) -> None:
    if not np.all(sound):
        raise ValueError(fault)


def encode(value: Any) -> Any:
    """An array becomes a list, with null for what is not finite."""
    if isinstance(value, np.ndarray):
        return np.where(np.isfinite(value), value, np.array(None)).tolist()
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or type(value) in (bool, int, str) or type(value) is float and value * 0 == 0:
        return value
    for tag, (kind, parts_of, _) in TAGS.items():
        if isinstance(value, kind):
            stored = [tag, *map(encode, parts_of(value))]
            if kind is Mapping or type(value) is tuple or str(decode(stored)) == str(value):
                return stored
    raise ValueError(f"a file cannot hold {value!r}, a {type(value).__name__}")


def decode(stored: Any) -> Any:
    return TAGS[stored[0]][2](*map(decode, stored[1:])) if isinstance(stored, list) else stored


def distinct(stored: list[Any]) -> list[Any]:
    values = [*map(decode, stored)]
    check(isinstance(stored, list) and len({*values}) == len(values), "a label is repeated")
    return values


def numbers(stored: Any, name: str, shape: Any, low: Any = -1e200, high: Any = 1e200) -> Array:
    """The list `name` as an array. Null stands for infinity, which `high` may allow."""
    array = np.fmin(np.array(stored[name], float), np.inf)
    check(array.shape == shape, f"{name!r} has the shape {array.shape}, not {shape}")
    check((low <= array) & (array <= high), f"{name!r} is out of range")
    return array
