"""The growth function: for each n, the best points found and the least upper bound."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from families.base import Family
from families.errors import LimitError
from families.points import Points
from shatter.evidence.results import Growth, GrowthRow, VCDimension
from shatter.runtime.run import Run
from shatter.search.listing import MAX_TABLE_CELLS, count, shortfall, table_of
from shatter.search.sauer import polynomial_bound, sauer_bound
from shatter.search.vc import vc_dimension

MAX_ROWS = 1000
_MAX_RECOUNTED = 10**6
_MAX_ROW_COORDINATES = 5000


@dataclass
class _Row:
    n: int
    upper: int
    upper_basis: Any = "theorem"
    lower: int = 0
    lower_basis: Any = "witness"
    points: Points | None = None

    @property
    def open(self) -> bool:
        return self.lower < self.upper

    def at_least(self, lower: int, points: Points | None, basis: str = "witness") -> None:
        if lower > self.lower:
            self.lower, self.points, self.lower_basis = lower, points, basis

    def at_most(self, upper: int, basis: str) -> None:
        if upper < self.upper:
            self.upper, self.upper_basis = upper, basis


def growth_function(
    family: Family, last: int, among: Points | None, run: Run, citations: bool
) -> Growth:
    """S(1), ..., S(last), on the whole domain or `among` the given points."""
    if last > MAX_ROWS:
        raise LimitError(f"n = {last} is past the limit of {MAX_ROWS} rows; ask for fewer")
    if among is None and family.dimension is not None:
        run.open_ended()
    vc = vc_dimension(family, among, run, citations)
    d = None if vc.upper in (None, math.inf) else int(vc.upper or 0)
    rows = [_Row(n, 2**n) for n in range(1, last + 1)]
    for row in rows:
        _from_dimension(row, vc, d)
    with shortfall(run):
        if among is None:
            _from_family(family, rows, run, citations)
        points = family.domain() if among is None else tuple(dict.fromkeys(among))
        if points and any(row.open for row in rows):
            _from_table(family, points, rows, run)
    _propagate(rows, among or family.domain() or family.random_points(1, run.rng))
    finished = tuple(
        GrowthRow(
            row.n,
            row.lower,
            row.upper,
            row.lower_basis,
            row.upper_basis,
            None if d is None else sauer_bound(d, row.n),
            None if d is None else polynomial_bound(d, row.n),
            row.points,
        )
        for row in rows
    )
    return Growth(family=family, rows=finished, vc=vc, stopped=run.stopped)


def _from_dimension(row: _Row, vc: VCDimension, d: int | None) -> None:
    if d is not None:
        row.at_most(sauer_bound(d, row.n), "cited" if vc.upper_basis == "cited" else "theorem")
    if row.n > vc.lower:
        return
    points = vc.witness.points
    if row.n * (vc.family.dimension or 1) > _MAX_ROW_COORDINATES:
        row.at_least(2**row.n, None, vc.lower_basis)
    else:
        points = points if row.n <= len(points) else vc.family.construction(row.n).points
        row.at_least(2**row.n, tuple(points[: row.n]), vc.lower_basis)


def _from_family(family: Family, rows: list[_Row], run: Run, citations: bool) -> None:
    cited = {row.n: family.cited_growth(row.n) if citations else None for row in rows}
    for row in rows:
        for fact in family.growth_theorems(row.n):
            row.at_most(fact.value, "theorem")
        row.at_most(family.size or row.upper, "theorem")
        if published := cited[row.n]:
            row.at_most(published.value, "cited")
            if published.value > _MAX_RECOUNTED:
                row.at_least(published.value, None, "cited")
    for row in rows:
        run.reporter.begin(f"counting labelings of {row.n} points")
        for points in family.configurations(row.n) if row.open else ():
            run.check()
            row.at_least(count(family, points, run), points)
        if row.open and (types := family.order_types(row.n)) is not None:
            for points in types:
                run.check()
                row.at_least(count(family, points, run), points)
            row.at_most(row.lower, "exhaustive")


def _from_table(family: Family, points: Points, rows: list[_Row], run: Run) -> None:
    """A greedy choice for every row first, so that stopping early still leaves good bounds."""
    from shatter.search.finite.projections import BetterProjection, greedy_projection
    from shatter.search.finite.reduction import lines_of, reduced

    if family.dimension is not None and (family.size or 0) * len(points) > MAX_TABLE_CELLS:
        return
    table, missing = table_of(family, points, run)
    left = run.call(reduced, lines_of(table), np.arange(len(points)), 1)
    columns: tuple[int, ...] = ()
    for row in rows:
        if not missing:
            row.at_most(len(left.rows.starts) - 1, "exhaustive")
        if row.n <= len(left.names):
            labelings, columns = run.call(greedy_projection, left, columns)
            row.at_least(labelings, tuple(points[column] for column in columns))
    _propagate(rows, points)
    for row in rows[: len(left.names)]:
        while row.open:
            run.reporter.begin(f"S({row.n}) in {row.lower}..{row.upper}; searching the table")
            better = next(filter(None, run.stream(BetterProjection(left, row.n, row.lower))), None)
            if better is None:
                row.at_most(row.upper if missing else row.lower, "exhaustive")
                break
            row.at_least(better.labelings, tuple(points[column] for column in better.columns))
        _propagate(rows, points)


def _propagate(rows: list[_Row], pool: Points) -> None:
    """One more point, even a repeated one, loses no labeling and at most doubles them."""
    rows[0].at_least(1, tuple(pool[:1]))
    for before, row in pairwise(rows):
        padded = before.points and (*before.points, before.points[-1])
        row.at_least(before.lower, padded, before.lower_basis)
        row.at_most(2 * before.upper, before.upper_basis)
