"""The modulus register, and the units that must be right for any odd modulus that it is given."""

from itertools import product
from math import gcd
from random import Random

import pytest

from curvesmith.compiler.machine import OFFSET, Opcode
from curvesmith.compiler.units.binary import DigitSerialMultiplier
from curvesmith.compiler.units.folding import plan_folding
from curvesmith.compiler.units.modulus import ModulusRegister
from curvesmith.compiler.units.prime import CarrySaveMultiplier, DivstepInverter, WordSerialAdder
from curvesmith.compiler.units.tiled import LazyAdder, SequentialMontgomery, TiledMultiplier
from curvesmith.field import BinaryField, PrimeField
from units.bench import Modulus, check_unit, negative_inverse

TINY, WIDE = PrimeField(13), PrimeField(2**37 - 25)
HEADROOM = 3


def moduli(bits):
    """Every odd one of a tiny width. Otherwise long and short ones take turns, prime and composite."""
    if bits <= 4:
        return range(3, 1 << bits, 2)
    random = Random(bits)
    return [(1 << bits) - 1, 3, (1 << bits - 1) + 1, 45, random.getrandbits(bits) | 1, (1 << bits // 2) + 1]


def below(limit):
    return range(limit) if limit <= 16 else [0, 1, limit // 2, limit - 1, Random(limit).randrange(limit)]


def for_each_modulus(field, jobs):
    return [job for m in moduli(field.bits) for job in (Modulus(m), *jobs(m))]


@pytest.mark.parametrize(("field", "inverse_bits"), [(TINY, 0), (TINY, 1), (TINY, 9), (WIDE, 20), (WIDE, 51)])
@pytest.mark.parametrize("wait", [0, 70])
def test_the_register_gives_the_modulus_and_its_inverse_and_keeps_them(tmp_path, field, inverse_bits, wait):
    unit = ModulusRegister(field.bits, inverse_bits)
    jobs = [
        (Opcode.SET_MODULUS, m, 0, negative_inverse(m, inverse_bits) << field.bits | m)
        for m in moduli(field.bits)
    ]
    late = dict.fromkeys(["Latency", "Interval"], wait) if wait else {}
    check_unit(tmp_path, field, unit, jobs, RegisterBits=field.bits + inverse_bits, **late)


@pytest.mark.parametrize(("field", "digit", "word", "pipelined"), [(TINY, 1, 3, False), (WIDE, 5, 16, True)])
def test_the_carry_save_multiplier_reduces_any_integer(tmp_path, field, digit, word, pipelined):
    unit = CarrySaveMultiplier(field, digit, word, pipelined=pipelined)
    radix = 2 ** (-(-field.bits // digit) * digit)

    def jobs(m):
        pairs = product([*below(1 << field.bits), m - 1, m], below(m))
        return [(Opcode.MULTIPLY, a, b, a * b * pow(radix, -1, m) % m) for a, b in pairs]

    check_unit(tmp_path, field, unit, for_each_modulus(field, jobs))


@pytest.mark.parametrize(
    ("kind", "field", "shape", "fused"),
    [
        (TiledMultiplier, TINY, (4, 1, 1), False),
        (TiledMultiplier, WIDE, (5, 2, 2), True),
        (SequentialMontgomery, WIDE, (5, 2, 1), False),
    ],
)
def test_the_tiled_montgomery_multiplier_reduces_any_integer(tmp_path, kind, field, shape, fused):
    unit = kind(field, HEADROOM, *shape, 16, fused=fused)

    def jobs(m):
        scale, lazy = pow(2, -unit.inverse_bits, m), below((m << HEADROOM) + 1)
        for a, b in [*product(below(1 << field.bits), below(2 * m)), *product(lazy, lazy)]:
            yield Opcode.MULTIPLY, a, b, a * b * scale % m
        for a, b, c in product(below(2 * m), lazy[-2:], below(OFFSET * m)[-2:]) if fused else ():
            yield Opcode.MULTIPLY_DIFFERENCE, a, b, c, (a - c) * b * scale % m

    check_unit(tmp_path, field, unit, for_each_modulus(field, jobs), RegisterBits=field.bits + HEADROOM)


@pytest.mark.parametrize(("field", "word"), [(TINY, 3), (WIDE, 16)])
@pytest.mark.parametrize("pipelined", [False, True])
def test_the_word_serial_adder(tmp_path, field, word, pipelined):
    def jobs(m):
        for a, b in product(below(m), repeat=2):
            yield Opcode.ADD, a, b, (a + b) % m
            yield Opcode.SUBTRACT, a, b, (a - b) % m
        for a in below(m):
            yield Opcode.HALVE, a, 0, a * pow(2, -1, m) % m
            yield Opcode.NEGATE, 0, a, -a % m
        integers = [*below(1 << field.bits), m - 1, m]
        for a in integers:
            yield Opcode.COPY, a, m, a
            yield Opcode.ADD, a, 0, a - m if a >= m else a
            yield Opcode.IS_ZERO, a, m, a == 0
            for b in integers[-4:]:
                yield Opcode.BELOW, a, b, a < b
                yield Opcode.EQUAL, a, b, a == b

    unit = WordSerialAdder(field, word, pipelined=pipelined)
    check_unit(tmp_path, field, unit, for_each_modulus(field, jobs))


def test_the_lazy_adder(tmp_path):
    bits = WIDE.bits + HEADROOM

    def jobs(m):
        for a, b in product(below(OFFSET * m), repeat=2):
            yield Opcode.ADD, a, b, a + b
            yield Opcode.SUBTRACT, a, b, a - b + OFFSET * m
        for a, b in product([*below(1 << bits), m], repeat=2):
            yield Opcode.COPY, a, b, a
            yield Opcode.BELOW, a, b, a < b

    check_unit(tmp_path, WIDE, LazyAdder(bits, 16), for_each_modulus(WIDE, jobs), RegisterBits=bits)


@pytest.mark.parametrize(("field", "word"), [(TINY, 4), (WIDE, 19)])
def test_the_divider_gives_zero_and_never_the_modulus(tmp_path, field, word):
    def jobs(m):
        return [
            (Opcode.DIVIDE, a, b, a and b * pow(a, -1, m) % m)
            for a, b in product(below(m), [*below(m), 1 << m.bit_length() - 1])
            if a == 0 or gcd(a, m) == 1
        ]

    check_unit(tmp_path, field, DivstepInverter(field, word, None), for_each_modulus(field, jobs))


def test_only_montgomery_multipliers_take_any_modulus():
    special_form = plan_folding(WIDE.p, 2 * (WIDE.bits + HEADROOM), 16)
    units = [
        CarrySaveMultiplier(WIDE, 1, 16),
        TiledMultiplier(WIDE, HEADROOM, 5, 2, 1, 16),
        TiledMultiplier(WIDE, HEADROOM, 5, 2, 1, 16, special_form),
        DigitSerialMultiplier(BinaryField(0b1011), 1),
    ]
    abilities = [(unit.takes_any_modulus, unit.inverse_bits) for unit in units]
    assert abilities == [(True, 0), (True, 50), (False, 0), (False, 0)]


def test_a_multiplier_with_its_own_modulus_has_that_montgomery_form():
    assert CarrySaveMultiplier(TINY, 1, 4, modulus=7).representation.encode(3) == 3 * 16 % 7
