import pytest

from curvesmith.field import PrimeField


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
