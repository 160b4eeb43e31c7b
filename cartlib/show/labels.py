"""What a node predicts and how many rows it has, in digits that tell different leaves apart."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ..core.leaf import majority
from .conditions import number_text, value_text
from .model import Model


def mean_text(value: float, decimals: int, grouped: bool) -> str:
    if -10 < decimals < 7:
        return f"{value:z{',' if grouped else ''}.{max(decimals, 0)}f}"
    return number_text(value, min(17, max(3, decimals + 1 + int(np.log10(abs(value) or 1) // 1))))


class Labels:
    def __init__(self, model: Model) -> None:
        self.model, self.nodes, value = model, model.tree.nodes, model.tree.value
        self.predictions, leaf = model.predictions().tolist(), self.nodes["n_children"] == 0
        value = value if model.rate_of is None else value[:, [model.rate_of]]
        self.number = value.max(axis=1)  # the mean, the majority's share, or the rate
        self.kind = majority(value)  # leaves of different classes differ already
        self.leaves = [np.unique(self.number[leaf & (self.kind == k)]) for k in range(len(value.T))]

    def told_apart(self, t: int, text: Callable[..., str], decimals: int, *rivals: float) -> str:
        """A node's number, in enough decimals to differ from rivals; a leaf's are other leaves."""
        number, leaves = self.number[t], self.leaves[self.kind[t]]
        if not self.nodes["n_children"][t]:
            i = leaves.searchsorted(number)
            rivals += (*leaves[max(i - 1, 0) : i + 2],)
        others = [r for r in rivals if not math.isclose(r, number, rel_tol=1e-13)]
        while text(number, decimals) in (text(other, decimals) for other in others):
            decimals += 1
        return text(number, decimals)

    def prediction(self, t: int, pretty: bool = False) -> str:
        """A class, or its rate; or a mean, to the precision that the target's spread deserves."""
        value, spread = self.predictions[t], math.sqrt(abs(self.nodes["impurity"][0]))
        if self.model.classes is not None and self.model.rate_of is not None:
            label = self.model.classes.tolist()[self.model.rate_of]
            return f"{self.share(t)} {'class ' * (type(label) in (int, float))}{value_text(label)}"
        if self.model.classes is not None:
            return value_text(value)
        if not spread:
            return number_text(value, 12)
        two_digits = [1 - math.floor(math.log10(abs(value)))] if abs(value) > 1e-12 * spread else []
        text = partial(mean_text, grouped=pretty and abs(value) >= 1e5)
        return self.told_apart(t, text, max([2 - math.floor(math.log10(spread)), *two_digits]))

    def share(self, t: int) -> str:
        """The majority's share, or the rate. Only a pure node reads 0% or 100%."""
        return self.told_apart(t, "{:.{}%}".format, int(0 < self.number[t] < 0.1), 0.0, 1.0)

    def size(self, t: int) -> str:
        """A share is of the weight if rows are weighted, and otherwise of their number."""
        n_rows, weight = self.nodes["n_rows"][t], self.nodes["weight"][t]
        amount = f"weight {weight:,.0f}" if 1e3 <= weight < 1e9 else f"weight {weight:.4g}"
        if self.model.classes is None or not n_rows:
            return f"n = {n_rows:,}" + f", {amount}" * self.model.weighted
        basis = f"of {amount if self.model.weighted else format(n_rows, ',')}"
        return f"{self.share(t)} {basis}" if self.model.rate_of is None else basis

    def summary(self, t: int) -> str:
        return f"{self.prediction(t)} ({self.size(t)})"
