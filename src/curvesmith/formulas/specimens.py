"""The curves that formulas are tried on: toy ones with chosen traits, and a large one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import product
from random import Random

from curvesmith.errors import InputError
from curvesmith.field import BinaryField, Element, Field, PrimeField
from curvesmith.formulas.assumptions import Assumptions
from curvesmith.formulas.expressions import run
from curvesmith.formulas.shapes import (
    BinaryEdwards,
    BinaryWeierstrass,
    Cubic,
    Curve,
    Edwards,
    Montgomery,
    Point,
    ScaledEdwards,
    Shape,
    Weierstrass,
)

# From 11 up, so that no small multiplier in a formula vanishes.
_TOY_PRIME = tuple(map(PrimeField, (11, 13, 17, 19, 23, 29, 31)))
_TOY_BINARY = tuple(map(BinaryField, (0b10011, 0b100101)))
# A false polynomial identity of degree d holds at a random point with probability about d/size.
# −1 is a square modulo the first prime, as a complete Edwards curve with a = −1 needs, and not the second.
_LARGE_PRIME = (PrimeField(2**127 + 29), PrimeField(2**127 - 1))
_LARGE_BINARY = (BinaryField(2**127 + 0b11),)
_ATTEMPTS = 64

Trait = Callable[[Curve], bool]


def has_zero_x(curve: Curve) -> bool:
    """A point with x = 0 that is not also of order two."""
    return len(curve.points_at(curve.field(0))) == 2


def is_special(curve: Curve) -> bool:
    """A parameter is zero, as on secp256k1."""
    return not all(curve.parameters.values())


def _has_three_of_order_two(curve: Curve) -> bool:
    points = curve.points
    return len(points) > 8 and sum(point == curve.negate(point) for point in filter(None, points)) == 3


def _of_order(*orders: int, special: bool = False) -> Trait:
    return lambda curve: is_special(curve) == special and len(curve.points) in orders


_WEIERSTRASS: tuple[Trait, ...] = (
    lambda curve: not is_special(curve) and has_zero_x(curve) and len(curve.points) in (11, 13, 15),
    lambda curve: not is_special(curve) and has_zero_x(curve) and len(curve.points) == 12,
    # With a = 0, only a field with cube roots of unity has distinct points with the same y.
    lambda curve: is_special(curve) and curve.field.size % 3 == 1 and len(curve.points) in (9, 16),
    _of_order(12, special=True),
)
# Every curve of the other shapes has a point with x = 0 and one of order two.
_TORSION = (_of_order(12), _of_order(16))
_TWICE_ODD = _of_order(10, 14, 18, 22)
_ZERO_PARAMETER = _of_order(12, 16, 20, 24, special=True)
_TRAITS: Mapping[Shape, tuple[Trait, ...]] = {
    Weierstrass: _WEIERSTRASS,
    Montgomery: (*_TORSION, _ZERO_PARAMETER, _has_three_of_order_two),
    Edwards: _TORSION,
    ScaledEdwards: _TORSION,
    BinaryWeierstrass: (*_TORSION, _TWICE_ODD, _ZERO_PARAMETER),
    BinaryEdwards: (*_TORSION, _TWICE_ODD),
}
# For assumptions that fix every parameter, and so leave one curve over each toy field.
_LOOSE: tuple[Trait, ...] = (has_zero_x, lambda curve: len(curve.points) % 2 == 0)


def varied_curves(assumptions: Assumptions) -> list[Curve]:
    """Toy curves that between them have every kind of point on which formulas tend to fail."""
    curves = toy_curves(assumptions, _TRAITS[assumptions.shape])
    return curves if len(curves) > 1 else curves + toy_curves(assumptions, _LOOSE)


def toy_curves(assumptions: Assumptions, traits: Iterable[Trait]) -> list[Curve]:
    """The smallest curve with each trait, leaving out those that the assumptions forbid."""
    found = (_toy_curve(assumptions, trait) for trait in traits)
    return [curve for curve in found if curve is not None]


@cache
def _toy_curve(assumptions: Assumptions, trait: Trait) -> Curve | None:
    for field in _TOY_BINARY if assumptions.shape.binary else _TOY_PRIME:
        candidates = product(range(field.size), repeat=len(assumptions.shape.parameter_names))
        for curve in _curves(assumptions, field, candidates):
            if trait(curve):
                return curve
    return None


def large_curve(assumptions: Assumptions, random: Random, name: str) -> Curve:
    """A random curve that meets the assumptions of the formula called `name`."""
    for field in _LARGE_BINARY if assumptions.shape.binary else _LARGE_PRIME:
        candidates = (
            [random.randrange(field.size) for _ in assumptions.shape.parameter_names]
            for _ in range(_ATTEMPTS)
        )
        for curve in _curves(assumptions, field, candidates):
            return curve
    kind = "complete curve" if assumptions.complete and not issubclass(assumptions.shape, Cubic) else "curve"
    raise InputError(f"{name}: no {kind} meets the assumptions; remove or correct one")


def random_unit(curve: Curve, random: Random) -> Element:
    return curve.field.element(random.randrange(1, curve.field.size))


def random_points(curve: Curve, random: Random, count: int) -> list[Point]:
    points: list[Point] = []
    while len(points) < count:
        if found := curve.points_at(random_unit(curve, random)):
            points.append(random.choice(found))
    return points


def _curves(assumptions: Assumptions, field: Field, candidates: Iterable[Iterable[int]]) -> Iterator[Curve]:
    """The distinct curves that come of imposing the conditions on each candidate's parameters."""
    seen = set()
    for values in candidates:
        parameters = dict(zip(assumptions.shape.parameter_names, map(field.element, values), strict=True))
        try:
            constants = {name: int(v) for name, v in run(assumptions.conditions, field, parameters).items()}
        except ZeroDivisionError:
            continue
        if (key := tuple(constants.values())) not in seen:
            seen.add(key)
            if (curve := assumptions.curve(field, constants)) and not curve.is_singular():
                yield curve
