"""Arrays of records, and the few operations that machine code does in a way of its own.

The operations stand here as plain Python. `compiling/intrinsics.py` gives their machine code.
"""

import ctypes
import threading
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]
Record: TypeAlias = Any  # one element of an array of records; its fields are attributes
NONE = -1
GOLDEN = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio: multiplying by it scatters the bits
signed: Any = np.int64  # widens a narrow or unsigned number, so that sums with it stay whole
VECTOR = ctypes.POINTER(ctypes.c_double)
OF_A_VECTOR = ctypes.CFUNCTYPE(ctypes.c_double, VECTOR, ctypes.c_int64)
CLAIMING = threading.Lock()


class Fields(np.void):  # type: ignore[misc]
    """Lets plain Python read and write a record's fields as attributes, as compiled code does."""

    def __repr__(self) -> str:
        names = self.dtype.names or ()
        return f"({', '.join(f'{name}={self[name]}' for name in names)})"

    __str__ = __repr__


def attribute(name: str) -> property:
    def read(self: Any) -> Any:
        value = self[name]
        if isinstance(value, np.integer):
            return int(value)  # as in machine code, sums of narrow integers must not overflow
        return value

    def write(self: Any, value: Any) -> None:
        self[name] = value

    return property(read, write)


def record(**fields: str) -> np.dtype[Any]:
    """The type of a record. Of its fields, "f8" is a float, "i4" or "u4" whole, "?" a boolean."""
    for name in fields:
        setattr(Fields, name, attribute(name))
    layout = np.dtype(list(fields.items()), align=True)
    return np.dtype((Fields, layout))


def read_only(array: Array) -> Array:
    """numba compiles afresh for read-only arrays, so inputs are always passed as such."""
    view = array.view()
    view.setflags(write=False)
    return view


def unsigned(n: Any) -> int:
    """`n` in 64 bits with no sign. Such an index is not checked for being negative."""
    return int(n) % 2**64


def lowest_bit(word: Any) -> int:
    """The position of the lowest bit that is set."""
    lowest = int(word) & -int(word)
    return lowest.bit_length() - 1


def rarely(condition: bool) -> bool:
    """The condition, marked as seldom true, so that the processor runs ahead without waiting."""
    return condition


def prefetch(array: Array, index: int) -> None:
    """Start fetching `array[index]` from memory. It is only a hint, so any index is harmless."""


def add_four(array: Array, row: int, amounts: tuple[float, float, float, float]) -> None:
    """Add to a row of four floats in one step."""
    array[row] += amounts


def claim(counter: Array, amount: int) -> int:
    """Add to `counter[0]` and return its old value, as one step that no other thread can split."""
    with CLAIMING:
        before = int(counter[0])
        counter[0] += amount
    return before


def call_at(address: int, vector: Array) -> float:
    """Call a function by its address, so that the engine need not be compiled again for it."""
    function = OF_A_VECTOR(address)
    return function(vector.ctypes.data_as(VECTOR), len(vector))
