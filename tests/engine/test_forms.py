"""Edwards, Montgomery and Alkhatib curves at full size: published vectors, keys and known hazards."""

import hashlib
import random
import subprocess
import sys
from pathlib import Path

import pytest

import curvesmith
from curvesmith import Curve, InputError
from oracle import Edwards, Montgomery
from outside import openssl
from published import rfc

pytestmark = pytest.mark.filterwarnings("ignore::curvesmith.WeakCurveWarning")

FUNCTIONS = {"X25519": (curvesmith.x25519, 32, 9), "X448": (curvesmith.x448, 56, 5)}


def clamp(data: bytes, bits: int, cofactor: int) -> int:
    return int.from_bytes(data, "little") % (1 << bits) // cofactor * cofactor | 1 << (bits - 1)


def eddsa_scalar(algorithm: str, secret: bytes) -> int:
    if algorithm.startswith("Ed25519"):
        return clamp(hashlib.sha512(secret).digest(), 255, 8)
    return clamp(hashlib.shake_256(secret).digest(57), 448, 4)


def test_rfc_8032_public_keys() -> None:
    cases = rfc(8032)
    assert {case["algorithm"].removesuffix("ph").removesuffix("ctx") for case in cases} == {
        "Ed25519",
        "Ed448",
    }
    for case in cases:
        curve = curvesmith.curve(case["algorithm"].removesuffix("ph").removesuffix("ctx"))
        k = eddsa_scalar(case["algorithm"], bytes.fromhex(case["secret"]))
        assert curve.parse_point(case["public"]) == k * curve.generator
        for method in curve.methods:
            for coordinates in ("extended", "homogeneous"):
                product = curve.generator.mul_vartime(k, method, coordinates=coordinates)
                assert product.to_bytes().hex() == case["public"]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_rfc_7748(name: str) -> None:
    function, size, base = FUNCTIONS[name]
    cases = {kind: [case for case in group if case["function"] == name] for kind, group in rfc(7748).items()}
    assert len(cases["single"]) == 2
    for case in cases["single"]:
        assert function(bytes.fromhex(case["scalar"]), bytes.fromhex(case["u"])).hex() == case["output"]

    k = u = generator = base.to_bytes(size, "little")
    (exchange,) = cases["dh"]
    for secret, own, other in ("aAB", "bBA"):
        assert function(bytes.fromhex(exchange[secret]), generator).hex() == exchange[own]
        assert (
            function(bytes.fromhex(exchange[secret]), bytes.fromhex(exchange[other])).hex()
            == exchange["shared"]
        )

    outputs = {case["iterations"]: case["output"] for case in cases["iterated"]}
    for iteration in range(1, 1001):
        k, u = function(k, u), k
        if iteration in (1, 1000):
            assert k.hex() == outputs[iteration]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_any_u_on_the_curve_or_its_twist(name: str) -> None:
    (function, size, _), curve, rng = FUNCTIONS[name], curvesmith.curve(name), random.Random(7748)
    p, bits = curve.p, curve.field_bits
    assert curve.cofactor is not None
    for u in (0, 1, 2, 3, 6, p - 1, p, p + 1, p + 9, 256**size - 1, rng.getrandbits(8 * size)):
        k, x = rng.randbytes(size), u % 2**bits % p
        # With this b, which makes the curve or its twist, y is 1; unless the point is (0, 0).
        b = (x**3 + curve.a * x * x + x) % p
        product = Montgomery(p, curve.a, b or 1).mul(clamp(k, bits, curve.cofactor), (x, 1 if b else 0))
        assert function(k, u.to_bytes(size, "little")) == (product or (0, 0))[0].to_bytes(size, "little")
    with pytest.raises(InputError, match=f"u has 3 bytes; give {size}"):
        function(bytes(size), bytes(3))
    with pytest.raises(InputError, match=f"k has 0 bytes; give {size}"):
        function(b"", bytes(size))


@pytest.mark.parametrize("name", ["Ed25519", "Ed448", "X25519", "X448"])
def test_rfc_8410_public_keys_from_openssl(name: str) -> None:
    curve = curvesmith.curve(name)
    private = openssl("genpkey", "-algorithm", name.upper(), "-outform", "DER")
    secret = private[16:]
    assert curve.cofactor is not None
    k = (
        eddsa_scalar(name, secret)
        if curve.form == "edwards"
        else clamp(secret, curve.field_bits, curve.cofactor)
    )
    expected = k * curve.generator
    if curve.form == "montgomery" and expected.y is not None and expected.y % 2:
        expected = -expected
    for form in ("PEM", "DER"):
        public = openssl("pkey", "-inform", "DER", "-pubout", "-outform", form, stdin=private)
        assert curve.parse_point(public) == expected
        with pytest.raises(InputError, match=f"is for the curve {curve.name}, not P-256"):
            curvesmith.curve("P-256").parse_point(public)
    assert curve.parse_point(public[12:]) == curve.parse_point(public[12:].hex()) == expected


def test_a_point_of_order_four_on_edwards25519() -> None:
    curve = curvesmith.curve("Ed25519")
    oracle, root = Edwards(curve.p, curve.a, curve.d), pow(2, (curve.p - 1) // 4, curve.p)
    assert curve.order is not None
    for point in (curve.point(root, 0), curve.point(root, 0) + curve.generator):
        assert point.x is not None and point.y is not None and not point.in_subgroup()
        for k in (-1, 2, 4, curve.order, curve.order + 1, 8 * curve.order):
            expected = oracle.mul(k, (point.x, point.y))
            for method in curve.methods:
                product = point.mul_vartime(k, method)
                assert (product.x, product.y) == expected


def test_the_edwards_neutral_element_is_one_ordinary_point() -> None:
    curve = curvesmith.curve("edwards448")
    g = curve.generator
    assert curve.order is not None
    assert len({curve.neutral, curve.point(0, 1), g - g, 0 * g, curve.order * g, -curve.neutral}) == 1
    assert curve.neutral.is_neutral and not curve.neutral.is_infinity
    assert curve.neutral.to_bytes() == b"\1" + bytes(56)
    assert [curve.parse_point(point.to_bytes()) for point in (curve.neutral, g, -g)] == [curve.neutral, g, -g]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("Ed25519", (2**255 - 18).to_bytes(32, "little"), "y is out of range"),
        ("Ed25519", (2**255 + 1).to_bytes(32, "little"), "no x fits its y"),
        ("Ed25519", (2).to_bytes(32, "little"), "no x fits its y"),
        ("Ed448", (2**448 + 1).to_bytes(57, "little"), "y is out of range"),
        ("Ed25519", "58" * 31, "has 32 bytes, not 31"),
        ("Ed25519", bytes(65), "no point at infinity"),
        ("Ed25519", "1,1", "ax² \\+ y² ≠ 1 \\+ dx²y²"),
        ("X25519", (2).to_bytes(32, "little"), "on the twist"),
    ],
)
def test_bad_points(name: str, data: str | bytes, message: str) -> None:
    with pytest.raises(InputError, match=message):
        curvesmith.curve(name).parse_point(data)


def test_each_form_names_its_own_coefficients() -> None:
    curve = Curve.from_toml('format = 1\nform = "edwards"\np = 13\na = 1\nd = -11\n')
    assert (curve.form, curve.parameters, curve.a, curve.d) == ("edwards", {"a": 1, "d": 2}, 1, 2)
    assert not hasattr(curve, "b") and curve != Curve.montgomery(13, 1, 2)
    assert Curve.prime_binary_edwards(13, 1, 14).parameters == {"d1": 1, "d2": 1}
    with pytest.raises(InputError, match='line 5: unknown key "b"'):
        Curve.from_toml('format = 1\nform = "edwards"\np = 13\na = 1\nb = 2\n')
    with pytest.raises(InputError, match="needs p, d1 and d2"):
        Curve.from_toml('format = 1\nform = "prime-binary-edwards"\np = 13\nd1 = 1\n')
    with pytest.raises(InputError, match="needs a prime p above 3"):
        Curve.edwards(3, 1, 2)
    with pytest.raises(InputError, match="is not the neutral element"):
        Curve.edwards(13, 1, 2, generator=(4, 9), order=4)


def test_coordinates_that_a_curve_lacks() -> None:
    with pytest.raises(InputError, match="no jacobian coordinates; choose from extended, homogeneous"):
        curvesmith.curve("Ed25519").generator.mul(3, coordinates="jacobian")
    with pytest.raises(InputError, match="no extended coordinates; choose from jacobian"):
        curvesmith.curve("P-256").generator.mul_vartime(3, coordinates="extended")


def test_the_script_finds_alkhatib_256() -> None:
    script = Path(__file__).resolve().parents[2] / "examples" / "find_alkhatib_256.py"
    found = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    curve = curvesmith.curve("alkhatib-256")
    assert found == curve.to_toml()
    assert curve.field_bits == 256
    assert pow(1 + 4 * curve.parameters["d2"], curve.p // 2, curve.p) == curve.p - 1
