"""Projective points, combs, sliding windows, GLV, addition chains and long integers."""

from random import Random

import pytest

import curvesmith
import oracle
from curvesmith.bundle import build
from curvesmith.design import load_design
from curvesmith.design.core import program_of
from curvesmith.errors import CheckError, InputError
from curvesmith.language.comb import best_shape
from curvesmith.language.endomorphism import endomorphism
from curvesmith.language.vartime import _plan
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome, interpret
from language.own import HEADER, job, own_core, results
from rig import GLV_TOY, TOYS, Toy, check_rtl

full = pytest.mark.full


def program(folder, source, curve):
    (folder / "own.py").write_text(HEADER + source)
    if not isinstance(curve, str):
        (folder / "toy.toml").write_text(curve.to_toml())
        curve = folder / "toy.toml"
    return program_of(load_design(None, {"curve": curve, "operations": [f"{folder}/own.py:own"]}))


def shown(point):
    return Outcome(Status.OK, *point) if point else Outcome(Status.INFINITY)


SLIDING = "def own(k: Fn, x: Fp, y: Fp) -> Point:\n return multiply_vartime(k, Point(x, y)).affine()"


@pytest.mark.parametrize(
    ("law", "n", "width", "has_glv"),
    [
        (oracle.Weierstrass(7, 4, 6), 11, 2, False),
        (oracle.Weierstrass(17, 14, 3), 23, 3, False),
        (oracle.Weierstrass(43, 40, 10), 37, 4, False),
        (oracle.Weierstrass(61, 0, 2), 61, 4, False),
        (oracle.Weierstrass(211, 0, 2), 199, 2, True),
        (oracle.Edwards(127, 1, 20), 37, 4, False),
        pytest.param(oracle.Weierstrass(967, 0, 6), 1009, 3, True, marks=full),
        pytest.param(oracle.Weierstrass(4093, 3902, 3472), 4027, 4, False, marks=full),
        pytest.param(oracle.Weierstrass(4003, 0, 2), 4111, 4, True, marks=full),
    ],
)
def test_sliding_windows_meet_no_exception_on_any_scalar(tmp_path, law, n, width, has_glv):
    """Whether an addition is exceptional depends on the scalar alone, as every point has the same order."""
    p = law.p
    if isinstance(law, oracle.Edwards):
        curve = Toy(law, n).curve
    else:
        g = next((x, y) for x in range(p) for y in range(p) if (x**3 + law.a * x + law.b - y * y) % p == 0)
        curve = Toy(law).construct(generator=g, order=n)
    assert (_plan(curve).width, _plan(curve).glv is not None) == (width, has_glv)
    own, g = program(tmp_path, SLIDING, curve), (curve.generator.x, curve.generator.y)
    for k in range(n):
        assert interpret(own, k, *g, 16) == shown(law.mul(k, g)), k


@pytest.mark.parametrize(
    "name", ["secp256k1", pytest.param("P-256", marks=full), pytest.param("P-521", marks=full)]
)
def test_hazardous_scalars_at_full_size(tmp_path, name):
    curve = curvesmith.curve(name)
    law, n, g = oracle.Weierstrass(curve.p, curve.a, curve.b), curve.order, curve.generator
    by_comb = "def own(k: Fn, x: Fp, y: Fp) -> Point:\n return comb(k, curve().generator).affine()"
    top = 1 << n.bit_length() - 1
    scalars = [0, 1, n - 2, n // 2, n // 3, top - 1] + [n - 1, n - 6, n // 2 + 1, top // 3] * (name[0] == "P")
    for own in (program(tmp_path, source, name) for source in (SLIDING, by_comb)):
        assert [interpret(own, k, g.x, g.y, 16) for k in scalars] == [
            shown(law.mul(k, (g.x, g.y))) for k in scalars
        ]


FIXED = """from curvesmith.language.windows import mul_add
def own(k: Fn, x: Fp, y: Fp, u: Fn) -> Point:
    return mul_add(u, curve().generator, k, Point(x, y), {points}).affine()
"""


@pytest.mark.parametrize(("points", "shares_doublings"), [(4, False), pytest.param(2048, True, marks=full)])
def test_fixed_windows_with_glv_on_every_scalar(tmp_path, points, shares_doublings):
    """The comb's scalar is in turn random, zero, and such that the two terms cancel or are equal."""
    toy, n, random = GLV_TOY, GLV_TOY.order, Random(0)
    g = toy.curve.generator.x, toy.curve.generator.y
    own = program(tmp_path, FIXED.format(points=points), toy.curve)
    assert own.interface.signatures["own"].fixed_time
    assert shares_doublings != any(block.name.startswith("fixed_base") for block in own.blocks)
    for k in range(n):
        u = (random.randrange(n), 0, -5 * k % n, 5 * k % n)[k % 4]
        assert interpret(own, k, *toy.mul(5, g), 16, {"u": u}) == shown(toy.mul(u + 5 * k, g)), k


def test_fixed_windows_with_glv_at_full_size(tmp_path):
    curve = curvesmith.curve("secp256k1")
    law, n, g = oracle.Weierstrass(curve.p, 0, 7), curve.order, (curve.generator.x, curve.generator.y)
    own, glv = program(tmp_path, FIXED.format(points=128), "secp256k1"), endomorphism(curve)
    assert not any(block.name.startswith("fixed_base") for block in own.blocks)
    # The halves are largest at the corners of the lattice's cell.
    first, second = ((a // 2 + b // 2 * glv.eigenvalue) for a, b in glv.basis)
    corners = [(each * first + other * second) % n for each in (1, -1) for other in (1, -1)]
    for k, u in [(0, n - 1), (1, n - 1), *((each, Random(each).randrange(n)) for each in corners)]:
        assert interpret(own, k, *g, 16, {"u": u}) == shown(law.mul((k + u) % n, g)), k


@pytest.mark.parametrize("points", [1, 2, 3, 8, 16])
def test_a_comb_of_any_size_on_another_base(tmp_path, points):
    toy = TOYS["prime"]
    source = f"def own(k: Secret[Fn]) -> Point:\n return comb(k, 7 * curve().generator, {points}).affine()"
    own, g = program(tmp_path, source, toy.curve), (toy.curve.generator.x, toy.curve.generator.y)
    assert own.interface.signatures["own"].fixed_time and best_shape(5, points).points <= points
    assert [interpret(own, k, 0, 0, 16) for k in range(29)] == [shown(toy.mul(7 * k, g)) for k in range(29)]


@pytest.mark.parametrize(
    ("name", "system"),
    [("prime", ""), ("prime", "'jacobian'"), ("twisted", ""), ("koblitz-0", "'lopez-dahab'")],
)
def test_projective_points_follow_the_librarys_formulas(tmp_path, name, system):
    toy = TOYS[name]
    source = f"""def own(x: Fp, y: Fp) -> Point:
        point = coordinates({system})(Point(x, y))
        return (point.double().double() - point).affine()"""
    own = program(tmp_path, source, toy.curve)
    points = [point for point in toy.points if name == "twisted" or toy.order_of(point) > 5]
    assert [interpret(own, 0, *point, 16) for point in points] == [shown(toy.mul(3, each)) for each in points]


def test_powers_by_chains_and_by_bits(tmp_path):
    p, random = 2**255 - 19, Random(0)
    exponents = [
        1 << 11,
        2**40 - 1,
        p - 2,
        0b1011110000111011 << 9,
        2**300 + 5,
        random.getrandbits(200),
        -(2**30),
    ]
    for exponent in exponents:
        source = f"def own(x: Fp, y: Fp) -> tuple[Fp, Fp]:\n return powers([x, y], {exponent})"
        outcome = interpret(program(tmp_path, source, "edwards25519"), 0, 3, 5, 16)
        assert outcome.results(2) == (pow(3, exponent, p), pow(5, exponent, p))


def test_a_long_integer_and_the_bits_past_an_integers_end(tmp_path):
    """Positions 7 + 3 of an 8-bit field would wrap round to 2 in an index of three bits."""
    source = """
    def own(m: LongInteger[20], x: Integer) -> tuple[Fp, Flag, Flag, Flag, Fp]:
        top = Variable(Fp(0))
        for i in loop(range(7, 8)):
            top.value = Array([Fp(each) for each in range(16)])[x.window(i, 4)]
        return m.residue(Fp), m < 0x5_0607, m == 0x5_0607, m.bit(17), top.value
    """
    core = own_core(tmp_path, source, Toy(oracle.Weierstrass(211, 0, 2)).curve)
    numbers = [0, 0x5_0606, 0x5_0607, 0x5_0608, 0x4_FFFF, 0x5_0700, 0xF_FFFF]
    for m in numbers:
        assert results(core, 5, m=m, x=0x87) == (m % 211, m < 0x5_0607, m == 0x5_0607, m >> 17 & 1, 1)
    assert results(core, 5, m2=16) is Status.OUT_OF_RANGE
    jobs = [job(m=m, x=0x87) for m in numbers[-2:]]
    check_rtl(core, build(core, tmp_path / "core"), jobs, "icarus")


def test_the_interpreter_holds_a_branch_to_its_total(tmp_path):
    source = """def own(x: Integer) -> None:
        count = Variable(Fp(0))
        for i in loop(5):
            with when(x.bit(i), in_all=2):
                count.value += 1
        report(Status.FAULT, count.value == 9)"""
    own = program(tmp_path, source, TOYS["prime"].curve)
    assert interpret(own, 0, 0b10001, 0, 16) == Outcome(Status.OK)
    with pytest.raises(CheckError, match="line 5: this runs more than the 2 times"):
        interpret(own, 0, 0b10101, 0, 16)


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("prime", "comb(Integer(k), curve().generator)", "a comb takes an Fn"),
        ("prime", "comb(k, curve().neutral)", "not its neutral element"),
        ("prime", "comb(k, curve().generator, 0)", "a positive Python integer"),
        ("koblitz-0", "comb(k, curve().generator)", "a comb needs a Weierstrass curve over a prime"),
        ("order-7", "multiply_vartime(k, generator())", "a prime order above 8"),
        ("prime", "coordinates('jacobean')", "jacobian"),
        ("prime", "coordinates()(generator()) + coordinates('jacobian')(generator())", "needs a Point or"),
        ("prime", "coordinates().neutral() == coordinates().neutral()", "many projective forms"),
        ("prime", "coordinates().of(Fp(1))", "has X, Y, Z"),
    ],
)
def test_a_mistake(tmp_path, name, body, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        program(tmp_path, f"def own(k: Fn) -> None:\n {body}", TOYS[name].curve)


def test_sliding_windows_refuse_a_secret_scalar(tmp_path):
    with pytest.raises(CheckError, match="depends on the secret input 'k'"):
        own_core(tmp_path, SLIDING.replace("k: Fn", "k: Secret[Fn]"))
