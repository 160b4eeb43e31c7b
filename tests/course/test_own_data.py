"""Lecture 11 on tables that it was not written for: each kind with a planted pattern, and none."""

import unicodedata

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.datasets import load_diabetes, load_wine

from cartlib.plots.output import figure_text
from tools.lectures import NOTEBOOKS
from tools.prose import shown_text

FOUND, NOTHING = "The tree beats the constant", "Neither the tree nor the forest beats"


def lecture(path, target, **settings):
    """The lecture, with its settings changed."""
    notebook = nbformat.read(NOTEBOOKS / "11_your_own_data.ipynb", 4)
    (cell,) = [cell for cell in notebook.cells if cell.source.startswith("PATH =")]
    settings |= {"PATH": str(path), "TARGET": target}
    cell.source += "".join(f"\n{name} = {value!r}" for name, value in settings.items())
    return notebook


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the lecture in this process, as far as its verdict. Returns its words and variables."""
    monkeypatch.syspath_prepend(NOTEBOOKS)
    monkeypatch.setattr("cartlib.lecture.setup", lambda: None)

    def run(table, **settings):
        table.to_csv(path := tmp_path / "table.csv", index=False)
        names = {}
        for cell in lecture(path, table.columns[-1], **settings).cells:
            if cell.source.startswith("verdict."):
                words = capsys.readouterr().out + eval(cell.source, names)
                return " ".join(words.split()), names
            if cell.cell_type == "code":
                exec(cell.source, names)

    return run


def noise(rng, n):
    return pd.DataFrame(rng.random((n, 4)).round(4), columns=["x", "a", "b", "c"])


def rare(rng, planted):
    table = noise(rng, 2000)
    chance = np.where(table["x"] > 0.9, 0.38, 0.013) if planted else 0.05
    return table.assign(y=np.where(rng.random(2000) < chance, "fraud", "fine"))


def skewed(rng, planted):
    table = noise(rng, 800)
    log_price = rng.normal(11, 1.5, 800) + planted * (table["x"] > 0.5)
    return table.assign(price=np.exp(log_price).round())


def mostly_zero(rng, planted):
    table = noise(rng, 1500)
    claims = rng.random(1500) < 0.15 + 0.45 * planted * (table["x"] > 0.7)
    return table.assign(claim=(claims * rng.lognormal(7, 1.5, 1500)).round())


def visits(rng, planted, n_subjects=150, most=9):
    """Each subject's features and class hardly change, so a random split would recognise them."""
    people = noise(rng, n_subjects)
    ill = rng.random(n_subjects) < (np.where(people["x"] > 0.5, 0.95, 0.05) if planted else 0.5)
    who = np.repeat(np.arange(n_subjects), rng.integers(most // 3, most, n_subjects))
    table = (people.iloc[who] + rng.normal(0, 0.002, (len(who), 4))).round(4)
    return table.assign(who=[f"P{k:03}" for k in who], y=np.where(ill[who], "ill", "well"))


def long_series(rng, planted):
    """Too many rows to a subject for `screen_columns`, and a number for a name."""
    table = visits(rng, planted, n_subjects=50, most=60)
    return table.assign(who=table["who"].str[1:].astype(int))


def herd(rng, planted):
    """Few subjects, under a heading that gives nothing away."""
    table = visits(rng, planted, n_subjects=19, most=45).rename(columns={"who": "animal"})
    return table.assign(
        animal=table["animal"].str.translate(str.maketrans("0123456789", "abcdefghij"))
    )


def drift(rng):
    table = noise(rng, 1200).assign(day=pd.date_range("2020-01-01", periods=400).repeat(3))
    table["y"] = rng.normal(size=40).repeat(30) + rng.normal(0, 0.3, 1200)
    return table.sample(frac=1, random_state=0)


def korean(rng, planted):
    table = visits(rng, planted).sample(frac=1, random_state=0)
    names = [a + b + c for a in "김이박최정강" for b in "민서지하도" for c in "준연우윤아"]
    table["who"] = [names[int(who[1:])] for who in table["who"]]
    table["y"] = table["y"].map({"ill": "양성", "well": "음성"})
    return table.set_axis(["혈압", "키", "몸무게", "맥박", "내원자", "진단"], axis=1)


@pytest.mark.parametrize("planted", [True, False])
@pytest.mark.parametrize("make", [rare, skewed, mostly_zero, visits, long_series, korean])
def test_the_verdict_is_right_with_only_a_path_and_a_target(run, make, planted):
    table = make(np.random.default_rng(0), planted)
    words, _ = run(table)
    assert (FOUND if planted else NOTHING) in words
    assert (f"first question is about {table.columns[0]!r}" in words) == planted


def test_a_few_subjects_are_held_out_whole(run):
    """The verdict is not asserted: a feature fits so few subjects by luck once in thirty tables."""
    words, names = run(table := herd(np.random.default_rng(0), False))
    assert "19 subjects, named by 'animal'" in words
    for train, test in names["folds"](names["unit"], 4):
        assert {*table["animal"][train]}.isdisjoint(table["animal"][test])


def test_a_category_that_may_be_subjects_gets_a_caution_that_can_be_followed(run):
    table = herd(rng := np.random.default_rng(0), False)
    table["y"] = rng.normal(size=19)[table["animal"].factorize()[0]] + rng.normal(size=len(table))
    table[["x", "a", "b", "c"]] = noise(rng, len(table)).to_numpy()
    assert "set GROUP = 'animal'" in run(table)[0] and NOTHING in run(table, GROUP="animal")[0]


def test_a_weekly_cycle_is_found_in_a_date(run):
    table = noise(rng := np.random.default_rng(0), 400)
    table["day"] = pd.date_range("2020-01-01", periods=400)
    table["sales"] = 80 * (table["day"].dt.weekday > 4) + rng.normal(0, 30, 400)
    words, _ = run(table, TIME="day")
    assert FOUND in words and "about 'weekday of day'" in words


def test_subjects_taken_as_independent_would_have_fooled_it(run):
    assert NOTHING not in run(visits(np.random.default_rng(0), False), GROUP=False)[0]


def test_a_long_tail_is_reported_and_drawn_in_its_own_units(run):
    table = skewed(np.random.default_rng(0), True)
    words, names = run(table)
    miss = float(words.rpartition("misses by ")[2].rstrip(".").replace(",", ""))
    assert miss == pytest.approx((table["price"] - table["price"].median()).abs().mean(), rel=0.05)
    medians = table["price"].groupby(names["tree"].apply(table)).transform("median")
    assert np.median(names["shown"].predict(table) / medians) == pytest.approx(1, abs=0.5)
    assert "typical price" in figure_text(names["figures"].legible(names["shown"], names["y"]))


def test_the_printed_cost_can_be_given_and_finds_the_rare_class(run):
    table = rare(np.random.default_rng(0), True)
    words, names = run(table)
    assert "% fraud" in figure_text(names["figures"].legible(names["tree"], names["y"]))
    cost = eval(words.rpartition("COST = ")[2].rstrip("."))
    words = names["verdict"].in_words(names["test"], names["tree"], cost).replace("\n", " ")
    marked = (table["y"] == "fraud") & (table["x"] > 0.9)
    assert int(words.partition("finds ")[2].split()[0]) == pytest.approx(marked.sum(), rel=0.1)


def test_columns_can_be_kept_dropped_and_made_categories(run):
    table = korean(np.random.default_rng(0), True)
    table.insert(5, "post", table.index % 7)
    decomposed = unicodedata.normalize("NFD", "내원자")
    words, names = run(table, KEEP=[decomposed], DROP="혈압", CATEGORIES=["POST"], GROUP="내원자")
    assert list(names["X"]) == ["키", "몸무게", "맥박", "내원자", "post"] and NOTHING in words
    assert names["X"]["post"].dtype == "category"


def test_a_drift_that_only_looks_like_a_pattern_is_caught_by_time(run):
    words, _ = run(table := drift(np.random.default_rng(0)))
    assert FOUND in words and "TIME = 'day'" in words
    words, names = run(table, TIME="day")
    days = table["day"].to_numpy()
    assert all(days[a].max() < days[b].min() for a, b in names["folds"](names["unit"], 4))
    assert NOTHING in words


def test_time_says_that_it_does_not_hold_out_subjects(run):
    table = visits(rng := np.random.default_rng(0), True, n_subjects=30)
    table.insert(0, "week", rng.integers(52, size=len(table)))
    assert "later rows of the same 'who'" in run(table, TIME="week")[0]


def test_a_measurement_that_settles_the_target_is_not_set_aside_as_a_subject(run):
    table = noise(np.random.default_rng(0), 400).assign(age=np.arange(400) // 8 + 20)
    words, _ = run(table.assign(old=table["age"] > 50))
    assert FOUND in words and "about 'age'" in words


def test_a_leak_is_suspected(run):
    table = rare(np.random.default_rng(0), False)
    table.insert(0, "refunded", table["y"] == "fraud")
    assert "'refunded'. That is almost too good" in run(table)[0]


@pytest.mark.parametrize(
    "setting",
    [{"KEEP": ["z"]}, {"TIME": "who"}, {"KIND": "number"}, {"COST": {"sick": 2}}, {"GROUP": "y"}],
)
def test_a_wrong_setting_is_named(run, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        run(visits(np.random.default_rng(0), True, n_subjects=30), **setting)


def patients(folder):
    table = load_diabetes(as_frame=True, scaled=False).frame
    table.insert(0, "record_id", np.arange(len(table)) * 37 + 90_000)
    table["seen"] = pd.date_range("2020-01-01", periods=len(table))
    table.loc[:11, "target"] = np.nan
    table.to_excel(path := folder / "patients.xlsx", startrow=2)
    return path, "Target", ["aside: 'record_id'", "lack of target: 12", "a quantity", FOUND]


def wines(folder):
    table = load_wine(as_frame=True).frame.rename(columns={"proline": "프롤린"})
    table["grower $"] = table.pop("target").map({0: "$", 1: "$$", 2: "<b>포도"})
    table["bottle"], table["cork"] = [f"B-{k}" for k in table.index], ["Yes", "yes "] * 89
    table.loc[[5, 70, 150], "grower $"] = None, "?", "rare"
    table.to_csv(path := folder / "wines.txt", sep="\t", decimal=",", index=False)
    return path, "GROWER $", ["aside: 'bottle'", "of grower $: 2", "in 'cork'", "4 classes", FOUND]


@pytest.mark.parametrize("make", [patients, wines])
def test_the_whole_lecture_in_a_kernel(make, tmp_path):
    path, target, expected = make(tmp_path)
    NotebookClient(notebook := lecture(path, target)).execute(cwd=str(NOTEBOOKS))
    shown = "\n".join(map(shown_text, notebook.cells))
    assert [text for text in expected if text not in shown] == []
    assert not any(
        out.get("name") == "stderr" for cell in notebook.cells for out in cell.get("outputs", [])
    )
