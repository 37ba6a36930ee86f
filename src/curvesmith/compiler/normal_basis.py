"""Gaussian normal bases of GF(2^m) (Ash, Blake and Vanstone, 1989), and the change to and from them.

Bit i of a stored value is the coefficient of β^(2^i), so squaring is a rotation. A matrix over GF(2)
is the list of the images of 1, 2, 4 and so on.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from math import gcd

from curvesmith import is_prime
from curvesmith.compiler.representation import Representation
from curvesmith.errors import InputError
from curvesmith.field import BinaryField

Matrix = Sequence[int]


def set_bits(value: int) -> Iterator[int]:
    return (place for place, bit in enumerate(reversed(f"{value:b}")) if bit == "1")


def apply(matrix: Matrix, vector: int) -> int:
    result = 0
    for place in set_bits(vector):
        result ^= matrix[place]
    return result


def lowest_type(m: int) -> int:
    """The least T for which p = T·m + 1 is prime, and 2 and the T-th roots of unity generate its units."""
    if m % 8 == 0:
        raise InputError(
            f"GF(2^{m}) has no Gaussian normal basis, since 8 divides {m}; "
            'use multiplier.kind = "digit-serial" or "karatsuba"'
        )
    for kind in count(1):
        p = kind * m + 1
        if is_prime(p) and gcd((p - 1) // next(e for e in count(1) if pow(2, e, p) == 1), m) == 1:
            break
    return kind


@dataclass(frozen=True)
class NormalBasis(Representation):
    field: BinaryField

    @cached_property
    def type(self) -> int:
        return lowest_type(self.field.bits)

    @cached_property
    def times_beta(self) -> Matrix:
        """Multiplication by β, the sum of γ^s over the T-th roots of unity s, for a p-th root of unity γ."""
        m = self.field.bits
        p = self.type * m + 1
        roots = [s for s in range(1, p) if pow(s, self.type, p) == 1]
        period = {pow(2, i, p) * s % p: 1 << i for i in range(m) for s in roots}
        period[0] = (1 << m) - 1 if self.type % 2 else 0  # T ones, and 1 is the sum of the basis
        rows = [0] * m
        for i in range(m):
            for s in roots:
                rows[i] ^= period[(1 + pow(2, i, p) * s) % p]
        return rows

    @property
    def product_rows(self) -> list[list[int]]:
        """Bit k of a·b is the sum, over each i and each j in row i, of a[i + k]·b[j + k]."""
        m = self.field.bits
        return [[j for j in range(m) if self.times_beta[(j - i) % m] >> (-i % m) & 1] for i in range(m)]

    @cached_property
    def to_polynomial(self) -> Matrix:
        m = self.field.bits
        powers = [(1 << m) - 1]
        for _ in range(m):
            powers.append(apply(self.times_beta, powers[-1]))
        minimal = 1 << m | apply(_inverse(powers[:m]), powers[m])
        conjugates = [_root(minimal, self.field)]
        for _ in range(m - 1):
            conjugates.append(self.field.frobenius(conjugates[-1], 1))
        return conjugates

    @cached_property
    def from_polynomial(self) -> Matrix:
        return _inverse(self.to_polynomial)

    def encode(self, element: int) -> int:
        return apply(self.from_polynomial, element)

    def decode(self, stored: int) -> int:
        return apply(self.to_polynomial, stored)

    def frobenius(self, a: int, count: int) -> int:
        m = self.field.bits
        return (a << count % m | a >> -count % m) & (1 << m) - 1 if count % m else a


@cache
def normal_basis(field: BinaryField) -> NormalBasis:
    """One for each field, since the change of basis takes seconds to find on the largest."""
    lowest_type(field.bits)
    return NormalBasis(field)


def _inverse(matrix: Matrix) -> Matrix:
    """By Gauss-Jordan elimination, with each image's preimage carried above it."""
    m = len(matrix)
    rows = [image | 1 << m + place for place, image in enumerate(matrix)]
    for place in range(m):
        pivot = next(index for index in range(place, m) if rows[index] >> place & 1)
        rows[pivot], rows[place] = rows[place], rows[pivot]
        rows = [
            row ^ rows[place] if index != place and row >> place & 1 else row
            for index, row in enumerate(rows)
        ]
    return [row >> m for row in rows]


def _root(polynomial: int, field: BinaryField) -> int:
    """A root in the field of an irreducible polynomial of the field's degree, by Berlekamp's traces.

    Tr(u·X) is 0 or 1 at each root, so its gcd with a factor keeps some of that factor's roots.
    """
    m, ring, modulo = field.bits, _Polynomials(field), BinaryField(polynomial)
    squares = [2]  # X^(2^i), whose coefficients are 0 or 1
    for _ in range(m - 1):
        squares.append(modulo.frobenius(squares[-1], 1))
    places = [list(set_bits(square)) for square in squares]

    factor = ring.pack([polynomial >> place & 1 for place in range(m + 1)])
    for exponent in count(1):
        if ring.degree(factor) == 1:
            break
        trace, conjugate = [0] * m, field.reduce(1 << exponent)
        for terms in places:
            for place in terms:
                trace[place] ^= conjugate
            conjugate = field.frobenius(conjugate, 1)
        common = ring.gcd(ring.pack(trace), factor)
        if ring.degree(common) > 0:
            factor = common
    return field.multiply(factor % field.size, field.invert(ring.leading(factor)))


class _Polynomials:
    """Polynomials over the field, packed into one integer so that scaling is a few long shifts."""

    def __init__(self, field: BinaryField) -> None:
        self._field = field
        self._slot = 2 * field.bits
        self._low = self.pack([field.size - 1] * (field.bits + 1))

    def pack(self, coefficients: Sequence[int]) -> int:
        return sum(coefficient << place * self._slot for place, coefficient in enumerate(coefficients))

    def degree(self, a: int) -> int:
        return (a.bit_length() - 1) // self._slot

    def leading(self, a: int) -> int:
        return a >> self.degree(a) * self._slot

    def gcd(self, a: int, b: int) -> int:
        while b:
            inverse = self._field.invert(self.leading(b))
            multiples = [apply([b, b << 1, b << 2, b << 3], nibble) for nibble in range(16)]
            while a and (shift := self.degree(a) - self.degree(b)) >= 0:
                a ^= (
                    self._scaled(multiples, self._field.multiply(self.leading(a), inverse))
                    << shift * self._slot
                )
            a, b = b, a
        return a

    def _scaled(self, multiples: Sequence[int], scalar: int) -> int:
        product = 0
        for nibble in f"{scalar:x}":
            product = product << 4 ^ multiples[int(nibble, 16)]
        while high := product >> self._field.bits & self._low:
            for exponent in set_bits(self._field.polynomial):
                product ^= high << exponent
        return product
