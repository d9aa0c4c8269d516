"""Leboeuf, LeBlanc and Marchand's bound, by inverting the hypergeometric tail."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from shatter.theory.balls import ln_binomial, ln_series, steps_down

# The ghost sample's size, over n. It is fixed in advance, as the bound requires.
GHOST = 4


def least(holds: Callable[[int], bool], low: int, high: int | None = None) -> int:
    """The least integer from `low` up with a property that larger ones keep; at most `high`."""
    if high is None:
        high = max(low, 1)
        while not holds(high):
            low, high = high + 1, high * 2
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


def tail_is_below(errors: int, n: int, marked: int, ln_level: Any) -> tuple[bool, bool]:
    """Whether P[Hyp(n + n', marked, n) <= errors] is surely at most the level.

    Also, whether the tail was summed in full and not bounded by a geometric series.
    """
    total = n + GHOST * n
    fewest, k = max(0, marked - GHOST * n), min(errors, marked)
    if k < fewest:
        return True, True
    j, more = steps_down(k, fewest)
    ratios = (k - j) * (float(GHOST * n - marked + k) - j)
    series, summed = ln_series(
        ratios / ((float(marked - k + 1) + j) * (float(n - k + 1) + j)), more
    )
    top = ln_binomial(marked, k) + ln_binomial(total - marked, n - k) - ln_binomial(total, n)
    return bool(top + series <= ln_level), summed


def inverted_tail(errors: int, n: int, ln_level: Any) -> tuple[Fraction, bool]:
    """The bound on the true risk, and whether the exact tail gave it."""
    most = n + GHOST * n + 1
    marked = least(lambda count: tail_is_below(errors, n, count, ln_level)[0], errors, most)
    summed = tail_is_below(errors, n, marked - 1, ln_level)[1]
    return Fraction(max(1, marked - 1 - errors), GHOST * n), summed
