"""How each database spells a name or a value, and how it reads a cell.

An expression cannot know the types of the columns that it will meet. So a cell is read by its
text, in a way that no collation, date style or session time zone alters. A cell that cannot be
read comes out as NULL, and the query is stopped unless that cell is a known mark for a gap.
"""

import math
import string
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Any, NamedTuple

import pandas as pd

from ..inputs.text_checks import MISSING

GAPS = sorted({mark.lower() for mark in MISSING} | {"-", "."})  # among numbers, booleans and dates
TRUE = ["true", "t", "1", "1.0"]
FALSE = ["false", "f", "0", "0.0"]

# These patterns have no backslash, which each database would read in its own way.
NUMBER = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$"
DAY = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
CLOCK = "[ T][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?"
DATE = f"^{DAY}({CLOCK})?$"
DATE_WITH_OFFSET = f"^{DAY}{CLOCK}(Z|[-+][0-9:]+)$"
DAY_GLOB = "[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]"

SWAP_ASCII_CASE = str.maketrans(
    string.ascii_lowercase + string.ascii_uppercase,
    string.ascii_uppercase + string.ascii_lowercase,
)


class Reading(NamedTuple):
    """Two expressions for the cells of one column."""

    value: str  # NULL where the cell is missing
    fault: str  # a condition on which the query must stop; empty if there is none


class Check(NamedTuple):
    fault: str
    message: str


def cannot_express(what: str) -> ValueError:
    return ValueError(f"SQL cannot express {what}.")


def quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise cannot_express(f"the text {text!r}")
    return quote + text.replace(quote, quote + quote) + quote


def short_float(value: float) -> str:
    """The exponent keeps it from being a DECIMAL."""
    text = repr(value)
    return text if "e" in text else f"{text}e0"


def exact_float(value: float) -> str:
    """SQLite may misread short digits that lie nearly halfway between two floats."""
    if 0 < abs(value) < 1e-280:
        raise cannot_express(f"a number as small as {value}")
    rounding = abs(Decimal(repr(value)) - Decimal(value))
    if rounding < 0.45 * math.ulp(value):
        return short_float(value)
    return f"{value:.16e}"


def case_of(outcomes: list[tuple[str, str]]) -> str:
    """A CASE of (condition, result) pairs, laid out to stand inside another."""
    lines = [f"    WHEN {condition}\n    THEN {result}" for condition, result in outcomes]
    return "\n".join(["CASE", *lines, "  END"])


def without_zero_offset(text: str) -> str:
    return f"REPLACE(REPLACE(REPLACE({text}, '+00:00', ''), '+00', ''), 'Z', '')"


class Dialect:
    """What the databases share. A `cell` is a column's name, already quoted."""

    always = "1 = 1"
    remedy = ""  # ends the message of a fault
    utc_dates = "dates in UTC"

    # Spelling

    def name(self, name: str) -> str:
        return quoted(name, '"')

    def literal(self, value: Any) -> str:
        if isinstance(value, float):
            return exact_float(value)
        if isinstance(value, int):
            return str(value)
        return self.string(value)

    def string(self, text: str) -> str:
        return quoted(text, "'")

    def strings(self, texts: Iterable[str]) -> str:
        return ", ".join(map(self.string, texts))

    def answer(self, value: Any) -> str:
        return self.literal(value)

    def moment(self, moment: pd.Timestamp) -> str:
        """A threshold for what `read_date` or `read_utc_date` gives."""
        return self.string(moment.tz_localize(None).isoformat(" "))

    def stop_at(self, checks: list[Check]) -> str:
        """A condition that is never true, and raises an error where it finds a fault."""
        raise NotImplementedError

    # Parts of a reading

    def text(self, cell: str) -> str:
        return f"CAST({cell} AS TEXT)"

    def exact_text(self, cell: str) -> str:
        """Text in which case, accents and trailing spaces count."""
        return f'{self.text(cell)} COLLATE "binary"'

    def is_not_text(self, cell: str) -> str:
        raise NotImplementedError

    def is_absent(self, name: str, levels: Collection[Any]) -> str:
        """A test for a column that the table lacks; empty if the database itself objects."""
        return ""

    def number(self, cell: str, single: bool) -> str:
        """A 4-byte float is read as the decimal that it prints, or, if `single`, as it is."""
        raise NotImplementedError

    def date(self, cell: str) -> str:
        raise NotImplementedError

    def utc_date(self, cell: str) -> str:
        raise NotImplementedError

    # Readings

    def is_no_gap(self, cell: str) -> str:
        return f"LOWER(TRIM({self.text(cell)})) NOT IN ({self.strings(GAPS)})"

    def value_or_gap(self, cell: str, value: str) -> Reading:
        return Reading(value=value, fault=f"{value} IS NULL AND {self.is_no_gap(cell)}")

    def read_presence(self, cell: str) -> Reading:
        """Only whether the cell is missing."""
        return Reading(value=f"CASE WHEN {self.is_no_gap(cell)} THEN 1 END", fault="")

    def read_number(self, cell: str, single: bool) -> Reading:
        return self.value_or_gap(cell, self.number(cell, single))

    def read_numeric_level(self, cell: str) -> Reading:
        return self.read_number(cell, single=False)

    def read_boolean(self, cell: str) -> Reading:
        word = f"LOWER(TRIM({self.text(cell)}))"
        true = f"WHEN {word} IN ({self.strings(TRUE)}) THEN 1"
        false = f"WHEN {word} IN ({self.strings(FALSE)}) THEN 0"
        return self.value_or_gap(cell, f"CASE {true} {false} END")

    def read_date(self, cell: str) -> Reading:
        return self.value_or_gap(cell, self.date(cell))

    def read_utc_date(self, cell: str) -> Reading:
        return self.value_or_gap(cell, self.utc_date(cell))


class SQLite(Dialect):
    def name(self, name: str) -> str:
        return quoted(name, "`")  # in double quotes, an absent column's name would be text

    def moment(self, moment: pd.Timestamp) -> str:
        """Dates are compared as text, in which the shortest spelling sorts before the others."""
        clock = moment.time().isoformat().rstrip("0:.")
        return self.string(f"{moment.date()} {clock}".rstrip())

    def stop_at(self, checks: list[Check]) -> str:
        """SQLite has no function to raise an error, but it quotes a JSON path that is wrong."""
        paths = [(check.fault, self.string(f"$ {check.message}")) for check in checks]
        return f"json_extract('0', {case_of(paths)}) IS NOT NULL"

    def is_not_text(self, cell: str) -> str:
        return f"typeof({cell}) <> 'text'"

    def number(self, cell: str, single: bool) -> str:
        """CAST makes 0 of any text, but a comparison converts only text that is a number."""
        return f"CASE WHEN {cell} = CAST({cell} AS NUMERIC) THEN CAST({cell} AS REAL) END"

    def date(self, cell: str) -> str:
        return self.iso_text(self.text(cell))

    def utc_date(self, cell: str) -> str:
        return self.iso_text(without_zero_offset(self.text(cell)))

    def iso_text(self, text: str) -> str:
        starts_well = f"({text} || ' 00:') GLOB '{DAY_GLOB}[ T][0-2][0-9]:*'"
        ends_well = f"LTRIM(SUBSTR({text}, 12), '0123456789:.') = ''"
        has_month = f"SUBSTR({text}, 6, 2) BETWEEN '01' AND '12'"
        is_date = f"{starts_well} AND {has_month} AND {ends_well}"
        return f"CASE WHEN {is_date} THEN REPLACE({text}, 'T', ' ') END"


class DuckDB(Dialect):
    def stop_at(self, checks: list[Check]) -> str:
        errors = [(check.fault, f"error({self.string(check.message)})") for check in checks]
        return case_of(errors)

    def is_not_text(self, cell: str) -> str:
        return f"typeof({cell}) <> 'VARCHAR' AND NOT typeof({cell}) GLOB 'ENUM*'"

    def number(self, cell: str, single: bool) -> str:
        source = cell if single else self.text(cell)
        return f"NULLIF(TRY_CAST({source} AS DOUBLE), 'NaN')"

    def date(self, cell: str) -> str:
        return f"CASE {self.when_naive(cell)} END"

    def utc_date(self, cell: str) -> str:
        text = self.text(cell)
        has_offset = f"regexp_matches({text}, '{DATE_WITH_OFFSET}')"
        in_utc = f"CAST({text} AS TIMESTAMPTZ) AT TIME ZONE 'UTC'"
        return f"CASE {self.when_naive(cell)} WHEN {has_offset} THEN {in_utc} END"

    def when_naive(self, cell: str) -> str:
        text = self.text(cell)
        return f"WHEN regexp_matches({text}, '{DATE}') THEN CAST({text} AS TIMESTAMP)"


class PostgreSQL(Dialect):
    def string(self, text: str) -> str:
        if "\\" in text:  # in an E string, no setting changes what a backslash means
            return "E" + quoted(text.replace("\\", "\\\\"), "'")
        return quoted(text, "'")

    def answer(self, value: Any) -> str:
        if isinstance(value, float):  # even with an exponent, it would be a DECIMAL
            return f"CAST({self.literal(value)} AS FLOAT8)"
        return self.literal(value)

    def stop_at(self, checks: list[Check]) -> str:
        """A message is no boolean, and is quoted in the error that says so."""
        messages = [(check.fault, self.string(check.message)) for check in checks]
        return f"CAST({case_of(messages)} AS BOOLEAN)"

    def exact_text(self, cell: str) -> str:
        return f'{self.text(cell)} COLLATE "C"'

    def is_not_text(self, cell: str) -> str:
        return f"json_typeof(to_json({cell})) <> 'string'"

    def number(self, cell: str, single: bool) -> str:
        source = cell if single else self.text(cell)
        return f"CASE WHEN {self.exact_text(cell)} ~ '{NUMBER}' THEN CAST({source} AS FLOAT8) END"

    def date(self, cell: str) -> str:
        return f"CASE {self.when_naive(cell)} END"

    def utc_date(self, cell: str) -> str:
        text = self.iso_text(cell)
        in_utc = f"CAST({text} AS TIMESTAMPTZ) AT TIME ZONE 'UTC'"
        return f"CASE {self.when_naive(cell)} WHEN {text} ~ '{DATE_WITH_OFFSET}' THEN {in_utc} END"

    def when_naive(self, cell: str) -> str:
        text = self.iso_text(cell)
        return f"WHEN {text} ~ '{DATE}' THEN CAST({text} AS TIMESTAMP)"

    def iso_text(self, cell: str) -> str:
        """JSON has the year first, whatever the DateStyle."""
        return f"(to_json({cell}) #>> '{{}}')"


class MySQL(Dialect):
    """MariaDB too."""

    utc_dates = "dates in UTC, with time_zone set to +00:00"

    def name(self, name: str) -> str:
        if max(map(ord, name)) > 0xFFFF:
            raise cannot_express(f"the name {name!r} in MySQL: rename the column")
        return quoted(name, "`")

    def string(self, text: str) -> str:
        """In hexadecimal, text depends neither on sql_mode nor on the client's character set."""
        plain = quoted(text, "'")
        if text.isascii() and text.isprintable() and "\\" not in text:
            return plain
        return f"X'{text.encode().hex()}'"

    def answer(self, value: Any) -> str:
        if isinstance(value, str):
            return f"_utf8mb4 {self.string(value)}"
        return self.literal(value)

    def stop_at(self, checks: list[Check]) -> str:
        """A SELECT cannot raise an error, but a sum that overflows is quoted in one."""
        sums = [f"~0 + LENGTH({self.string(check.message)}) * ({check.fault})" for check in checks]
        return "\n    OR ".join(f"{total} = 0" for total in sums)

    def text(self, cell: str) -> str:
        """Without CONCAT, MariaDB would cast the cell itself, and not its text, to a number."""
        return f"CONCAT(CONVERT({cell} USING utf8mb4))"

    def exact_text(self, cell: str) -> str:
        return f"CAST({self.text(cell)} AS BINARY)"

    def is_not_text(self, cell: str) -> str:
        return f"CHARSET({cell}) = 'binary'"

    def number(self, cell: str, single: bool) -> str:
        """An ENUM counts as its position, so it needs its text. A FLOAT prints only six digits."""
        text = self.text(cell)
        as_it_is = self.is_not_text(cell)
        if not single:
            as_it_is += f" AND CAST({text} AS FLOAT) <> {cell}"
        value = f"IF({as_it_is}, {cell} + 0e0, {text} + 0e0)"
        return f"CASE WHEN {text} REGEXP '{NUMBER}' THEN {value} END"

    def date(self, cell: str) -> str:
        return self.datetime(self.text(cell))

    def utc_date(self, cell: str) -> str:
        return self.datetime(without_zero_offset(self.text(cell)))

    def datetime(self, text: str) -> str:
        return f"CASE WHEN {text} REGEXP '{DATE}' THEN CAST({text} AS DATETIME(6)) END"

    def read_utc_date(self, cell: str) -> Reading:
        """The session's zone shifts a TIMESTAMP but not a DATETIME, and SQL cannot tell which."""
        reading = super().read_utc_date(cell)
        in_utc = f"CONVERT_TZ({reading.value}, @@session.time_zone, '+00:00')"
        is_shifted = f"{self.is_not_text(cell)} AND {in_utc} <> {reading.value}"
        return reading._replace(fault=f"{reading.fault} OR {is_shifted}")


class SQLiteOrDuckDB(SQLite):
    """For no dialect: SQL that both of these run, and that stops where it would need one.

    PostgreSQL and MySQL reject it: the first lacks json_extract, the second CAST AS TEXT, and both
    typeof.
    """

    always = "typeof(1) IS NOT NULL"
    remedy = "; try a dialect"

    def name(self, name: str) -> str:
        return quoted(name, '"')

    def moment(self, moment: pd.Timestamp) -> str:
        if moment.tz is None:
            return super().moment(moment)
        text = moment.tz_localize(None).isoformat(" ")
        shortest = text.rstrip("0") if moment.microsecond else text
        return self.string(f"{shortest}+00:00")

    def is_not_text(self, cell: str) -> str:
        return f"typeof({cell}) NOT IN ('text', 'VARCHAR') AND NOT typeof({cell}) GLOB 'ENUM*'"

    def is_absent(self, name: str, levels: Collection[Any]) -> str:
        """SQLite reads the name of an absent column as text. It ignores the case of names."""
        if name in levels:
            name = name.translate(SWAP_ASCII_CASE)
        cell = self.name(name)
        return f"typeof({cell}) = 'text' AND {self.exact_text(cell)} = {self.string(name)}"

    def read_number(self, cell: str, single: bool) -> Reading:
        is_text = f"typeof({cell}) IN ('text', 'VARCHAR')"
        return Reading(value=cell, fault=f"{is_text} OR {self.is_nan(cell)}")

    def read_numeric_level(self, cell: str) -> Reading:
        """pandas stores a category of numbers in SQLite as text."""
        value = f"CAST({cell} AS DOUBLE)"
        is_no_number = f"typeof({cell}) = 'text' AND {cell} <> {value}"
        return Reading(value=value, fault=f"{is_no_number} OR {self.is_nan(cell)}")

    def is_nan(self, cell: str) -> str:
        return f"LOWER({self.text(cell)}) GLOB '*nan'"

    def utc_date(self, cell: str) -> str:
        has_zone = f"typeof({cell}) = 'TIMESTAMP WITH TIME ZONE'"
        as_in_pandas = f"{self.text(cell)} GLOB '{DAY_GLOB} ??:??:??*+00:00'"
        return f"CASE WHEN {has_zone} OR {as_in_pandas} THEN {cell} END"


DIALECTS = {"sqlite": SQLite(), "duckdb": DuckDB(), "postgresql": PostgreSQL(), "mysql": MySQL()}
