"""Chooses how the library multiplies, from the curve, the design's options and the scalar's secrecy."""

from collections.abc import Callable

from curvesmith.language import (
    Flag,
    Fn,
    Fp,
    Integer,
    LongInteger,
    Point,
    Projective,
    Status,
    comb,
    coordinates,
    curve,
    generator,
    recheck,
    report,
)
from curvesmith.language.environment import CurveContext, ProtocolOptions
from curvesmith.language.masking import Mask, blinding_of
from curvesmith.language.projective import has_complete_formulas
from curvesmith.language.tracer import active
from curvesmith.language.vartime import can_multiply_vartime, mul_add_vartime, multiply_vartime
from curvesmith.language.windows import can_split, mul_add


def options() -> ProtocolOptions:
    return _group().options


def is_projective() -> bool:
    """Whether a sum can stay in complete coordinates. On a binary curve the ladder is fast anyway."""
    if Fp._type().port:
        return False
    n = curve().order or 0
    return has_complete_formulas(curve()) and n % 2 == 1 and n.bit_length() <= Integer.bits()


def secret_multiple(k: Integer | Fn | LongInteger) -> Point:
    """kG in constant time."""
    if masked := _group().masked:
        return generator()._multiplied(masked.multiplication(blinding_of(k), is_projective()))
    if isinstance(k, LongInteger):
        k = k.residue(Fn)
    if not (is_projective() and options().comb):
        return k * generator()
    return comb(Fn(k), curve().generator, options().comb).affine()


def response(
    nonce: Integer | LongInteger, key: Integer, challenge: Callable[[], Fn], is_bad: Callable[[], Flag]
) -> Fn:
    """nonce + challenge·key in a protected core, which is tested under a second mask.

    `is_bad` says whether the secret that was read last is out of range.
    """

    def masked() -> tuple[Fn, Fn]:
        mask = Mask()
        first = mask.times(nonce)
        report(Status.OUT_OF_RANGE, is_bad())
        second = mask.times(key)
        report(Status.OUT_OF_RANGE, is_bad())
        active().end_block()
        return first + challenge() * second, mask.value

    (numerator, denominator), (multiple, factor) = masked(), masked()
    inverse = 1 / denominator
    active().end_block()  # so that only the last multiplication is unmasked
    s = numerator * inverse
    recheck(lambda: Fn.contains(Integer(s)) & (Fn(Integer(s)) * factor == multiple))
    return s


def public_sum(u: Fn, v: Fn, point: Point) -> Projective:
    """uG + vQ for public scalars and a valid key Q, where `is_projective`."""
    base, size = curve().generator, options().comb
    if options().fixed_time and size and can_split(curve()):
        return mul_add(u, base, v, point, size)
    if options().fixed_time or not can_multiply_vartime(curve()):
        system = coordinates()
        return system(v * point) + (comb(u, base, size) if size else system(u * generator()))
    if size:
        return mul_add_vartime(u, base, v, point, size)
    return multiply_vartime(v, point) + multiply_vartime(u, generator())


def total_is(total: Projective, x: Fp, y: Fp) -> Flag:
    """Whether a sum is that affine point."""
    return (total.Z != 0) & (x * total.Z == total.X) & (y * total.Z == total.Y)


def _group() -> CurveContext:
    group = active().environment.group
    assert group is not None
    return group
