"""Draw the picture at the top of the README."""

from pathlib import Path

import numpy as np

import cartlib
from cartlib.plots.output import png

PICTURE = Path(__file__).parents[1] / "docs/first_tree.png"

players = cartlib.load_hitters().dropna()
X = players[["Years", "Hits"]]
y = np.log(players["Salary"]).rename("log Salary")
tree = cartlib.RegressionTree(max_leaf_nodes=3).fit(X, y)
figure = cartlib.plot_tree_and_partition(tree, X, y).tree.figure
figure.set_figheight(3.3)
PICTURE.write_bytes(png(figure, dpi=100))
