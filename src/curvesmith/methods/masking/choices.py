"""Choices by a secret bit that is held in shares, among values that have just been re-randomised.

A register that takes the value that it already has toggles no bit. So a candidate must be in no unit's
operand registers when the chosen value gets there: it is a fresh product or difference that only CHOOSE
reads. Both outcomes of every choice go on into the result, so that no fault is harmless for one digit alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from curvesmith.methods.group import Group, Point
from curvesmith.methods.job import Job
from curvesmith.program.block import Block, Kind, Op, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.masked import BIT, CHANGE


def random_factor(job: Job, block: Builder) -> Value:
    """A non-zero element. A block gets only one."""
    random = block.emit(Op.FROM_NUMBER, block.port("random"))
    # The pool's number is odd and shorter than the registers, so only a shorter prime can divide it.
    may_vanish = job.programmable or job.registers.bits > job.field.bits
    return random.is_zero().select(block.integer(1), random) if may_vanish else random


def rescaled(job: Job, chosen: Point) -> Point:
    """After the last choice, so that no near copy, such as x − p, overwrites a dead candidate."""
    factor = random_factor(job, chosen[0].builder)
    return tuple(each * factor for each in chosen)


def swapped(sharing: Value, first: Value, second: Value) -> tuple[Value, Value]:
    """The two in the other order, if the shares' XOR is set."""
    emit = sharing.builder.emit
    return emit(Op.CHOOSE, second, first, sharing), emit(Op.CHOOSE, first, second, sharing)


def sharings(count: int) -> tuple[Variable, ...]:
    return tuple(Variable(f"shares {place}", Kind.INDEX) for place in range(count))


def signed_digit(job: Job, name: str, width: int) -> Block:
    """Takes bits b, which stand for the odd digit Σ ±2^i with a minus for each clear one.

    The first of the `sharings` gets the top bit, which is the sign. The others get the changes from each bit
    to the next, which a negation leaves alone.
    """
    block = job.block(f"{name} digit")
    for place, variable in enumerate(sharings(width)):
        block.next_digit()
        block[variable] = block.digit(CHANGE if place else BIT)
    return block.build()


def magnitudes(width: int) -> list[int]:
    """The magnitude of `signed_digit`'s digit, for each number that its changes form: a Gray code."""
    return sorted(range(1, 1 << width, 2), key=lambda odd: _changes(odd + (1 << width) >> 1, width))


def _changes(bits: int, width: int) -> int:
    return (bits ^ bits >> 1) % (1 << width - 1)


@dataclass(frozen=True)
class Candidates:
    """A table of `count` points, all multiplied by one random factor, from which a digit takes one.

    The points are `affine`, with a denominator of 1, or projective. If the table is `signed`, a coordinate
    that a negation changes is held with an offset added, so that both its signs come from subtractions.

    The offset must look random. Were it 1, its product would be shorter than the others, and a difference's
    top bits would show the sign. Were it another coordinate, the formulas would form that sum again.
    Without a variable for the `offset`, the table's total serves as one, which saves a multiplication.
    """

    group: Group
    count: int
    affine: bool = False
    signed: bool = True
    offset: Variable | None = None

    def stored(self, point: Point, offset: Value) -> Point:
        """What a table has for the point."""
        return tuple(point[at] + offset if self._changes_sign(at) else point[at] for at in self._columns)

    @property
    def offsets(self) -> int:
        """How many of the stored values have the offset."""
        return self.count * sum(map(self._changes_sign, self._columns))

    def scale(self, block: Builder, entries: Sequence[Point], total: Value) -> None:
        """`total` is the sum of all that is `stored`. It must not be computed again from the entries."""
        factor = random_factor(self.group.job, block)
        if self.affine:
            block[_FACTOR] = factor
        for place, entry in enumerate(entries):
            block.assign(
                [self._variable(place, at) for at in self._columns], [each * factor for each in entry]
            )
        block[_TOTAL] = total * factor
        if self.offset is not None:
            block[_OFFSET] = block[self.offset] * factor

    def choose(self, block: Builder, shares: Sequence[Variable]) -> Point:
        """The first of the `shares` keeps the sign, if the table is signed; the rest number the entry.

        The denominator takes on the difference between the sum of all the outcomes and what it should be.
        A fault in any entry thus moves the point off the curve.
        """
        denominator, outcomes = self.group.system.denominator, []
        point = {denominator: block[_FACTOR]} if self.affine else {}
        for at in self._columns:
            values = [block[self._variable(place, at)] for place in range(self.count)]
            for sharing in reversed(block.read(shares[self.signed :])):
                pairs = [swapped(sharing, *pair) for pair in zip(values[::2], values[1::2], strict=True)]
                values = [chosen for chosen, _ in pairs]
                outcomes += [other for _, other in pairs]
            (point[at],) = values
            outcomes += values
        offset = block[_TOTAL if self.offset is None else _OFFSET]
        for at in filter(self._changes_sign, self._columns):
            point[at], other = swapped(block[shares[0]], offset - point[at], point[at] - offset)
            outcomes.append(point[at] + other)
        point[denominator] += sum_of(outcomes) - block[_TOTAL]
        return tuple(point[at] for at in sorted(point))

    @property
    def _columns(self) -> list[int]:
        system = self.group.system
        return [at for at in range(len(system.variables)) if not (self.affine and at == system.denominator)]

    def _changes_sign(self, at: int) -> bool:
        block = self.group.job.block("negation")
        point = block.read(self.group.variables("P"))
        return self.signed and self.group.negated_if(block.flag(True), point)[at] != point[at]

    def _variable(self, place: int, at: int) -> Variable:
        return self.group.variables(f"candidate {place}")[at]


_FACTOR, _TOTAL, _OFFSET = (Variable(f"candidates' {name}") for name in ("factor", "total", "offset"))


def sum_of(values: Sequence[Value]) -> Value:
    """As a balanced tree."""
    half = len(values) // 2
    return sum_of(values[:half]) + sum_of(values[half:]) if half else values[0]
