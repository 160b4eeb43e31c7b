"""Find the units that must be held out whole: subjects, stretches of dates, or single rows."""

import re
from typing import Any

import numpy as np
import pandas as pd

from cartlib.inputs.text_checks import plain

PERIODS = 20  # neighbouring dates err together, so they are not units of their own
SUBJECT = re.compile(
    "(subject|patient|participant|person|user|customer|client|student|name"
    "|환자|고객|회원|학생|피험자|대상자|참가자|이름|성명|학번)"
    "[ _#-]*(id|no|number|code|name|번호|명)?"
)


def has_subject_heading(column: pd.Series) -> bool:
    """Whether it is headed like "patient no", and has enough values to be that."""
    return bool(SUBJECT.fullmatch(plain(column.name))) and column.nunique() >= 10


def could_name_subjects(column: pd.Series) -> bool:
    """Whether it holds text or whole numbers, with ten values or more, which recur."""
    n_values = column.nunique()
    holds_times = column.dtype.kind in "Mm"
    if n_values < 10 or len(column) < 1.2 * n_values or holds_times:
        return False
    if pd.api.types.is_numeric_dtype(column):
        fractions = column.dropna() % 1
        return not fractions.any()
    return True


def fixed_within(name: Any, codes: pd.DataFrame) -> pd.Series:
    """For each other column, whether it stays the same within each value of column `name`."""
    rows = codes.nsmallest(2000, name)  # in order of that column, and enough to tell
    same_as_above = rows.diff() == 0
    same_subject = same_as_above[name]
    never_changes = same_as_above[same_subject].all()

    # A column that hardly varies at all would stay the same by chance.
    shuffled = rows.sample(frac=1, random_state=0)
    same_by_chance = shuffled.diff() == 0
    changes_expected = (1 - same_by_chance.mean()) * same_subject.sum()
    fixed = never_changes & (changes_expected > 10)
    return fixed.drop(name)


def names_subjects(name: Any, codes: pd.DataFrame, column: pd.Series) -> bool:
    """Whether a recurring column that is not flagged looks like a subject's name or number.

    It needs two signs: another column that stays the same within each of its values; rows that
    stand together; or text with few rows to a value. With under twenty values, as months have, one
    sign must be the target, which is the last of `codes`.
    """
    if not could_name_subjects(column):
        return False
    n_values = column.nunique()
    fixed = fixed_within(name, codes[column.notna()])
    n_signs = fixed.sum()

    n_runs = (codes[name].diff() != 0).sum()
    if n_runs <= n_values + 1:
        n_signs += 1
    is_text = not pd.api.types.is_numeric_dtype(column)
    if is_text and len(column) <= 20 * n_values:
        n_signs += 1

    target_is_fixed = fixed.iloc[-1]
    return n_signs >= 2 and (n_values >= 20 or target_is_fixed)


def guess_subject(table: pd.DataFrame, identifiers: list[Any], others: list[Any]) -> Any:
    """Of the columns that seem to name subjects, the one with fewest values; or None."""
    recurring = [name for name in identifiers if table[name].dropna().duplicated().any()]
    codes = table.apply(lambda column: column.factorize()[0])  # each value as a whole number
    recurring += [name for name in others if names_subjects(name, codes, table[name])]
    return min(recurring, key=lambda name: table[name].nunique(), default=None)


def periods_of(times: pd.Series) -> np.ndarray:
    """For each row, the number of its period. The periods share the distinct times evenly."""
    rank = times.rank(method="dense", na_option="top").to_numpy(int) - 1
    n_times = rank.max() + 1
    n_periods = min(PERIODS, n_times)
    return rank * n_periods // n_times


def subjects_of(names: pd.Series) -> np.ndarray:
    """For each row, the number of its subject. A row with no name is a subject of its own."""
    units, subjects = names.factorize()
    nameless = units < 0
    units[nameless] = len(subjects) + np.arange(nameless.sum())
    return units


def units_of(table: pd.DataFrame, group: Any, time: Any) -> np.ndarray:
    """For each row, the number of its period, in order, or of its subject, or its own."""
    if time is not None:
        if table[time].dtype.kind not in "iufMm":
            raise ValueError(f"TIME must name a column of dates or numbers, and {time!r} is text.")
        print(
            f"Later values of {time!r} are predicted from earlier ones; a missing one is earliest."
        )
        if group is not None:
            print(f"That tests later rows of the same {group!r}. To test new ones, unset TIME.")
        return periods_of(table[time])
    if group is not None:
        print(
            f"The rows belong to {table[group].nunique():,} subjects, named by {group!r}, who are "
            "held out whole. If the rows are independent, set GROUP = False."
        )
        return subjects_of(table[group])
    print("The rows are taken as independent. If several share a subject, set GROUP.")
    return np.arange(len(table))
