"""A first look at a table: what each column is, and whether a tree should be given it."""

import re
from typing import Any

import pandas as pd

from .table import as_table, columns_of, distinct, kind_of
from .text_checks import FEW_LEVELS, problem_with

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
LABELS = {"key", "index", "no", "nr", "num", "number", "code", "row", "serial"}
SCALES = {"year", "age", "month", "week", "day", "time"}  # these count up, but mean something


def looks_like_id(name: str, values: pd.Series, kind: str) -> bool:
    """A guess, from a column's name and from how its values repeat and are spaced."""
    words, n_distinct = [word.lower() for word in WORD.findall(name)] or [""], values.nunique()
    unique = n_distinct >= max(FEW_LEVELS, 0.95 * len(values))
    if kind == "text":
        return unique
    if kind != "number" or (values.astype(float) % 1).any():
        return False
    if "id" in words:
        return n_distinct > FEW_LEVELS  # also one that recurs, as a patient's does over visits
    named = words[-1] in LABELS or (words[-1].endswith("id") and not words[-1].endswith("aid"))
    counts_up = n_distinct > 2 * FEW_LEVELS and values.max() - values.min() < 1.25 * len(values)
    return unique and (named or (counts_up and not SCALES.intersection(words)))


def screen_columns(X: Any) -> pd.DataFrame:
    """A row per column: its `kind`, its `distinct` and `missing` values, and any `problem`.

    The problems are "identifier", "numbers as text", "dates as text" and "spelling", with `advice`
    for each. `fit` refuses them all, except the identifiers that are only a guess: numbers,
    and text in a tiny table.
    """
    table, report = pd.DataFrame(as_table(X)), []
    for name, series in zip(table.columns, columns_of(table), strict=True):
        kind, known, where = kind_of(series), series.dropna(), f"X[{name!r}]"
        values = distinct(where, series)[1]
        problem = problem_with(where, values, len(known)) if kind == "text" else None
        if not problem and looks_like_id(str(name), known, kind):
            problem = "identifier", f"{where} seems to be an identifier. If so: del {where}."
        report.append((kind, len(values), len(series) - len(known), *(problem or ("", ""))))
    return pd.DataFrame(report, table.columns, ["kind", "distinct", "missing", "problem", "advice"])
