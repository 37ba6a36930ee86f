"""What every masked scalar multiplication has around its loop: the checks, the blinding and the release."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from curvesmith.language import arranged
from curvesmith.methods.countermeasures import computed_twice
from curvesmith.methods.group import Group, Point, is_void
from curvesmith.methods.job import REFUSED, STOP_IF_REFUSED, Job
from curvesmith.program.block import Block, Op, Status, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.masked import Blinding, MaskedDigits
from curvesmith.program.structure import Body, Repeat


@dataclass(frozen=True)
class Scaffold:
    """Each part is made once, so that the multiplications of one core share it."""

    job: Job
    digits: MaskedDigits
    _parts: dict[object, Body] = field(default_factory=dict)

    def checks(self) -> Body:
        """Reads P into X and Y, and stops unless it is on the curve."""
        if "checks" not in self._parts:
            block = self.job.block("checks")
            self.job.check(block)
            self._parts["checks"] = (*computed_twice(block.build(), self.job.field), STOP_IF_REFUSED)
        return self._parts["checks"]

    def blinding(self, blinding: Blinding, length: int) -> Body:
        """Leaves the digit source just above the lowest `length` bits. With no random bits, the job ends."""
        if "seeded" not in self._parts:
            block = self.job.block("random bits")
            block[REFUSED] = ~block.emit(Op.IS_SEEDED)
            block.report(Status.FAULT, block[REFUSED])
            self._parts["seeded"] = block.build(), STOP_IF_REFUSED
        if blinding not in self._parts:
            block = self.job.block(f"blinding {blinding.name.lower()}")
            block.emit(Op.RECODE, attribute=blinding)
            self._parts[blinding] = (block.build(),)
        return (*self._parts["seeded"], *self._parts[blinding], *self.skip(self.digits.size - 1 - length))

    def skip(self, bits: int) -> Body:
        if "skip" not in self._parts:
            block = self.job.block("skipping a bit")
            block.next_digit()
            self._parts["skip"] = (block.build(),)
        return (Repeat(bits, self._parts["skip"]),) if bits else ()

    def release(self, group: Group, name: str, point: Sequence[Variable], *, may_fail: bool = False) -> Body:
        """Ends the job with the point. If formulas `may_fail` outside the subgroup, they leave zeros."""
        block = self.job.block(f"{name} end")
        if may_fail:
            self.job.refuse(Status.NOT_IN_SUBGROUP, is_void(block.read(point)))
        self.job.refuse(Status.FAULT, is_false_infinity(group, block.read(point)))
        group.release(block.read(point))
        return computed_twice(block.build(), self.job.field)


def is_false_infinity(group: Group, point: Point) -> Value:
    """A denominator of zero hides the other coordinates from the test on the curve, so they get their own."""
    block, at = point[0].builder, group.system.denominator
    if not group.system.has_infinity:
        return point[at].is_zero()
    alike = (
        each.is_zero() if known.constant == 0 else ~each.is_zero()
        for each, known in zip(point, group.neutral(block), strict=True)
    )
    return point[at].is_zero() & ~block.all_of(alike)


def is_neutral(group: Group, point: Point) -> Value:
    """Or all zeros, which the formulas may give for a point outside the subgroup."""
    block, denominator = point[0].builder, point[group.system.denominator]
    if group.system.has_infinity:
        return denominator.is_zero()
    return block.all_of(a.equals(b * denominator) for a, b in zip(point, group.neutral(block), strict=True))


def for_lazy_reduction(group: Group) -> Group:
    """With the language's arrangement of the same formulas, where it has one."""
    job = group.job
    if (job.model.shape, group.system.name) != ("weierstrass", "homogeneous") or job.programmable:
        return group
    doubling, addition = (
        arranged.homogeneous(each, job.model.constants["a"], job.curve.p, mixed=False)
        for each in ("doubling", "addition")
    )
    return replace(group, doubling=doubling or group.doubling, addition=addition or group.addition)


def along(bits: str, steps: Mapping[str, Body]) -> Body:
    """The step for each of those public bits, with a loop for each run of equal ones."""
    return tuple(Repeat(len(list(run)), steps[bit]) for bit, run in groupby(bits))


def assigned(block: Builder, variables: Sequence[Variable], values: Sequence[Value]) -> Block:
    block.assign(variables, values)
    return block.build()
