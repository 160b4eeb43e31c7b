"""A first look at a table: what each column is, and whether a tree should be given it.

`fit` refuses only what `text_checks.is_identifier` is sure of: text that hardly recurs. Here we
also suspect serial numbers, and codes that do recur. A suspicion is reported, and stops nothing.
"""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..columns import distinct, kind_of
from ..table import as_table, columns_of
from ..text_checks import FEW_LEVELS, MANY_LEVELS, Problem, problem_with

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")  # two each in customer_id and CustomerID
ID_WORDS = {"key", "index", "no", "nr", "num", "number", "code", "row", "serial"}
ID_ENDING = re.compile("(?<!a)id$")  # userid, but not paid
# These may count up, but mean something.
SCALE_WORDS = {"year", "age", "month", "week", "day", "time", "paid", "price", "amount", "income"}


def screen_columns(X: Any) -> pd.DataFrame:
    """A row per column: its `kind`, its `distinct` and `missing` values, and any `problem`.

    The problems are "identifier", "numbers as text", "dates as text" and "spelling", with `advice`
    for each. `fit` refuses them all, except the identifiers that are only a guess: numbers,
    and text that recurs or is in a tiny table.
    """
    table = pd.DataFrame(as_table(X))
    report = []
    for name, series in zip(table.columns, columns_of(table), strict=True):
        report.append(screen_column(name, series))
    return pd.DataFrame(report, index=table.columns)


def screen_column(name: Any, series: pd.Series) -> dict[str, Any]:
    """One row of the report."""
    where = f"X[{name!r}]"
    kind = kind_of(series)
    known = series.dropna()
    codes, found = distinct(where, series)

    problem = None
    if kind == "text":
        problem = problem_with(where, found, codes)
    if problem is None and is_suspected_identifier(str(name), known, kind):
        advice = f"{where} seems to be an identifier. If so: del {where}."
        problem = Problem(kind="identifier", message=advice)
    return {
        "kind": kind,
        "distinct": len(found),
        "missing": len(series) - len(known),
        "problem": problem.kind if problem else "",
        "advice": problem.message if problem else "",
    }


class Repetition(NamedTuple):
    """How a column's values repeat."""

    distinct: pd.Index  # the values, once each
    unique: bool  # hardly any value has a second row
    thinly_spread: bool  # many values with few rows each, as patients have visits
    even: bool  # most values have the same number of rows, and more than one
    in_runs: bool  # each value's rows stand together


def repetition_of(values: pd.Series, counts: pd.Series) -> Repetition:
    """From a column without its missing values, and the number of rows that each value has."""
    n_rows = len(values)
    n_distinct = len(counts)
    n_with_commonest_count = counts.value_counts().max()
    cells = values.to_numpy()
    n_changes = (cells[1:] != cells[:-1]).sum()
    return Repetition(
        distinct=counts.index,
        unique=n_distinct >= 0.95 * n_rows,
        thinly_spread=n_distinct > MANY_LEVELS and n_rows <= 20 * n_distinct,
        even=n_with_commonest_count >= 0.8 * n_distinct and counts.median() > 1,
        in_runs=n_changes < n_distinct,
    )


def is_suspected_identifier(name: str, values: pd.Series, kind: str) -> bool:
    """A guess, from how a column's values repeat and are spaced, and from its name."""
    counts = values.value_counts()
    counts = counts[counts > 0]  # a category lists its unused levels too
    if len(counts) < FEW_LEVELS:
        return False
    if kind in ("text", "category"):
        return are_suspect_labels(kind, repetition_of(values, counts))
    if kind == "number":
        fractions = values.astype(float) % 1
        if not fractions.any():
            return are_suspect_integers(name, values, repetition_of(values, counts))
    return False


def are_suspect_labels(kind: str, repetition: Repetition) -> bool:
    """Whether text or a category seems to name rows or subjects."""
    if kind == "text" and repetition.unique:
        return True
    if not repetition.thinly_spread:
        return False
    has_digit = repetition.distinct.astype(str).str.contains(r"\d")
    numbered = has_digit.mean() > 0.9  # as P001, P002 ...
    return numbered or repetition.even or repetition.in_runs


def are_suspect_integers(name: str, values: pd.Series, repetition: Repetition) -> bool:
    """Whether whole numbers seem to name rows or subjects, rather than to measure them."""
    words = [word.lower() for word in WORD.findall(name)]
    if "id" in words:
        return repetition.unique or len(repetition.distinct) > FEW_LEVELS
    if repetition.unique and words:
        last_word = words[-1]
        if last_word in ID_WORDS or ID_ENDING.search(last_word):
            return True

    if not repetition.thinly_spread or SCALE_WORDS.intersection(words):
        return False
    may_be_years = values.between(1800, 2100).all()
    if may_be_years:
        return False
    return are_serial_numbers(values, repetition)


def are_serial_numbers(values: pd.Series, repetition: Repetition) -> bool:
    """Whether whole numbers seem to have been handed out in turn, to rows or to subjects."""
    gaps = np.diff(np.sort(repetition.distinct.to_numpy(np.int64)))
    step = np.gcd.reduce(gaps)
    few_are_skipped = gaps.mean() < 1.25 * step
    lowest = values.min()
    long_and_alike = lowest >= 1e5 and values.max() < 2 * lowest  # as 2024001, 2024017 ...
    counts_up = few_are_skipped or long_and_alike or values.is_monotonic_increasing
    if repetition.unique:
        return counts_up
    if repetition.even and counts_up:
        return True
    return long_and_alike and repetition.in_runs
