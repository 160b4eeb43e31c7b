"""Find text that overlaps in a figure.

The tests and `refresh` start each lecture's kernel with this file. Every figure shown is then
checked, and an overlap becomes an output that fails the lecture. The file runs among the lecture's
own names, so it imports only inside functions: a lecture that lacks an import must still fail.
"""


def texts_of_axes(ax: object) -> list:
    """Its title, notes and key; and, if its axes are drawn, their labels and the ticks in view."""
    texts = [ax.title] + list(ax.texts)
    legend = ax.get_legend()
    if legend is not None:
        texts.extend(legend.get_texts())
    if not ax.axison:
        return texts
    for axis in (ax.xaxis, ax.yaxis):
        texts.append(axis.label)
        low, high = sorted(axis.get_view_interval())
        for place, tick in zip(axis.get_majorticklocs(), axis.get_major_ticks(), strict=False):
            if low <= place <= high:
                texts.append(tick.label1)
    return texts


def overlaps(figure: object) -> list[tuple[str, str]]:
    """The pairs of texts in a drawn figure whose boxes meet."""
    from itertools import combinations

    from matplotlib.text import Text

    texts = list(figure.texts)
    for ax in figure.axes:
        texts.extend(texts_of_axes(ax))
    boxes = {}
    for text in texts:
        is_slanted = text.get_rotation() % 90 != 0  # its box would be mostly empty
        if text.get_visible() and text.get_text() and not is_slanted:
            # Text's method is named, since an annotation's own would include its arrow.
            box = Text.get_window_extent(text, figure.canvas.get_renderer())
            boxes[text] = box.padded(-1)
    found = []
    for one, other in combinations(boxes, 2):
        if boxes[one].overlaps(boxes[other]):
            found.append((one.get_text(), other.get_text()))
    return found


def watch_figures() -> None:
    """From now on, report the overlaps in every figure that is drawn."""
    import sys

    from matplotlib.backends.backend_agg import FigureCanvasAgg

    draw = FigureCanvasAgg.draw

    def draw_and_check(canvas: FigureCanvasAgg) -> None:
        draw(canvas)
        found = overlaps(canvas.figure)
        if found:
            print(f"Text overlaps: {found}", file=sys.stderr)

    FigureCanvasAgg.draw = draw_and_check


if __name__ == "__main__":
    watch_figures()
