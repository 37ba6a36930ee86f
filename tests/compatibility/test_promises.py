"""Programs and files made for an earlier release keep working. Add to the fixtures; never change one."""

import json
from pathlib import Path

import curvesmith
import oracle
from compatibility.interface import PINNED, promises
from curvesmith import formulas
from curvesmith.bundle import open_bundle
from curvesmith.design import compile_design, load_design
from curvesmith.design.vectors import Vector
from curvesmith.studies.explore import load_sweep

STORED = Path(__file__).with_name("format-1")


def test_the_public_interface_is_as_pinned():
    pinned, present = set(PINNED.read_text().splitlines()), promises()
    assert sorted(pinned - present) == [], "these were promised"
    assert sorted(present - pinned) == [], "pin these with `python tests/compatibility/interface.py`"


def test_a_curve():
    curve = curvesmith.curve(STORED / "curve.toml")
    assert (curve.name, curve.p, curve.parameters) == ("stored", 23, {"a": 1, "b": 4})
    assert (curve.generator.x, curve.generator.y, curve.order, curve.cofactor) == (0, 2, 29, 1)


def test_a_formula():
    formula = formulas.load(STORED / "doubling.formula")
    assert (formula.coordinates_name, formula.operation, formula.failures) == ("jacobian", "doubling", [])


def test_a_design():
    design = load_design(STORED / "design.toml")
    assert (design.name, design.method, design.width, design.bus) == ("stored", "wnaf", 3, "axi4-lite")
    assert (design.multiplier.count, design.multiplier.digit, design.registers.buffered) == (2, 2, True)
    outcome = compile_design(design).run(Vector(11, 0, 2)).outcome
    assert (outcome.x, outcome.y) == oracle.Weierstrass(23, 1, 4).mul(11, (0, 2))


def test_a_sweep():
    sweep = load_sweep(STORED / "sweep.toml")
    assert (sweep.target, sweep.measure, sweep.limits.luts, sweep.simulator) == ("ecp5", 1, 5000, "icarus")
    designs = [sweep.design_at(point) for point in sweep.points()]
    assert [(each.name, each.multiplier.count, each.width) for each in designs] == [
        ("stored", 1, 3),
        ("stored", 3, 3),
        ("stored", 2, 2),
    ]


def test_a_bundles_manifest():
    stored = json.loads((STORED / "bundle" / "manifest.json").read_text())
    manifest = open_bundle(STORED / "bundle").manifest.model_dump()
    assert {key: manifest[key] for key in stored} == stored


def test_a_bundles_design_with_its_schedule(monkeypatch):
    monkeypatch.setattr("curvesmith.compiler.driver.plan_block", None)
    core = compile_design(load_design(STORED / "bundle"))
    assert core.cycles.mean == open_bundle(STORED / "bundle").manifest.cycles


def test_a_key():
    key = curvesmith.PrivateKey.load(STORED / "key.pem")
    assert (key.curve, key.to_bytes()) == (curvesmith.curve(STORED / "curve.toml"), b"\x07")
