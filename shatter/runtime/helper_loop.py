"""A helper process's main loop. Run as a script, so that it starts without importing shatter."""

import json
import os
import queue
import runpy
import sys
import threading


def _read(queries: "queue.Queue[str]") -> None:
    for line in sys.stdin:
        queries.put(line)
    os._exit(0)  # the parent is gone


def main() -> None:
    queries: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_read, args=(queries,), daemon=True).start()
    answer = runpy.run_path(sys.argv[1])["answer"]
    while True:
        print(json.dumps(answer(json.loads(queries.get()))), flush=True)


if __name__ == "__main__":
    main()
