"""Finds the design with the fewest cycles that fits a budget of LUTs and DSPs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import log
from pathlib import Path
from typing import Any

from curvesmith.design import Design, load_design
from curvesmith.design.domain import Domain
from curvesmith.errors import CheckError, InputError, ToolError
from curvesmith.studies.explore.rows import Row
from curvesmith.studies.explore.search import Progress, Search
from curvesmith.studies.explore.sweep import Grid, Limits, checked_sweep
from curvesmith.studies.explore.tables import changes_text
from curvesmith.studies.explore.workers import open_workers

#: Each takes about a minute at 256 bits.
_MOST_SYNTHESES = 6

# Prime digits stop at 8: each bit adds a row of adders to the critical path, which cycles do not show.
_PRIME: list[Grid] = [
    {
        "multiplier.kind": ["carry-save"],
        "multiplier.count": [1, 2, 3, 4, 5, 6, 8],
        "multiplier.digit": [1, 2, 4, 8],
        "multiplier.word": [128],
        "multiplier.banked": [True],
        "adder.count": [1, 2],
        "adder.word": [64],
        "inversion": ["fermat", "unit"],
    },
    {
        "multiplier.kind": ["carry-save"],
        "multiplier.count": [1, 2],
        "multiplier.word": [16, 32, 64],
        "multiplier.banked": [False],
        "adder.count": [1],
        "adder.word": [16, 32],
        "inversion": ["fermat"],
    },
    {
        "multiplier.kind": ["tiled"],
        "multiplier.count": [1],
        "multiplier.dsps": [4, 8, 12, 16, 24, 32, 48, 64, 96, 144],
        "multiplier.word": [90],
        "adder.count": [1],
        "adder.word": [90],
        "inversion": ["fermat"],
        "registers.forwarding": [False, True],
    },
]
_WORD_SERIAL: Grid = {
    "multiplier.kind": ["word-serial"],
    "multiplier.count": [1],
    "multiplier.dsps": [0, 1, 2, 4],
    "inversion": ["fermat"],
}
#: The most points in the comb of such a core. A ROM of 256 would be many times all its other memory.
_SMALL_COMB = 4
#: A Xilinx DSP block multiplies 24 bits by 17, so fewer of them cover an operand.
_XILINX: Grid = _PRIME[-1] | {
    "multiplier.long_tile": [24],
    "multiplier.dsps": [11, 22, 33, 44, 66, 88],
    "multiplier.word": [90, 136],
}
_SYSTOLIC: Grid = {"inversion": ["unit"], "inverter.systolic": [True], "inverter.word": [34]}
_COMBA: Grid = {
    "multiplier.kind": ["comba"],
    "multiplier.count": [1],
    "multiplier.dsps": [600],
    "multiplier.tile": [17, 18],
    "multiplier.word": [44],
    "adder.count": [1],
    "adder.word": [66],
    "registers.forwarding": [True],
}
_PORTS: list[Grid] = [
    {"registers.lanes": [count], "registers.write_ports": [count], "registers.forwarding": [count > 1]}
    for count in (1, 2, 3)
]
_SERIAL: Grid = {"multiplier.count": [1, 2, 3], "multiplier.digit": [1, 2, 4, 8, 16, 24, 32, 48, 64]}
_NORMAL: list[Grid] = [_SERIAL | ports for ports in _PORTS]
_KARATSUBA: Grid = {"multiplier.kind": ["karatsuba"], "multiplier.count": [1, 2]}
_POLYNOMIAL: list[Grid] = [
    *({"multiplier.kind": ["digit-serial"]} | grid for grid in _NORMAL),
    *(_KARATSUBA | ports for ports in _PORTS),
]


@dataclass(frozen=True)
class Fit:
    """`row` has the design's synthesised area, and `ranked` counts the designs that it was chosen from."""

    design: Design
    row: Row
    ranked: int


def fit(
    source: str | None,
    changes: Mapping[str, Any],
    target: str,
    *,
    luts: int | None = None,
    dsps: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Varies the design's units, but for the keys in `changes`.

    If none fits, CheckError names the nearest.
    """
    base = load_design(source, changes)
    fixed = {key: [value] for key, value in changes.items() if key != "scheduler.effort"}
    keys = {"design": source, "target": target, "limits": {"luts": luts, "dsps": dsps}}
    sweep = checked_sweep(keys | {"vary": [grid | fixed for grid in _grids(base, changes, target)]}, Path())
    with open_workers(jobs=jobs) as workers:
        search = Search(sweep, workers, progress)
        rows, unbuilt = search.rank()
        if not rows:
            raise (InputError if unbuilt[0].cause == "design" else ToolError)(unbuilt[0].problem)
        best = fastest(search, rows)
        # A better schedule is a different microcode, whose area has to be measured again.
        grid = {key: [value] for key, value in best.changes.items()}
        thorough = sweep.model_copy(update={"vary": [grid | {"scheduler.effort": [base.scheduler.effort]}]})
        faster = [row for row in replace(search, sweep=thorough).rank()[0] if row.cycles < best.cycles]
        for row in search.synthesise(faster):
            if not row.problem and row.meets(sweep.limits):
                best = row
    return Fit(sweep.design_at(best.changes), best, len(rows))


def _grids(design: Design, changes: Mapping[str, Any], target: str) -> list[Grid]:
    grids = [*_PRIME, _XILINX] if target in ("xc5v", "xc7") else _PRIME
    grids = [*grids, grids[-1] | _SYSTOLIC | {"registers.forwarding": [True]}, _COMBA | _SYSTOLIC]
    serial = _WORD_SERIAL | {"protocols.comb": [min(design.protocols.comb, _SMALL_COMB)]}
    kind = changes.get("multiplier.kind")
    grids = [serial] if kind == "word-serial" else grids if kind else [*grids, serial]
    if (curve := Domain.of(design).curve) and curve.polynomial:
        grids = _NORMAL if design.multiplier.kind == "normal-basis" else _POLYNOMIAL
    if "multiplier.radix" in changes:  # which is the digit by another name
        grids = [{key: grid[key] for key in grid if key != "multiplier.digit"} for grid in grids]
    return grids


def fastest(search: Search, rows: Sequence[Row]) -> Row:
    """Synthesises the fastest row that is likely to fit, until no faster one is."""
    limits = search.sweep.limits
    untried = sorted(rows, key=lambda row: (row.cycles, row.luts))
    tried: list[Row] = []
    best = None
    for left in reversed(range(_MOST_SYNTHESES)):
        likely = [row for row in untried if _corrected(row, tried).meets(limits)]
        if not untried or (best and not likely):
            break
        # The smallest design is the last resort, and settles whether any fits.
        smallest = min(untried, key=lambda row: row.luts)
        row = likely[0] if likely and (best or left) else smallest
        untried.remove(row)
        tried += search.synthesise([row])
        if not tried[-1].problem and tried[-1].meets(limits):
            best = tried[-1]
            untried = [other for other in untried if other.cycles < row.cycles]
        elif row is smallest and not best:
            break
    if best is None:
        raise _refusal(tried, limits)
    return best


def _corrected(row: Row, tried: Sequence[Row]) -> Row:
    """The row with its area scaled from that of the synthesised design nearest in size."""
    measured = [other for other in tried if other.synthesised_luts]
    if not measured:
        return row
    nearest = min(measured, key=lambda other: abs(log(other.modelled_luts / row.modelled_luts)))
    scale = row.modelled_luts / nearest.modelled_luts
    return replace(row, modelled_luts=round(nearest.luts * scale))


def _refusal(tried: Sequence[Row], limits: Limits) -> CheckError | ToolError:
    measured = [row for row in tried if not row.problem]
    if not measured:
        return ToolError(tried[0].problem)
    row = min(measured, key=lambda row: row.luts)
    given = {"LUTs": limits.luts, "DSPs": limits.dsps}
    budget = " and ".join(f"{most:,} {what}" for what, most in given.items() if most is not None)
    return CheckError(
        f"no design fits {budget}. The nearest has {row.luts:,} LUTs and {row.dsps} DSPs (synthesised), "
        f"and takes {row.cycles:,} cycles (modelled): {changes_text(row.changes)}"
    )
