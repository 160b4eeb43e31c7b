"""Compile every part of the engine, so that processes started afterwards find it on disk."""

import cartlib

X = cartlib.load_heart()
y = X.pop("AHD")
for kind in (cartlib.ClassificationTree, cartlib.ID3Tree):
    tree = kind(alpha="cv").fit(X, y)
    tree.candidate_splits(X, y)
cartlib.ClassificationTree(max_leaf_nodes=3).fit(X, y)
cartlib.GradientBoostingClassifier(n_estimators=1).fit(X, y)
