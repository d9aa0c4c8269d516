"""One question's clock, workers and randomness."""

import math
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from families.errors import IncompleteError, InputError
from families.jobs import Job, Step
from shatter.runtime.agenda import WINDOW, Agenda
from shatter.runtime.progress import Progress, Reporter

T = TypeVar("T")
Stop: TypeAlias = Literal["time-limit", "interrupt"]

# How long a search with no natural end goes on, unless a time limit is given.
PATIENCE = 30.0
_GRACE = 1.5
_POLL_SECONDS = 0.05


class OutOfTime(IncompleteError):
    """The time limit has passed."""


class Run:
    """Runs jobs on a pool of threads, while the calling thread stays free for Ctrl-C."""

    def __init__(
        self,
        *,
        workers: int | None = None,
        time_limit: float | None = None,
        rng: np.random.Generator | int | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        if workers is not None and not 1 <= workers <= WINDOW:
            raise InputError(f"workers cannot be {workers}; give a number from 1 to {WINDOW}")
        if time_limit is not None and not time_limit > 0:
            raise InputError(f"the time limit cannot be {time_limit}; give a number of seconds")
        if isinstance(rng, int) and rng < 0:
            raise InputError(f"the seed cannot be {rng}; give a whole number from 0 up")
        self.workers = workers or min(_usable_cores(), WINDOW)
        self.rng = np.random.default_rng(0 if rng is None else rng)
        self.stopped: Stop | None = None
        self._started = time.monotonic()
        self._limit_given = time_limit is not None
        self._deadline = self._started + (math.inf if time_limit is None else time_limit)
        self._turn_ends = math.inf
        self._threads = ThreadPoolExecutor(self.workers, "shatter")
        self.reporter = Reporter(progress)

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.reporter.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    @property
    def seconds_left(self) -> float:
        return min(self._deadline, self._turn_ends) - time.monotonic()

    def open_ended(self) -> None:
        """Declare that what follows has no natural end, so that it needs a time limit."""
        if not self._limit_given:
            self._deadline = min(self._deadline, time.monotonic() + PATIENCE)

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Give a block part of the time. If it uses that up, it just ends."""
        outer, stopped = self._turn_ends, self.stopped
        self._turn_ends = min(outer, time.monotonic() + seconds)
        try:
            yield
        except OutOfTime:
            self._turn_ends = outer
            self.check()
        finally:
            self._turn_ends = outer
            if self.seconds_left > 0:
                self.stopped = stopped

    def check(self) -> None:
        if self.seconds_left <= 0:
            raise OutOfTime("the time limit passed before the answer was known; allow more time")

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """End the block quietly at the time limit or on Ctrl-C, and note which in `stopped`."""
        try:
            yield
        except OutOfTime:
            self.stopped = self.stopped or "time-limit"
        except KeyboardInterrupt:
            self.stopped, self._deadline = "interrupt", -math.inf

    @contextmanager
    def grace(self) -> Iterator[None]:
        """Allow a moment past the end, to write up what was found."""
        limits = self._deadline, self._turn_ends
        self._deadline, self._turn_ends = (max(end, time.monotonic() + _GRACE) for end in limits)
        try:
            yield
        finally:
            self._deadline, self._turn_ends = limits

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return self._wait(self._threads.submit(function, *arguments))

    def stream(self, job: Job[T]) -> Iterator[T]:
        agenda = Agenda(job.cursors())
        running: deque[Future[Step[T]]] = deque()
        self.reporter.fraction = 0.0
        try:
            while agenda.window:
                while len(running) < min(4 * self.workers, len(agenda.window)):
                    running.append(self._threads.submit(job.step, agenda.window[len(running)]))
                step = self._wait(running.popleft())
                agenda.complete(step.rest)
                self.reporter.fraction += step.share
                self.reporter.found += job.labelings_in(step.value)
                yield step.value
        finally:
            for future in running:
                future.cancel()

    def tally(self, job: Job[Mapping[int, int]]) -> Counter[int]:
        total: Counter[int] = Counter()
        for value in self.stream(job):
            total.update(value)
        return total

    def _wait(self, future: Future[T]) -> T:
        while True:
            self.check()
            try:
                return future.result(_POLL_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
