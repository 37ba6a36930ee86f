"""Keys as objects and as files, and the manual."""

import contextlib
import os
import pickle
import re
import runpy
from pathlib import Path

import pytest

import curvesmith
from curvesmith import Curve, InputError, PrivateKey, PublicKey

ROOT = Path(__file__).resolve().parents[2]
P256 = curvesmith.curve("P-256")
SECRET = 3**150
KEY = PrivateKey(P256, SECRET)
ED25519 = PrivateKey("Ed25519", bytes(range(32)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_key_reads_the_same_however_it_is_saved(encoding):
    def saved(text):
        return ("\n" + text).replace("\n", " \r\n\r\n  ").encode(encoding)

    digits = SECRET.to_bytes(32)
    for text in (
        KEY.to_pem(),
        "A title\n" + KEY.to_pem("sec1"),
        digits.hex(),
        digits.hex(":"),
        hex(SECRET),
        str(SECRET),
    ):
        assert PrivateKey.decode(saved(text), P256).to_bytes() == digits
    for key in (KEY.public_key, ED25519.public_key):
        for text in (key.to_pem(), key.to_der().hex(), key.to_bytes().hex(), f"{key.point.x}, {key.point.y}"):
            assert PublicKey.decode(saved(text), key.curve) == key


def test_a_key_without_its_curve_or_its_public_half():
    der = bytes.fromhex(f"30250201010420{0x1234:064x}")
    assert PrivateKey.decode(der, P256).public_key.point == 0x1234 * P256.generator
    with pytest.raises(InputError, match="does not name its curve"):
        PrivateKey.decode(der)


def test_pkcs8_with_a_public_half():
    start = bytes.fromhex("3051020101") + ED25519.to_der()[5:] + bytes.fromhex("812100")
    assert PrivateKey.decode(start + ED25519.public_key.to_bytes()).to_bytes() == ED25519.to_bytes()
    with pytest.raises(InputError, match="does not belong"):
        PrivateKey.decode(start + ED25519.curve.generator.to_bytes())


def test_a_raw_public_key_may_start_like_der_but_is_not_half_a_key_in_hex():
    u = b"\x30\x06" + bytes(30)
    assert PublicKey.decode(u, "X25519").to_bytes() == u
    with pytest.raises(InputError, match="32 bytes, not 16"):
        PublicKey.decode("ab" * 16, "X25519")


def test_a_users_curve_is_written_by_its_numbers():
    moved = 7 * P256.generator
    curve = Curve.weierstrass(P256.p, P256.a, P256.b, generator=(moved.x, moved.y), order=P256.order)
    key = PrivateKey.decode(PrivateKey(curve, 5).to_pem())
    assert key.curve == curve and key.public_key.point == 35 * P256.generator
    key.public_key.verify(key.sign(b"text"), b"text")
    with pytest.raises(InputError, match="for the curve custom-256, not P-256"):
        PublicKey.decode(key.public_key.to_pem(), P256)


@pytest.mark.parametrize("der", [KEY.to_der(), KEY.to_der("sec1"), KEY.to_der(explicit=True)], ids=len)
def test_a_damaged_key_is_refused_or_is_the_same(der):
    for index, byte in enumerate(der):
        with pytest.raises(InputError):
            PrivateKey.decode(der[:index])
        for other in (0, byte ^ 0x80):
            with contextlib.suppress(InputError):
                assert (
                    PrivateKey.decode(der[:index] + bytes([other]) + der[index + 1 :]).public_key
                    == KEY.public_key
                )


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: PrivateKey(P256, 0), "between 1 and n − 1"),
        (lambda: PrivateKey(P256, P256.order), "between 1 and n − 1"),
        (lambda: PrivateKey(P256, -SECRET), "between 1 and n − 1"),
        (lambda: PrivateKey(P256, b"\1" + SECRET.to_bytes(32)), "between 1 and n − 1"),
        (lambda: PrivateKey("Ed25519", SECRET), "bytes, not an integer"),
        (lambda: PrivateKey("Ed448", SECRET.to_bytes(32)), "57 bytes, not 32"),
        (lambda: PrivateKey.decode(hex(SECRET)), "give the curve too"),
        (lambda: PrivateKey.decode(f"{SECRET:x}z", P256), "is no digit"),
        (lambda: PrivateKey.decode(f"{16:064x}", P256), "could be decimal"),
        (lambda: PrivateKey.decode(KEY.to_pem(), "secp256k1"), "for the curve P-256, not secp256k1"),
        (lambda: PrivateKey.decode(KEY.to_pem()[:100]), "damaged"),
        (lambda: PrivateKey.decode(b""), "empty"),
        (lambda: PrivateKey.load(hex(SECRET), P256), "where the name of its file belongs"),
        (lambda: PrivateKey.load(KEY.to_pem()), "where the name of its file belongs"),
        (lambda: PublicKey.decode(KEY.to_pem()), "no PUBLIC KEY block"),
        (lambda: ED25519.to_pem("sec1"), "use pkcs8"),
        (lambda: ED25519.to_pem(explicit=True), "no explicit parameters"),
    ],
)
def test_errors_name_the_cause_and_not_the_secret(action, message):
    with pytest.raises(InputError, match=message) as caught:
        action()
    assert not re.search(r"[0-9A-Za-z+/]{20}", str(caught.value))


def test_a_private_key_shows_nothing_and_a_public_one_is_a_value():
    assert repr(KEY) == str(KEY) == "<PrivateKey on P-256>"
    with pytest.raises(TypeError):
        pickle.dumps(KEY)
    keys = [KEY.public_key, ED25519.public_key, PrivateKey.generate("X25519").public_key]
    assert len({*keys, *pickle.loads(pickle.dumps(keys))}) == 3


def test_a_private_file_is_private_whatever_the_umask(tmp_path):
    before = os.umask(0)
    try:
        KEY.save(tmp_path / "new é" / "key.DER")
        KEY.public_key.save(tmp_path / "new é" / "key.pub")
    finally:
        os.umask(before)
    files = {
        file.name: (file.stat().st_mode & 0o777, file.read_bytes()) for file in (tmp_path / "new é").iterdir()
    }
    assert files == {"key.DER": (0o600, KEY.to_der()), "key.pub": (0o666, KEY.public_key.to_pem().encode())}


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    for name in ("notes", "link", "."):
        with pytest.raises(InputError, match="is never overwritten"):
            KEY.save(tmp_path / name)
    with pytest.raises(InputError, match=r"cannot write .*not a directory"):
        KEY.save(tmp_path / "notes" / "key.pem")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["link", "notes"]
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_weak_curve_in_a_key_warns():
    pem = PrivateKey("secp112r1", 5).to_pem()
    with pytest.warns(curvesmith.WeakCurveWarning):
        PrivateKey.decode(pem)


@pytest.mark.parametrize("name", ["P-256", "K-163", "Ed25519"])
def test_the_elgamal_example_decrypts_with_the_right_key_only(name):
    example = runpy.run_path(str(ROOT / "examples/elgamal.py"))
    curve = curvesmith.curve(name)
    point = example["embed"](curve, b"\0a secret")
    first, second = (example["encrypt"](SECRET * curve.generator, point) for _ in range(2))
    assert first != second
    assert example["extract"](example["decrypt"](SECRET, first)) == b"\0a secret"
    assert example["decrypt"](SECRET + 1, first) != point
