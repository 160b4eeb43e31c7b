"""Each node has a stream of random numbers of its own, so threads can take nodes in any order."""

from ..engine import Array, GrowingTree, Node, count_values, unsigned


def mix(seed: int) -> int:
    """Scramble 64 bits, so that neighbouring seeds give unrelated numbers. This is SplitMix64."""
    z = unsigned(seed + unsigned(0x9E3779B97F4A7C15))
    z = unsigned((z ^ (z >> unsigned(30))) * unsigned(0xBF58476D1CE4E5B9))
    z = unsigned((z ^ (z >> unsigned(27))) * unsigned(0x94D049BB133111EB))
    return z ^ (z >> unsigned(31))


def random_bits(node: Node, i: int) -> int:
    """The i-th number of a node's stream."""
    return mix(mix(node.seed) + unsigned(i))


def seed_of_child(tree: GrowingTree, node: Node, branch: int) -> int:
    """The stream has a number for each column, and then one for each child."""
    return random_bits(node, len(tree.columns) + branch)


def draw_columns(tree: GrowingTree, node: Node, n_drawn: int, n_more: int) -> Array:
    """Some more columns, ready to be lined up: at random, unless all are wanted at once."""
    columns = tree.room.drawn
    if n_drawn == 0:
        for j in range(len(columns)):
            columns[j] = j
    if n_more < len(columns):
        for i in range(n_drawn, n_drawn + n_more):  # some more steps of a shuffle
            n_left = unsigned(len(columns) - i)
            pick = unsigned(i) + random_bits(node, i) % n_left
            columns[i], columns[pick] = columns[pick], columns[i]
    drawn = columns[n_drawn : n_drawn + n_more]
    count_values(tree, node, drawn)
    return drawn


def one_column(tree: GrowingTree, node: Node, j: int) -> Array:
    """As `draw_columns`, when it is settled which column comes."""
    drawn = tree.room.drawn[:1]
    drawn[0] = j
    count_values(tree, node, drawn)
    return drawn
