"""Interleaved jobs: each gets what it would get alone, whatever the others of its group are."""

import json
from random import Random

import pytest

from bus.designs import CURVE, LAW, G
from curvesmith.bundle import build
from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.model import Inputs
from curvesmith.design import compile_design, load_design
from curvesmith.design.vectors import Vector
from curvesmith.errors import InputError
from curvesmith.flows import measure_throughput, simulate
from curvesmith.program.block import Kind, Status
from curvesmith.program.interpreter import Outcome, interpret
from language.own import job, own_core
from rig import GLV_TOY, TOYS, check_rtl, command, lint, need, quick_core
from standards import by_the_oracle

full = pytest.mark.full


def on_model(core, jobs, code=0):
    size, outcomes = core.processor.jobs, []
    for first in range(0, len(jobs), size):
        group = [Inputs(each.k, each.x, each.y, each.operands) for each in (jobs[first:] + jobs)[:size]]
        outcomes += [run.outcome for run in core.compilation.model.run_group(group, code)]
    return outcomes[: len(jobs)]


def mixed_jobs(toy, count):
    """Points of the curve, and every third time any numbers that fit the ports."""
    random, curve = Random(count), toy.curve

    def point(place):
        return (
            random.choice(toy.points) if place % 3 else [random.getrandbits(curve.field_bits) for _ in "xy"]
        )

    return [Vector(random.getrandbits(curve.scalar_bits), *point(random.randrange(3))) for _ in range(count)]


@pytest.mark.parametrize(
    ("name", "preset", "changes"),
    [
        ("prime", "prime-stream", {"stream__jobs": 3, "multiplier__tile": 4}),
        ("binary", None, {"stream__jobs": 2}),
        pytest.param("prime", "prime-logic", {"stream__jobs": 5}, marks=full),
        pytest.param("prime", "prime-logic", {"stream__jobs": 1, "method": "naf"}, marks=full),
        pytest.param("cofactor-3", "prime-logic", {"stream__jobs": 2, "inversion": "fermat"}, marks=full),
        pytest.param("twisted", "edwards-logic", {"stream__jobs": 3, "width": 2}, marks=full),
        pytest.param("incomplete", "prime-logic", {"stream__jobs": 4}, marks=full),
        pytest.param("alkhatib", "prime-logic", {"stream__jobs": 2}, marks=full),
        pytest.param("montgomery", "prime-stream", {"stream__jobs": 16, "multiplier__tile": 4}, marks=full),
        pytest.param("binary-edwards", None, {"stream__jobs": 2}, marks=full),
        pytest.param("a=0", "prime-fastest", {"stream__jobs": 2, "width": 2}, marks=full),
        pytest.param("koblitz-0", "binary-fastest", {"stream__jobs": 2, "width": 3}, marks=full),
    ],
)
def test_each_job_of_a_group_gets_its_own_outcome(tmp_path, name, preset, changes):
    toy = TOYS[name]
    core, jobs = quick_core(tmp_path, toy.curve, preset, **changes), mixed_jobs(toy, 240)
    outcomes = on_model(core, jobs)
    assert outcomes == [interpret(core.program, each.k, each.x, each.y) for each in jobs]
    for each, outcome in zip(jobs, outcomes, strict=True):
        if outcome.status <= Status.INFINITY:
            wanted = toy.mul(each.k, (each.x, each.y))
            assert outcome == (Outcome(Status.OK, *wanted) if wanted else Outcome(Status.INFINITY))
    assert {Status.OK, Status.NOT_ON_CURVE} <= {outcome.status for outcome in outcomes}

    bundle = build(core, tmp_path / "core")
    lint(bundle.folder, "-f", "files.f")
    check_rtl(core, bundle, jobs[: 4 * core.processor.jobs - 1], "icarus")


OWN = """
def own(a: Secret[Fp], b: Fp, k: Secret[Integer]) -> tuple[Fp, Fp, Fn]:
    require(b != 1, Status.NOT_IN_SUBGROUP)
    return b / a, power(a, k), Fn(k) / Fn(Integer(b))
"""


@pytest.mark.parametrize("preset", ["prime-logic", pytest.param("prime-stream", marks=full)])
def test_an_operation_of_your_own_shares_its_inversions_with_a_zero(tmp_path, preset):
    core = own_core(tmp_path, OWN, preset=preset, stream__jobs=3, multiplier__tile=4)
    cases = [(5, 7, 3), (0, 2, 4), (22, 0, 31), (3, 1, 2), (0, 0, 1), (23, 4, 2), (9, 9, 9)]
    jobs = [job(a=a, b=b, k=k) for a, b, k in cases]
    wanted = [
        Outcome(Status.OUT_OF_RANGE if a > 22 else Status.NOT_IN_SUBGROUP)
        if a > 22 or b == 1
        else Outcome.of(Status.OK, [b * a**21 % 23, a**k % 23, k * b**27 % 29])
        for a, b, k in cases
    ]
    assert on_model(core, jobs, 16) == wanted
    runs = check_rtl(core, build(core, tmp_path / "core"), jobs, "icarus").runs
    assert [run.outcome for run in runs] == wanted


@full
def test_the_librarys_protocols_stream_with_every_refusal_among_good_jobs(tmp_path):
    need("c++")
    names = ["ecdh", "sign", "verify", "decompress"]
    keys = {"stream__jobs": 2, "operations": names, "protocols__fixed_time": True}
    bundle = build(quick_core(tmp_path, CURVE, "prime-stream", **keys), tmp_path / "core")
    pairs = ((each, *bundle.suite.succeeding(each.operation, 1)) for each in bundle.suite.standard(names))
    simulation = simulate(bundle, [each for pair in pairs for each in pair])
    assert simulation.failed == 0
    assert {run.outcome.status for run in simulation.runs} >= {0, 2, 3, 6}


def test_verifications_stream_by_glv_and_share_their_loop_counters(tmp_path):
    keys = {
        "stream__jobs": 3,
        "operations": ["verify"],
        "multiplier__tile": 6,
        "protocols__comb": 4,
        "multiplier__sequential": True,
    }
    core = quick_core(tmp_path, GLV_TOY.curve, "prime-stream", **keys)
    assert "tiled_sequential" in {module.kind for module, _ in core.processor.groups}
    assigned = {each for block in core.compilation.plans for each in block.assignments}
    counters = [each.name for each in assigned if each.kind is Kind.INDEX]
    assert any("'" not in name for name in counters)
    n, g, random = GLV_TOY.order, (GLV_TOY.curve.generator.x, GLV_TOY.curve.generator.y), Random(0)
    jobs = []
    for wrong in (0, 1, 0, 0, 0, 1):
        key, nonce, digest = (random.randrange(1, n) for _ in range(3))
        r = GLV_TOY.mul(nonce, g)[0]
        operands = {"digest": digest + wrong, "r": r, "s": (digest + r * key) * pow(nonce, -1, n) % n}
        jobs.append(Vector(0, *GLV_TOY.mul(key, g), operation="verify", operands=operands))
    wanted = [by_the_oracle(GLV_TOY, each) for each in jobs]
    assert {each.status for each in wanted} == {Status.OK, Status.BAD_SIGNATURE}
    runs = check_rtl(core, build(core, tmp_path / "core"), jobs, "icarus").runs
    assert [run.outcome for run in runs] == wanted


def test_a_group_has_one_inversion(tmp_path):
    core = quick_core(tmp_path, TOYS["prime"].curve, "prime-logic", stream__jobs=2)
    opcodes = [each.opcode for plan in core.compilation.plans.values() for each in plan.instructions]
    assert opcodes.count(Opcode.INVERT) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"method": "naf"}, "the time of 'kp' depends on its inputs"),
        ({"bus": "axi4-lite"}, "cannot have a bus"),
        ({"protection": True}, "cannot have protection"),
        ({"programmable": True}, "cannot have a programmable"),
        ({"stream.jobs": 17}, "stream.jobs"),
    ],
)
def test_what_cannot_stream_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        compile_design(load_design("prime-stream", changes))


def test_throughput_needs_full_groups(tmp_path):
    need("iverilog")
    core = quick_core(tmp_path, TOYS["binary"].curve, stream__jobs=2, stream__timeout=2)
    with pytest.raises(InputError, match=r"raise stream\.timeout"):
        measure_throughput(build(core, tmp_path / "core"), simulator="icarus")


@full
@pytest.mark.parametrize("simulator", ["cxxrtl", "verilator", "icarus"])
def test_sim_runs_the_stream_top_and_gives_its_throughput(tmp_path, simulator):
    need({"cxxrtl": "c++", "icarus": "iverilog"}.get(simulator, simulator))
    core = quick_core(tmp_path, CURVE, "prime-stream", stream__jobs=2, operations=["kp", "sign"])
    bundle = build(core, tmp_path / "core")
    done = command("sim", bundle.folder, "--scalar", 77, "--random", 4, "--simulator", simulator, "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["passed"], printed["group"]) == (0, 5, 2)
    assert [int(printed["runs"][0][name], 16) for name in "xy"] == list(LAW.mul(77, G))
    assert 0 < 2 * printed["cycles_per_job"] - bundle.manifest.cycles < 40
    assert 0.1 < printed["multiplier_busy"] < 1
    if simulator != "icarus":
        assert simulate(bundle, bundle.suite.standard(), simulator=simulator).failed == 0


@full
def test_a_result_with_another_tag_fails(tmp_path):
    need("iverilog")
    bundle = build(quick_core(tmp_path, TOYS["binary"].curve, name="t", stream__jobs=2), tmp_path / "core")
    path = bundle.folder / "rtl" / "t_stream_processor.sv"
    path.write_text(path.read_text().replace("status, header_q}", "status, 24'b0}"))
    runs = simulate(bundle, bundle.suite.succeeding("kp", 2), simulator="icarus").runs
    assert [run.problem for run in runs] == [None, "the result has the tag or the operation of another job"]
