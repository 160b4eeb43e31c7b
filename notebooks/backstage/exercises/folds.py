"""Solutions, folded inside their output: JupyterLab would unfold an ordinary one when it is run."""

from html import escape
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from markdown_it import MarkdownIt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cartlib.estimators.trees import TreeEstimator
from cartlib.lecture import Output, short
from cartlib.show.describe import Text
from cartlib.show.plots.style import bundle

FOLD = """<details class="cartlib-solution" style="max-width: 720px">
<summary style="cursor: pointer" onkeydown="if (event.key == 'Enter' && !event.shiftKey) \
event.stopPropagation()">Show the solution to {name}</summary>
<div>{body}</div>
</details>"""


def html_of(markdown: str) -> str:
    return MarkdownIt("js-default").render(markdown)  # tables, and no raw HTML


def forms_of(result: Any) -> tuple[str, str]:
    """Markdown, a table, a tree, a figure or a number, as HTML and as text."""
    result = result.to_frame(result.name or "") if isinstance(result, pd.Series) else result
    result = result.plot() if isinstance(result, TreeEstimator) else result
    result = result[0] if isinstance(result, tuple) else result  # a tree beside its regions
    if isinstance(result, Axes | Figure):
        data, _ = bundle(result.figure)
        plt.close(result.figure)
        picture, words = data["image/png"], data["text/plain"]
        width = round(result.figure.get_figwidth() * 90)
        image = f'<img src="data:image/png;base64,{picture}" alt="{escape(words)}">'
        return f'<div style="max-width: {width}px">{image}</div>', words
    text = short(result) if isinstance(result, float) else str(result)
    if isinstance(result, pd.DataFrame):
        return result._repr_html_(), text
    if isinstance(result, str) and not isinstance(result, Text):
        return html_of(text), text
    return f"<pre>{escape(text)}</pre>", text


def reveal(name: str, *results: Any) -> Output:
    """Any results, folded as the solution to an exercise."""
    pages, texts = zip(*map(forms_of, results), strict=True)
    page = FOLD.format(name=escape(name), body="\n".join(pages))
    return Output({"text/html": page, "text/plain": "\n".join([f"Solution to {name}", *texts])})
