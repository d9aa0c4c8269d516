"""The helper script for graph automorphisms, by igraph's BLISS."""

import sys
from typing import Any


def answer(query: dict[str, Any]) -> list[list[int]]:
    sys.modules["matplotlib"] = None  # type: ignore[assignment]  # igraph would import it, slowly
    import igraph

    graph = igraph.Graph(len(query["colours"]), list(zip(query["tails"], query["heads"])))
    return graph.automorphism_group(color=query["colours"])
