"""The VC dimension of the translates of the non-zero squares mod p, for each odd prime p.

The search finds the symmetries x -> ax + b by itself. A prime that is not settled in time gets
bounds.
"""

import argparse
import time

import numpy as np

import shatter


def translates(p: int) -> np.ndarray:
    squares = np.isin(np.arange(p), np.arange(1, p) ** 2 % p)
    return np.array([np.roll(squares, shift) for shift in range(p)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--up-to", type=int, default=300)
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each prime")
    arguments = parser.parse_args()
    print(f"{'p':>4} {'VC':>5} {'log2 p':>7} {'seconds':>8}  a shattered set")
    for p in range(3, arguments.up_to + 1):
        if all(p % divisor for divisor in range(2, p)):
            started = time.perf_counter()
            result = shatter.vc_dimension(translates(p), time_limit=arguments.time_limit)
            value = str(result.lower) if result.exact else f"{result.lower}..{result.upper}"
            spent, points = time.perf_counter() - started, sorted(result.witness.points)
            print(f"{p:4} {value:>5} {np.log2(p):7.2f} {spent:8.2f}  {points}", flush=True)


if __name__ == "__main__":
    main()
