"""What `schedule`, `build` and the datasheet say of a design's cost, and of its keys."""

import json
import re

import pytest

from bus.designs import CURVE
from curvesmith.bundle import build
from curvesmith.compiler.driver import Compilation
from curvesmith.design import Core, compile_design, load_design
from curvesmith.design.advice import advice
from curvesmith.design.area import estimated_areas
from curvesmith.design.core import program_of
from curvesmith.design.domain import Domain
from curvesmith.design.hardware import processor
from curvesmith.flows import synthesise
from rig import command, quick_core


def advised(source, changes):
    """Nothing is scheduled, as advice needs only the units."""
    design = load_design(source, changes)
    program = program_of(design)
    made = processor(design, program)
    unscheduled = Compilation(program, made.machine(), {}, program.interface)
    return advice(
        Core(design, Domain.of(design).curve, design, {}, program, made, unscheduled), source, changes
    )


@pytest.mark.parametrize(
    ("preset", "key", "value", "wanted"),
    [
        (
            "prime-fast",
            "multiplier.dsps",
            256,
            "no effect: .* 64 DSP blocks; raise multiplier.rows to 8 to use 128",
        ),
        (
            "prime-small",
            "multiplier.dsps",
            1000,
            "more than can be used: each multiplier takes 128 DSP blocks$",
        ),
        ("prime-small", "multiplier.dsps", 32, None),
        ("prime-small", "multiplier.digit", 16, "no effect: the core is the same with 1"),
        ("prime-small", "inverter.word", 200, "no effect"),
        ("prime-small", "stream.timeout", 5, "no effect unless"),
        ("prime-small", "adder.word", 256, "lower the clock rate: .* 256 bits"),
        ("prime-small", "adder.word", 128, "no effect"),
        ("prime-small", "adder.word", 136, None),
        ("prime-small", "multiplier.tile", 24, "lower the clock rate"),
        ("prime-fastest", "multiplier.tile", 24, "lower the clock rate"),
        ("prime-small", "registers.memory", "block", "lower the clock rate"),
        ("prime-logic", "registers.memory", "block", None),
        ("prime-logic", "multiplier.digit", 16, "lower the clock rate: .* 16 rows"),
        ("prime-logic", "multiplier.digit", 2, None),
        ("binary-ladder", "multiplier.stages", 1, "lower the clock rate"),
    ],
)
def test_a_changed_key_gets_its_warning(preset, key, value, wanted):
    found = advised(preset, {key: value})
    assert len(found) == bool(wanted)
    assert all(re.match(rf"{key} = {value} .*{wanted}", each) for each in found)


def test_a_files_keys_are_held_against_the_defaults_and_a_presets_are_not(tmp_path):
    (tmp_path / "mine.toml").write_text("[multiplier]\ndsps = 40\ncount = 2\n")
    assert advised(tmp_path / "mine.toml", {}) == [
        "multiplier.dsps = 40 has no effect: the core is the same with 16"
    ]
    assert advised("prime-fast", {"curve": "secp112r1"}) == []


@pytest.mark.full
def test_schedule_and_build_give_the_area_and_every_operations_cycles(tmp_path):
    (tmp_path / "curve.toml").write_text(CURVE.to_toml())
    design = ["prime-small", "--curve", tmp_path / "curve.toml", "--set", 'operations=["kp", "sign"]']
    design += ["--set", "scheduler.effort=quick", "--set", "multiplier.leaf=5"]
    printed = json.loads(command("build", *design, "-o", tmp_path / "core", "--json").stdout)
    cycles = json.loads((tmp_path / "core" / "manifest.json").read_text())["operation_cycles"]
    assert (printed["operation_cycles"], len(printed["warnings"])) == (cycles, 1)
    done, area = command("schedule", *design), printed["estimated_area"]["xc7"]
    assert "warning: multiplier.leaf = 5 has no effect" in done.stderr
    assert all(f"{count:,} for {name} (modelled)" in done.stdout for name, count in cycles.items())
    assert f"{area['dsps']} DSP blocks; LUTs about {area['luts']:,} on xc7" in done.stdout


def test_the_datasheet_has_the_area_and_names_the_units(tmp_path):
    core = quick_core(tmp_path, CURVE, "prime-small", operations=["sign"], order__multiplier="own")
    text, area = (
        (build(core, tmp_path / "core").folder / "README.md").read_text(),
        estimated_areas(core)["ecp5"],
    )
    assert f"| `ecp5` | Lattice ECP5 | {area.luts:,} | {area.dsps} |" in text
    assert "| Adder modulo n | 1 × word-serial" in text


@pytest.mark.full
def test_the_estimate_is_near_synthesis(tmp_path):
    core = compile_design(load_design("prime-small", {"scheduler.effort": "quick"}))
    found, estimate = synthesise(build(core, tmp_path), "ecp5"), estimated_areas(core)["ecp5"]
    assert (estimate.luts, estimate.dsps) == (pytest.approx(found.luts, rel=1 / 3), found.dsps)
