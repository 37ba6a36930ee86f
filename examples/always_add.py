"""A method of your own: Coron's double-and-add-always, in constant time.

curvesmith build examples/always_add.toml -o build/always-add
"""

from curvesmith.methods import Job
from curvesmith.methods.group import choose_group, select, unhandled
from curvesmith.program.block import DigitField
from curvesmith.program.digits import FixedDigits
from curvesmith.program.structure import Program, Repeat


def program(job: Job) -> Program:
    # This method deals with no exceptional input, so it accepts only complete formulas.
    group = choose_group(job, lambda formula: unhandled(formula, frozenset()))
    digits = FixedDigits(job.curve.scalar_bits)
    total = group.variables("Q")

    start = job.block("start")
    start.assign(total, group.neutral(start))

    step = job.block("double and add")
    bit = step.digit(DigitField.NONZERO)
    step.next_digit()
    doubled = group.double(step.read(total))
    step.assign(total, select(bit, group.add(doubled, group.base(step)), doubled))

    end = job.block("result")
    group.release(end.read(total))

    body = (*job.checks(), start.build(), Repeat(digits.count, (step.build(),)), end.build())
    return Program(job.field, digits, {"kp": body}, constant_time=True)
