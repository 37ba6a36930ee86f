"""Signed fixed windows, in constant time: w doublings and one complete addition for each digit."""

from curvesmith.methods.group import complete_group, is_void
from curvesmith.methods.job import Job
from curvesmith.methods.multiples import Multiples, checked_width
from curvesmith.program.block import DigitField, Status
from curvesmith.program.digits import FixedDigits
from curvesmith.program.structure import Program, Repeat, Statement


def program(job: Job) -> Program:
    width = checked_width(job)
    digits = FixedDigits(job.curve.scalar_bits, width, signed=True)
    group, may_fail = complete_group(job)
    multiples, total = Multiples(group, digits.entries), group.variables("Q")

    block = job.block("table start")
    block.assign(multiples.entry(0), group.neutral(block))
    block.assign(multiples.entry(1) + total, group.base(block) * 2)
    table: list[Statement] = [block.build()]
    block = job.block("table addition")
    block.assign(total, group.add(block.read(total), group.base(block)))
    add_base = block.build()
    for index in range(2, digits.entries):
        block = job.block(f"table entry {index}")
        block.assign(multiples.entry(index), block.read(total))
        table += [add_base, block.build()]

    first = job.block("first digit")  # never negative
    first.assign(total, multiples.of_digit(first))
    first.next_digit()

    doubling = job.block("doubling")
    doubling.assign(total, group.double(doubling.read(total)))

    # The last doubling shares a block with the addition, whose first products can then overlap it.
    addition = job.block("doubling and addition")
    addend = group.negated_if(addition.digit(DigitField.NEGATIVE), multiples.of_digit(addition))
    addition.next_digit()
    addition.assign(total, group.add(group.double(addition.read(total)), addend))

    end = job.block("result")
    if may_fail:
        job.refuse(Status.NOT_IN_SUBGROUP, is_void(end.read(total)))
    group.release(end.read(total))

    loop = Repeat(digits.count - 1, (Repeat(width - 1, (doubling.build(),)), addition.build()))
    body = (*job.checks(), *table, first.build(), loop, end.build())
    return Program(job.field, digits, {"kp": body}, constant_time=True)
