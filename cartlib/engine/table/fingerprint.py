"""A number by which to recognise the training data. Files hold it, so it must never change."""

from ..compiling.compiler import compiled
from ..primitives import GOLDEN, Array, unsigned
from .matrix import Matrix, bits_of, sortable, value_at


def stir(state: int, value: float) -> int:
    """Take one more value into a hash."""
    bits = unsigned(bits_of(sortable(value)))
    state = unsigned(state ^ bits)
    folded = state ^ (state >> unsigned(32))
    return unsigned(folded * unsigned(GOLDEN))


@compiled
def fingerprint(x: Matrix, y: Array, weight: Array) -> float:
    """A weighted sum of the rows' hashes, in which their order counts for nothing."""
    total = 0.0
    for row in range(x.n_rows):
        state = unsigned(1)
        for j in range(x.n_columns):
            state = stir(state, value_at(x, row, j))
        state = stir(state, y[row])
        total += weight[row] * (1 + state / 2.0**64)
    return total
