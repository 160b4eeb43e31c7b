"""What a node predicts and how many rows it has, in digits that tell different leaves apart."""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from ..core.leaf import majority
from ..model import Model
from .wording import ALL_DIGITS, number_text, value_text


def magnitude(value: float) -> int:
    """The power of ten of a number's first digit."""
    if value == 0:
        return 0
    return math.floor(math.log10(abs(value)))


def mean_text(value: float, decimals: int, grouped: bool) -> str:
    """A mean to so many decimals. `grouped` sets off the thousands with commas."""
    if -10 < decimals < 7:
        comma = "," if grouped else ""
        return f"{value:z{comma}.{max(decimals, 0)}f}"
    # A number so large or so small reads better by its significant digits.
    digits = max(3, magnitude(value) + 1 + decimals)
    return number_text(value, min(digits, ALL_DIGITS))


def percent_text(share: float, decimals: int) -> str:
    return f"{share:.{decimals}%}"


def weight_text(weight: float) -> str:
    if 1e3 <= weight < 1e9:
        return f"weight {weight:,.0f}"
    return f"weight {weight:.4g}"


class Labels:
    """The words for each node of a tree.

    `rate_of` is the position of a class, whose share every node then shows in place of its
    majority.
    """

    def __init__(self, model: Model, rate_of: int | None = None) -> None:
        self.model = model
        self.rate_of = rate_of
        self.nodes = model.tree.nodes
        self.is_leaf = self.nodes["n_children"] == 0
        self.predictions = model.predictions().tolist()

        value = model.tree.value
        if rate_of is not None:
            value = value[:, [rate_of]]
        self.numbers = value.max(axis=1)  # each node's mean, its majority's share, or its rate
        # Leaves of different classes read differently already, so each class is a group apart.
        self.groups = majority(value)
        self.leaf_numbers = []  # of each group, sorted
        for group in range(value.shape[1]):
            leaves = self.is_leaf & (self.groups == group)
            self.leaf_numbers.append(np.unique(self.numbers[leaves]))

    def summary(self, t: int) -> str:
        return f"{self.prediction(t)} ({self.size(t)})"

    def prediction(self, t: int, pretty: bool = False) -> str:
        """A mean, a class, or the rate of a class. `pretty` sets off a large mean's thousands."""
        if self.model.classes is None:
            return self._mean(t, pretty)
        if self.rate_of is None:
            return value_text(self.predictions[t])
        label = self.model.classes.tolist()[self.rate_of]
        if type(label) in (int, float):  # "38% 1" would be hard to read
            return f"{self.share(t)} class {value_text(label)}"
        return f"{self.share(t)} {value_text(label)}"

    def share(self, t: int) -> str:
        """The majority's share, or the rate. Only a pure node reads 0% or 100%."""
        decimals = 1 if 0 < self.numbers[t] < 0.1 else 0
        return self._told_apart(t, percent_text, decimals, unlike=(0.0, 1.0))

    def size(self, t: int) -> str:
        """A share is of the weight if rows are weighted, and otherwise of their number."""
        n_rows = self.nodes["n_rows"][t]
        weight = self.nodes["weight"][t]
        if self.model.classes is None or n_rows == 0:
            if self.model.weighted:
                return f"n = {n_rows:,}, {weight_text(weight)}"
            return f"n = {n_rows:,}"
        total = weight_text(weight) if self.model.weighted else f"{n_rows:,}"
        if self.rate_of is None:
            return f"{self.share(t)} of {total}"
        return f"of {total}"  # the prediction has given the share

    def _mean(self, t: int, pretty: bool) -> str:
        """A mean as precise as the third digit of the target's spread, and its own second."""
        mean = self.predictions[t]
        spread = math.sqrt(abs(self.nodes["impurity"][0]))
        if spread == 0:
            return number_text(mean, 12)
        decimals = 2 - magnitude(spread)
        if abs(mean) > 1e-12 * spread:  # anything less is zero but for rounding
            decimals = max(decimals, 1 - magnitude(mean))
        write = partial(mean_text, grouped=pretty and abs(mean) >= 1e5)
        return self._told_apart(t, write, decimals)

    def _told_apart(
        self,
        t: int,
        write: Callable[[float, int], str],
        decimals: int,
        unlike: Iterable[float] = (),
    ) -> str:
        """A node's number, in at least so many decimals.

        It gets more until it differs from those in `unlike` and, in a leaf, from other leaves'.
        """
        number = self.numbers[t]
        rivals = list(unlike)
        if self.is_leaf[t]:
            in_order = self.leaf_numbers[self.groups[t]]
            place = in_order.searchsorted(number)
            neighbours = in_order[max(place - 1, 0) : place + 2]
            rivals.extend(neighbours)
        different = [rival for rival in rivals if not math.isclose(rival, number, rel_tol=1e-13)]
        while True:
            text = write(number, decimals)
            if all(write(rival, decimals) != text for rival in different):
                return text
            decimals += 1
