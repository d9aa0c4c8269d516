"""The order in which a job's steps are taken."""

from collections import deque
from collections.abc import Iterable, Sequence

from families.jobs import Cursor

# The most steps that can run at once. It is fixed, so that the order never depends on workers.
WINDOW = 256


class Agenda:
    """Breadth first within a window, for parallel work; depth first beyond it, for memory."""

    def __init__(self, initial: Iterable[Cursor]) -> None:
        self._initial = iter(initial)
        self._overflow: list[Cursor] = []
        self.window: deque[Cursor] = deque()
        self._fill()

    def complete(self, rest: Sequence[Cursor]) -> None:
        """Replace the first cursor of the window by what its step left to do."""
        self.window.popleft()
        self._overflow.extend(reversed(rest))
        self._fill()

    def _fill(self) -> None:
        while len(self.window) < WINDOW:
            cursor = self._overflow.pop() if self._overflow else next(self._initial, None)
            if cursor is None:
                return
            self.window.append(cursor)
