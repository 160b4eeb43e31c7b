"""Trees as the labs hold them: a dict for each node, with its children inside it."""

from itertools import zip_longest
from typing import Any

from .a_solutions import predict
from .steps import Wrong, number

__all__ = ["as_dict", "outline", "predict", "read_tree", "side_by_side"]


def as_dict(fitted: Any) -> dict:
    """A cartlib tree on numeric features. Only a regression tree's nodes keep their risk."""
    rows = fitted.nodes().to_dict("records")
    fields = ["prediction"] if hasattr(fitted, "classes_") else ["prediction", "risk"]
    nodes = [{field: row[field] for field in fields} for row in rows]
    for row, node in zip(rows[1:], nodes[1:], strict=True):
        above, parent = rows[row["parent"]], nodes[row["parent"]]
        parent.update(feature=above["feature"], threshold=above["threshold"])
        parent["right" if "left" in parent else "left"] = node
    return nodes[0]


def read_tree(node: Any, in_leaves: dict[str, Any], in_others: dict[str, Any]) -> dict:
    """A student's tree, without any keys of their own. Each field comes with its reader."""
    if not isinstance(node, dict):
        raise Wrong(f"Every node must be a dict, even a leaf, and one is {node!r:.40}.")

    def child(below: Any) -> dict:
        return read_tree(below, in_leaves, in_others)

    test: dict[str, Any] = {"feature": str, "threshold": number, "left": child, "right": child}
    fields = in_others | test if "left" in node else in_leaves
    if missing := [field for field in fields if node.get(field) is None]:
        kind = "node with the key 'left' is internal, and" if "left" in node else "leaf"
        raise Wrong(f"A {kind} needs a value for {missing[0]!r}. One of yours has none.")
    return {field: read(node[field]) for field, read in fields.items()}


def outline(node: dict, condition: str = "all rows", depth: int = 0, digits: int = 6) -> str:
    """A line for each node, as in cartlib's `to_text`."""

    def text(value: Any) -> str:
        return f"{value:z.{digits}g}" if isinstance(value, float) else str(value)

    line = "|   " * (depth - 1) + "|-- " * (depth > 0) + condition
    line += "" if "left" in node else f" -> {text(node['prediction'])}"
    line += f" (risk {text(node['risk'])})" if "risk" in node else ""
    branches = {"left": "<", "right": ">="} if "left" in node else {}
    below = [
        outline(
            node[side], f"{node['feature']} {sign} {text(node['threshold'])}", depth + 1, digits
        )
        for side, sign in branches.items()
    ]
    return "\n".join([line, *below])


def side_by_side(yours: dict, fitted: Any) -> None:
    """Print a student's tree beside a cartlib tree, and mark the lines that differ."""
    theirs = as_dict(fitted)
    fields = {"prediction": number, "risk": number} if "risk" in theirs else {"prediction": str}
    yours = read_tree(yours, fields, fields if "risk" in theirs else {})
    left, right = (outline(tree, digits=4).splitlines() for tree in (yours, theirs))
    width = max(map(len, left))
    print(f"{'Yours':{width}}     cartlib's")
    for one, other in zip_longest(left, right, fillvalue=""):
        print(f"{one:{width}}  {' ' if one == other else '≠'}  {other}")
    print("\nThe trees are the same." if left == right else "\nThe lines marked ≠ differ.")
