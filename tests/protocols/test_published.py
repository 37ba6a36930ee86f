"""Every case of NIST's CAVP files and of RFC 6979, 7027, 7748 and 8032."""

import hashlib

import pytest

import curvesmith
import published
from curvesmith import InputError, PrivateKey, PublicKey, SignatureError

HASHES = ("SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")

each_nist_curve = pytest.mark.parametrize("name", published.NIST_PRIME_CURVES + published.NIST_BINARY_CURVES)


def public_key(name: str, x: str, y: str) -> PublicKey:
    return PublicKey.from_point(curvesmith.curve(name).point(int(x, 16), int(y, 16)))


def raw(key: PublicKey, r: str, s: str) -> bytes:
    size = (key.curve.order.bit_length() + 7) // 8
    return int(r, 16).to_bytes(size) + int(s, 16).to_bytes(size)


@each_nist_curve
def test_cavp_cdh(name):
    cases = published.cavp("KAS_ECC_CDH_PrimitiveTest.txt", name)
    assert len(cases) == 25
    for case in cases:
        key = PrivateKey(name, int(case["dIUT"], 16))
        assert key.public_key == public_key(name, case["QIUTx"], case["QIUTy"])
        assert key.ecdh(public_key(name, case["QCAVSx"], case["QCAVSy"]), cofactor=True).hex() == case["ZIUT"]


@each_nist_curve
def test_cavp_public_key_validation(name):
    cases = published.cavp("PKV.rsp", name)
    assert len(cases) == 12
    for case in cases:
        if case["Result"].startswith("P"):
            assert public_key(name, case["Qx"], case["Qy"]).point.y == int(case["Qy"], 16)
            continue
        with pytest.raises(InputError, match="range" if "range" in case["Result"] else "not on the curve"):
            public_key(name, case["Qx"], case["Qy"])


@each_nist_curve
def test_cavp_signature_generation(name):
    for hash_name in HASHES:
        cases = published.cavp("SigGen.txt", f"{name},{hash_name}")
        assert len(cases) == 15
        for case in cases:
            key, message = PrivateKey(name, int(case["d"], 16)), bytes.fromhex(case["Msg"])
            assert key.public_key == public_key(name, case["Qx"], case["Qy"])
            signature = key.sign_with_nonce(message, int(case["k"], 16), hash=hash_name, format="raw")
            assert signature == raw(key.public_key, case["R"], case["S"])


@each_nist_curve
def test_cavp_signature_verification(name):
    for hash_name in HASHES:
        cases = published.cavp("SigVer.rsp", f"{name},{hash_name}")
        assert len(cases) == 15
        for case in cases:
            key = public_key(name, case["Qx"], case["Qy"])
            arguments = raw(key, case["R"], case["S"]), bytes.fromhex(case["Msg"])
            if case["Result"].startswith("P"):
                key.verify(*arguments, hash=hash_name, format="raw")
                continue
            with pytest.raises(SignatureError):
                key.verify(*arguments, hash=hash_name, format="raw")


@each_nist_curve
def test_rfc_6979(name):
    (entry,) = (entry for entry in published.rfc(6979) if entry["curve"] == name)
    key = PrivateKey(name, int(entry["x"], 16))
    assert key.public_key == public_key(name, entry["Ux"], entry["Uy"])
    assert len(entry["signatures"]) == 10
    for case in entry["signatures"]:
        message, expected = case["message"].encode(), raw(key.public_key, case["r"], case["s"])
        digest = hashlib.new(case["hash"].replace("-", ""), message).digest()
        assert key.sign(message, hash=case["hash"], format="raw") == expected
        assert key.sign_digest(digest, format="raw") == expected
        key.public_key.verify_digest(expected, digest, format="raw")


def test_rfc_7027():
    cases = published.rfc(7027)
    assert len(cases) == 3
    for case in cases:
        for own, other in ("AB", "BA"):
            key = PrivateKey(case["curve"], bytes.fromhex(case[f"d{own}"]))
            assert key.public_key == public_key(case["curve"], case[f"x_q{own}"], case[f"y_q{own}"])
            peer = public_key(case["curve"], case[f"x_q{other}"], case[f"y_q{other}"])
            assert key.ecdh(peer).hex() == case["x_Z"]


def test_rfc_7748():
    """One of the single cases of each function is on the twist."""
    cases = published.rfc(7748)
    assert (len(cases["single"]), len(cases["dh"])) == (4, 2)
    for case in cases["single"]:
        key = PrivateKey(case["function"], bytes.fromhex(case["scalar"]))
        assert key.ecdh(PublicKey.decode(case["u"], key.curve)).hex() == case["output"]
    for case in cases["dh"]:
        for secret, own, other in ("aAB", "bBA"):
            key = PrivateKey.decode(case[secret], case["function"])
            assert key.public_key.to_bytes().hex() == case[own]
            assert key.ecdh(PublicKey(key.curve, bytes.fromhex(case[other]))).hex() == case["shared"]


@pytest.mark.full
@pytest.mark.parametrize(("name", "size", "base"), [("X25519", 32, 9), ("X448", 56, 5)])
def test_rfc_7748_a_million_times(name, size, base):
    cases = published.rfc(7748)["iterated"]
    (expected,) = (
        case["output"] for case in cases if (case["function"], case["iterations"]) == (name, 10**6)
    )
    function = getattr(curvesmith, name.lower())
    k = u = base.to_bytes(size, "little")
    for _ in range(10**6):
        k, u = function(k, u), k
    assert k.hex() == expected


def test_rfc_8032():
    cases = published.rfc(8032)
    assert len(cases) == 21
    for case in cases:
        name, prehash = case["algorithm"].removesuffix("ph").removesuffix("ctx"), "ph" in case["algorithm"]
        secret, public, message, signature, context = (
            bytes.fromhex(case[field]) for field in ("secret", "public", "message", "signature", "context")
        )
        key, public = PrivateKey(name, secret), PublicKey(name, public)
        assert key.public_key == public
        assert key.sign(message, context=context, prehash=prehash) == signature
        public.verify(signature, message, context=context, prehash=prehash)
        with pytest.raises(SignatureError):
            public.verify(signature, message, context=context + b"!", prehash=prehash)
        with pytest.raises(SignatureError):
            public.verify(signature, message, context=context, prehash=not prehash)
        if prehash:
            digest = (
                hashlib.shake_256(message).digest(64) if name == "Ed448" else hashlib.sha512(message).digest()
            )
            assert key.sign_digest(digest, context=context) == signature
            public.verify_digest(signature, digest, context=context)
