"""Marking answers."""

import numpy as np

from cartlib.teaching.exercises import Exercise
from tools.lectures import NOTEBOOKS


def test_marking():
    exercise = Exercise(0.38121, {"Nats?": 0.26423})
    marks = [exercise.check(answer) for answer in (0.381, 0.264, 0.385, 0.9, ..., "0.381", np.nan)]
    assert [mark.split()[0] for mark in marks] == [
        "Correct.",
        "Not",
        "Close.",
        "Not",
        "Put",
        "The",
        "Not",
    ]
    assert "Nats?" in marks[1] and Exercise(296).check(297) != "Correct."
    assert Exercise(11.5).check(11.6) != "Correct." and Exercise(845.296).check(845) == "Correct."


def test_either_side_of_a_tie_is_right(monkeypatch):
    monkeypatch.syspath_prepend(NOTEBOOKS)
    from backstage import check

    assert [check("7b", n) == "Correct." for n in (8, 9, 10, 11)] == [False, True, True, False]
