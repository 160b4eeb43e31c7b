"""`to_sql`, run in SQLite and in DuckDB against `predict`."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from kinds import every_kind

from cartlib import ClassificationTree, ID3Tree, RegressionTree


def in_sqlite(sql, table):
    with closing(sqlite3.connect(":memory:")) as database:
        table.to_sql("t", database, index=False)
        return [row[0] for row in database.execute(f"SELECT {sql} FROM t")]


def in_duckdb(sql, table):
    with duckdb.connect() as database:
        database.register("t", table)
        return [row[0] for row in database.execute(f"SELECT {sql} FROM t").fetchall()]


def agrees(tree, table):
    sql, expected = tree.to_sql(), tree.predict(table).tolist()
    assert in_sqlite(sql, table) == expected
    assert in_duckdb(sql, table) == expected


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("kind", [RegressionTree, ClassificationTree, ID3Tree])
def test_new_rows_of_every_kind_get_the_same_answer(kind, gaps):
    (X, y), (new, _) = every_kind(120, 1, gaps), every_kind(600, 2, 0.2)
    y = y if kind is RegressionTree else pd.qcut(y, 3, labels=False)
    new.loc[::7, "colour"], new.loc[::11, "colour"], new.loc[::13, "colour"] = "pink", "", "NA"
    new["code"] = new["code"].cat.rename_categories({0: 5})
    new["size"] = new["size"].cat.rename_categories({"huge": "vast"})
    agrees(kind().fit(X.drop(columns="wait"), y), new.drop(columns="wait"))


def test_cuts_made_by_hand_and_a_single_leaf():
    X, y = every_kind(200, 0)
    leaf = RegressionTree().fit(X, y).snip(0)
    cuts = [("flag", {True}), ("size", {"huge", "small"}), *((name, np.inf) for name in X)]
    for tree in [leaf, *(leaf.split(X, y, 0, *cut) for cut in cuts)]:
        stored = X.assign(wait=X["wait"].dt.total_seconds())
        assert in_sqlite(tree.to_sql(), stored) == tree.predict(X).tolist()


def test_thresholds_and_means_are_exact_to_the_last_bit():
    rng = np.random.default_rng(0)
    x = np.r_[0.1, 0.2, 1.952681, rng.normal(size=100) * 10.0 ** rng.integers(-200, 200, 100)]
    tree = RegressionTree().fit(x[:, None], np.r_[0.1, 1.952681, rng.normal(size=101)])
    cuts = tree.nodes()["threshold"].dropna().to_numpy()
    agrees(tree, pd.DataFrame({"x0": np.r_[cuts, np.nextafter(cuts, -np.inf)]}))


@pytest.mark.parametrize("cut", ["2024-01-02", "2024-01-02 12:00", "2024-01-02 00:00:00.25"])
def test_dates_however_they_are_stored(cut):
    X = pd.DataFrame({"d": pd.to_datetime(["2024-01-01", "2024-01-03"])})
    tree = RegressionTree().fit(X, [0, 1]).split(X, [0, 1], 0, "d", cut)
    steps = pd.to_timedelta(["-1D", "-1us", "0s", "1us", "1D"])
    near = pd.DataFrame({"d": pd.Timestamp(cut) + steps})
    for table in near, near["d"].dt.date.to_frame(), near.astype("M8[s]"):
        agrees(tree, table)
    assert in_sqlite(tree.to_sql(), near.map(pd.Timestamp.isoformat)) == [0, 0, 1, 1, 1]
    utc = X["d"].dt.tz_localize("UTC").to_frame()
    tree = RegressionTree().fit(utc, [0, 1]).split(utc, [0, 1], 0, "d", cut)
    agrees(tree, near["d"].dt.tz_localize("UTC").to_frame())


@pytest.mark.parametrize(
    "levels",
    [
        ["a'b", 'c"d', "back\\", "'); DROP TABLE t; --", "새\nline", "%s ? :x $1"],
        [0.1, 2, -1e22],
        [1, "two", 2.5],
        [True, False],
    ],
)
def test_names_levels_and_labels_stay_what_they_are(levels):
    name, values = 'x"; DROP TABLE t; --\\', pd.Series(levels * 3)
    X, y = pd.DataFrame({name: values.astype("category")}), values.astype("category")
    for tree in ID3Tree().fit(X, y), ClassificationTree().fit(X, y):
        expected = [str(v) for v in values] if "two" in levels else values.tolist()
        assert in_sqlite(tree.to_sql(), values.to_frame(name)) == expected
        assert in_duckdb(tree.to_sql(), values.to_frame(name)) == expected


def test_other_labels_go_by_their_text():
    X = pd.DataFrame({"x": range(9)})
    tree = ClassificationTree().fit(X, pd.cut(X["x"], 3))
    assert in_duckdb(tree.to_sql(), X) == [str(label) for label in tree.predict(X)]


def test_a_deep_tree_is_flat_and_one_with_too_long_a_rule_is_refused():
    X = pd.DataFrame({"x": range(1100)})
    tree = ClassificationTree().fit(X, X["x"] % 2)
    assert tree.get_depth() > 1000
    agrees(tree, X)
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
    with pytest.raises(ValueError, match=message):
        tree.to_sql()
