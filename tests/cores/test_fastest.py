"""The presets of least latency, and their methods: buckets, GLV and regular τ-adic windows."""

import pytest

import curvesmith
import oracle
from curvesmith.bundle import build
from curvesmith.design import Design, compile_design, load_design
from curvesmith.design.programs import program_of
from curvesmith.design.vectors import random_vectors
from curvesmith.errors import InputError
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome, interpret
from rig import (
    TOYS,
    Toy,
    check_cavp,
    check_on_toy,
    check_rtl,
    every_case,
    every_job,
    hazards,
    lint,
    quick_core,
)

full = pytest.mark.full

#: Those with an endomorphism have prime orders.
CURVES = TOYS | {
    "a=0, n=43": Toy(oracle.Weierstrass(31, 0, 3), 43),
    "a=0, n=67": Toy(oracle.Weierstrass(79, 0, 6), 67),
    "koblitz-0, m=7": Toy(oracle.BinaryWeierstrass(0b10000011, 0, 1), 29),
}


def case(toy, preset, *, full=False, **changes):
    name = "-".join([toy, preset, *(f"{key}={value}" for key, value in changes.items())])
    return pytest.param(toy, preset, changes, id=name, marks=[pytest.mark.full] * full)


@pytest.mark.parametrize(
    ("name", "preset", "changes"),
    [
        case("edwards", "prime-fastest", width=4),  # one digit, so the stores are in no loop
        case("twisted", "prime-fastest", full=True),
        case("a=0", "prime-fastest", multiplier__reduction="montgomery"),
        case("koblitz-0", "binary-fastest", method="frobenius", width=3),
        case("prime", "prime-fastest", full=True),
        case("prime", "prime-fastest", method="buckets", width=2, registers__buffered=True, full=True),
        case("edwards", "edwards-logic", method="buckets", width=4, full=True),
        case("twisted-a=4", "prime-fastest", multiplier__headroom=3, scheduler__pipelining=False, full=True),
        case("binary-edwards", "binary-fastest", method="buckets", full=True),
        case("a=0, n=43", "prime-fastest", width=2, multiplier__headroom=3, full=True),
        case("a=0", "prime-fast", method="glv", width=6, full=True),
        case("koblitz-1", "binary-fastest", method="frobenius", width=4, full=True),
        case("koblitz-m=7", "binary-fastest", method="frobenius", full=True),
        case("koblitz-0, m=7", "koblitz-fast", method="frobenius", width=4, full=True),
    ],
)
def test_every_scalar_and_point(tmp_path, name, preset, changes):
    toy = CURVES[name]
    core = quick_core(tmp_path, toy.curve, preset, **changes)
    bundle = build(core, tmp_path / "core")
    jobs = every_job(toy)
    check_on_toy(core, toy, jobs)
    assert Status.NOT_IN_SUBGROUP not in core.program.interface.signatures["kp"].statuses
    check_rtl(core, bundle, jobs[:: len(jobs) // 8 | 1], "icarus")
    lint(bundle.folder, "-f", "files.f")


@full
@pytest.mark.parametrize(
    ("polynomial", "a", "order", "width"),
    [(0b100000000101, 1, 991, 3), (0b100000000101, 1, 991, 5), (0b10000000011011, 0, 2003, 4)],
)
def test_every_scalar_where_the_tau_loop_runs(tmp_path, polynomial, a, order, width):
    """On the smallest curves, most steps are those that handle exceptions. Here the loop takes the others."""
    law = oracle.BinaryWeierstrass(polynomial, a, 1)
    bare = curvesmith.Curve.binary(polynomial, a, 1)
    lifted = filter(None, map(bare.lift_x, range(2, 99)))
    point = next((each.x, each.y) for each in lifted if not ((2 - a) * order * each).is_infinity)
    generator = law.mul(4, point)
    curve = curvesmith.Curve.binary(polynomial, a, 1, generator=generator, order=order, name="toy")
    (tmp_path / "toy.toml").write_text(curve.to_toml())
    keys = {"curve": tmp_path / "toy.toml", "method": "frobenius", "width": width}
    program = program_of(load_design("binary-fastest", keys))
    assert "addition" in {block.name for block in program.blocks}
    # Whether a sum is exceptional depends on k and on the point's order alone.
    for base in (point, generator):
        wanted = None
        for k in range(1 << curve.scalar_bits):
            assert interpret(program, k, *base) == (
                Outcome(Status.OK, *wanted) if wanted else Outcome(Status.INFINITY)
            )
            wanted = law.add(wanted, base)


@pytest.mark.parametrize(
    ("preset", "changes", "method"),
    [
        ("prime-fastest", {}, "ladder"),
        ("prime-fastest", {"curve": "secp256k1"}, "glv"),
        ("prime-fastest", {"curve": "secp256k1", "protection": True}, "ladder"),
        ("prime-fastest", {"curve": "edwards25519"}, "buckets"),
        ("prime-fastest", {"curve": "Curve25519"}, "ladder"),
        ("binary-fastest", {}, "frobenius"),
        ("binary-fastest", {"curve": "B-163"}, "ladder"),
    ],
)
def test_auto_picks_the_method_by_the_curve(preset, changes, method):
    assert load_design(preset, changes).method == method


def test_auto_is_resolved_in_a_design_that_was_not_loaded(tmp_path):
    (tmp_path / "toy.toml").write_text(TOYS["edwards"].curve.to_toml())
    design = Design(curve=str(tmp_path / "toy.toml"), method="auto", scheduler={"effort": "quick"})
    assert compile_design(design).design.method == "buckets"


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("prime-fastest", {"method": "glv"}, "P-256 is not one"),
        ("prime-fastest", {"curve": "secp256k1", "width": 3}, "its width is even"),
        ("prime-fastest", {"multiplier.dsps": 119}, "needs 120 DSP blocks"),
        ("prime-fastest", {"curve": "brainpoolP256r1", "multiplier.reduction": "folding"}, "shifts and adds"),
        ("prime-fastest", {"curve": "brainpoolP256r1", "multiplier.tile": 8}, "too small"),
        ("prime-fastest", {"curve": "K-163"}, "units for prime fields"),
        ("binary-fastest", {"curve": "B-163", "method": "frobenius"}, "needs a Koblitz curve"),
        ("binary-fastest", {"method": "frobenius", "width": 2}, "3 or more"),
    ],
)
def test_refusals(preset, changes, message):
    with pytest.raises(InputError, match=message):
        compile_design(load_design(preset, changes))


@full
@pytest.mark.parametrize("name", ["P-256", "brainpoolP256r1", "secp256k1", "edwards25519"])
def test_prime_fastest_at_full_size(tmp_path, name):
    core = quick_core(tmp_path, name, "prime-fastest")
    bundle, curve = build(core, tmp_path / "core"), core.curve
    lint(bundle.folder, "-f", "files.f")
    jobs = hazards(curve) + every_case(curve) + random_vectors(curve, 10, seed=1)
    check_rtl(core, bundle, jobs, "verilator")
    if name == "P-256":
        check_cavp(core, bundle, 25, "verilator")


@full
@pytest.mark.parametrize(
    ("name", "operations"),
    [("a=0, n=67", ["kp", "ecdh", "sign", "verify"]), ("koblitz-m=7", ["kp", "ecdh"])],
)
def test_other_operations_call_the_method(tmp_path, name, operations):
    preset = "binary-fastest" if "koblitz" in name else "prime-fastest"
    core = quick_core(tmp_path, CURVES[name].curve, preset, operations=operations)
    assert core.design.method != "ladder"
    check_rtl(core, build(core, tmp_path / "core"), every_case(core.curve, operations)[::3], "icarus")
