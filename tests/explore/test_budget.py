"""Building to a budget."""

import json
import re
from dataclasses import dataclass, replace

import pytest

from curvesmith.errors import CheckError, ToolError
from curvesmith.flows import synthesise
from curvesmith.studies.explore import Limits, Row, Sweep
from curvesmith.studies.explore.budget import fastest
from rig import TOYS, command

#: Twenty designs, from 1,000 modelled LUTs and 100,000 cycles to 20,000 and 5,000.
ROWS = [
    Row(None, {"n": n}, "", True, False, 10**5 // n, 1, 1, 0, 0, 0, 0, 0, 1000 * n, "", (), n // 4)
    for n in range(1, 21)
]


@dataclass
class ScaledSearch:
    """Its synthesis gives `error` times the estimate, and a DSP for every four thousand LUTs."""

    sweep: Sweep
    error: float

    def synthesise(self, rows):
        if not self.error:
            return [replace(row, problem="yosys failed") for row in rows]
        return [
            replace(row, synthesised_luts=round(row.luts * self.error), dsps=row.luts // 4000) for row in rows
        ]


def chosen(error, **limits):
    return fastest(ScaledSearch(Sweep(vary=[{}], limits=Limits(**limits)), error), ROWS).changes["n"]


@pytest.mark.parametrize(
    ("error", "luts", "best"), [(1, 10_000, 10), (1.3, 10_000, 7), (0.6, 10_000, 16), (0.5, 600, 1)]
)
def test_synthesis_corrects_the_estimate(error, luts, best):
    assert chosen(error, luts=luts) == best


def test_dsps_are_a_limit_too():
    assert chosen(1, dsps=4) == 19
    assert chosen(1, dsps=0) == 3


def test_the_nearest_is_named():
    with pytest.raises(CheckError, match=r"no design fits 1,100 LUTs\. The nearest has 1,200 LUTs.*n=1"):
        chosen(1.2, luts=1100)
    with pytest.raises(ToolError, match="yosys failed"):
        chosen(0, luts=5000)


def test_a_budget_needs_a_target(tmp_path):
    done = command("build", "--max-luts", 1000, "-o", tmp_path / "core")
    assert done.returncode == 2 and "--target" in done.stderr and not (tmp_path / "core").exists()


@pytest.mark.full
def test_the_bundle_fits_its_budget(tmp_path):
    (tmp_path / "toy.toml").write_text(TOYS["prime"].curve.to_toml())
    fixed = [
        "multiplier.radix=2",
        "adder.count=1",
        "inversion=fermat",
        "multiplier.kind=carry-save",
        "scheduler.effort=quick",
    ]
    line = [
        "build",
        "--curve",
        tmp_path / "toy.toml",
        *(f"--set={each}" for each in fixed),
        "--target",
        "xc7",
    ]
    refused = command(*line, "--max-luts", 10, "-o", tmp_path / "core")
    assert refused.returncode == 1 and not (tmp_path / "core").exists()
    smallest = int(re.search(r"The nearest has ([\d,]+) LUTs", refused.stderr)[1].replace(",", ""))
    result = json.loads(command(*line, "--max-luts", 2 * smallest, "-o", tmp_path / "core", "--json").stdout)
    assert smallest < result["area"]["luts"] == synthesise(tmp_path / "core", "xc7").luts <= 2 * smallest
    assert result["changes"]["multiplier.count"] > 1
