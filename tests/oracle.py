"""The textbook affine group law, on plain integers. It shares no code with the product."""

from dataclasses import dataclass

Affine = tuple[int, int] | None
"""A point as (x, y), or None for the point at infinity."""


@dataclass(frozen=True)
class Weierstrass:
    """The curve y² = x³ + ax + b over GF(p)."""

    p: int
    a: int
    b: int

    def is_singular(self) -> bool:
        return (4 * self.a**3 + 27 * self.b**2) % self.p == 0

    def neg(self, point: Affine) -> Affine:
        return None if point is None else (point[0], -point[1] % self.p)

    def add(self, first: Affine, second: Affine) -> Affine:
        if first is None:
            return second
        if second is None:
            return first
        if first == self.neg(second):
            return None
        (x1, y1), (x2, y2) = first, second
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x3 = (slope * slope - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def mul(self, k: int, point: Affine) -> Affine:
        if k < 0:
            return self.mul(-k, self.neg(point))
        total: Affine = None
        for bit in f"{k:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total

    def points(self) -> list[tuple[int, int]]:
        """Every affine point of a toy curve, in order. The group has one more: infinity."""
        roots: dict[int, list[int]] = {}
        for y in range(self.p):
            roots.setdefault(y * y % self.p, []).append(y)
        return [(x, y) for x in range(self.p) for y in roots.get((x**3 + self.a * x + self.b) % self.p, [])]
