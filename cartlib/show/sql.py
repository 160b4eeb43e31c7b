"""A tree as one SQL expression: its exact rules, in words that SQLite and DuckDB read alike."""

import math
import re
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np

from ..inputs.table import Column
from ..inputs.text_checks import MISSING
from .conditions import Branches, Condition
from .model import Model


def require(possible: Any, what: str) -> None:
    if not possible:
        raise ValueError(f"SQL cannot express {what}.")


def literal(value: Any, quote: str = "'") -> str:
    """A float gets an exponent, lest it be a DECIMAL, and digits that SQLite cannot misread."""
    if isinstance(value, float):
        require(not 0 < abs(value) < 1e-280, f"a number as small as {value}")
        close = abs(Decimal(repr(value)) - Decimal(value)) < 0.45 * math.ulp(value)
        return repr(value) + "e0" * ("e" not in repr(value)) if close else f"{value:.16e}"
    require("\0" not in (text := str(value)), f"the text {text!r}")
    return text if isinstance(value, int) else quote + text.replace(quote, 2 * quote) + quote


def of_one_type(values: Any) -> list[Any]:
    """A column of SQL holds booleans, numbers or text. Any other value goes by its text."""
    limits = {int: 2**63, float: math.inf}
    numbers = all(type(v) in limits and abs(v) < limits[type(v)] for v in values)
    typed = [*values] if numbers or {*map(type, values)} == {bool} else [*map(str, values)]
    require(len({*typed}) == len(typed), f"values that read alike, as among {values[:10]}")
    return typed


def comparison(name: str, column: Column, sign: str, value: Any) -> str:
    require(column.kind != "duration", f"the durations in {name}: fit on a number of seconds")
    require(str(column.zone) in ("None", "UTC"), f"the time zone of {name}: fit on UTC")
    if column.kind == "date" and not column.zone:  # as text, the shortest spelling sorts first
        name = f"REPLACE(CAST({name} AS VARCHAR), 'T', ' ')"
        value = re.sub(r" 00:00:00$|(\.\d*?)0+$", r"\1", value.isoformat(" "))
    return f"{name} {sign} {literal(value)}"


def membership(name: str, column: Column, passing: Condition) -> list[str]:
    levels = of_one_type(column.levels)
    if odd := [old for old, new in zip(column.levels, levels, strict=True) if old != new]:
        simple = all(re.fullmatch(r"-?\d{1,9}(\.\d{1,6})?", repr(level)) for level in odd)
        require(simple, f"levels such as {odd[0]!r} in {name}: fit on their text")
        name = f"CAST({name} AS VARCHAR)"
    listed = [levels[k] for k in sorted(passing.levels)]
    if passing.all_but != passing.missing and isinstance(levels[0], str):
        listed += sorted(MISSING.difference(levels))  # as `predict` does, read "NA" as missing
    words = ", ".join(map(literal, listed))
    return [f"{name} {'NOT ' * passing.all_but}IN ({words})"] if listed else []


def tree_sql(model: Model) -> str:
    """Flat, with a WHEN for each rule: SQLite would nest no more than twenty CASEs."""
    names = [model.schema.name(j) for j in range(len(model.schema.columns))]
    clear = {name.lower() for name in names} - {"", "true", "false"}
    require(len(clear) == len(names), "names that are empty, true, false, or alike but for case")

    @cache
    def part(j: int, passing: Condition) -> str:
        name, column = literal(names[j], '"'), model.schema.columns[j]
        tests = membership(name, column, passing) if column.levels else []
        for sign, (cut, _) in (">=", passing.low), ("<", passing.high):
            if math.isfinite(cut) and not passing.no_value:
                tests.append(comparison(name, column, sign, column.decode(cut)))
        if passing.no_value and not tests:
            return f"{name} IS NULL" if passing.missing else "1 = 0"
        test = " AND ".join(tests) or f"{name} IS NOT NULL"
        return f"({test} OR {name} IS NULL)" if passing.missing else test

    rules = dict(Branches(model, exact=True).ends())
    sizes = [*map(len, rules.values())]  # SQLite nests 1,000 ANDs, and slows with the square of all
    require(max(sizes) <= 450 and sum(sizes) <= 100_000, "so large a tree: prune it")
    labels = None if model.classes is None else np.array(of_one_type(model.classes.tolist()), "O")
    answers = model._replace(classes=labels).predictions().tolist()
    tests = {t: " AND ".join(part(*c) for c in known.items()) for t, known in rules.items()}
    lines = [f"  WHEN {test or '1 = 1'} THEN {literal(answers[t])}" for t, test in tests.items()]
    return "\n".join(["CASE", *lines, "END"])
