"""Trees as the labs hold them: a dict for each node, with its children inside it."""

from itertools import zip_longest
from typing import Any

from .a_solutions import predict
from .steps import Function, Wrong
from .values import number

__all__ = ["as_dict", "outline", "predict", "side_by_side"]  # what the labs import


def as_dict(fitted: Any) -> dict:
    """A cartlib tree on numeric features. Only a regression tree's nodes keep their risk."""
    rows = fitted.nodes().to_dict("records")
    fields = ["prediction"] if hasattr(fitted, "classes_") else ["prediction", "risk"]
    nodes = [{field: row[field] for field in fields} for row in rows]
    for t in range(1, len(rows)):
        above = rows[t]["parent"]
        parent = nodes[above]
        parent["feature"] = rows[above]["feature"]
        parent["threshold"] = rows[above]["threshold"]
        side = "right" if "left" in parent else "left"  # the left child is listed first
        parent[side] = nodes[t]
    return nodes[0]


def read_tree(node: Any, in_leaves: dict[str, Function], in_others: dict[str, Function]) -> dict:
    """A student's tree, without any keys of their own. Each field comes with its reader."""
    if not isinstance(node, dict):
        raise Wrong(f"Every node must be a dict, even a leaf, and one is {node!r:.40}.")

    def read_child(child: Any) -> dict:
        return read_tree(child, in_leaves, in_others)

    if "left" in node:
        test = {"feature": str, "threshold": number, "left": read_child, "right": read_child}
        readers = in_others | test
        kind = "node with the key 'left' is internal, and"
    else:
        readers = in_leaves
        kind = "leaf"
    for field in readers:
        if node.get(field) is None:
            raise Wrong(f"A {kind} needs a value for {field!r}. One of yours has none.")
    return {field: read(node[field]) for field, read in readers.items()}


def read_classification_tree(answer: Any, *arguments: Any) -> dict:
    return read_tree(answer, in_leaves={"prediction": str}, in_others={})


def read_regression_tree(answer: Any, *arguments: Any) -> dict:
    readers = {"prediction": number, "risk": number}
    return read_tree(answer, in_leaves=readers, in_others=readers)


def outline(node: dict, condition: str = "all rows", depth: int = 0, digits: int = 6) -> str:
    """A line for each node, as in cartlib's `to_text`."""

    def text(value: Any) -> str:
        return f"{value:z.{digits}g}" if isinstance(value, float) else str(value)

    is_leaf = "left" not in node
    line = condition
    if depth > 0:
        line = "|   " * (depth - 1) + "|-- " + condition
    if is_leaf:
        line += f" -> {text(node['prediction'])}"
    if "risk" in node:
        line += f" (risk {text(node['risk'])})"
    if is_leaf:
        return line

    feature = node["feature"]
    threshold = text(node["threshold"])
    left = outline(node["left"], f"{feature} < {threshold}", depth + 1, digits)
    right = outline(node["right"], f"{feature} >= {threshold}", depth + 1, digits)
    return "\n".join([line, left, right])


def side_by_side(yours: dict, fitted: Any) -> None:
    """Print a student's tree beside a cartlib tree, and mark the lines that differ."""
    theirs = as_dict(fitted)
    read = read_regression_tree if "risk" in theirs else read_classification_tree
    your_lines = outline(read(yours), digits=4).splitlines()
    their_lines = outline(theirs, digits=4).splitlines()

    width = max(len(line) for line in your_lines)
    print(f"{'Yours':{width}}     cartlib's")
    for your_line, their_line in zip_longest(your_lines, their_lines, fillvalue=""):
        sign = " " if your_line == their_line else "≠"
        print(f"{your_line:{width}}  {sign}  {their_line}")
    if your_lines == their_lines:
        print("\nThe trees are the same.")
    else:
        print("\nThe lines marked ≠ differ.")
