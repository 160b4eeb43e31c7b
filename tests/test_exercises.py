"""The practice problems against plain arithmetic."""

import numpy as np
import oracle
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeRegressor

from cartlib import practice


@pytest.mark.parametrize("seed", range(8))
def test_practice_problems(seed):
    split, gain, link = (
        practice(kind, seed) for kind in ("best_split", "information_gain", "weakest_link")
    )
    x, y = split.data["x"], split.data["y"].to_numpy()
    *_, left = oracle.best_split(x.to_frame(), y, np.ones(6), "squared_error")
    assert split.answer == (x[left].max() + x[~left].min()) / 2
    assert gain.answer == pytest.approx(mutual_info_score(*gain.data.T.to_numpy()) / np.log(2))
    path = DecisionTreeRegressor(max_leaf_nodes=4).cost_complexity_pruning_path(
        link.data[["x"]], link.data["y"]
    )
    assert link.answer == pytest.approx(8 * path.ccp_alphas[1])
    assert "base 2" in gain.check(gain.answer * np.log(2))
    for problem in (split, gain, link):
        assert problem.check(float(problem.solution().split("**")[1])) == "Correct."
    assert (
        repr(practice("best_split", seed)) == repr(split) != repr(practice("best_split", seed + 1))
    )
