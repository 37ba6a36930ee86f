"""The curves that formulas are tried on: toy ones with chosen traits, and a large one."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice, product
from random import Random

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
def toy_curve(shape: Shape, assumptions: Assumptions, trait: Trait) -> Curve | None:
    """The smallest curve with the trait, unless the assumptions rule it out."""
    for p in TOY_PRIMES:
        candidates = product(range(p), repeat=len(shape.parameter_names))
        for curve in _curves(shape, assumptions, PrimeField(p), candidates):
            if trait(curve):
                return curve
    return None


def toy_curves(shape: Shape, assumptions: Assumptions, traits: Iterable[Trait]) -> list[Curve]:
    return [curve for trait in traits if (curve := toy_curve(shape, assumptions, trait))]


def large_curve(shape: Shape, assumptions: Assumptions, random: Random) -> Curve | None:
    """A random curve, unless the assumptions leave none."""
    candidates = (
        tuple(random.randrange(LARGE_PRIME) for _ in shape.parameter_names) for _ in range(_ATTEMPTS)
    )
    return next(_curves(shape, assumptions, PrimeField(LARGE_PRIME), candidates), None)


def random_unit(curve: Curve, random: Random) -> Element:
    return curve.field(random.randrange(1, curve.field.p))


def random_points(curve: Curve, random: Random, count: int) -> list[Point]:
    found = iter(lambda: curve.points_at(random_unit(curve, random)), None)
    return [random.choice(points) for points in islice(filter(None, found), count)]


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
            if not curve.is_singular() and assumptions.hold(field.p, curve.constants):
                yield curve
