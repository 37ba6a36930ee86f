"""The Montgomery ladder on a blinded scalar, with masked swaps and a new random factor in every step.

A blinded scalar may have any prefix, so the formulas must have no exception. That rules out the co-Z ladder.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property

from curvesmith import formulas
from curvesmith.formulas import Case, Ladder
from curvesmith.methods.countermeasures import computed_twice
from curvesmith.methods.group import Point, choose_group, is_void, select, unhandled
from curvesmith.methods.job import REFUSED, STOP_IF_REFUSED, X, Y
from curvesmith.methods.masking.choices import random_factor, rescaled, sharings, swapped
from curvesmith.methods.masking.scaffold import Scaffold, assigned, for_lazy_reduction, is_neutral
from curvesmith.methods.masking.small_order import small_order_test
from curvesmith.methods.models import Affine
from curvesmith.program.block import Block, Status, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.masked import BIT, CHANGE, Blinding
from curvesmith.program.structure import Body, Repeat

_WEIERSTRASS = """format 1
source Brier and Joye 2002, "Weierstrass elliptic curves and side-channel attacks"
source Izu and Takagi 2002, for the sum that holds for x = 0 too
shape weierstrass
operation ladder

state X0 Z0 X1 Z1
swap X0 X1
swap Z0 Z1

start
  X0 = 1
  Z0 = 0
  X1 = x
  Z1 = 1

step
  U = X0 Z1
  V = X1 Z0
  ZZ = Z0 Z1
  D = (U - V)^2
  X0 = (2 (U + V)) (X0 X1 + a ZZ) + (4 b) ZZ^2 - x D
  Z0 = D
  S = X1^2
  T = Z1^2
  W = (2 X1) Z1
  B = (4 b) T
  X1 = (S - a T)^2 - W B
  Z1 = (2 W) (S + a T) + B T

special
  neutral = Z0
  opposite = Z1
  order_two = y

abscissa
  x3 = X0 (1/Z0)

end
  xZ = x Z0
  D = (2 y) (Z0 Z1)
  xn = D X0
  yn = ((2 b) Z0^2 + (a Z0 + x X0) (xZ + X0)) Z1 - (xZ - X0)^2 X1
  w = 1/(D Z0)
  x3 = xn w
  y3 = yn w
"""

#: So many steps run twice. They cover the first set bit of all but one blinded scalar in about a million.
#: Every blinded scalar is longer, since r alone has over 32 bits.
_REPEATED = 24


@cache
def _x_only(shape: str) -> Ladder:
    if shape != "weierstrass":
        return formulas.ladder(shape, "xz")
    ladder = formulas.parse(_WEIERSTRASS, "the ladder of a protected core")
    assert isinstance(ladder, Ladder)
    return ladder


class MaskedLadder(ABC):
    """A state is R0's coordinates and then R1's, where R1 = R0 + P. Each coordinate has the weight 1.

    Between steps it has just been scaled, and its halves are swapped if the last bit was 0. `result` has it
    the right way round in the end. The coordinates at the places `_doubled` are held as twice their value.
    """

    _doubled: tuple[int, ...] = ()

    def __init__(self, scaffold: Scaffold, names: Sequence[str]) -> None:
        self.scaffold, self.job = scaffold, scaffold.job
        self._scaled, self.result = (
            tuple(Variable(f"{kind}{half}.{name}") for half in "01" for name in names) for kind in "SR"
        )

    @abstractmethod
    def _first(self, block: Builder) -> Point:
        """The neutral element and P."""

    @abstractmethod
    def _after_one(self, state: Point) -> Point:
        """R0 + R1, and 2·R1."""

    @abstractmethod
    def _is_broken(self, state: Point) -> Value:
        """Whether the state shows a fault that the test of the result on the curve would miss."""

    @abstractmethod
    def _is_neutral(self, state: Point) -> Value:
        """Whether R0 is; or all zeros, as the formulas may give for a point of order two."""

    @abstractmethod
    def _release(self, state: Point) -> None: ...

    def multiplication(self, blinding: Blinding) -> Body:
        # Without the order of the whole group, blinding is right only if nP is infinite.
        is_known = self.job.curve.cofactor and not self.job.programmable
        test = self._small_order_test if is_known else (*self.climb(Blinding.ORDER), *self._subgroup_test)
        return (*self.scaffold.checks(), *test, *self.climb(blinding), *self._end)

    def climb(self, blinding: Blinding) -> Body:
        """From the point in X and Y to `result`."""
        length, (start, step, last) = self.scaffold.digits.length(blinding), self._parts
        steps = (Repeat(length, step),) if blinding is Blinding.ORDER else self._steps(length)
        return (*self.scaffold.blinding(blinding, length), start, *steps, last)

    def _steps(self, length: int) -> Body:
        return (Repeat(length, self._parts[1]),)

    @cached_property
    def _parts(self) -> tuple[Block, Body, Block]:
        (shares,) = sharings(1)
        start = self.job.block("ladder start")
        step = self.job.block("ladder step")
        state = self._after_one(self._level(_swapped(step[shares], step.read(self._scaled))))
        last = self.job.block("ladder's last swap")
        result = self._level(_swapped(last.digit(BIT), _reversed(last.read(self._scaled))))
        return (
            self._scale(_reversed(self._first(start))),
            (self._digit("ladder digit"), self._scale(state)),
            assigned(last, self.result, rescaled(self.job, result)),
        )

    def _digit(self, name: str) -> Block:
        block = self.job.block(name)
        block.next_digit()
        return assigned(block, sharings(1), [block.digit(CHANGE)])

    @cached_property
    def _small_order_test(self) -> Body:
        def step(state: Point, bit: bool) -> Point:
            return self._after_one(state) if bit else _reversed(self._after_one(_reversed(state)))

        def one(block: Builder) -> Point:
            return self._after_one(self._first(block))

        return small_order_test(self.job, self.result, one, step, self._is_neutral)

    @cached_property
    def _subgroup_test(self) -> Body:
        block = self.job.block("subgroup test")
        state = block.read(self.result)
        is_outside = ~self._is_neutral(state) | self._is_broken(state)
        block[REFUSED] = self.job.refuse(Status.NOT_IN_SUBGROUP, is_outside)
        return (*computed_twice(block.build(), self.job.field), STOP_IF_REFUSED)

    @cached_property
    def _end(self) -> Body:
        block = self.job.block("ladder end")
        self.job.refuse(Status.FAULT, self._is_broken(block.read(self.result)))
        self._release(block.read(self.result))
        return computed_twice(block.build(), self.job.field)

    def _scale(self, state: Point) -> Block:
        block = state[0].builder
        factor = random_factor(self.job, block)
        scaled = [
            each * (factor + factor if at in self._doubled else factor) for at, each in enumerate(state)
        ]
        return assigned(block, self._scaled, scaled)

    def _level(self, held: Point) -> Point:
        """Doubles the other coordinates too."""
        return tuple(
            each + each if self._doubled and at not in self._doubled else each for at, each in enumerate(held)
        )


class XOnlyLadder(MaskedLadder):
    """The recovery of y reads both points, so the result is on the curve only if they differ by P."""

    def __init__(self, scaffold: Scaffold) -> None:
        shape = scaffold.job.model.shape
        super().__init__(scaffold, "XZ")
        self._ladder = _x_only(shape)
        if shape == "montgomery":
            # A fault that repeats a product would give X = Z, a point T of order four. Whatever the other
            # point is, a step then gives P + 2T and 2T, and that state passes every check.
            self._doubled = 1, 3

    def _steps(self, length: int) -> Body:
        """The first ones run twice. A fault that turns 2P into the neutral element leaves a valid state."""
        start, step, _ = self._parts
        trial, saving, comparison = self._repetition
        rewinding = self.scaffold.skip(self.scaffold.digits.size - _REPEATED)
        again = start, Repeat(_REPEATED, step), comparison
        return (Repeat(_REPEATED, trial), saving, *rewinding, *again, Repeat(length - _REPEATED, step))

    @cached_property
    def _repetition(self) -> tuple[Body, Block, Block]:
        saved = tuple(Variable(f"first run's {each.name}") for each in self._scaled)
        saving, block = self.job.block("ladder's first run"), self.job.block("ladder's second run")
        old, new = block.read(saved), block.read(self._scaled)
        are_equal = ((old[at] * new[at + 1]).equals(new[at] * old[at + 1]) for at in (0, 2))
        block.report(Status.FAULT, ~block.all_of(are_equal))
        return (
            (self._digit("ladder digit, first run"), *self._parts[1][1:]),
            assigned(saving, saved, saving.read(self._scaled)),
            self._scale(self._level(new)),
        )

    def _first(self, block: Builder) -> Point:
        return tuple(self._ladder.start(block.integer, self._parameters(block), block[X]).values())

    def _after_one(self, state: Point) -> Point:
        block = state[0].builder
        after = self._ladder.step(block.integer, self._parameters(block), self._named(state), block[X])
        return tuple(after.values())

    def _is_broken(self, state: Point) -> Value:
        block, (x0, z0, x1, z1) = state[0].builder, state
        is_neutral, is_opposite = z0.is_zero(), z1.is_zero()
        # Where one point is neutral, the other must be ±P.
        top, x, z = select(is_neutral, (x0, x1, z1), (x1, x0, z0))
        is_wrong = top.is_zero() | z.is_zero() | ~x.equals(block[X] * z)
        return (is_neutral | is_opposite) & is_wrong

    def _is_neutral(self, state: Point) -> Value:
        return state[1].is_zero()

    def _release(self, state: Point) -> None:
        job, block = self.job, state[0].builder
        base = block[X], block[Y]
        known = block.integer, self._parameters(block), job.model.constants, job.field
        usual = self._ladder.end(*known, self._named(state), *base)
        x, y = select(state[3].is_zero(), formulas.negate(job.model.shape, block.integer, *base), usual)
        job.release(Affine(x, y, state[1].is_zero()))

    def _parameters(self, block: Builder) -> dict[str, Value]:
        return self.job.parameters(block, self._ladder)

    def _named(self, state: Point) -> dict[str, Value]:
        return dict(zip(self._ladder.state, state, strict=True))


class CompleteLadder(MaskedLadder):
    """On whole points. Its addends differ by P, which is refused if it has order two."""

    def __init__(self, scaffold: Scaffold) -> None:
        handled = frozenset({Case.ORDER_TWO})
        group = choose_group(
            scaffold.job,
            lambda each: unhandled(each, handled if each.operation == "addition" else frozenset()),
        )
        self._group = for_lazy_reduction(group)
        super().__init__(scaffold, group.system.variables)

    def _first(self, block: Builder) -> Point:
        return self._group.neutral(block) + self._group.base(block)

    def _after_one(self, state: Point) -> Point:
        low, high = _halves(state)
        return self._group.add(low, high) + self._group.double(high)

    def _is_broken(self, state: Point) -> Value:
        block, (low, high), at = state[0].builder, _halves(state), self._group.system.denominator
        total = self._group.add(low, self._group.base(block))
        crossed = ((a * high[at]).equals(b * total[at]) for a, b in zip(total, high, strict=True))
        return is_void(low) | is_void(high) | ~block.all_of(crossed)

    def _is_neutral(self, state: Point) -> Value:
        return is_neutral(self._group, _halves(state)[0])

    def _release(self, state: Point) -> None:
        self._group.release(_halves(state)[0])


def _halves(state: Point) -> tuple[Point, Point]:
    return state[: len(state) // 2], state[len(state) // 2 :]


def _reversed(state: Point) -> Point:
    low, high = _halves(state)
    return high + low


def _swapped(sharing: Value, state: Point) -> Point:
    low, high = zip(*(swapped(sharing, *pair) for pair in zip(*_halves(state), strict=True)), strict=True)
    return (*low, *high)
