"""Test vectors for a core. The engine gives the expected results."""

from dataclasses import dataclass, field
from random import Random

from curvesmith import Curve
from curvesmith.errors import InputError
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome


def random_point(curve: Curve, random: Random) -> tuple[int, int]:
    """An affine point; of the generator's subgroup, if the curve has one."""
    for _ in range(1000):
        if curve.has_generator:
            point = random.getrandbits(curve.scalar_bits + 8) * curve.generator
        elif (found := curve.lift_x(random.randrange(curve.p), bool(random.getrandbits(1)))) is None:
            continue
        else:
            point = (curve.cofactor or 1) * found
        if point.x is not None and point.y is not None:
            return point.x, point.y
    raise InputError(f"{curve.name} has no affine point to multiply")


@dataclass(frozen=True)
class Vector:
    """The inputs of one job. `published` is an outside source's result, with None for what it omits."""

    k: int = field(repr=False)
    x: int
    y: int
    published: tuple[int | None, int | None] = (None, None)


def expected(curve: Curve, vector: Vector) -> Outcome:
    if max(vector.x, vector.y) >= curve.p:
        return Outcome(Status.OUT_OF_RANGE)
    if not curve.contains(vector.x, vector.y):
        return Outcome(Status.NOT_ON_CURVE)
    result = vector.k * curve.point(vector.x, vector.y)
    return (
        Outcome(Status.INFINITY)
        if result.x is None or result.y is None
        else Outcome(Status.OK, result.x, result.y)
    )


def is_right(curve: Curve, vector: Vector, outcome: Outcome) -> bool:
    """A core may give the engine's outcome, or refuse a point that is outside the subgroup."""
    wanted = expected(curve, vector)
    if outcome == Outcome(Status.NOT_IN_SUBGROUP) and wanted.status in (Status.OK, Status.INFINITY):
        return curve.order is not None and not curve.point(vector.x, vector.y).in_subgroup()
    agreed = all(
        known in (None, found) for known, found in zip(vector.published, (outcome.x, outcome.y), strict=True)
    )
    return outcome == wanted and agreed


def random_vectors(curve: Curve, count: int, seed: int = 0) -> list[Vector]:
    random = Random(seed)
    return [Vector(random.getrandbits(curve.scalar_bits), *random_point(curve, random)) for _ in range(count)]


def standard_vectors(curve: Curve) -> list[Vector]:
    """A random job, the refusals, and the ends of the scalar's range."""
    (first,) = random_vectors(curve, 1)
    x, y = first.x, first.y
    top = (1 << curve.scalar_bits) - 1
    vectors = [first, Vector(first.k, curve.p, y)]
    vectors += [
        Vector(first.k, x, other) for other in range(min(3, curve.p)) if not curve.contains(x, other)
    ][:1]
    return vectors + [Vector(k, x, y) for k in (curve.order or 0, top)]
