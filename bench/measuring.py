"""What the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np

import shatter


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median time, after one run that warms up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def in_a_process(command: Sequence[object]) -> tuple[str, float, float]:
    """A command's output, its seconds, and its peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    output = process.stdout.read()
    peak = os.wait4(process.pid, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return output, time.perf_counter() - started, peak


def heading(title: str, *names: str) -> None:
    print(f"\n### {title}\n")
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def streamed(family: object, points: object, **options: object) -> int:
    return sum(map(len, shatter.iter_labelings(family, points, **options)))


def random_table(rows: int, columns: int) -> np.ndarray:
    return np.random.default_rng(0).random((rows, columns)) < 0.5
