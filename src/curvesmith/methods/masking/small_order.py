"""Keeps a point of small order away from the secret.

Its few multiples have zero coordinates, which no random factor hides, so one trace would show every digit.
"""

from collections.abc import Callable, Sequence
from math import gcd

from curvesmith import Curve
from curvesmith import Point as CurvePoint
from curvesmith.methods.group import Point
from curvesmith.methods.job import REFUSED, STOP_IF_REFUSED, Job
from curvesmith.methods.masking.scaffold import along
from curvesmith.program.block import Status, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.structure import Body

#: Every Edwards curve has so many points of small order, at least.
_TORSION = 4


def small_order_test(
    job: Job,
    state: Sequence[Variable],
    one: Callable[[Builder], Point],
    step: Callable[[Point, bool], Point],
    is_neutral: Callable[[Point], Value],
) -> Body:
    """Refuses the point in X and Y if the cofactor annihilates it. A fault here can give no wrong result.

    `one` is the `state` for P itself, and a `step` takes the next bit of the cofactor.
    """
    if (cofactor := _cofactor(job.curve)) == 1:
        return ()
    start, end, steps = job.block("cofactor start"), job.block("small order"), {}
    start.assign(state, one(start))
    for bit in "01":
        block = job.block(f"cofactor's bit {bit}")
        block.assign(state, step(block.read(state), bit == "1"))
        steps[bit] = (block.build(),)
    end[REFUSED] = job.refuse(Status.NOT_IN_SUBGROUP, is_neutral(end.read(state)))
    return start.build(), *along(f"{cofactor:b}"[1:], steps), end.build(), STOP_IF_REFUSED


def stand_in(curve: Curve) -> CurvePoint | None:
    """A point of large order, if the curve's neutral element is affine, and so cannot be refused."""
    if curve.neutral.is_infinity:
        return None
    points = filter(None, map(curve.lift_x, range(curve.p)))
    return next(each for each in points if not ((curve.cofactor or _TORSION) * each).is_neutral)


def _cofactor(curve: Curve) -> int:
    """Without the primes of the order."""
    cofactor = curve.cofactor or 1
    while (shared := gcd(cofactor, curve.order or 1)) > 1:
        cofactor //= shared
    return cofactor
