"""A whole bundle as the first release wrote it, whose manifest has no signatures."""

import json
from pathlib import Path

import pytest

import oracle
from curvesmith.bundle import open_bundle
from curvesmith.bundle.register_map import register_map
from curvesmith.design.vectors import Vector
from curvesmith.flows import simulate
from curvesmith.studies.leakage import measure_leakage
from rig import command, need

STORED = Path(__file__).with_name("format-1") / "whole-bundle"
LAW, G = oracle.Weierstrass(4093, 3902, 3472), (2, 582)


def test_its_job_lines_and_its_registers_are_todays():
    bundle = open_bundle(STORED)
    lines = (STORED / "tb" / "vectors.txt").read_text().splitlines(keepends=True)
    operands = {"digest": 0xE3E, "r": 0x695, "s": 0xBEF}
    job = Vector(0x62A, 0xC00, 0xA80, operation="verify", operands=operands)
    assert bundle.manifest.job_line(job, bundle.curve, job.k, (0, 0, 0, 0xF51)) == lines[1]
    header = (STORED / "driver" / "stored_registers.h").read_text()
    registers = register_map(bundle.manifest, bundle.curve)
    assert header.count("#define STORED_REG_") == len(registers)
    for register in registers:
        name = register.name.upper()
        assert f"#define STORED_REG_{name} 0x{register.offset:03x}u" in header
        assert register.constant is None or f"STORED_{name}_VALUE 0x{register.constant:08x}u" in header


def test_it_simulates():
    need("iverilog")
    jobs = [Vector(77, *G), Vector(77, *G, operands={"seeded": 0}), Vector(0, 0, 0, operation="code 7")]
    runs = simulate(STORED, jobs, simulator="icarus").runs
    assert [(run.problem, run.outcome.status) for run in runs] == [(None, 0), (None, 5), (None, 7)]
    assert (runs[0].outcome.x, runs[0].outcome.y) == LAW.mul(77, G)


def test_leakage_finds_its_ladder():
    """Its design now compiles to other cycles. The window is the one that the first release's model gives."""
    need("c++")
    found = measure_leakage(STORED, traces=4)
    assert (found.window, found.timing_leaks) == (range(222, 1574), False)


@pytest.mark.parametrize(
    "simulator", ["icarus", *(pytest.param(each, marks=pytest.mark.full) for each in ("cxxrtl", "verilator"))]
)
def test_it_passes_todays_standard_jobs(simulator):
    need({"cxxrtl": "c++", "icarus": "iverilog"}.get(simulator, simulator))
    done = command("sim", STORED, "--simulator", simulator, "--json")
    runs = json.loads(done.stdout)["runs"]
    assert (done.returncode, {run["status"] for run in runs}) == (0, {0, 1, 2, 3, 5, 6, 7})
