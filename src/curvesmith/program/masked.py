"""The digit source of a protected core: the bits of K = r·N + k, each in four shares.

k is any secret input, r is drawn afresh for each recoding, and N is a multiple of the order. So k is never
reduced, and never enters a register.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from curvesmith.program.block import DigitField, Scalar
from curvesmith.program.digits import DigitCursor, DigitSource, FixedDigits, Recoding

#: Sharings, whose bits' XOR is the current bit of K; and the XOR of that and the bit before, at first of 0.
BIT, CHANGE = DigitField.INDEX, DigitField.POSITION
#: Flags: k is not from 1 to n − 1; and a long nonce has more bits than it may.
OUTSIDE, TOO_LONG = DigitField.SCALAR_ZERO, DigitField.MORE

NONCE_PORTS = ("k", "nonce1", "nonce2", "nonce3")
_SHARES = 4


class Blinding(IntEnum):
    """What RECODE blinds. N is the order of the whole group, so that every point takes it."""

    K = 0
    KEY = 1
    U = 2
    NONCE = 3  # all its limbs; it multiplies only the generator, so N is n
    COMPUTED = 4  # what SET_SCALAR gave
    CLAMPED = 5  # k, as RFC 7748 has it; N is four times what SET_SCALAR gave
    ORDER = 6  # K is n, for the subgroup test

    # With these N is n, and LIMB reads K.
    K_LIMBS = 8
    KEY_LIMBS = 9
    U_LIMBS = 10
    NONCE_LIMBS = 11
    COMPUTED_LIMBS = 12

    @property
    def secret(self) -> "Blinding":
        return Blinding(self % Blinding.K_LIMBS)

    @property
    def as_limbs(self) -> "Blinding":
        return Blinding(self | Blinding.K_LIMBS)


@dataclass(frozen=True)
class MaskedDigits(DigitSource):
    """r has `blinder` bits, and N at most `widest`. An `order` of 0 is the operand n, which is then N too.

    A nonce of `nonce_bits` comes in limbs of `limb_bits`. The source holds `size` bits, of which the top one
    is zero, and after the lowest it returns to that. Clamping clears the lowest `cleared` bits.
    """

    blinder: int
    order: int
    group: int
    widest: int
    limb_bits: int
    nonce_bits: int = 0
    cleared: int = 0
    size: int = 0

    @property
    def operands(self) -> tuple[str, ...]:
        return () if self.order else ("n",)

    @property
    def largest_index(self) -> int:
        return (1 << _SHARES) - 1

    def blinder_of(self, blinding: Blinding) -> int:
        """r·n is 32 bits longer than a nonce, so that none of the nonce's top bits show."""
        is_long = blinding.secret is Blinding.NONCE
        return max(self.blinder, is_long * (self.nonce_bits - self.order.bit_length() + 33))

    def length(self, blinding: Blinding = Blinding.K) -> int:
        """The most bits that K can have."""
        if blinding is Blinding.ORDER:
            return self.bits
        if blinding.secret is Blinding.NONCE:  # r·n is the longer term
            return self.order.bit_length() + self.blinder_of(blinding) + 1
        return max(self.bits, self.widest) + self.blinder

    def count(self) -> int:
        return self.length()

    def recode(self, k: int, scalar: Scalar = Scalar.SECRET) -> Recoding:
        return self.blinded(k, 0)

    def blinded(self, k: int, blinder: int) -> Recoding:
        return FixedDigits(self.count()).recode(blinder % (1 << self.blinder) * self.group + k)

    def cursor(self, ports: Mapping[str, int], blinder: int) -> DigitCursor:
        return _Cursor(self, ports, blinder)


class _Cursor(DigitCursor):
    """Every recoding of a job takes the one `blinder`, and every sharing the same masks."""

    def __init__(self, source: MaskedDigits, ports: Mapping[str, int], blinder: int) -> None:
        super().__init__(source, ports["k"], blinder)
        self._digits, self._ports = source, ports
        self._blinded = self._previous = 0
        self._flags = {OUTSIDE: False, TOO_LONG: False}

    def recode(self, scalar: int) -> None:
        digits, blinding = self._digits, Blinding(scalar)
        order, given = digits.order or self._ports["n"], self._secret(blinding.secret)
        is_order = blinding is not blinding.secret or blinding is Blinding.NONCE
        multiple = order if is_order else digits.group or order
        if blinding is Blinding.CLAMPED:
            multiple = 4 * self.k
        r = 1 if blinding is Blinding.ORDER else self._blinder % (1 << digits.blinder_of(blinding))
        k = given % (1 << digits.nonce_bits) if blinding.secret is Blinding.NONCE else given
        self._flags = {OUTSIDE: not 0 < k < order, TOO_LONG: k != given}
        self._blinded, self._place, self._previous = r * multiple + k, digits.size - 1, 0

    def advance(self) -> None:
        self._previous, self._place = self._bit, (self._place - 1) % self._digits.size

    def read(self, field: DigitField) -> int:
        if field in self._flags:
            return self._flags[field]
        return 0b0110 | self._bit ^ self._previous * (field is CHANGE)

    def limb(self, place: int) -> int:
        bits = self._digits.limb_bits
        return self._blinded >> place * bits & (1 << bits) - 1

    @property
    def _bit(self) -> int:
        return self._blinded >> self._place & 1

    def _secret(self, secret: Blinding) -> int:
        digits, ports = self._digits, self._ports
        match secret:
            case Blinding.NONCE:
                limbs = NONCE_PORTS[: -(-digits.nonce_bits // digits.limb_bits)]
                return sum(ports[name] << place * digits.limb_bits for place, name in enumerate(limbs))
            case Blinding.COMPUTED:
                return self.k
            case Blinding.CLAMPED:
                return ports["k"] >> digits.cleared << digits.cleared | 1 << digits.bits - 1
            case Blinding.ORDER:
                return 0
        return ports[secret.name.lower()]
