"""Fixed-base tables, interleaved sums and the split of k on curves with a = 0, against the oracle."""

import itertools
import pickle
import random

import pytest

import curvesmith
from curvesmith import Curve, InputError
from groups import affine, multiples, oracle_of, prime_order_toy
from oracle import Weierstrass

pytestmark = pytest.mark.filterwarnings("ignore::curvesmith.WeakCurveWarning")

NAMES = [
    *("P-256", "P-384", "P-521", "secp256k1", "secp160k1", "secp224k1", "BN254", "BLS12-381", "secp112r2"),
    *("brainpoolP256r1", "edwards25519", "edwards448", "BabyJubjub", "Curve25519", "sect113r1", "K-163"),
]


def edge_scalars(curve: Curve) -> list[int]:
    n, bits = curve.order, curve.scalar_bits
    assert n is not None
    tops = [2**length - 1 for length in (bits, -(-bits // 8) * 8 + 8, bits + 20)]
    return [0, 1, -1, 32, 33, n - 1, n, n + 1, -n, n // 3, *tops, random.Random(1).randrange(n)]


@pytest.mark.parametrize("name", NAMES)
def test_tables_at_full_size(name: str) -> None:
    curve = curvesmith.curve(name)
    oracle, g = oracle_of(curve), curve.generator
    point = g.mul(7)
    table = point.precompute()
    for k in edge_scalars(curve):
        expected = oracle.mul(k, affine(g))
        assert affine(k * g) == expected, k
        assert affine(k * table) == oracle.mul(7, expected), k
        assert affine(g.mul_add_vartime(k, point, -k)) == oracle.mul(-6, expected), k
        assert affine(table.mul_add_vartime(k, g, k)) == oracle.mul(8, expected), k


@pytest.mark.parametrize("name", ["P-256", "secp256k1", "edwards25519", "sect113r1", "Curve25519"])
def test_interleaved_sums_that_meet_their_own_terms(name: str) -> None:
    curve = curvesmith.curve(name)
    oracle, g = oracle_of(curve), curve.generator
    expected = {k: oracle.mul(k, affine(g)) for k in range(-9, 10)}
    for m, u, v in itertools.product([0, 1, -1, 2], range(-3, 4), range(-3, 4)):
        assert affine(g.mul_add_vartime(u, g.mul(m), v)) == expected[u + m * v], (m, u, v)


@pytest.mark.parametrize("name", ["P-256", "secp256k1", "secp160k1", "P-521"])
def test_a_last_window_that_equals_the_sum_below_it(name: str) -> None:
    """k = d·2^s + r, where r = d·2^s modulo n: the two terms of an addition are then the same point."""
    curve = curvesmith.curve(name)
    oracle, n, g = oracle_of(curve), curve.order, curve.generator
    assert n is not None
    for shift, digit in itertools.product(range(curve.scalar_bits - 8, curve.scalar_bits + 2), [1, 15, 16]):
        k = (digit << shift + 1) - round((digit << shift) / n) * n
        assert affine(k * g) == oracle.mul(k, affine(g)), k


@pytest.mark.parametrize("start", [60, 120, 250, 500, 2000, 4000, 8100, 16400])
@pytest.mark.parametrize("a", [0, -3])
def test_every_scalar_on_curves_of_prime_order(start: int, a: int) -> None:
    curve = prime_order_toy(start, a)
    g, expected = curve.generator, multiples(curve)
    n = len(expected)
    for k in range(-3, 1 << curve.scalar_bits):
        products = [k * g, g.mul(k), g.mul(k, width=2), g.mul_add_vartime(k + 1, -g, 1)]
        assert [*map(affine, products)] == [expected[k % n]] * 4, k


@pytest.mark.parametrize("with_order", [True, False])
def test_tables_of_points_outside_the_subgroup(with_order: bool) -> None:
    """Of these 4·67 points, some are too small for a table, and some get one without a prime order."""
    candidates = (Weierstrass(263, 1, b) for b in range(1, 263))
    oracle = next(each for each in candidates if not each.is_singular() and len(each.points()) == 267)
    curve = Curve.weierstrass(oracle.p, oracle.a, oracle.b, order=67 if with_order else None)
    points = [curve.neutral, *(curve.point(x, y) for x, y in oracle.points() if y == 0 or x % 8 == 0)]
    for point, other in zip(points, reversed(points), strict=True):
        table, expected = point.precompute(), None
        for k in range(600):
            assert affine(k * table) == expected, (point, k)
            assert affine(table.mul_add_vartime(k, other, 1)) == oracle.add(expected, affine(other))
            expected = oracle.add(expected, affine(point))


def test_a_table_as_an_object() -> None:
    point = 5 * curvesmith.curve("P-256").generator
    table = pickle.loads(pickle.dumps(point.precompute()))
    assert table.point == point and table * 2 == point + point
    with pytest.raises(InputError, match="different curves"):
        table.mul_add_vartime(1, curvesmith.curve("P-384").generator, 1)
