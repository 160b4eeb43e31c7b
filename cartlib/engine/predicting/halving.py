"""Part a group of rows by one node's test. Growth and prediction both do that."""

from typing import Any, NamedTuple

from ..compiling.compiler import not_inlined
from ..nodes import Node
from ..primitives import Array, prefetch, signed, unsigned
from ..table.matrix import Matrix, cell_of
from ..table.sorting import copy_into


class Test(NamedTuple):
    """A copy of a node's test, which the processor can keep in its registers.

    It holds its routes too, so `branch_taken` can be given it as both the tree and the node.
    """

    column: int
    threshold: float
    missing: int
    fallback: int
    routes: Array
    n_routes: int
    first_route: int


def test_of(node: Node, routes: Array, n_routes: int) -> Test:
    return Test(
        column=node.column,
        threshold=node.threshold,
        missing=node.missing,
        fallback=node.fallback,
        routes=routes,
        n_routes=n_routes,
        first_route=0,
    )


@not_inlined
def halve(
    branch_taken: Any, test: Test, x: Matrix, rows: Array, middle: int, spare: Array, sides: Array
) -> int:
    """Put first the rows whose branches are below `middle`, and count them.

    `sides` gets 0 for each such row and 1 for each other, in the order that the rows had.
    """
    values = x.cells[cell_of(x, 0, test.column) :]
    step = unsigned(x.row_step)
    if len(rows) and (rows[-1] - rows[0]) * step > 16 * len(rows):  # too far apart to be foreseen
        for row in rows:
            prefetch(values, row * step)
    n_low = n_high = unsigned(0)
    for i in range(len(rows)):
        row = rows[i]
        branch = branch_taken(test, test, values[row * step])
        side = unsigned(branch >= middle)
        # Write to both sides and keep one: cheaper than an `if` that cannot be predicted.
        rows[n_low] = row
        spare[n_high] = row
        sides[i] = side
        n_low += unsigned(1) - side
        n_high += side
    copy_into(rows[n_low:], spare[:n_high])
    return signed(n_low)
