"""What a notebook needs in order to teach: tidy outputs, real source, figures to step through."""

import base64
import html
import inspect
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .show.plots.output import bundle, figure_text, png
from .show.plots.style import DPI, LOOK

# The page is a still picture until its script runs, so it makes sense where scripts are stripped.
PLAYER = """<div class="cartlib-steps" style="max-width: {width}px">
<img src="{still}" alt="{caption}" style="width: 100%; background: white">
<p aria-live="polite" style="min-height: 3em; margin: 0.3em 0">{caption}</p>
<script>(function (script) {{
  const frames = {frames};
  const box = script.parentNode, image = box.querySelector("img"), caption = box.querySelector("p");
  if (box.querySelector("input")) return;
  const slider = document.createElement("input");
  Object.assign(slider, {{type: "range", min: 0, max: frames.length - 1, autocomplete: "off"}});
  slider.style.width = "100%";
  slider.setAttribute("aria-label", "Step through the figure");
  slider.onkeydown = e => {{ if (/^(Arrow|Page|Home|End)/.test(e.key)) e.stopPropagation(); }};
  slider.oninput = () => {{
    [image.alt, image.src] = frames[slider.value];
    slider.setAttribute("aria-valuetext", caption.textContent = image.alt);
  }};
  slider.value = {start};
  box.insertBefore(slider, caption);
}})(document.currentScript)</script>
</div>"""


class Output:
    """A ready-made notebook output, in several formats."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return self.data


def rounded(value: float) -> str:
    """Three decimals, or three digits of a small number: more would differ between machines."""
    return f"{value:.3g}" if 1e-9 < abs(value) < 0.001 else f"{value:z.3f}"


def short(value: float) -> str:
    return re.sub(r"\.?0+$", "", text) if "e" not in (text := rounded(value)) else text


def setup() -> None:
    """Give this notebook the course's look: its figure style, and rounded numbers."""
    shell = get_ipython()
    plt.close(plt.figure())  # starts the notebook's backend, which would undo the style later
    plt.rcParams.update(LOOK)
    pd.set_option("display.float_format", rounded, "display.max_colwidth", 200)
    pd.set_option("display.max_columns", 30, "display.width", 100)
    pd.set_option("display.html.use_mathjax", False)  # a $ in a table is not mathematics
    np.set_printoptions(precision=3, suppress=True)
    if shell is None:
        return

    def show(figure: Figure) -> None:
        data, metadata = bundle(figure)
        display(data, metadata=metadata, raw=True)
        plt.close(figure)

    text = shell.display_formatter.formatters["text/plain"]
    for kind in (float, np.float64):
        text.for_type(kind, lambda value, printer, cycle: printer.text(short(value)))
    for other in (np.int64, np.int32, np.bool_):
        text.for_type(other, lambda value, printer, cycle: printer.text(str(value)))
    shown = shell.display_formatter.ipython_display_formatter
    shown.for_type(Figure, show)
    shown.for_type(Axes, lambda ax: None)
    shown.for_type(pd.Series, lambda series: display(series.to_frame(series.name or "")))


def source(*functions: Callable[..., Any]) -> Output:
    """Show the source of functions, read from the files that run."""
    code = "\n\n".join(map(inspect.getsource, functions))
    paths = (f"`{function.__module__.replace('.', '/')}.py`" for function in functions)
    files = " and ".join(dict.fromkeys(paths))
    return Output({"text/markdown": f"From {files}:\n\n```python\n{code}```", "text/plain": code})


def step_through(frames: Iterable[tuple[str, Figure]], still: int = -1) -> Output:
    """A slider over (caption, figure) pairs of one size. It needs no kernel and no network.

    Frame `still` shows first, and alone where scripts do not run: on GitHub, or if untrusted.
    """
    captions, pictures, words = [], [], []
    for caption, figure in frames:
        captions.append(caption)
        pictures.append(base64.b64encode(png(figure, crop=False, dpi=DPI * 3 // 4)).decode())
        words.append(figure_text(figure))
        plt.close(figure)
    addresses = [f"data:image/png;base64,{picture}" for picture in pictures]
    shown = {"still": addresses[still], "caption": html.escape(captions[still])}
    listed = json.dumps(list(zip(captions, addresses, strict=True))).replace("<", "\\u003c")
    width, start = round(figure.get_figwidth() * 90), range(len(captions))[still]
    page = PLAYER.format(**shown, frames=listed, width=width, start=start)
    plain = "\n".join([words[still], *captions])
    return Output({"text/html": page, "image/png": pictures[still], "text/plain": plain})
