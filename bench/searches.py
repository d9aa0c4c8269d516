"""The VC dimension of generated tables, and of the graphs in a folder if one is given."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from measuring import heading, random_table, row, seconds

import shatter


def translates(p: int) -> np.ndarray:
    residues = np.isin(np.arange(p), np.arange(1, p) ** 2 % p)
    return np.array([np.roll(residues, shift) for shift in range(p)])


def main(folders: list[str]) -> None:
    classes = {"random 200x200 table": random_table(200, 200), "residues mod 101": translates(101)}
    for path in (path for folder in folders for path in sorted(Path(folder).iterdir())):
        classes[path.stem] = shatter.read_class(path, format="edges")
    heading("VC dimension, without reading the file", "Class", "VC dimension", "Seconds")
    for name, family in classes.items():
        work = partial(shatter.vc_dimension, family)
        row(name, work().upper, f"{seconds(work):.3f}")
    heading("Counting halfspaces on the cube", "Points", "Labelings", "Seconds")
    for points in ("cube:6", "cube:7"):
        work = partial(shatter.count_labelings, "halfspaces", points)
        row(points, f"{work():,}", f"{seconds(work):.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
