"""A first look at a table: what each column is, and whether a tree should be given it."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..columns import distinct, kind_of
from ..table import as_table, columns_of
from ..text_checks import FEW_LEVELS, problem_with

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
LABELS = {"key", "index", "no", "nr", "num", "number", "code", "row", "serial"}
# These may count up, but mean something.
SCALES = {"year", "age", "month", "week", "day", "time", "paid", "price", "amount", "income"}


def looks_like_id(name: str, values: pd.Series, kind: str) -> bool:
    """A guess, from how a column's values repeat and are spaced, and from its name."""
    words, counts = [word.lower() for word in WORD.findall(name)] or [""], values.value_counts()
    counts, whole = counts[counts > 0], kind == "number" and not (values.astype(float) % 1).any()
    if kind not in ("text", "category") and not whole or len(counts) < FEW_LEVELS:
        return False
    unique, many = len(counts) >= 0.95 * len(values), len(counts) > 2 * FEW_LEVELS
    recurs = many and len(values) <= 20 * len(counts)  # as a patient's number does over visits
    evenly = counts.value_counts().max() >= 0.8 * len(counts) and counts.median() > 1
    in_runs = (values.to_numpy()[1:] != values.to_numpy()[:-1]).sum() < len(counts)
    if not whole:
        numbered = counts.index.astype(str).str.contains(r"\d").mean() > 0.9
        return kind == "text" and unique or recurs and (numbered or evenly or in_runs)
    if "id" in words or (unique and (words[-1] in LABELS or re.search("(?<!a)id$", words[-1]))):
        return len(counts) > FEW_LEVELS or unique
    if not recurs or SCALES.intersection(words) or values.between(1800, 2100).all():
        return False
    gaps = np.diff(np.sort(counts.index.to_numpy(np.int64)))
    regular = gaps.mean() < 1.25 * np.gcd.reduce(gaps)
    long = values.min() >= 1e5 and values.max() < 2 * values.min()  # as 2024001, 2024017 ...
    counts_up = regular or long or values.is_monotonic_increasing
    return counts_up if unique else evenly and counts_up or long and in_runs


def screen_columns(X: Any) -> pd.DataFrame:
    """A row per column: its `kind`, its `distinct` and `missing` values, and any `problem`.

    The problems are "identifier", "numbers as text", "dates as text" and "spelling", with `advice`
    for each. `fit` refuses them all, except the identifiers that are only a guess: numbers,
    and text that recurs or is in a tiny table.
    """
    table, report = pd.DataFrame(as_table(X)), []
    for name, series in zip(table.columns, columns_of(table), strict=True):
        kind, known, where = kind_of(series), series.dropna(), f"X[{name!r}]"
        codes, values = distinct(where, series)
        problem = problem_with(where, values, codes) if kind == "text" else None
        if not problem and looks_like_id(str(name), known, kind):
            problem = "identifier", f"{where} seems to be an identifier. If so: del {where}."
        report.append((kind, len(values), len(series) - len(known), *(problem or ("", ""))))
    return pd.DataFrame(report, table.columns, ["kind", "distinct", "missing", "problem", "advice"])
