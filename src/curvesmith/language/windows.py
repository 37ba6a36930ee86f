"""Multiples of any point in a fixed time, by GLV and signed windows. The additions are complete.

A constant is added to each half of the scalar, so that it is positive, and so that each of its windows is a
digit from −2^(w − 1) to 2^(w − 1) − 1, plus 2^(w − 1). No carry then passes between digits.
"""

from itertools import count

import curvesmith
from curvesmith import Curve
from curvesmith.language.aggregates import select
from curvesmith.language.comb import Base, Comb, Shape, checked_base, fixed_base
from curvesmith.language.control import loop
from curvesmith.language.elements import Fn, Fp
from curvesmith.language.endomorphism import endomorphism
from curvesmith.language.functions import function
from curvesmith.language.masking import guard, guarded
from curvesmith.language.points import Point, curve
from curvesmith.language.projective import Projective, coordinates
from curvesmith.language.storage import Array, Variable
from curvesmith.language.values import Flag, Index, Integer

#: At 256 bits, a fifth bit would save 6 of 73 additions, and double the table's registers.
_WIDTH = 4
_MIDDLE = 1 << _WIDTH - 1


def can_split(known: Curve) -> bool:
    """Whether `mul_add` takes the curve."""
    glv = endomorphism(known) if known.order_is_prime else None
    return glv is not None and 1 << _WIDTH * _windows(glv.largest) < known.p


def _offset(windows: int) -> int:
    return sum(_MIDDLE << _WIDTH * place for place in range(windows))


def _windows(largest: int) -> int:
    return next(each for each in count(2) if _offset(each) + largest < 1 << _WIDTH * each)


def mul_add(u: Fn, base: curvesmith.Point, v: Fn, point: Point, points: int) -> Projective:
    """u·base + v·point, in `coordinates()`, for a finite point of the generator's subgroup.

    If its table has room, the comb adds an entry beside each window, and so needs no doublings of its own.
    """
    table = checked_base(u, base, points)
    if _comb_shape().points <= points:
        return guarded(split_windows)(v, point.x, point.y, (u, table))
    return guarded(split_windows)(v, point.x, point.y) + guarded(fixed_base)(u, table)


def _comb_shape() -> Shape:
    glv = endomorphism(curve())
    assert glv is not None
    columns = _windows(glv.largest) - 1
    return Shape(_WIDTH * -(-Fn.modulus().bit_length() // (_WIDTH * columns)), 1, columns, _WIDTH)


@function
def split_windows(k: Fn, x: Fp, y: Fp, fixed: tuple[Fn, Base] | None = None) -> Projective:
    comb = Comb(*fixed, _comb_shape()) if fixed else None
    glv, system, point = endomorphism(curve()), coordinates(), Point.unchecked(x, y)
    assert glv is not None
    windows = _windows(glv.largest)
    halves = [Integer(half + _offset(windows)) for half in glv.halves(k)]

    last = Variable(system(point))
    table = Array([system.neutral(), *[last.value] * _MIDDLE])
    for place in loop(_MIDDLE - 1):
        last.value += point
        table[place + 2] = last.value

    def addend(half: int, position: Index | int) -> Projective:
        is_positive = halves[half]._bit(position, _WIDTH - 1)
        size, *lower = (halves[half]._bit(position, at) == is_positive for at in reversed(range(_WIDTH - 1)))
        index = Index(size)
        for bit in lower:
            index = index + index + bit
        entry = table[index + ~is_positive]
        return system.of(entry.X * glv.beta**half, select(is_positive, entry.Y, -entry.Y), entry.Z)

    def add(entry: Point) -> None:
        total.value += entry

    total = Variable(addend(0, _WIDTH * (windows - 1)) + addend(1, _WIDTH * (windows - 1)))
    for window in reversed(loop(windows - 1)):
        for _ in range(_WIDTH):
            total.value = total.value.double()
        total.value = total.value + addend(0, window * _WIDTH) + addend(1, window * _WIDTH)
        if comb:
            comb.add_column(window, add)
    if comb:
        comb.recheck()

    def is_still_k() -> Flag:
        first, second = (Fp(each) - _offset(windows) for each in halves)
        again = glv.halves(k)
        return (Fn(Integer(k)) == k) & (first == again[0]) & (second == again[1])

    guard(is_still_k)
    return total.value
