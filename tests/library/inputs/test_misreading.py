"""Files that invite a silent misreading: each gives the right values, or stops with a remedy."""

import datetime
import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cartlib
from cartlib import read_table

DAY, GAP = pd.Timestamp, None


def values(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.fixture
def file(tmp_path):
    def write(text, name="table.csv"):
        (path := tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture(params=["csv", "xlsx"])
def columns(request, tmp_path):
    """Writes these columns, and a target, in each format."""

    def write(**cells):
        table = pd.DataFrame(cells, dtype=object).assign(y="a")
        path = tmp_path / f"table.{request.param}"
        (table.to_csv if request.param == "csv" else table.to_excel)(path, index=False)
        return path

    return write


DATES = [DAY("2024-01-02"), DAY("2024-01-25"), DAY("2024-03-04")]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2024-01-02", "25/01/2024", "2024-03-04"], DATES),
        ([DATES[0], "25/01/2024", DATES[2]], DATES),
        (["2024. 1. 2.", "2024년 1월 25일", "4 Mar 2024"], DATES),
        (["2020-01", "2020-02", "-"], [DAY("2020-01-01"), DAY("2020-02-01"), GAP]),
        (["9:30", "14:05"], [pd.Timedelta("9h30m"), pd.Timedelta("14h5m")]),
        ([datetime.time(9, 30), "2:05 PM"], [pd.Timedelta("9h30m"), pd.Timedelta("14h5m")]),
        (["₩99,000", "₩1,200,000", "-₩500"], [99_000, 1_200_000, -500]),
        (["1,320,000원", "500원", "0"], [1_320_000, 500, 0]),
        (["12 kg", "7.5 kg", "8kg"], [12, 7.5, 8]),
        (["1 year", "2 years"], [1, 2]),
        (["$1,200.50", "($30.00)"], [1200.5, -30]),
        (["１２", "３．５"], [12, 3.5]),
        (["007", "07", "7"], ["007", "07", "7"]),
        (["02134", "90210"], ["02134", "90210"]),
        (["1st", "2nd", "3rd"], ["1st", "2nd", "3rd"]),
        (["1. Yes", "2. No"], ["1. Yes", "2. No"]),
        (["1. Grade", "2. Grade"], ["1. Grade", "2. Grade"]),
        (["P1", "P2"], ["P1", "P2"]),
        (["oak", "NA", "NULL", "#N/A", "?", "None"], ["oak", GAP, GAP, GAP, GAP, "None"]),
        (["1", "?", "-", "#DIV/0!", "2"], [1, GAP, GAP, GAP, 2]),
        (["-", "+", "-"], ["-", "+", "-"]),
        (["None", "2", "1"], ["None", "2", "1"]),
        ([str(2**53 + 1), "", str(2**53 + 2)], [2**53 + 1, GAP, 2**53 + 2]),
        (["3 Series", "5 Touring"], ["3 Series", "5 Touring"]),
        (["59:30", "1:02:03"], ["59:30", "1:02:03"]),
    ],
    ids=lambda cells: str(cells[0]),
)
def test_one_reading_explains_the_column(columns, cells, expected):
    assert values(read_table(columns(x=cells), "y")[0]["x"]) == expected


@pytest.mark.parametrize(
    ("cells", "message", "remedy", "first"),
    [
        (["24.01.15", "23.12.31"], "date_format", {"date_format": "%y.%m.%d"}, DAY("2024-01-15")),
        (["25/12/75", "1/2/80"], "date_format", {"date_format": "%d/%m/%y"}, DAY("1975-12-25")),
        (["01/02/2024", "2024-03-04"], "dayfirst", {"dayfirst": True}, DAY("2024-02-01")),
        (["2024-25-01", "2024-03-04"], "dtype", {"date_format": "%Y-%d-%m"}, DAY("2024-01-25")),
        (["12%", "0.15"], "mixes units", {"dtype": {"x": str}}, "12%"),
        (["12 kg", "500 g"], "mixes units", {"dtype": {"x": str}}, "12 kg"),
        (["$5", "€5"], "mixes units", {"dtype": {"x": str}}, "$5"),
        (["45,000", "120,500"], "decimal=", {"decimal": "."}, 45_000),
    ],
    ids=str,
)
def test_no_one_reading_does(columns, cells, message, remedy, first):
    path = columns(x=cells, other=["1,2", "2,3"])
    with pytest.raises(ValueError, match=f"'x'.*{message}") as refusal:
        read_table(path, "y")
    assert cells[0] in str(refusal.value)
    assert read_table(path, "y", **remedy)[0]["x"][0] == first


TIMES = pd.date_range("2024-01-01 00:05", periods=120, freq="11min")


@pytest.mark.parametrize("gap", [None, "", "NA"])
@pytest.mark.parametrize("spelling", ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S%p"])
def test_a_long_column_of_times(columns, spelling, gap):
    cells = [time.strftime(spelling).removeprefix("0").lower() for time in TIMES]
    expected = list(TIMES - TIMES.normalize())
    if gap is not None:
        for row in 0, 50, -1:
            cells[row] = gap
            expected[row] = GAP
    X, _ = read_table(columns(x=cells, n=np.arange(120) % 7), "y")
    assert X["x"].dtype.kind == "m"
    assert values(X["x"]) == expected


def test_excels_own_times_and_a_total_beside_them(tmp_path):
    path = tmp_path / "times.xlsx"
    book = openpyxl.Workbook()
    book.active.append(["x", "n"])
    for time in TIMES:
        book.active.append([time.time(), 2])
    book.active.append([None, 2])
    book.save(path)
    assert values(read_table(path)["x"]) == [*(TIMES - TIMES.normalize()), GAP]
    book.active.append([None, 242])
    book.save(path)
    with pytest.raises(ValueError, match="total of 'n'"):
        read_table(path)


def test_conflicting_marks(file):
    path = file("a;b;c;y\n1.234;1.5;1,5;p\n12.000;2.5;2,5;q\n")
    with pytest.raises(ValueError, match="'a'.*'1.234'.*decimal="):
        read_table(path, "y")
    assert read_table(path, "y", decimal=",")[0].iloc[0].tolist() == [1234, 1.5, 1.5]


def test_typed_numbers_stay_as_they_are(tmp_path):
    pd.DataFrame({"x": [1.234, 3.125, "2,5"], "y": 0}).to_excel(path := tmp_path / "t.xlsx")
    assert read_table(path, "y")[0]["x"].tolist() == [1.234, 3.125, 2.5]


def test_placeholders_in_the_target_and_how_to_keep_them(file):
    path = file("x,y\n1,FR\n2,NA\n4,?\n")
    assert values(read_table(path, "y")[1]) == ["FR", GAP, GAP]
    assert values(read_table(path, "y", keep_default_na=False)[1]) == ["FR", "NA", "?"]


BODY = "30,1\n41,0\n52,1\n63,1\n74,0\n"


@pytest.mark.parametrize(
    ("text", "given", "message", "remedy"),
    [
        (
            "age,y\n" + BODY.replace("\n", ",77\n"),
            {},
            "more cells",
            {"header": 0, "names": ["age", "y", "z"]},
        ),
        (
            BODY.replace("\n", ",77\n"),
            {"names": ["age", "y"]},
            "more cells",
            {"names": ["age", "y", "z"]},
        ),
        ("age\ty\n" + BODY.replace(",", " "), {}, "'30 1'.*sep", {"sep": r"\s+"}),
        ("age,y\n" + BODY + "Source: a survey\n", {}, "Source.*skipfooter", {"skipfooter": 1}),
        ("age,y\n" + BODY + "합계,3\n", {}, "합계.*skipfooter", {"skipfooter": 1}),
        ("age,y\n" + BODY + "260,3\n\n", {}, "260.*nrows=5", {"nrows": 5}),
        ("Title\nage,y\nyears,\n" + BODY, {}, r"years.*skiprows=\[0, 2\]", {"skiprows": [0, 2]}),
        ("age,y\n---,---\n" + BODY, {}, r"---.*skiprows=\[1\]", {"skiprows": [1]}),
        (BODY, {}, "no header.*names=", {"names": ["age", "y"]}),
        (
            "age,y,z\n"
            + BODY.replace("\n", ',"a\n', 2).replace("1\n", "1,b\n").replace("0\n", "0,b\n"),
            {},
            "quoting=3",
            {"quoting": 3},
        ),
    ],
    ids=range(10),
)
def test_the_shape_is_checked(file, text, given, message, remedy):
    with pytest.raises(ValueError, match=message):
        read_table(path := file(text), "y", **given)
    X, y = read_table(path, "y", **remedy)
    assert (X["age"].tolist(), y.tolist()) == ([30, 41, 52, 63, 74], [1, 0, 1, 1, 0])


def test_a_case_that_happens_to_be_a_sum_can_be_kept(file):
    path = file("x,y\n" + "".join(f"{x},a\n" for x in (1, 1, 2, 4, 8, 16)))
    assert len(read_table(path, "y", skipfooter=0)[1]) == 6


@pytest.mark.parametrize(
    "options",
    [
        {"sep": None},
        {"engine": "python"},
        {"sep": None, "engine": "python"},
        {"delimiter": ","},
        {"usecols": ["age", "y"]},
        {"converters": {"age": int}},
        {"dtype": {"age": "int32"}},
        {"comment": "#"},
        {"header": 0},
        {"index_col": False},
    ],
    ids=str,
)
def test_pandas_options_work(file, options):
    path = file(gzip.compress(f"age,y\n{BODY}".encode()), "table.csv.gz")
    assert read_table(path, "y", **options)[0]["age"].tolist() == [30, 41, 52, 63, 74]


def test_formats_and_sheets_are_named(file, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["a study"]}).to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame({"x": [1, 2], "y": [3, 4]}).to_excel(book, sheet_name="Data", index=False)
    assert read_table(path, "y", sheet_name=None)[1].tolist() == [3, 4]
    for unreadable, message in [
        (path, r"sheet_name.*\['Notes', 'Data'\]"),
        (file(path.read_bytes()), "Excel workbook"),
        (file("나이,y\n1,2\n".encode("cp949"), "korean.csv"), "cp949"),
        (file("@relation r\n@attribute y real\n@data\n1\n", "r.arff"), "ARFF"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_table(unreadable, "y")


def test_a_file_without_a_target_predicts_as_pandas_frame_does(file):
    tree = cartlib.ClassificationTree().fit(*read_table(file("x,y\np,a\np,a\nq,b\n?,b\n"), "y"))
    path = file("Later cases\nx,other\np,1\n?,2\nq,3\n")
    assert tree.predict(read_table(path)).tolist() == list("abb")
    assert tree.predict(pd.read_csv(path, skiprows=1)).tolist() == list("abb")
    with pytest.raises(ValueError, match="no header.*names="):
        read_table(file(BODY))


def random_file(rng, folder):
    """A clean table, and a file that spells it in some of the ways that people do."""

    def pick(*options):
        return options[rng.integers(len(options))]

    n, mark, sep = pick(3, 8, 40), pick(".", ","), pick(*",;\t|", "Excel")
    clean, spelt = {}, {}

    def number():
        decimals, unit = pick(0, 1, 2, 3, 5), pick("{}", "{}", "${}", "{} kg", "{}%", "{}원")
        x = (rng.normal(size=n) * pick(1, 300, 1e6) + pick(0, 1000)).round(decimals)
        group = pick("", "", " ", "," if mark == "." else "." if sep == ";" else "'")
        marks = str.maketrans({",": group, ".": mark})
        return x, [unit.format(f"{v:,.{decimals}f}".translate(marks)) for v in x]

    def date():
        days = DAY("2021-01-01") + pd.to_timedelta(rng.integers(0, pick(12, 900), n), "D")
        local = pick("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%y-%m-%d", "%d %b %Y", "%Y. %m. %d.")
        forms = pick([local], [local, "%Y-%m-%d"])
        return days, [day.strftime(pick(*forms)) for day in days]

    def word():
        pool = pick(["None", "oak", "a, b", 'say "hi"', "흉통"], ["+", "-"], ["007", "0042"])
        return (words := [pool[i % len(pool)] for i in rng.permutation(n)]), list(words)

    for name in "abcd"[: pick(1, 2, 4)]:
        column, cells = pick(number, number, date, word)()
        gaps = (rng.random(n) < pick(0, 0.2)) & (np.arange(n) > 2)
        clean[name] = pd.Series(column).mask(gaps)
        spelt[name] = np.where(gaps, pick("", "NA", "?", "#N/A", "NULL"), cells)
    clean["y"] = spelt["y"] = pd.Series(rng.choice(["yes", "no"], n))
    table, index = pd.DataFrame(spelt), pick(False, False, True)
    if sep == "Excel":
        table.to_excel(path := folder / "table.xlsx", index=index, startrow=pick(0, 2))
    else:
        text = table.to_csv(sep=sep, index=index, lineterminator=pick("\n", "\r\n"))
        top = pick("", "\ufeff", "A survey\n\n", "\n")
        (path := folder / "table.csv").write_bytes((top + text + pick("", "\n\n")).encode())
    return pd.DataFrame(clean), path


def test_any_spelling_gives_the_clean_table_or_a_refusal(tmp_path):
    refused = 0
    for seed in range(300):
        clean, path = random_file(np.random.default_rng(seed), tmp_path)
        try:
            read = read_table(path) if seed % 3 == 0 else pd.concat(read_table(path, "Y"), axis=1)
        except ValueError as refusal:
            assert "Pass d" in str(refusal) or "date_format" in str(refusal), seed
            refused += 1
        else:
            pd.testing.assert_frame_equal(read, clean, check_dtype=False, obj=f"seed {seed}")
    assert refused < 100
