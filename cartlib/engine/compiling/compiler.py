"""Turn a function, with all that it calls, into machine code; or run it as the Python that it is.

Compiled code never allocates: Python hands it every array it needs. That lets us turn numba's
reference counting off, which would otherwise cost more than the arithmetic in small nodes.
"""

import hashlib
import inspect
import os
import re
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from .. import primitives

Function = TypeVar("Function", bound=Callable[..., Any])
ENGINE = Path(__file__).parents[1]
PLAIN = {ENGINE / "sampling.py"}  # the one file there that is never compiled
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
PREPARING = threading.Lock()


class CannotCompile(Exception):
    def __init__(self, function: Any, reason: str) -> None:
        file = Path(inspect.getfile(function)).relative_to(ENGINE.parents[1]).as_posix()
        super().__init__(
            f"numba cannot compile {function.__name__}, in {file}: {reason}\n"
            "To run cartlib as plain Python, set NUMBA_DISABLE_JIT=1. In a notebook, run:\n"
            "    %env NUMBA_DISABLE_JIT=1"
        )

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # all that a notebook shows


@cache
def import_numba() -> Any:
    try:
        import numba
    except ImportError:
        return None
    from . import intrinsics  # noqa: F401

    return numba


def compiler() -> Any:
    """numba, unless it is absent or switched off. The switch may be thrown at any time."""
    return import_numba() if os.environ.get("NUMBA_DISABLE_JIT", "0") in ("", "0") else None


def compiled(function: Function) -> Function:
    """Mark where Python enters machine code. Compiling waits for the first call."""
    machine_code: Any = None

    @wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal machine_code
        if not (numba := compiler()):
            with np.errstate(all="ignore"):  # as in machine code, 1 / 0 is infinite
                return function(*arguments)
        if machine_code is None:
            with PREPARING:
                machine_code = machine_code or prepare(numba, function)
        try:
            return machine_code(*arguments)
        except numba.core.errors.NumbaError as error:
            raise explained(function, str(error)) from None

    return cast(Function, run)


def reach(entry: Any) -> tuple[list[Any], list[Any]]:
    """The package's functions that `entry` can call, itself first, and the constants they name."""
    functions, constants = [entry], []
    for function in functions:  # the list grows as it is read
        for value in map(function.__globals__.get, function.__code__.co_names):
            if not isinstance(value, FunctionType):
                constants += [value] * isinstance(value, int | float | tuple | np.generic)
            elif value.__module__.startswith("cartlib.") and value not in functions:
                functions += [value] * (value.__module__ != primitives.__name__)
    return functions, constants


@cache
def inline(function: Any) -> None:
    """Have a function compiled into its compiled callers. From Python it stays plain Python.

    One named `..._apart` remains a call, so that its loops get the registers to themselves.
    """
    from .inlining import Helper

    options = OPTIONS | {
        "forceinline": not function.__name__.endswith("_apart"),
        "pipeline_class": Helper,
    }
    import_numba().extending.register_jitable(**options)(function)


def prepare(numba: Any, entry: Any) -> Any:
    functions, constants = reach(entry)
    for function in functions:
        if "print" in function.__code__.co_names:
            raise CannotCompile(function, "print shows the wrong memory in machine code.")
        inline(function)
    # numba names a cache file after its function, and notices edits to that function's file
    # alone. The name gets a digest of every file compiled, and of the code as it was imported.
    files = {*ENGINE.rglob("[a-z]*.py"), *(Path(inspect.getfile(f)) for f in functions)} - PLAIN
    codes = [(c.co_code, c.co_names, c.co_consts) for c in (f.__code__ for f in functions)]
    source = repr([[file.read_bytes() for file in sorted(files)], codes, constants])
    entry.__qualname__ = f"{entry.__name__}_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    numba.core.config.reload_config()  # in case the switch was on when numba last looked
    try:
        return numba.njit(cache=True, nogil=True, **OPTIONS)(entry)
    except RuntimeError:  # no cache folder can be written
        return numba.njit(nogil=True, **OPTIONS)(entry)


def explained(entry: Any, report: str) -> CannotCompile:
    """numba's report names each call on the way down to the fault, so the last is to blame."""
    ours = {function.__name__: function for function in reach(entry)[0]}
    calls = [name for name in re.findall(r"Function\(<function (\w+) at", report) if name in ours]
    culprit = ours[list(dict.fromkeys(calls))[-1]] if calls else entry
    unknown = re.search(r"name '\w+' is not defined|Unknown attribute '\w+'", report)
    rule = "compiled code can use loops and arithmetic, but cannot make arrays or lists"
    return CannotCompile(culprit, f"{unknown[0] if unknown else rule}.")
