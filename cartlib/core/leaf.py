"""Leaves: what one predicts and what that costs, and the first of them, the root."""

import numpy as np

from ..engine.compiler import Array, Record, compiled, inlined, read_only
from ..engine.nodes import NONE
from ..engine.sorting import SortedTable
from ..engine.workspace import (
    Limits,
    Sample,
    Scratch,
    Target,
    Work,
    keep_rows,
    new_scratch,
    new_work,
)
from .impurity import ENTROPY, SQUARED_ERROR, TIE, Criterion, class_impurity, n_log_n_table


@inlined
def leaf_mean(y: Array, weight: Array, rows: Array) -> float:
    """The constant with the least RSS over these rows: their weighted mean."""
    total, total_weight = 0.0, 0.0
    for row in rows:
        total += weight[row] * y[row]
        total_weight += weight[row]
    return total / total_weight


@inlined
def fit_mean(sample: Sample, rows: Array, items: Array, node: Record, totals: Array) -> None:
    """Give a node its mean and RSS, and each of its items a residual."""
    y, mean = sample.y, leaf_mean(sample.y, sample.weight, rows)
    weight, drift, pure = 0.0, 0.0, True
    for row in rows:
        weight += sample.weight[row]
        drift += sample.weight[row] * (y[row] - mean)
        pure &= y[row] == y[rows[0]]
    drift /= weight  # what rounding took from the mean; the residuals must sum to 0
    rss = 0.0
    for i in range(len(rows)):
        item, residual = items[i], y[rows[i]] - mean - drift
        item.weight, item.slot, item.n_rows = sample.weight[rows[i]], 0, 1
        item.amount = item.weight * residual
        rss += item.amount * residual
    totals[0] = y[rows[0]] if pure else mean
    node.weight, node.risk = weight, 0.0 if pure else rss
    node.impurity = node.risk / weight


@inlined
def fit_classes(sample: Sample, rows: Array, items: Array, node: Record, totals: Array) -> None:
    """Give a node its class totals and the weight outside its majority."""
    for k in range(len(totals)):
        totals[k] = 0.0
    for i in range(len(rows)):
        item = items[i]
        item.amount = item.weight = sample.weight[rows[i]]
        item.slot, item.n_rows = sample.y[rows[i]], 1
        totals[item.slot] += item.amount
    majority, minority = 0.0, 0.0
    for total in totals:
        majority, minority = max(majority, total), minority + min(majority, total)
    node.weight, node.risk = majority + minority, minority


@inlined
def make_leaf(work: Work, criterion: Criterion, t: int, start: int, stop: int, depth: int) -> None:
    """Make node `t` the leaf that holds the rows from place `start` to `stop`."""
    node, sample, totals = work.nodes[t], work.sample, work.totals[t]
    node.start, node.n_rows, node.depth = start, stop - start, depth
    node.n_children = node.first_child = node.n_routes = node.first_route = 0
    node.column = node.missing = node.fallback = NONE
    node.threshold = node.above = node.gain = 0.0
    rows, items = sample.rows[start:stop], sample.items[start:stop]
    if criterion.kind == SQUARED_ERROR:
        fit_mean(sample, rows, items, node, totals)
    else:
        fit_classes(sample, rows, items, node, totals)
        node.impurity = class_impurity(criterion, totals, node.weight) if node.risk else 0.0


@compiled
def make_root(work: Work, scratch: Scratch, table_order: Array, seed: int) -> None:
    n_rows = keep_rows(work, table_order, scratch.place)
    make_leaf(work, scratch.criterion, 0, 0, n_rows, 0)
    work.nodes[0].seed, work.counters[0], work.counters[1] = seed, 1, 0


def plant(
    table: SortedTable, work: Work, scratch: Scratch, y: Array, weight: Array, seed: int = 0
) -> tuple[Work, Scratch]:
    """Start a tree in these arrays: one leaf, with every row of positive weight."""
    work = work._replace(sample=Sample(read_only(y), read_only(weight), *work.sample[2:]))
    if scratch.criterion.kind == ENTROPY:
        scratch = scratch._replace(
            criterion=scratch.criterion._replace(table=n_log_n_table(weight))
        )
    make_root(work, scratch, read_only(table.order), seed)
    return work, scratch


def plant_once(
    table: SortedTable, target: Target, weight: Array, limits: Limits, in_place: bool
) -> tuple[Work, Scratch]:
    work = new_work(table, target, limits, 1, in_place)
    return plant(table, work, new_scratch(work, target), target.y, weight)


def class_shares(totals: Array) -> Array:
    """Totals as shares. Classes that tie but for rounding are made equal, so the first wins."""
    shares = totals / totals.sum(axis=1, keepdims=True)
    largest = shares.max(axis=1, keepdims=True)
    np.copyto(shares, largest, where=shares >= largest - TIE)
    return shares
