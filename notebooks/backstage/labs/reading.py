"""What the source of a student's function tells without running it."""

import ast
import inspect
import textwrap
from typing import Any

from .steps import Function


def syntax(function: Any) -> list[ast.AST]:
    """All the parts of a function, from the top down; none if its source cannot be read."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        return list(ast.walk(ast.parse(source)))
    except (OSError, TypeError, SyntaxError):
        return []


def statements(function: Function) -> list[ast.stmt]:
    return [part for part in syntax(function) if isinstance(part, ast.stmt)]


def has_dots(function: Function) -> bool:
    """Whether `...` stands as a line, or as what a line assigns or returns."""
    for statement in statements(function):
        value = getattr(statement, "value", None)
        if isinstance(value, ast.Constant) and value.value is ...:
            return True
    return False


def is_blank(function: Function) -> bool:
    """Whether the function is as it was handed out: a docstring and three dots."""
    n_handed_out = 2  # the `def` and the dots
    if function.__doc__:
        n_handed_out += 1
    return len(statements(function)) == n_handed_out and has_dots(function)


def names_used(name: str, namespace: dict[str, Any]) -> set[str]:
    """The names that a function mentions, and those mentioned by the functions among them."""
    used: set[str] = set()
    waiting = [name]
    while waiting:
        function = namespace.get(waiting.pop())
        if inspect.isfunction(function) and inspect.unwrap(function).__globals__ is namespace:
            mentioned = {part.id for part in syntax(function) if isinstance(part, ast.Name)}
            waiting.extend(mentioned - used)
            used.update(mentioned)
    return used
