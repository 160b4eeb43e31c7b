"""Solutions, folded inside their output: JupyterLab would unfold an ordinary one when it is run."""

from html import escape
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import pandas as pd
from markdown_it import MarkdownIt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cartlib.estimators.trees import TreeEstimator
from cartlib.export.display import Text
from cartlib.lecture import Output, short
from cartlib.plots.output import bundle

FOLD = """<details class="cartlib-solution" style="max-width: 720px">
<summary style="cursor: pointer" onkeydown="if (event.key == 'Enter' && !event.shiftKey) \
event.stopPropagation()">Show the solution to {name}</summary>
<div>{body}</div>
</details>"""


class Forms(NamedTuple):
    """One result, as a page shows it and as plain text."""

    html: str
    text: str


def html_of(markdown: str) -> str:
    return MarkdownIt("js-default").render(markdown)  # tables, and no raw HTML


def forms_of_figure(figure: Figure) -> Forms:
    data, _ = bundle(figure)
    plt.close(figure)  # or the notebook would also show it, outside the fold
    picture = data["image/png"]
    words = data["text/plain"]
    width = round(figure.get_figwidth() * 90)  # from inches to the page's pixels
    image = f'<img src="data:image/png;base64,{picture}" alt="{escape(words)}">'
    return Forms(html=f'<div style="max-width: {width}px">{image}</div>', text=words)


def forms_of(result: Any) -> Forms:
    """Markdown, a table, a tree, a figure or a number, as HTML and as text."""
    if isinstance(result, tuple):  # the two Axes of a tree beside its regions
        return forms_of(result[0])
    if isinstance(result, TreeEstimator):
        return forms_of(result.plot())
    if isinstance(result, Axes | Figure):
        return forms_of_figure(result.figure)
    if isinstance(result, pd.Series):
        return forms_of(result.to_frame(result.name or ""))
    if isinstance(result, pd.DataFrame):
        return Forms(html=result._repr_html_(), text=str(result))

    text = short(result) if isinstance(result, float) else str(result)
    is_markdown = isinstance(result, str) and not isinstance(result, Text)
    if is_markdown:
        return Forms(html=html_of(text), text=text)
    return Forms(html=f"<pre>{escape(text)}</pre>", text=text)


def reveal(name: str, *results: Any) -> Output:
    """Any results, folded as the solution to an exercise."""
    forms = [forms_of(result) for result in results]
    body = "\n".join(form.html for form in forms)
    text = "\n".join(form.text for form in forms)
    page = FOLD.format(name=escape(name), body=body)
    return Output({"text/html": page, "text/plain": f"Solution to {name}\n{text}"})
