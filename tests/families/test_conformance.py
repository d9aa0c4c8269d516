import pytest

import families
from families.registry import BUILTINS, builtin
from shatter.runtime.run import Run
from shatter.search.conformance import ConformanceError, conform, degenerate_point_sets
from tests import naive

BRUTE_FORCE = {
    "thresholds": naive.thresholds,
    "intervals:k=1": lambda points: naive.intervals(points, 1),
    "intervals:k=2": lambda points: naive.intervals(points, 2),
    "halfspaces:d=1": naive.halfspaces,
    "halfspaces:d=2": naive.halfspaces,
    "halfspaces:d=3": naive.halfspaces,
    "conjunctions:n=1": naive.conjunctions,
    "conjunctions:n=3": naive.conjunctions,
    "sine": naive.sine,
}


def test_every_registered_family_has_a_brute_force():
    assert {builtin(spec).name for spec in BRUTE_FORCE} == set(BUILTINS)


@pytest.mark.parametrize("spec", BRUTE_FORCE)
def test_enumerator_oracle_and_brute_force_agree(spec):
    family = builtin(spec)
    with Run() as run:
        for points in degenerate_point_sets(family, 20, run):
            assert conform(family, points, run) == BRUTE_FORCE[spec](points)


def test_a_family_that_contradicts_itself_is_caught():
    class Miscounted(families.Intervals):
        def cut_counts(self, gaps):
            return [2]

    with Run() as run, pytest.raises(ConformanceError, match="misses"):
        conform(Miscounted(), [(1,), (2,)], run)
