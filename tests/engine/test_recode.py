"""Each recoding against its definition."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curvesmith import InputError, recode


def residue_digits(k: int, width: int, *, signed: bool) -> list[int]:
    digits = []
    while k:
        digit = k % 2**width if k % 2 else 0
        if signed and digit > 2 ** (width - 1):
            digit -= 2**width
        digits.append(digit)
        k = (k - digit) // 2
    return digits


def booth_digits(k: int, width: int) -> list[int]:
    digits = []
    bits = 2 * k
    while bits:
        below, window = bits & 1, (bits >> 1) % 2**width
        digits.append(below + window - (window >> (width - 1) << width))
        bits >>= width
    return digits


def check(k: int) -> None:
    assert recode(k, "binary") == recode(k, "ladder") == [k >> i & 1 for i in range(k.bit_length())]
    assert recode(k, "naf") == residue_digits(k, 2, signed=True)
    assert recode(k, "naf013") == residue_digits(k, 2, signed=False)
    for width in range(2, 9):
        assert recode(k, "wnaf", width) == residue_digits(k, width, signed=True)
    for width in range(1, 9):
        digits = recode(k, "window", width)
        assert digits == booth_digits(k, width)
        assert sum(digit << (index * width) for index, digit in enumerate(digits)) == k
        assert all(abs(digit) <= 2 ** (width - 1) for digit in digits)
        assert recode(-k, "window", width) == [-digit for digit in digits]


def test_every_short_scalar() -> None:
    for k in range(2048):
        check(k)


@pytest.mark.parametrize("bits", [63, 64, 65, 255, 256, 1087, 1088, 1089])
def test_a_carry_out_of_the_top(bits: int) -> None:
    for k in (2**bits - 1, 15 << (bits - 4), 2 ** (bits - 1) + 1):
        check(k)


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary(max_size=160))
def test_random_scalars(data: bytes) -> None:
    check(int.from_bytes(data))


def test_the_example_of_bafandehkar() -> None:
    assert "".join(map(str, reversed(recode(0b1000111011010, "naf013")))) == "1000103003010"


@pytest.mark.parametrize(
    ("method", "width", "message"),
    [
        ("window", 0, "from 1 to 8"),
        ("window", -1, "from 1 to 8"),
        ("wnaf", 1, "from 2 to 8"),
        ("wnaf", 10**30, "from 2 to 8"),
        ("naf", 3, "takes no width"),
        ("windwo", None, "did you mean window"),
        ("?", None, "choose from window, ladder"),
    ],
)
def test_bad_options(method: str, width: int | None, message: str) -> None:
    with pytest.raises(InputError, match=message):
        recode(5, method, width)
