"""A protected core gives the right results, whatever its random bits are."""

from dataclasses import replace
from random import Random

import pytest

import curvesmith
import oracle
from curvesmith import Curve
from curvesmith.bundle import build
from curvesmith.design.vectors import Vector
from curvesmith.methods import Job, program_for
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Interpreter, Outcome
from rig import check_rtl, lint, quick_core

full = pytest.mark.full

PRIME = oracle.Weierstrass(2711, 2701, 2245), Curve.weierstrass, (3, 1754), 2677
EVEN = oracle.Weierstrass(16381, 14125, 10941), Curve.weierstrass, (4143, 12645), 4051
MONTGOMERY = oracle.Montgomery(16381, 70, 1), Curve.montgomery, (11718, 4030), 4079
#: Its subgroup is too small for Hasse's bound to give the cofactor.
SPARSE = oracle.Weierstrass(2**31 - 1, 2**31 - 4, 1), Curve.weierstrass, (1968485903, 438685784), 4903
EDWARDS = oracle.Edwards(32749, 32748, 40), Curve.edwards, (27554, 24899), 4111

SEC_1 = ["kp", "ecdh", "sign", "verify", "mul_add", "validate"]
SCHNORR = ["kg", "decompress", "schnorr_sign", "schnorr_verify"]
EDDSA = ["kp", "kg", "eddsa_sign", "eddsa_verify"]
OPTIONS = {"protocols__low_s": True, "protocols__recovery_id": True}
#: On Curve25519, from Bernstein's page on it.
ORDER_EIGHT = [
    "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
    "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
]

DESIGNS = [
    pytest.param(PRIME, "prime-small", {"operations": SEC_1[:4], "protocols__comb": 16}, id="ECDSA"),
    pytest.param(EDWARDS, "prime-logic", {"operations": ["eddsa_sign"]}, id="EdDSA"),
    pytest.param(MONTGOMERY, "prime-logic", {}, id="Montgomery"),
    pytest.param(PRIME, "prime-logic", {"method": "window", "width": 2}, id="window"),
    *(
        pytest.param(toy, preset, keys, id=name, marks=full)
        for name, toy, preset, keys in [
            ("Schnorr", PRIME, "prime-fast", {"operations": SCHNORR}),
            ("cofactor", EVEN, "prime-small", {"operations": SEC_1, **OPTIONS}),
            ("no comb", PRIME, "prime-logic", {"operations": SEC_1, "protocols__comb": 0}),
            ("programmable", EVEN, "prime-small", {"operations": SEC_1, "programmable": True}),
            ("buffered", PRIME, "prime-small", {"operations": SEC_1[:3], "registers__buffered": True}),
            ("two ports", PRIME, "prime-logic", {"registers__lanes": 2, "registers__write_ports": 2}),
            ("complete ladder", EVEN, "prime-small", {"coordinates": "homogeneous"}),
            ("Edwards ladder", EDWARDS, "prime-small", {}),
            ("Edwards, x-only", EDWARDS, "prime-logic", {"coordinates": "xz"}),
            ("Edwards window", EDWARDS, "prime-small", {"operations": EDDSA, "method": "window"}),
            ("buckets", EDWARDS, "prime-logic", {"method": "buckets", "width": 3}),
            ("even window", EVEN, "prime-small", {"method": "window", "width": 2}),
            ("unknown cofactor", SPARSE, "prime-logic", {"method": "window", "width": 2}),
            ("Montgomery window", MONTGOMERY, "prime-logic", {"method": "window"}),
        ]
    ),
]


def curve_of(toy):
    law, construct, generator, order = toy
    return construct(*vars(law).values(), generator=generator, order=order)


def with_random_bits(job, random):
    """For the model, which takes them as operands."""
    bits = {name: random.choice([0, -1, *[random.getrandbits(512)] * 4]) for name in ("random", "blinder")}
    return replace(job, operands={**job.operands, **bits})


def special_points(curve):
    """The generator, those of small order, one that is the sum of both kinds, and any with x = 0."""
    points = [each for x in range(40) if (each := curve.lift_x(x))]
    small = {curve.order * each for each in points}
    chosen = {curve.generator, *small, *(curve.generator + each for each in list(small)[:2])}
    chosen |= {each for each in points if each.x == 0}
    return sorted((each.x, each.y) for each in chosen if not each.is_infinity)


@pytest.mark.parametrize(("toy", "preset", "keys"), DESIGNS)
def test_the_model_is_right(tmp_path, toy, preset, keys):
    curve, random = curve_of(toy), Random(0)
    core, n = quick_core(tmp_path, curve, preset, protection=True, **keys), curve.order
    for job in core.suite.standard():
        outcome = core.run(with_random_bits(job, random)).outcome
        assert core.suite.is_right(job, outcome), (job, outcome)
    for point in special_points(curve) if "kp" in core.program.entries else ():
        for k in (0, 1, 2, n - 1, n, n + 1, 2**curve.scalar_bits - 1):
            outcome, wanted = (
                core.run(with_random_bits(Vector(k, *point), random)).outcome,
                toy[0].mul(k, point),
            )
            if outcome != Outcome(Status.NOT_IN_SUBGROUP) or curve.point(*point).in_subgroup():
                assert outcome == (Outcome(Status.OK, *wanted) if wanted else Outcome(Status.INFINITY)), (
                    k,
                    point,
                )


@pytest.mark.parametrize("method", ["ladder", "window"])
@pytest.mark.parametrize("toy", [EVEN, MONTGOMERY, EDWARDS], ids=["Weierstrass", "Montgomery", "Edwards"])
def test_only_points_of_small_order_are_refused(toy, method):
    law, curve = toy[0], curve_of(toy)
    program, refused = program_for(Job(curve, method, protected=True), ["kp"]), 0
    for point in special_points(curve):
        outcome = Interpreter(program, 1234, *point, 0, {"random": 12345, "blinder": 67890}).run()
        if law.mul(curve.cofactor, point) == law.mul(0, point) != point:
            assert outcome == Outcome(Status.NOT_IN_SUBGROUP)
            refused += 1
        else:
            assert outcome == Outcome(Status.OK, *law.mul(1234, point))
    assert refused


@full
@pytest.mark.parametrize(("toy", "preset", "keys"), DESIGNS)
def test_the_rtl_is_right(tmp_path, toy, preset, keys):
    core = quick_core(tmp_path, curve_of(toy), preset, protection=True, **keys)
    bundle = build(core, tmp_path / "core")
    lint(bundle.folder, "--timing", "-f", "files.f", f"tb/{core.name}_tb.sv")
    check_rtl(core, bundle, core.suite.standard())


@full
@pytest.mark.parametrize(("curve", "operation"), [("Curve25519", "x25519"), ("Curve448", "x448")])
def test_key_agreement_on_the_curve_and_its_twist(tmp_path, curve, operation):
    core = quick_core(tmp_path, curve, "prime-fast", protection=True, operations=[operation])
    (job,), random, p = core.suite.succeeding(operation, 1), Random(0), core.curve.p
    # 2 or 6 is of the twist; 0, 1 and p − 1 have small orders.
    eighths = [int.from_bytes(bytes.fromhex(each), "little") for each in ORDER_EIGHT if operation == "x25519"]
    jobs = [*core.suite.standard(), *(replace(job, x=u) for u in (*eighths, 0, 1, 2, 6, 9, p - 1, p, p + 2))]
    for each in jobs:
        assert core.suite.is_right(each, core.run(with_random_bits(each, random)).outcome), each
    if operation == "x25519":
        check_rtl(core, build(core, tmp_path / "core"), jobs[-8:-3])


def test_x25519_gives_no_u_of_small_order_to_the_ladder():
    curve = curvesmith.curve("Curve25519")
    program = program_for(Job(curve, "ladder", protected=True), ["x25519"])
    for u in (0, 1, curve.p - 1, *(int.from_bytes(bytes.fromhex(each), "little") for each in ORDER_EIGHT)):
        run = Interpreter(program, 2**200 + 77, u, 0, 1, {"random": 12345, "blinder": 67890})
        assert run.run() == Outcome(Status.OK, 0, 0)
        assert all(value for each, value in run._variables.items() if each.name.startswith(("R0.", "R1.")))


class Upset(Interpreter):
    """Adds 1 to a variable, after the last but one run of a block."""

    def __init__(self, program, job, block, variable):
        super().__init__(program, job.k, job.x, job.y, 1, {"random": 12345, "blinder": 67890})
        self.place, self.variable = block, variable
        self.left = max(1, sum(runs for each, runs in program.blocks.items() if each.name == block) - 1)

    def _block(self, block):
        super()._block(block)
        self.left -= block.name == self.place
        if block.name == self.place and self.left == 0:
            (found,) = (each for each in self._variables if each.name == self.variable)
            self._variables[found] += 1


@pytest.mark.parametrize(
    ("block", "variable"),
    [
        ("u", "x"),
        ("u", "cubic at u"),
        ("ladder step", "S0.X"),
        ("ladder step", "S1.Z"),
        ("abscissa", "shared u"),
    ],
)
def test_a_fault_that_moves_x25519_to_the_twist_is_reported(block, variable):
    """4 is on the curve, and 5 on its twist. Half of all other wrong values are too."""
    curve = curvesmith.curve("Curve25519")
    program, job = program_for(Job(curve, "ladder", protected=True), ["x25519"]), Vector(2**200 + 77, 4, 0)
    assert curve.lift_x(4) and not curve.lift_x(5)
    assert Upset(program, job, "no such block", variable).run().status is Status.OK
    assert Upset(program, job, block, variable).run() == Outcome(Status.FAULT)


@full
def test_a_mask_that_the_order_divides_still_signs(tmp_path):
    """With a cofactor, the pool's number can be n itself."""
    core = quick_core(tmp_path, curve_of(EVEN), "prime-small", protection=True, operations=["sign"])
    (job,) = core.suite.succeeding("sign", 1)
    outcome = core.run(replace(job, operands={**job.operands, "random": core.curve.order})).outcome
    assert outcome.status is Status.OK and core.suite.is_right(job, outcome)
