"""Sort entries, and rank floats, with no comparisons that the processor would have to guess."""

from typing import NamedTuple

import numpy as np

from ..primitives import Array, lowest_bit, prefetch, record, signed, unsigned
from .matrix import bits_of

ENTRY = record(rank="u4", item="u4")  # a value's rank in its column, and who has that value
MAX_BITS = 11  # the most that one pass sorts by; there are 2 ** MAX_BITS buckets


class Sizes(NamedTuple):
    """The least and the greatest size among some finite floats, zero apart, as their bits."""

    least: int
    most: int


def copy_into(target: Array, source: Array) -> None:
    """As a slice assignment, for which numba would allocate a temporary array."""
    for i in range(len(source)):
        target[unsigned(i)] = source[unsigned(i)]


def sort_entries(entries: Array, spare: Array, buckets: Array) -> None:
    """A stable sort by rank: by insertion when short, else a few bits at a time (radix sort)."""
    if len(entries) <= 32:
        insertion_sort(entries)
        return
    bits = 6
    if len(entries) > 2000:
        bits = MAX_BITS
    elif len(entries) > 100:
        bits = 8
    mask = (1 << bits) - 1
    unsorted = varying_bits(entries)
    source = entries
    target = spare[: len(entries)]
    is_in_spare = False
    while unsorted:
        shift = lowest_bit(unsorted)
        unsorted &= ~(mask << shift)
        sort_by_digit(source, target, buckets, shift, mask)
        source, target = target, source
        is_in_spare = not is_in_spare
    if is_in_spare:
        copy_into(entries, source)


def insertion_sort(entries: Array) -> None:
    for i in range(1, len(entries)):
        rank = entries[i].rank
        item = entries[i].item
        to = i
        while to > 0 and entries[to - 1].rank > rank:
            entries[to] = entries[to - 1]
            to -= 1
        entries[to].rank = rank
        entries[to].item = item


def varying_bits(entries: Array) -> int:
    """The bits in which some ranks differ. The others need no sorting."""
    varying = 0
    first = entries[0].rank
    for entry in entries:
        varying |= signed(entry.rank ^ first)
    return varying


def sort_by_digit(source: Array, target: Array, buckets: Array, shift: int, mask: int) -> None:
    """Copy entries in the order of one digit of their ranks: count each digit, then place them."""
    for digit in range(mask + 1):
        buckets[digit] = 0
    for entry in source:
        buckets[np.uint32((entry.rank >> shift) & mask)] += 1
    n_before = 0
    for digit in range(mask + 1):
        count = buckets[digit]
        buckets[digit] = n_before
        n_before += count
    for entry in source:
        bucket = np.uint32((entry.rank >> shift) & mask)
        target[buckets[bucket]] = entry
        prefetch(target, buckets[bucket] + 16)  # two cache lines ahead
        buckets[bucket] += 1


def sizes_of(values: Array) -> Sizes:
    infinite = bits_of(np.inf)
    least = infinite - 1
    most = 0
    for i in range(len(values)):
        size = bits_of(abs(values[i]))
        least = min(least, size if size > 0 else infinite)
        most = max(most, size if size < infinite else 0)
    return Sizes(least=least, most=max(most, least))


def sort_key(value: float, sizes: Sizes) -> int:
    """A whole number that orders as the floats do, with no room wasted on sizes that are absent.

    The bits of a float's size already order as sizes do.
    """
    n_sizes = sizes.most - sizes.least + 1
    size = bits_of(abs(value)) - sizes.least + 1
    size = min(max(size, 0), n_sizes + 1)  # zero is 0, and infinity is one past the rest
    key_of_zero = n_sizes
    return unsigned(key_of_zero + (-size if value < 0 else size))


def rank_values(values: Array, entries: Array, spare: Array, buckets: Array) -> int:
    """Fill `entries` with the rows in order of value; return the number of finite values.

    A key has up to 64 bits, and an entry has room for 32. So we sort by the high bits, and then
    sort each run of entries that those leave tied by its low bits.
    """
    sizes = sizes_of(values[: len(entries)])
    n_low_bits = unsigned(0)
    while sort_key(np.inf, sizes) >> n_low_bits >= unsigned(2**32):
        n_low_bits += unsigned(1)
    low_bits = (unsigned(1) << n_low_bits) - unsigned(1)
    for row in range(len(entries)):
        entries[row].rank = sort_key(values[row], sizes) >> n_low_bits
        entries[row].item = row
    sort_entries(entries, spare, buckets)

    n_values = 0
    start = 0
    for stop in range(1, len(entries) + 1):
        if stop < len(entries) and entries[stop].rank == entries[start].rank:
            continue
        run = entries[start:stop]
        if len(run) > 1:
            for entry in run:
                entry.rank = sort_key(values[entry.item], sizes) & low_bits
            sort_entries(run, spare, buckets)
        n_values = renumber(run, n_values)
        start = stop
    if values[entries[-1].item] == np.inf:
        return n_values - 1
    return n_values


def renumber(entries: Array, first: int) -> int:
    """Give sorted entries ranks that count up from `first`; return the next rank that is free."""
    rank = first
    previous = entries[0].rank
    for entry in entries:
        if entry.rank != previous:
            rank += 1
        previous = entry.rank
        entry.rank = rank
    return rank + 1
