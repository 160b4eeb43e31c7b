"""Keys to the exercises of lecture 08."""

import numpy as np
from sklearn.model_selection import train_test_split

import cartlib
from cartlib import ClassificationTree

from ..common import split_off
from ..figures.lecture_08 import confusion
from . import PERCENT, Key


def key_8a() -> Key:
    return Key(
        """Each level goes left or right, which is 2⁸ = 256 ways. Leave out the two with an empty
        side, and halve for mirror images: 254 / 2 = **127**.""",
        answer=2**7 - 1,
        slips={
            "Swapping the sides gives the same split.": 2**8 - 2,
            "Both sides must hold a level.": 2**7,
            "That is how many need trying. How many exist?": 7,
        },
    )


def key_8b() -> Key:
    X, y = split_off(cartlib.load_heart().dropna(), "AHD")
    shallow = ClassificationTree(max_depth=3, min_samples_leaf=10).fit(X, y)
    six = shallow.prune(alpha=0)
    found = six.predict(X[y == "Yes"]) == "Yes"
    cleared = six.predict(X[y == "No"]) == "No"
    return Key(
        f"""Only the patients with the disease count. There are {len(found)}, and the tree says yes
        to {found.sum()} of them, which is **{found.mean():.1%}**.

        ```python
        ill = complete[y[complete.index] == "Yes"]
        (shallow.prune(alpha=0).predict(ill) == "Yes").mean()
        ```""",
        answer=found.mean(),
        slips={
            "That is the accuracy. Count only the patients with disease.": six.score(X, y),
            "That is the specificity. Count the patients with disease.": cleared.mean(),
            PERCENT: 100 * found.mean(),
        },
    )


def key_8c() -> Key:
    return Key(
        """With a share p of disease, saying no costs 4p on average, and saying yes costs 1 − p.
        They are equal at p = **1/5**.""",
        answer=1 / (1 + 4),
        slips={
            "That would make a false alarm the dearer mistake.": 0.8,
            "Compare 4p with 1 - p.": 0.25,
            PERCENT: 20,
        },
    )


def key_8d() -> Key:
    X, y = split_off(cartlib.load_heart(), "AHD")
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=1 / 3, stratify=y, random_state=0
    )
    tree = ClassificationTree(alpha="cv").fit(X_train, y_train)
    careful = ClassificationTree(max_leaf_nodes=tree.get_n_leaves())
    careful.fit(X_train, y_train, sample_weight=np.where(y_train == "Yes", 4, 1))
    return Key(
        """Fewer diseases are missed, and there are more false alarms.

        ```python
        careful = ClassificationTree(max_leaf_nodes=tree.get_n_leaves())
        careful.fit(X_train, y_train, sample_weight=1 + 3 * (y_train == "Yes"))
        figures.confusion(y_test, careful.predict(X_test))
        ```""",
        show=lambda: confusion(y_test, careful.predict(X_test)),
    )
