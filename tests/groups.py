"""The oracle for an engine's curve, and toy curves whose whole group can be listed."""

import itertools
from collections.abc import Callable

import curvesmith
from curvesmith import Curve, Point
from oracle import Affine, BinaryEdwards, BinaryWeierstrass, Edwards, Group, Montgomery, Weierstrass

ORACLES: dict[str, Callable[..., Group]] = {
    "weierstrass": Weierstrass,
    "edwards": Edwards,
    "montgomery": Montgomery,
    "binary-weierstrass": BinaryWeierstrass,
    "binary-edwards": BinaryEdwards,
}


def oracle_of(curve: Curve) -> Group:
    return ORACLES[curve.form](curve.polynomial or curve.p, **curve.parameters)


def affine(point: Point) -> Affine:
    return None if point.x is None or point.y is None else (point.x, point.y)


def prime_order_toy(start: int, a: int) -> Curve:
    """The first curve with this a and a prime number of points, over a field of at least `start` elements."""
    primes = (p for p in itertools.count(start) if p % 3 == 1 and curvesmith.is_prime(p))
    for oracle in (Weierstrass(p, a % p, b) for p in primes for b in (3, 5, 7)):
        points = oracle.points()
        if not oracle.is_singular() and curvesmith.is_prime(len(points) + 1):
            return Curve.weierstrass(oracle.p, a, oracle.b, generator=points[0], order=len(points) + 1)
    raise AssertionError


def multiples(curve: Curve) -> list[Affine]:
    """kG for every k below the order, from the oracle."""
    assert curve.order is not None
    oracle = oracle_of(curve)
    steps = [affine(curve.generator)] * (curve.order - 1)
    return [oracle.neutral, *itertools.accumulate(steps, oracle.add)]
