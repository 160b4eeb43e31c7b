"""What a fitted forest and a boosted model have in common."""

import copy
from functools import cached_property
from typing import Any

from ..show.model import Model
from .trees import ClassificationTree, RegressionTree, TreeEstimator


class Ensemble:
    """An ensemble's `model_`: its trees, and whatever else it `learned`."""

    def __init__(self, owner: Any, first: Model, classes: Any, trees: Any, learned: Any) -> None:
        self.schema, self.classes, self.trees, self.learned = first.schema, classes, trees, learned
        self.first = RegressionTree() if first.classes is None else ClassificationTree()
        for name in vars(self.first).keys() & vars(owner).keys():
            setattr(self.first, name, getattr(owner, name))
        self.first.model_ = first

    @cached_property
    def members(self) -> list[TreeEstimator]:
        """Each tree as an estimator of its own, which can be drawn and explained."""
        members: list[TreeEstimator] = [copy.copy(self.first) for _ in self.trees]
        for member, tree in zip(members, self.trees, strict=True):
            member.model_ = member.model_._replace(tree=tree, grown=tree)
        return members
