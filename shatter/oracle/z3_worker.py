"""A process that answers SMT-LIB queries, one JSON line each, and can be killed at any moment.

It is run as a script, so that it starts without importing the rest of the package.
"""

import json
import os
import queue
import sys
import threading
from typing import Any

MEGABYTES = 1200


def _encoded(value: Any, z3: Any) -> Any:
    if not z3.is_algebraic_value(value):
        return value.as_string()
    coefficients = [c.as_string() for c in value.poly()]
    ends = (z3.Z3_get_algebraic_number_lower, z3.Z3_get_algebraic_number_upper)
    between = [z3.RatNumRef(end(value.ctx_ref(), value.as_ast(), 6), value.ctx) for end in ends]
    return {"root_of": coefficients[::-1], "between": [end.as_string() for end in between]}


def _answer(query: dict[str, Any], z3: Any) -> dict[str, Any]:
    solver = z3.Solver()  # a fresh one: the incremental solver is weaker on nonlinear problems
    try:
        solver.from_string(query["text"])
        status = str(solver.check())
        if status != "sat":
            return {"status": status}
        model = solver.model()
        values = (model.eval(z3.Real(name), model_completion=True) for name in query["wanted"])
        return {"status": status, "values": [_encoded(value, z3) for value in values]}
    except z3.Z3Exception:
        return {"status": "unknown"}


def _read(queries: "queue.Queue[str]") -> None:
    for line in sys.stdin:
        queries.put(line)
    os._exit(0)  # the parent is gone


def main() -> None:
    import z3

    z3.set_param("memory_max_size", MEGABYTES)
    queries: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_read, args=(queries,), daemon=True).start()
    while True:
        print(json.dumps(_answer(json.loads(queries.get()), z3)), flush=True)


if __name__ == "__main__":
    main()
