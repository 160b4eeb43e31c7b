"""Keys to the exercises of lecture 06."""

import math

import cartlib
from cartlib import entropy, gain_ratio, information_gain

from . import NATS, WEIGHT, Key


def key_6a() -> Key:
    return Key(
        """Half of the rows carry one bit of surprise, and the other half two:
        1/2 × 1 + 1/2 × 2 = **1.5** bits.""",
        answer=entropy([2, 1, 1]),
        slips={NATS: entropy([2, 1, 1]) * math.log(2)},
    )


def key_6b() -> Key:
    sunny = cartlib.load_play_tennis().query("Outlook == 'Sunny'")
    gain = information_gain(sunny["Temperature"], sunny["PlayTennis"])
    return Key(
        """The sunny days are (3, 2), with 0.971 bits. Only the mild branch is mixed. It has one
        bit, and two of the five days, so the gain is 0.971 − 2/5 × 1 = **0.571** bits.""",
        answer=gain,
        slips={
            NATS: gain * math.log(2),
            WEIGHT: entropy([2, 3]) - 1 / 3,
            "Start from the entropy of the sunny days, not of all 14.": entropy([9, 5]) - 0.4,
        },
    )


def key_6c() -> Key:
    visits = cartlib.load_restaurant()
    gain = information_gain(visits["Price"], visits["WillWait"])
    ratio = gain_ratio(visits["Price"], visits["WillWait"])
    return Key(
        """The visits have one bit, and the groups 0.9852, 0 and 0.9183. So the gain is
        1 − 7/12 × 0.9852 − 3/12 × 0.9183 = 0.1957. The split information is the entropy of the
        groups' sizes, (7, 2, 3), which is 1.3844. The ratio is 0.1957 / 1.3844 = **0.141**.""",
        answer=ratio,
        slips={
            "That is the gain. Divide it by H(Price).": gain,
            "That is the split information. Divide the gain by it.": gain / ratio,
            "The groups are not of one size, so H(Price) is under log₂ 3.": gain / math.log2(3),
            "The gain is in bits, so take H(Price) to base 2 as well.": ratio / math.log(2),
        },
    )
