"""Toy curves in the Edwards, Montgomery and Alkhatib forms, each with an oracle for its group."""

import itertools
from dataclasses import dataclass

from curvesmith import Curve, Point
from oracle import Affine, Edwards, Group, Montgomery, Weierstrass


@dataclass(frozen=True)
class Toy:
    """A curve, an oracle for its group, and the oracle's name for each affine point."""

    curve: Curve
    oracle: Group
    elements: list[Affine]
    names: dict[tuple[int, int], Affine]

    def points(self) -> dict[Affine, Point]:
        """The engine's point for each element. Those at infinity are reached as sums, where they can be."""
        found = {name: self.curve.point(x, y) for (x, y), name in self.names.items()}
        found.setdefault(self.oracle.neutral, self.curve.neutral)
        for (first, p), (second, q) in itertools.product([*found.items()], repeat=2):
            if (total := self.oracle.add(first, second)) not in found:
                found[total] = p + q
                assert found[total].is_infinity and not found[total].is_neutral
        assert len({*found.values()}) == len(found)
        return found


def grid(p: int) -> list[tuple[int, int]]:
    return list(itertools.product(range(p), range(p)))


def montgomery(p: int, a: int, b: int) -> Toy | None:
    if b * (a * a - 4) % p == 0:
        return None
    oracle = Montgomery(p, a, b)
    return Toy(
        Curve.montgomery(p, a, b), oracle, [None, *oracle.points()], {xy: xy for xy in oracle.points()}
    )


def edwards(p: int, a: int, d: int) -> Toy | None:
    if a * d * (a - d) % p == 0:
        return None
    curve, direct = Curve.edwards(p, a, d), Edwards(p, a, d)
    if pow(a, p // 2, p) == 1 != pow(d, p // 2, p):
        return Toy(curve, direct, [*direct.points()], {xy: xy for xy in direct.points()})

    # Bernstein, Birkner, Joye, Lange and Peters, "Twisted Edwards curves", theorem 3.2.
    def name(x: int, y: int) -> Affine:
        if x == 0:
            return None if y == 1 else (0, 0)
        u = (1 + y) * pow(1 - y, -1, p) % p
        return u, u * pow(x, -1, p) % p

    oracle = Montgomery(p, 2 * (a + d) * pow(a - d, -1, p) % p, 4 * pow(a - d, -1, p) % p)
    return Toy(curve, oracle, [None, *oracle.points()], {xy: name(*xy) for xy in direct.points()})


def alkhatib(p: int, d1: int, d2: int) -> Toy | None:
    e = 1 + 2 * d2
    k, c = d1 * d1 + d1 * e - d2 * e * e, e * e - 4 * (d1 - 2 * d2 * e)
    g, third = -8 * k * (1 + 4 * d2), pow(3, -1, p)
    oracle = Weierstrass(p, (g - c * c * third) % p, (16 * k * k - c * g * third + 2 * (c * third) ** 3) % p)
    if oracle.is_singular():
        return None

    def name(x: int, y: int) -> Affine:
        if (x, y) == (0, 0):
            return None
        scale = 4 * k * pow(d1 * (x + y) - e * x * y, -1, p)
        return (c * third - scale * x * y) % p, scale * d1 * (x - y) % p

    def contains(x: int, y: int) -> bool:
        return (d1 * (x + y) + d2 * (x * x + y * y) - x * y * (1 + x + y + x * y)) % p == 0

    names = {xy: name(*xy) for xy in grid(p) if contains(*xy)}
    return Toy(Curve.prime_binary_edwards(p, d1, d2), oracle, [None, *oracle.points()], names)
