"""The library against the affine oracle, on curves that the checker does not use."""

import json
import math
import re
from itertools import product
from random import Random

import pytest

import published
from curvesmith.errors import InputError
from curvesmith.field import BinaryField, PrimeField
from curvesmith.formulas import (
    Case,
    coordinate_names,
    coordinates,
    equation,
    ladder,
    library,
    load,
    negate,
    parse,
)
from oracle import BinaryEdwards, BinaryWeierstrass, Edwards, Montgomery, Weierstrass

CHORD = {Case.EQUAL, Case.NEUTRAL_INPUT}
# Products count those by a and 3b, which Tawalbeh's twelve for a homogeneous doubling leave out.
# The shallow RCB forms have one more than the published ones.
FORMULAS = {
    "homogeneous/rcb-addition": (18, {Case.ORDER_TWO}),
    "homogeneous/tawalbeh-addition": (15, CHORD),
    "homogeneous/rcb-doubling": (17, set()),
    "homogeneous/tawalbeh-doubling": (13, {Case.NEUTRAL_INPUT}),
    "jacobian/tawalbeh-addition": (16, CHORD),
    "jacobian/tawalbeh-doubling": (10, set()),
    "modified-jacobian/cmo-addition": (19, CHORD),
    "modified-jacobian/cmo-doubling-expanded": (10, set()),
    "modified-jacobian/cmo-doubling": (8, set()),
    "extended/hwcd-addition-minus-one": (9, set()),
    "extended/hwcd-addition": (11, set()),
    "extended/hwcd-doubling": (9, set()),
    "homogeneous/bbjlp-addition": (13, set()),
    "homogeneous/bbjlp-doubling": (8, set()),
    "lopez-dahab/al-daoud-addition": (9, CHORD),
    "lopez-dahab/ht-addition": (13, CHORD),
    "lopez-dahab/ld-doubling": (5, set()),
    "homogeneous/blrf-addition": (25, set()),
    "homogeneous/blrf-doubling": (5, set()),
}
SYSTEMS = {
    "weierstrass": ["homogeneous", "jacobian", "modified-jacobian"],
    "edwards": ["extended", "homogeneous"],
    "montgomery": [],
    "binary-weierstrass": ["lopez-dahab"],
    "binary-edwards": ["homogeneous"],
}
LADDERS = {"weierstrass": ["co-z"], "montgomery": ["xz"], "binary-weierstrass": ["xz"]}
TOYS = {
    "weierstrass": [
        Weierstrass(23, 1, 1),
        Weierstrass(19, 2, 3),
        Weierstrass(31, 0, 7),
        Weierstrass(29, 26, 4),
    ],
    "edwards": [Edwards(23, 1, 5), Edwards(29, 28, 2), Edwards(31, 7, 3)],
    "montgomery": [Montgomery(23, 3, 2), Montgomery(23, 4, 1), Montgomery(19, 0, 5)],
    "binary-weierstrass": [
        BinaryWeierstrass(0b101001, 0, 9),
        BinaryWeierstrass(0b101001, 1, 1),
        BinaryWeierstrass(0b11001, 6, 11),
    ],
    "binary-edwards": [BinaryEdwards(0b101001, 3, 1), BinaryEdwards(0b1011, 5, 5)],
}
P256, P25519, F163 = 2**256 - 2**224 + 2**192 + 2**96 - 1, 2**255 - 19, 2**163 + 0b11001001
K163 = 0x2FE13C0537BBC11ACAA07D793DE4E6D5E5C94EEE8, 0x289070FB05D38FF58321F2E800536D538CCDAA3D9
ED25519 = (
    0x216936D3CD6E53FEC0A4E231FDD6DC5C692CC7609525A7B2C9562D608F25D51A,
    4 * pow(5, -1, P25519) % P25519,
)
#: A large curve of each shape, and a point on it. Those with no name were solved for one parameter.
LARGE = {
    "weierstrass": (Weierstrass(P256, 2**200, (7**2 - 5**3 - 5 * 2**200) % P256), (5, 7)),
    "edwards": (Edwards(P25519, P25519 - 1, -121665 * pow(121666, -1, P25519) % P25519), ED25519),
    "montgomery": (Montgomery(P256, 2**200, 5**3 + 5**2 * 2**200 + 5), (5, 1)),
    "binary-weierstrass": (BinaryWeierstrass(F163, 1, 1), K163),
    "binary-edwards": (BinaryEdwards(F163, 2**100 + 1, 1), (2**100, 1)),
}


def setting(curve):
    values = dict(vars(curve))
    field = PrimeField(values.pop("p")) if "p" in values else BinaryField(values.pop("polynomial"))
    return field, {name: field.element(value) for name, value in values.items()}


def constants(curve):
    return {name: int(value) for name, value in setting(curve)[1].items()}


def group(curve):
    return [*curve.points(), *[None] * (curve.neutral is None)]


def project(curve, system, point, z):
    def times(*factors):
        return curve.times(*factors) if hasattr(curve, "polynomial") else math.prod(factors)

    x, y, one = (
        (*point, 1) if point else {"homogeneous": (0, 1, 0), "lopez-dahab": (1, 0, 0)}.get(system, (1, 1, 0))
    )
    u, v = {"jacobian": (2, 3), "modified-jacobian": (2, 3), "lopez-dahab": (1, 2)}.get(system, (1, 1))
    values = [times(x, *[z] * u), times(y, *[z] * v), one * z]
    if system == "modified-jacobian":
        values.append(curve.a * values[2] ** 4)
    if system == "extended":
        values.append(x * y * z)
    return tuple(map(setting(curve)[0].element, values))


def stands_for(curve, system, output, point):
    z = int(output[2])
    if point is None:
        return z == 0 and any(output)
    return z != 0 and output == project(curve, system, point, z)


def classes(curve, operands):
    first, second = operands[0], operands[-1]
    difference = curve.add(first, curve.neg(second)) if len(operands) == 2 else first
    tests = {
        Case.EQUAL: len(operands) == 2 and first == second,
        Case.NEUTRAL_INPUT: curve.neutral in operands,
        Case.ORDER_TWO: difference != curve.neutral and difference == curve.neg(difference),
    }
    return {case for case, holds in tests.items() if holds}


def test_the_listing_is_whole():
    for shape, systems in SYSTEMS.items():
        assert coordinate_names(shape) == systems + LADDERS.get(shape, [])
    listed = [
        formula
        for shape in SYSTEMS
        for system, operation in product(coordinate_names(shape), ["addition", "doubling"])
        for formula in library(shape, system, operation)
    ]
    assert listed == [load(name) for name in FORMULAS]
    assert library("weierstrass", "projective", "doubling") == listed[2:4]
    assert {formula.usable for formula in listed} == {None}


@pytest.mark.parametrize("name", FORMULAS)
def test_formula_is_right_outside_its_exceptions_and_zero_on_them(name):
    formula, random = load(name), Random(1)
    system, arity = formula.coordinates.name, 2 if formula.operation == "addition" else 1
    large, base = LARGE[formula.shape]
    toys = [toy for toy in TOYS[formula.shape] if formula.fits(setting(toy)[0], constants(toy))]
    assert len(toys) == (1 if formula.name.endswith("minus-one") else len(TOYS[formula.shape]))
    samples = [large.mul(k, base) for k in (0, *random.sample(range(1000), 3))]
    for curve, points in [*((toy, group(toy)) for toy in toys), (large, samples)]:
        field, parameters = setting(curve)
        for operands in product(points, repeat=arity):
            if any(operands[number - 1] is None for number in formula.affine_inputs):
                continue
            inputs = [
                project(
                    curve, system, point, 1 if i in formula.affine_inputs else random.randrange(1, field.size)
                )
                for i, point in enumerate(operands, 1)
            ]
            output = formula.apply(field, parameters, *inputs)
            if classes(curve, operands) & formula.exceptions:
                assert not any(output)
            else:
                assert stands_for(curve, system, output, curve.add(operands[0], operands[-1]))


@pytest.mark.parametrize("name", FORMULAS)
def test_the_checker_finds_the_exceptions_unaided(name):
    products, exceptions = FORMULAS[name]
    for formula in load(name), parse(re.sub(r"(?m)^except .*", "", load(name).text), name):
        assert formula.products == products
        assert formula.exceptions == formula.fails_to_zero == exceptions
        assert formula.keeps_infinity == (
            name != "homogeneous/rcb-addition" and "edwards" not in formula.shape
        )


@pytest.mark.parametrize("name", list(FORMULAS)[:8])
def test_worked_example(name):
    curve, formula = Weierstrass(23, 1, 1), load(name)
    operands, expected = (
        ([(3, 10), (9, 7)], (17, 20)) if formula.operation == "addition" else ([(3, 10)], (7, 12))
    )
    output = formula.apply(
        *setting(curve), *(project(curve, formula.coordinates.name, p, 2) for p in operands)
    )
    assert tuple(map(int, formula.coordinates.affine(*setting(curve), output))) == expected


@pytest.mark.parametrize(("shape", "name"), [(s, name) for s, names in SYSTEMS.items() for name in names])
def test_coordinates(shape, name):
    curve, system = TOYS[shape][-1], coordinates(shape, name)
    field, parameters = setting(curve)
    assert system.variables[system.denominator] == "Z"
    assert system.has_infinity == (curve.neutral is None)
    assert system.neutral(field, parameters) == project(curve, name, curve.neutral, 1)
    for point in curve.points():
        affine, scaled = tuple(map(field.element, point)), project(curve, name, point, 7)
        assert system.lift(field, parameters, *affine) == project(curve, name, point, 1)
        assert system.negate(field, parameters, scaled) == project(curve, name, curve.neg(point), 7)
        assert system.affine(field, parameters, scaled) == affine


@pytest.mark.parametrize("shape", TOYS)
def test_equation_and_negation(shape):
    for curve in TOYS[shape]:
        (field, parameters), points = setting(curve), curve.points()
        for pair in product(range(field.size), repeat=2):
            x, y = map(field.element, pair)
            left, right = equation(shape, field, parameters, x, y)
            assert (left == right) == (pair in points)
            assert tuple(map(int, negate(shape, field, x, y))) == curve.neg(pair)
    curve, point = LARGE[shape]
    field, parameters = setting(curve)
    assert len(set(equation(shape, field, parameters, *map(field.element, point)))) == 1


def test_equation_with_the_efds_parameter_c():
    field, curve = PrimeField(23), Edwards(23, 1, 5 * 3**4 % 23)
    sides = {
        (x, y): equation("scaled-edwards", field, {"c": field(3), "d": field(5)}, field(3 * x), field(3 * y))
        for x, y in product(range(23), repeat=2)
    }
    assert [pair for pair, (left, right) in sides.items() if left == right] == curve.points()


def climb(rungs, curve, bits, point):
    """The state after the bits. `point` may be x alone."""
    field, parameters = setting(curve)
    base = list(map(field.element, point))
    state = rungs.start(field, parameters, *base)
    partner = dict(rungs.swaps) | {second: first for first, second in rungs.swaps}
    for bit in bits:
        rename = partner if bit == "0" else {}
        before = {rename.get(name, name): value for name, value in state.items() if name in rungs.inputs}
        after = rungs.step(field, parameters, before, *base)
        state = {rename.get(name, name): value for name, value in after.items()}
    return state


def ending(rungs, curve, state, point):
    field, parameters = setting(curve)
    result = rungs.end(field, parameters, constants(curve), field, state, *map(field.element, point))
    return tuple(map(int, result))


def multiple(curve, scalar, point):
    co_z = ladder("weierstrass", "co-z")
    return ending(co_z, curve, climb(co_z, curve, f"{scalar:b}"[1:], point), point)


@pytest.mark.parametrize(
    ("curve", "n"), [(Weierstrass(17, 2, 2), 19), (Weierstrass(43, 0, 7), 31), (Weierstrass(23, 1, 4), 29)]
)
def test_ladder_on_every_point_and_padded_scalar(curve, n):
    assert len(curve.points()) + 1 == n
    padding = n if 3 * n < 2 ** (n.bit_length() + 1) else 3 * n
    for point, j in product(curve.points(), range(1, n // 2 + 1)):
        assert multiple(curve, padding + j, point) == curve.mul(j, point)


def test_ladder_on_a_large_curve():
    scalar, (curve, point) = Random(2).getrandbits(256), LARGE["weierstrass"]
    assert multiple(curve, scalar, point) == curve.mul(scalar, point)


@pytest.mark.parametrize(("curve", "n"), [(Weierstrass(31, 0, 5), 13), (Weierstrass(37, 1, 7), 11)])
def test_ladder_subgroup_test(curve, n):
    assert len(curve.points()) + 1 in (3 * n, 4 * n)
    co_z = ladder("weierstrass", "co-z")
    for point in curve.points():
        zero, nonzero = co_z.subgroup(*setting(curve), climb(co_z, curve, f"{n // 2:b}"[1:], point))
        assert (not any(zero) and all(nonzero)) == (curve.mul(n, point) is None)


@pytest.mark.parametrize("shape", ["montgomery", "binary-weierstrass"])
def test_unpadded_ladder_on_every_point_and_scalar(shape):
    xz, (large, base) = ladder(shape, "xz"), LARGE[shape]
    cases = [
        (toy, *case) for toy in TOYS[shape] for case in product(toy.points(), range(len(group(toy)) + 2))
    ]
    for curve, point, scalar in [*cases, (large, base, Random(2).getrandbits(160))]:
        field, parameters = setting(curve)
        state, expected = climb(xz, curve, f"{scalar:06b}", point[:1]), curve.mul(scalar, point)
        neutral, opposite, order_two = xz.special(field, parameters, state, *map(field.element, point))
        assert (not order_two) == (point == curve.neg(point))
        if order_two:
            assert (not neutral, not opposite) == (expected is None, expected == curve.neg(point))
            assert not neutral or int(xz.abscissa(field, parameters, state)) == expected[0]
            assert not neutral or not opposite or ending(xz, curve, state, point) == expected


def test_abscissa_gives_the_vectors_of_rfc_7748():
    """The second X25519 vector is on the twist."""
    xz = ladder("montgomery", "xz")
    functions = {
        "X25519": (Montgomery(P25519, 486662, 1), 255, 8),
        "X448": (Montgomery(2**448 - 2**224 - 1, 156326, 1), 448, 4),
    }
    vectors = json.loads(published.path("rfc/rfc7748.json").read_text())["single"]
    assert len(vectors) == 4
    for vector in vectors:
        curve, bits, cofactor = functions[vector["function"]]
        k, u, output = (
            int.from_bytes(bytes.fromhex(vector[key]), "little") % 2**bits
            for key in ("scalar", "u", "output")
        )
        state = climb(xz, curve, f"{k & -cofactor | 1 << bits - 1:b}", [u])
        assert int(xz.abscissa(*setting(curve), state)) == output


def test_each_kind_of_ladder_refuses_the_parts_of_the_other():
    co_z, xz, (field, parameters) = load("co-z"), ladder("montgomery", "xz"), setting(Montgomery(23, 3, 2))
    assert (co_z.padded, xz.padded) == (True, False)
    with pytest.raises(InputError, match="the co-z ladder has no abscissa"):
        co_z.abscissa(field, parameters, {})
    with pytest.raises(InputError, match="the co-z ladder has no special cases"):
        co_z.special(field, parameters, {}, field(1), field(1))
    with pytest.raises(InputError, match="the xz ladder has no subgroup test"):
        xz.subgroup(field, parameters, {})
