"""`mul_batch`: its products against the oracle, its packed form, its refusals, and its manners."""

import _thread
import contextlib
import io
import itertools
import random
import signal
import threading

import pytest

import curvesmith
from curvesmith import Curve, InputError
from curvesmith.batch import mul_lines
from curvesmith.table import MAX_LINE, read_lines
from groups import affine, multiples, oracle_of, prime_order_toy

pytestmark = pytest.mark.filterwarnings("ignore::curvesmith.WeakCurveWarning")

P256 = curvesmith.curve("P-256")
G = P256.generator


@pytest.mark.parametrize("count", [0, 1, 17, 2100])
def test_batches_of_any_length(count: int) -> None:
    curve = curvesmith.curve("secp112r1")
    points = [index * curve.generator for index in range(count)]
    expected = [(index - 5) * index * curve.generator for index in range(count)]
    assert curve.mul_batch(range(-5, count - 5), iter(points)) == expected


@pytest.mark.parametrize(
    "name",
    [
        *("P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1", "secp112r2", "edwards25519"),
        *("edwards448", "Curve25519", "K-163", "K-233", "sect113r1"),
    ],
)
def test_edge_scalars_among_enough_others_to_run_in_lockstep(name: str) -> None:
    curve = curvesmith.curve(name)
    oracle, n, g = oracle_of(curve), curve.order, curve.generator
    assert n is not None
    small = {k: oracle.mul(k, affine(g)) for k in range(-33, 34)}
    cases = [(k + shift, g, product) for k, product in small.items() for shift in (0, n if k <= 0 else -n)]
    large = [2**curve.scalar_bits - 1, -(2**700), n // 3, random.Random(2).randrange(n)]
    cases += [(k, -g, oracle.mul(-k, affine(g))) for k in large]
    cases += [(k, curve.neutral, oracle.neutral) for k in (0, 5)]
    scalars, points, expected = zip(*cases, strict=True)
    assert tuple(map(affine, curve.mul_batch(scalars, points, threads=1))) == expected


@pytest.mark.parametrize(("name", "x"), [("K-163", 0), ("K-233", 1), ("edwards25519", 0)])
def test_points_outside_the_subgroup(name: str, x: int) -> None:
    curve = curvesmith.curve(name)
    oracle, n = oracle_of(curve), curve.order
    torsion = curve.lift_x(x)
    assert n is not None and torsion is not None and not torsion.is_neutral
    mixed = torsion + curve.generator
    cases = [(k, mixed) for k in range(n - 70, n + 70)] + [(k, torsion) for k in range(5)]
    expected = [
        oracle.add(oracle.mul(k % 8, affine(torsion)), oracle.mul(k - n, affine(curve.generator)))
        if point is mixed
        else oracle.mul(k, affine(torsion))
        for k, point in cases
    ]
    assert [*map(affine, curve.mul_batch(*zip(*cases, strict=True), threads=1))] == expected


@pytest.mark.parametrize("start", [8100, 16400])
@pytest.mark.parametrize("a", [0, -3])
def test_every_scalar_on_the_smallest_curves_that_run_in_lockstep(start: int, a: int) -> None:
    curve = prime_order_toy(start, a)
    expected, scalars = multiples(curve), range(-600, 1 << curve.scalar_bits)
    products = curve.mul_batch(scalars, [curve.generator] * len(scalars))
    assert [*map(affine, products)] == [expected[k % len(expected)] for k in scalars]


@pytest.mark.parametrize("name", ["P-521", "edwards25519", "K-163", "Curve448"])
def test_packed_operands_give_packed_products(name: str) -> None:
    curve = curvesmith.curve(name)
    oracle, g, size = oracle_of(curve), curve.generator, (curve.field_bits + 7) // 8

    def record(k: int) -> bytes:
        point = oracle.mul(k, affine(g))
        return b"\4" + b"".join(value.to_bytes(size) for value in point) if point else bytes(1 + 2 * size)

    scalars = b"".join(k.to_bytes((curve.scalar_bits + 7) // 8) for k in (3, 0, 258))
    points, expected = record(1) + record(2) + record(0), record(3) + record(0) * 2
    assert curve.mul_batch(scalars, points) == expected
    assert curve.mul_batch(memoryview(scalars), bytearray(points)) == expected
    assert curve.mul_batch([3, 0, 258], points) == expected
    assert [point.to_packed() for point in curve.mul_batch(scalars, [g] * 3)] == [*map(record, (3, 0, 258))]
    assert [curve.unpack_point(record(k)) for k in (0, 1)] == [curve.neutral, g]


def test_a_batch_names_its_bad_input() -> None:
    stranger, record = curvesmith.curve("P-384").generator, G.to_packed()
    with pytest.raises(InputError, match="2 scalars and 1 points"):
        P256.mul_batch([1, 2], [G])
    with pytest.raises(InputError, match=r"points\[1500\]: different curves"):
        P256.mul_batch([1] * 1501, [G] * 1500 + [stranger])
    with pytest.raises(InputError, match=r"scalars\[1\]: .* the limit"):
        P256.mul_batch([1, 2**70_000], [G, G])
    with pytest.raises(TypeError, match=r"scalars\[1\]: .*float"):
        P256.mul_batch([1, 2.0], [G, G])  # type: ignore[list-item]
    with pytest.raises(TypeError, match=r"points\[0\]: "):
        P256.mul_batch([1], [(G.x, G.y)])  # type: ignore[list-item]
    with pytest.raises(InputError, match=r"points\[1500\]: the point is not on the curve"):
        P256.mul_batch([1] * 1501, record * 1500 + record[:-1] + b"\0")
    with pytest.raises(InputError, match=r"points\[1\]: a SEC 1 point .* starts with 00"):
        P256.mul_batch([1, 1], record + b"\0" + record[1:])
    with pytest.raises(InputError, match=r"scalars\[2\]: packed scalars have 32 bytes each, and this has 1"):
        P256.mul_batch(bytes(65), [G, G])
    for threads in (0, -1):
        with pytest.raises(InputError, match="at least one thread"):
            P256.mul_batch([1], [G], threads=threads)


def test_another_thread_can_run_and_interrupt_a_batch() -> None:
    """The third Ctrl-C stops it. Each needs the GIL, and is sent only once the last was answered."""
    answered, presses = threading.Semaphore(0), itertools.count(1)

    def press() -> None:
        for _ in range(3):
            _thread.interrupt_main()
            answered.acquire()

    def answer(*_: object) -> None:
        answered.release()
        if next(presses) == 3:
            raise KeyboardInterrupt

    keyboard, count = threading.Thread(target=press, daemon=True), 100_000
    # The thread starts when the last operand has been read.
    points = itertools.chain([G] * count, iter(keyboard.start, None))
    usual = signal.signal(signal.SIGINT, answer)
    try:
        with pytest.raises(KeyboardInterrupt):
            P256.mul_batch([2] * count, points)
    finally:
        with contextlib.suppress(KeyboardInterrupt):
            keyboard.join()
        signal.signal(signal.SIGINT, usual)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_lines_in_any_encoding(encoding: str) -> None:
    text = f"2\r\n\r\n# three\r0x3 , {G.x}, {G.y}  \n-1\t{(-G).to_bytes(True).hex()}\n7 00"
    products = mul_lines(P256, read_lines(io.BytesIO(text.encode(encoding))))
    assert [*map(affine, products)] == [oracle_of(P256).mul(k, affine(G)) for k in (2, 3, 1, 0)]


def test_lines_are_read_only_as_their_products_are_wanted() -> None:
    assert next(mul_lines(P256, itertools.repeat("2"))) == G + G


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"12z", "line 3, column k: "),
        (b"1 2,3", "line 3: the point is not on the curve"),
        (b"1 \xff", "line 3: this is not UTF-8"),
        (b"1" * (MAX_LINE + 1), "line 3: the line is longer than the limit"),
        (b"1", "line 3: the curve custom-5 has no generator"),
    ],
    ids=range(5),
)
def test_a_bad_line_is_named(line: bytes, message: str) -> None:
    with pytest.raises(InputError, match=message):
        list(mul_lines(Curve.weierstrass(19, 2, 3), read_lines(io.BytesIO(b"10 1,5\n\n" + line))))
