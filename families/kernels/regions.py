"""Walks that count and list the regions of a central hyperplane arrangement.

Both visit the sets of hyperplanes with no broken circuit: pick one, restrict the earlier ones to
it, keep the first of each parallel class, and go on. By Zaslavsky's theorem those that avoid
hyperplane 0 are as many as the pairs of opposite regions, so the time follows the output.
"""

from collections.abc import Mapping

import numpy as np

from families.jobs import FINISHED, Integers, TreeJob
from families.kernels.compiler import ZERO, bit, inlined, lean, should_pause
from families.kernels.tableau import (
    Root,
    Tableau,
    blank_tableau,
    keep_distinct,
    pivot,
    pivoted_sign,
    seek,
)
from families.labelings import Packed, chunk_rows, word_count


class RegionCount(TreeJob[Mapping[int, int]]):
    """Tallies, under the key 0, the pairs of regions but one. The rank is at least 2."""

    budget = 20_000_000

    def __init__(self, root: Root) -> None:
        self.root = root
        self.height, self.width = len(root.value) - 1, root.value.shape[1]

    def walk(self, path: Integers, floor: int, high: int) -> tuple[Mapping[int, int], int]:
        places = np.zeros((2, len(path)), np.int64)
        nodes, depth = _count(blank_tableau(self.root), path, floor, high, self.budget, places)
        return {0: nodes}, depth

    def labelings_in(self, value: Mapping[int, int]) -> int:
        return 2 * value[0]


class RegionList(TreeJob[Packed]):
    """Each region as the set of vectors that are positive on it. The rank is at least 2.

    Below each basis is one more level, which numbers that basis's regions.
    """

    budget = 20_000_000

    def __init__(self, root: Root) -> None:
        self.root = root
        self.height, self.width = len(root.value) - 1, root.value.shape[1]

    def walk(self, path: Integers, floor: int, high: int) -> tuple[Packed, int]:
        rank, words = len(self.root.value), word_count(self.width)
        out = np.empty((chunk_rows(self.width) & ~1, words), np.uint64)
        places = np.zeros((4, len(path)), np.int64)
        sides = np.zeros((3, rank, words), np.uint64)
        count, depth = _list(
            blank_tableau(self.root), path, floor, high, self.budget, places, sides, out
        )
        return (out if count == len(out) else out[:count].copy()), depth


@lean
def _count(
    t: Tableau, path: Integers, floor: int, high: int, budget: int, places: Integers
) -> tuple[int, int]:
    """Count the nodes of the tree. Only the columns that can still be picked are updated."""
    rank, child, children = len(t.basis), places[0], places[1]
    depth, nodes, entering = 0, 0, True
    while True:
        if entering:
            candidates = child[depth - 1] if depth else t.value.shape[2]
            children[depth], child[depth], entering = keep_distinct(t, depth, candidates), 0, False
            if depth <= floor:
                child[depth], t.work[0] = seek(t, depth, children[depth], path[depth]), 0
            if depth == floor:
                children[depth] = seek(t, depth, children[depth], high)
            if depth == rank - 2:
                nodes += max(0, children[depth] - child[depth])
                child[depth] = children[depth]
        if child[depth] >= children[depth]:
            if depth <= floor:
                return nodes, FINISHED
            depth -= 1
            child[depth] += 1
            continue
        path[depth] = t.kept[depth, child[depth]]
        if should_pause(t.work[0], budget, depth, floor):
            return nodes, depth
        nodes += depth >= floor
        if child[depth] == 0:
            child[depth] += 1
            continue
        pivot(t, depth, path[depth], rank - depth - 1, child[depth], False)
        depth, entering = depth + 1, True


# For each row of the basis: the columns that its pivot made vanish, by their sign in that row,
# and the columns that were left.
_SAME, _OPPOSITE, _LEFT = range(3)


@inlined
def _signs(t: Tableau, level: int, row: int, w: int) -> tuple[np.uint64, np.uint64]:
    """Word w of the row's positive columns, and of its negative ones."""
    positive = negative = ZERO
    entries = t.value[level, row, 64 * w : 64 * w + 64]
    for k in range(len(entries)):
        positive |= np.uint64(entries[k] > 0) << np.uint64(k)
        negative |= np.uint64(entries[k] < 0) << np.uint64(k)
    return positive, negative


@inlined
def _note_sides(t: Tableau, level: int, sides: Packed) -> None:
    row = len(t.basis) - level
    for w in range(sides.shape[2]):
        left = ZERO
        for free in range(row):
            positive, negative = _signs(t, level, free, w)
            left |= positive | negative
            sides[_SAME, 0, w] = positive if free == 0 else sides[_SAME, 0, w]
        sides[_LEFT, row - 1, w] = left
        if level:
            vanished = sides[_LEFT, row, w] & ~left
            positive, negative = _signs(t, level, row, w)
            sides[_SAME, row, w], sides[_OPPOSITE, row, w] = (
                positive & vanished,
                negative & vanished,
            )


@inlined
def _find_leaders(t: Tableau, leaders: Integers, agree: Integers) -> int:
    """For each row, the first column that is not 0 there, and whether it is positive.

    Returns how many rows are led by their own basis column. The last pivot is not carried out
    in these rows, since only their first entries matter.
    """
    level, own = len(t.basis) - 2, 0
    for row in range(1, len(t.basis)):
        e, sign = 0, 0.0
        while sign == 0:
            e += 1
            if row == 1:
                sign = t.value[level + 1, 1, e]
            else:
                sign = pivoted_sign(t, level, row, e, 1, t.basis[1])
        leaders[row], agree[row] = e, sign > 0
        own += e == t.basis[row]
    return own


@inlined
def _emit(
    t: Tableau, choice: int, leaders: Integers, agree: Integers, sides: Packed, out: Packed, at: int
) -> None:
    """Write one region of the current basis, and its opposite.

    This is Gioan and Las Vergnas's active bijection. Start on the ray where the basis
    hyperplanes meet and step off them one by one, each time to the side that agrees with the
    row's leader. A row that leads itself may go either way, and `choice` says which.
    """
    rank, words = len(t.basis), out.shape[1]
    for w in range(words):
        out[at, w] = sides[_SAME, 0, w]
    for row in range(1, rank):
        leader = leaders[row]
        if leader == t.basis[row]:
            side, choice = choice & 1, choice >> 1
        else:
            side = np.int64(out[at, leader >> 6] & bit(leader) != ZERO) ^ agree[row]
        for w in range(words):
            out[at, w] |= sides[side, row, w]
    for w in range(words):
        out[at + 1, w] = out[at, w] ^ sides[_LEFT, rank - 1, w]


@lean
def _list(
    t: Tableau,
    path: Integers,
    floor: int,
    high: int,
    budget: int,
    places: Integers,
    sides: Packed,
    out: Packed,
) -> tuple[int, int]:
    """Emit the regions of each basis in the tree. A basis costs O(points) operations."""
    rank, width = len(t.basis), t.value.shape[2]
    child, children, leaders, agree = places[0], places[1], places[2], places[3]
    depth, emitted, entering = 0, 0, True
    while True:
        at_basis = depth == rank - 1
        if entering:
            _note_sides(t, depth, sides)
            first, end = path[depth] if depth <= floor else 0, high if depth == floor else 2**62
            if at_basis:
                regions = 1 << min(62, _find_leaders(t, leaders, agree))
                child[depth], children[depth] = first, min(regions, end)
            else:
                count = keep_distinct(t, depth, child[depth - 1] if depth else width)
                # A child needs enough earlier columns to complete a basis.
                child[depth] = max(seek(t, depth, count, first), rank - depth - 2)
                children[depth] = seek(t, depth, count, end) if depth == floor else count
            t.work[0] *= depth > floor
            entering = False
        if child[depth] >= children[depth]:
            if depth <= floor:
                return emitted, FINISHED
            depth -= 1
            child[depth] += 1
            continue
        path[depth] = child[depth] if at_basis else t.kept[depth, child[depth]]
        if emitted == len(out) or should_pause(t.work[0], budget, depth, floor):
            return emitted, depth
        if at_basis:
            _emit(t, child[depth], leaders, agree, sides, out, emitted)
            emitted += 2
            child[depth] += 1
        else:
            pivot(t, depth, path[depth], 2 if depth == rank - 2 else rank, width, True)
            depth, entering = depth + 1, True
