"""What a fit learned about the columns, to convert later tables alike and to name their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..engine.primitives import Array

MICROSECOND = pd.Timedelta(1, "us").as_unit("us")
EPOCH = pd.Timestamp(0).as_unit("us")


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
