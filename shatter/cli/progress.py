"""Progress on stderr: one line that is redrawn on a terminal, and now and then in a log."""

import shutil
import sys

from shatter.runtime.progress import Progress

_LOG_SECONDS = 5.0


class ProgressLine:
    def __init__(self) -> None:
        self._redrawn = sys.stderr.isatty()
        self._shown_at: float | None = None

    def __call__(self, progress: Progress) -> None:
        line = describe(progress)
        if self._redrawn:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{line[:width]:{width}}", end="", file=sys.stderr, flush=True)
        elif self._shown_at is None or progress.seconds - self._shown_at >= _LOG_SECONDS:
            print(line, file=sys.stderr, flush=True)
        else:
            return
        self._shown_at = progress.seconds

    def clear(self) -> None:
        if self._redrawn and self._shown_at is not None:
            blank = " " * (shutil.get_terminal_size().columns - 1)
            print(f"\r{blank}\r", end="", file=sys.stderr, flush=True)


def describe(progress: Progress) -> str:
    """
    >>> describe(Progress("counting", 12.0, 0.25, 36.0, 1200, 100.0, 9.0))
    '[12 s] counting; 1,200 so far, 100 a second; about 25.0%, 36 s left'
    """
    parts = [f"[{progress.seconds:.0f} s] {progress.stage}"]
    if progress.found:
        parts.append(f"{progress.found:,} so far, {progress.found_per_second:,.0f} a second")
    elif progress.steps_per_second:
        parts.append(f"{progress.steps_per_second:,.0f} steps a second")
    if progress.fraction is not None and progress.seconds_left is not None:
        parts.append(f"about {progress.fraction:.1%}, {_duration(progress.seconds_left)} left")
    return "; ".join(parts)


def _duration(seconds: float) -> str:
    for unit, length in (("years", 365 * 86400), ("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds:.0f} s"
