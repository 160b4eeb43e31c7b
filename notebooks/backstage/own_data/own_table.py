"""Lecture 11's guesses about a reader's table, each printed with the setting that overrules it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import cartlib
from cartlib.inputs.text_checks import plain

from .settings import named
from .units import guess_subject, has_subject_heading, units_of

KINDS = ("classes", "quantity", "long tail")
REASONS = {
    "identifier": "seems to be an identifier. If it is a real feature, put it in KEEP.",
    "numbers as text": "mixes numbers and text. To use it as a category, put it in KEEP.",
    "dates as text": "holds dates that could not all be read. Mend them in the file, or put the "
    'odd ones in OPTIONS, as {"na_values": ["soon"]}.',
}


def words_in(column: pd.Series) -> list[str]:
    """The distinct cells that have no digit."""
    cells = column.dropna().unique()
    return [cell for cell in cells if not any(letter.isdigit() for letter in cell)]


def mended(table: pd.DataFrame, path: str, options: dict[str, Any], keep: Any) -> pd.DataFrame:
    """The table with words among numbers read as missing, and with spellings merged."""
    report = cartlib.screen_columns(table)
    problems = report["problem"].drop(named("KEEP", keep, table))

    missing = {}
    for name in problems.index[problems == "numbers as text"]:
        words = words_in(table[name])
        if words:
            missing[name] = words
    if missing:
        target = table.columns[-1]
        all_options = {"na_values": missing} | options
        X, y = cartlib.read_table(path, target, **all_options)
        table = pd.concat([X, y], axis=1)
        print("Read as missing:", missing)

    for name in problems.index[problems == "spelling"]:
        merged = table[name].map(plain, na_action="ignore")
        table = table.assign(**{name: merged})
        print(f"Spellings merged in {name!r}. To keep them apart, put it in KEEP.")
    return table


def sort_out(
    table: pd.DataFrame, target: Any, keep: Any, drop: Any, categories: Any, group: Any, time: Any
) -> tuple[pd.DataFrame, pd.Series, np.ndarray, pd.DataFrame]:
    """The features, target and unit of the rows that have a target; and the other rows."""
    features = table.columns.drop(target)
    categorical = named("CATEGORIES", categories, features)
    dropped = named("DROP", drop, features)
    time_column = named_time(time, features)
    group_columns = named("GROUP", group, features)
    kept = named("KEEP", keep, table) + categorical
    if time_column is not None:
        kept.append(time_column)

    target_last = table[list(features) + [target]]
    typed = target_last.astype(dict.fromkeys(categorical, "category"))
    labelled = typed[typed[target].notna()]
    unlabelled = typed[typed[target].isna()]
    problems = problems_of(labelled[features], kept)

    if group is None:
        identifiers = list(problems.index[problems == "identifier"])
        subject = guess_subject(labelled, identifiers, list(problems.index))
        is_unflagged = subject is not None and subject not in identifiers
        if is_unflagged and labelled[subject].dtype.kind in "iuf":
            kept.append(subject)  # it may be a measurement, and as a number it does no harm
    else:
        subject = group_columns[0] if group_columns else None  # GROUP = False names none

    unit = units_of(labelled, subject, time_column)
    n_units = unit.max() + 1
    if n_units < 6:
        raise ValueError(f"It takes six rows, subjects or dates to test a tree, not {n_units}.")

    aside = set_aside(problems, subject, kept, dropped)
    X = labelled[features.difference(aside, sort=False)]
    X, unlabelled = add_cycles(X, unlabelled, time_column)
    if len(unlabelled):
        first_rows = list(unlabelled.index[:20])
        print(f"Rows set aside for lack of {target}: {len(unlabelled):,}", first_rows)
    return text_as_categories(X), labelled[target], unit, unlabelled


def named_time(time: Any, features: pd.Index) -> Any:
    """The one column that TIME names, or None."""
    columns = named("TIME", time, features)
    if not columns:
        return None
    [column] = columns
    return column


def problems_of(X: pd.DataFrame, kept: list[Any]) -> pd.Series:
    """What is wrong with each column that the reader has not vouched for; "" if nothing is."""
    problems = cartlib.screen_columns(X)["problem"].drop(kept)
    for name in problems.index:
        if has_subject_heading(X[name]):
            problems[name] = "identifier"
    return problems


def set_aside(problems: pd.Series, subject: Any, kept: list[Any], dropped: list[Any]) -> list[Any]:
    """The columns that the tree will not be given. Each is printed with its reason."""
    reasons = {name: REASONS[problem] for name, problem in problems.items() if problem in REASONS}
    if subject is not None and subject not in kept:
        reasons[subject] = "tells the subjects apart. To use it as a feature too, put it in KEEP."
    for name in dropped:
        reasons[name] = "is in DROP."
    for name, reason in reasons.items():
        print(f"Set aside: {name!r} {reason}")
    return list(reasons)


def add_cycles(
    X: pd.DataFrame, unlabelled: pd.DataFrame, time_column: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables, with the month and weekday of each of X's columns of dates."""
    date_columns = [name for name in X if X[name].dtype.kind == "M"]
    for name in date_columns:
        X = with_cycles(X, name)
        unlabelled = with_cycles(unlabelled, name)
        print(f"A tree sees {name!r} only as earlier or later, so we add its month and weekday.")
        if time_column is None:
            print(f"If the tree is to predict the future, set TIME = {name!r}.")
    return X, unlabelled


def with_cycles(table: pd.DataFrame, name: Any) -> pd.DataFrame:
    dates = table[name].dt
    cycles = {f"month of {name}": dates.month, f"weekday of {name}": dates.day_name()}
    return table.assign(**cycles)


def text_as_categories(X: pd.DataFrame) -> pd.DataFrame:
    """`fit` refuses suspect text, but not a category, and these columns have been looked at."""
    text_columns = X.select_dtypes(["string", "object"]).columns
    return X.astype(dict.fromkeys(text_columns, "category"))


def guess_kind(y: pd.Series) -> str:
    if not pd.api.types.is_numeric_dtype(y):
        return "classes"
    has_many_values = y.nunique() > min(10, len(y) / 2)
    if has_many_values or (y % 1 != 0).any():
        return "long tail" if y.kurt() > 4 else "quantity"
    return "classes"


def kind_of(y: pd.Series, kind: str | None) -> tuple[str, pd.Series]:
    """What sort of target it is, and the target in the type that suits that."""
    if kind is None:
        kind = guess_kind(y)
    if kind not in KINDS:
        raise ValueError(f"KIND must be None or one of {KINDS}, not {kind!r}.")
    if y.nunique() < 2:
        raise ValueError(f"{y.name!r} is the same in every row, so there is nothing to predict.")
    print(f"KIND is {kind!r}.")
    if kind == "classes":
        return kind, y.convert_dtypes()  # so that a class read as 1.0 is called 1
    return kind, y


def squeezed(y: pd.Series) -> tuple[pd.Series, Callable[[Any], Any]]:
    """The target with its values far from the median squeezed, and a function that undoes it."""
    middle = y.median()
    distances = (y - middle).abs()
    spread = distances.replace(0, np.nan).median()  # most rows may be at the median itself

    def restore(z: Any) -> Any:
        return middle + spread * np.sinh(z)

    return np.arcsinh((y - middle) / spread), restore


def predictions(model: Any, X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """A column of numbers, or a probability for each class of `y`, even one the model never saw."""
    if not hasattr(model, "classes_"):
        return pd.DataFrame({"value": model.predict(X)}, index=X.index)
    shares = pd.DataFrame(model.predict_proba(X), index=X.index, columns=model.classes_.tolist())
    commonest_first = y.value_counts().index.tolist()
    return shares.reindex(columns=commonest_first, fill_value=0.0)
