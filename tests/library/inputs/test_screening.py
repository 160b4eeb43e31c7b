"""Columns that would give a nonsense tree are named, with advice."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import cartlib
from cartlib import RegressionTree


def test_identifiers_are_flagged_by_their_values():
    rng, n = np.random.default_rng(0), np.arange(300)
    flagged = {
        "who": rng.permutation([f"P{k // 5:03}" for k in n]),
        "이름": [chr(0xAC00 + k // 5) * 3 for k in n],
        "번호": 20240000 + np.cumsum(rng.integers(1, 9, 300)),
        "numéro": rng.permutation(n) * 7 + 1000,
        "환자": 500 + n // 5,
    }
    fair = {
        "city": rng.choice([chr(97 + k % 26) * (1 + k // 26) for k in range(40)], 300),
        "나이": rng.integers(20, 80, 300),
        "소득": rng.lognormal(11, 0.5, 300).astype(int),
        "연도": 1960 + n // 5,
    }
    report = cartlib.screen_columns(pd.DataFrame(flagged | fair))
    assert report.index[report["problem"] == "identifier"].tolist() == list(flagged)


def test_advice_says_what_it_would_lose_and_codes_need_none():
    tickets = pd.DataFrame({"t": [str(1000 + k % 60) if k % 4 else "PC 17" for k in range(200)]})
    with pytest.raises(ValueError, match="would lose 50 of its 200 values"):
        RegressionTree().fit(tickets, range(200))
    with pytest.raises(ValueError, match="'1 kg'.*Remove the units"):
        RegressionTree().fit([[f"{1 + k % 30} kg"] for k in range(200)], range(200))
    codes = [[f"{k % 20:05}"] for k in range(200)]
    assert RegressionTree().fit(codes, np.arange(200) % 2).get_n_leaves() == 2


@pytest.mark.parametrize("filler", [0, 0.25])
def test_decimals_among_other_numbers_are_numbers(filler):
    prices = pd.Series([Decimal(k % 8) / 2 if k % 5 else filler for k in range(200)])
    tree = RegressionTree(max_depth=1).fit(prices.to_frame("price"), prices.astype(float) > 2)
    assert tree.nodes()["threshold"][0] == 2.25
