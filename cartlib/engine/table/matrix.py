"""The table that a tree reads: float64, with NaN for a missing value and a code for each level."""

from typing import NamedTuple

import numpy as np

from ..primitives import Array, read_only, signed, unsigned

UNSEEN = np.inf  # the code of a level that training never met; real infinities are refused


class Matrix(NamedTuple):
    """A table of numbers in either memory order, so that no input need be transposed."""

    cells: Array
    row_step: int
    column_step: int
    n_rows: int
    n_columns: int

    @staticmethod
    def of(array: Array) -> "Matrix":
        n, p = array.shape
        if array.flags.c_contiguous:
            return Matrix(read_only(array.ravel("C")), p, 1, n, p)
        return Matrix(read_only(array.ravel("F")), 1, n, n, p)

    def column(self, j: int) -> Array:
        return self.cells[j * self.column_step :: self.row_step][: self.n_rows]

    def rows(self, start: int, stop: int) -> "Matrix":
        cells = self.cells[start * self.row_step :]
        return self._replace(cells=cells, n_rows=min(stop, self.n_rows) - start)

    def by_columns(self) -> "Matrix":
        """The same table with each column in one piece, for work that reads it again and again."""
        if self.row_step == 1:
            return self
        return Matrix.of(np.asfortranarray(self.cells.reshape(-1, self.n_columns)[: self.n_rows]))


def cell_of(x: Matrix, row: int, column: int) -> int:
    return signed(row) * x.row_step + signed(column) * x.column_step


def value_at(x: Matrix, row: int, column: int) -> float:
    return x.cells[unsigned(cell_of(x, row, column))]


def is_missing(value: float) -> bool:
    return value != value
