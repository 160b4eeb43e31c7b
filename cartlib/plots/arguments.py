"""Check the estimator that a plotting function is given."""

from typing import Any

from ..model import Model


def model_of(estimator: Any) -> Model:
    """The fitted tree in an estimator."""
    # The class is asked, so that a tree that is not yet fitted raises its own error.
    if hasattr(type(estimator), "model_") and isinstance(estimator.model_, Model):
        return estimator.model_
    raise TypeError(
        f"Only a single cartlib tree can be drawn, not a {type(estimator).__name__}. "
        "An ensemble's trees are in its estimators_."
    )
