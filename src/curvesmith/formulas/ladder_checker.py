"""Runs a ladder against the affine group law."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from curvesmith.errors import CheckError, InputError
from curvesmith.field import Element
from curvesmith.formulas.assumptions import Assumptions
from curvesmith.formulas.ladders import Ladder
from curvesmith.formulas.shapes import Curve, show
from curvesmith.formulas.specimens import (
    Trait,
    has_zero_x,
    is_special,
    large_curve,
    random_points,
    toy_curves,
)

# A ladder need only be right on points of prime order n ≥ 11.
_ORDERS = (11, 13, 17, 19)
_SUBGROUP_ORDERS = {cofactor * n: n for cofactor in (2, 3) for n in _ORDERS}
_PRIME_ORDER: tuple[Trait, ...] = (
    lambda curve: len(curve.points) in _ORDERS and has_zero_x(curve),
    lambda curve: is_special(curve) and len(curve.points) in _ORDERS,
)
_COFACTOR: tuple[Trait, ...] = (lambda curve: len(curve.points) in _SUBGROUP_ORDERS,)


def check_ladder(ladder: Ladder) -> None:
    """Raises CheckError unless every ending gives kP and the subgroup test is exact."""
    try:
        for condition, _ in ladder.endings:
            conditions = ladder.assumptions.conditions + condition.conditions
            _check_multiples(ladder, replace(ladder.assumptions, conditions=conditions))
        for curve in _toy_curves(ladder, ladder.assumptions, _COFACTOR):
            for point in filter(None, curve.points):
                _Climb(ladder, curve, point).check_subgroup(_SUBGROUP_ORDERS[len(curve.points)])
    except ZeroDivisionError:
        raise CheckError(f"{ladder.name}: the ladder divides by zero outside its ending") from None


def _check_multiples(ladder: Ladder, assumptions: Assumptions) -> None:
    for curve in _toy_curves(ladder, assumptions, _PRIME_ORDER):
        n = len(curve.points)
        # Scalars above n matter too: a constant-time method pads k with a multiple of n.
        scalars = [k for k in range(2, 2 * n) if all(0 < (k >> i) % n < n - 1 for i in range(k.bit_length()))]
        for point in filter(None, curve.points):
            climb = _Climb(ladder, curve, point)
            for scalar in scalars:
                climb.check_multiple(scalar)
    random = Random(0)
    large = large_curve(ladder.shape, assumptions, random, ladder.name)
    for point in filter(None, random_points(large, random, 2)):
        _Climb(ladder, large, point).check_multiple(random.randrange(2**11, 2**12))


def _toy_curves(ladder: Ladder, assumptions: Assumptions, traits: Iterable[Trait]) -> list[Curve]:
    if curves := toy_curves(ladder.shape, assumptions, traits):
        return curves
    raise InputError(f"{ladder.name}: its conditions leave no toy curve to check it on; relax one")


class _Climb:
    """The ladder on one point. Scalars share the states of their common prefixes."""

    def __init__(self, ladder: Ladder, curve: Curve, point: tuple[Element, Element]) -> None:
        self.ladder, self.curve, self.point = ladder, curve, point
        self.states = {1: ladder.start(curve.field, curve.parameters, *point)}

    def state(self, scalar: int) -> dict[str, Element]:
        if scalar not in self.states:
            before = self.swap(self.state(scalar >> 1), scalar & 1)
            after = self.ladder.step(self.curve.field, self.curve.parameters, before, *self.point)
            self.states[scalar] = self.swap(after, scalar & 1)
        return self.states[scalar]

    def swap(self, state: dict[str, Element], bit: int) -> dict[str, Element]:
        state = dict(state)
        for first, second in () if bit else self.ladder.swaps:
            state[first], state[second] = state[second], state[first]
        return state

    def check_multiple(self, scalar: int) -> None:
        curve, state = self.curve, self.state(scalar)
        expected = curve.multiply(scalar, self.point)
        try:
            got = self.ladder.end(
                curve.field, curve.parameters, curve.constants, curve.field, state, *self.point
            )
        except ZeroDivisionError:
            verdict, outcome = "the ending fails", "divides by zero"
        else:
            if got == expected:
                return
            wrong = [name for i, name in enumerate(("x3", "y3")) if expected is None or got[i] != expected[i]]
            verdict = f"{' and '.join(wrong)} {'is' if len(wrong) == 1 else 'are'} wrong"
            outcome = f"gives {show(got)}"
        raise CheckError(
            f"{self.ladder.name}: {verdict}: on {curve}, {scalar}·{show(self.point)} "
            f"should be {show(expected)}, but the ladder {outcome}"
        )

    def check_subgroup(self, order: int) -> None:
        curve = self.curve
        zero, nonzero = self.ladder.subgroup(curve.field, curve.parameters, self.state(order // 2))
        accepted = not any(zero) and all(nonzero)
        if accepted != (curve.multiply(order, self.point) == curve.neutral):
            raise CheckError(
                f"{self.ladder.name}: the subgroup test is wrong: on {curve}, it "
                f"{'accepts' if accepted else 'refuses'} {show(self.point)} as a point of order {order}"
            )
