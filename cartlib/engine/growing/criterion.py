"""Which impurity a tree grows by, in a form that machine code can take."""

import ctypes
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..compiling.compiler import compiler
from ..primitives import OF_A_VECTOR, Array, call_at

SQUARED_ERROR, GINI, ENTROPY, MISCLASSIFICATION, CUSTOM = np.arange(5)
NO_TABLE = np.empty(0)


class Criterion(NamedTuple):
    kind: Any  # one of the five constants
    table: Array  # n log n for n = 0, 1, 2 ...; empty unless all weights are whole
    address: int  # of the reader's own function, if any
    shares: Array  # room for the proportions that it is given
    halted: Array  # one flag, which every thread can see: the fit is being given up


def n_log_n_table(weight: Array) -> Array:
    """A table of n log2(n), if every total of these weights is a smallish whole number."""
    total = weight.sum()
    if total > 4 * len(weight) or (weight != np.floor(weight)).any():
        return NO_TABLE
    n = np.arange(total + 1)
    return n * np.log2(np.maximum(n, 1))


def own_impurity(criterion: Criterion, totals: Array, weight: float) -> float:
    if criterion.halted[0]:
        return np.nan
    for k in range(len(totals)):
        share = totals[k] / weight
        criterion.shares[k] = min(max(share, 0.0), 1.0)  # running sums may stray by rounding
    return call_at(criterion.address, criterion.shares)


class Callback:
    """The reader's own impurity, with an address. It is compiled too, if it can be."""

    def __init__(self, function: Callable[[Array], float]) -> None:
        self.function = function
        self.error: BaseException | None = None  # exceptions cannot cross compiled code
        self.interpreted = OF_A_VECTOR(self.interpret)
        self.code = self.compile()
        self.address = ctypes.cast(self.code, ctypes.c_void_p).value or 0

    def compile(self) -> Any:
        """Machine code that leaves any trouble to the interpreted function, which can report it."""
        numba = compiler()
        interpreted = self.interpreted
        if numba is None:
            return interpreted

        def fast(first: Any, size: int) -> float:
            try:
                value = native(numba.carray(first, size))
            except Exception:
                value = np.nan
            return value if np.isfinite(value) else interpreted(first, size)

        plain = getattr(self.function, "py_func", self.function)  # it may be numba's already
        try:
            native = numba.njit("float64(float64[::1])", error_model="numpy")(plain)
            return numba.cfunc("float64(CPointer(float64), int64)")(fast).ctypes
        except Exception:  # any Python is allowed
            return interpreted

    def interpret(self, first: Any, size: int) -> float:
        if self.error is None:
            try:
                return self.checked(np.array(first[:size]))
            except BaseException as error:
                self.error = error
        return np.nan

    def checked(self, vector: Array) -> float:
        with np.errstate(all="ignore"):
            value = self.function(vector.copy())
        if not isinstance(value, Real) or not np.isfinite(value):
            raise ValueError(
                f"criterion must return one finite number, but gave {value} for {vector}. "
                "Proportions can be 0: before a logarithm, keep p[p > 0]."
            )
        return float(value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Callback, (self.function,)  # another process needs its own address
