"""What the source of a student's function tells without running it."""

import ast
import inspect
import textwrap
from typing import Any

from .steps import Function


def syntax(function: Any) -> list[ast.AST]:
    """All the parts of a function, from the top down; none if its source cannot be read."""
    try:
        return list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
    except (OSError, TypeError, SyntaxError):
        return []


def has_dots(function: Function) -> bool:
    """Whether `...` stands as a line, or as what a line assigns or returns."""
    values = (getattr(part, "value", 0) for part in syntax(function) if isinstance(part, ast.stmt))
    return any(isinstance(value, ast.Constant) and value.value is ... for value in values)


def is_blank(function: Function) -> bool:
    """Whether the function is as it was handed out: a docstring and three dots."""
    n_statements = sum(isinstance(part, ast.stmt) for part in syntax(function))
    return n_statements == 2 + bool(function.__doc__) and has_dots(function)


def names_used(name: str, namespace: dict[str, Any]) -> set[str]:
    """The names that a function mentions, and those mentioned by the functions among them."""
    used: set[str] = set()
    waiting = [name]
    while waiting:
        function = namespace.get(waiting.pop())
        if inspect.isfunction(function) and inspect.unwrap(function).__globals__ is namespace:
            new = {part.id for part in syntax(function) if isinstance(part, ast.Name)} - used
            used |= new
            waiting += new
    return used
