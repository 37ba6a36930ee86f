"""Test vectors for a core. The engine gives the expected results."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

import curvesmith
from curvesmith import Curve
from curvesmith.errors import InputError
from curvesmith.program.block import OPERATION_CODES, Status
from curvesmith.program.interpreter import Outcome


def random_point(curve: Curve, random: Random) -> tuple[int, int]:
    """An affine point; of the generator's subgroup, if the curve has one."""
    for _ in range(1000):
        if curve.has_generator:
            point = random.getrandbits(curve.scalar_bits + 8) * curve.generator
        elif (found := curve.lift_x(random.randrange(_size(curve)), bool(random.getrandbits(1)))) is None:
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
    operation: str = "kp"

    @property
    def code(self) -> int:
        """The value of `op_i`."""
        return OPERATION_CODES[self.operation]


def expected(curve: Curve, vector: Vector) -> Outcome:
    if vector.operation != "kp":
        k, u = (number.to_bytes(-(-curve.field_bits // 8), "little") for number in (vector.k, vector.x))
        return Outcome(Status.OK, int.from_bytes(getattr(curvesmith, vector.operation)(k, u), "little"))
    if max(vector.x, vector.y) >= _size(curve):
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


def random_vectors(curve: Curve, count: int, seed: int = 0, operation: str = "kp") -> list[Vector]:
    random = Random(seed)

    def point() -> tuple[int, int]:
        return random_point(curve, random) if operation == "kp" else (random.getrandbits(curve.field_bits), 0)

    return [
        Vector(random.getrandbits(curve.scalar_bits), *point(), operation=operation) for _ in range(count)
    ]


def standard_vectors(curve: Curve, operations: Iterable[str] = ("kp",)) -> list[Vector]:
    """A random job of each operation; and for kP, the refusals and the ends of the scalar's range."""
    vectors = [random_vectors(curve, 1, operation=operation)[0] for operation in operations]
    for first in [vector for vector in vectors if vector.operation == "kp"]:
        k, x, y = first.k, first.x, first.y
        vectors += [Vector(k, curve.p, y)] * (curve.polynomial is None)
        vectors += [Vector(k, x, other) for other in range(3) if not curve.contains(x, other)][:1]
        vectors += [Vector(end, x, y) for end in (curve.order or 0, (1 << curve.scalar_bits) - 1)]
    return vectors


def _size(curve: Curve) -> int:
    return 1 << curve.field_bits if curve.polynomial else curve.p
