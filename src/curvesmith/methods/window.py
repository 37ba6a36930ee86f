"""Signed fixed windows, in constant time: w doublings and one complete addition for each digit."""

from curvesmith.errors import InputError
from curvesmith.formulas import Case
from curvesmith.methods.group import choose_group, unhandled
from curvesmith.methods.job import Job
from curvesmith.methods.multiples import Multiples, checked_width
from curvesmith.program.block import DigitField, Status
from curvesmith.program.digits import FixedDigits
from curvesmith.program.structure import Program, Repeat, Statement


def program(job: Job) -> Program:
    width = checked_width(job)
    digits = FixedDigits(job.curve.scalar_bits, width, signed=True)
    # A subgroup of odd order holds no point of order two. Outside it, a formula that then gives all
    # zeros keeps giving them, and the core can refuse the point.
    odd_subgroup = (job.curve.order or 0) % 2 == 1
    group = choose_group(
        job,
        lambda formula: unhandled(
            formula,
            frozenset({Case.ORDER_TWO})
            & (formula.exceptions if job.has_odd_order else formula.fails_to_zero),
        ),
    )
    may_fail = not job.has_odd_order and bool(group.addition.exceptions | group.doubling.exceptions)
    if may_fail and not odd_subgroup:
        raise InputError(
            f"method 'window' needs a subgroup of odd order, and {job.curve.name} declares none; "
            "give the curve's order, or use method 'ladder'"
        )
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
        job.refuse(Status.NOT_IN_SUBGROUP, end.all_of(value.is_zero() for value in end.read(total)))
    group.release(end.read(total))

    loop = Repeat(digits.count - 1, (Repeat(width - 1, (doubling.build(),)), addition.build()))
    body = (*job.checks(), *table, first.build(), loop, end.build())
    return Program(job.field, digits, {"kp": body}, constant_time=True)
