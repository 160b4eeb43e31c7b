"""Storage and speed. Nothing here changes which tree is grown, or what it predicts.

`core/` uses only the names below, so this page is all that its reader needs of the engine.

Arrays, and machine code
    Array, record      a NumPy array; the type of an array whose elements have named fields
    Node               one such element: `nodes.py` lists its fields, and `workspace.py` a few more
    NONE, LEFT, RIGHT  no column, cut or branch; the two branches of a test
    compiled           turns a function, with all that it calls, into machine code
    unsigned           a whole number in 64 bits with no sign, which makes a faster index
    rarely, read_only  give back their argument, with a hint for the compiler

The table, and fitted trees
    Matrix, value_at   the table, as floats; one of its cells. NaN is missing
    UNSEEN             the cell of a level that training never met
    FlatTree, Trees    a tree as arrays; several trees end to end
    branch_of_level    looks a level up in a node's list
    Descent, descend   room to take rows down trees; takes them down, asking the core at each node
    sort_column        ranks one column, asking the core where its bins are to start

A growing tree
    GrowingTree        the table, the target, the nodes so far, and room to work
    Limits             its stopping rules
    Criterion          its impurity: SQUARED_ERROR, GINI, ENTROPY, MISCLASSIFICATION or the reader's
    own_impurity       calls the reader's
    new_root           empties the tree, and gives a root every row of positive weight
    stretch            a node's part of `tree.rows`, or of `tree.items`
    children           a node's children
    deal_rows          makes them, and sends each row to one, asking the core which
    deal_columns       readies their columns to be searched
    leaves_are_waiting, next_waiting, add_waiting    the list of leaves that are yet to be tried
    Attributes         room for ID3 to weigh a node's attributes

The search of one node
    count_values       readies some columns to be lined up
    line_up, Order     a node's rows in the order of one such column
    item_at, rank_at   what is at a position of an order: a row or a group of rows; its value's rank
    value_of_rank      the value that has a rank
    missing_first      the same order, with its missing values moved to the front
    add_up_levels      a category's totals, level by level
    order_of_levels    an order that takes whole levels in turn
    every_subset       an order that passes through every subset, for up to ALL_SUBSETS_UP_TO levels
    ScannedNode        the node as the scan sees it, from start_scan; with_kind swaps its impurity
    run_scan           calls the core's scan, in a copy fitted to the criterion
"""

from .compiling.compiler import compiled
from .growing.arranging import add_up_levels, every_subset, missing_first, order_of_levels
from .growing.attributes import Attributes
from .growing.counting import count_values
from .growing.criterion import (
    ENTROPY,
    GINI,
    MISCLASSIFICATION,
    SQUARED_ERROR,
    Criterion,
    own_impurity,
)
from .growing.dealing import deal_columns, deal_rows, new_root
from .growing.lineup import Order, item_at, line_up, rank_at, value_of_rank
from .growing.scanning import ScannedNode, run_scan, start_scan, with_kind
from .growing.waiting import add_waiting, leaves_are_waiting, next_waiting
from .growing.workspace import ALL_SUBSETS_UP_TO, GrowingTree, Limits, children, stretch
from .nodes import LEFT, RIGHT, FlatTree, Node, Trees
from .predicting.routing import Descent, branch_of_level, descend
from .primitives import NONE, Array, rarely, read_only, record, unsigned
from .table.matrix import UNSEEN, Matrix, value_at
from .table.ranking import sort_column
