"""Times `k * P` from Python against the same product inside Rust: python benches/python_call.py"""

import random
import statistics
import time

import curvesmith
from curvesmith._engine import time_mul

ROUNDS = 2001
SCALARS_PER_ROUND = 4


def main() -> None:
    curve, rng = curvesmith.curve("P-256"), random.Random(1)
    point, rounds = 7 * curve.generator, []
    for _ in range(ROUNDS):
        scalars = [rng.getrandbits(curve.scalar_bits) for _ in range(SCALARS_PER_ROUND)]
        start = time.perf_counter()
        for k in scalars:
            _ = k * point
        outside = (time.perf_counter() - start) / len(scalars)
        rounds.append((outside, time_mul(point, scalars, curve.default_method)))
    python, rust, extra = (
        1e6 * statistics.median(column) for column in zip(*((a, b, a - b) for a, b in rounds), strict=True)
    )
    print(f"{curve.name}: {python:.1f} µs from Python, {rust:.1f} µs in Rust, {extra:.2f} µs between them")


if __name__ == "__main__":
    main()
