"""Files as people save them give the clean file's table, or a message with the cause."""

import numpy as np
import pandas as pd
import pytest

import cartlib
from cartlib import read_table


@pytest.fixture
def clean():
    table = cartlib.load_heart()[["Age", "Oldpeak", "Ca", "Thal", "AHD"]].replace("fixed", "None")
    table["Seen"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(303) % 200, "D")
    table["Bill"], table["Insured"] = table["Age"] * 40.5, table["Age"] % 2 == 0
    table.loc[[3, 9], "AHD"] = None
    return table


def csv(table, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def check(path, clean, target="AHD", **options):
    X, y = read_table(path, target, **options)
    pd.testing.assert_frame_equal(X.join(y)[clean.columns], clean, check_dtype=False)
    assert X.shape[1] == clean.shape[1] - 1
    known = y.notna()
    trees = [
        cartlib.ClassificationTree().fit(table[known], y[known])
        for table in (X, clean.drop(columns="AHD"))
    ]
    assert trees[0].to_text() == trees[1].to_text()


SPELLINGS = {
    "plain": csv,
    "semicolons and decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "semicolons and points": lambda t: csv(t, sep=";"),
    "quoted decimal commas": lambda t: csv(t, decimal=","),
    "tabs": lambda t: csv(t, sep="\t"),
    "spaces": lambda t: csv(t).replace(",", " , "),
    "BOM": lambda t: "\ufeff" + csv(t),
    "the header again": lambda t: csv(t[:100]) + csv(t[100:]),
    "CRLF": lambda t: csv(t, lineterminator="\r\n"),
    "empty rows": lambda t: "\n" + csv(t).replace("\n", "\n\n,,,,,,,\n", 5) + ",,,,,,,\n",
    "title": lambda t: "Heart study, 1988\nTarget,AHD\n\n" + csv(t),
    "padded title": lambda t: "sep=;\nAHD;;;;;;;\n" + csv(t, sep=";", decimal=","),
    "row numbers": lambda t: csv(t, index=True),
    "row numbers with no header cell": lambda t: csv(t, index=True, index_label=False),
    "a separator ending each data row": lambda t: (
        csv(t).replace("\n", ",\n").replace(",\n", "\n", 1)
    ),
    "NA among numbers": lambda t: csv(t.assign(Ca=t["Ca"].astype(object).fillna("NA"))),
    "thousands": lambda t: csv(t.assign(Bill=t["Bill"].map("{:,.1f}".format))),
    "currency": lambda t: csv(t.assign(Bill=t["Bill"].map("${:,.2f}".format))),
    "day first": lambda t: csv(t, date_format="%d.%m.%Y"),
    "month first": lambda t: csv(t, date_format="%m/%d/%Y"),
    "month names": lambda t: csv(t, date_format="%d %b %Y"),
    "times": lambda t: csv(t, date_format="%Y-%m-%dT%H:%M:%S"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_csv(spelling, clean, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(SPELLINGS[spelling](clean).encode())
    check(path, clean, " ahd")


@pytest.mark.parametrize(
    "layout", [{"index": False}, {"startrow": 3}, {"startcol": 2, "startrow": 1, "index": False}]
)
def test_excel(layout, clean, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "Table.xlsx") as book:
        clean.to_excel(book, sheet_name="Data", **layout)
        if "startrow" in layout:
            book.sheets["Data"]["A1"] = "Heart study"
    check(path, clean, "ahd")
    check(path, clean, sheet_name="Data")


@pytest.mark.parametrize(
    ("content", "message", "remedy", "first"),
    [
        (
            b"x,y\n01/02/2024,1\n03/04/2024,2\n",
            "'01/02/2024'.*day first or month first.*dayfirst",
            {"dayfirst": True},
            pd.Timestamp("2024-02-01"),
        ),
        ("x,y\ncafé,1\n".encode("cp1252"), "encoding='cp1252'", {"encoding": "cp1252"}, "café"),
        ("x\ty\ncafé\t1\n".encode("utf-16"), "encoding", {"encoding": "utf-16"}, "café"),
        (b"x;y\n1.234;1\n999;2\n", "'1.234'.*decimal=", {"decimal": ","}, 1234),
        (b'x,y\n"1,234",1\n', "'1,234'.*decimal=", {"thousands": ","}, 1234),
        (b"x,z\n1,2\n", r"target 'y'.*\['x', 'z'\]", {"header": 0, "names": ["x", "y"]}, 1),
        (b"x y\n1  2\n", "sep", {"sep": r"\s+"}, 1),
        (b"x,y\n2024-02-31,1\n", "'x' looks like dates", {"dtype": {"x": str}}, "2024-02-31"),
    ],
)
def test_an_unclear_file_names_its_remedy(content, message, remedy, first, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_table(path, "y")
    assert read_table(path, "y", **remedy)[0]["x"][0] == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "No header"),
        ("x,y,y\n1,2,2\n", "named 'y'"),
        ("x,y\n1,2,3\n4,5\n", "more cells"),
        ("x,y\n1,2\n4,5,6\n", "line 3"),
        ("x,y\n13/01/2024,1\n01/13/2024,1\n", "one order"),
    ],
)
def test_a_broken_file_is_refused(content, message, tmp_path):
    (path := tmp_path / "table.csv").write_text(content)
    with pytest.raises(ValueError, match=message):
        read_table(path, "y")


def test_screening_names_the_columns_to_look_at():
    n = np.arange(100)
    X = pd.DataFrame(
        {
            "n": n[::-1],
            "CustomerID": n * 977,
            "paid": n * 977,
            "name": [f"p{k}" for k in n],
            "size": ["?", *(n[1:] / 4)],
            "ok": ["Yes", "yes"] * 50,
            "kind": ["a", None] * 50,
            "Year": n + 1900,
            "patient_id": n // 3,
        }
    )
    report = cartlib.screen_columns(X)
    assert report["problem"].tolist() == [
        "identifier",
        "identifier",
        "",
        "identifier",
        "numbers as text",
        "spelling",
        "",
        "",
        "identifier",
    ]
    assert report.loc["kind", ["kind", "distinct", "missing"]].tolist() == ["text", 1, 50]


@pytest.mark.parametrize("label", [None, False])
def test_a_value_that_spells_the_targets_name_is_not_the_header(label, tmp_path):
    table = pd.DataFrame({"a": [1, 2, 3], "b": [4, 5, 6], "spam": ["ham", "spam", "ham"]})
    table.to_csv(path := tmp_path / "table.csv", index_label=label)
    X, y = read_table(path, "spam")
    pd.testing.assert_frame_equal(X.join(y), table)


def test_a_very_wide_file(tmp_path):
    pd.DataFrame(np.full((2, 8000), 1 / 3)).add_prefix("g").to_csv(path := tmp_path / "wide.csv")
    assert read_table(path, "G7")[0].shape == (2, 7999)
