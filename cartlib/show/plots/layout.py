"""Where each node of a drawn tree goes, in points, from the measured size of its text."""

from dataclasses import dataclass, field

from ..conditions import Branches, Known
from ..labels import Labels
from ..model import Model
from .style import text_size, wrapped

FONT, SMALL = 11.0, 10.0
PAD, GAP, DROP, STRIP = 5.0, 13.0, 24.0, 5.0  # in a box; between boxes; between levels; class mix


@dataclass
class Box:
    node: int | None  # None stands for the branches that are not drawn
    depth: int
    label: str = ""  # the condition on the edge above
    title: str = ""
    detail: str = ""
    cut_off: bool = False
    children: list["Box"] = field(default_factory=list)
    x: float = 0.0  # of the centre
    top: float = 0.0  # measured downwards
    floor: float = 0.0  # the bottom of the tallest box on its level
    width: float = 11.0
    height: float = 11.0
    label_width: float = 0.0
    label_height: float = 0.0


def choose_boxes(model: Model, most_tips: int, words: bool, numbers: bool = False) -> list[Box]:
    """The top of the tree, level by level, with at most this many loose ends."""
    tree, branches, labels = model.tree, Branches(model), Labels(model)
    heading = model.target_name if model.classes is not None else f"mean {model.target_name}"
    boxes, n_tips = [Box(0, 0, "" if model.target_name == "y" else wrapped(heading))], 1
    known: dict[int, Known] = {0: {}}
    for box in boxes:  # the list grows as it is read
        if box.node is None:
            continue
        t, n_children = box.node, len(tree.children(box.node))
        box.title = wrapped(labels.prediction(t, pretty=True))
        box.detail = labels.size(t) + f"\nnode {t}" * numbers
        room = most_tips - n_tips + 1
        if n_children > room and (t or room < 2):
            n_leaves = (tree.is_below(t) & (tree.nodes["n_children"] == 0)).sum()
            box.cut_off, box.detail = True, f"{box.detail}\n… {n_leaves:,} leaves"
        elif n_children:
            for child, condition, merged in branches.step(t, known[t]):
                known[child] = merged
                if len(box.children) == room - 1 < n_children - 1:
                    rest = f"… {n_children - room + 1:,} more\nbranches"
                    box.children.append(Box(None, box.depth + 1, detail=rest, cut_off=True))
                    break
                for most in range(6, 0, -1):  # list fewer levels, until their count fits too
                    label = wrapped(branches.text(tree.nodes[t].column, condition, True, most))
                    if not label.endswith(" …"):
                        break
                box.children.append(Box(child, box.depth + 1, label))
            boxes += box.children
            n_tips += len(box.children) - 1
    for box in boxes:
        if not words:
            box.label = box.title = box.detail = ""
    return boxes


def measure(box: Box, strip: bool) -> None:
    if box.detail:
        title, detail = text_size(box.title, FONT, bold=True), text_size(box.detail, SMALL)
        box.width = max(title[0], detail[0]) + 2 * PAD
        box.height = title[1] + detail[1] + 2 * PAD + 2 + STRIP * strip
    if box.label:
        box.label_width, box.label_height = text_size(box.label, SMALL)


def place(boxes: list[Box], strip: bool) -> tuple[float, float]:
    """Pack subtrees as closely as their outlines allow; return the drawing's width and height."""
    outlines: dict[int, list[tuple[float, float]]] = {}  # by level, relative to the subtree's root
    gap = GAP if boxes[0].detail else GAP / 3
    for box in reversed(boxes):
        measure(box, strip)
        below: list[tuple[float, float]] = []
        for child in box.children:
            outline = outlines.pop(id(child))
            needs = [a[1] - b[0] + gap for a, b in zip(below, outline, strict=False)]
            child.x = max(needs, default=0)
            moved = [(left + child.x, right + child.x) for left, right in outline]
            shared = [(a[0], b[1]) for a, b in zip(below, moved, strict=False)]
            below = shared + max(below, moved, key=len)[len(shared) :]
        centre = box.children[-1].x / 2 if box.children else 0.0
        for child in box.children:
            child.x -= centre
        half = max(box.width, box.label_width) / 2
        outlines[id(box)] = [(-half, half), *((a - centre, b - centre) for a, b in below)]
    lefts, rights = zip(*outlines[id(boxes[0])], strict=True)
    boxes[0].x, bottom = GAP - min(lefts), GAP - DROP
    for depth in range(boxes[-1].depth + 1):
        level = [box for box in boxes if box.depth == depth]
        top = bottom + DROP + max(box.label_height + 5 * bool(box.label) for box in level)
        bottom = top + max(box.height for box in level)
        for box in level:
            box.top, box.floor = top, bottom
            for child in box.children:
                child.x += box.x
    return max(rights) - min(lefts) + 2 * GAP, bottom + GAP
