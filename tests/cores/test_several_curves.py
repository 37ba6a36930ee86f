"""A core with several curves: each gives what the oracle does, and no job reaches another curve's program."""

import json
import pickle
from dataclasses import replace

import pytest

from bus.firmware import STRICT_C, shell
from curvesmith.bundle import build, open_bundle
from curvesmith.design import compile_design, load_design
from curvesmith.design.vectors import Vector
from curvesmith.errors import InputError
from curvesmith.flows import simulate
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome, interpret
from oracle import Weierstrass
from rig import TOYS, Toy, check_rtl, command, every_job, lint

#: Fields of 5, 4, 7 and 4 bits; the second has a longer order than its field.
CURVES = [TOYS["prime"], TOYS["a=0"], Toy(Weierstrass(103, 1, 4), 103), TOYS["edwards"]]


def design(folder, preset=None, toys=CURVES, **changes):
    files = [folder / f"toy{number}.toml" for number in range(len(toys))]
    for number, (file, toy) in enumerate(zip(files, toys, strict=True)):
        file.write_text(toy.curve.to_toml().replace('"toy"', f'"toy{number}"'))
    return load_design(preset, {"curve": files, "scheduler.effort": "quick", **changes})


@pytest.mark.parametrize(
    ("preset", "method", "toys"),
    [
        pytest.param(None, "ladder", CURVES, marks=pytest.mark.full),
        ("prime-small", "ladder", CURVES),
        pytest.param("prime-small", "window", CURVES[2:], marks=pytest.mark.full),
    ],
)
def test_every_job_on_every_curve(tmp_path, preset, method, toys):
    core = compile_design(design(tmp_path, preset, toys, method=method))
    sample = []
    for number, (toy, curve) in enumerate(zip(toys, core.domain.curves, strict=True)):
        jobs = [replace(job, curve=curve) for job in every_job(toy)]
        jobs = jobs[:: 1 + len(jobs) // 60]
        runs = [core.run(job) for job in jobs]
        for job, run in zip(jobs, runs, strict=True):
            wanted = toy.mul(job.k, (job.x, job.y))
            assert run.outcome == (Outcome(Status.OK, *wanted) if wanted else Outcome(Status.INFINITY))
            assert run.outcome == interpret(core.program, job.k, job.x, job.y, 0, {"curve": number})
        assert len({run.cycles for run in runs}) == 1
        sample += jobs[5::30]
    bundle = build(core, tmp_path / "core")
    check_rtl(core, bundle, sample[::2] + sample[1::2], "icarus")
    lint(bundle.folder, "-f", "files.f")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curves")
    (folder / "own.py").write_text(
        "from curvesmith.language import *\ndef cube(a: Fp) -> Fp:\n    return a**3\n"
        "def twice(a: Fp) -> Fp:\n    return a + a"
    )
    operations = ["ecdh", f"{folder}/own.py:cube", f"{folder}/own.py:twice", "kp"]
    only_on = {"cube": ["toy2"], "kp": ["toy3"]}
    toys = [CURVES[0], TOYS["cofactor-3"], *CURVES[2:]]
    core = compile_design(design(folder, toys=toys, operations=operations, only_on=only_on, bus="axi4-lite"))
    return core, build(core, folder / "core")


def test_each_curve_has_its_own_operations(mixed):
    core, bundle = mixed
    assert [list(part.operation_cycles) for part in bundle.manifest.curves] == [
        ["ecdh", "twice"],
        ["ecdh", "twice"],
        ["ecdh", "cube", "twice"],
        ["twice", "kp"],
    ]

    def outcome(operation, number, a):
        return core.run(Vector(0, 0, 0, operation=operation, operands={"a": a, "curve": number})).outcome

    assert [outcome("twice", number, 12).x for number in range(4)] == [1, 24, 24, 11]
    assert outcome("cube", 2, 5) == Outcome(Status.OK, 22)
    assert (
        outcome("cube", 0, 5)
        == outcome("twice", 4, 5)
        == outcome("twice", 66, 5)
        == Outcome(Status.UNSUPPORTED)
    )
    assert outcome("twice", 0, 32 + 5) == outcome("twice", 0, 23) == Outcome(Status.OUT_OF_RANGE)


def test_the_bundle_stands_alone_and_passes_its_own_jobs(mixed, tmp_path):
    core, bundle = mixed
    opened = open_bundle(bundle.folder)
    result = simulate(opened, opened.suite.standard(), simulator="icarus")
    assert result.failed == 0
    assert {run.outcome.status for run in result.runs} == {0, 2, 3, 4, 7}
    shell([*STRICT_C, "-fsyntax-only", f"driver/{core.name}_driver.c"], bundle.folder)
    again = build(load_design(bundle.folder), tmp_path / "again")
    assert again.manifest.files == bundle.manifest.files
    assert pickle.loads(pickle.dumps(core.design)) == core.design


def test_sim_picks_a_curve(mixed):
    _, bundle = mixed
    line = "sim", bundle.folder, "--simulator", "icarus", "--curve", bundle.folder / "curve1.toml"
    done = command(*line, "--op", "twice", "--operand", "a=20", "--json")
    assert json.loads(done.stdout)["runs"][0]["outputs"] == {"result": hex(11)}
    assert "has no operation 'cube' on" in command(*line, "--op", "cube").stderr


def test_two_curves_share_their_ladder_step():
    def words(curve):
        core = compile_design(load_design("prime-logic", {"curve": curve, "scheduler.effort": "quick"}))
        return [name for name in core.compilation.microcode.blocks if name.startswith("ladder step")]

    assert set(words(["P-192", "P-224"])) == {"ladder step (P-192)"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"curve": []}, "a list of up to 16"),
        ({"curves": ["P-256"]}, "give `curve` the list"),
        ({"curve": ["P-256", "secp256r1"]}, "P-256 twice"),
        ({"curve": ["P-256", "K-163"]}, "K-163 is a binary curve"),
        ({"protection": True}, "one curve"),
        ({"method": "naf"}, "constant-time method"),
        ({"operations": ["kp", "x448"]}, "'x448' is for none"),
        ({"operations": ["x25519"]}, "none of the design's operations is for P-192"),
        ({"only_on": {"kp": ["P-384"]}}, "P-384 is not among"),
        ({"only_on": {"sign": ["P-192"]}}, "operations are kp"),
        ({"curve": "P-192", "only_on": {"kp": ["P-192"]}}, "this design has one"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(InputError, match=message):
        compile_design(load_design("prime-logic", {"curve": ["P-192", "Curve25519"]} | changes))


@pytest.mark.parametrize("buffered", [False, True])
def test_many_constants_go_to_block_ram(tmp_path, buffered):
    (tmp_path / "own.py").write_text(
        "from curvesmith.language import *\ndef horner(a: Fp) -> Fp:\n    total = a\n"
        "    for coefficient in range(40, 74):\n        total = total * a + coefficient\n    return total"
    )
    keys = {"microcode.memory": "block", "registers.buffered": buffered}
    operations = [f"{tmp_path}/own.py:horner"]
    core = compile_design(design(tmp_path, toys=CURVES[2:], operations=operations, **keys))
    bundle = build(core, tmp_path / "core")
    assert "rom_style" in (bundle.folder / "rtl" / f"{core.name}_constants.sv").read_text()
    curve = core.domain.curves[0]
    jobs = [Vector(0, 0, 0, operation="horner", operands={"a": a}, curve=curve) for a in (0, 1, 57)]
    runs = simulate(bundle, jobs, simulator="icarus").runs
    for a, run in zip((0, 1, 57), runs, strict=True):
        assert run.outcome == Outcome(
            Status.OK, (a**35 + sum(c * a ** (73 - c) for c in range(40, 74))) % 103
        )
    lint(bundle.folder, "-f", "files.f")
