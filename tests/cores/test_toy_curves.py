"""Every scalar and every point of toy curves, through each method and the real RTL."""

import pytest

from curvesmith.bundle import build
from curvesmith.design.vectors import Vector, random_vectors
from curvesmith.program.block import Status
from rig import TOYS, check_on_toy, check_rtl, every_case, every_job, lint, quick_core


def case(toy, preset=None, *, full=False, **changes):
    name = "-".join([toy, preset or "default", *(f"{key}={value}" for key, value in changes.items())])
    return pytest.param(toy, preset, changes, id=name, marks=[pytest.mark.full] * full)


@pytest.mark.parametrize(
    ("name", "preset", "changes"),
    [
        case("prime"),
        case("prime", "tawalbeh", full=True),
        case("cofactor-3", full=True),
        case("composite", full=True),
        case("composite", "tawalbeh", full=True),
        case("composite", method="wnaf", width=3, full=True),
        case("cofactor-2", method="window", width=2, full=True),
        case("prime", "prime-fast", multiplier__tile=5),
        case(
            "a=0",
            "prime-small",
            multiplier__fused=True,
            registers__memory="block",
            microcode__memory="block",
            full=True,
        ),
        case("twisted", "edwards-logic"),
        case("edwards", "alkhatib-edwards", full=True),
        case("alkhatib", "alkhatib-binary-edwards", full=True),
        case("incomplete", full=True),
        case("montgomery"),
        case("binary"),
        case("koblitz-0", "al-somani", multiplier__digit=2),
        case("koblitz-1", "koblitz-fast", multiplier__digit=3, full=True),
        case("binary-edwards"),
        case("koblitz-m=7", "koblitz-fast", multiplier__digit=2, full=True),
        case("a=0", full=True),
        case("cofactor-2", full=True),
        case("no-order", full=True),
        case("order-7", full=True),
    ],
)
def test_rtl_exhaustively(tmp_path, name, preset, changes):
    toy = TOYS[name]
    core = quick_core(tmp_path, toy.curve, preset, **changes)
    bundle = build(core, tmp_path / "core")
    check_on_toy(core, toy, every_job(toy), bundle)

    side = range(1 << core.curve.field_bits)
    others = [Vector(3, x, y) for x in side for y in side if (x, y) not in toy.points]
    for job, run in zip(others, check_rtl(core, bundle, others).runs, strict=True):
        status = Status.OUT_OF_RANGE if max(job.x, job.y) >= core.program.field.size else Status.NOT_ON_CURVE
        assert (run.outcome.status, run.outcome.x, run.outcome.y) == (status, 0, 0)


@pytest.mark.parametrize(
    ("name", "preset", "changes"),
    [
        case("cofactor-3", full=True),
        case("composite", full=True),
        case("composite", "tawalbeh"),
        case("edwards", "alkhatib-edwards"),
        case("alkhatib", "alkhatib-binary-edwards"),
        case("incomplete", full=True),
        case("a=0", full=True),
        case("a=0", method="window", width=3, full=True),
        case("a=0", coordinates="homogeneous", full=True),
        case("a=0", method="naf013", coordinates="modified-jacobian"),
        case("cofactor-2"),
        case("cofactor-2", "edwards-logic", width=2),
        case("montgomery-order-7", "edwards-logic", width=3, full=True),
        case("no-order"),
        case("no-order", method="naf", full=True),
        case("no-order", method="naf013", coordinates="homogeneous", full=True),
        case("no-order", method="wnaf", width=4, coordinates="modified-jacobian"),
        case("order-7"),
        case("order-7", "tawalbeh", coordinates="jacobian", multiplier__count=1, full=True),
        case("order-7", method="window", width=5, registers__buffered=False),
        case("binary", registers__buffered=True),
        case("cofactor-2", "prime-fast", inversion="unit", multiplier__headroom=3),
        case("no-order", "prime-fast", method="naf", multiplier__headroom=3, multiplier__fused=True),
        case("a=0", "prime-small", method="window", width=2, multiplier__count=2, multiplier__headroom=4),
        case("montgomery", "prime-small", registers__memory="block", microcode__memory="block"),
        case("edwards", method="ladder"),
        case("edwards", method="ladder", coordinates="extended"),
        case("edwards", "alkhatib-edwards", method="binary", multiplier__count=1, full=True),
        case("twisted-a=4", method="wnaf", width=3),
        case("twisted-a=4", method="naf", full=True),
        case("incomplete-a", inversion="fermat"),
        case("incomplete-a", method="naf013", full=True),
        case("montgomery", method="naf"),
        case("alkhatib", full=True),
        case("alkhatib-prime", full=True),
        case("binary", method="naf", multiplier__kind="digit-serial", multiplier__digit=3),
        case("binary", method="wnaf", width=3, multiplier__kind="normal-basis"),
        case("binary-edwards", "binary-ladder", full=True),
        case("binary-edwards", method="naf"),
        case("koblitz-0", "koblitz-fast", width=3, recoder__steps=3),
    ],
)
def test_model_exhaustively_and_rtl_in_four_states(tmp_path, name, preset, changes):
    toy = TOYS[name]
    core = quick_core(tmp_path, toy.curve, preset, **changes)
    bundle = build(core, tmp_path / "core")
    jobs = every_job(toy)
    check_on_toy(core, toy, jobs)
    check_rtl(core, bundle, jobs[:: len(jobs) // 12 | 1], "icarus")
    lint(bundle.folder, "-f", "files.f")


MEDIUM = """
format = 1
p = 0xffef
a = 0xffec
b = 0x2c
"""


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param(
            {"multiplier__count": 1, "adder__count": 1, "inversion": "fermat"}, marks=pytest.mark.full
        ),
        pytest.param(
            {"multiplier__count": 9, "multiplier__radix": 8, "multiplier__word": 5, "adder__word": 3},
            marks=pytest.mark.full,
        ),
        {"multiplier__digit": 16, "inverter__word": 7, "registers__forwarding": True},
        {"registers__lanes": 3, "registers__write_ports": 2, "registers__buffered": False, "method": "naf"},
        pytest.param(
            {"registers__lanes": 64, "registers__write_ports": 64, "registers__forwarding": True},
            marks=pytest.mark.full,
        ),
        pytest.param(
            {"scheduler__pipelining": False, "method": "binary", "inverter__word": 1}, marks=pytest.mark.full
        ),
    ],
    ids=str,
)
def test_any_machine_runs_a_prime_just_under_a_power_of_two(tmp_path, changes):
    (tmp_path / "medium.toml").write_text(MEDIUM)
    core = quick_core(tmp_path, str(tmp_path / "medium.toml"), **changes)
    bundle = build(core, tmp_path / "core")
    check_rtl(core, bundle, every_case(core.curve) + random_vectors(core.curve, 2, seed=1), "icarus")
    lint(bundle.folder, "-f", "files.f")
