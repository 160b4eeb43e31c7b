"""A number by which to recognise the training data. Files hold it, so it must never change."""

from ..compiling.compiler import compiled
from ..primitives import Array, unsigned
from .matrix import Matrix, value_at
from .sorting import GOLDEN, bits_of, sortable


def stir(state: int, value: float) -> int:
    state = unsigned(state ^ unsigned(bits_of(sortable(value))))
    return unsigned((state ^ state >> unsigned(32)) * unsigned(GOLDEN))


@compiled
def fingerprint(x: Matrix, y: Array, weight: Array) -> float:
    """A weighted sum of the rows' hashes, in which their order counts for nothing."""
    total = 0.0
    for row in range(x.n_rows):
        state = unsigned(1)
        for j in range(x.n_columns):
            state = stir(state, value_at(x, row, j))
        total += weight[row] * (1 + stir(state, y[row]) / 2.0**64)
    return total
