"""Plain arithmetic in GF(p), for checks and models. Nothing here runs in constant time."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class PrimeField:
    """The integers modulo an odd prime. Calling it makes an element: `PrimeField(23)(-1)` is 22.

    The methods work on bare integers, which the compiler's models need for speed.
    """

    p: int

    def __call__(self, value: int) -> Element:
        return Element(value, self.p)

    def __str__(self) -> str:
        return f"GF({self.p})"

    @property
    def size(self) -> int:
        return self.p

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    def embed(self, number: int) -> int:
        """The sum of `number` ones."""
        return number % self.p

    def add(self, a: int, b: int) -> int:
        return (a + b) % self.p

    def subtract(self, a: int, b: int) -> int:
        return (a - b) % self.p

    def multiply(self, a: int, b: int) -> int:
        return a * b % self.p

    def invert(self, a: int) -> int:
        return pow(a, -1, self.p)


class Element:
    """A residue modulo p. Both operands of an operator must come from the same field."""

    __slots__ = ("p", "value")

    def __init__(self, value: int, p: int) -> None:
        self.value = value % p
        self.p = p

    def __add__(self, other: Element) -> Element:
        return Element(self.value + other.value, self.p)

    def __sub__(self, other: Element) -> Element:
        return Element(self.value - other.value, self.p)

    def __mul__(self, other: Element) -> Element:
        return Element(self.value * other.value, self.p)

    def __truediv__(self, other: Element) -> Element:
        return self * other.inverse()

    def __neg__(self) -> Element:
        return Element(-self.value, self.p)

    def __pow__(self, exponent: int) -> Element:
        base = self if exponent >= 0 else self.inverse()
        return Element(pow(base.value, abs(exponent), self.p), self.p)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Element) and self.value == other.value and self.p == other.p

    def __hash__(self) -> int:
        return hash((self.value, self.p))

    def __bool__(self) -> bool:
        return self.value != 0

    def __int__(self) -> int:
        return self.value

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return f"Element({self.value}, {self.p})"

    def inverse(self) -> Element:
        """Raises ZeroDivisionError for zero."""
        if not self:
            raise ZeroDivisionError(f"0 has no inverse modulo {self.p}")
        return Element(pow(self.value, -1, self.p), self.p)

    def is_square(self) -> bool:
        """Euler's criterion. Zero is a square."""
        return pow(self.value, self.p // 2, self.p) != self.p - 1

    def sqrt(self) -> Element | None:
        """The smaller of the two square roots, or None if there is none (Tonelli and Shanks)."""
        if not self.is_square():
            return None
        p = self.p
        twos = ((p - 1) & (1 - p)).bit_length() - 1
        odd = p >> twos
        # Throughout, root² = value·error, and the error's order is a power of two that falls to 1.
        root, error = pow(self.value, (odd + 1) // 2, p), pow(self.value, odd, p)
        if error > 1:
            unity = pow(next(z for z in range(2, p) if not Element(z, p).is_square()), odd, p)
            for power in reversed(range(twos - 1)):
                if pow(error, 1 << power, p) != 1:
                    root, error = root * unity % p, error * unity * unity % p
                unity = unity * unity % p
        return Element(min(root, p - root), p)
