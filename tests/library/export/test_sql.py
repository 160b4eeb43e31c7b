"""`to_sql`, run in SQLite, DuckDB, PostgreSQL and MariaDB against `predict`."""

import csv
import io
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from decimal import Decimal
from unicodedata import normalize

import duckdb
import numpy as np
import pandas as pd
import pytest
from databases import DuckDB, MariaDB, PostgreSQL, SQLite
from kinds import every_kind

import cartlib
from cartlib import ClassificationTree, ID3Tree, RegressionTree

N = 200
TYPES = {
    "number": "FLOAT8",
    "flag": "BOOLEAN",
    "colour": "TEXT",
    "size": "TEXT",
    "day": "TIMESTAMP",
    "wait": "TEXT",
    "code": "INTEGER",
    "moment": "TIMESTAMPTZ",
}
DAYS = pd.date_range("2023-12-20", periods=8, freq="11D")
HOURS = pd.date_range("2024-03-31", periods=8, freq="5h", tz="UTC")


@pytest.fixture(params=[SQLite, DuckDB, PostgreSQL, MariaDB], ids=lambda kind: kind.__name__)
def database(request):
    opened = request.param()
    yield opened
    opened.connection.close()


def only(*kinds):
    names = [kind.__name__ for kind in kinds]
    return pytest.mark.parametrize("database", kinds, ids=names, indirect=True)


def agrees(database, tree, table, needs_dialect=False):
    """With no dialect, SQLite and DuckDB may stop only if `needs_dialect`. The servers must."""
    expected = tree.predict(table).tolist()
    assert database.select(tree.to_sql(database.dialect)) == expected
    is_server = database.dialect in ("postgresql", "mysql")
    try:
        answers = database.select(tree.to_sql())
    except database.error:
        assert is_server or needs_dialect
    else:
        assert not is_server
        assert answers == expected


def stops(database, tree, message):
    with pytest.raises(database.error, match=message):
        database.select(tree.to_sql(database.dialect))
    with pytest.raises(database.error):
        database.select(tree.to_sql())


def column_of(values, dtype=None, name="x"):
    """A table in which these values recur."""
    cells = pd.Series(values, dtype=dtype)
    return cells.iloc[np.arange(N) % len(cells)].reset_index(drop=True).to_frame(name)


def telling_apart(X):
    """A tree with a leaf for each value of the one column, and for its gaps."""
    codes, _ = pd.factorize(X.iloc[:, 0])
    return RegressionTree().fit(X, codes)


@pytest.fixture(scope="module")
def players():
    return cartlib.load_hitters().dropna()


@pytest.fixture(scope="module")
def readme_tree(players):
    tree = RegressionTree(min_samples_leaf=5)
    return tree.fit(players[["Years", "Hits"]], np.log(players["Salary"])).prune(n_leaves=3)


# Whole trees


def test_the_readmes_tree(database, players, readme_tree):
    database.store(players[["Years", "Hits"]], "INTEGER")
    agrees(database, readme_tree, players)


def test_an_ensembles_tree_needs_no_column_of_level_means(database):
    rng = np.random.default_rng(0)
    shop = rng.integers(50, size=2 * N)
    X = pd.DataFrame({"x": rng.choice([*"abc"], 2 * N), "shop": [f"shop {k}" for k in shop]})
    X["shop"] = X["shop"].mask(shop == 0)
    seen = shop < 45
    forest = cartlib.RandomForestRegressor(1, max_depth=5).fit(X[seen], np.sin(shop[seen]))
    assert "mean y by shop" in forest.estimators_[0].to_text()
    database.store(X, "TEXT")
    agrees(database, forest.estimators_[0], X)


@pytest.mark.parametrize(
    "kind, gaps", [(RegressionTree, 0.15), (ClassificationTree, 0), (ID3Tree, 0.15)]
)
def test_new_rows_of_every_kind_get_the_same_answer(database, kind, gaps):
    X, y = every_kind(50, 1, gaps)
    if kind is not RegressionTree:
        y = pd.qcut(y, 3, labels=False)
    tree = kind().fit(X.drop(columns="wait"), y)
    new, _ = every_kind(N, 2, 0.2)
    new.loc[::7, "colour"] = "pink"
    new.loc[::11, "colour"] = ""
    new.loc[::13, "colour"] = "NA"
    new["code"] = new["code"].cat.rename_categories({0: 5})
    new["size"] = new["size"].cat.rename_categories({"huge": "vast"})
    database.store(new, TYPES)
    agrees(database, tree, new)
    database.store(new, "TEXT")
    agrees(database, tree, new, needs_dialect=True)


def test_cuts_made_by_hand_and_a_single_leaf(database):
    X, y = every_kind(N, 0)
    database.store(X, TYPES)
    leaf = RegressionTree().fit(X, y).snip(0)
    agrees(database, leaf, X)
    cuts = [("flag", {True}), ("size", {"huge", "small"})]
    cuts += [(name, np.inf) for name in X if name != "wait"]
    for name, cut in cuts:
        agrees(database, leaf.split(X, y, 0, name, cut), X)


@pytest.mark.parametrize("name", ["number", "day", "wait"])
def test_a_split_on_whether_text_is_a_gap(database, name):
    X, y = every_kind(N, 0)
    tree = RegressionTree().fit(X, y).split(X, y, 0, name, np.inf)
    database.store(X[[name]].astype(object).fillna("NA"), "TEXT")
    agrees(database, tree, X, needs_dialect=name == "number")


def test_the_answers_can_be_stored_from_a_nested_query(database):
    """MySQL makes an error of any warning when it writes, and SQLite's parser nests little."""
    X, y = every_kind(N, 0)
    X = X.drop(columns="wait")
    tree = RegressionTree(max_leaf_nodes=20).fit(X, y)
    database.store(X.astype(object).fillna(""), "TEXT")
    inner = f"SELECT position_in_t, {tree.to_sql(database.dialect)} AS answer FROM t"
    database.run(f"CREATE TEMPORARY TABLE u AS SELECT * FROM (SELECT * FROM ({inner}) a) b")
    database.run("SELECT answer FROM u ORDER BY position_in_t")
    assert [answer for (answer,) in database.cursor.fetchall()] == tree.predict(X).tolist()


@pytest.mark.parametrize("kind", [RegressionTree, ID3Tree])
def test_frames_handed_over_by_pandas_need_no_dialect(kind):
    X, y = every_kind(N, 1)
    X = X.drop(columns="wait")
    tree = kind(max_depth=5).fit(X, y if kind is RegressionTree else y > 0)
    query = f"SELECT {tree.to_sql()} FROM t"
    expected = [(answer,) for answer in tree.predict(X).tolist()]
    with closing(sqlite3.connect(":memory:")) as connection:
        X.to_sql("t", connection)
        assert connection.execute(query).fetchall() == expected
    with duckdb.connect() as connection:
        connection.register("t", X)
        assert connection.execute(query).fetchall() == expected


@only(SQLite)
def test_a_deep_tree_is_flat(database):
    X = pd.DataFrame({"x": range(1100)})
    tree = ClassificationTree().fit(X, X["x"] % 2)
    assert tree.get_depth() > 1000
    database.store(X, "INTEGER")
    agrees(database, tree, X)


# Imported files


@pytest.mark.parametrize("gap", ["", "NA"])
def test_a_file_imported_by_sqlites_shell(tmp_path, gap):
    if not shutil.which("sqlite3") and "CARTLIB_DATABASES" not in os.environ:
        pytest.skip("the sqlite3 shell is not installed")
    X, y = every_kind(N, 3)
    X = X.drop(columns="wait")
    X.to_csv(tmp_path / "t.csv", index=False, na_rep=gap)
    tree = ClassificationTree().fit(X, pd.qcut(y, 3, labels=["low", "middle", "high"]))

    def shell(expression):
        script = f".import --csv t.csv t\nSELECT {expression} FROM t;\n"
        command = ["sqlite3", "-init", os.devnull, "-bail", "-csv", ":memory:"]
        return subprocess.run(command, input=script, cwd=tmp_path, capture_output=True, text=True)

    rows = csv.reader(io.StringIO(shell(tree.to_sql("sqlite")).stdout))
    assert [answer for (answer,) in rows] == tree.predict(X).tolist()
    assert "try a dialect" in shell(tree.to_sql()).stderr


@only(DuckDB)
def test_yes_and_no_that_duckdb_imports_as_booleans(database):
    X = column_of(["Yes", "No", None])
    database.store(X.map({"Yes": True, "No": False}.get), "BOOLEAN")
    agrees(database, telling_apart(X), X)


@pytest.mark.parametrize(
    "values, dtype, texts",
    [
        ([-1.5, 0, 2, 10], float, ["-1.5", "0", " 2", "1e1"]),
        ([1, 2, 10, 1], "category", ["1", "2.0", "10", "1.0"]),
        ([1, "two", 1, 2.5], "category", ["1", "two", "1.0", "2.5"]),
        ([True, False] * 4, "boolean", ["True", "False", "TRUE", "false", "1", "0", "t", "0.0"]),
        ([True, False] * 2, "category", ["True", "FALSE", "1", "0"]),
        (["2024-01-02", "2024-01-02 09:30"], "M8[us]", ["2024-01-02", "2024-01-02T09:30"]),
    ],
    ids=["numbers", "whole levels", "mixed levels", "booleans", "boolean levels", "dates"],
)
def test_values_and_gaps_stored_as_text(database, values, dtype, texts):
    gaps = [None, "", "NA", "#DIV/0!", "NaN"]
    X = column_of(values + [None] * len(gaps), dtype)
    database.store(column_of(texts + gaps), "TEXT")
    agrees(database, telling_apart(X), X, needs_dialect=True)


@pytest.mark.parametrize(
    "X, good, bad",
    [
        (column_of([0.0, 5.0, None]), "5", ["five", "5 kg", "1,200", "0x10"]),
        (column_of([0, 5], "category"), "5", ["five"]),
        (column_of([True, False]), "1", ["maybe", "2"]),
        (column_of(DAYS), "2024-01-02", ["01/02/2024", "2024-01-02 09:00:00+09:00", "2024-13-01"]),
        (column_of(HOURS), "2024-01-02 00:00:00+00:00", ["soon"]),
    ],
    ids=["numbers", "levels", "booleans", "dates", "dates in UTC"],
)
def test_text_that_cannot_be_read_stops_the_query(database, X, good, bad):
    tree = telling_apart(X)
    for text in bad:
        database.store(pd.DataFrame({"x": [good] * N + [text]}), "TEXT")
        stops(database, tree, "x must be a column of")


def test_text_levels_that_were_stored_as_numbers(database):
    X = column_of(["1", "2", "3+"]).query("x != '3+'")
    database.store(X, "INTEGER")
    agrees(database, telling_apart(column_of(["1", "2", "3+"])), X)
    codes = column_of(["007", "010", "123"])
    database.store(codes, "INTEGER")
    stops(database, telling_apart(codes), "x must be a column of text")


@pytest.mark.parametrize("name", ["x", "1"])
def test_an_absent_column_is_an_error(database, name):
    database.store(column_of([1], name="other"), "INTEGER")
    for values in [1.5, 2.5], ["x", "y"], [True, False], pd.Categorical([1, 2]), DAYS, HOURS:
        stops(database, telling_apart(column_of(values, name=name)), "(?i)column")


# Text


@pytest.mark.parametrize("sql_type", ["LAX TEXT", "PADDED TEXT"])
def test_no_collation_merges_levels(database, sql_type):
    X = column_of(["resume", "résumé", "AA", "Aa", "a", "a ", "😀", "😁", "na", None], "category")
    database.store(X, sql_type)
    agrees(database, telling_apart(X), X)


@only(MariaDB)
def test_mysqls_character_sets_and_modes_change_nothing(database):
    X = column_of(["resume", "résumé", "C:\\temp"], "category")
    database.store(X, "TEXT CHARACTER SET latin1")
    database.run("SET NAMES utf8mb3, sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'")
    agrees(database, ClassificationTree().fit(X, X["x"]), X)


def test_decomposed_accents_and_a_level_that_is_the_columns_name(database):
    levels = ["café", "서울", "x", "tea"]
    new = column_of([normalize("NFD", level) for level in levels])
    database.store(new, "TEXT")
    agrees(database, telling_apart(column_of(levels)), new)


@pytest.mark.parametrize(
    "levels, sql_type",
    [
        (["a'b", 'c"d', "`", "C:\\temp", "back\\", "'); DROP TABLE t; --", "새\r\n😀"], "TEXT"),
        (["100%", "%s ? :x $1", "é", "plain"], "TEXT"),
        ([0.1, 2, -1e22], "FLOAT8"),
        ([2**53, 2**53 + 1, 3], "BIGINT"),
        ([1, "two", 2.5], "TEXT"),
        ([True, False], "BOOLEAN"),
    ],
    ids=["quotes", "parameters", "floats", "large integers", "mixed", "booleans"],
)
def test_names_levels_and_labels_stay_what_they_are(database, levels, sql_type):
    name = "é x\"`'; 5% DROP TABLE t; --\\"
    X = column_of(levels, "category", name)
    database.store(X, sql_type)
    expected = [str(label) for label in X[name]] if "two" in levels else X[name].tolist()
    for tree in ID3Tree().fit(X, X[name]), ClassificationTree().fit(X, X[name]):
        assert database.select(tree.to_sql(database.dialect)) == expected
        if database.dialect in ("sqlite", "duckdb"):
            assert database.select(tree.to_sql()) == expected


@only(SQLite, DuckDB, PostgreSQL)
def test_a_name_with_an_emoji_is_refused_only_for_mysql(database):
    X = column_of([1, 2], name="😀")
    tree = telling_apart(X)
    database.store(X, "INTEGER")
    agrees(database, tree, X)
    with pytest.raises(ValueError, match="rename the column"):
        tree.to_sql("mysql")


@pytest.mark.parametrize(
    "X",
    [column_of(["red", "green", "blue", None]), column_of([30, 10, 20, None], "Int64")],
    ids=["text", "numbers"],
)
def test_an_enum(database, X):
    database.store(X, "ENUM")
    agrees(database, telling_apart(X), X, needs_dialect=X["x"].dtype == "Int64")


# Numbers


def test_thresholds_and_means_are_exact_to_the_last_bit(database):
    rng = np.random.default_rng(0)
    x = np.r_[0.1, 0.2, 1.952681, rng.normal(size=50) * 10.0 ** rng.integers(-200, 200, 50)]
    tree = RegressionTree().fit(x[:, None], np.r_[0.1, 1.952681, rng.normal(size=51)])
    cuts = tree.nodes()["threshold"].dropna().to_numpy()
    new = pd.DataFrame({"x0": np.r_[cuts, np.nextafter(cuts, -np.inf)]})
    database.store(new, "FLOAT8")
    agrees(database, tree, new)


@pytest.mark.parametrize(
    "levels, sql_type",
    [
        ([0.1, 0.2, 0.3, 1 / 3, 1234567.0], "FLOAT4"),
        (np.float32([0.1, 0.2, 0.3, 1 / 3]), "FLOAT4"),
        ([0.1, 0.2, 0.3, 2.0], "DECIMAL(9, 3)"),
        ([Decimal("0.10"), Decimal("0.20"), Decimal("2.00")], "DECIMAL(9, 3)"),
        ([0.1, 1.952681, 1 / 3], "TEXT"),
    ],
    ids=["real", "float32", "decimal", "Decimal", "text"],
)
def test_levels_in_columns_of_other_precision(database, levels, sql_type):
    X = column_of(levels, "category")
    database.store(X, sql_type)
    agrees(database, telling_apart(X), X)


@pytest.mark.parametrize("sql_type", ["FLOAT4", "DECIMAL(9, 3)"])
def test_a_value_on_a_threshold_is_the_decimal_that_was_stored(database, sql_type):
    tree = telling_apart(column_of(np.arange(0, 40, 2) / 10))
    new = column_of(np.arange(40) / 10)
    database.store(new, sql_type)
    assert database.select(tree.to_sql(database.dialect)) == tree.predict(new).tolist()


@only(DuckDB, PostgreSQL, MariaDB)
def test_a_tree_fitted_on_float32_reads_a_real_column_as_it_is(database):
    tree = telling_apart(column_of(np.arange(0, 40, 2) / 10, "float32"))
    new = column_of(np.arange(40) / 10, "float32")
    database.store(new, "FLOAT4")
    agrees(database, tree, new)


@only(DuckDB, PostgreSQL)
def test_nan_is_missing(database):
    X = column_of([1.0, 2.0, np.nan])
    database.store(X.astype(object).fillna("NaN"), "FLOAT8")
    agrees(database, telling_apart(X), X, needs_dialect=True)


# Dates


@pytest.mark.parametrize("cut", ["2024-01-10", "2024-01-10 10:00", "2024-01-10 00:00:00.25"])
def test_dates_however_they_are_stored(database, cut):
    steps = pd.to_timedelta(["-1D", "-1us", "0s", "1us", "1D"])
    near = column_of(pd.Timestamp(cut) + steps)
    y = np.arange(N) % 5
    tree = RegressionTree().fit(near, y).split(near, y, 0, "x", cut)
    database.store(near, "TIMESTAMP")
    agrees(database, tree, near)
    database.store(near.map(pd.Timestamp.isoformat), "TEXT")
    agrees(database, tree, near)
    minutes = near["x"].dt.floor("min").to_frame()
    database.store(minutes["x"].dt.strftime("%Y-%m-%d %H:%M").to_frame(), "TEXT")
    agrees(database, tree, minutes)
    days = near["x"].dt.date.to_frame()
    database.store(days, "DATE")
    agrees(database, tree, days)

    utc = near["x"].dt.tz_localize("UTC").to_frame()
    tree = RegressionTree().fit(utc, y).split(utc, y, 0, "x", cut)
    database.store(utc, "TIMESTAMPTZ")
    agrees(database, tree, utc)


@only(PostgreSQL)
@pytest.mark.parametrize(
    "dates, sql_type", [(DAYS, "DATE"), (DAYS, "TIMESTAMP"), (HOURS, "TIMESTAMPTZ")]
)
def test_postgresqls_date_style_changes_nothing(database, dates, sql_type):
    X = column_of(dates)
    database.store(X, sql_type)
    database.run("SET DateStyle = 'SQL, DMY'")
    agrees(database, telling_apart(X), X)


@only(DuckDB, PostgreSQL, MariaDB)
@pytest.mark.parametrize(
    "dates, sql_type", [(HOURS.tz_localize(None), "TIMESTAMP"), (HOURS, "TEXT")]
)
def test_the_sessions_zone_does_not_shift_dates(database, dates, sql_type):
    X = column_of(dates)
    database.store(X, sql_type)
    database.set_zone()
    agrees(database, telling_apart(X), X)


@only(DuckDB, PostgreSQL, MariaDB)
def test_a_column_with_a_zone_in_a_session_that_is_not_on_utc(database):
    X = column_of(HOURS)
    database.store(X, "TIMESTAMPTZ")
    database.set_zone()
    if database.dialect == "mysql":
        stops(database, telling_apart(X), "time_zone set to")
    else:
        agrees(database, telling_apart(X), X)
        stops(database, telling_apart(column_of(DAYS)), "no zone")


# Labels and rates


def test_a_rare_classs_rate_tells_apart_leaves_with_one_label(database):
    X = pd.DataFrame({"x": np.repeat([0, 1], 100)})
    y = np.r_[np.arange(100) < 2, np.arange(100) < 40].astype(int)
    tree = ClassificationTree().fit(X, y)
    database.store(X, "INTEGER")
    assert database.select(tree.to_sql(database.dialect)) == [0] * 200
    assert database.select(tree.to_sql(database.dialect, rate_of=1)) == [0.02] * 100 + [0.4] * 100


@pytest.mark.parametrize(
    "labels",
    [["no", "yes"], [0, 1, 2], [False, True], [0.5, 1.5], [1, "two"], DAYS[:2], pd.cut([1, 2], 2)],
    ids=["text", "integers", "booleans", "floats", "mixed", "dates", "intervals"],
)
def test_rate_of_any_class_is_its_column_of_predict_proba(database, labels):
    X = every_kind(N, 0, gaps=0)[0][["colour", "size"]]
    y = column_of(labels, "category")["x"]
    new = every_kind(N, 1)[0][["colour", "size"]].replace("red", "pink")
    database.store(new, "TEXT")
    for tree in ClassificationTree(max_depth=2).fit(X, y), ID3Tree().fit(X[:20], y[:20]):
        for label, shares in zip(tree.classes_, tree.predict_proba(new).T, strict=True):
            assert database.select(tree.to_sql(database.dialect, rate_of=label)) == shares.tolist()


def test_other_labels_go_by_their_text(database):
    X = column_of(range(9))
    tree = ClassificationTree().fit(X, pd.cut(X["x"], 3))
    database.store(X, "INTEGER")
    expected = [str(label) for label in tree.predict(X)]
    assert database.select(tree.to_sql(database.dialect)) == expected


# Refusals


def test_wrong_arguments_are_named(readme_tree):
    with pytest.raises(ValueError, match="dialect must be one of 'sqlite'.*not 'oracle'"):
        readme_tree.to_sql("oracle")
    with pytest.raises(ValueError, match="a regression tree has no classes"):
        readme_tree.to_sql(rate_of=1)
    tree = ID3Tree().fit([[0], [1]], ["No", "Yes"])
    for label in "yes", 1, pd.NA, np.array(["No", "Yes"]):
        with pytest.raises(ValueError, match=r"rate_of must be one of .*\['No', 'Yes'\]"):
            tree.to_sql(rate_of=label)


def test_too_long_a_rule_is_refused():
    with pytest.raises(ValueError, match="prune"):
        RegressionTree().fit(np.eye(460), np.arange(460) ** 20.0).to_sql()


@pytest.mark.parametrize(
    "columns, message",
    [
        ({"x": pd.to_timedelta([1, 2], unit="h")}, "durations"),
        ({"x": pd.date_range("2024", periods=2, tz="Asia/Seoul")}, "time zone"),
        ({"x": pd.cut([1, 2], 2)}, "levels such as"),
        ({"x": pd.Categorical([1, "1"])}, "read alike"),
        ({"x": pd.Categorical(["a\0", "b\0"])}, "the text"),
        ({"x": [0, 1e-300]}, "as small as"),
        ({"x": [0, 1], "X": 0}, "alike but for case"),
        ({"True": [False, True]}, "true, false"),
        ({"": [0, 1]}, "empty"),
    ],
)
def test_what_cannot_be_expressed_is_refused(columns, message):
    tree = RegressionTree().fit(pd.DataFrame(columns), [0, 1])
    for dialect in None, "sqlite", "duckdb", "postgresql", "mysql":
        with pytest.raises(ValueError, match=message):
            tree.to_sql(dialect)
