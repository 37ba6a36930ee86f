"""What every method starts from: the curve, the choice of formulas, and the checks on the input point."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from curvesmith import Curve, formulas
from curvesmith.errors import InputError
from curvesmith.field import PrimeField
from curvesmith.formulas import Case, Coordinates, Formula, Ladder
from curvesmith.program.block import Kind, Op, Status, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.structure import Body, If, Stop

Point = tuple[Value, ...]

#: The input point, in affine coordinates.
X, Y = Variable("x"), Variable("y")
#: Set when a check has failed, which is public.
REFUSED = Variable("refused", Kind.FLAG)
STOP_IF_REFUSED = If(REFUSED, (Stop(),))


@dataclass(frozen=True)
class Job:
    """`coordinates` and `width` are None where the method may choose; `formulas` are the user's own."""

    curve: Curve
    coordinates: str | None = None
    width: int | None = None
    formulas: Mapping[str, Formula | Ladder] = field(default_factory=dict)

    @cached_property
    def field(self) -> PrimeField:
        return PrimeField(self.curve.p)

    @property
    def has_odd_order(self) -> bool:
        """Whether the curve is known to have no point of order two."""
        order, cofactor = self.curve.order, self.curve.cofactor
        return order is not None and cofactor is not None and order * cofactor % 2 == 1

    def block(self, name: str) -> Builder:
        return Builder(name, self.field)

    def parameters(self, block: Builder) -> dict[str, Value]:
        return {name: block.constant(value) for name, value in self.curve.parameters.items()}

    def checks(self) -> Body:
        """Reads P into X and Y, and stops unless it is on the curve. The scalar is recoded meanwhile."""
        block = self.block("checks")
        block.recode()
        x, y = (block.emit(Op.INPUT, attribute=port) for port in "xy")
        a, b = self.parameters(block).values()
        out_of_range = ~block.all_of(block.emit(Op.IN_RANGE, attribute=port) for port in "xy")
        off_curve = ~(y * y).equals((x * x + a) * x + b)
        block.report(Status.OUT_OF_RANGE, out_of_range)
        block.report(Status.NOT_ON_CURVE, off_curve)
        block.assign((X, Y, REFUSED), (x, y, out_of_range | off_curve))
        return block.build(), STOP_IF_REFUSED

    def group(self, method: str, default: str, objection: Callable[[Formula], str | None]) -> "Group":
        """The cheapest formulas to which the method has no objection."""
        own = [each.coordinates.name for each in self.formulas.values() if isinstance(each, Formula)]
        if "ladder" in self.formulas or self.coordinates in formulas.ladder_names(self.curve.form):
            raise InputError(f"method '{method}' cannot use a ladder's formulas; choose method 'ladder'")
        system = formulas.coordinates(self.curve.form, self.coordinates or next(iter(own), default))

        def reason(formula: Formula) -> str | None:
            if formula.coordinates is not system:
                return f"it is for {formula.coordinates.name} coordinates"
            if not formula.fits(self.field, self.curve.parameters):
                return f"its assumptions do not hold on {self.curve.name}"
            return objection(formula)

        def choose(operation: str) -> Formula:
            chosen = self.formulas.get(operation)
            offered = (
                [chosen]
                if isinstance(chosen, Formula)
                else formulas.library(self.curve.form, system.name, operation)
            )
            if usable := [formula for formula in offered if reason(formula) is None]:
                return min(usable, key=lambda formula: formula.products)
            reasons = "; ".join(f"{formula.name}: {reason(formula)}" for formula in offered)
            raise InputError(
                f"method '{method}' has no {operation} that it can use in {system.name} coordinates "
                f"({reasons}); leave `coordinates` and `formulas` unset, or choose another method"
            )

        return Group(self, system, choose("doubling"), choose("addition"))


def unhandled(formula: Formula, handled: frozenset[Case], *, affine_addend: bool = False) -> str | None:
    """Why a method that deals with the `handled` exceptions cannot use the formula, if it cannot."""
    if formula.affine_inputs - ({2} if affine_addend else set()):
        return "it needs an affine input"
    if cases := formula.exceptions - handled:
        return f"it fails on these inputs: {', '.join(sorted(case.value for case in cases))}"
    return None


@dataclass(frozen=True)
class Group:
    """The curve's points in one coordinate system, as values of a block."""

    job: Job
    system: Coordinates
    doubling: Formula
    addition: Formula

    def variables(self, name: str) -> tuple[Variable, ...]:
        return tuple(Variable(f"{name}.{variable}") for variable in self.system.variables)

    def base(self, block: Builder) -> Point:
        return self.system.lift(block.integer, self.job.parameters(block), block[X], block[Y])

    def neutral(self, block: Builder) -> Point:
        return self.system.neutral(block.integer, self.job.parameters(block))

    def double(self, point: Point) -> Point:
        block = point[0].builder
        return self.doubling.apply(block.integer, self.job.parameters(block), point)

    def add(self, first: Point, second: Point) -> Point:
        block = first[0].builder
        return self.addition.apply(block.integer, self.job.parameters(block), first, second)

    def negated_if(self, flag: Value, point: Point) -> Point:
        block = flag.builder
        return select(flag, self.system.negate(block.integer, self.job.parameters(block), point), point)

    def is_infinity(self, point: Point) -> Value:
        return point[self.system.denominator].is_zero()

    def release(self, point: Point) -> None:
        """Ends the job with the point as its result."""
        block = point[0].builder
        block.report(Status.INFINITY, self.is_infinity(point))
        block.output(*self.system.affine(block.integer, self.job.parameters(block), point))


def select(flag: Value, if_set: Sequence[Value], if_clear: Sequence[Value]) -> Point:
    return tuple(flag.select(a, b) for a, b in zip(if_set, if_clear, strict=True))
