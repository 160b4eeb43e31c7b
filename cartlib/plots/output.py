"""A figure as a notebook stores it: a small PNG, and the figure's words."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from PIL import Image

from .style import DPI, NOTEBOOK_DPI

# The id of a text that is drawn only where there is room, which can differ between machines.
IF_IT_FITS = "if it fits"


def bundle(figure: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
    """A figure as a notebook's output, and that output's metadata."""
    image = png(figure)
    stored_width = Image.open(io.BytesIO(image)).width
    data = {"image/png": base64.b64encode(image).decode(), "text/plain": figure_text(figure)}
    metadata = {"image/png": {"width": stored_width * NOTEBOOK_DPI // DPI}}
    return data, metadata


def png(figure: Figure, crop: bool = True, dpi: int = DPI) -> bytes:
    """The figure in 256 colours, which keeps notebooks small."""
    full = io.BytesIO()
    figure.savefig(
        full,
        format="png",
        dpi=dpi,
        facecolor="white",
        bbox_inches="tight" if crop else None,
        pil_kwargs={"compress_level": 0},  # it is read back at once
    )
    image = Image.open(full).convert("RGB")
    small = io.BytesIO()
    in_256_colours(image).save(small, "png")
    return small.getvalue()


def in_256_colours(image: Image.Image) -> Image.Image:
    """The last colour is kept for pure white, which would otherwise merge with the palest."""
    indexed = image.quantize(255, Image.Quantize.FASTOCTREE)
    palette = indexed.getpalette() or []  # red, green and blue of each colour in turn
    chosen = palette[: 3 * 255]
    indexed.putpalette(chosen + [255, 255, 255])
    white = len(chosen) // 3
    is_white = np.asarray(image.convert("L")) == 255
    indexed.paste(white, Image.fromarray(is_white))
    return indexed


def figure_text(figure: Figure) -> str:
    """What a figure says: for readers who cannot see it, and for nbval, which skips images."""
    texts = list(figure.texts)
    for ax in figure.axes:
        texts.extend(texts_in(ax))
    phrases = []
    for text in texts:
        words = text.get_text().split()
        if words and text.get_gid() != IF_IT_FITS:
            phrases.append(" ".join(words))
    return "Figure: " + " | ".join(phrases)


def texts_in(ax: Axes) -> list[Text]:
    """All the text in an Axes, but for the numbers on its ticks."""
    texts = [ax.title, ax.xaxis.label, ax.yaxis.label]
    texts.extend(ax.texts)
    legend = ax.get_legend()
    if legend is not None:
        texts.extend(legend.get_texts())
    for axis in (ax.xaxis, ax.yaxis):
        if isinstance(axis.get_major_locator(), FixedLocator):  # names, as on a bar chart
            for label in axis.get_ticklabels():
                if any(letter.isalpha() for letter in label.get_text()):
                    texts.append(label)
    return texts
