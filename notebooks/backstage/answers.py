"""The key to each exercise, with the usual slips. Reading on spoils them."""

import math
from html import escape
from itertools import permutations
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import cartlib
from cartlib import ClassificationTree, ID3Tree, RegressionTree, entropy, gini
from cartlib.estimators.trees import TreeEstimator
from cartlib.lecture import Output, short
from cartlib.show.describe import Text
from cartlib.show.plots.style import bundle
from cartlib.teaching.exercises import Exercise
from cartlib.teaching.problems import Markdown

from .common import players, split_off
from .lecture_05 import simulate_films

WEIGHT = "Weight each child by its share of the rows."
NATS = "That is in nats. For bits, take logarithms to base 2."


def stump_gain(x: list[float], y: list[float]) -> pd.Series:
    return RegressionTree(max_depth=1).fit(np.c_[x], y).nodes().loc[0]


def key(name: str) -> Exercise:
    X, y = players()
    three = RegressionTree(max_leaf_nodes=3).fit(X, y)
    heart = split_off(cartlib.load_heart(), "AHD")
    days, play = split_off(cartlib.load_play_tennis(), "PlayTennis")
    match name:
        case "1a":
            leaf, other = three.predict([[7, 150], [7, 100]])
            slips = {
                "That is the leaf's value. Undo the logarithm.": leaf,
                "The logarithm is natural, not to base 10.": 10**leaf,
                "Check the second test: 150 hits goes right.": math.exp(other),
            }
            return Exercise(math.exp(leaf), slips)
        case "1b":
            return Exercise(np.average([10, 20], weights=[30, 10]), {WEIGHT: 15})
        case "1c":
            return Exercise(
                2**4, {"Each level doubles the leaves.": 8, "That counts all the nodes.": 31}
            )
        case "2a":
            rss = 4 * np.var([2, 3, 7, 8])
            return Exercise(
                rss,
                {
                    "That is the variance; RSS is not divided by n.": rss / 4,
                    "That is the mean; now add up the squared residuals.": 5,
                },
            )
        case "2b":
            return Exercise(
                90 * 0.5**2,
                {"The excess counts once for each row.": 0.25, "Square the distance.": 45},
            )
        case "2c":
            fit = RegressionTree().fit([[0]] * 3, [1, 2, 6], sample_weight=[1, 1, 2])
            return Exercise(
                fit.predict([[0]])[0],
                {
                    "Use the weights.": 3,
                    "Divide by the total weight, not by the number of rows.": 5,
                },
            )
        case "3a":
            root = stump_gain([1, 2, 3, 4, 5], [1, 2, 6, 7, 9])
            return Exercise(
                root["gain"],
                {
                    "That is the RSS that remains. Subtract it from the parent's.": root["risk"]
                    - root["gain"],
                    "That is the threshold; what does it gain?": root["threshold"],
                    WEIGHT: 9.2 - 0.25 - 14 / 9,
                },
            )
        case "3b":
            return Exercise(
                X["Hits"].nunique() - 1,
                {
                    "Thresholds lie between the values.": X["Hits"].nunique(),
                    "Equal values cannot be separated.": len(X) - 1,
                },
            )
        case "3c":
            return Exercise(RegressionTree(min_samples_leaf=40).fit(X, y).get_n_leaves())
        case "3e":
            six = np.array([0, 1, 100, 102, 120, 122])
            slips = {
                "S adds up the residuals, not the targets.": six[:2].sum(),
                "That is the gain. S is printed before it.": stump_gain(range(6), six)["gain"],
            }
            return Exercise((six - six.mean())[:2].sum(), slips)
        case "4a":
            return Exercise(
                (60 - 24) / 3,
                {
                    "Divide by the leaves lost, one fewer than the branch has.": 9,
                    "Divide by the number of leaves lost.": 36,
                },
            )
        case "4b":
            path = RegressionTree().fit(np.c_[1:5], [0, 8, 8, 1]).pruning_path()
            return Exercise(
                path["alpha"][1],
                {
                    "That merges only the sibling leaves. Is the root a weaker link?": stump_gain(
                        [2, 3, 4], [8, 8, 1]
                    )["gain"]
                },
            )
        case "4c":
            return Exercise(RegressionTree(min_samples_leaf=5, alpha=3.6).fit(X, y).get_n_leaves())
        case "5a":
            return Exercise(
                gini([6, 3, 1]),
                {
                    "Subtract the sum of squares from 1.": 1 - gini([6, 3, 1]),
                    "That is the error rate.": 0.4,
                },
            )
        case "5b":
            parent, left, right = gini([8, 4]), gini([7, 1]), gini([1, 3])
            after = (8 * left + 4 * right) / 12
            return Exercise(
                parent - after,
                {
                    WEIGHT: parent - (left + right) / 2,
                    "That is what remains. Subtract it from the parent's.": after,
                    "That is the gain; divide it by the 12 rows.": 12 * (parent - after),
                },
            )
        case "5c":
            return Exercise(
                2 / 12 + 0.05 * 2,
                {
                    "R(T) is a share of the rows here, not a count.": 2.1,
                    "Add the price of the leaves.": 2 / 12,
                },
            )
        case "5e":
            films, outcome = simulate_films(n=240, seed=0)
            cubes = ClassificationTree(criterion=lambda p: 1 - (p**3).sum(), max_leaf_nodes=4)
            return Exercise((cubes.fit(films, outcome).predict(films) != outcome).sum())
        case "6a":
            return Exercise(entropy([2, 1, 1]), {NATS: entropy([2, 1, 1]) * math.log(2)})
        case "6b":
            sunny = days["Outlook"] == "Sunny"
            gain = cartlib.information_gain(days["Temperature"][sunny], play[sunny])
            slips = {
                NATS: gain * math.log(2),
                WEIGHT: entropy([2, 3]) - 1 / 3,
                "Start from the entropy of the sunny days, not of all 14.": entropy([9, 5]) - 0.4,
            }
            return Exercise(gain, slips)
        case "6c":
            visits, wait = split_off(cartlib.load_restaurant(), "WillWait")
            return Exercise(
                cartlib.gain_ratio(visits["Patrons"], wait),
                {
                    "That is the gain. Divide it by H(Patrons).": cartlib.information_gain(
                        visits["Patrons"], wait
                    )
                },
            )
        case "7a":
            rain = days["Outlook"] == "Rain"
            gain = cartlib.information_gain(days["Humidity"][rain], play[rain])
            return Exercise(
                gain,
                {
                    NATS: gain * math.log(2),
                    "Use the rainy days only.": cartlib.information_gain(days["Humidity"], play),
                    WEIGHT: entropy([3, 2]) - (1 + entropy([2, 1])) / 2,
                },
            )
        case "7b":
            orders = permutations(days.columns.drop("Outlook"))  # a tie goes to the first column
            first, *others = (
                ID3Tree().fit(days[[*order]], play).get_n_leaves() for order in orders
            )
            exercise = Exercise(first)
            exercise.also = others
            return exercise
        case "7c":
            bits = np.indices([2] * 5).reshape(5, -1).T
            return Exercise(
                ID3Tree().fit(bits, bits.all(axis=1)).get_n_leaves(),
                {"Unlike parity, one 0 settles it.": 32},
            )
        case "8a":
            return Exercise(
                2**7 - 1,
                {
                    "Swapping the sides gives the same split.": 2**8 - 2,
                    "Both sides must hold a level.": 2**7,
                    "That is how many need trying. How many exist?": 7,
                },
            )
        case "8b":
            complete = heart[0].dropna()
            six = (
                ClassificationTree(alpha=0)
                .fit(complete, heart[1][complete.index])
                .prune(n_leaves=6)
            )
            found = six.predict(complete)[heart[1][complete.index] == "Yes"] == "Yes"
            return Exercise(
                found.mean(),
                {
                    "That is the accuracy. Count only the patients with disease.": six.score(
                        complete, heart[1][complete.index]
                    )
                },
            )
        case "8c":
            return Exercise(
                1 / (1 + 4),
                {
                    "That would make a false alarm the dearer mistake.": 0.8,
                    "Compare 4p with 1 - p.": 0.25,
                },
            )
        case "9a":
            return Exercise(
                RegressionTree().fit(np.c_[0:11], 3 * np.arange(11)).predict([[100]])[0],
                {"That is the truth. What does the last leaf hold?": 300},
            )
        case "9b":
            return Exercise(
                RegressionTree(max_depth=1).fit(np.log(X[["Years"]]), y).nodes()["threshold"][0],
                {"The midpoint is taken after the logarithm.": math.log(4.5)},
            )
        case "9c":
            return Exercise(
                ClassificationTree(max_depth=1)
                .fit(heart[0].drop(columns="Thal"), heart[1])
                .score(*heart)
            )
        case "10a":
            return Exercise(
                (1 - 1 / 5) ** 5,
                {
                    "That is the limit for large n.": 1 / math.e,
                    "That is the chance of being drawn.": 1 - 0.8**5,
                },
            )
        case "10b":
            return Exercise(
                0.3 + 0.7 / 10,
                {
                    "That would need independent trees.": 0.1,
                    "That is the limit for many trees.": 0.3,
                },
            )
        case "10c":
            model = cartlib.GradientBoostingRegressor(n_estimators=2, learning_rate=0.5).fit(
                [[0], [1]], [0, 8]
            )
            return Exercise(
                model.predict([[1]])[0],
                {
                    "That is after one stage.": 6,
                    "The second tree fits the new residuals, not the first ones.": 8,
                },
            )
        case "11a":
            return Exercise(
                0.02 * 500, {"Multiply by the number of rows; do not divide.": 0.02 / 500}
            )
        case "11b":
            return Exercise(
                15 / three.nodes()["risk"][0],
                {"That is ccp_alpha. cp divides by the root's risk.": 15 / len(y)},
            )
    raise KeyError(f"There is no exercise {name!r}.")


def check(name: str, answer: object = ...) -> Text:
    """Mark your answer to an exercise."""
    return key(name).check(answer)


def reveal(name: str, result: Any) -> Output:
    """A solution's result, folded. JupyterLab would unfold an ordinary output when it is run."""
    result = result.to_frame(result.name or "") if isinstance(result, pd.Series) else result
    result = result.plot() if isinstance(result, TreeEstimator) else result
    result = result[0] if isinstance(result, tuple) else result  # a tree beside its regions
    kind, plain = "text/html", short(result) if isinstance(result, float) else str(result)
    if isinstance(result, Axes | Figure):
        data, _ = bundle(result.figure)
        plt.close(result.figure)
        plain = data["text/plain"]
        body = f'<img src="data:image/png;base64,{data["image/png"]}" alt="{escape(plain)}">'
        body = f'<div style="max-width: 720px">{body}</div>'
    elif isinstance(result, Markdown):
        kind, body = "text/markdown", result
    else:
        body = (
            result._repr_html_() if isinstance(result, pd.DataFrame) else f"<p>{escape(plain)}</p>"
        )
    page = f"<details><summary>Show the answer to {name}</summary>\n\n{body}\n\n</details>"
    return Output({kind: page, "text/plain": f"Answer to {name}\n{plain}"})


def solution(name: str, answer: float) -> Output:
    """Reveal a worked solution's number, after making sure that it agrees with the key."""
    assert check(name, answer) == "Correct.", f"{answer} is not the key's {key(name).answer}"
    return reveal(name, f"The answer is {short(answer)}.")
