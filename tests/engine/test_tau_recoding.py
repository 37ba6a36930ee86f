"""The τ-adic digits, against their definition on plain integers: one division by τ at a time."""

import itertools
import random
import statistics

import pytest

import curvesmith
from curvesmith import Curve, InputError, recode

pytestmark = pytest.mark.filterwarnings("ignore::curvesmith.WeakCurveWarning")

Element = tuple[int, int]
"""d0 + d1·τ, where τ² = μτ − 2."""


def mu_of(curve: Curve) -> int:
    return 1 if curve.a == 1 else -1


def norm(element: Element, mu: int) -> int:
    d0, d1 = element
    return d0 * d0 + mu * d0 * d1 + 2 * d1 * d1


def root(mu: int, width: int) -> int:
    """t_w, to which τ is congruent modulo τ^w."""
    return next(t for t in range(0, 2**width, 2) if (t * t - mu * t + 2) % 2**width == 0)


def lazily_reduced(k: int, mu: int, m: int) -> Element:
    d0, d1 = k, 0
    for _ in range(max(1, -(-(2 * k.bit_length() - m - 2) // m))):
        r0, r1, p0, p1 = 0, 0, 1, 0
        for _ in range(m):
            half, u = divmod(d0, 2)
            d0, d1, r0, r1 = d1 + mu * half, -half, r0 + u * p0, r1 + u * p1
            p0, p1 = -2 * p1, p0 + mu * p1
        d0, d1 = d0 + r0, d1 + r1
    return d0, d1


def tau_naf(element: Element, curve: Curve, width: int) -> list[int]:
    (d0, d1), mu, alphas, digits = element, mu_of(curve), curve.tau_digits(width), []
    t, half = root(mu, width), 2 ** (width - 1)
    while d0 or d1:
        u = (d0 + d1 * t + half) % 2**width - half if d0 % 2 else 0
        sign, (beta, gamma) = (u > 0) - (u < 0), alphas[abs(u) // 2]
        d0, d1 = d0 - sign * beta, d1 - sign * gamma
        d0, d1 = d1 + mu * d0 // 2, -d0 // 2
        digits.append(u)
    return digits


def test_the_digits_of_solinas() -> None:
    # Hankerson, Menezes and Vanstone, "Guide to Elliptic Curve Cryptography", table 3.9.
    a_is_zero, a_is_one = curvesmith.curve("K-233"), curvesmith.curve("K-163")
    assert a_is_zero.tau_digits(2) == [(1, 0)]
    assert a_is_zero.tau_digits(4) == [(1, 0), (-3, -1), (-1, -1), (1, -1)]
    assert a_is_one.tau_digits(5) == [(1, 0), (-3, 1), (-1, 1), (1, 1), (-3, 2), (-1, 2), (1, 2), (1, -3)]


@pytest.mark.parametrize("width", range(2, 9))
@pytest.mark.parametrize("name", ["K-163", "K-233"])
def test_each_digit_is_the_least_of_its_class(name: str, width: int) -> None:
    curve = curvesmith.curve(name)
    mu, least = mu_of(curve), {}
    t, square = root(mu, width), itertools.product(range(-30, 31), repeat=2)
    for d0, d1 in sorted(square, key=lambda pair: -norm((pair[0], pair[1]), mu)):
        least[(d0 + d1 * t) % 2**width] = d0, d1
    assert curve.tau_digits(width) == [least[u] for u in range(1, 2 ** (width - 1), 2)]


@pytest.mark.parametrize("a", [0, 1])
@pytest.mark.parametrize(
    "exponents",
    [[2, 1, 0], [3, 1, 0], [7, 1, 0], [52, 3, 0], [163, 7, 6, 3, 0], [1024, 19, 6, 1, 0]],
    ids=str,
)
def test_the_digits_follow_the_definition(exponents: list[int], a: int) -> None:
    curve, m, rng = Curve.binary(exponents, a, 1), exponents[0], random.Random(a)
    lengths = [m - 1, m, m + 1, m + 2, 2 * m, 1079, 1300]
    for k in [*range(20 if m > 7 else 260), *(2**n - 1 for n in lengths), *map(rng.getrandbits, lengths)]:
        reduced = lazily_reduced(k, mu_of(curve), m)
        assert recode(k, "tnaf", curve=curve) == tau_naf(reduced, curve, 2)
        for width in range(2, 9):
            digits = tau_naf(reduced, curve, width)
            assert recode(k, "wtnaf", width, curve) == digits, (k, width)
            assert recode(-k, "wtnaf", width, curve) == [-digit for digit in digits]


@pytest.mark.parametrize("width", range(5, 9))
@pytest.mark.parametrize("a", [0, 1])
@pytest.mark.parametrize("exponents", [[2, 1, 0], [3, 1, 0], [7, 1, 0], [52, 3, 0], [105, 4, 0]], ids=str)
def test_regular_digits_are_odd_and_sum_to_k(exponents: list[int], a: int, width: int) -> None:
    curve, m, rng = Curve.binary(exponents, a, 1), exponents[0], random.Random(a)
    mu, alphas, lengths = mu_of(curve), curve.tau_digits(width), set()

    def shifted(d0: int, d1: int, count: int) -> Element:
        for _ in range(count):
            d0, d1 = -2 * d1, d0 + mu * d1
        return d0, d1

    t0, t1 = shifted(1, 0, m)
    t0 -= 1
    for k in [*range(70), *(2**bits - 1 for bits in range(3 * m)), *map(rng.getrandbits, range(3 * m))]:
        digits, d0, d1 = recode(k, "twindow", width, curve), 0, 0
        for u in reversed(digits):
            assert u % 2 == 1
            (d0, d1), (beta, gamma), sign = shifted(d0, d1, width - 1), alphas[abs(u) // 2], u // abs(u)
            d0, d1 = d0 + sign * beta, d1 + sign * gamma
        # τ^m − 1 divides the sum less k if its norm divides their product with its conjugate.
        d0, size = d0 - k, norm((t0, t1), mu)
        assert (d0 * (t0 + mu * t1) + 2 * d1 * t1) % size == (d1 * t0 - d0 * t1) % size == 0, k
        lengths.add(len(digits))
    assert len(lengths) == 1


@pytest.mark.parametrize("width", [2, 4])
def test_the_mean_weight_is_within_one_of_the_best(width: int) -> None:
    """Solinas's reduction, which holds only in the subgroup, leaves a mean weight of m/(w + 1)."""
    curve, rng = curvesmith.curve("K-163"), random.Random(1)
    assert curve.order is not None
    recoded = (recode(rng.randrange(curve.order), "wtnaf", width, curve) for _ in range(4000))
    mean = statistics.fmean(len(digits) - digits.count(0) for digits in recoded)
    assert abs(mean - 163 / (width + 1)) < 1


@pytest.mark.parametrize("method", ["tnaf", "wtnaf", "twindow"])
@pytest.mark.parametrize("name", ["B-163", "P-256", "secp256k1", "edwards-K-233"])
def test_other_curves_are_refused(name: str, method: str) -> None:
    curve, message = curvesmith.curve(name), f"need a Koblitz curve.* {name} is not one; use the method wnaf"
    assert method not in curve.methods
    with pytest.raises(InputError, match=message):
        curve.generator.mul_vartime(3, method)
    with pytest.raises(InputError, match=message):
        recode(3, method, curve=curve)
    with pytest.raises(InputError, match=message):
        curve.tau_digits(4)


def test_bad_arguments() -> None:
    curve = curvesmith.curve("K-233")
    with pytest.raises(InputError, match="give a Koblitz curve"):
        recode(3, "tnaf")
    with pytest.raises(InputError, match="takes no width; leave it out, or use wtnaf"):
        recode(3, "tnaf", 4, curve)
    for width in (-1, 1, 9, 2**70):
        with pytest.raises(InputError, match="from 2 to 8"):
            curve.tau_digits(width)
