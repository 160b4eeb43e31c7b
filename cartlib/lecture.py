"""What a notebook needs in order to teach: tidy outputs, real source, figures to step through."""

import base64
import html
import inspect
import json
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .plots.output import bundle, figure_text, png
from .plots.style import DPI, LOOK, NOTEBOOK_DPI

FRAME_DPI = DPI * 3 // 4  # a slider stores many pictures, so each is smaller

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
    if 1e-9 < abs(value) < 0.001:
        return f"{value:.3g}"
    return f"{value:z.3f}"


def short(value: float) -> str:
    """As `rounded`, without the zeros that end its decimals."""
    text = rounded(value)
    if "e" in text:  # a last zero would belong to the exponent
        return text
    return text.rstrip("0").removesuffix(".")


def setup() -> None:
    """Give this notebook the course's look: its figure style, and rounded numbers."""
    plt.close(plt.figure())  # starts the notebook's backend, which would undo the style later
    plt.rcParams.update(LOOK)
    pd.set_option("display.float_format", rounded)
    pd.set_option("display.max_colwidth", 200)
    pd.set_option("display.max_columns", 30)
    pd.set_option("display.width", 100)
    pd.set_option("display.html.use_mathjax", False)  # a $ in a table is not mathematics
    np.set_printoptions(precision=3, suppress=True)

    shell = get_ipython()
    if shell is None:  # not in a notebook
        return
    as_text = shell.display_formatter.formatters["text/plain"]
    for float_type in (float, np.float64):
        as_text.for_type(float_type, print_short)
    for numpy_type in (np.int64, np.int32, np.bool_):
        as_text.for_type(numpy_type, print_plain)
    as_output = shell.display_formatter.ipython_display_formatter
    as_output.for_type(Figure, show_figure)
    as_output.for_type(Axes, lambda ax: None)  # its figure shows itself
    as_output.for_type(pd.Series, show_series)


def print_short(value: float, printer: Any, cycle: bool) -> None:
    printer.text(short(value))


def print_plain(value: Any, printer: Any, cycle: bool) -> None:
    """Print 3, where NumPy would print np.int64(3)."""
    printer.text(str(value))


def show_figure(figure: Figure) -> None:
    data, metadata = bundle(figure)
    display(data, metadata=metadata, raw=True)
    plt.close(figure)


def show_series(series: pd.Series) -> None:
    """As a table of one column."""
    display(series.to_frame(series.name or ""))


def source(*functions: Callable[..., Any]) -> Output:
    """Show the source of functions, read from the files that run."""
    code = "\n\n".join(inspect.getsource(function) for function in functions)
    files = []
    for function in functions:
        path = function.__module__.replace(".", "/")
        file = f"`{path}.py`"
        if file not in files:
            files.append(file)
    listing = f"From {' and '.join(files)}:\n\n```python\n{code}```"
    return Output({"text/markdown": listing, "text/plain": code})


def step_through(frames: Iterable[tuple[str, Figure]], still: int = -1) -> Output:
    """A slider over (caption, figure) pairs of one size. It needs no kernel and no network.

    Frame `still` shows first, and alone where scripts do not run: on GitHub, or if untrusted.
    """
    captions = []
    pictures = []
    words = []
    for caption, figure in frames:
        image = png(figure, crop=False, dpi=FRAME_DPI)
        captions.append(caption)
        pictures.append(base64.b64encode(image).decode())
        words.append(figure_text(figure))
        plt.close(figure)

    addresses = [f"data:image/png;base64,{picture}" for picture in pictures]
    frames_json = json.dumps(list(zip(captions, addresses, strict=True)))
    page = PLAYER.format(
        still=addresses[still],
        caption=html.escape(captions[still]),
        frames=frames_json.replace("<", "\\u003c"),  # lest a caption end the script
        width=round(figure.get_figwidth() * NOTEBOOK_DPI),
        start=still % len(captions),
    )
    plain = "\n".join([words[still]] + captions)
    return Output({"text/html": page, "image/png": pictures[still], "text/plain": plain})
