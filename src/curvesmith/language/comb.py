"""Multiples of a fixed point by a signed comb, in constant time, from a table in ROM.

The comb is Lim and Lee's, with Hamburg's signs. If m = k + (2^L − 1)/2 modulo n, then k·P is the sum of
±2^i·(P/2) over the L bits of m, where a clear bit stands for the minus. No digit is zero, and a table needs
only the sums whose top sign is plus. The additions are complete, so no scalar is exceptional.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import curvesmith
from curvesmith.language.aggregates import select
from curvesmith.language.control import loop
from curvesmith.language.elements import Fn
from curvesmith.language.functions import function
from curvesmith.language.masking import guard, guarded
from curvesmith.language.points import Point, curve
from curvesmith.language.projective import Projective, coordinates, has_complete_formulas
from curvesmith.language.storage import Rom, Variable
from curvesmith.language.tracer import refuse
from curvesmith.language.values import Index, Integer, describe


class Shape(NamedTuple):
    """Columns are `stride` bits apart, and so many neighbouring teeth fill the gap."""

    teeth: int
    blocks: int
    columns: int
    stride: int = 1

    def place(self, block: int, tooth: int) -> int:
        """The bit of the scalar that belongs to that tooth of that block, in column 0."""
        row, within = divmod(tooth, self.stride)
        return within + self.stride * self.columns * (block + self.blocks * row)

    @property
    def points(self) -> int:
        return self.blocks << self.teeth - 1

    @property
    def steps(self) -> int:
        """The additions and doublings."""
        return self.columns * (self.blocks + (self.columns > 1))


def best_shape(bits: int, points: int) -> Shape:
    """That with the fewest steps among those whose table has at most so many points."""
    shapes = (
        Shape(teeth, blocks, -(-bits // (teeth * blocks)))
        for teeth in range(1, points.bit_length() + 1)
        for blocks in range(1, min(bits, points >> teeth - 1) + 1)
    )
    fitting = (each for each in shapes if each.blocks * each.columns <= bits)
    return min(fitting, key=lambda each: (each.steps, each.points))


def comb(k: Fn, base: curvesmith.Point, points: int = 256) -> Projective:
    """k·base, in `coordinates()`. `base` is a point of the engine's, and `points` limits the table."""
    return guarded(fixed_base)(k, checked_base(k, base, points))


class Base(NamedTuple):
    """A comb's point, and the most points of its table. A @function can take it."""

    x: int
    y: int
    points: int


def checked_base(k: Fn, base: curvesmith.Point, points: int) -> Base:
    if not isinstance(k, Fn):
        refuse(f"a comb takes an Fn, and this is {describe(k)}; convert it with Fn(...)")
    Point.constant(base)  # which checks that it is one of this curve's
    if not has_complete_formulas(curve()):
        refuse("a comb needs a Weierstrass curve over a prime field, or a complete Edwards curve; use k * P")
    if base.is_neutral or not (Fn.modulus() * base).is_neutral:
        refuse("a comb's base must be in the generator's subgroup, and not its neutral element")
    if not isinstance(points, int) or points < 1:
        refuse("a comb's table has a positive Python integer of points")
    return Base(base.x or 0, base.y or 0, points)


class Comb:
    """The addends of k·base. Those of a column are to be doubled its number times the stride."""

    def __init__(self, k: Fn, base: Base, shape: Shape | None = None) -> None:
        n = Fn.modulus()
        self.shape = teeth, blocks, columns, _ = shape or best_shape(n.bit_length(), base.points)
        self._k, self._offset = k, (2 ** (teeth * blocks * columns) - 1) * pow(2, -1, n)
        self._signs = Integer(k + self._offset)
        self._table = Rom(map(Point.constant, _table(curve(), base.x, base.y, self.shape)))

    def add_column(self, column: Index, add: Callable[[Point], None]) -> None:
        (teeth, blocks, columns, stride), place = self.shape, self.shape.place
        column = column * stride
        # A pipelined loop of two runs would spend more on filling than it saves.
        for block in loop(blocks) if blocks > 2 else range(blocks):
            position, index = (
                column + block * (columns * stride),
                Index(block) if isinstance(block, int) else block,
            )
            top = self._signs._bit(position, place(0, teeth - 1))
            for tooth in reversed(range(teeth - 1)):
                index = index + index + (self._signs._bit(position, place(0, tooth)) == top)
            entry = self._table[index]
            add(select(top, entry, -entry))

    def recheck(self) -> None:
        """Has a protected core test that the bits which it has read are still k's."""
        guard(lambda: Fn(self._signs) - self._offset == self._k)


@function
def fixed_base(k: Fn, base: Base) -> Projective:
    addends, total = Comb(k, base), Variable(coordinates().neutral())

    def add(point: Point) -> None:
        total.value += point

    for column in reversed(loop(addends.shape.columns)):
        if addends.shape.columns > 1:
            total.value = total.value.double()
        addends.add_column(column, add)
    addends.recheck()
    return total.value


@lru_cache(maxsize=8)
def _table(known: curvesmith.Curve, x: int, y: int, shape: Shape) -> list[curvesmith.Point]:
    half = pow(2, -1, known.order or 0) * known.point(x, y)
    entries = []
    for block in range(shape.blocks):
        *lower, top = ((1 << shape.place(block, tooth)) * half for tooth in range(shape.teeth))
        sums = [top]
        for tooth in lower:
            sums = [each - tooth for each in sums] + [each + tooth for each in sums]
        entries += sums
    return entries
