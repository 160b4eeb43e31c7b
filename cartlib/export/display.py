"""A string and a table that a notebook shows as they are written."""

from typing import Any

import pandas as pd


class Text(str):
    """A string that a notebook shows line by line, without quotes."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Table(pd.DataFrame):
    """A DataFrame that a notebook shows as typed: long rules uncut, and `$` not as mathematics."""

    @property
    def _constructor(self) -> type["Table"]:
        """What pandas makes the table's parts with, so that they are shown alike."""
        return Table

    def _repr_html_(self) -> str | None:
        with pd.option_context("display.html.use_mathjax", False, "display.max_colwidth", None):
            page = super()._repr_html_()
        if page is None:
            return None
        # pandas 2 gives only the class that an older MathJax heeds.
        return page.replace('tex2jax_ignore"', 'tex2jax_ignore mathjax_ignore"', 1)
