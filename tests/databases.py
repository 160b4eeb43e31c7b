"""The four databases in which `to_sql` is tested. Each connection has one temporary table, `t`.

The two servers are only ever those that `.ci/databases` started, in the folder that
CARTLIB_DATABASES names. Without that variable their tests skip; with it, they must be reachable.
"""

import os
import sqlite3
from pathlib import Path

import duckdb
import pandas as pd
import pg8000.dbapi
import pymysql
import pytest


def login(dialect, title):
    if "CARTLIB_DATABASES" not in os.environ:
        pytest.skip(f"no {title} server was started for the tests; see docs/lectures.md")
    folder = Path(os.environ["CARTLIB_DATABASES"])
    return {
        "host": "127.0.0.1",
        "port": int((folder / f"{dialect}.port").read_text()),
        "user": "cartlib",
        "password": (folder / "password").read_text().strip(),
    }


def as_text(value):
    """A cell as a CSV file would have it. The database converts it to the column's type."""
    return None if pd.isna(value) else str(value)


class Database:
    quote = '"'
    placeholder = "%s"
    type_names = {}  # where they differ from PostgreSQL's

    def run(self, statement, *parameters):
        self.cursor.execute(statement, *parameters)

    def type_name(self, wanted, values):
        if wanted == "ENUM":
            return self.enum(", ".join(f"'{level}'" for level in values.dropna().unique()))
        return self.type_names.get(wanted, wanted)

    def enum(self, levels):
        return f"ENUM({levels})"

    def cell(self, value, wanted):
        if wanted == "BOOLEAN" and not pd.isna(value):
            return str(int(value))
        return as_text(value)

    def store(self, table, types):
        """`types` has an SQL type for each column, or is one type for all."""
        if isinstance(types, str):
            types = dict.fromkeys(table, types)
        self.run("DROP TABLE IF EXISTS t")
        columns = ["position_in_t INTEGER"]
        for name in table:
            escaped = name.replace(self.quote, 2 * self.quote)
            type_name = self.type_name(types[name], table[name])
            columns.append(f"{self.quote}{escaped}{self.quote} {type_name}")
        self.run(f"CREATE TEMPORARY TABLE t ({', '.join(columns)})")
        cells = {name: [self.cell(v, types[name]) for v in table[name].array] for name in table}
        self.insert(list(zip(range(len(table)), *cells.values(), strict=True)))

    def insert(self, rows):
        one_row = f"({', '.join([self.placeholder] * len(rows[0]))})"
        cells = [cell for row in rows for cell in row]
        self.run(f"INSERT INTO t VALUES {', '.join([one_row] * len(rows))}", cells)

    def select(self, expression):
        self.run(f"SELECT {expression} FROM t ORDER BY position_in_t")
        return [answer for (answer,) in self.cursor.fetchall()]


class SQLite(Database):
    dialect = "sqlite"
    error = sqlite3.OperationalError
    placeholder = "?"
    type_names = {"LAX TEXT": "TEXT COLLATE NOCASE", "PADDED TEXT": "TEXT COLLATE RTRIM"}

    def __init__(self):
        self.connection = sqlite3.connect(":memory:")
        self.cursor = self.connection.cursor()

    def enum(self, levels):
        return "TEXT"

    def cell(self, value, wanted):
        if wanted == "FLOAT8" and not pd.isna(value):
            return float(value)  # SQLite may misread the last bit of its text
        return super().cell(value, wanted)


class DuckDB(Database):
    dialect = "duckdb"
    error = duckdb.Error
    type_names = {"LAX TEXT": "TEXT COLLATE NOCASE.NOACCENT", "PADDED TEXT": "TEXT"}

    def __init__(self):
        self.connection = duckdb.connect(config={"threads": 1})
        self.cursor = self.connection

    def insert(self, rows):
        self.connection.register("new_rows", pd.DataFrame(rows, dtype=object))
        self.run("INSERT INTO t SELECT * FROM new_rows")

    def set_zone(self):
        self.run("SET TimeZone = 'Asia/Seoul'")


class PostgreSQL(Database):
    dialect = "postgresql"
    error = pg8000.dbapi.DatabaseError
    type_names = {"LAX TEXT": "TEXT COLLATE pg_temp.lax", "PADDED TEXT": "TEXT"}

    def __init__(self):
        self.connection = pg8000.dbapi.connect(
            database="postgres", **login(self.dialect, "PostgreSQL")
        )
        self.connection.autocommit = True
        self.cursor = self.connection.cursor()
        self.run(
            "CREATE COLLATION pg_temp.lax "
            "(provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
        )

    def enum(self, levels):
        self.run("DROP TYPE IF EXISTS pg_temp.levels")
        self.run(f"CREATE TYPE pg_temp.levels AS ENUM ({levels})")
        return "pg_temp.levels"

    def set_zone(self):
        self.run("SET TimeZone = 'Asia/Seoul'")


class MariaDB(Database):
    dialect = "mysql"
    error = pymysql.DatabaseError
    quote = "`"
    type_names = {
        "LAX TEXT": "TEXT",
        "PADDED TEXT": "TEXT COLLATE utf8mb4_bin",
        "TIMESTAMP": "DATETIME(6)",
        "TIMESTAMPTZ": "TIMESTAMP(6) NULL",
    }

    def __init__(self):
        self.connection = pymysql.connect(database="cartlib", **login(self.dialect, "MariaDB"))
        self.cursor = self.connection.cursor()
        self.run("SET time_zone = '+00:00'")  # the default, where the machine is on UTC

    def cell(self, value, wanted):
        if wanted == "TIMESTAMPTZ" and not pd.isna(value):
            return str(value.tz_localize(None))
        return super().cell(value, wanted)

    def set_zone(self):
        self.run("SET time_zone = '+09:00'")
