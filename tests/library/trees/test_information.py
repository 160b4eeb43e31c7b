"""The formulas, against SciPy and scikit-learn; and ID3's choices."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from sklearn.metrics import mutual_info_score

import cartlib
from cartlib import ID3Tree


@pytest.mark.parametrize("seed", range(10))
def test_formulas(seed):
    x, y = np.random.default_rng(seed).integers(0, [[5], [3]], (2, 40))
    counts = np.bincount(y, minlength=4)
    bits, gain = scipy.stats.entropy(counts, base=2), mutual_info_score(x, y) / np.log(2)
    assert cartlib.entropy(counts) == cartlib.entropy(counts / 40) == pytest.approx(bits)
    assert cartlib.gini(counts) == pytest.approx(np.mean(y[:, None] != y))
    assert cartlib.misclassification(counts) == pytest.approx(np.mean(y != counts.argmax()))
    assert cartlib.information_gain(x, y) == pytest.approx(gain)
    assert cartlib.conditional_entropy(x, y) == pytest.approx(bits - gain)
    assert cartlib.gain_ratio(x, y) == pytest.approx(
        gain / scipy.stats.entropy(np.bincount(x), base=2)
    )


@pytest.mark.parametrize("counts", [[], [0, 0], [1, -1], [[1, 2]], [np.nan, 1], ["a", "b"]])
def test_bad_counts(counts):
    with pytest.raises(ValueError, match="count or proportion"):
        cartlib.gini(counts)


def test_a_constant_attribute_has_no_gain_ratio():
    assert cartlib.gain_ratio(["a", "a", "a"], [0, 1, 1]) == 0


@pytest.mark.parametrize("seed", range(5))
def test_huffman_codes_are_prefix_free_and_shortest(seed):
    p = np.random.default_rng(seed).dirichlet(np.ones(5))
    codes = list(cartlib.huffman_code(dict(zip("abcde", p, strict=True))).values())
    assert not any(a.startswith(b) for a, b in permutations(codes, 2))
    lengths = np.array(list(product(range(1, 5), repeat=5)))
    assert p @ [len(code) for code in codes] == pytest.approx(
        (lengths[(2.0**-lengths).sum(axis=1) <= 1] @ p).min()
    )


def test_the_five_ways_to_choose():
    X = cartlib.load_restaurant()
    y = X.pop("WillWait")

    def root(table, **settings):
        tree = ID3Tree(**settings).fit(table, y)
        assert tree.score(table, y) == 1
        return tree.nodes()["feature"][0]

    assert (root(X, criterion="least_values"), root(X, criterion="most_values")) == (
        "Alternate",
        "Type",
    )
    with_id = X.assign(ID=list("abcdefghijkl"))
    assert (root(with_id), root(with_id, criterion="gain_ratio")) == ("ID", "Patrons")
    assert len({root(X, criterion="random", random_state=seed) for seed in range(60)}) == 10


def test_id3_on_100_000_rows():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("pqrs"), (100_000, 6))).assign(x=rng.normal(size=100_000))
    truth = (X[0] == "p") ^ ((X[1] == "q") & (X["x"] > 0.5))
    y = truth ^ (rng.random(100_000) < 0.05)
    tree = ID3Tree().fit(X, y)
    assert tree.score(X, y) == 1
    assert tree.prune(alpha=10).score(X, truth) > 0.999
