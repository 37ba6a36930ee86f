"""Runs a ladder against the affine group law."""

from dataclasses import replace
from random import Random

from curvesmith.errors import CheckError, InputError
from curvesmith.field import Element
from curvesmith.formulas.assumptions import Assumptions
from curvesmith.formulas.checker import verdict
from curvesmith.formulas.ladders import SPECIAL, Ladder
from curvesmith.formulas.shapes import Cubic, Curve, Point, show
from curvesmith.formulas.specimens import (
    Trait,
    has_zero_x,
    is_special,
    large_curve,
    random_points,
    toy_curves,
    varied_curves,
)

# A padded ladder need only be right on points of prime order n ≥ 11.
_ORDERS = (11, 13, 17, 19)
_SUBGROUP_ORDERS = {cofactor * n: n for cofactor in (2, 3) for n in _ORDERS}
_PRIME_ORDER: tuple[Trait, ...] = (
    lambda curve: len(curve.points) in _ORDERS and has_zero_x(curve),
    lambda curve: is_special(curve) and len(curve.points) in _ORDERS,
)
_COFACTOR: tuple[Trait, ...] = (lambda curve: len(curve.points) in _SUBGROUP_ORDERS,)
_LONG_SCALARS = (2**11, 2**12)


def check_ladder(ladder: Ladder) -> None:
    """Raises CheckError unless the ladder keeps every promise of its kind, with each of its endings."""
    try:
        for condition, _ in ladder.endings:
            conditions = ladder.assumptions.conditions + condition.conditions
            check = _check_padded if ladder.padded else _check_unpadded
            check(ladder, replace(ladder.assumptions, conditions=conditions))
        if ladder.padded:
            for curve in _some(ladder, toy_curves(ladder.assumptions, _COFACTOR)):
                for point in filter(None, curve.points):
                    _Climb(ladder, curve, point).check_subgroup(_SUBGROUP_ORDERS[len(curve.points)])
    except ZeroDivisionError:
        raise CheckError(f"{ladder.name}: the ladder divides by zero outside its ending") from None


def _check_padded(ladder: Ladder, assumptions: Assumptions) -> None:
    for curve in _some(ladder, toy_curves(assumptions, _PRIME_ORDER)):
        n = len(curve.points)
        # Scalars above n matter too: a constant-time method pads k with a multiple of n.
        scalars = [k for k in range(2, 2 * n) if all(0 < (k >> i) % n < n - 1 for i in range(k.bit_length()))]
        for point in filter(None, curve.points):
            climb = _Climb(ladder, curve, point)
            for scalar in scalars:
                climb.check_ending(scalar)
    random = Random(0)
    large = large_curve(assumptions, random, ladder.name)
    for point in filter(None, random_points(large, random, 2)):
        _Climb(ladder, large, point).check_ending(random.randrange(*_LONG_SCALARS))


def _check_unpadded(ladder: Ladder, assumptions: Assumptions) -> None:
    random = Random(0)
    large = large_curve(assumptions, random, ladder.name)
    for original in [*_some(ladder, varied_curves(assumptions)), large]:
        assert isinstance(original, Cubic)
        for curve in original, original.twist():
            points = random_points(curve, random, 2) if original is large else curve.points
            for index, point in enumerate(filter(None, points)):
                climb = _Climb(ladder, curve, point, leading_zeros=index % 3)
                # Up to 2n + 1, either bit follows every multiple of P, the return to the neutral included.
                scalars = (
                    [random.randrange(*_LONG_SCALARS)] if original is large else range(2 * climb.order() + 2)
                )
                for scalar in scalars:
                    climb.check_abscissa(scalar)
                    if curve is original and not climb.check_special(scalar):
                        climb.check_ending(scalar)


def _some(ladder: Ladder, curves: list[Curve]) -> list[Curve]:
    if not curves:
        raise InputError(f"{ladder.name}: its conditions leave no toy curve to check it on; relax one")
    return curves


class _Climb:
    """The ladder on one point. Scalars share the states and the multiples of their common prefixes."""

    def __init__(
        self, ladder: Ladder, curve: Curve, point: tuple[Element, Element], leading_zeros: int = 0
    ) -> None:
        self.ladder, self.curve, self.point = ladder, curve, point
        start = ladder.start(curve.field, curve.parameters, *point)
        for _ in range(leading_zeros):
            start = self.step(start, 0)
        self.states = {1 if ladder.padded else 0: start}
        self.multiples = {0: curve.neutral}

    def state(self, scalar: int) -> dict[str, Element]:
        if scalar not in self.states:
            self.states[scalar] = self.step(self.state(scalar >> 1), scalar & 1)
        return self.states[scalar]

    def multiple(self, scalar: int) -> Point:
        if scalar not in self.multiples:
            half = scalar >> 1
            operands = (self.multiple(scalar - 1), self.point) if scalar & 1 else (self.multiple(half),) * 2
            self.multiples[scalar] = self.curve.add(*operands)
        return self.multiples[scalar]

    def order(self) -> int:
        """For toy curves only."""
        return next(k for k in range(1, len(self.curve.points) + 1) if self.multiple(k) == self.curve.neutral)

    def step(self, state: dict[str, Element], bit: int) -> dict[str, Element]:
        after = self.ladder.step(self.curve.field, self.curve.parameters, self.swap(state, bit), *self.point)
        return self.swap(after, bit)

    def swap(self, state: dict[str, Element], bit: int) -> dict[str, Element]:
        state = dict(state)
        for first, second in () if bit else self.ladder.swaps:
            state[first], state[second] = state[second], state[first]
        return state

    def refusal(self, fault: str, scalar: int, outcome: str) -> CheckError:
        return CheckError(
            f"{self.ladder.name}: {fault}: on {self.curve}, {scalar}·{show(self.point)} "
            f"should be {show(self.multiple(scalar))}, but the ladder {outcome}"
        )

    def check_ending(self, scalar: int) -> None:
        curve, state, expected = self.curve, self.state(scalar), self.multiple(scalar)
        try:
            got = self.ladder.end(
                curve.field, curve.parameters, curve.constants, curve.field, state, *self.point
            )
        except ZeroDivisionError:
            raise self.refusal("the ending fails", scalar, "divides by zero") from None
        if wrong := [
            name for i, name in enumerate(("x3", "y3")) if expected is None or got[i] != expected[i]
        ]:
            raise self.refusal(verdict(wrong), scalar, f"gives {show(got)}")

    def check_abscissa(self, scalar: int) -> None:
        """A division by zero counts as giving 0, as it does in RFC 7748."""
        field, state, expected = self.curve.field, self.state(scalar), self.multiple(scalar)
        try:
            got = self.ladder.abscissa(field, self.curve.parameters, state)
            outcome = f"gives x = {got}"
        except ZeroDivisionError:
            got, outcome = field(0), "divides by zero"
        if got != (field(0) if expected is None else expected[0]):
            raise self.refusal("the abscissa is wrong", scalar, outcome)

    def check_special(self, scalar: int) -> bool:
        """Also says whether the case is special."""
        curve, expected, opposite = self.curve, self.multiple(scalar), self.curve.negate(self.point)
        values = self.ladder.special(curve.field, curve.parameters, self.state(scalar), *self.point)
        truths = (expected is None, expected == opposite, self.point == opposite)
        claims = list(zip(SPECIAL, values, truths, strict=True))
        for name, value, truth in claims[-1:] if self.point == opposite else claims:
            if bool(value) == truth:
                raise self.refusal(f"`{name}` is wrong", scalar, f"gives {name} = {value}")
        return any(truths)

    def check_subgroup(self, order: int) -> None:
        curve = self.curve
        zero, nonzero = self.ladder.subgroup(curve.field, curve.parameters, self.state(order // 2))
        accepted = not any(zero) and all(nonzero)
        if accepted != (self.multiple(order) == curve.neutral):
            raise CheckError(
                f"{self.ladder.name}: the subgroup test is wrong: on {curve}, it "
                f"{'accepts' if accepted else 'refuses'} {show(self.point)} as a point of order {order}"
            )
