"""Draw the picture at the top of the README."""

from pathlib import Path

import numpy as np

import cartlib
from cartlib.show.plots.output import png

players = cartlib.load_hitters().dropna()
X, y = players[["Years", "Hits"]], np.log(players["Salary"]).rename("log Salary")
panels = cartlib.plot_tree_and_partition(cartlib.RegressionTree(max_leaf_nodes=3).fit(X, y), X, y)
panels.tree.figure.set_figheight(3.3)
(Path(__file__).parents[1] / "docs/first_tree.png").write_bytes(png(panels.tree.figure, dpi=100))
