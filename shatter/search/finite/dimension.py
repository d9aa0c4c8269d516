"""The VC dimension of a table: ever larger shattered sets, until a search finds none."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from families.labelings import word_count
from shatter.runtime.run import Run
from shatter.search.finite.projections import BetterProjection
from shatter.search.finite.reduction import Reduced, lines_of, reduced
from shatter.search.finite.shattered_set import ShatteredSet

_SAMPLE_COLUMNS = 100
_SAMPLE_STEPS = 2
_MAX_CELL_WORDS = 2**22


def growing_shattered_sets(table: Any, run: Run, size: int = 1) -> Iterator[tuple[int, ...]]:
    """Shattered sets of columns, of `size`, then one more, and so on. Ends when there is none."""
    names = np.arange(table.shape[1])
    if len(names) > 4 * _SAMPLE_COLUMNS:
        # Small sets are easily found among the fullest columns, without reducing the whole table.
        ones = np.bincount(table.indices, minlength=len(names))
        fullest = np.sort(np.argpartition(-ones, _SAMPLE_COLUMNS)[:_SAMPLE_COLUMNS])
        for found in _climb(table[:, fullest], fullest, size, run, _SAMPLE_STEPS):
            yield found
            size += 1
    yield from _climb(table, names, size, run, None)


def _climb(
    table: Any, names: Any, size: int, run: Run, steps: int | None
) -> Iterator[tuple[int, ...]]:
    rows = lines_of(table)
    while True:
        run.reporter.begin(f"VC dimension >= {size - 1}; looking for {size} shattered points")
        left = run.call(reduced, rows, names, size)
        found = next(filter(None, islice(_search(left, size, run), steps)), None)
        if found is None:
            return
        yield found
        rows, names, size = left.rows, left.names, size + 1


def _search(table: Reduced, size: int, run: Run) -> Iterator[tuple[int, ...] | None]:
    if len(table.names) < size:
        return
    if size == 1:
        yield (int(table.names[0]),)
    elif word_count(len(table.rows.starts)) << size <= _MAX_CELL_WORDS:
        yield from run.stream(ShatteredSet(table, size))
    else:
        # A bitset for each cell would not fit, so keep one cell number for each row.
        for found in run.stream(BetterProjection(table, size, 2**size - 1)):
            yield found and found.columns
