"""The VC dimension: raise the lower bound and lower the upper, cheapest step first."""

import dataclasses
import math

from families.base import Family
from families.errors import LimitError
from families.points import Points
from families.rationals import binomial_sum
from shatter.evidence.results import VCDimension
from shatter.runtime.run import Run
from shatter.search import upper
from shatter.search.bounds import Bounds
from shatter.search.listing import MAX_TABLE_CELLS, is_full, table_of
from shatter.search.shattering import constructed_witness, obstruction
from shatter.search.tabulated import by_table, take_witness

_SHOWN_OF_INFINITY = 4
_SMALL_TABLE_CELLS = 2**24
_MAX_EXAMPLE_POINTS = 13


def vc_dimension(family: Family, among: Points | None, run: Run, citations: bool) -> VCDimension:
    """Bounds on the VC dimension, on the whole domain or `among` the given points."""
    if among is None and family.constructible == math.inf:
        return _infinite(family, run)
    bounds = Bounds(family, among, run)
    with run.until_stopped():
        if among is not None:
            _among(bounds, tuple(dict.fromkeys(among)), citations)
        elif family.dimension is None:
            _tabulate(bounds, family.domain() or ())
        else:
            _everywhere(bounds, citations)
        if bounds.settled and bounds.obstruction is None:
            _add_example(bounds)
    return bounds.result()


def _infinite(family: Family, run: Run) -> VCDimension:
    construction = family.construction(_SHOWN_OF_INFINITY)
    constructed_witness(family, family.construction(64), run)
    witness = constructed_witness(family, construction, run)
    return VCDimension(
        family=family,
        lower=math.inf,
        upper=math.inf,
        lower_basis="construction",
        upper_basis="construction",
        upper_reason="the construction shatters n points for every n",
        witness=dataclasses.replace(witness, rule=construction.rule),
    )


def _everywhere(bounds: Bounds, citations: bool) -> None:
    family = bounds.family
    if family.constructible:
        construction = family.construction(int(family.constructible))
        bounds.at_least(constructed_witness(family, construction, bounds.run))
    upper.by_theorems(bounds)
    if not bounds.settled:
        upper.by_order_types(bounds)
    if citations:
        upper.by_citation(bounds)
    if bounds.settled:
        return
    bounds.run.open_ended()
    domain = family.domain()
    if domain and (family.size or 0) * len(domain) <= MAX_TABLE_CELLS:
        _tabulate(bounds, domain)
    else:
        bounds.tried.append("a table of the whole class would be past the size limit")


def _among(bounds: Bounds, points: Points, citations: bool) -> None:
    family = bounds.family
    bounds.at_most(len(points), "theorem", "there are no more points")
    if family.construction_on(points):
        take_witness(bounds, points)
        return
    upper.by_theorems(bounds)
    rows = binomial_sum(bounds.upper or 0, len(points))
    if family.dimension is not None and rows * len(points) > _SMALL_TABLE_CELLS:
        _inherit(bounds, citations)
        _greedy(bounds, points)
    if not bounds.settled:
        _tabulate(bounds, points)


def _inherit(bounds: Bounds, citations: bool) -> None:
    """What holds on the whole domain holds on a part, and may spare us a large table."""
    if bounds.family.constructible == math.inf:
        return
    whole = Bounds(bounds.family, None, bounds.run)
    n = int(bounds.family.constructible)
    if n:
        whole.at_least(constructed_witness(whole.family, whole.family.construction(n), whole.run))
        upper.by_order_types(whole)
    if citations:
        upper.by_citation(whole)
    if whole.upper is not None:
        bounds.at_most(whole.upper, whole.basis, f"on the whole domain, {whole.reason}")


def _greedy(bounds: Bounds, points: Points) -> None:
    family, run = bounds.family, bounds.run
    bounds.begin("adding points one at a time")
    chosen: Points = ()
    for point in points:
        run.check()
        trial = (*chosen, point)
        if len(chosen) == bounds.upper:
            break
        if family.construction_on(trial) or (
            len(trial) <= _MAX_EXAMPLE_POINTS and is_full(family, trial, run)
        ):
            chosen = trial
    if chosen:
        take_witness(bounds, chosen)


def _tabulate(bounds: Bounds, points: Points) -> None:
    try:
        table, shortfall = table_of(bounds.family, points, bounds.run)
    except LimitError as error:
        bounds.tried.append(str(error))
    else:
        by_table(bounds, points, table, shortfall)


def _add_example(bounds: Bounds) -> None:
    """One labeling that cannot be had, on a set one point larger than the witness."""
    family, shattered = bounds.family, tuple(bounds.witness.points[:_MAX_EXAMPLE_POINTS])
    if len(shattered) == _MAX_EXAMPLE_POINTS:
        return
    pool = bounds.among or family.domain()
    if pool is None:
        pool = next(iter(family.configurations(len(shattered) + 1)), ())
    for point in pool:
        if point not in shattered:
            bounds.obstruction = obstruction(family, (*shattered, point), bounds.run)
            return
