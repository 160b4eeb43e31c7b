"""From a saved file back to an estimator."""

import os
from pathlib import Path
from typing import Any

from ..export.saving import read_file
from .boosting import GradientBoostingClassifier, GradientBoostingRegressor
from .forests import RandomForestClassifier, RandomForestRegressor
from .trees import ClassificationTree, ID3Tree, RegressionTree

ESTIMATORS: list[Any] = [
    RegressionTree,
    ClassificationTree,
    ID3Tree,
    RandomForestRegressor,
    RandomForestClassifier,
    GradientBoostingRegressor,
    GradientBoostingClassifier,
]


def load(path: str | os.PathLike[str]) -> Any:
    """The estimator that `save` wrote. A damaged, edited or newer file raises a ValueError."""
    text = Path(path).expanduser().read_bytes()
    by_name = {kind.__name__: kind for kind in ESTIMATORS}
    try:
        saved = read_file(text)
        estimator = by_name[saved.estimator](**saved.parameters)
    except Exception as error:  # any field may be absent, or hold anything
        fault = error if isinstance(error, ValueError) else repr(error)
        raise ValueError(f"{path} cannot be loaded as a cartlib model: {fault}") from error
    estimator.model_ = saved.model
    return estimator
