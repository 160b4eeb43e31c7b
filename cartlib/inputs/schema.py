"""What a fit learned about the columns, to convert later tables alike and to name their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..engine import Array

# A duration is encoded as its microseconds, and a date as the microseconds since the epoch.
MICROSECOND = pd.Timedelta(1, "us").as_unit("us")
EPOCH = pd.Timestamp(0).as_unit("us")


class Column(NamedTuple):
    """What one column holds, and so what its encoded numbers stand for."""

    kind: str  # number, boolean, date, duration, category or ordered
    levels: tuple[Any, ...] = ()
    zone: Any = None  # of dates

    def decode(self, value: float) -> Any:
        """The user's value behind an encoded one."""
        if self.kind == "date":
            moment = EPOCH + whole_microseconds(value)
            if self.zone:
                return moment.tz_localize("UTC").tz_convert(self.zone)
            return moment
        if self.kind == "duration":
            return pd.Timedelta(whole_microseconds(value))
        if self.levels:
            return self.levels[int(value)]
        return value

    def thresholds(self, encoded: Array) -> Any:
        """Thresholds for a table: NaN for a column whose tests list levels instead."""
        if self.kind in ("number", "boolean"):
            return encoded
        if self.kind in ("date", "duration"):
            # An infinite threshold only parts the known values from the missing, and is no date.
            return [self.decode(value) if value < np.inf else np.nan for value in encoded]
        return np.full(len(encoded), np.nan)


NUMBER = Column(kind="number")
BOOLEAN = Column(kind="boolean", levels=(False, True))


def whole_microseconds(value: float) -> np.timedelta64:
    """An encoded time, rounded up: a threshold may fall between two microseconds."""
    return np.timedelta64(int(np.ceil(value)), "us")


class LevelMeans(NamedTuple):
    """A column that an ensemble adds to the user's: a number for each level of a category."""

    source: int  # the category's position
    name: str
    means: Array  # for each level; then for a missing value, and for a level never seen


def level_slots(codes: Array, n_levels: int) -> Array:
    """Where each row of a category finds its number in `LevelMeans.means`."""
    missing_slot = n_levels
    unseen_slot = n_levels + 1
    slots = np.nan_to_num(codes, nan=missing_slot, posinf=unseen_slot)
    return slots.astype(int)


@dataclass
class Schema:
    """The columns of a training table."""

    columns: list[Column]  # the user's, and then one for each of `level_means`
    header: pd.Index | None  # None if the table had no column names
    level_means: Sequence[LevelMeans] = ()

    @property
    def n_given(self) -> int:
        """How many columns the user's table has."""
        return len(self.columns) - len(self.level_means)

    @cached_property
    def labels(self) -> Any:
        """The header as a list, or None. Listing it takes a tenth of a small fit, so it waits."""
        if self.header is None:
            return None
        return self.header.tolist()

    def with_level_means(self, added: Sequence[LevelMeans]) -> "Schema":
        """A copy that has these columns after the user's."""
        columns = self.columns + [NUMBER] * len(added)
        return Schema(columns=columns, header=self.header, level_means=added)

    def by_given_column(self, amounts: Array) -> Array:
        """From an amount for each column, those of the user's. A category gets its means' too."""
        sources = list(range(self.n_given))
        for added in self.level_means:
            sources.append(added.source)
        return np.bincount(sources, weights=amounts)

    def name(self, j: int) -> str:
        """Column j as a printed tree names it."""
        if j >= self.n_given:
            return self.level_means[j - self.n_given].name
        if self.labels is None:
            return f"x{j}"
        return str(self.labels[j])

    def where(self, j: int) -> str:
        """Column j as a message names it: the code that selects it from X."""
        if self.labels is None:
            return f"X[:, {j}]"
        return f"X[{self.labels[j]!r}]"

    def n_levels(self, *kinds: str) -> Array:
        """How many levels each column has; 0 for a column that is of none of these kinds."""
        counts = [len(column.levels) if column.kind in kinds else 0 for column in self.columns]
        return np.array(counts)
