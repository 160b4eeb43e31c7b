"""Keys to the exercises of lecture 07."""

import math
from itertools import permutations, product

import numpy as np

import cartlib
from cartlib import ID3Tree, entropy, information_gain

from ..common import split_off
from . import NATS, WEIGHT, Key


def key_7a() -> Key:
    days, play = split_off(cartlib.load_play_tennis(), "PlayTennis")
    humid = days["Humidity"] == "High"
    gain = information_gain(days["Outlook"][humid], play[humid])
    return Key(
        """The seven humid days are four no and three yes, with 0.9852 bits. The sunny ones are all
        a no and the overcast ones all a yes. The two rainy ones disagree, which is one bit. So the
        gain is 0.9852 − 2/7 × 1 = **0.700** bits.""",
        answer=gain,
        slips={
            NATS: gain * math.log(2),
            "Use the humid days only.": information_gain(days["Outlook"], play),
            WEIGHT: entropy([4, 3]) - 1 / 3,
            "That is the entropy that remains. Subtract it from the parent's.": 2 / 7,
        },
    )


def key_7b() -> Key:
    days, play = split_off(cartlib.load_play_tennis(), "PlayTennis")
    sizes = []
    for order in permutations(days.columns.drop("Outlook")):  # a tie goes to the first column
        tree = ID3Tree().fit(days[list(order)], play)
        sizes.append(tree.get_n_leaves())
    return Key(
        """There are more leaves, and some stay mixed: days that differed only in `Outlook` now look
        the same. Under high humidity, `Temperature` and `Wind` tie. The first gives **9** leaves
        and the second **10**, and either is right.

        ```python
        ID3Tree().fit(days.drop(columns="Outlook"), play).get_n_leaves()
        ```""",
        answer=sizes[0],
        also=sizes[1:],
    )


def key_7c() -> Key:
    bits = np.array(list(product([0, 1], repeat=5)))
    tree = ID3Tree().fit(bits, bits.all(axis=1))
    return Key(
        'Each of the five tests has a "no" leaf, and one "yes" leaf ends the chain: **6** in all.',
        answer=tree.get_n_leaves(),
        slips={"Unlike parity, one 0 settles it.": 32},
    )


def key_7d() -> Key:
    visits, wait = split_off(cartlib.load_restaurant(), "WillWait")
    return Key(
        """A little: six leaves with rows against seven, from four tests each. Among the hungry,
        `Type` spreads four visits over three branches, which spends 1.5 bits; its empty branch
        costs nothing. Its ratio of 0.333 then loses to the 0.384 of `FriSat`.""",
        show=lambda: ID3Tree(criterion="gain_ratio").fit(visits, wait),
    )
