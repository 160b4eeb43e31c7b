"""Turn a function, with all that it calls, into machine code; or run it as the Python that it is.

Compiled code never allocates: Python hands it every array it needs, those for its results too.
That lets us turn numba's reference counting off, which would otherwise cost more than the
arithmetic in small nodes.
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
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
PREPARING = threading.Lock()
NOT_INLINED: set[Callable[..., Any]] = set()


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
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return None
    return import_numba()


def compiled(function: Function) -> Function:
    """Mark where Python enters machine code. Compiling waits for the first call."""
    machine_code: Any = None

    @wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal machine_code
        numba = compiler()
        if numba is None:
            with np.errstate(all="ignore"):  # as in machine code, 1 / 0 is infinite
                return function(*arguments)
        if machine_code is None:
            with PREPARING:  # another thread may have got there first
                machine_code = machine_code or prepare(numba, function)
        try:
            return machine_code(*arguments)
        except numba.core.errors.NumbaError as error:
            raise explained(function, str(error)) from None

    return cast(Function, run)


def not_inlined(function: Function) -> Function:
    """Keep a helper a call of its own, so that its loops get the registers to themselves."""
    NOT_INLINED.add(function)
    return function


def named_by(function: Any) -> list[Any]:
    """The globals that a function's code names, with None for each attribute or builtin.

    So a helper is found only if it is called by its bare name, and not as `module.helper()`.
    """
    return [function.__globals__.get(name) for name in function.__code__.co_names]


def is_helper(value: Any) -> bool:
    """Whether this is a function of ours to compile. The primitives have their machine code."""
    if not isinstance(value, FunctionType):
        return False
    return value.__module__.startswith("cartlib.") and value.__module__ != primitives.__name__


def reached_from(entry: Any) -> list[Any]:
    """The functions that `entry` can call, itself first."""
    functions = [entry]
    for function in functions:  # the list grows as it is read
        for value in named_by(function):
            if is_helper(value) and value not in functions:
                functions.append(value)
    return functions


@cache
def register(function: Any) -> None:
    """Have a function compiled into its compiled callers. From Python it stays plain Python."""
    from .inlining import Helper

    decorator = import_numba().extending.register_jitable(
        forceinline=function not in NOT_INLINED, pipeline_class=Helper, **OPTIONS
    )
    decorator(function)


def digest(functions: list[Any]) -> str:
    """A name for all that their machine code depends on: the files, and the code as imported."""
    files = set(ENGINE.rglob("[a-z]*.py"))
    imported: list[Any] = []
    for function in functions:
        files.add(Path(inspect.getfile(function)))
        code = function.__code__
        imported.append((code.co_code, code.co_names, code.co_consts))
        for value in named_by(function):
            if isinstance(value, int | float | tuple | np.generic):
                imported.append(value)
    on_disk = [file.read_bytes() for file in sorted(files)]
    everything = repr([on_disk, imported])
    return hashlib.sha256(everything.encode()).hexdigest()[:16]


def prepare(numba: Any, entry: Any) -> Any:
    """Hand an entry to numba, which compiles it, or finds it on disk, when it is called."""
    functions = reached_from(entry)
    for function in functions:
        if "print" in function.__code__.co_names:
            raise CannotCompile(function, "print shows the wrong memory in machine code.")
        register(function)
    # numba names a cache file after its function, and notices edits to that function's file alone.
    entry.__qualname__ = f"{entry.__name__}_{digest(functions)}"
    numba.core.config.reload_config()  # in case the switch was on when numba last looked
    try:
        return numba.njit(cache=True, nogil=True, **OPTIONS)(entry)
    except RuntimeError:  # no cache folder can be written
        return numba.njit(nogil=True, **OPTIONS)(entry)


def explained(entry: Any, report: str) -> CannotCompile:
    """numba's report names each call on the way down to the fault, so the last is to blame."""
    ours = {function.__name__: function for function in reached_from(entry)}
    named = re.findall(r"Function\(<function (\w+) at", report)
    culprit = entry
    for name in dict.fromkeys(named):  # in the order of their first mention
        culprit = ours.get(name, culprit)
    unknown = re.search(r"name '\w+' is not defined|Unknown attribute '\w+'", report)
    if unknown:
        return CannotCompile(culprit, f"{unknown[0]}.")
    rule = "compiled code can use loops and arithmetic, but cannot make arrays or lists."
    return CannotCompile(culprit, rule)
