"""Anagreh: one thread doubles, while another recodes and adds."""

from collections.abc import Mapping
from functools import partial
from random import Random
from typing import Any

import curvesmith
from curvesmith import Point
from curvesmith._engine import time_mul
from curvesmith.studies.reproduce import stopwatch
from curvesmith.studies.reproduce.findings import Better, Findings, Plot
from curvesmith.studies.reproduce.lab import Lab

_CURVES = {160: "secp160r1", 256: "P-256", 522: "P-521"}
_THREADS = 2
_SCALARS = 20
#: No two neighbours in a NAF are both non-zero.
_CLOSEST_SPACING = 2


def study(published: Mapping[str, Any], lab: Lab, findings: Findings) -> None:
    findings.notes.append(
        f"The paper names no curves; these are {', '.join(_CURVES.values())}. Its algorithm is corrected. "
        "No NAF has the density N = 1, so those rows are set against the densest, with N = 1/2."
    )
    random, obtained = Random(0), stopwatch.obtained(lab.scale.rounds)
    points = []
    for case in published["cases"]:
        bits, spacing = case["bits"], max(case["spacing"], _CLOSEST_SPACING)
        point = 7 * curvesmith.curve(_CURVES[bits]).generator
        free = stopwatch.free_cores(_THREADS)
        serial, parallel = stopwatch.medians(lab.scale.rounds, partial(_round, point, bits, spacing, random))
        doubt = stopwatch.doubt(min(free, stopwatch.free_cores(_THREADS)), _THREADS)

        density = "N = 1" if case["spacing"] == 1 else f"N = 1/{case['spacing']}"
        speedup, other_cpu = serial / parallel, "Another CPU, and other field arithmetic."
        bounded = f"The second thread takes only the additions, here one for {spacing} doublings."
        for key, claim, measured, cause, better in (
            ("serial", "one thread, ms", 1000 * serial, other_cpu, Better.LOWER),
            ("parallel", "two threads, ms", 1000 * parallel, other_cpu, Better.LOWER),
            ("speedup", "speed-up", speedup, bounded, Better.HIGHER),
            ("efficiency", "efficiency, %", 100 * speedup / _THREADS, bounded, Better.HIGHER),
        ):
            claim = f"{bits} bits, {density}: {claim}"
            findings.compare(
                "figure 5", claim, case[key], measured, obtained, cause, better=better, doubt=doubt
            )
        points.append((density, "published", bits, case["speedup"]))
        points += [] if doubt else [(density, "measured", bits, speedup)]
    findings.plots.append(
        Plot("Figure 4: two threads against one, on idle cores", "bits", "speed-up", points)
    )


def _round(point: Point, bits: int, spacing: int, random: Random) -> list[float]:
    scalars = [scalar_of_density(bits, spacing, random) for _ in range(_SCALARS)]
    return [time_mul(point, scalars, "naf", threads) for threads in (1, _THREADS)]


def scalar_of_density(bits: int, spacing: int, random: Random) -> int:
    """A random scalar whose NAF has `bits` digits, of which one in `spacing` is non-zero."""
    lower = bits // spacing - 1
    # Spreading distinct places apart by one each keeps them from being neighbours.
    places = [
        place + rank for rank, place in enumerate(sorted(random.sample(range(bits - 1 - lower), lower)))
    ]
    return (1 << (bits - 1)) + sum(random.choice((1, -1)) << place for place in places)
