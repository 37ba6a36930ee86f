"""The catalogue, and the validation of users' curves."""

import json
import warnings
from typing import Any

import pytest

import curvesmith
import published
from curvesmith import Curve, InputError, WeakCurveWarning
from oracle import Weierstrass

pytestmark = pytest.mark.filterwarnings("ignore::curvesmith.WeakCurveWarning")

P256 = curvesmith.curve("P-256")


@pytest.mark.parametrize("curve", curvesmith.curves(), ids=lambda curve: curve.name)
def test_a_catalogue_curve_passes_as_a_users(curve: Curve) -> None:
    copy = Curve.from_toml(curve.to_toml().replace(f'"{curve.name}"', '"mine"'))
    assert (copy.name, copy.is_named) == ("mine", False)
    assert copy == curve and copy.order_is_prime
    assert Curve.from_toml(curve.to_toml()).is_named
    for name in (curve.name, *curve.aliases):
        assert curvesmith.curve(name).name == curve.name


@pytest.mark.parametrize(
    "name", ["p256", "P_256", " secp256r1 ", "prime256v1", "NIST P-256", "1.2.840.10045.3.1.7"]
)
def test_usual_names(name: str) -> None:
    assert curvesmith.curve(name).name == "P-256"


def test_the_two_curves_called_bn254() -> None:
    # EIP-196 gives the first prime; Nogami and others give the second curve's u.
    ethereum = curvesmith.curve("bn254")
    assert ethereum.p == 21888242871839275222246405745257275088696311157297823662689037894645226208583
    assert ethereum == curvesmith.curve("alt_bn128")
    u = -(2**62 + 2**55 + 1)
    assert curvesmith.curve("Fp254BNb").p == 36 * u**4 + 36 * u**3 + 24 * u**2 + 6 * u + 1


@pytest.mark.parametrize(
    ("name", "message"),
    [("secp256k2", "did you mean secp256k1"), ("brainpool256", "brainpoolP256r1"), ("", "choose from P-192")],
)
def test_unknown_names(name: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        curvesmith.curve(name)


def test_every_entry_of_std_curves_loads_or_gives_its_cause() -> None:
    catalogue = {name: curve for curve in curvesmith.curves() for name in (curve.name, *curve.aliases)}
    loaded, refused = 0, {}
    for file in published.path("std-curves").glob("*/curves.json"):
        for entry in json.loads(file.read_text())["curves"]:
            address = f"{file}#{entry['name']}"
            if entry["field"]["type"] == "Extension" or entry["field"].get("basis") == "normal":
                with pytest.raises(InputError, match=r"only prime and binary fields|in a polynomial basis"):
                    curvesmith.curve(address)
                continue
            try:
                curve = curvesmith.curve(address)
            except InputError as error:
                refused[entry["name"]] = str(error)
                continue
            loaded += 1
            assert (curve.order, curve.cofactor) == (int(entry["order"], 16), int(entry["cofactor"], 16))
            # std-curves gives these two names to other models of the catalogue's curves.
            assert (curve == catalogue.get(entry["name"], curve)) != (entry["name"] in ("Ed448", "Curve1174"))
    assert list(refused) == ["ssc-192"]
    assert "not the number of points" in refused["ssc-192"]
    assert loaded > 230


def test_the_order_that_std_curves_gives_for_ssc_192_is_false() -> None:
    entries = json.loads(published.path("std-curves/other/curves.json").read_text())["curves"]
    (entry,) = (entry for entry in entries if entry["name"] == "ssc-192")
    p, a, b = int(entry["field"]["p"], 16), *(int(entry["params"][key]["raw"], 16) for key in "ab")
    y = pow(b, (p + 1) // 4, p)
    assert y * y % p == b
    assert Weierstrass(p, a, b).mul(int(entry["order"], 16), (0, y)) is not None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"p": 2}, "always singular when p = 2"),
        ({"p": 21}, "p is not prime"),
        ({"p": -19}, "p is not prime"),
        ({"p": 0}, "p is not prime"),
        ({"p": 2**1279 - 1}, "1279 bits; the limit is 1024"),
        ({"a": -3, "b": 2}, "singular"),
        ({"generator": (1, 6)}, "generator: the point is not on the curve"),
        ({"generator": (20, 5)}, "generator: x is out of range"),
        ({"generator": (1, 5, 1)}, "generator: give a pair"),
        ({"generator": (1, 5), "order": 5}, "order·generator is not the neutral element"),
        ({"order": 0}, "must be positive"),
        ({"order": 2**70_000}, "the order is wrong"),
        ({"order": 7}, "has 20 points"),
        ({"order": 5, "cofactor": 1}, "has 20 points, so it is 4"),
        ({"cofactor": 1}, "without an order"),
        ({"name": "two\nlines"}, "one line"),
    ],
)
def test_bad_parameters(changes: dict[str, Any], message: str) -> None:
    with pytest.raises(InputError, match=message):
        Curve.weierstrass(**{"p": 19, "a": 2, "b": 3, **changes})


@pytest.mark.parametrize("name", ["P-256", "secp128r2"])
def test_hasse_fixes_the_cofactor(name: str) -> None:
    known = curvesmith.curve(name)
    assert Curve.weierstrass(known.p, known.a, known.b, order=known.order).cofactor == known.cofactor
    with pytest.raises(InputError, match=f"with this order it is {known.cofactor}"):
        Curve.weierstrass(known.p, known.a, known.b, order=known.order, cofactor=2)


def test_a_false_order_is_caught_without_a_generator() -> None:
    with pytest.raises(InputError, match="not the number of points"):
        Curve.weierstrass(P256.p, P256.a, P256.b + 1, order=P256.order)


def test_a_cofactor_that_hasse_leaves_open_is_tested() -> None:
    # With p = 3 mod 4, y² = x³ + x is supersingular: it has p + 1 points.
    p = 2**127 - 1
    assert Curve.weierstrass(p, 1, 0, generator=(0, 0), order=2).cofactor is None
    assert Curve.weierstrass(p, 1, 0, generator=(0, 0), order=2, cofactor=2**126).cofactor == 2**126
    with pytest.raises(InputError, match="not the number of points"):
        Curve.weierstrass(p, 1, 0, generator=(0, 0), order=2, cofactor=2**126 + 1)


def test_a_false_count_that_annihilates_the_whole_curve_is_caught() -> None:
    # With p = m² + 1, this group is Z/m × Z/m, so m² + m kills every point. Only the twist shows the lie.
    m = 1054
    oracle = Weierstrass(m * m + 1, 1, 0)
    assert len(oracle.points()) + 1 == m * m
    assert Curve.weierstrass(oracle.p, 1, 0, order=m * m).cofactor == 1
    with pytest.raises(InputError, match="not the number of points"):
        Curve.weierstrass(oracle.p, 1, 0, order=m * m + m)


def test_what_is_missing_is_named() -> None:
    curve = Curve.weierstrass(19, -17, 22)
    assert (curve.parameters, curve.order, curve.cofactor) == ({"a": 2, "b": 3}, None, None)
    assert not curve.has_generator and not curve.order_is_prime
    with pytest.raises(InputError, match="has no generator"):
        _ = curve.generator
    with pytest.raises(InputError, match="has no order"):
        curve.point(1, 5).in_subgroup()


def test_an_order_may_be_longer_than_the_field() -> None:
    curve = curvesmith.curve("secp160r1")
    assert (curve.field_bits, curve.scalar_bits) == (160, 161)


@pytest.mark.parametrize(
    ("p", "a", "b", "order", "reason"),
    [
        (17, 2, 2, 19, "order has only 5 bits"),
        (19, 2, 3, 20, "not prime"),
        (19, 2, 3, None, "order is not given"),
        (11, 1, 5, 11, "anomalous"),
        (19, 1, 0, 5, "embedding degree is only 2"),
    ],
)
def test_weak_curves_warn(p: int, a: int, b: int, order: int | None, reason: str) -> None:
    with pytest.warns(WeakCurveWarning, match=reason):
        curve = Curve.weierstrass(p, a, b, order=order)
    assert any(reason in text for text in curve.warnings)


def test_only_short_catalogue_curves_warn() -> None:
    with warnings.catch_warnings(action="error"):
        for curve in curvesmith.curves():
            if curve.field_bits >= 192:
                assert curvesmith.curve(curve.name).warnings == []
    with pytest.warns(WeakCurveWarning, match="secp112r1"):
        curvesmith.curve("secp112r1")


def test_primality() -> None:
    limit = 100_000
    composites = {multiple for d in range(2, 317) for multiple in range(d * d, limit, d)}
    assert {n for n in range(-3, limit) if curvesmith.is_prime(n)} == set(range(2, limit)) - composites
    mersenne = [e for e in range(2, 700) if curvesmith.is_prime(2**e - 1)]
    assert mersenne == [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607]
    # Strong pseudoprimes to base 2; the squares are those of the Wieferich primes.
    for n in (1093**2, 3511**2, 151 * 751 * 28351, 149491 * 747451 * 34233211):
        assert not curvesmith.is_prime(n)
