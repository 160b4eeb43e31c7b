"""Read the settings at the top of lecture 11, which a reader may write in several ways."""

from collections.abc import Iterable
from typing import Any

from cartlib.inputs.text_checks import plain


def as_list(given: Any) -> list[Any]:
    """A setting may hold several names, or one, or be None or False."""
    if isinstance(given, list | tuple | set | dict):
        return list(given)
    return [given] if given else []


def named(setting: str, given: Any, options: Iterable[Any]) -> list[Any]:
    """The columns or classes that a setting names, however it spells their case and spacing."""
    known = {plain(option): option for option in options}
    found = []
    for name in as_list(given):
        if plain(name) not in known:
            choices = list(known.values())
            raise ValueError(f"{setting} names {name!r}, which is not among {choices}.")
        found.append(known[plain(name)])
    return found
