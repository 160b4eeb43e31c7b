"""A table with a column of every kind, for the tests of editing, SQL and saving."""

import numpy as np
import pandas as pd

SIZES = ["small", "medium", "large", "huge"]


def every_kind(n, seed, gaps=0.1):
    """X, and a number that depends on each of its columns."""
    rng = np.random.default_rng(seed)
    draws = rng.integers(0, 4, (8, n))
    hours = pd.to_timedelta(draws[4] * 24 + rng.choice([0, 0, 7, 12.5001], n), unit="h")
    X = pd.DataFrame(
        {
            "number": draws[0] / 10 + rng.integers(0, 3, n) / 30,
            "flag": pd.array(draws[1] > 1, "boolean"),
            "colour": np.array(["red", "green", "blue", "it's"])[draws[2]],
            "size": pd.Categorical.from_codes(draws[3], SIZES, ordered=True),
            "day": pd.Timestamp("2024-02-27") + hours,
            "wait": pd.to_timedelta(draws[5], unit="h"),
            "code": pd.Categorical(draws[6] * 10),
            "moment": pd.Timestamp("2024-03-31", tz="UTC") + pd.to_timedelta(draws[7], unit="h"),
        }
    )
    y = np.sin(draws + np.arange(8)[:, None]).sum(axis=0) + rng.normal(0, 0.3, n)
    return X.mask(rng.random(X.shape) < gaps), pd.Series(y, name="outcome")
