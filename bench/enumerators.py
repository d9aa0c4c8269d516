"""Labelings a second: each enumerator, beside the oracle's route and plain Python."""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import shatter
from families.points import parse_points
from tests import naive

CASES = [
    ("thresholds", "1..20000", "1..200", naive.thresholds),
    ("intervals:k=2", "1..150", "1..10", lambda points: naive.intervals(points, 2)),
    ("halfspaces", "cube:6", "cube:3", naive.halfspaces),
    ("conjunctions", "cube:12", "cube:4", naive.conjunctions),
    ("sine", "1..500", "1..12", naive.sine),
]


def rate(count, *arguments):
    count(*arguments)
    started = time.perf_counter()
    return f"{count(*arguments) / (time.perf_counter() - started):14,.0f}"


def streamed(family, points, via):
    return sum(map(len, shatter.iter_labelings(family, points, via=via)))


print(f"{'':14}{'enumerator':>14}{'oracle':>14}{'plain Python':>14}")
for family, large, small, plain in CASES:
    rates = (
        rate(streamed, family, large, "enumerator"),
        rate(streamed, family, small, "oracle"),
        rate(lambda twin, points: len(twin(points)), plain, parse_points(small)),
    )
    print(f"{family:14}{''.join(rates)}")
