"""Compiler settings and workarounds. Nothing here is about trees.

Compiled code never allocates: Python hands it every array it needs. That lets us turn numba's
reference counting off, which would otherwise cost more than the arithmetic in small nodes.
"""

import ctypes
import hashlib
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite.ir import FunctionType, VoidType
from numba.core import cgutils
from numba.extending import lower_builtin, register_jitable, type_callable

Array: TypeAlias = np.ndarray[Any, Any]
Record: TypeAlias = Any  # one element of a structured array; compiled code reads fields by name
Function = TypeVar("Function", bound=Callable[..., Any])

# numba checks a signed index for being negative, and turns signed + unsigned into a float, so
# compiled code sometimes has to say which it means. To a type checker both are just `int`.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)
intrinsic: Any = numba.extending.intrinsic

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
_VERSION = hashlib.sha256(_SOURCE).hexdigest()[:16]


def compiled(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    # numba names a cache file after its function, and notices edits to that function's file
    # alone. With the package's source in the name, an edit to any callee is noticed too.
    function.__qualname__ += f"_{_VERSION}"
    return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Compile a function into its compiled callers. From Python it stays plain Python."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def read_only(array: Array) -> Array:
    """numba compiles afresh for read-only arrays, so inputs are always passed as such."""
    view = array.view()
    view.setflags(write=False)
    return view


def record(**fields: str) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


class Callback:
    """A Python function of one vector, with an address that `call_at` can call."""

    def __init__(self, function: Callable[[Array], float]) -> None:
        self.function = function
        self.error: BaseException | None = None  # exceptions cannot cross compiled code
        pointer = ctypes.POINTER(ctypes.c_double)
        self.slow = slow = ctypes.CFUNCTYPE(ctypes.c_double, pointer, ctypes.c_int64)(
            self.interpret
        )

        def fast(first: Any, size: int) -> float:
            try:
                value = native(numba.carray(first, size))
            except Exception:
                value = np.nan
            return value if np.isfinite(value) else slow(first, size)

        try:
            plain = getattr(function, "py_func", function)
            native = numba.njit("float64(float64[::1])", error_model="numpy")(plain)
            self.code = numba.cfunc("float64(CPointer(float64), int64)")(fast).ctypes
        except Exception:  # any Python is allowed; what numba cannot compile runs interpreted
            self.code = slow
        self.address = ctypes.cast(self.code, ctypes.c_void_p).value or 0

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


@intrinsic
def call_at(_: Any, address: Any, vector: Any) -> Any:
    """Call a `Callback` by address, so that the engine need not be compiled again for it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(vector)(context, builder, args[1])
        shape = numba.float64(numba.types.CPointer(numba.float64), numba.int64)
        kind = context.get_function_pointer_type(numba.types.ExternalFunctionPointer(shape, id))
        return builder.call(builder.inttoptr(args[0], kind), [array.data, array.nitems])

    return numba.float64(address, vector), generate


@intrinsic
def claim(_: Any, counter: Any, amount: Any) -> Any:
    """Add to `counter[0]` and return its old value, as one step that no other thread can split."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(counter)(context, builder, args[0])
        return builder.atomic_rmw("add", array.data, args[1], "monotonic")

    return numba.int64(counter, numba.int64), generate


def rarely(condition: bool) -> bool:
    """The condition, marked as seldom true, so that the processor runs ahead without waiting."""
    return condition


type_callable(rarely)(lambda context: lambda condition: numba.boolean)


@lower_builtin(rarely, numba.boolean)
def _rarely(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.if_then(args[0], likely=False):  # an empty instruction keeps the jump in
        builder.asm(FunctionType(VoidType(), []), "", "", [], side_effect=True)
    return args[0]


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching `array[index]` from memory, to be read soon."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        parts = context.make_array(array)(context, builder, args[0])
        step = builder.extract_value(parts.strides, 0)
        at = cgutils.pointer_add(builder, parts.data, builder.mul(args[1], step), cgutils.voidptr_t)
        options = [cgutils.int32_t(n) for n in (0, 3, 1)]  # for reading, into every cache, as data
        kind = FunctionType(VoidType(), [at.type] + [cgutils.int32_t] * 3)
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(fetch, [at, *options])

    return numba.void(array, numba.int64), generate


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(numba.boolean, True))

    return numba.int64(numba.int64), generate


@intrinsic
def copy_into(_: Any, target: Any, source: Any) -> Any:
    """`target[:len(source)] = source`, without the temporary array that numba would allocate."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        to = context.make_array(target)(context, builder, args[0])
        of = context.make_array(source)(context, builder, args[1])
        cgutils.raw_memmove(builder, to.data, of.data, of.nitems, of.itemsize)

    return (numba.void(target, source), generate) if target.dtype == source.dtype else None
