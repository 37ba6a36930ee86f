"""Runs an addition or a doubling against the affine group law, and finds the inputs on which it fails."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from itertools import combinations, product
from random import Random

from curvesmith.errors import CheckError
from curvesmith.field import Element
from curvesmith.formulas.assumptions import Assumptions
from curvesmith.formulas.shapes import Curve, Point, show
from curvesmith.formulas.specimens import (
    Trait,
    has_zero_x,
    is_special,
    large_curve,
    random_points,
    random_unit,
    toy_curves,
)
from curvesmith.formulas.systems import Coordinates

Projective = tuple[Element, ...]

_TRAITS: tuple[Trait, ...] = (
    lambda curve: not is_special(curve) and has_zero_x(curve) and len(curve.points) in (11, 13, 15),
    lambda curve: not is_special(curve) and has_zero_x(curve) and len(curve.points) == 12,
    # With a = 0, only a field with cube roots of unity has distinct points with the same y.
    lambda curve: is_special(curve) and curve.field.p % 3 == 1 and len(curve.points) in (9, 16),
    lambda curve: is_special(curve) and len(curve.points) == 12,
)
# For assumptions that fix every parameter, and so leave one curve over each toy field.
_LOOSE_TRAITS: tuple[Trait, ...] = (has_zero_x, lambda curve: len(curve.points) % 2 == 0)


class Case(Enum):
    """A class of inputs, by its word in an `except` line. An input may be in several."""

    EQUAL = "equal"
    OPPOSITE = "opposite"
    NEUTRAL_INPUT = "neutral-input"
    X_ZERO = "x-zero"
    ORDER_TWO = "order-two"  # The doubled point, or the difference of the addends, has order two.
    OTHER = "other"  # In none of the classes above.


@dataclass(frozen=True)
class Trial:
    """One run of a formula. `output` is None after a division by zero."""

    curve: Curve
    cases: frozenset[Case]
    inputs: list[Projective]
    output: Projective | None
    expected: Point
    right: bool


@dataclass(frozen=True)
class Checker:
    """The trials of one formula. `affine_inputs` and `co_z` restrict the forms that its inputs take."""

    name: str
    system: Coordinates
    assumptions: Assumptions
    arity: int
    affine_inputs: frozenset[int]
    co_z: bool
    apply: Callable[..., Projective]

    def exceptions(self, declared: frozenset[Case] | None) -> tuple[frozenset[Case], frozenset[Case]]:
        """Classes that cover every failure, and those of them on which all outputs are always zero."""
        random = Random(0)
        large = large_curve(self.system.shape, self.assumptions, random, self.name)
        curves = toy_curves(self.system.shape, self.assumptions, _TRAITS)
        if len(curves) < 2:
            curves += toy_curves(self.system.shape, self.assumptions, _LOOSE_TRAITS)
        trials = [trial for curve in curves for trial in self._trials(curve, curve.points, random)]
        samples = list(self._trials(large, _landmarks(large, random), random))
        for sample in samples:
            if Case.OTHER in sample.cases and not sample.right:
                raise self._refusal(sample, trials)
        trials += samples
        found = self._cover(trials, declared)
        met = {case for trial in trials for case in trial.cases}
        nonzero = {case for t in trials if t.output is None or any(t.output) for case in t.cases}
        # A class that no toy curve could show is not known to be safe.
        untried = {Case.X_ZERO, Case.ORDER_TWO} - met
        return frozenset(found | untried), frozenset((found & met) - nonzero)

    def keeps_infinity(self) -> bool:
        """Whether a zero denominator in the first input always gives one in the output.

        The other variables are random and off the curve, so this tests an identity of polynomials.
        """
        random = Random(0)
        curve = large_curve(self.system.shape, self.assumptions, random, self.name)
        zero, index = curve.field(0), self.system.denominator
        inputs = [[random_unit(curve, random) for _ in self.system.variables] for _ in range(self.arity)]
        inputs[0][index] = zero
        outputs = [
            self._output(curve, [first, *inputs[1:]]) for first in (inputs[0], [zero] * len(inputs[0]))
        ]
        return all(output is not None and not output[index] for output in outputs)

    def _cover(self, trials: Iterable[Trial], declared: frozenset[Case] | None) -> set[Case]:
        """Classes that between them hold every failed trial. If any are declared, those must do."""
        found = set(declared or ())
        # Inputs in a single class come first: they show which class is to blame where several meet.
        for trial in sorted(trials, key=lambda trial: len(trial.cases)):
            if not trial.right and found.isdisjoint(trial.cases):
                if declared is not None:
                    words = " ".join(sorted(case.value for case in trial.cases))
                    raise CheckError(
                        f"{self.name}: an exception is not declared: {self._account(trial)}; "
                        f"correct the formula or add `except {words}`"
                    )
                found |= trial.cases
        return found

    def _trials(self, curve: Curve, points: Sequence[Point], random: Random) -> Iterator[Trial]:
        """One trial for each choice of inputs among the points, each input in a random form."""
        one = curve.field(1)
        lifted = cache(lambda point: self._lift(curve, point))
        for operands in product(points, repeat=self.arity):
            if any(p is None and (self.co_z or i in self.affine_inputs) for i, p in enumerate(operands, 1)):
                continue
            factors = [
                one if i + 1 in self.affine_inputs else random_unit(curve, random) for i in range(self.arity)
            ]
            if self.co_z:
                factors = [one if self.affine_inputs else factors[0]] * self.arity
            inputs = [
                self.system.rescale(lifted(p), factor) for p, factor in zip(operands, factors, strict=True)
            ]
            output = self._output(curve, inputs)
            cases, expected = _classify(curve, operands)
            if output is None or not any(output):
                right = False
            elif expected is None:
                right = not output[self.system.denominator]
            else:
                right = output == self.system.rescale(lifted(expected), output[self.system.denominator])
            yield Trial(curve, cases, inputs, output, expected, right)

    def _lift(self, curve: Curve, point: Point) -> Projective:
        if point is None:
            return self.system.neutral(curve.field, curve.parameters)
        return self.system.lift(curve.field, curve.parameters, *point)

    def _output(self, curve: Curve, inputs: Iterable[Sequence[Element]]) -> Projective | None:
        try:
            return self.apply(curve.field, curve.parameters, *inputs)
        except ZeroDivisionError:
            return None

    def _refusal(self, sample: Trial, trials: Iterable[Trial]) -> CheckError:
        """Names the wrong outputs from the large curve, and shows them on a toy one if it can."""
        wrong = self._blame(sample)
        alike = (t for t in trials if Case.OTHER in t.cases and not t.right and self._blame(t) == wrong)
        verdict = f"{' and '.join(wrong)} {'is' if len(wrong) == 1 else 'are'} wrong"
        return CheckError(f"{self.name}: {verdict}: {self._account(next(alike, sample))}")

    def _blame(self, trial: Trial) -> list[str]:
        """The outputs that disagree with the denominator; or it alone, if the rest agree with each other."""
        names, weights, index = self.system.names("3"), self.system.weights, self.system.denominator
        output, lifted = trial.output, self._lift(trial.curve, trial.expected)
        if output is None:
            return names
        target = self.system.rescale(lifted, output[index])
        wrong = [i for i in range(len(names)) if output[i] != target[i]]
        agree = all(
            output[i] ** weights[j] * lifted[j] ** weights[i]
            == output[j] ** weights[i] * lifted[i] ** weights[j]
            for i, j in combinations(wrong, 2)
        )
        if not output[index] or (len(wrong) > 1 and agree):
            return [names[index]]
        return [names[i] for i in wrong]

    def _account(self, trial: Trial) -> str:
        curve, output = trial.curve, trial.output
        inputs = " + ".join(map(show, trial.inputs)) if self.arity == 2 else f"twice {show(trial.inputs[0])}"
        if output is None:
            outcome = "divides by zero"
        elif output[self.system.denominator]:
            affine = self.system.affine(curve.field, curve.parameters, output)
            outcome = f"gives {show(output)}, that is {show(affine)}"
        else:
            outcome = f"gives {show(output)}"
        return f"on {curve}, {inputs} should be {show(trial.expected)}, but the formula {outcome}"


def _landmarks(curve: Curve, random: Random) -> list[Point]:
    """Random points, with the neutral element and an opposite."""
    points = random_points(curve, random, 3)
    return [*points, curve.negate(points[0]), curve.neutral]


def _classify(curve: Curve, operands: Sequence[Point]) -> tuple[frozenset[Case], Point]:
    """The classes that the operands are in, and the right result."""
    first, second = operands[0], operands[-1]
    result = curve.add(first, second)
    is_addition = len(operands) == 2
    torsion = curve.add(first, curve.negate(second)) if is_addition else first
    membership = {
        Case.EQUAL: is_addition and first == second,
        Case.OPPOSITE: is_addition and result == curve.neutral,
        Case.NEUTRAL_INPUT: curve.neutral in operands,
        Case.X_ZERO: any(point is not None and not point[0] for point in operands),
        Case.ORDER_TWO: torsion != curve.neutral and torsion == curve.negate(torsion),
    }
    return frozenset([case for case, member in membership.items() if member] or [Case.OTHER]), result
