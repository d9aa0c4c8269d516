"""Upper bounds on the VC dimension that need no search over a table."""

from shatter.search.bounds import Bounds
from shatter.search.shattering import obstruction


def by_theorems(bounds: Bounds) -> None:
    for fact in bounds.family.vc_theorems(bounds.among):
        bounds.at_most(fact.value, "theorem", fact.reason)
    if size := bounds.family.size:
        most = size.bit_length() - 1
        reason = f"the class has fewer than 2^{most + 1} members"
        bounds.at_most(most, "theorem", reason)


def by_citation(bounds: Bounds) -> None:
    if fact := bounds.family.cited_vc():
        bounds.at_most(fact.value, "cited", f"cited: {fact.reason}")


def by_order_types(bounds: Bounds) -> None:
    """If no order type of one more point is shattered, no set of that size is."""
    n = bounds.lower + 1
    types = bounds.family.order_types(n)
    if types is None:
        return
    bounds.begin(f"trying every order type of {n} points")
    tried = 0
    for points in types:
        bounds.run.check()
        bounds.obstruction = obstruction(bounds.family, points, bounds.run)
        if bounds.obstruction is None:
            return
        tried += 1
    every = "the one order type" if tried == 1 else f"each of the {tried:,} order types"
    reason = f"only the points' order matters, and {every} of {n} points misses a labeling"
    bounds.at_most(n - 1, "exhaustive", reason)
