from itertools import product
from random import Random

import pytest

from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.units.prime import (
    CarrySaveBank,
    CarrySaveMultiplier,
    DivstepInverter,
    WordSerialAdder,
)
from curvesmith.field import PrimeField
from units.bench import check_unit

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1

either_sum = pytest.mark.parametrize("pipelined", [False, True])


def operands(p, count):
    """Every element of a tiny field; otherwise the extremes, then random ones."""
    if p < 40:
        return list(range(p))
    random, top = Random(p), 1 << p.bit_length() - 1
    return [
        0,
        1,
        2,
        p - 1,
        p - 2,
        p // 2,
        p // 2 + 1,
        top,
        top - 1,
        0xFFD6 % p,
        *(random.randrange(p) for _ in range(count)),
    ]


@pytest.mark.parametrize(
    ("p", "digit", "word"),
    [
        (3, 1, 1),
        (13, 1, 4),
        (31, 2, 2),
        (17, 5, 5),
        (0xFFEF, 1, 16),
        (0xFFEF, 3, 5),
        (0x10001, 4, 8),
        (P256, 8, 32),
    ],
)
@either_sum
def test_multiplier(tmp_path, p, digit, word, pipelined):
    steps = -(-p.bit_length() // digit)
    scale = pow(2, -steps * digit, p)
    jobs = [(Opcode.MULTIPLY, a, b, a * b * scale % p) for a, b in product(operands(p, 4), repeat=2)]
    check_unit(
        tmp_path, PrimeField(p), CarrySaveMultiplier(PrimeField(p), digit, word, pipelined=pipelined), jobs
    )


@pytest.mark.parametrize(
    ("p", "digit", "word", "ways"),
    [(13, 1, 4, 2), (31, 1, 2, 5), (17, 2, 3, 3), (2**35 - 31, 2, 7, 3), (P256, 1, 128, 4)],
)
def test_a_bank_of_multipliers(tmp_path, p, digit, word, ways):
    scale = pow(2, p.bit_length() // -digit * digit, p)
    jobs = [(Opcode.MULTIPLY, a, b, a * b * scale % p) for a, b in product(operands(p, 2), repeat=2)]
    check_unit(tmp_path, PrimeField(p), CarrySaveBank(PrimeField(p), digit, word, ways), jobs)


@pytest.mark.parametrize(
    ("p", "word"), [(3, 1), (13, 4), (31, 2), (17, 3), (0xFFEF, 16), (0xFFEF, 5), (P256, 32)]
)
@either_sum
def test_adder(tmp_path, p, word, pipelined):
    meanings = {
        Opcode.ADD: lambda a, b: (a + b) % p,
        Opcode.BELOW: lambda a, b: a < b,
        Opcode.SUBTRACT: lambda a, b: (a - b) % p,
        Opcode.HALVE: lambda a, b: a * (p + 1) // 2 % p,
        Opcode.EQUAL: lambda a, b: a == b,
        Opcode.NEGATE: lambda a, b: -b % p,
        Opcode.IS_ZERO: lambda a, b: a == 0,
        Opcode.COPY: lambda a, b: a,
    }
    jobs = [
        (op, a, b, meaning(a, b))
        for a, b in product(operands(p, 2), repeat=2)
        for op, meaning in meanings.items()
    ]
    jobs += [(Opcode.BELOW, a, p, a < p) for a in (p - 1, p, (1 << p.bit_length()) - 1)]
    check_unit(tmp_path, PrimeField(p), WordSerialAdder(PrimeField(p), word, pipelined=pipelined), jobs)


@pytest.mark.parametrize(
    ("p", "word"), [(3, 2), (5, 1), (31, 5), (37, 2), (0xFFEF, 16), (0x10001, 6), (P256, 128)]
)
def test_inverter(tmp_path, p, word):
    r = pow(2, p.bit_length(), p)
    jobs = [(Opcode.INVERT, a, 0, pow(a, p - 2, p) * r * r % p) for a in operands(p, 10)]
    check_unit(tmp_path, PrimeField(p), DivstepInverter(PrimeField(p), word, r), jobs)
