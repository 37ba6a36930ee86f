"""Plain arithmetic in GF(p) and GF(2^m), for checks and models. Nothing here runs in constant time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property


class Field(ABC):
    """A finite field, whose elements are written as the integers below `size`.

    Calling it gives the sum of so many ones as an Element: `PrimeField(23)(-1)` is 22. The arithmetic
    methods work on bare integers, which the compiler's models need for speed.
    """

    def __call__(self, number: int) -> Element:
        return Element(self.embed(number), self)

    def element(self, value: int) -> Element:
        """The element written as `value`. In a binary field that is a polynomial, not a sum of ones."""
        return Element(self.reduce(value), self)

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def characteristic(self) -> int: ...

    @property
    def bits(self) -> int:
        """The width of an element."""
        return (self.size - 1).bit_length()

    def embed(self, number: int) -> int:
        """The sum of `number` ones."""
        return number % self.characteristic

    @abstractmethod
    def reduce(self, value: int) -> int: ...

    @abstractmethod
    def add(self, a: int, b: int) -> int: ...

    @abstractmethod
    def subtract(self, a: int, b: int) -> int: ...

    @abstractmethod
    def multiply(self, a: int, b: int) -> int: ...

    @abstractmethod
    def invert(self, a: int) -> int:
        """Raises ValueError for zero."""

    @abstractmethod
    def sqrt(self, a: int) -> int | None:
        """The smallest square root, or None if there is none."""

    def frobenius(self, a: int, count: int) -> int:
        """a raised `count` times to the characteristic, which fixes every element of a prime field."""
        return a

    def power(self, a: int, exponent: int) -> int:
        """For an exponent that is not negative."""
        result = a if exponent else 1
        for bit in f"{exponent:b}"[1:]:
            result = self.multiply(result, result)
            if bit == "1":
                result = self.multiply(result, a)
        return result


@dataclass(frozen=True)
class PrimeField(Field):
    """The integers modulo an odd prime."""

    p: int

    def __str__(self) -> str:
        return f"GF({self.p})"

    @property
    def size(self) -> int:
        return self.p

    @property
    def characteristic(self) -> int:
        return self.p

    def reduce(self, value: int) -> int:
        return value % self.p

    def add(self, a: int, b: int) -> int:
        return (a + b) % self.p

    def subtract(self, a: int, b: int) -> int:
        return (a - b) % self.p

    def multiply(self, a: int, b: int) -> int:
        return a * b % self.p

    def invert(self, a: int) -> int:
        return pow(a, -1, self.p)

    def power(self, a: int, exponent: int) -> int:
        return pow(a, exponent, self.p)

    def sqrt(self, a: int) -> int | None:
        """By Euler's criterion, then the method of Tonelli and Shanks."""
        p = self.p
        if pow(a, p // 2, p) == p - 1:
            return None
        twos = ((p - 1) & (1 - p)).bit_length() - 1
        odd = p >> twos
        # Throughout, root² = a·error, and the error's order is a power of two that falls to 1.
        root, error = pow(a, (odd + 1) // 2, p), pow(a, odd, p)
        if error > 1:
            unity = pow(next(z for z in range(2, p) if pow(z, p // 2, p) == p - 1), odd, p)
            for power in reversed(range(twos - 1)):
                if pow(error, 1 << power, p) != 1:
                    root, error = root * unity % p, error * unity * unity % p
                unity = unity * unity % p
        return min(root, p - root)


@dataclass(frozen=True)
class BinaryField(Field):
    """Polynomials in z over GF(2), modulo an irreducible one. Bit i is the coefficient of z^i."""

    polynomial: int

    def __str__(self) -> str:
        terms = [{0: "1", 1: "z"}.get(i, f"z^{i}") for i in (self.bits, *self._tail)]
        return f"GF(2^{self.bits}) modulo {' + '.join(terms)}"

    @property
    def size(self) -> int:
        return 1 << self.bits

    @property
    def characteristic(self) -> int:
        return 2

    @property
    def bits(self) -> int:
        return self.polynomial.bit_length() - 1

    @cached_property
    def _tail(self) -> tuple[int, ...]:
        """The exponents of the terms below z^m, falling."""
        return tuple(i for i in reversed(range(self.bits)) if self.polynomial >> i & 1)

    def reduce(self, value: int) -> int:
        if value < 0:
            raise ValueError(f"{value} is negative, and so not a polynomial over GF(2)")
        m, tail = self.polynomial.bit_length() - 1, self._tail
        # A fold costs a shift for each term and clears m − tail[0] bits; division clears one for each shift.
        if len(tail) < m - tail[0]:
            while high := value >> m:
                value ^= high << m
                for exponent in tail:
                    value ^= high << exponent
        while (excess := value.bit_length() - 1 - m) >= 0:
            value ^= self.polynomial << excess
        return value

    def add(self, a: int, b: int) -> int:
        return a ^ b

    def subtract(self, a: int, b: int) -> int:
        return a ^ b

    def multiply(self, a: int, b: int) -> int:
        """By a table of a's sixteen smallest multiples, taking b a byte at a time."""
        if a == b:
            return self.frobenius(a, 1)
        if a < b:
            a, b = b, a
        a2, a4, a8 = a << 1, a << 2, a << 3
        a3, a12 = a2 ^ a, a8 ^ a4
        table = [0, a, a2, a3, a4, a4 ^ a, a4 ^ a2, a4 ^ a3]
        table += [a8, a8 ^ a, a8 ^ a2, a8 ^ a3, a12, a12 ^ a, a12 ^ a2, a12 ^ a3]
        high = low = 0
        for byte in b.to_bytes((b.bit_length() + 7) // 8):
            high = high << 8 ^ table[byte >> 4]
            low = low << 8 ^ table[byte & 15]
        return self.reduce(high << 4 ^ low)

    def frobenius(self, a: int, count: int) -> int:
        """a^(2^count). Squaring puts a zero between the bits, as reading them in base 4 does."""
        for _ in range(count % self.bits):
            a = self.reduce(int(f"{a:b}", 4))
        return a

    def invert(self, a: int) -> int:
        """By Euclid's algorithm. Throughout, u = g·a and v = h·a."""
        u, v, g, h = a, self.polynomial, 1, 0
        while u != 1:
            if not u:
                raise ValueError(f"{a} has no inverse in {self}")
            shift = u.bit_length() - v.bit_length()
            if shift < 0:
                u, v, g, h, shift = v, u, h, g, -shift
            u ^= v << shift
            g ^= h << shift
        return g

    def sqrt(self, a: int) -> int:
        return self.frobenius(a, -1)

    def trace(self, a: int) -> int:
        """The sum of a's conjugates: 0 if t² + t = a has a solution, else 1."""
        total = a
        for _ in range(self.bits - 1):
            total = self.frobenius(total, 1) ^ a
        return total

    @cached_property
    def trace_one(self) -> int:
        """An element of trace 1. The trace is linear and not zero, so some power of z has it."""
        return next(1 << i for i in range(self.bits) if self.trace(1 << i))

    def solve_quadratic(self, a: int) -> int | None:
        """A t with t² + t = a, or None if there is none. The other is t + 1."""
        root, total = 0, a
        for _ in range(self.bits - 1):
            total = self.frobenius(total, 1)
            root = self.frobenius(root, 1) ^ self.multiply(total, self.trace_one)
            total ^= a
        return None if total else root


class Element:
    """A member of a field. Both operands of an operator must come from the same one."""

    __slots__ = ("field", "value")

    def __init__(self, value: int, field: Field) -> None:
        self.value = value
        self.field = field

    def __add__(self, other: Element) -> Element:
        return Element(self.field.add(self.value, other.value), self.field)

    def __sub__(self, other: Element) -> Element:
        return Element(self.field.subtract(self.value, other.value), self.field)

    def __mul__(self, other: Element) -> Element:
        return Element(self.field.multiply(self.value, other.value), self.field)

    def __truediv__(self, other: Element) -> Element:
        return self * other.inverse()

    def __neg__(self) -> Element:
        return Element(self.field.subtract(0, self.value), self.field)

    def __pow__(self, exponent: int) -> Element:
        base = self if exponent >= 0 else self.inverse()
        return Element(self.field.power(base.value, abs(exponent)), self.field)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Element) or self.value != other.value:
            return False
        return self.field is other.field or self.field == other.field

    def __hash__(self) -> int:
        return hash(self.value)

    def __bool__(self) -> bool:
        return self.value != 0

    def __int__(self) -> int:
        return self.value

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return f"Element({self.value}, {self.field!r})"

    def inverse(self) -> Element:
        """Raises ZeroDivisionError for zero."""
        if not self:
            raise ZeroDivisionError(f"0 has no inverse in {self.field}")
        return Element(self.field.invert(self.value), self.field)

    def is_square(self) -> bool:
        """Zero is a square."""
        return self.sqrt() is not None

    def sqrt(self) -> Element | None:
        """The smallest square root, or None if there is none."""
        root = self.field.sqrt(self.value)
        return None if root is None else Element(root, self.field)
