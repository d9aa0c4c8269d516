"""z3 under a time limit that holds. It can overrun its own, so it runs where it can be killed."""

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from families.rationals import read
from families.reals import Algebraic, Number
from shatter.runtime.run import Run

_idle: list["subprocess.Popen[str]"] = []


class Answer(NamedTuple):
    status: str  # sat, unsat or unknown
    values: Sequence[Number] = ()


def ask(text: str, wanted: Sequence[str], run: Run) -> Answer:
    """Check SMT-LIB assertions, and give the values of the `wanted` reals."""
    worker, line = _worker(), ""
    try:
        line = run.call(_exchange, worker, json.dumps({"text": text, "wanted": list(wanted)}))
    finally:
        if line.endswith("\n"):
            _idle.append(worker)
        else:
            worker.kill()
            worker.wait()
    if not line.endswith("\n"):
        return Answer("unknown")
    reply = json.loads(line)
    return Answer(reply["status"], [_number(value) for value in reply.get("values", ())])


def _worker() -> "subprocess.Popen[str]":
    with suppress(IndexError):
        return _idle.pop()
    return subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("z3_worker.py"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,  # Ctrl-C is ours to handle
    )


def _exchange(worker: Any, query: str) -> str:
    try:
        print(query, file=worker.stdin, flush=True)
        return worker.stdout.readline()
    except OSError:
        return ""


def _number(value: Any) -> Number:
    if isinstance(value, str):
        return read(value)
    return Algebraic([int(read(c)) for c in value["root_of"]], *map(read, value["between"]))
