"""The curve's points in one coordinate system, with the doubling and addition that a method can use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from curvesmith import formulas
from curvesmith.errors import InputError
from curvesmith.formulas import Case, Coordinates, Formula
from curvesmith.methods.job import Job, X, Y
from curvesmith.methods.models import Affine
from curvesmith.program.block import Variable
from curvesmith.program.builder import Builder, Value

Point = tuple[Value, ...]

#: Each shape's best coordinates, where they are not homogeneous ones.
_USUAL: Mapping[str, str] = {"edwards": "extended", "binary-weierstrass": "lopez-dahab"}


def select(flag: Value, if_set: Sequence[Value], if_clear: Sequence[Value]) -> Point:
    return tuple(flag.select(a, b) for a, b in zip(if_set, if_clear, strict=True))


def is_void(point: Point) -> Value:
    """All zeros, which is no point."""
    return point[0].builder.all_of(each.is_zero() for each in point)


def unhandled(formula: Formula, handled: frozenset[Case], *, affine_addend: bool = False) -> str | None:
    """Why a method that deals with the `handled` exceptions cannot use the formula, if it cannot."""
    if formula.affine_inputs - ({2} if affine_addend else set()):
        return "it needs an affine input"
    if cases := formula.exceptions - handled:
        return f"it fails on these inputs: {', '.join(sorted(case.value for case in cases))}"
    return None


@dataclass(frozen=True)
class Group:
    job: Job
    system: Coordinates
    doubling: Formula
    addition: Formula

    def variables(self, name: str) -> tuple[Variable, ...]:
        return tuple(Variable(f"{name}.{variable}") for variable in self.system.variables)

    def lift(self, x: Value, y: Value) -> Point:
        return self.system.lift(x.builder.integer, self.job.parameters(x.builder), x, y)

    def base(self, block: Builder) -> Point:
        return self.lift(block[X], block[Y])

    def neutral(self, block: Builder) -> Point:
        return self.system.neutral(block.integer, self.job.parameters(block))

    def double(self, point: Point) -> Point:
        block = point[0].builder
        return self.doubling.apply(block.integer, self.job.parameters(block, self.doubling), point)

    def add(self, first: Point, second: Point) -> Point:
        block = first[0].builder
        return self.addition.apply(block.integer, self.job.parameters(block, self.addition), first, second)

    def negated_if(self, flag: Value, point: Point) -> Point:
        block = flag.builder
        return select(flag, self.system.negate(block.integer, self.job.parameters(block), point), point)

    def is_infinity(self, point: Point) -> Value:
        denominator = point[self.system.denominator]
        return denominator.is_zero() if self.system.has_infinity else denominator.builder.flag(False)

    def affine(self, point: Point) -> Affine:
        block = point[0].builder
        x, y = self.system.affine(block.integer, self.job.parameters(block), point)
        return Affine(x, y, self.is_infinity(point))

    def release(self, point: Point) -> None:
        self.job.release(self.affine(point))


def complete_group(job: Job) -> tuple[Group, bool]:
    """Formulas with no exception in the subgroup, and whether they may fail on a point outside it.

    A subgroup of odd order holds no point of order two. Outside it, a formula that then gives all zeros keeps
    giving them, and the core can refuse the point.
    """

    def objection(formula: Formula) -> str | None:
        harmless = formula.exceptions if job.has_odd_order else formula.fails_to_zero
        return unhandled(formula, harmless & {Case.ORDER_TWO})

    group = choose_group(job, objection)
    may_fail = not job.has_odd_order and bool(group.addition.exceptions | group.doubling.exceptions)
    if may_fail and not (job.curve.order or 0) % 2:
        raise InputError(
            f"method '{job.method}' needs a subgroup of odd order, and {job.curve.name} declares none; "
            "give the curve's order, or use method 'ladder'"
        )
    return group, may_fail


def choose_group(
    job: Job, objection: Callable[[Formula], str | None], *, weierstrass: str = "homogeneous"
) -> Group:
    """The cheapest formulas to which the method has no objection. `weierstrass` is its default there."""
    shape = job.model.shape
    if "ladder" in job.sources or job.coordinates in formulas.ladder_names(shape):
        raise InputError(f"method '{job.method}' cannot use a ladder's formulas; choose method 'ladder'")
    own = [each.coordinates.name for each in job.formulas.values() if isinstance(each, Formula)]
    usual = weierstrass if shape == "weierstrass" else _USUAL.get(shape, "homogeneous")
    system = formulas.coordinates(shape, job.coordinates or next(iter(own), usual))

    def reason(formula: Formula) -> str | None:
        if formula.coordinates is not system:
            return f"it is for {formula.coordinates.name} coordinates"
        if not formula.fits(job.field, job.model.constants):
            return f"its assumptions do not hold on {job.curve.name}"
        return formula.usable or objection(formula)

    def choose(operation: str) -> Formula:
        chosen = job.formulas.get(operation)
        offered = [chosen] if isinstance(chosen, Formula) else formulas.library(shape, system.name, operation)
        if usable := [formula for formula in offered if reason(formula) is None]:
            return min(usable, key=lambda formula: formula.products)
        reasons = "; ".join(f"{formula.name}: {reason(formula)}" for formula in offered)
        raise InputError(
            f"method '{job.method}' has no {operation} that it can use in {system.name} coordinates "
            f"({reasons or 'the library has none'}); choose other coordinates or formulas, or method 'ladder'"
        )

    return Group(job, system, choose("doubling"), choose("addition"))
