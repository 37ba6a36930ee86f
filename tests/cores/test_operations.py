"""Whole operations and programmable curves, against the affine oracle and NIST's vectors."""

import hashlib
import json
from dataclasses import replace
from itertools import product
from random import Random

import pytest

import curvesmith
import oracle
import published
from curvesmith.bundle import build
from curvesmith.design.vectors import Vector, random_vectors
from curvesmith.errors import InputError
from curvesmith.flows import simulate
from curvesmith.flows.vector_files import read_vectors
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome, interpret
from rig import TOYS, check_rtl, command, every_case, lint, quick_core
from standards import by_the_oracle

ALL = ["kp", "mul_add", "validate", "ecdh", "sign", "verify"]


def toy_jobs(toy, count):
    """On so small a curve, random jobs meet every exception: zeros, equal and opposite points, r = 0."""
    random, size = Random(0), 1 << toy.curve.field_bits
    names = {"mul_add": ["u"], "sign": ["key", "digest"], "verify": ["digest", "r", "s"]}
    jobs = [Vector(0, x, y, operation="validate") for x, y in product(range(size), repeat=2)]
    for operation, _ in product(["mul_add", "ecdh", "sign", "verify"], range(count)):
        operands = {
            name: random.randrange(random.choice([toy.order, size])) for name in names.get(operation, [])
        }
        jobs.append(
            Vector(random.randrange(size), *random.choice(toy.points), operation=operation, operands=operands)
        )
    return jobs + random_vectors(toy.curve, 30, operation="verify")


@pytest.mark.parametrize(
    ("name", "preset", "changes"),
    [
        ("prime", "prime-small", {}),
        pytest.param("cofactor-3", "prime-logic", {"order__word": 2}, marks=pytest.mark.full),
        pytest.param("prime", "prime-fast", {"method": "window", "width": 2}, marks=pytest.mark.full),
    ],
)
@pytest.mark.parametrize("count", [60, pytest.param(300, marks=pytest.mark.full)])
def test_every_operation_on_a_toy_curve(tmp_path, name, preset, changes, count):
    toy = TOYS[name]
    core = quick_core(tmp_path, toy.curve, preset, operations=ALL, **changes)
    bundle, jobs = build(core, tmp_path / "core"), toy_jobs(toy, count)
    lint(bundle.folder, "--timing", "-f", "files.f", f"tb/{core.name}_tb.sv")
    wanted = [by_the_oracle(toy, job) for job in jobs]
    assert {outcome.status for outcome in wanted} >= set(Status) - {4, 5, 7}
    assert [interpret(core.program, job.k, job.x, job.y, job.code, job.operands) for job in jobs] == wanted
    assert [run.outcome for run in check_rtl(core, bundle, jobs).runs] == wanted
    cases = every_case(core.curve, ALL)
    check_rtl(core, bundle, cases)
    check_rtl(core, bundle, cases if count > 60 else cases[::5], "icarus")


@pytest.mark.parametrize(
    ("preset", "curve"),
    [
        ("prime-small", "P-256"),
        pytest.param("prime-fast", "P-384", marks=pytest.mark.full),
        pytest.param("prime-logic", "P-256", marks=pytest.mark.full),
    ],
)
def test_the_model_gives_nists_signatures(tmp_path, preset, curve):
    core = quick_core(tmp_path, curve, preset, operations=["sign", "verify"])

    def numbers(record):
        digest = hashlib.sha256(bytes.fromhex(record["Msg"])).digest()
        return {key: int(text, 16) for key, text in record.items() if key != "Result"}, int.from_bytes(digest)

    case, digest = numbers(published.cavp("SigGen.txt", f"{curve},SHA-256")[0])
    job = Vector(case["k"], 0, 0, operation="sign", operands={"key": case["d"], "digest": digest})
    assert core.run(job).outcome == Outcome(Status.OK, case["R"], case["S"])
    for record in published.cavp("SigVer.rsp", f"{curve},SHA-256")[:5]:
        case, digest = numbers(record)
        operands = {"digest": digest, "r": case["R"], "s": case["S"]}
        status = core.run(
            Vector(0, case["Qx"], case["Qy"], operation="verify", operands=operands)
        ).outcome.status
        assert status == (Status.OK if record["Result"].startswith("P") else Status.BAD_SIGNATURE)


def test_an_operation_that_is_left_out_leaves_nothing(tmp_path):
    def parts(*operations):
        keys = {"operations": list(operations), "order__multiplier": "own"}
        bundle = build(
            quick_core(tmp_path, TOYS["prime"].curve, "prime-small", **keys), tmp_path / operations[-1]
        )
        rtl, ports = "".join(bundle.rtl.values()), [name for name, _, _ in bundle.manifest.ports]
        return ["operand_write_i" in ports, "u_inverter0" in rtl, "u_rom0" in rtl]

    assert parts("kp", "verify") == [True] * 3
    assert parts("kp", "ecdh") == [False] * 3


def test_sim_takes_an_operation_and_its_operands(tmp_path):
    toy = TOYS["prime"]
    build(quick_core(tmp_path, toy.curve, "prime-small", operations=["kp", "mul_add"]), tmp_path / "core")
    line = ["sim", tmp_path / "core", "--op", "mul_add", "-k", 3, "--simulator", "icarus", "--json"]
    (run,) = json.loads(command(*line, "--operand", "u=4").stdout)["runs"]
    assert (int(run["x"], 16), int(run["y"], 16)) == toy.mul(
        7, (toy.curve.generator.x, toy.curve.generator.y)
    )
    assert "no operand 'key'" in command(*line, "--operand", "key=4").stderr
    assert (
        "programmable=true" in command(*line, "--curve", "P-256", "--operand", "u=4", "--point", "0,2").stderr
    )


@pytest.mark.full
def test_one_programmable_core_takes_every_toy_curve(tmp_path):
    wide = curvesmith.Curve.weierstrass(4093, 3902, 3472, generator=(2, 582), order=4027)
    core = quick_core(tmp_path, wide, programmable=True, operations=["kp", "validate"])
    bundle = build(core, tmp_path / "core")
    lint(bundle.folder, "-f", "files.f")
    jobs, wanted = [], []
    for toy in (TOYS[name] for name in ("prime", "a=0", "cofactor-2", "composite", "no-order")):
        for point, k in product(toy.points, [0, 1, 2, 11, 19, 29, 4095]):
            jobs.append(Vector(k, *point, curve=toy.curve))
            wanted.append(
                Outcome(Status.OK, *toy.mul(k, point)) if toy.mul(k, point) else Outcome(Status.INFINITY)
            )
    toy = TOYS["cofactor-2"]
    for point in [*toy.points, (19, 0), (1, 1)]:
        jobs.append(Vector(0, *point, operation="validate", curve=toy.curve))
        wanted.append(by_the_oracle(toy, jobs[-1]))
    assert [interpret(core.program, j.k, j.x, j.y, j.code, j.all_operands(wide)) for j in jobs] == wanted
    assert [run.outcome for run in check_rtl(core, bundle, jobs).runs] == wanted


@pytest.mark.full
def test_one_programmable_core_takes_four_standard_curves(tmp_path):
    bundle = build(quick_core(tmp_path, "P-256", programmable=True), tmp_path / "core")
    jobs = []
    for curve in map(curvesmith.curve, ["P-256", "secp256k1", "brainpoolP256r1", "P-192"]):
        (job,) = random_vectors(curve, 1)
        wanted = oracle.Weierstrass(curve.p, curve.a, curve.b).mul(job.k, (job.x, job.y))
        own = [replace(job, published=wanted)]
        if curve.name.startswith("P-"):
            own += read_vectors(published.path("cavp/KAS_ECC_CDH_PrimitiveTest.txt"), curve)[:2]
        jobs += [replace(each, curve=curve) for each in own]
    assert [run.problem for run in simulate(bundle, jobs).runs] == [None] * 8


@pytest.mark.parametrize(
    ("curve", "preset", "changes", "message"),
    [
        ("edwards25519", None, {"operations": ["verify"]}, "needs a Weierstrass curve.*eddsa_verify"),
        ("P-192", None, {"operations": ["eddsa_sign"]}, "needs a complete Edwards curve"),
        ("K-163", None, {"operations": ["schnorr_verify"]}, "of prime order over a prime field"),
        ("P-192", "tawalbeh", {"operations": ["ecdh"]}, "must be constant-time"),
        ("P-192", None, {"programmable": True, "operations": ["decompress"]}, "needs constants"),
        ("P-192", "prime-fast", {"programmable": True, "multiplier__reduction": "folding"}, "in advance"),
        ("P-256", "p256-soc", {"order__multiplier": "shared"}, "only a Montgomery multiplier"),
        ("P-192", None, {"protection": True, "method": "naf"}, "a constant-time method"),
        ("K-163", None, {"protection": True}, "over a prime field"),
    ],
)
def test_what_cannot_be_built_is_refused(tmp_path, curve, preset, changes, message):
    with pytest.raises(InputError, match=message):
        quick_core(tmp_path, curve, preset, **changes)
