"""The curves that formulas are tried on: toy ones with chosen traits, and a large one."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import product
from random import Random

from curvesmith.errors import InputError
from curvesmith.field import Element, PrimeField
from curvesmith.formulas.assumptions import Assumptions
from curvesmith.formulas.expressions import run
from curvesmith.formulas.shapes import Curve, Point, Shape

# From 11 up, so that no small multiplier in a formula vanishes.
TOY_PRIMES = (11, 13, 17, 19, 23, 29, 31)
# A false polynomial identity of degree d holds at a random point with probability about d/p.
LARGE_PRIME = 2**127 - 1
_ATTEMPTS = 64

Trait = Callable[[Curve], bool]


def has_zero_x(curve: Curve) -> bool:
    """A point with x = 0 that is not also of order two."""
    return len(curve.points_at(curve.field(0))) == 2


def is_special(curve: Curve) -> bool:
    """A parameter is zero, as on secp256k1."""
    return not all(curve.parameters.values())


@cache
def _toy_curve(shape: Shape, assumptions: Assumptions, trait: Trait) -> Curve | None:
    for p in TOY_PRIMES:
        candidates = product(range(p), repeat=len(shape.parameter_names))
        for curve in _curves(shape, assumptions, PrimeField(p), candidates):
            if trait(curve):
                return curve
    return None


def toy_curves(shape: Shape, assumptions: Assumptions, traits: Iterable[Trait]) -> list[Curve]:
    """The smallest curve with each trait, leaving out those that the assumptions forbid."""
    found = (_toy_curve(shape, assumptions, trait) for trait in traits)
    return [curve for curve in found if curve is not None]


def large_curve(shape: Shape, assumptions: Assumptions, random: Random, name: str) -> Curve:
    """A random curve that meets the assumptions of the formula called `name`."""
    candidates = (
        tuple(random.randrange(LARGE_PRIME) for _ in shape.parameter_names) for _ in range(_ATTEMPTS)
    )
    for curve in _curves(shape, assumptions, PrimeField(LARGE_PRIME), candidates):
        return curve
    raise InputError(f"{name}: no curve meets the assumptions; remove or correct one")


def random_unit(curve: Curve, random: Random) -> Element:
    return curve.field(random.randrange(1, curve.field.p))


def random_points(curve: Curve, random: Random, count: int) -> list[Point]:
    points: list[Point] = []
    while len(points) < count:
        if found := curve.points_at(random_unit(curve, random)):
            points.append(random.choice(found))
    return points


def _curves(
    shape: Shape, assumptions: Assumptions, field: PrimeField, candidates: Iterable[tuple[int, ...]]
) -> Iterator[Curve]:
    """The distinct curves that come of imposing the conditions on each candidate's parameters."""
    seen = set()
    for values in candidates:
        parameters = dict(zip(shape.parameter_names, map(field, values), strict=True))
        try:
            curve = shape(field, run(assumptions.conditions, field, parameters))
        except ZeroDivisionError:
            continue
        if (key := tuple(curve.parameters.values())) not in seen:
            seen.add(key)
            if not curve.is_singular() and assumptions.hold(field, curve.constants):
                yield curve
