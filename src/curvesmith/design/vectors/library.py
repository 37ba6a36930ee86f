"""Jobs for the library's operations: those that succeed, and one for each way to fail."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from random import Random

from curvesmith import Curve
from curvesmith.design.vectors.engine import AGREEMENTS, FAMILIES, ON_THE_GENERATOR, ecdsa
from curvesmith.design.vectors.points import field_size, outside_points, random_point
from curvesmith.design.vectors.vector import Vector, job_with
from curvesmith.program.block import Status

#: Up to this order, every nonce is tried for one that makes r zero. Beyond, that is a discrete logarithm.
_SEARCHED_ORDER = 1 << 14


def random_vectors(curve: Curve, count: int, seed: int = 0, operation: str = "kp") -> list[Vector]:
    """Jobs that succeed."""
    random = Random(seed)
    return [random_vector(curve, random, operation) for _ in range(count)]


def random_vector(curve: Curve, random: Random, operation: str, options: Collection[str] = ()) -> Vector:
    if family := FAMILIES.get(operation.partition("_")[0]):
        job: Vector = family.random_vector(curve, random, operation)
        return job
    if operation == "decompress":
        return _compressed(curve, random)
    k = random.getrandbits(curve.scalar_bits)
    if operation == "kg":
        is_infinite = (k * curve.generator).is_infinity
        return (
            random_vector(curve, random, operation) if is_infinite else Vector(k, 0, 0, operation=operation)
        )
    if operation in AGREEMENTS:
        return Vector(k, random.getrandbits(curve.field_bits), 0, operation=operation)
    if operation in ("kp", "validate"):
        return Vector(k, *random_point(curve, random), operation=operation)
    k, key = (random.randrange(1, curve.order or 2) for _ in range(2))
    number = random.getrandbits(curve.field_bits)
    signature = ecdsa(curve, k, key, number, options)
    if operation in ("sign", "verify") and signature.status is not Status.OK:
        return random_vector(curve, random, operation, options)
    operands = {
        "mul_add": {"u": number},
        "sign": {"key": key, "digest": number},
        "verify": {"digest": number, "r": signature.x, "s": signature.y},
    }
    return Vector(k, *_multiple(curve, key), operation=operation, operands=operands.get(operation, {}))


def _compressed(curve: Curve, random: Random) -> Vector:
    x, y = random_point(curve, random)
    even = curve.lift_x(x)
    return Vector(0, x, 0, operation="decompress", operands={"odd": int(even is None or even.y != y)})


def standard_vectors(curve: Curve, operations: Iterable[str] = ("kp",)) -> list[Vector]:
    """A random job of each operation; and for kP, two refusals and the ends of the scalar's range.

    `Suite` has a job for every check of every operation.
    """
    vectors = [random_vectors(curve, 1, operation=operation)[0] for operation in operations]
    for job in [vector for vector in vectors if vector.operation == "kp"]:
        vectors += [replace(job, x=curve.p)] * (curve.polynomial is None)
        vectors += [*_off_the_curve(curve, job), *_extreme_scalars(curve, job)]
    return vectors


def hard_cases(curve: Curve, job: Vector, random: Random) -> Iterator[Vector]:
    """Variants of a job that succeeds. Each fails a check of its own, or is at the end of a range."""
    operation, n = job.operation, curve.order or 0
    if operation in AGREEMENTS:
        return
    if family := FAMILIES.get(operation.partition("_")[0]):
        yield from family.hard_cases(curve, job, random)
        return
    if operation == "decompress":
        yield from _hard_abscissas(curve, job)
    elif operation not in ("sign", "kg"):
        yield from _bad_points(curve, job, random)
    if operation in ("kp", "kg"):
        yield from _extreme_scalars(curve, job)
        if n:  # a ladder's other point is then neutral, and the usual recovery of y would divide by zero
            yield replace(job, k=n - 1)
    if operation in ("ecdh", "sign"):
        yield from (replace(job, k=end) for end in (0, n))
    if operation == "mul_add":
        yield from _exceptional_sums(curve, random)
    if operation == "sign":
        yield from (job_with(job, key=end) for end in (0, n))
        yield job_with(job, digest=-_multiple(curve, job.k)[0] * job.operands["key"] % n)  # s is zero
        yield from (replace(job, k=nonce) for nonce in _nonces_for_zero_r(curve))
    if operation == "verify":
        yield from (job_with(job, **{name: end}) for name in "rs" for end in (0, n))
        yield from _hard_signatures(curve, random)
        yield job_with(job, s=n - job.operands["s"])  # which only the option low_s refuses
        yield from _wrapping_signatures(curve, random)


def loaded_cases(curve: Curve, job: Vector) -> Iterator[Vector]:
    """A programmable core checks its parameters, and has the subgroup test whatever its own cofactor."""
    yield from (job_with(job, **{name: curve.p}) for name in "ab")
    if job.operation in ON_THE_GENERATOR:
        base = curve.generator
        yield from (job_with(job, **{name: curve.p}) for name in ("gx", "gy"))
        yield job_with(job, gy=next(y for y in range(3) if not curve.contains(base.x or 0, y)))
    small = Curve.weierstrass(19, 2, 7, order=11, cofactor=2)
    for x, y in outside_points(small, Random(0)) if job.operation not in ("kg", "sign") else ():
        yield replace(job, k=3, x=x, y=y, curve=small)


def _multiple(curve: Curve, k: int) -> tuple[int, int]:
    point = k * curve.generator
    return point.x or 0, point.y or 0


def _bad_points(curve: Curve, job: Vector, random: Random) -> Iterator[Vector]:
    if curve.polynomial is None:
        yield from (replace(job, x=curve.p), replace(job, y=curve.p))
    yield from _off_the_curve(curve, job)
    yield from (replace(job, x=x, y=y) for x, y in outside_points(curve, random))


def _hard_abscissas(curve: Curve, job: Vector) -> Iterator[Vector]:
    """The other root; a bit that is none; and small x with no root, or with only one."""
    yield from (job_with(job, odd=odd) for odd in (1 - job.operands["odd"], 2))
    yield from [replace(job, x=curve.p)] * (curve.polynomial is None)
    small = reversed(range(min(field_size(curve), 50)))
    counts = {sum(curve.lift_x(x, odd) is not None for odd in (False, True)): x for x in small}
    yield from (job_with(job, x=x, odd=odd) for count, x in counts.items() for odd in range(count % 2 + 1))


def _off_the_curve(curve: Curve, job: Vector) -> list[Vector]:
    return [replace(job, y=other) for other in range(3) if not curve.contains(job.x, other)][:1]


def _extreme_scalars(curve: Curve, job: Vector) -> list[Vector]:
    return [replace(job, k=end) for end in (curve.order or 0, (1 << curve.scalar_bits) - 1)]


def _exceptional_sums(curve: Curve, random: Random) -> Iterator[Vector]:
    """uG and vQ are opposite, equal, and both at infinity."""
    n = curve.order or 0
    key, v = (random.randrange(1, n) for _ in range(2))
    for first, second in ((-v * key % n, v), (v * key % n, v), (0, 0)):
        yield Vector(second, *_multiple(curve, key), operation="mul_add", operands={"u": first})


@lru_cache(maxsize=8)
def _nonces_for_zero_r(curve: Curve) -> list[int]:
    """One, if the curve is small and has one."""
    n, point = curve.order or 0, curve.generator
    for nonce in range(1, n // 2 + 1 if n < _SEARCHED_ORDER else 0):
        if (point.x or 0) % n == 0:
            return [nonce]
        point += curve.generator
    return []


def _hard_signatures(curve: Curve, random: Random) -> Iterator[Vector]:
    """Signatures that a core would misjudge if it lacked one comparison.

    Whoever knows the key can choose r, s and the point uG + vQ, and solve for the digest.
    """
    n = curve.order or 0
    key, s, *nonces = (random.randrange(1, n) for _ in range(100))

    def claiming(nonce: int, r: int, s: int) -> Vector:
        operands = {"digest": (s * nonce - r * key) % n, "r": r, "s": s}
        return Vector(0, *_multiple(curve, key), operation="verify", operands=operands)

    def near(step: int, s: int) -> Iterator[Vector]:
        """With an r that is in range, and `step` from the right one."""
        claims = ((nonce, _multiple(curve, nonce)[0] % n + step) for nonce in nonces)
        return islice((claiming(nonce, r, s) for nonce, r in claims if 0 < r < n), 1)

    yield from (*near(-1, s), *near(1, s))
    if n + 1 < 1 << curve.field_bits:
        yield from near(0, n + 1)

    def with_terms(sign: int, abscissa: Callable[[int], int]) -> Iterator[Vector]:
        """With uG = ±vQ. `abscissa` gives the claimed x from the logarithm of vQ."""
        claims = ((term, abscissa(term) % n) for term in nonces)
        signed = ((term, r, r * key * pow(term, -1, n) % n) for term, r in claims if r)
        return islice((claiming((1 + sign) * term, r, s) for term, r, s in signed), 1)

    yield from with_terms(1, lambda term: _multiple(curve, 2 * term)[0])
    # The sum is at infinity, and r is what the chord's formula then gives, with a slope of zero.
    yield from with_terms(-1, lambda term: -2 * _multiple(curve, term)[0] % curve.p)


def _wrapping_signatures(curve: Curve, random: Random) -> Iterator[Vector]:
    """A good one whose point has an x of n or more; and bad ones, whose r or r + n is x only modulo p.

    Nobody knows such a point's logarithm, so these solve for the key.
    """
    n, p, size = curve.order or 0, curve.p, field_size(curve)
    s, digest = random.randrange(1, n // 2 + 1), random.randrange(n)
    for start, shift in [(n + 1, -n), *[(1, p - n), (1, p)] * (curve.polynomial is None)]:
        points = (curve.lift_x(x) for x in range(start, min(start + 200, size)) if 0 < x + shift < n)
        for point in islice((each for each in points if each is not None and each.in_subgroup()), 1):
            r = (point.x or 0) + shift
            key = pow(r, -1, n) * (s * point - digest * curve.generator)
            if key.x is not None and key.y is not None:
                yield Vector(0, key.x, key.y, operation="verify", operands={"digest": digest, "r": r, "s": s})
