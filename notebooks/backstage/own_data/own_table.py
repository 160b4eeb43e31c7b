"""Lecture 11's guesses about a reader's table, each printed with the setting that overrules it."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

import cartlib
from cartlib.inputs.text_checks import plain

KINDS = ("classes", "quantity", "long tail")
PERIODS = 20  # neighbouring dates err together, so they are not units of their own
SUBJECT = re.compile(
    "(subject|patient|participant|person|user|customer|client|student|name"
    "|환자|고객|회원|학생|피험자|대상자|참가자|이름|성명|학번)"
    "[ _#-]*(id|no|number|code|name|번호|명)?"
)
REASONS = {
    "identifier": "seems to be an identifier. If it is a real feature, put it in KEEP.",
    "numbers as text": "mixes numbers and text. To use it as a category, put it in KEEP.",
    "dates as text": "holds dates that could not all be read. Mend them in the file, or put the "
    'odd ones in OPTIONS, as {"na_values": ["soon"]}.',
}


def named(setting: str, given: Any, options: Iterable[Any]) -> list[Any]:
    """The columns or classes that a setting names, however it spells their case and spacing."""
    known = {plain(option): option for option in options}
    given = list(given) if isinstance(given, list | tuple | set | dict) else [given] * bool(given)
    if unknown := [name for name in given if plain(name) not in known]:
        raise ValueError(f"{setting} names {unknown[0]!r}, which is not among {[*known.values()]}.")
    return [known[plain(name)] for name in given]


def mended(table: pd.DataFrame, path: str, options: dict[str, Any], keep: Any) -> pd.DataFrame:
    """The table with words among numbers read as missing, and with spellings merged."""
    report = cartlib.screen_columns(table).drop(named("KEEP", keep, table))
    faulty, target = report.groupby("problem").groups, table.columns[-1]
    words = {
        name: [cell for cell in table[name].dropna().unique() if not any(map(str.isdigit, cell))]
        for name in faulty.get("numbers as text", [])
    }
    if words := {name: cells for name, cells in words.items() if cells}:
        table = pd.concat(
            cartlib.read_table(path, target, **{"na_values": words} | options), axis=1
        )
        print("Read as missing:", words)
    for name in faulty.get("spelling", []):
        table = table.assign(**{name: table[name].map(plain, na_action="ignore")})
        print(f"Spellings merged in {name!r}. To keep them apart, put it in KEEP.")
    return table


def names_subjects(name: Any, codes: pd.DataFrame, column: pd.Series) -> bool:
    """Whether a recurring column that is not flagged looks like a subject's name or number.

    It needs two signs: another column that stays the same within each of its values; rows that
    stand together; or text with few rows to a value. With under twenty values, as months have, one
    sign must be the target, which is the last of `codes`.
    """
    n_values, text = column.nunique(), not pd.api.types.is_numeric_dtype(column)
    if n_values < 10 or len(column) < 1.2 * n_values or column.dtype.kind in "Mm":
        return False
    if not text and (column.dropna() % 1).any():
        return False
    rows = codes[column.notna()].nsmallest(2000, name)
    same, by_chance = (part.diff() == 0 for part in (rows, rows.sample(frac=1, random_state=0)))
    fixed = (same[same[name]].all() & ((1 - by_chance.mean()) * same[name].sum() > 10)).drop(name)
    in_runs = (codes[name].diff() != 0).sum() <= n_values + 1
    signs = fixed.sum() + in_runs + (text and len(column) <= 20 * n_values)
    return signs >= 2 and (n_values >= 20 or fixed.iloc[-1])


def guess_subject(table: pd.DataFrame, identifiers: list[Any], others: list[Any]) -> Any:
    recurring = [name for name in identifiers if table[name].dropna().duplicated().any()]
    codes = table.apply(lambda column: column.factorize()[0])
    recurring += [name for name in others if names_subjects(name, codes, table[name])]
    return min(recurring, key=lambda name: table[name].nunique(), default=None)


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
        dates = table[time].rank(method="dense", na_option="top").to_numpy(int) - 1
        return dates * min(PERIODS, dates.max() + 1) // (dates.max() + 1)
    if group is None:
        print("The rows are taken as independent. If several share a subject, set GROUP.")
        return np.arange(len(table))
    units, subjects = table[group].factorize()
    print(
        f"The rows belong to {len(subjects):,} subjects, named by {group!r}, who are held out "
        "whole. If the rows are independent, set GROUP = False."
    )
    return np.where(units < 0, len(subjects) - 1 + (units < 0).cumsum(), units)


def with_cycles(table: pd.DataFrame, name: Any) -> pd.DataFrame:
    dates = table[name].dt
    return table.assign(**{f"month of {name}": dates.month, f"weekday of {name}": dates.day_name()})


def sort_out(
    table: pd.DataFrame, target: Any, keep: Any, drop: Any, categories: Any, group: Any, time: Any
) -> tuple[pd.DataFrame, pd.Series, np.ndarray, pd.DataFrame]:
    """The features, target and unit of the rows that have a target; and the other rows."""
    features = table.columns.drop(target)
    categories, drop = named("CATEGORIES", categories, features), named("DROP", drop, features)
    (time,), given = named("TIME", time, features) or [None], named("GROUP", group, features)
    keep = named("KEEP", keep, table) + categories + [time] * (time is not None)
    table = table[[*features, target]].astype(dict.fromkeys(categories, "category"))
    unlabelled, table = table[table[target].isna()], table[table[target].notna()]

    problems = cartlib.screen_columns(table[features])["problem"].drop(keep)
    for name in problems.index:
        if SUBJECT.fullmatch(plain(name)) and table[name].nunique() >= 10:
            problems[name] = "identifier"
    identifiers = [*problems.index[problems == "identifier"]]
    if group is None:
        group = guess_subject(table, identifiers, [*problems.index])
        if group is not None and group not in identifiers and table[group].dtype.kind in "iuf":
            keep.append(group)  # it may be a measurement, and as a number it does no harm
    else:
        group = given[0] if given else None
    unit = units_of(table, group, time)
    if unit.max() < 5:
        raise ValueError(
            f"It takes six rows, subjects or dates to test a tree, not {unit.max() + 1}."
        )

    aside = {name: REASONS[problem] for name, problem in problems.items() if problem in REASONS}
    if group not in (None, *keep):
        aside[group] = "tells the subjects apart. To use it as a feature too, put it in KEEP."
    for name, reason in (aside | dict.fromkeys(drop, "is in DROP.")).items():
        print(f"Set aside: {name!r} {reason}")
    X = table[features.difference([*aside, *drop], sort=False)]
    for name in [name for name in X if X[name].dtype.kind == "M"]:
        X, unlabelled = with_cycles(X, name), with_cycles(unlabelled, name)
        print(f"A tree sees {name!r} only as earlier or later, so we add its month and weekday.")
        if time is None:
            print(f"If the tree is to predict the future, set TIME = {name!r}.")
    if len(unlabelled):
        print(f"Rows set aside for lack of {target}: {len(unlabelled):,}", [*unlabelled.index[:20]])
    checked = dict.fromkeys(X.select_dtypes(["string", "object"]), "category")
    return X.astype(checked), table[target], unit, unlabelled


def kind_of(y: pd.Series, kind: str | None) -> tuple[str, pd.Series]:
    """What sort of target it is, and the target in the type that suits that."""
    if kind not in (None, *KINDS):
        raise ValueError(f"KIND must be None or one of {KINDS}, not {kind!r}.")
    numeric = pd.api.types.is_numeric_dtype(y)
    if kind is None and numeric and (y.nunique() > min(10, len(y) / 2) or (y % 1 != 0).any()):
        kind = "long tail" if y.kurt() > 4 else "quantity"
    if y.nunique() < 2:
        raise ValueError(f"{y.name!r} is the same in every row, so there is nothing to predict.")
    kind = kind or "classes"
    print(f"KIND is {kind!r}.")
    return kind, y.convert_dtypes() if kind == "classes" else y


def squeezed(y: pd.Series) -> tuple[pd.Series, Callable[[Any], Any]]:
    """The target with its values far from the median squeezed, and a function that undoes it."""
    middle = y.median()
    spread = (y - middle).abs().replace(0, np.nan).median()
    return np.arcsinh((y - middle) / spread), lambda z: middle + spread * np.sinh(z)


def predictions(model: Any, X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """A column of numbers, or a probability for each class of `y`, even one the model never saw."""
    if not hasattr(model, "classes_"):
        return pd.DataFrame({"value": model.predict(X)}, X.index)
    shares = pd.DataFrame(model.predict_proba(X), X.index, model.classes_.tolist())
    return shares.reindex(columns=y.value_counts().index.tolist(), fill_value=0.0)
