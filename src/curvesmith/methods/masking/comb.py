"""Multiples of the generator by a masked comb, from a table in ROM whose addresses are all public.

K's bits are read in windows of three, as odd signed digits of G/2. Window `column + columns·block` has the
entries of that block. Each step reads all four, multiplies them by a random factor, and only then chooses.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import curvesmith
from curvesmith.formulas import Case
from curvesmith.methods.group import Point, choose_group, unhandled
from curvesmith.methods.job import Job
from curvesmith.methods.masking.choices import (
    Candidates,
    magnitudes,
    random_factor,
    sharings,
    signed_digit,
    sum_of,
)
from curvesmith.methods.masking.scaffold import Scaffold, assigned, for_lazy_reduction
from curvesmith.program.block import Kind, Op, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.masked import Blinding
from curvesmith.program.structure import Body, Repeat

#: An entry costs two multiplications in each step, and an addition 14. Three bits take the fewest for each.
_WIDTH = 3
_ENTRIES = 1 << _WIDTH - 1
#: The most bits that are skipped beside an addition, where they cost no time but a microword each.
_LONGEST_INLINE = 24

_BLOCK = Variable("comb's block", Kind.INDEX)


class Shape(NamedTuple):
    blocks: int
    columns: int

    @property
    def bits(self) -> int:
        return _WIDTH * self.blocks * self.columns


def shape_for(job: Job, length: int) -> Shape | None:
    """The table may have half of the design's points, as it stands beside that of verification."""
    if not (most := job.options.comb // (2 * _ENTRIES)):
        return None
    windows = -(-length // _WIDTH)
    columns = -(-windows // most)
    return Shape(-(-windows // columns), columns)


class MaskedComb:
    def __init__(self, scaffold: Scaffold, shape: Shape, name: str) -> None:
        job = replace(scaffold.job, method="window", coordinates=None, stand_in=None)
        group = choose_group(job, lambda formula: unhandled(formula, frozenset({Case.ORDER_TWO})))
        self._scaffold, self._job, self._group = scaffold, job, for_lazy_reduction(group)
        self._shape, self._name, self._sum = shape, name, group.variables("Q")
        self._table = Candidates(self._group, _ENTRIES, affine=True)

    def multiplication(self, blinding: Blinding) -> Body:
        return (*self._scaffold.blinding(blinding, self._shape.bits), *self._body)

    @cached_property
    def _body(self) -> Body:
        job, group, total, name = self._job, self._group, self._sum, self._name
        (blocks, columns), skip = self._shape, self._scaffold.skip

        # The digits add up to 2K − (2^L − 1), so the sum starts with the rest, less the doublings to come.
        start = job.block(f"{name} start")
        first = self._multiple(start, (1 << self._shape.bits) - 1, -_WIDTH * (columns - 1))
        self._scale(start, start.emit(Op.ADD_INDEX, attribute=blocks - 1))
        start.assign(total, [each * random_factor(job, start) for each in first])

        top = job.block(f"{name} column")
        top[_BLOCK] = top.emit(Op.ADD_INDEX, attribute=0)

        # The next step's candidates keep the multiplier busy while this step's are chosen from.
        addition, gap = job.block(f"{name} addition"), _WIDTH * (columns - 1)
        addend = self._table.choose(addition, sharings(_WIDTH))
        addition.assign(total, group.add(addition.read(total), addend))
        self._scale(addition, addition[_BLOCK])
        addition[_BLOCK] = addition.emit(Op.ADD_INDEX, addition[_BLOCK], attribute=1)
        inline = gap if gap <= _LONGEST_INLINE else 0
        for _ in range(inline):
            addition.next_digit()
        step = signed_digit(job, name, _WIDTH), addition.build(), *skip(gap - inline)
        column = top.build(), Repeat(blocks, step)

        doubling = job.block(f"{name} doubling")
        doublings = Repeat(_WIDTH, (assigned(doubling, total, group.double(doubling.read(total))),))
        round_again = skip(self._scaffold.digits.size - self._shape.bits + _WIDTH)
        further = (Repeat(columns - 1, (*round_again, doublings, *column)),) * (columns > 1)
        return (
            start.build(),
            *column,
            *further,
            *Scaffold(job, self._scaffold.digits).release(group, name, total),
        )

    def _scale(self, block: Builder, index: Value) -> None:
        *values, total = (block.constant_at(column, index) for column in zip(*self._rows, strict=True))
        size = len(values) // _ENTRIES
        self._table.scale(block, [tuple(values[at : at + size]) for at in range(0, len(values), size)], total)

    @cached_property
    def _rows(self) -> list[list[int]]:
        """The entries and their total. Blocks run from the top, and each row is that of the following one."""
        rows, table, (blocks, columns) = [], self._table, self._shape
        for place in range(blocks):
            block, shift = self._job.block("constants"), _WIDTH * columns * ((blocks - 2 - place) % blocks)
            points = [self._multiple(block, odd, shift) for odd in magnitudes(_WIDTH)]
            # The total is also the offset, and so is that many times a part of itself.
            plain = sum_of([each for point in points for each in table.stored(point, block.integer(0))])
            total = plain * block.constant(pow(1 - table.offsets, -1, self._job.field.size))
            values = [each for point in points for each in table.stored(point, total)]
            rows.append([each.constant or 0 for each in (*values, total)])
        return rows

    def _multiple(self, block: Builder, factor: int, shift: int) -> Point:
        """factor·2^shift·G/2."""
        curve = self._job.curve
        point: curvesmith.Point = factor * pow(2, shift - 1, curve.order or 0) * curve.generator
        if point.is_infinity:
            return self._group.neutral(block)
        return self._group.lift(block.constant(point.x or 0), block.constant(point.y or 0))
