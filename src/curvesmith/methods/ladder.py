"""The Montgomery ladder, in constant time: the same step for every bit, between two swaps.

A curve with a prime order of 11 or more gets the co-Z ladder, on a padded scalar that meets none of
its exceptions. Any other gets a ladder of complete additions, which needs to know no order.
"""

from collections.abc import Iterable

from curvesmith import formulas
from curvesmith.errors import InputError
from curvesmith.formulas import Case, Ladder
from curvesmith.methods.job import REFUSED, STOP_IF_REFUSED, Job, X, Y, select, unhandled
from curvesmith.program.block import DigitField, Kind, Status, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.digits import FixedDigits, PaddedDigits
from curvesmith.program.structure import Body, Program, Repeat

#: The last bit. The state stays swapped after a 0, so that two swaps in a row become one.
_BIT = Variable("bit", Kind.FLAG)

_SMALLEST_ORDER = 11

Pairs = Iterable[tuple[Variable, Variable]]


def program(job: Job) -> Program:
    if job.width is not None:
        raise InputError("method 'ladder' takes one bit at a time; leave `width` unset")
    curve = job.curve
    order = curve.order if curve.order_is_prime and (curve.order or 0) >= _SMALLEST_ORDER else None
    chosen = job.formulas.get("ladder")
    if chosen is None and job.coordinates in formulas.ladder_names(curve.form):
        chosen = formulas.ladder(curve.form, job.coordinates or "")
    elif chosen is None and job.coordinates is None and not job.formulas and order:
        chosen = formulas.ladder(curve.form, "co-z")
    if not isinstance(chosen, Ladder):
        return _complete_ladder(job)
    if order is None or not chosen.fits(job.field, curve.parameters):
        raise InputError(
            f"the {chosen.name} ladder needs a curve that meets its assumptions and has a prime order of "
            f'{_SMALLEST_ORDER} or more; on {curve.name}, use coordinates = "homogeneous"'
        )
    return _padded_ladder(job, chosen, order)


def _swap(block: Builder, flag: Value, pairs: Pairs) -> None:
    for pair in pairs:
        values = block.read(pair)
        block.assign(pair, select(flag, values[::-1], values))


def _take_bit(block: Builder, pairs: Pairs) -> None:
    """Arranges the state so that the step is the one for a 1."""
    bit = block.digit(DigitField.NONZERO)
    block.next_digit()
    _swap(block, bit ^ block[_BIT], pairs)
    block[_BIT] = bit


def _padded_ladder(job: Job, ladder: Ladder, order: int) -> Program:
    digits = PaddedDigits(job.curve.scalar_bits, order)
    state = {name: Variable(name) for name in ladder.state}
    pairs = [(state[first], state[second]) for first, second in ladder.swaps]

    def read(block: Builder) -> dict[str, Value]:
        return {name: block[variable] for name, variable in state.items()}

    def write(block: Builder, values: dict[str, Value]) -> None:
        block.assign([state[name] for name in values], list(values.values()))

    block = job.block("ladder start")
    write(block, ladder.start(block.integer, job.parameters(block), block[X], block[Y]))
    block[_BIT] = block.flag(True)
    start = block.build()

    block = job.block("ladder step")
    _take_bit(block, pairs)
    write(block, ladder.step(block.integer, job.parameters(block), read(block), block[X], block[Y]))
    step = block.build()

    # Reducing k by the order is right only for a point of the subgroup.
    subgroup_test: Body = ()
    if job.curve.cofactor != 1:
        public = job.block("subgroup scalar")
        public.recode(public=True)
        block = job.block("subgroup test")
        _swap(block, ~block[_BIT], pairs)
        zero, nonzero = ladder.subgroup(block.integer, job.parameters(block), read(block))
        block[REFUSED] = ~block.all_of(
            [*(each.is_zero() for each in zero), *(~each.is_zero() for each in nonzero)]
        )
        block.report(Status.NOT_IN_SUBGROUP, block[REFUSED])
        block.recode()
        steps = Repeat(digits.count(public=True), (step,))
        subgroup_test = (public.build(), start, steps, block.build(), STOP_IF_REFUSED)

    block = job.block("ladder end")
    _swap(block, ~block[_BIT], pairs)
    constants = job.curve.parameters
    x, y = ladder.end(
        block.integer, job.parameters(block), constants, job.field, read(block), block[X], block[Y]
    )
    block.report(Status.INFINITY, block.digit(DigitField.SCALAR_ZERO))
    for divisor in block.divisors:
        block.report(Status.FAULT, divisor.is_zero())
    block.output(x, block.digit(DigitField.SCALAR_NEGATED).select(-y, y))

    body = (*job.checks(), *subgroup_test, start, Repeat(digits.count(), (step,)), block.build())
    return Program(job.field, digits, body, constant_time=True)


def _complete_ladder(job: Job) -> Program:
    # The addends always differ by P, so a formula that fails only on a difference of order two
    # fails only for that P; and then the last bit decides the answer.
    def handled(operation: str) -> frozenset[Case]:
        return frozenset({Case.ORDER_TWO} if operation == "addition" or job.has_odd_order else ())

    group = job.group("ladder", "homogeneous", lambda formula: unhandled(formula, handled(formula.operation)))
    digits = FixedDigits(job.curve.scalar_bits)
    low, high = group.variables("R0"), group.variables("R1")
    pairs = list(zip(low, high, strict=True))

    start = job.block("ladder start")
    start.assign(low + high, group.neutral(start) + group.base(start))
    start[_BIT] = start.flag(True)

    step = job.block("ladder step")
    _take_bit(step, pairs)
    step.assign(low + high, group.add(step.read(low), step.read(high)) + group.double(step.read(high)))

    end = job.block("ladder end")
    _swap(end, ~end[_BIT], pairs)
    result = end.read(low)
    if Case.ORDER_TWO in group.addition.exceptions and not job.has_odd_order:
        result = select(end[Y].is_zero(), select(end[_BIT], group.base(end), group.neutral(end)), result)
    group.release(result)

    body = (*job.checks(), start.build(), Repeat(digits.count, (step.build(),)), end.build())
    return Program(job.field, digits, body, constant_time=True)
