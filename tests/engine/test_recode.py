"""Each recoding against its definition."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curvesmith import InputError, mul_methods, recode, recode_joint, recodings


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


def value(digits: list[int], width: int = 1) -> int:
    return sum(digit << (index * width) for index, digit in enumerate(digits))


def written(digits: list[int]) -> str:
    return "".join(map(str, reversed(digits)))


def check_block_methods(k: int) -> None:
    assert recode(k, "naf-block") == residue_digits(k, 2, signed=True)
    assert recode(k, "naf013-repaired") == residue_digits(k, 2, signed=False)
    blocks = (written(residue_digits(byte, 2, signed=False)) for byte in k.to_bytes(k.bit_length() // 8 + 1))
    assert written(recode(k, "naf013-block")) == "".join(block.zfill(8) for block in blocks).lstrip("0")


def check_joint_form(first: int, second: int) -> None:
    """Solinas's three conditions, which make the form unique."""
    rows = recode_joint(first, second)
    assert [*map(value, rows)] == [first, second] and {*rows[0], *rows[1]} <= {-1, 0, 1}
    columns = "".join("x" if any(column) else "0" for column in zip(*rows, strict=True))
    assert not re.search("xxx|0$", columns)
    for row, other in (rows, rows[::-1]):
        for index, (low, high) in enumerate(itertools.pairwise(row)):
            assert low * high != -1
            assert not (low and high) or (other[index + 1] and not other[index])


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

        digits = recode(k, "regular", width)
        assert value(digits, width) == k and len(digits) == -(-k.bit_length() // width)
        odd_digits = [digit + (index == 0 and k % 2 == 0) for index, digit in enumerate(digits)]
        assert all(digit % 2 == 1 and abs(digit) < 2**width for digit in odd_digits)

    digits = recode(k, "mof")
    signs = [digit for digit in digits if digit]
    assert value(digits) == k and signs == [-1, 1] * (len(signs) // 2)
    check_block_methods(k)
    for name in recodings():
        assert recode(-k, name) == [-digit for digit in recode(k, name)]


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


def test_every_boundary_between_two_blocks() -> None:
    for k in range(2**16):
        check_block_methods(k)


def test_the_longest_scalar() -> None:
    k = int("1101" * 16_384, 2)
    for name in recodings():
        assert value(recode(k, name), 5 if name in ("window", "regular") else 1) == k


@pytest.mark.parametrize("name", ["naf013", "naf013-block", "naf013-repaired"])
def test_the_examples_of_bafandehkar(name: str) -> None:
    assert written(recode(0b1000111011010, name)) == "1000103003010"
    table_3 = {3: "3", 6: "30", 7: "103", 250: "10303010", 251: "10303003", 253: "3030301", 255: "3030303"}
    assert {k: written(recode(k, name)) for k in table_3} == table_3
    # The paper's Table 1 gives 30030, which is 54.
    assert written(recode(55, name)) == "30103"
    assert written(recode(384, name)) == ("110000000" if name == "naf013-block" else "30000000")


def test_the_joint_form_of_every_short_pair() -> None:
    for first, second in itertools.product(range(-20, 100), repeat=2):
        check_joint_form(first, second)


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary(max_size=160), st.binary(max_size=160))
def test_the_joint_form_of_random_pairs(first: bytes, second: bytes) -> None:
    check_joint_form(int.from_bytes(first), int.from_bytes(second, signed=True))


def test_each_recoding_is_a_method() -> None:
    assert {*recodings(), "ladder", "tnaf", "wtnaf", "twindow"} == mul_methods().keys()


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
