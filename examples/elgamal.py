"""EC-ElGamal: the encryption of a point, with which the papers motivate kP.

FOR STUDY ONLY. Nothing authenticates a ciphertext, so anyone can alter one; the embedding takes a time that
depends on the message; and on a curve with a cofactor, a ciphertext shows the coset of the message's point.
To protect data, derive a key from `PrivateKey.ecdh` and use an authenticated cipher.

    python examples/elgamal.py [CURVE [MESSAGE]]
"""

import secrets
import sys

import curvesmith
from curvesmith import Curve, InputError, Point

Ciphertext = tuple[Point, Point]


def embed(curve: Curve, message: bytes) -> Point:
    """Koblitz's method: x is the message and a counter, which runs until x is on the curve.

    A leading byte of 1 keeps the message's own leading zeros.
    """
    room = (curve.field_bits - 2) // 8 - 1
    if len(message) > room:
        raise InputError(
            f"the message has {len(message)} bytes, and a point of {curve.name} holds {max(room, 0)}"
        )
    start = int.from_bytes(b"\1" + message) << 8
    # About half of all x are on the curve, so all 256 fail once in 2^256.
    return next(point for x in range(start, start + 256) if (point := curve.lift_x(x, False)) is not None)


def extract(point: Point) -> bytes:
    assert point.x is not None
    return point.x.to_bytes((point.x.bit_length() + 7) // 8)[1:-1]


def random_scalar(curve: Curve) -> int:
    if curve.order is None:
        raise InputError(f"the curve {curve.name} needs an order")
    return 1 + secrets.randbelow(curve.order - 1)


def encrypt(public: Point, message: Point) -> Ciphertext:
    """(kG, M + kQ), for a fresh k."""
    k = random_scalar(public.curve)
    return k * public.curve.generator, message + k * public


def decrypt(secret: int, ciphertext: Ciphertext) -> Point:
    """d·kG is the mask kQ."""
    hint, masked = ciphertext
    return masked - secret * hint


def main(name: str = "P-256", text: str = "attack at dawn") -> None:
    curve = curvesmith.curve(name)
    secret = random_scalar(curve)
    ciphertext = encrypt(secret * curve.generator, embed(curve, text.encode()))
    print("ciphertext:", *(point.to_bytes(compressed=True).hex() for point in ciphertext))
    print("decrypted: ", extract(decrypt(secret, ciphertext)).decode())


if __name__ == "__main__":
    try:
        main(*sys.argv[1:3])
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
