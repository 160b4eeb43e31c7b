"""Marking is fair, and the lectures' keys and solutions are right and give nothing away."""

import re
import traceback
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cartlib
from cartlib.teaching.exercises import CLOSE, RIGHT, UNREAD, WRONG, Exercise
from notebooks.backstage import check, practise, reveal, solution
from notebooks.backstage.common import players
from notebooks.backstage.figures.lecture_05 import simulate_films
from notebooks.backstage.keys import maker_of
from tools.lectures import NOTEBOOKS

KEYS = [
    name
    for path in sorted(NOTEBOOKS.glob("backstage/keys/*.py"))
    for name in re.findall(r"def key_(\w+)", path.read_text("utf-8"))
]


@pytest.mark.parametrize(
    ("answer", "right", "not_right"),
    [
        (0.54, ["54%", " 54 % ", ".54", "27/50", "5.4e-1"], [54, 0.5, 0.55, "-0.54"]),
        (4 / 15, ["26.7%", "27%", 0.266, Fraction(4, 15), np.float32(0.27)], [0.26, 0.3]),
        (245 / 6, ["245/6", "245 / 6", 41, 40.8, 40.83], [40, 40.7, 42]),
        (1 / 6, [0.17, np.array([0.167]), pd.Series([1 / 6]), [[1 / 6]]], [0.16, 0.2, 0.172]),
        (-442 / 3, ["−147.3", "-442/3", -150], [147.3]),
        (0.0736, [0.074, 0.977 - 0.904], [0.07, 0.078]),
        (0.00041, [0.00041], [0, 0.0005]),
        (127, [127.0, "127", np.int64(127)], [130, 126, 127.001]),
        (12 - 1e-13, [12], [12.01]),
        (0, [0, "-0"], [0.001]),
    ],
)
def test_ways_of_writing_an_answer(answer, right, not_right):
    exercise = Exercise(answer)
    assert {exercise.check(given) for given in right} == {RIGHT}
    assert {exercise.check(given) for given in not_right} <= {CLOSE, WRONG}


@pytest.mark.parametrize(
    "given", ["", "five", "1/0", "0,5", "1 2", "5%%", [5, 5], [], [[5], 5], np.nan, {5: 5}, len]
)
def test_what_is_not_one_number(given):
    assert Exercise(5).check(given) == UNREAD


def test_any_rounding_is_right_unless_a_slip_shares_it():
    rng = np.random.default_rng(0)
    for _ in range(300):
        answer = round(rng.uniform(1, 10), rng.integers(2, 7)) * 10.0 ** rng.integers(-3, 2)
        slip = answer * (1 + rng.choice([-1, 1]) * 10 ** rng.uniform(-2.5, 0))
        exercise = Exercise(answer, {"Hint.": slip})
        assert (exercise.check(answer), exercise.check(slip)) == (RIGHT, "Not yet. Hint.")
        for digits in range(2, 7) if round(answer, 7) % 1 else ():
            for halves in (ROUND_HALF_UP, ROUND_HALF_EVEN):
                ours = Context(digits, halves).create_decimal(f"{answer:.12g}")
                shared = float(ours) in [float(f"{slip:.{n}g}") for n in range(2, 7)]
                if abs(float(ours) - answer) > 1e-6:
                    assert exercise.check(ours) == (CLOSE if shared else RIGHT)


def test_a_slip_just_beside_the_answer_is_told_from_it():
    marks = [check("9b", given) for given in (1.498, 1.4975, 1.5, 1.504, np.log(4.5))]
    assert marks[:3] == [RIGHT, RIGHT, CLOSE] and all("midpoint" in mark for mark in marks[3:])


def test_a_slip_that_gives_the_answer_costs_nothing():
    assert Exercise(1 / 6, {"Hint.": 1 - 5 / 6}).check(0.17) == RIGHT


def test_working_to_three_decimals_is_right():
    def bits(counts):
        return -sum(n / sum(counts) * np.log2(n / sum(counts)) for n in counts if n)

    for seed in range(60):
        problem = cartlib.practice("information_gain", seed)
        counts = pd.crosstab(problem.data["x"], problem.data["y"]).to_numpy()
        terms = [round(sum(row) / counts.sum() * round(bits(row), 3), 3) for row in counts]
        assert problem.check(round(bits(counts.sum(axis=0)), 3) - sum(terms)) == RIGHT, seed


def test_either_side_of_a_tie_is_right():
    assert [check("7b", n) == RIGHT for n in (8, 9, 10, 11)] == [False, True, True, False]


@pytest.mark.parametrize("name", KEYS)
def test_a_working_ends_at_its_key_and_each_slip_gets_its_hint(name):
    key = maker_of(name)()
    worked = re.findall(r"\*\*(.+?)\*\*", key.working)
    assert {key.check(number) for number in worked} == (set() if key.answer is None else {RIGHT})
    for hint, slip in key.slips.items():
        assert key.check(slip) == f"Not yet. {hint}"


def test_the_keys_that_no_hand_can_work_out():
    (X, y), heart = players(), cartlib.load_heart()
    assert check("3b", len(set(X.query("Years > 4")["Hits"])) - 1) == RIGHT
    assert check("3c", DecisionTreeRegressor(min_samples_leaf=40).fit(X, y).get_n_leaves()) == RIGHT
    assert (
        check("9c", heart.eval("(ChestPain == 'asymptomatic') == (AHD == 'Yes')").mean()) == RIGHT
    )
    heart = pd.get_dummies(heart.dropna())
    ill = heart.pop("AHD_Yes") & ~heart.pop("AHD_No")
    tree = DecisionTreeClassifier(max_leaf_nodes=6, random_state=0).fit(heart, ill)
    assert check("8b", tree.predict(heart[ill]).mean()) == RIGHT


def test_the_key_with_an_impurity_of_its_own():
    def loss(labels):
        return len(labels) * (
            1 - (np.bincount(labels) / len(labels)) ** 3 @ np.ones(max(labels) + 1)
        )

    def offer(rows):
        cuts = [x[rows] < s for x in films.to_numpy().T for s in np.unique(x[rows])[1:]]
        left = min(cuts, key=lambda left: loss(y[rows[left]]) + loss(y[rows[~left]]))
        return loss(y[rows]) - loss(y[rows[left]]) - loss(y[rows[~left]]), rows[left], rows[~left]

    films, outcome = simulate_films(n=240, seed=0)
    y, leaves = pd.factorize(outcome)[0], [np.arange(240)]
    while len(leaves) < 6:
        leaves.sort(key=lambda rows: offer(rows)[0])
        leaves += offer(leaves.pop())[1:]
    assert check("5e", sum(len(rows) - np.bincount(y[rows]).max() for rows in leaves)) == RIGHT


def test_a_box_shows_no_answer_and_no_hint():
    for box in (check("3a"), check("3a", ...)):
        assert not re.search(r"40\.8|RSS", str(box.data))


def test_a_solution_takes_nothing_from_the_notebook():
    assert solution("3a", 99).data == solution("3a").data
    assert "40.833" in solution("3a").data["text/html"].partition("</summary>")[2]


def test_a_key_that_fails_shows_none_of_its_lines(monkeypatch):
    monkeypatch.setattr(cartlib.RegressionTree, "fit", None)
    for call in (check, solution):
        with pytest.raises(RuntimeError, match="The key to 3a failed") as caught:
            call("3a")
        assert "lecture_03" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("name", ["3z", "99a", "", "../3a", 3])
def test_an_exercise_that_does_not_exist(name):
    with pytest.raises(KeyError, match="no key"):
        check(name, 1)


@pytest.mark.parametrize("seed", [0, 45, "s1234"])
def test_a_practice_problems_solution_follows_its_seed(seed):
    problem = cartlib.practice("information_gain", seed)
    shown = practise("6d", "information_gain", seed).data
    assert shown["text/plain"] == problem.question
    assert reveal("6d", problem.solution()).data["text/html"] in shown["text/html"]


def test_a_readers_text_stays_text_in_a_fold():
    page = reveal("11c", "<b>", pd.Series(["<b>"], name="<b>")).data["text/html"]
    assert "<b>" not in page and page.count("&lt;b&gt;") == 3
