"""X25519 and X448 on the masked ladder. u may be of the curve or its twist, whose orders differ."""

from curvesmith import Curve
from curvesmith.methods.group import is_void
from curvesmith.methods.job import Job, X
from curvesmith.methods.masking.ladder import MaskedLadder
from curvesmith.methods.masking.scaffold import along
from curvesmith.program.block import Block, Kind, Op, Status, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.masked import Blinding
from curvesmith.program.structure import Body
from curvesmith.program.types import UNSIGNED

_CUBIC, _CHARACTER = Variable("cubic at u"), Variable("its character")
_QUARTER, _SHARED = Variable("quarter of the order", type=UNSIGNED), Variable("shared u", type=UNSIGNED)
_FILLER = Variable("second result", type=UNSIGNED)
_IS_SMALL = Variable("u has small order", Kind.FLAG)


def orders(curve: Curve) -> tuple[int, int]:
    """The numbers of points on the curve and on its twist."""
    own = (curve.order or 0) * (curve.cofactor or 0)
    return own, 2 * curve.p + 2 - own


def key_agreement(ladder: MaskedLadder) -> Body:
    job = ladder.job
    start = job.block("u")
    start[_IS_SMALL], start[X] = _abscissa(job, start)
    start[_CUBIC], start[_CHARACTER] = _cubic(job, start[X]), start.integer(1)

    choice = job.block("curve or twist")
    choice[_QUARTER] = _quarter(job, choice)
    given = job.block("order of u")
    given.set_scalar(given[_QUARTER])

    end = job.block("abscissa")
    x, z, *_ = end.read(ladder.result)
    shared = end[_IS_SMALL].select(end.integer(0), x / z)
    end[_SHARED], end[_FILLER] = shared.as_number(), end.number(0)
    output = job.block("shared secret")
    output.output_numbers(output[_SHARED], output[_FILLER])
    before = start.build(), *_euler(job), choice.build(), given.build()
    return (*before, *ladder.climb(Blinding.CLAMPED), end.build(), output.build(), _recheck(ladder))


def _abscissa(job: Job, block: Builder) -> tuple[Value, Value]:
    """Whether u has small order; and u, or the generator's if so, as its zeros would show every digit.

    The order divides 8 if the point's double has the abscissa 0, 1 or −1, or is infinite.
    """
    u = block.emit(Op.RESIDUE, attribute="x")
    x, z = (u**2 - block.integer(1)) ** 2, block.integer(4) * _cubic(job, u)
    is_small = ((x * z) * ((x - z) * (x + z))).is_zero()
    return is_small, is_small.select(block.constant(job.curve.generator.x or 0), u)


def _cubic(job: Job, u: Value) -> Value:
    """It is a square on the curve, and none on the twist."""
    return ((u + job.parameters(u.builder)["a"]) * u + u.builder.integer(1)) * u


def _euler(job: Job) -> Body:
    """The cubic to the power (p − 1)/2. From the left, so that a fault gives neither 1 nor −1."""
    steps = {}
    for bit, name in (("0", "square"), ("1", "square and multiply")):
        block = job.block(f"Euler's criterion: {name}")
        block[_CHARACTER] = block[_CHARACTER] ** 2 * block[_CUBIC] ** int(bit)
        steps[bit] = (block.build(),)
    return along(f"{job.curve.p // 2:b}", steps)


def _quarter(job: Job, block: Builder) -> Value:
    own, twisted = (block.number(each // 4) for each in orders(job.curve))
    return block[_CHARACTER].equals(block.integer(1)).select(own, twisted)


def _recheck(ladder: MaskedLadder) -> Block:
    """Tests the stored result against a u that is read again.

    Three abscissas satisfy Semaev's third summation polynomial only if one point is the difference of the
    others, which puts all three on the curve or all on the twist.
    """
    job, block = ladder.job, ladder.job.block("recheck")
    (is_small, u), shared = _abscissa(job, block), block.emit(Op.FROM_NUMBER, block[_SHARED])
    (x0, z0, x1, z1), a, cubic = block.read(ladder.result), job.parameters(block)["a"], _cubic(job, u)
    xx, zz, xz, zx, two = x0 * x1, z0 * z1, x0 * z1, x1 * z0, block.integer(2)
    middle = (xz + zx) * (xx + zz) + two * a * xx * zz
    is_zero = z0.is_zero() | is_small
    facts = (
        ((u * (xz - zx)) ** 2 + (xx - zz) ** 2).equals(two * u * middle),
        ~(is_void((x0, z0)) | is_void((x1, z1))),
        block[_SHARED].is_less(block.number(job.curve.p)),
        (shared * z0).equals(x0) | is_zero,
        shared.is_zero() | ~is_zero,
        block[_FILLER].is_less(block.number(1)),
        cubic.equals(block[_CUBIC]),
        (block[_CHARACTER] ** 2 * cubic).equals(cubic),
        ~_quarter(job, block).is_less(block[_QUARTER]),
        ~block[_QUARTER].is_less(_quarter(job, block)),
    )
    block.report(Status.FAULT, ~block.all_of(facts))
    return block.build()
