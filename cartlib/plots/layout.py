"""Where each box of a drawn tree goes, from the measured size of its text.

All lengths are in points, and heights are measured downwards.
"""

from itertools import groupby
from typing import NamedTuple

from ..model import Model
from .boxes import Box, Captions, choose_boxes
from .fitting import NO_SIZE, Size, text_size

FONT = 11.0  # of a box's title
SMALL = 10.0  # of its detail, and of the label on an edge
PAD = 5.0  # around the text in a box
GAP = 13.0  # between boxes
DROP = 24.0  # between levels
LIFT = 5.0  # between a box and the label above it
STRIP = 5.0  # the height of the bar that shows a node's mix of classes
EMPTY_BOX = Size(width=11.0, height=11.0)


class Frame(NamedTuple):
    """The place of one box."""

    x: float  # of the centre
    top: float
    width: float
    height: float
    floor: float  # the bottom of the tallest box on its level

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def bottom(self) -> float:
        return self.top + self.height


class Layout(NamedTuple):
    frames: dict[Box, Frame]  # level by level
    size: Size


class Extent(NamedTuple):
    """How far a subtree reaches on one level."""

    left: float
    right: float


Outline = list[Extent]  # from the top level down


def lay_out(model: Model, most_tips: int, captions: Captions) -> Layout:
    """Place the top of the tree, with at most so many tips."""
    boxes = choose_boxes(model, most_tips, captions)
    sizes = {box: box_size(box, has_strip=model.classes is not None) for box in boxes}
    label_sizes = {box: label_size(box) for box in boxes}
    widths = {box: max(sizes[box].width, label_sizes[box].width) for box in boxes}
    centres, width = place_across(boxes, widths, gap=GAP if captions.words else GAP / 3)

    frames = {}
    floor = GAP - DROP  # of a level above the root's, which leaves a margin of GAP
    for _, same_depth in groupby(boxes, key=lambda box: box.depth):
        level = list(same_depth)
        top = floor + DROP + max(label_sizes[box].height for box in level)
        floor = top + max(sizes[box].height for box in level)
        for box in level:
            frames[box] = Frame(
                x=centres[box],
                top=top,
                width=sizes[box].width,
                height=sizes[box].height,
                floor=floor,
            )
    return Layout(frames=frames, size=Size(width=width, height=floor + GAP))


def box_size(box: Box, has_strip: bool) -> Size:
    if not box.detail:
        return EMPTY_BOX
    title = text_size(box.title, FONT, bold=True)
    detail = text_size(box.detail, SMALL)
    width = max(title.width, detail.width) + 2 * PAD
    height = title.height + detail.height + 2 * PAD + 2
    if has_strip:
        height += STRIP
    return Size(width=width, height=height)


def label_size(box: Box) -> Size:
    """The room that the label takes above a box."""
    if not box.label:
        return NO_SIZE
    text = text_size(box.label, SMALL)
    return Size(width=text.width, height=text.height + LIFT)


def place_across(
    boxes: list[Box], widths: dict[Box, float], gap: float
) -> tuple[dict[Box, float], float]:
    """The centre of each box, and the width of the drawing."""
    # From the tips up, centre each box over its children.
    outlines: dict[Box, Outline] = {}  # of each subtree, from the centre of its top box
    offsets = {}  # of each box, from its parent's centre
    for box in reversed(boxes):
        places, below = side_by_side([outlines.pop(child) for child in box.children], gap)
        middle = places[-1] / 2 if places else 0.0
        for child, place in zip(box.children, places, strict=True):
            offsets[child] = place - middle
        own = Extent(left=-widths[box] / 2, right=widths[box] / 2)
        outlines[box] = [own] + shifted(below, -middle)

    # From the root down, add up the offsets.
    root = boxes[0]
    left = min(extent.left for extent in outlines[root])
    right = max(extent.right for extent in outlines[root])
    centres = {root: GAP - left}
    for box in boxes:
        for child in box.children:
            centres[child] = centres[box] + offsets[child]
    return centres, right - left + 2 * GAP


def side_by_side(outlines: list[Outline], gap: float) -> tuple[list[float], Outline]:
    """Pack subtrees from left to right, as closely as their outlines allow.

    Returns the place of each, and the outline of them all, both measured from the first.
    """
    places = []
    packed: Outline = []
    for outline in outlines:
        shared_levels = zip(packed, outline, strict=False)
        place = max((old.right - new.left + gap for old, new in shared_levels), default=0.0)
        places.append(place)
        packed = joined(packed, shifted(outline, place))
    return places, packed


def shifted(outline: Outline, distance: float) -> Outline:
    return [Extent(left=left + distance, right=right + distance) for left, right in outline]


def joined(first: Outline, second: Outline) -> Outline:
    """The outline around two, of which the first lies on the left."""
    shared_levels = zip(first, second, strict=False)
    shared = [Extent(left=one.left, right=other.right) for one, other in shared_levels]
    deeper = max(first, second, key=len)
    return shared + deeper[len(shared) :]
