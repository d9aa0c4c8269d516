"""The star number: the most points at each of which some member differs from the centre alone."""

from collections.abc import Iterable

import numpy as np

from families.jobs import FINISHED, Cursor, Integers, TreeJob
from families.kernels.compiler import ZERO, bit, compiled, inlined, popcount, should_pause
from families.labelings import Packed

_FOUND = -2
_FREE = 0


class Star(TreeJob[tuple[int, ...] | None]):
    """Gives a centre and `size` points. The tree's first level is the centre."""

    budget = 20_000_000

    def __init__(self, rows: Packed, points: int, size: int) -> None:
        self.rows, self.points = rows, points
        self.width, self.height = len(rows), size + 1

    def cursors(self) -> Iterable[Cursor]:
        return ((0, self.points, centre) for centre in range(self.width))

    def _end(self, cursor: Cursor) -> int:
        return cursor[1] if len(cursor) == 3 else super()._end(cursor)

    def _share(self, cursor: Cursor) -> float:
        return (
            (min(cursor[1], self.points) - cursor[0])
            / self.points
            / self.width
            * (len(cursor) == 3)
        )

    def walk(self, path: Integers, floor: int, high: int) -> tuple[tuple[int, ...] | None, int]:
        outcome = _walk(self.rows ^ self.rows[path[0]], self.points, path, floor, high, self.budget)
        return (
            (tuple(path[: self.height].tolist()), FINISHED)
            if outcome == _FOUND
            else (None, outcome)
        )


@inlined
def _common(rows: Packed, row: int, masks: Packed, depth: int) -> int:
    if rows.shape[1] == 1:
        return popcount(rows[row, 0] & masks[depth, 0])
    total = 0
    for w in range(rows.shape[1]):
        total += popcount(rows[row, w] & masks[depth, w])
    return total


@compiled
def _walk(
    differences: Packed, points: int, path: Integers, floor: int, high: int, budget: int
) -> int:
    """A row is free while it meets no chosen point, and owned by the one point that it meets.

    Every chosen point needs an owned row, and every point to come a free one, that avoids
    enough of the candidates. Rows that cannot are dropped, and candidates that they alone allowed.
    """
    size, (members, words) = len(path) - 3, differences.shape
    rows, owners = np.empty((size + 2, members), np.uint32), np.zeros((size + 2, members), np.int32)
    counts, candidates = np.zeros(size + 2, np.int64), np.zeros((size + 2, words), np.uint64)
    reach, served = np.zeros((size + 1, words), np.uint64), np.zeros(size + 1, np.bool_)
    for row in range(members):
        rows[1, row] = row
    for point in range(points):
        candidates[1, point >> 6] |= bit(point)
    depth, counts[1], work = 1, members, 0
    while True:
        point, below, missing = path[depth], depth + 1, size - depth
        end = path[depth - 1] if depth > 1 else points
        if point >= (min(end, high) if depth == floor else end):
            if depth <= floor:
                return FINISHED
            depth -= 1
            path[depth] += 1
            continue
        if point < missing or not candidates[depth, point >> 6] & bit(point):
            path[depth] += 1
            continue
        if should_pause(work, budget, depth, floor):
            return depth
        width, kept, free = 0, 0, 0
        for w in range(words):
            earlier = ~ZERO if w < point >> 6 else bit(point) - bit(0) if w == point >> 6 else ZERO
            candidates[below, w] = candidates[depth, w] & earlier
            width += popcount(candidates[below, w])
        for owner in range(depth + 1):
            served[owner] = False
            for w in range(words):
                reach[owner, w] = 0
        for i in range(counts[depth] if width >= missing else 0):
            row, owner = rows[depth, i], owners[depth, i]
            meets = differences[row, point >> 6] & bit(point) != ZERO
            if meets and owner != _FREE:
                continue
            owner, spoiled = depth if meets else owner, _common(differences, row, candidates, below)
            if width - spoiled + (owner == _FREE) >= missing and (spoiled or owner != _FREE):
                rows[below, kept], owners[below, kept], served[owner] = row, owner, True
                kept, free = kept + 1, free + (owner == _FREE)
                for w in range(words):
                    reach[owner, w] |= (
                        differences[row, w] if owner == _FREE else ~differences[row, w]
                    )
        work += (4 * counts[depth] * words + 30) * (depth >= floor)
        width = 0
        for w in range(words):
            for owner in range(depth + 1):
                candidates[below, w] &= reach[owner, w]
            width += popcount(candidates[below, w])
        alive = min(width, free) >= missing
        for owner in range(1, depth + 1):
            alive &= served[owner]
        if not alive:
            path[depth] += 1
        elif missing == 0:
            return _FOUND
        else:
            depth, counts[below] = below, kept
            path[depth] = path[depth] if depth <= floor else 0
