"""The textbook affine group law, on plain integers. It shares no code with the product."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

Affine = tuple[int, int] | None
"""A point as (x, y), or None for the point at infinity."""


class Group(ABC):
    """The points of a curve."""

    neutral: Affine = None

    @abstractmethod
    def neg(self, point: Affine) -> Affine: ...

    @abstractmethod
    def add(self, first: Affine, second: Affine) -> Affine: ...

    def mul(self, k: int, point: Affine) -> Affine:
        if k < 0:
            return self.mul(-k, self.neg(point))
        total = self.neutral
        for bit in f"{k:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total


@dataclass(frozen=True)
class Weierstrass(Group):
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

    def points(self) -> list[tuple[int, int]]:
        """Every affine point of a toy curve, in order. The group has one more: infinity."""
        roots: dict[int, list[int]] = {}
        for y in range(self.p):
            roots.setdefault(y * y % self.p, []).append(y)
        return [(x, y) for x in range(self.p) for y in roots.get((x**3 + self.a * x + self.b) % self.p, [])]


@dataclass(frozen=True)
class Montgomery(Group):
    """The curve by² = x³ + ax² + x over GF(p)."""

    p: int
    a: int
    b: int

    def contains(self, x: int, y: int) -> bool:
        return (self.b * y * y - x**3 - self.a * x * x - x) % self.p == 0

    def neg(self, point: Affine) -> Affine:
        return None if point is None else (point[0], -point[1] % self.p)

    def add(self, first: Affine, second: Affine) -> Affine:
        if first is None or second is None:
            return first or second
        if first == self.neg(second):
            return None
        (x1, y1), (x2, y2) = first, second
        tangent = 3 * x1 * x1 + 2 * self.a * x1 + 1, 2 * self.b * y1
        rise, run = tangent if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x3 = (self.b * slope * slope - self.a - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def points(self) -> list[tuple[int, int]]:
        """Every affine point of a toy curve, in order. The group has one more: infinity."""
        return [(x, y) for x in range(self.p) for y in range(self.p) if self.contains(x, y)]


@dataclass(frozen=True)
class Edwards(Group):
    """The curve ax² + y² = 1 + dx²y² over GF(p). Unless a is a square and d is not, `add` may raise."""

    p: int
    a: int
    d: int

    neutral = (0, 1)

    def contains(self, x: int, y: int) -> bool:
        return (self.a * x * x + y * y - 1 - self.d * x * x * y * y) % self.p == 0

    def neg(self, point: Affine) -> Affine:
        x, y = point
        return -x % self.p, y

    def add(self, first: Affine, second: Affine) -> Affine:
        (x1, y1), (x2, y2), p = first, second, self.p
        t = self.d * x1 * x2 * y1 * y2
        x3 = (x1 * y2 + y1 * x2) * pow(1 + t, -1, p)
        y3 = (y1 * y2 - self.a * x1 * x2) * pow(1 - t, -1, p)
        return x3 % p, y3 % p

    def points(self) -> list[tuple[int, int]]:
        """Every affine point of a toy curve, in order, the neutral element among them."""
        return [(x, y) for x in range(self.p) for y in range(self.p) if self.contains(x, y)]


@dataclass(frozen=True)
class BinaryCurve(Group):
    """A curve over GF(2^m). Bit i of the field's polynomial, or of an element, is the coefficient of z^i."""

    polynomial: int

    @abstractmethod
    def contains(self, x: int, y: int) -> bool: ...

    def times(self, *factors: int) -> int:
        m = self.polynomial.bit_length() - 1
        product, *rest = factors
        for factor in rest:
            addend, product = product, 0
            while factor:
                if factor & 1:
                    product ^= addend
                factor, addend = factor >> 1, addend << 1
                if addend >> m:
                    addend ^= self.polynomial
        return product

    def over(self, top: int, bottom: int) -> int:
        """The quotient, by the binary algorithm. Throughout, g·bottom = u·top and h·bottom = v·top."""
        u, v, g, h = bottom, self.polynomial, top, 0
        while u != 1:
            if u == 0:
                raise ZeroDivisionError
            if u & 1:
                if u < v:
                    u, v, g, h = v, u, h, g
                u, g = u ^ v, g ^ h
            u, g = u >> 1, (g ^ self.polynomial if g & 1 else g) >> 1
        return g

    def points(self) -> list[tuple[int, int]]:
        """Every affine point of a toy curve, in order."""
        elements = range(1 << (self.polynomial.bit_length() - 1))
        return [(x, y) for x in elements for y in elements if self.contains(x, y)]


@dataclass(frozen=True)
class BinaryWeierstrass(BinaryCurve):
    """The curve y² + xy = x³ + ax² + b."""

    a: int
    b: int

    def contains(self, x: int, y: int) -> bool:
        times = self.times
        return times(y, y) ^ times(x, y) == times(x, x, x) ^ times(self.a, x, x) ^ self.b

    def neg(self, point: Affine) -> Affine:
        return None if point is None else (point[0], point[0] ^ point[1])

    def add(self, first: Affine, second: Affine) -> Affine:
        if first is None or second is None:
            return first or second
        if first == self.neg(second):
            return None
        (x1, y1), (x2, y2) = first, second
        slope = x1 ^ self.over(y1, x1) if first == second else self.over(y1 ^ y2, x1 ^ x2)
        x3 = self.times(slope, slope) ^ slope ^ x1 ^ x2 ^ self.a
        return x3, self.times(slope, x1 ^ x3) ^ x3 ^ y1


@dataclass(frozen=True)
class BinaryEdwards(BinaryCurve):
    """The curve d1(x + y) + d2(x² + y²) = xy + xy(x + y) + x²y². Unless Tr(d2) = 1, `add` may raise."""

    d1: int
    d2: int

    neutral = (0, 0)

    def contains(self, x: int, y: int) -> bool:
        times = self.times
        left = times(self.d1, x ^ y) ^ times(self.d2, times(x, x) ^ times(y, y))
        return left == times(x, y) ^ times(x, y, x ^ y) ^ times(x, x, y, y)

    def neg(self, point: Affine) -> Affine:
        x, y = point
        return y, x

    def add(self, first: Affine, second: Affine) -> Affine:
        (x1, y1), (x2, y2), d1, times = first, second, self.d1, self.times
        shared, u, v = times(self.d2, x1 ^ y1, x2 ^ y2), x1 ^ times(x1, x1), y1 ^ times(y1, y1)
        x3 = times(d1, x1 ^ x2) ^ shared ^ times(u, times(x2, y1 ^ y2 ^ 1) ^ times(y1, y2))
        y3 = times(d1, y1 ^ y2) ^ shared ^ times(v, times(y2, x1 ^ x2 ^ 1) ^ times(x1, x2))
        return self.over(x3, d1 ^ times(u, x2 ^ y2)), self.over(y3, d1 ^ times(v, x2 ^ y2))
