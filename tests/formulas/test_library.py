"""The library against the affine oracle, on curves that the checker does not use."""

import re
from itertools import product
from random import Random

import pytest

from curvesmith.field import PrimeField
from curvesmith.formulas import Case, coordinate_names, coordinates, ladder, library, load, parse
from oracle import Weierstrass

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
    "modified-jacobian/cmo-doubling": (8, set()),
}
SYSTEMS = ["homogeneous", "jacobian", "modified-jacobian"]
TOYS = [Weierstrass(23, 1, 1), Weierstrass(19, 2, 3), Weierstrass(31, 0, 7), Weierstrass(29, 26, 4)]
# The curve through (5, 7) with a = 2^200 over the field of P-256.
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
LARGE = Weierstrass(P256, 2**200, (7**2 - 5**3 - 5 * 2**200) % P256)


def setting(curve):
    field = PrimeField(curve.p)
    return field, {"a": field(curve.a), "b": field(curve.b)}


def project(curve, system, point, z):
    if system == "homogeneous":
        values = (0, z, 0) if point is None else (point[0] * z, point[1] * z, z)
    else:
        values = (z**2, z**3, 0) if point is None else (point[0] * z**2, point[1] * z**3, z)
    if system == "modified-jacobian":
        values += (curve.a * values[2] ** 4,)
    return tuple(map(PrimeField(curve.p), values))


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
        Case.NEUTRAL_INPUT: None in operands,
        Case.ORDER_TWO: difference is not None and difference[1] == 0,
    }
    return {case for case, holds in tests.items() if holds}


def test_the_listing_is_whole():
    assert coordinate_names("weierstrass") == [*SYSTEMS, "co-z"]
    listed = [
        formula
        for system, operation in product(coordinate_names("weierstrass"), ["addition", "doubling"])
        for formula in library("weierstrass", system, operation)
    ]
    assert listed == [load(name) for name in FORMULAS]
    assert library("weierstrass", "projective", "doubling") == listed[2:4]


@pytest.mark.parametrize("name", FORMULAS)
def test_formula_is_right_outside_its_exceptions_and_zero_on_them(name):
    formula, random = load(name), Random(1)
    system, arity = formula.coordinates.name, 2 if formula.operation == "addition" else 1
    large = [LARGE.mul(random.getrandbits(64), (5, 7)) for _ in range(3)]
    for curve, points in [*((toy, toy.points()) for toy in TOYS), (LARGE, large)]:
        for operands in product([None, *points], repeat=arity):
            inputs = [project(curve, system, point, random.randrange(1, curve.p)) for point in operands]
            output = formula.apply(*setting(curve), *inputs)
            if classes(curve, operands) & formula.exceptions:
                assert not any(output)
            else:
                assert stands_for(curve, system, output, curve.add(operands[0], operands[-1]))


@pytest.mark.parametrize("name", FORMULAS)
def test_the_checker_finds_the_exceptions_unaided(name):
    products, exceptions = FORMULAS[name]
    for formula in load(name), parse(re.sub(r"(?m)^except .*", "", load(name).text), name):
        assert (formula.products, formula.exceptions, formula.fails_to_zero) == (
            products,
            exceptions,
            exceptions,
        )
        assert formula.keeps_infinity == (name != "homogeneous/rcb-addition")


@pytest.mark.parametrize("name", FORMULAS)
def test_worked_example(name):
    curve, formula = Weierstrass(23, 1, 1), load(name)
    operands, expected = (
        ([(3, 10), (9, 7)], (17, 20)) if formula.operation == "addition" else ([(3, 10)], (7, 12))
    )
    output = formula.apply(
        *setting(curve), *(project(curve, formula.coordinates.name, p, 2) for p in operands)
    )
    assert tuple(map(int, formula.coordinates.affine(*setting(curve), output))) == expected


@pytest.mark.parametrize("name", SYSTEMS)
def test_coordinates(name):
    curve, system = Weierstrass(23, 5, 4), coordinates("weierstrass", name)
    field, parameters = setting(curve)
    assert system.variables[system.denominator] == "Z"
    assert system.neutral(field, parameters) == project(curve, name, None, 1)
    for point in curve.points():
        assert system.lift(field, parameters, *map(field, point)) == project(curve, name, point, 1)
        scaled = project(curve, name, point, 7)
        assert system.negate(field, parameters, scaled) == project(curve, name, curve.neg(point), 7)
        assert system.affine(field, parameters, scaled) == tuple(map(field, point))


def climb(curve, scalar, point):
    co_z, (field, parameters) = ladder("weierstrass", "co-z"), setting(curve)
    x, y = map(field, point)
    state = co_z.start(field, parameters, x, y)
    partner = dict(co_z.swaps) | {second: first for first, second in co_z.swaps}
    for bit in f"{scalar:b}"[1:]:
        rename = partner if bit == "0" else {}
        before = {rename.get(name, name): value for name, value in state.items() if name != "S"}
        state = {
            rename.get(name, name): value
            for name, value in co_z.step(field, parameters, before, x, y).items()
        }
    return state


def multiple(curve, scalar, point):
    field, parameters = setting(curve)
    state, constants = climb(curve, scalar, point), {"a": curve.a, "b": curve.b}
    result = ladder("weierstrass", "co-z").end(field, parameters, constants, field, state, *map(field, point))
    return tuple(map(int, result))


@pytest.mark.parametrize(
    ("curve", "n"), [(Weierstrass(17, 2, 2), 19), (Weierstrass(43, 0, 7), 31), (Weierstrass(23, 1, 4), 29)]
)
def test_ladder_on_every_point_and_padded_scalar(curve, n):
    assert len(curve.points()) + 1 == n
    padding = n if 3 * n < 2 ** (n.bit_length() + 1) else 3 * n
    for point, j in product(curve.points(), range(1, n // 2 + 1)):
        assert multiple(curve, padding + j, point) == curve.mul(j, point)


def test_ladder_on_a_large_curve():
    scalar = Random(2).getrandbits(256)
    assert multiple(LARGE, scalar, (5, 7)) == LARGE.mul(scalar, (5, 7))


@pytest.mark.parametrize(("curve", "n"), [(Weierstrass(31, 0, 5), 13), (Weierstrass(37, 1, 7), 11)])
def test_ladder_subgroup_test(curve, n):
    assert len(curve.points()) + 1 in (3 * n, 4 * n)
    for point in curve.points():
        zero, nonzero = ladder("weierstrass", "co-z").subgroup(*setting(curve), climb(curve, n // 2, point))
        assert (not any(zero) and all(nonzero)) == (curve.mul(n, point) is None)
