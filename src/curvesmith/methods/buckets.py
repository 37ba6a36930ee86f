"""Scalar multiplication from right to left, in constant time, with the additions beside the doublings.

As in Anagreh's split, the doublings form a chain of their own, which waits for no addition. Each odd digit
adds the chain's point, or its negative, to the bucket of its magnitude, and the buckets are weighted at the
end (Yao, 1976). The formulas are complete, so no sum in the subgroup is exceptional.

Method `glv` halves the chain on a curve with an endomorphism φ. Every second digit then belongs to the
other half of the scalar, and adds φ of the chain's point.
"""

from dataclasses import replace

from curvesmith import Curve
from curvesmith.errors import InputError
from curvesmith.language import arranged
from curvesmith.language.endomorphism import endomorphism, reduced_basis
from curvesmith.methods.group import Group, complete_group, is_void, select
from curvesmith.methods.job import Job
from curvesmith.methods.multiples import Multiples, checked_width
from curvesmith.program.block import DigitField, Kind, Op, Status, Variable
from curvesmith.program.regular import OddDigits, SplitDigits
from curvesmith.program.structure import Body, Program, Repeat

_SECOND_HALF, _BUCKET = Variable("second half", Kind.FLAG), Variable("bucket", Kind.INDEX)


def program(job: Job) -> Program:
    return _program(job, OddDigits(job.curve.scalar_bits, checked_width(job, usual=3)))


def has_endomorphism(curve: Curve) -> bool:
    """One that acts on every point as the same scalar does."""
    is_known = curve.cofactor == 1 and curve.order_is_prime and curve.has_generator
    return bool(is_known and not curve.polynomial and endomorphism(curve))


def glv_program(job: Job) -> Program:
    curve, width = job.curve, checked_width(job)
    if not (has_endomorphism(curve) and (phi := endomorphism(curve))):
        raise InputError(
            "method 'glv' needs a curve y² = x³ + b over GF(p), with p ≡ 1 mod 3, a prime order and a "
            f"generator, and {curve.name} is not one; use method 'ladder' or 'buckets'"
        )
    if width % 2:
        raise InputError(
            f"method 'glv' takes the two halves' digits in turn, so its width is even, not {width}"
        )
    # The second half's digits meet the chain after width/2 more doublings. Weighting that half moves bits
    # between the two, and one weight gives the fewest digits.
    n, eigenvalue = curve.order or 0, phi.eigenvalue << width // 2
    sources = []
    for weight in range(width + 1):
        (a1, b1), (a2, b2) = reduced_basis((n, 0), (-eigenvalue, 1 << weight))
        first, second = (-1 if each < 0 else 1 for each in (b2, -b1))
        basis = (first * a1, first * b1 >> weight), (second * a2, second * b2 >> weight)
        sources.append(SplitDigits(curve.scalar_bits, width, basis))
    return _program(job, min(sources, key=lambda source: source.count), phi.beta)


def _program(job: Job, digits: OddDigits, beta: int | None = None) -> Program:
    group, may_fail = complete_group(job)
    if beta is not None and group.system.name == "homogeneous" and "doubling" not in job.sources:
        group = replace(group, doubling=arranged.homogeneous("doubling", 0, job.curve.p) or group.doubling)
    buckets, chain = Multiples(group, digits.entries), group.variables("Q")

    start = job.block("empty buckets")
    start.assign(chain, group.base(start))
    for index in range(digits.entries):
        start.assign(buckets.entry(index), group.neutral(start))
    if beta is None:  # the digits of an even k are those of k + 1
        negated = group.negated_if(start.flag(True), group.base(start))
        start.assign(
            buckets.entry(0), select(start.digit(DigitField.SCALAR_ZERO), negated, group.neutral(start))
        )
    else:
        start[_SECOND_HALF] = start.flag(False)

    step = job.block("doublings and addition")
    bucket, negative = step.digit(DigitField.INDEX), step.digit(DigitField.NEGATIVE)
    step.next_digit()
    point = addend = step.read(chain)
    for _ in range(digits.width if beta is None else digits.width // 2):
        point = group.double(point)
    step.assign(chain, point)
    if beta is not None:
        addend = (addend[0] * step[_SECOND_HALF].select(step.constant(beta), step.integer(1)), *addend[1:])
        step[_SECOND_HALF] = ~step[_SECOND_HALF]
    buckets.store(bucket, group.add(buckets.at(bucket), group.negated_if(negative, addend)))

    loop = Repeat(digits.count, (step.build(),))
    body = (*job.checks(), start.build(), loop, *_weighted(group, buckets, digits.entries, may_fail))
    return Program(job.field, digits, {"kp": body}, constant_time=True)


def _weighted(group: Group, buckets: Multiples, entries: int, may_fail: bool) -> Body:
    """Releases Σ (2i + 1)·B[i], as 2·Σ i·B[i] + Σ B[i]. Running sums give both, side by side."""
    job, plain, weighted = group.job, group.variables("sum"), group.variables("weighted sum")

    first = job.block("top buckets")
    top, below = (first.read(buckets.entry(entries - each)) for each in (1, 2))
    first.assign(plain + weighted, group.add(top, below) + top)
    first[_BUCKET] = first.emit(Op.ADD_INDEX, attribute=max(0, entries - 3))

    step = job.block("running sums")
    total = step.read(plain)
    step.assign(weighted, group.add(step.read(weighted), total))
    step.assign(plain, group.add(total, buckets.at(step[_BUCKET])))
    step[_BUCKET] = step.emit(Op.ADD_INDEX, step[_BUCKET], attribute=-1)

    end = job.block("result")
    result = group.add(group.double(end.read(weighted)), end.read(plain))
    if may_fail:
        job.refuse(Status.NOT_IN_SUBGROUP, is_void(result))
    group.release(result)
    return first.build(), *[Repeat(entries - 2, (step.build(),))] * (entries > 2), end.build()
