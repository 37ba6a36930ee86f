"""prime-small and prime-fast at full size, and the netlist of each family of presets."""

import pytest

import curvesmith
from curvesmith.bundle import build
from curvesmith.design import compile_design, load_design
from curvesmith.design.vectors import random_vectors
from curvesmith.errors import InputError
from curvesmith.flows import simulate
from rig import TOYS, check_against_oracle, check_cavp, check_rtl, every_case, hazards, need, quick_core

full = pytest.mark.full
PRIME_CURVES = [curve.name for curve in curvesmith.curves() if not curve.polynomial]


@pytest.mark.parametrize(
    ("preset", "curve", "dsps"),
    [
        ("prime-small", "P-256", 16),
        ("prime-fast", "P-256", 156),
        pytest.param("prime-fast", "brainpoolP256r1", 156, marks=full),
        pytest.param("prime-fast", "P-384", 156, marks=full),
    ],
)
@pytest.mark.parametrize("stride", [6, pytest.param(1, marks=full)])
def test_weierstrass_curves(tmp_path, preset, curve, dsps, stride):
    effort = "list" if stride == 1 else "quick"
    core = compile_design(load_design(preset, {"curve": curve, "scheduler.effort": effort}))
    assert core.processor.groups[0][0].dsps <= dsps
    jobs, bundle = hazards(core.curve)[::-stride], build(core, tmp_path)
    check_against_oracle(core, jobs)
    assert len({core.run(job).cycles for job in jobs}) == 1
    check_rtl(core, bundle, jobs[::3])
    if curve.startswith("P-"):
        check_cavp(core, bundle, cases=1)


def test_curve25519(tmp_path):
    core = quick_core(tmp_path, "Curve25519", "prime-fast", operations=["kp", "x25519"])
    bundle = build(core, tmp_path / "core")  # which checks the model against the engine
    assert bundle.manifest.cycles == pytest.approx(22_381, rel=0.02)


@full
@pytest.mark.parametrize("preset", ["prime-small", "prime-fast"])
@pytest.mark.parametrize("curve", PRIME_CURVES)
def test_every_prime_curve(tmp_path, preset, curve):
    core = quick_core(tmp_path, curve, preset)
    check_rtl(core, build(core, tmp_path / "core"), random_vectors(core.curve, 1), "verilator")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"multiplier__reduction": "folding"}, "shifts and adds cannot"),
        ({"multiplier__dsps": 2}, "needs 3 DSP blocks or more"),
        ({"multiplier__sequential": True, "multiplier__fused": True}, "has no pre-adder"),
        ({"multiplier__sequential": True, "protection": True}, "shows their weight"),
        ({"multiplier__tile": 4, "multiplier__rows": 1}, "raise multiplier.tile"),
    ],
)
def test_a_multiplier_that_cannot_be_built_is_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        quick_core(tmp_path, "brainpoolP256r1", "prime-small", **changes)


def test_auto_keeps_the_fastest_form_of_a_formula(tmp_path):
    def cycles(doubling):
        keys = {"method": "naf", "coordinates": "modified-jacobian", "formulas__doubling": doubling}
        core = quick_core(tmp_path, "secp112r1", "prime-fast", **keys)
        return core.compilation.estimated_cycles

    each = [cycles(f"modified-jacobian/cmo-doubling{form}") for form in ("", "-expanded")]
    assert cycles("auto") == min(each) < max(each)


@pytest.mark.parametrize(
    ("toy", "preset", "changes"),
    [
        pytest.param("prime", "prime-fast", {"multiplier__tile": 6}, marks=full),
        pytest.param("prime", "prime-logic", {"multiplier__count": 2}, marks=full),
        pytest.param("binary", "binary-ladder", {}, marks=full),
        pytest.param("koblitz-1", "koblitz-fast", {"multiplier__digit": 3}, marks=full),
        pytest.param("prime", "prime-small", {}, marks=full),
        pytest.param("twisted", "edwards-logic", {}, marks=full),
        pytest.param("prime", "tawalbeh", {}, marks=full),
    ],
)
def test_the_netlist_passes_the_vectors_of_the_rtl(tmp_path, toy, preset, changes):
    need("iverilog")
    core = quick_core(tmp_path, TOYS[toy].curve, preset, **changes)
    bundle, jobs = build(core, tmp_path / "core"), every_case(core.curve, ["kp"])
    assert simulate(bundle, jobs, simulator="icarus", netlist=True) == check_rtl(core, bundle, jobs, "icarus")
