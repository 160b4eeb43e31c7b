"""One look for every figure: colours, text, and the PNG that a notebook stores."""

import base64
import io
import math
import re
import textwrap
from functools import cache
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator
from PIL import Image

from ...core.leaf import majority
from ...engine.primitives import Array
from ..conditions import value_text
from ..model import Model

# Okabe and Ito's colours, which stay distinct under colour blindness.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#777777"]
BLUE, ORANGE, GREEN, _, SKY, RED = PALETTE[:6]
INK, GREY, FAINT = "#1d2229", "#6b727c", "#c9ced6"
SHADES = ["#fffbd6", "#cdeab4", "#8fd4c1", "#66b9de", "#8093e0"]
MEANS = LinearSegmentedColormap.from_list("means", SHADES)
DPI = 144
LOOK: dict[Any, Any] = {
    "figure.figsize": (7, 4),
    "figure.constrained_layout.use": True,
    "figure.facecolor": "white",
    "font.size": 11,
    "axes.titlesize": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": mpl.rcsetup.cycler(color=PALETTE),
    "legend.frameon": False,
    "legend.fontsize": 10,
}


def model_of(estimator: Any, rate_of: Any = None) -> Model:
    model = estimator.model_ if hasattr(type(estimator), "model_") else None
    if not isinstance(model, Model):
        raise TypeError(
            f"Only a single cartlib tree can be drawn, not a {type(estimator).__name__}. "
            "An ensemble's trees are in its estimators_."
        )
    return model.with_rate_of(rate_of)


def new_axes(ax: Axes | None, size: tuple[float, float] = (7, 4)) -> Axes:
    if ax is None:
        ax = plt.subplots(figsize=size, layout="constrained")[1]
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def tint(colour: Any, strength: Any) -> Array:
    return 1 - strength * (1 - np.asarray(colour))


def class_colours(n_classes: int) -> Array:
    if n_classes <= len(PALETTE):
        return np.array([to_rgb(colour) for colour in PALETTE[:n_classes]])
    return mpl.colormaps["turbo"](np.linspace(0.08, 0.92, n_classes))[:, :3]


def mean_scale(model: Model) -> Normalize:
    """Set by the root alone, so that a node keeps its colour in every subtree."""
    mean, spread = model.tree.value[0, 0], math.sqrt(model.tree.nodes["impurity"][0]) or 1.0
    return Normalize(mean - 1.7 * spread, mean + 1.7 * spread)


def node_colours(model: Model) -> Array:
    value = model.tree.value
    if model.classes is None:
        return np.asarray(MEANS(mean_scale(model)(value[:, 0])))[:, :3]
    colours = class_colours(len(model.classes))
    if (k := model.rate_of) is not None:
        return tint(colours[k], 0.7 * value[:, [k]] / (value[:, k].max() or 1))
    return tint(colours[majority(value)], 0.3)


@cache
def font_with(letter: str) -> str:
    """DejaVu Sans if it has this letter; otherwise an installed font that does, with a bold."""
    fonts = [font for font in font_manager.fontManager.ttflist if font.weight == 400]
    fonts.sort(key=lambda font: (font.name != "DejaVu Sans", not has_bold(font.name), font.name))
    for font in fonts:
        file = font_manager.get_font(font.fname)
        if "Last Resort" not in font.name and file.get_char_index(ord(letter)):
            return font.name
    return "DejaVu Sans"


@cache
def has_bold(name: str) -> bool:
    return any((font.name, font.weight) == (name, 700) for font in font_manager.fontManager.ttflist)


def as_typed(*texts: str, bold: bool = False) -> dict[str, Any]:
    """Text properties for the user's words: never mathematics, and in fonts that have them."""
    fonts = {font_with(letter) for letter in "".join(texts) if not letter.isascii()}
    families = ["DejaVu Sans", *sorted(fonts - {"DejaVu Sans"})]
    weight = "bold" if bold and all(map(has_bold, fonts)) else "normal"
    return {"parse_math": False, "usetex": False, "fontfamily": families, "weight": weight}


def text_size(text: str, size: float, bold: bool = False) -> tuple[float, float]:
    """The width and height of some text, in points."""
    canvas = FigureCanvasAgg(Figure(figsize=(0.1, 0.1), dpi=DPI))
    artist = canvas.figure.text(0, 0, text, size=size, **as_typed(text, bold=bold))
    box = artist.get_window_extent(canvas.get_renderer())
    return box.width * 72 / DPI, box.height * 72 / DPI


def axes_size(ax: Axes) -> tuple[float, float]:
    """The room that an Axes will have, in points."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return box.width * 72 / figure.dpi, box.height * 72 / figure.dpi


def wrapped(text: str, width: int = 22) -> str:
    glued = re.sub(r"(?<= [<≥=]) |(?<= or) (?=missing$)", "\0", text)  # never break after a sign
    width = max(width, *(min(len(word), 44) for word in glued.split() or [""]))
    lines = textwrap.wrap(glued, width, max_lines=8, placeholder=" …", break_on_hyphens=False)
    return "\n".join(lines).replace("\0", " ")


def class_legend(ax: Axes, classes: Array, room: float = 0, **place: Any) -> tuple[float, float]:
    """A key in as many columns as fit into `room`; returns its size. Both are in points."""
    if len(classes) > 12:
        return 0, 0
    names = [wrapped(value_text(label), 30) for label in classes.tolist()]
    widest = max(text_size(name, 10)[0] for name in names) + 32
    patches = [Patch(color=colour) for colour in class_colours(len(classes))]
    place |= {"frameon": False, "fontsize": 10, "ncols": int(np.clip(room // widest, 1, 6))}
    place |= {"handlelength": 1, "columnspacing": 1.2, "borderaxespad": 0.2}
    legend = ax.legend(patches, [""] * len(names), **place)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **as_typed(name))
    box = legend.get_window_extent()
    return box.width * 72 / ax.figure.dpi, box.height * 72 / ax.figure.dpi


def png(figure: Figure, crop: bool = True, dpi: int = DPI) -> bytes:
    """The figure in 256 colours, which keeps notebooks small."""
    full, small = io.BytesIO(), io.BytesIO()
    options: Any = {"format": "png", "facecolor": "white", "pil_kwargs": {"compress_level": 0}}
    figure.savefig(full, dpi=dpi, bbox_inches="tight" if crop else None, **options)
    image = Image.open(full).convert("RGB")
    indexed = image.quantize(255, Image.Quantize.FASTOCTREE)
    indexed.putpalette((indexed.getpalette() or [])[: 3 * 255] + [255] * 3)
    white = Image.fromarray(np.asarray(image.convert("L")) == 255)
    indexed.paste(len(indexed.getpalette() or []) // 3 - 1, white)  # white stays white
    indexed.save(small, "png")
    return small.getvalue()


def figure_text(figure: Figure) -> str:
    """What a figure says: for readers who cannot see it, and for nbval, which skips images."""
    texts = list(figure.texts)
    for ax in figure.axes:
        texts += [ax.title, ax.xaxis.label, ax.yaxis.label, *ax.texts]
        texts += legend.get_texts() if (legend := ax.get_legend()) else ()
        for axis in (ax.xaxis, ax.yaxis):
            if isinstance(axis.get_major_locator(), FixedLocator):  # names, as on a bar chart
                texts += [t for t in axis.get_ticklabels() if any(map(str.isalpha, t.get_text()))]
    words = [" ".join(text.get_text().split()) for text in texts if text.get_gid() != "if it fits"]
    return f"Figure: {' | '.join(filter(None, words))}"


def bundle(figure: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
    """A figure as a notebook's output, and that output's metadata."""
    image = png(figure)
    width = Image.open(io.BytesIO(image)).width * 90 // DPI
    data = {"image/png": base64.b64encode(image).decode(), "text/plain": figure_text(figure)}
    return data, {"image/png": {"width": width}}
