"""The simulation kernel, the bounds at a huge n, and the dimensions of 1,000 members."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from measuring import heading, in_a_process, row, seconds

import shatter

COMMANDS = [
    "simulate intervals --points 1..200 --n 100 --noise 0.5 --trials 5000",
    "bound --vc 1000 --n 1e12 --train-error 0.1",
    "samples --vc 1000 --epsilon 1e-4",
]
MEASURES = ("vc", "littlestone", "teaching", "recursive_teaching", "star", "shattered_sets")


def main() -> None:
    heading("Whole commands, once warm", "Command", "Seconds", "Peak MB")
    for line in COMMANDS:
        command = [Path(sys.executable).with_name("shatter"), *line.split()]
        _, spent, peak = [in_a_process(command) for _ in range(2)][-1]
        row(f"`{line}`", f"{spent:.1f}", f"{peak:.0f}")
    heading("Seconds for 1,000 random members on 30 points", "Density", *MEASURES)
    for density in (0.1, 0.5):
        table = np.random.default_rng(0).random((1000, 30)) < density
        times = (seconds(partial(shatter.dims, table, only=name), repeats=1) for name in MEASURES)
        row(density, *(f"{spent:.2f}" for spent in times))


if __name__ == "__main__":
    main()
