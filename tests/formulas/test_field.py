from random import Random

import pytest

from curvesmith.field import BinaryField, PrimeField
from oracle import BinaryWeierstrass

# Sparse, dense (all ones), and the fields of AES, K-163 and K-571.
POLYNOMIALS = [0b111, 0b10011, 2**101 - 1, 0x11B, 2**163 + 0b11001001, 2**571 + 0x425]


def test_operators_agree_with_integers():
    field = PrimeField(13)
    for a in range(-13, 14):
        assert int(-field(a)) == -a % 13
        assert int(field(a) ** 5) == a**5 % 13
        for b in range(1, 13):
            assert int(field(a) + field(b)) == (a + b) % 13
            assert int(field(a) - field(b)) == (a - b) % 13
            assert int(field(a) * field(b)) == a * b % 13
            assert int(field(a) / field(b)) * b % 13 == a % 13
            assert int(field(b) ** -2) * b * b % 13 == 1


def test_zero_has_no_inverse():
    with pytest.raises(ZeroDivisionError, match=r"no inverse in GF\(13\)"):
        PrimeField(13)(26).inverse()


def test_elements_of_different_fields_differ():
    assert len({PrimeField(13)(2), PrimeField(13)(15), PrimeField(17)(2)}) == 2


@pytest.mark.parametrize("p", [3, 5, 11, 13, 17, 41, 97, 257])
def test_every_square_root(p):
    field = PrimeField(p)
    roots = {root * root % p: field(root) for root in range(p // 2 + 1)}
    assert [field(value).sqrt() for value in range(p)] == [roots.get(value) for value in range(p)]


def test_square_root_when_a_high_power_of_two_divides_p_minus_one():
    p224 = PrimeField(2**224 - 2**96 + 1)
    assert p224(3**200).sqrt() == p224(3**100)


@pytest.mark.parametrize("polynomial", POLYNOMIALS, ids=lambda polynomial: str(polynomial.bit_length() - 1))
def test_binary_arithmetic_agrees_with_the_oracle(polynomial):
    field, oracle, random = BinaryField(polynomial), BinaryWeierstrass(polynomial, 0, 1), Random(0)
    values = [0, 1, field.size // 2, field.size - 1, *(random.getrandbits(field.bits) for _ in range(6))]
    for a in values:
        assert field.frobenius(a, 3) == field.power(a, 8) == oracle.times(*[a] * 8)
        assert oracle.times(*[field.sqrt(a)] * 2) == a
        for b in values:
            assert field.add(a, b) == field.subtract(a, b) == a ^ b
            assert field.multiply(a, b) == oracle.times(a, b)
            assert not b or int(field.element(a) / field.element(b)) == oracle.over(a, b)


@pytest.mark.parametrize("polynomial", [0b1011, 0b10011, 0x11B])
def test_every_binary_quadratic(polynomial):
    field = BinaryField(polynomial)
    images = [field.multiply(t, t) ^ t for t in range(field.size)]
    for a in range(field.size):
        root = field.solve_quadratic(a)
        assert field.trace(a) == (a not in images) == (root is None)
        assert root is None or images[root] == a


def test_a_binary_field_tells_a_count_from_a_polynomial():
    field = BinaryField(0x11B)
    assert (field.size, field.bits, field.characteristic) == (256, 8, 2)
    assert str(field) == "GF(2^8) modulo z^8 + z^4 + z^3 + z + 1"
    assert [int(field(n)) for n in (-1, 2, 3)] == [1, 0, 1]
    assert [int(field.element(n)) for n in (2, 3, 256)] == [2, 3, 0x1B]
    assert len({field, BinaryField(0x11B), PrimeField(0x11B)}) == 2
    with pytest.raises(ValueError, match="0 has no inverse"):
        field.invert(0)
    with pytest.raises(ValueError, match="-1 is negative"):
        field.element(-1)
