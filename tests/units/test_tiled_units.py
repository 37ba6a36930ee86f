from itertools import product
from random import Random

import pytest

from curvesmith.compiler.machine import OFFSET, Opcode
from curvesmith.compiler.units.folding import plan_folding
from curvesmith.compiler.units.tiled import LazyAdder, SequentialMontgomery, TiledMultiplier
from curvesmith.field import PrimeField
from units.bench import check_unit

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
SPECIAL = {
    "P-192": 2**192 - 2**64 - 1,
    "P-224": 2**224 - 2**96 + 1,
    "P-256": P256,
    "P-384": 2**384 - 2**128 - 2**96 + 2**32 - 1,
    "P-521": 2**521 - 1,
    "25519": 2**255 - 19,
    "448": 2**448 - 2**224 - 1,
    "secp256k1": 2**256 - 2**32 - 977,
}


def operands(p, headroom, count):
    """Up to the largest that the compiler may send."""
    random, most = Random(p), p << headroom
    ones = (1 << most.bit_length() - 1) - 1
    return [0, 1, p - 1, p, most, most - 1, ones, ones + 1, *(random.randrange(most) for _ in range(count))]


def check_multiplier(folder, p, headroom, tile, rows, passes, word, folding, fused, long=0):
    field = PrimeField(p)
    plan = plan_folding(p, 2 * (field.bits + headroom), word) if folding else None
    assert bool(plan) == folding
    unit = TiledMultiplier(field, headroom, tile, rows, passes, word, plan, fused, long)
    check_products(folder, unit)


def check_products(folder, unit):
    field, p, headroom, fused = unit.field, unit.field.p, unit.headroom, unit.fused
    scale = pow(unit.representation.factor, -1, p)
    values = operands(p, headroom, 3 if p > 2**100 else 12)
    jobs = [(Opcode.MULTIPLY, a, b, p, a * b * scale % p) for a, b in product(values, repeat=2)]
    for a, b in product(values, repeat=2) if fused else ():
        jobs.append((Opcode.MULTIPLY_SUM, a // 3, b, a - a // 3, a * b * scale % p))
        left, right = a % ((p << headroom) - OFFSET * p + 1), b % (OFFSET * p + 1)
        jobs.append((Opcode.MULTIPLY_DIFFERENCE, left, b, right, (left - right) * b * scale % p))
    Random(0).shuffle(jobs)
    check_unit(folder, field, unit, jobs, RegisterBits=field.bits + headroom)


@pytest.mark.parametrize(
    ("p", "headroom", "tile", "rows", "passes", "word", "folding", "fused"),
    [
        (3, 3, 4, 1, 1, 2, False, False),
        (31, 3, 4, 1, 1, 4, True, True),
        (0xFFEF, 6, 6, 1, 3, 8, False, True),
        (0xFFEF, 4, 4, 3, 2, 9, True, False),
        (0x10001, 6, 5, 2, 1, 64, False, False),
        pytest.param(2**61 - 1, 6, 8, 1, 9, 7, True, True, marks=pytest.mark.full),
        (2**64 - 2**32 + 1, 6, 17, 2, 1, 40, True, False),
        (2**64 + 13, 6, 7, 1, 4, 40, False, False),
        (P256, 6, 17, 4, 1, 136, True, False),
        pytest.param(P256, 6, 18, 2, 1, 136, False, True, marks=pytest.mark.full),
    ],
    ids=lambda value: "P-256" if value == P256 else None,
)
def test_multiplier(tmp_path, p, headroom, tile, rows, passes, word, folding, fused):
    check_multiplier(tmp_path, p, headroom, tile, rows, passes, word, folding, fused)


@pytest.mark.parametrize(
    ("p", "tile", "long", "rows", "passes", "folding"),
    [
        (0xFFEF, 4, 7, 2, 1, True),
        (0x10001, 5, 6, 1, 2, False),
        pytest.param(0xFFEF, 5, 21, 2, 1, False, marks=pytest.mark.full),
        pytest.param(P256, 17, 24, 4, 1, True, marks=pytest.mark.full, id="P-256"),
    ],
)
def test_multiplier_with_rectangular_tiles(tmp_path, p, tile, long, rows, passes, folding):
    check_multiplier(tmp_path, p, 6, tile, rows, passes, 68, folding, False, long)


@pytest.mark.parametrize(
    ("p", "headroom", "tile", "rows", "passes", "word", "long"),
    [
        (3, 3, 5, 1, 1, 1, 0),
        (0xFFEF, 6, 6, 1, 3, 8, 0),
        (0x10001, 6, 5, 2, 2, 1, 7),
        (2**64 + 13, 6, 7, 3, 1, 40, 0),
        pytest.param(SPECIAL["P-384"], 6, 17, 2, 1, 98, 0, marks=pytest.mark.full, id="P-384"),
    ],
)
def test_sequential_multiplier(tmp_path, p, headroom, tile, rows, passes, word, long):
    check_products(
        tmp_path, SequentialMontgomery(PrimeField(p), headroom, tile, rows, passes, word, long=long)
    )


@pytest.mark.full
@pytest.mark.parametrize("name", SPECIAL)
def test_multiplier_on_each_special_prime(tmp_path, name):
    check_multiplier(tmp_path, SPECIAL[name], 6, 17, 3, 1, 136, True, False)


@pytest.mark.parametrize("name", SPECIAL)
def test_a_fold_keeps_the_residue_and_its_bound(name):
    p = SPECIAL[name]
    plan, random = plan_folding(p, 2 * p.bit_length() + 12, 100), Random(0)
    for _ in range(200):
        number = sum(random.choice([0, 1, 2**32 - 1, random.getrandbits(32)]) << 32 * i for i in range(34))
        number = wires = number % 2**plan.bits
        for step in plan.rounds:
            rows = [step.constant or 0] + [
                sum(
                    ((~wires if part.inverted else wires) >> part.source) % 2**part.length << part.target
                    for part in row
                )
                for row in step.rows
            ]
            limbs = [sum((row >> j * step.limb) % 2**step.limb for row in rows) for j in range(step.limbs)]
            wires = sum(limb << j * (step.limb + step.guard) for j, limb in enumerate(limbs))
        assert sum(rows) < 2 * p and sum(rows) % p == number % p


def test_a_prime_of_no_special_form_has_no_fold():
    assert plan_folding(0xA9FB57DBA1EEA9BC3E660A909D838D726E3BF623D52620282013481D1F6E5377, 524, 136) is None


@pytest.mark.parametrize(
    ("p", "headroom", "word"), [(3, 3, 1), (0xFFEF, 4, 7), (0x10001, 6, 64), (P256, 6, 136)]
)
@pytest.mark.parametrize("selecting", [False, True])
def test_adder(tmp_path, p, headroom, word, selecting):
    most, bits = p << headroom, p.bit_length() + headroom
    jobs = []
    for a, b in product(operands(p, headroom, 6), repeat=2):
        jobs += [
            (Opcode.BELOW, a, b, a < b),
            (Opcode.COPY, a, b, a),
            (Opcode.ADD, a, min(b, most - a), min(a + b, most)),
        ]
        if 0 <= a - b + OFFSET * p <= most:
            jobs.append((Opcode.SUBTRACT, a, b, a - b + OFFSET * p))
    check_unit(tmp_path, PrimeField(p), LazyAdder(bits, word, selecting), jobs, RegisterBits=bits)
