"""The table that a tree reads: float64, with NaN for a missing value and a code for each level."""

from typing import NamedTuple

import numpy as np

from ..primitives import Array, read_only, signed, unsigned

UNSEEN = np.inf  # the code of a level that training never met; real infinities are refused


class Matrix(NamedTuple):
    """A table of numbers in either memory order, so that no input need be transposed."""

    cells: Array  # all in one line
    row_step: int  # how far along that line the next row is
    column_step: int
    n_rows: int
    n_columns: int

    @staticmethod
    def of(array: Array) -> "Matrix":
        n_rows, n_columns = array.shape
        by_rows = array.flags.c_contiguous
        return Matrix(
            cells=read_only(array.ravel("C" if by_rows else "F")),
            row_step=n_columns if by_rows else 1,
            column_step=1 if by_rows else n_rows,
            n_rows=n_rows,
            n_columns=n_columns,
        )

    def column(self, j: int) -> Array:
        first = j * self.column_step
        return self.cells[first :: self.row_step][: self.n_rows]

    def rows(self, start: int, stop: int) -> "Matrix":
        cells = self.cells[start * self.row_step :]
        return self._replace(cells=cells, n_rows=min(stop, self.n_rows) - start)

    def by_columns(self) -> "Matrix":
        """The same table with each column in one piece, for work that reads it again and again."""
        if self.row_step == 1:
            return self
        by_rows = self.cells.reshape(-1, self.n_columns)[: self.n_rows]
        return Matrix.of(np.asfortranarray(by_rows))


def cell_of(x: Matrix, row: int, column: int) -> int:
    return signed(row) * x.row_step + signed(column) * x.column_step


def value_at(x: Matrix, row: int, column: int) -> float:
    return x.cells[unsigned(cell_of(x, row, column))]


def sortable(value: float) -> float:
    """Missing becomes the greatest value of all, and -0.0 becomes 0.0."""
    return np.inf if np.isnan(value) else value + 0.0


def bits_of(value: float) -> int:
    return int(np.float64(value).view(np.int64))
