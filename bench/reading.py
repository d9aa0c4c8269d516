"""Reading a million edges, beside networkx's reader."""

import tempfile
from functools import partial
from pathlib import Path

import networkx
import numpy as np
from measuring import heading, row, seconds

import shatter


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "random.edgelist")
        np.savetxt(path, np.random.default_rng(0).integers(200_000, size=(10**6, 2)), "%d")
        ours, theirs = (
            seconds(partial(read, path)) for read in (shatter.read_class, networkx.read_edgelist)
        )
    heading("Reading a million edges", "shatter", "networkx", "Speed-up")
    row(f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
