"""A tree as one SQL expression: a check of each column that it tests, and then its exact rules."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..engine import Array
from ..inputs.parameters import one_of
from ..inputs.schema import Column, Schema
from ..inputs.text_checks import MISSING
from ..model import Model
from . import spellings
from .conditions import Branches, Condition, Known
from .dialects import DIALECTS, Check, Dialect, Reading, SQLiteOrDuckDB, cannot_express

MAX_COLUMNS_IN_RULE = 450  # each may take two ANDs, and SQLite nests 1,000
MAX_CONDITIONS = 100_000  # SQLite slows with their square


class Field(NamedTuple):
    """One of the tree's columns, as the database sees it."""

    name: str
    column: Column
    holds: str  # in words, for the message of a fault
    reading: Reading  # the SQL for its value, and for a cell that cannot be read
    null_if_missing: str  # an SQL expression
    levels: list[list[str]]  # the literals that stand for each level
    gaps: list[str]  # the literals that stand for a missing value


def text_field(name: str, column: Column, dialect: Dialect) -> Field:
    cell = dialect.name(name)
    value = dialect.exact_text(cell)
    levels = spellings.text_spellings(column.levels, name)
    texts = [text for forms in levels for text in forms]
    gaps = sorted(MISSING.difference(texts))  # as `predict` does, read "NA" as missing

    # Stored as a number, the level "007" would pass for a new one, "7".
    fault = ""
    at_risk = [text for text in texts if spellings.may_be_retyped(text)]
    if at_risk and all(isinstance(level, str) for level in column.levels):
        is_unknown = f"{value} NOT IN ({dialect.strings([*at_risk, 'NaN', 'nan'])})"
        fault = f"{dialect.is_not_text(cell)} AND {is_unknown}"

    return Field(
        name=name,
        column=column,
        holds="text",
        reading=Reading(value=value, fault=fault),
        null_if_missing=cell,
        levels=[[dialect.string(text) for text in forms] for forms in levels],
        gaps=[dialect.string(gap) for gap in gaps],
    )


def was_fitted_on_singles(model: Model, j: int) -> bool:
    """Whether the training values beside the cuts are those of 4-byte floats, as 0.10000000149."""
    nodes = model.tree.nodes
    values = nodes["above"][nodes["column"] == j].tolist()
    return any(
        value == spellings.as_single(value) and value != spellings.single_as_printed(value)
        for value in values
    )


def field_of(model: Model, j: int, dialect: Dialect) -> Field:
    name = model.schema.name(j)
    column = model.schema.columns[j]
    cell = dialect.name(name)
    levels = []
    if column.kind == "date" and column.zone:
        holds = dialect.utc_dates
        reading = dialect.read_utc_date(cell)
    elif column.kind == "date":
        holds = "ISO dates with no zone"
        reading = dialect.read_date(cell)
    elif column.kind == "duration":
        holds = "durations"
        reading = dialect.read_presence(cell)  # of their tests, only "is missing" is allowed
    elif not column.levels:
        holds = "numbers"
        reading = dialect.read_number(cell, single=was_fitted_on_singles(model, j))
    elif all(type(level) is bool for level in column.levels):
        holds = "booleans"
        reading = dialect.read_boolean(cell)
        levels = [[str(int(level))] for level in column.levels]
    elif all(map(spellings.fits_a_float, column.levels)):
        holds = "numbers"
        reading = dialect.read_numeric_level(cell)
        levels = spellings.number_spellings(column.levels)
    else:
        return text_field(name, column, dialect)
    return Field(
        name=name,
        column=column,
        holds=holds,
        reading=reading,
        null_if_missing=reading.value,
        levels=levels,
        gaps=[],
    )


def threshold_sql(field: Field, threshold: float, dialect: Dialect) -> str:
    column = field.column
    if column.kind == "duration":
        raise cannot_express(f"the durations in {field.name}: fit on a number of seconds")
    if column.kind != "date":
        return dialect.literal(threshold)
    if str(column.zone) not in ("None", "UTC"):
        raise cannot_express(f"the time zone of {field.name}: fit on UTC")
    return dialect.moment(column.decode(threshold))


def range_tests(field: Field, passing: Condition, dialect: Dialect) -> list[str]:
    if passing.no_value:
        return []
    tests = []
    for sign, cut in (">=", passing.low), ("<", passing.high):
        if math.isfinite(cut.threshold):
            threshold = threshold_sql(field, cut.threshold, dialect)
            tests.append(f"{field.reading.value} {sign} {threshold}")
    return tests


def level_tests(field: Field, passing: Condition) -> list[str]:
    listed = [literal for k in sorted(passing.levels) for literal in field.levels[k]]
    if passing.all_but != passing.missing:  # a gap does not go where a new level would
        listed += field.gaps
    if not listed:
        return []
    operator = "NOT IN" if passing.all_but else "IN"
    return [f"{field.reading.value} {operator} ({', '.join(listed)})"]


def condition_sql(field: Field, passing: Condition, dialect: Dialect) -> str:
    tests = level_tests(field, passing) if field.levels else range_tests(field, passing, dialect)
    is_missing = f"{field.null_if_missing} IS NULL"
    if passing.no_value and not tests:
        return is_missing if passing.missing else "1 = 0"
    test = " AND ".join(tests) or f"{field.null_if_missing} IS NOT NULL"
    return f"({test} OR {is_missing})" if passing.missing else test


def checks_of(fields: Iterable[Field], dialect: Dialect) -> list[Check]:
    """What would make the rules misread a column."""
    checks = []
    for field in fields:
        faults = [field.reading.fault]
        if field.reading.value != dialect.name(field.name):  # a bare name is checked for text
            faults.append(dialect.is_absent(field.name, field.column.levels))
        fault = " OR ".join(filter(None, faults))
        if fault:
            message = f"{field.name} must be a column of {field.holds}{dialect.remedy}"
            checks.append(Check(fault=fault, message=message))
    return checks


def is_sql_number(label: Any) -> bool:
    if type(label) is int:
        return abs(label) < 2**63
    return type(label) is float and math.isfinite(label)


def sql_labels(classes: list[Any]) -> list[Any]:
    """A column of SQL holds booleans, numbers or text. Any other label goes by its text."""
    if all(map(is_sql_number, classes)) or all(type(label) is bool for label in classes):
        return classes
    texts = [str(label) for label in classes]
    spellings.require_distinct(texts, classes)
    return texts


def answers_of(model: Model, rate_of: int | None) -> list[Any]:
    """What each node predicts, or its share of the class at position `rate_of`."""
    if rate_of is not None:
        return model.tree.value[:, rate_of].tolist()
    if model.classes is not None:
        labels = np.array(sql_labels(model.classes.tolist()), object)
        model = model._replace(classes=labels)
    return model.predictions().tolist()


def require_clear_names(model: Model) -> None:
    n_columns = model.schema.n_given
    names = {model.schema.name(j).lower() for j in range(n_columns)}
    if len(names - {"", "true", "false"}) < n_columns:
        raise cannot_express("names that are empty, true, false, or alike but for case")


def require_modest_size(rules: dict[int, Known]) -> None:
    sizes = [len(known) for known in rules.values()]
    if max(sizes) > MAX_COLUMNS_IN_RULE or sum(sizes) > MAX_CONDITIONS:
        raise cannot_express("so large a tree: prune it")


def levels_that_pass(means: Array, passing: Condition) -> Condition:
    """A condition on a category's `LevelMeans.means`, as one on the category itself."""
    passes = (passing.low.threshold <= means) & (means < passing.high.threshold)
    *known_pass, missing_passes, new_passes = passes.tolist()
    unlike_new = [k for k, level_passes in enumerate(known_pass) if level_passes != new_passes]
    return Condition(levels=frozenset(unlike_new), all_but=new_passes, missing=missing_passes)


def in_given_columns(known: Known, schema: Schema) -> Known:
    """The database lacks the columns that an ensemble added."""
    given = {j: passing for j, passing in known.items() if j < schema.n_given}
    for j, added in enumerate(schema.level_means, schema.n_given):
        if j in known:
            so_far = given.get(added.source, Condition())
            given[added.source] = so_far & levels_that_pass(added.means, known[j])
    return given


def dialect_named(name: str | None) -> Dialect:
    if name is None:
        return SQLiteOrDuckDB()
    return DIALECTS[one_of("dialect", name, DIALECTS, " or None")]


def tree_sql(model: Model, dialect_name: str | None, rate_of: int | None) -> str:
    """Flat, with a WHEN for each rule: SQLite would nest no more than twenty CASEs."""
    dialect = dialect_named(dialect_name)
    require_clear_names(model)
    ends = Branches(model, exact=True).ends()
    rules = {node: in_given_columns(known, model.schema) for node, known in ends}
    require_modest_size(rules)
    tested = sorted({j for known in rules.values() for j in known})
    fields = {j: field_of(model, j, dialect) for j in tested}
    answers = answers_of(model, rate_of)

    @cache  # the rules of a branch share its conditions
    def part(j: int, passing: Condition) -> str:
        return condition_sql(fields[j], passing, dialect)

    lines = []
    checks = checks_of(fields.values(), dialect)
    if checks:
        lines.append(f"  WHEN {dialect.stop_at(checks)} THEN NULL")
    for node, known in rules.items():
        parts = [part(j, passing) for j, passing in known.items()]
        test = " AND ".join(parts) or dialect.always
        lines.append(f"  WHEN {test} THEN {dialect.answer(answers[node])}")
    return "\n".join(["CASE", *lines, "END"])
