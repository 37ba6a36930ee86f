"""Fixed windows on a blinded scalar, with odd signed digits, so that no addend is the neutral element."""

from functools import cached_property, partial

from curvesmith.methods.countermeasures import computed_twice
from curvesmith.methods.group import Point, complete_group
from curvesmith.methods.job import Job
from curvesmith.methods.masking.choices import (
    Candidates,
    magnitudes,
    random_factor,
    rescaled,
    sharings,
    signed_digit,
    sum_of,
)
from curvesmith.methods.masking.scaffold import Scaffold, assigned, for_lazy_reduction, is_neutral
from curvesmith.methods.masking.small_order import small_order_test
from curvesmith.methods.multiples import checked_width
from curvesmith.program.block import Variable
from curvesmith.program.builder import Builder
from curvesmith.program.masked import BIT, Blinding
from curvesmith.program.structure import Body, Repeat, Statement

_TOTAL, _OFFSET = Variable("table's total"), Variable("table's offset")


def bits_taken(job: Job, length: int) -> int:
    """Whole windows, and the lowest bit."""
    return length + -(length - 1) % checked_width(job)


class MaskedWindows:
    """With a leading 1, the digits of all but K's lowest bit add up to K | 1. That bit then takes P off."""

    def __init__(self, scaffold: Scaffold) -> None:
        job = scaffold.job
        group, self._may_fail = complete_group(job)
        self._scaffold, self._job, self._group = scaffold, job, for_lazy_reduction(group)
        self._width, self._sum = checked_width(job), group.variables("Q")
        self._table = Candidates(self._group, 1 << self._width - 1, offset=_OFFSET)
        self._entries = [group.variables(f"table.{each}P") for each in magnitudes(self._width)]

    def multiplication(self, blinding: Blinding) -> Body:
        scaffold = self._scaffold
        length = bits_taken(self._job, scaffold.digits.length(blinding))
        loop = Repeat(length // self._width, self._step)
        checks = *scaffold.checks(), *self._small_order_test
        return (*checks, *scaffold.blinding(blinding, length), *self._start, loop, *self._end)

    @cached_property
    def _small_order_test(self) -> Body:
        group = self._group

        def step(total: Point, bit: bool) -> Point:
            twice = group.double(total)
            return group.add(twice, group.base(total[0].builder)) if bit else twice

        return small_order_test(self._job, self._sum, group.base, step, partial(is_neutral, group))

    @cached_property
    def _start(self) -> Body:
        job, group, total = self._job, self._group, self._sum
        twice, block = group.variables("2P"), job.block("table start")
        factor = random_factor(job, block)
        block[_TOTAL], block[_OFFSET] = block.integer(0), factor * factor
        base = tuple(each * factor for each in group.base(block))  # so that no entry has Z = 1
        body: list[Statement] = [assigned(block, total + twice, base + group.double(group.base(block)))]
        block = job.block("table addition")
        add = assigned(block, total, group.add(block.read(total), block.read(twice)))
        for odd in range(1, 1 << self._width, 2):
            block = job.block(f"table entry {odd}")
            stored = self._table.stored(block.read(total), block[_OFFSET])
            block[_TOTAL] += sum_of(stored)
            body += [*[add] * (odd > 1), assigned(block, group.variables(f"table.{odd}P"), stored)]
        block = job.block("window start")
        self._scale(block)
        return (
            *body,
            assigned(block, total, [each * random_factor(job, block) for each in group.base(block)]),
        )

    @cached_property
    def _step(self) -> Body:
        job, group, total = self._job, self._group, self._sum
        doubling, block = job.block("doubling"), job.block("window addition")
        addend = self._table.choose(block, sharings(self._width))
        self._scale(block)
        return (
            Repeat(self._width, (assigned(doubling, total, group.double(doubling.read(total))),)),
            signed_digit(job, "window", self._width),
            assigned(block, total, group.add(block.read(total), addend)),
        )

    @cached_property
    def _end(self) -> Body:
        job, group, total = self._job, self._group, self._sum
        pair, less = Candidates(group, 2, signed=False), group.variables("Q - P")
        block = job.block("subtraction of P")
        block.assign(
            less, group.add(block.read(total), group.negated_if(block.flag(True), group.base(block)))
        )
        block[_TOTAL] = sum_of(block.read(less + total))
        scaling = job.block("last candidates")
        pair.scale(scaling, [scaling.read(less), scaling.read(total)], scaling[_TOTAL])
        digit = job.block("last digit")
        digit.next_digit()
        last = job.block("last choice")
        return (
            *computed_twice(block.build(), job.field),
            scaling.build(),
            assigned(digit, sharings(1), [digit.digit(BIT)]),
            assigned(last, total, rescaled(job, pair.choose(last, sharings(1)))),
            *self._scaffold.release(group, "window", total, may_fail=self._may_fail),
        )

    def _scale(self, block: Builder) -> None:
        self._table.scale(block, [block.read(each) for each in self._entries], block[_TOTAL])
