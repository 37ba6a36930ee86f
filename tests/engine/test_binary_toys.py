"""Every (k, P) of toy binary, Koblitz and binary Edwards curves, against the oracle."""

import itertools
from collections.abc import Iterator

import pytest

from curvesmith import Curve, InputError, Point
from oracle import Affine, BinaryEdwards, BinaryWeierstrass

pytestmark = pytest.mark.filterwarnings("ignore::curvesmith.WeakCurveWarning")

Oracle = BinaryWeierstrass | BinaryEdwards

POLYNOMIALS = {2: 0x7, 3: 0xB, 4: 0x13, 5: 0x25, 6: 0x43, 7: 0x83, 8: 0x11B, 11: 0x805, 13: 0x201B}
WIDTHS: dict[str, list[int | None]] = {"window": [1, 3, None], "wtnaf": [*range(2, 9)], "twindow": [5, 8]}


def affine(point: Point) -> Affine:
    return None if point.x is None or point.y is None else (point.x, point.y)


def group(oracle: Oracle) -> list[Point]:
    pairs = oracle.points()
    if isinstance(oracle, BinaryEdwards):
        curve = Curve.binary_edwards(oracle.polynomial, oracle.d1, oracle.d2, order=len(pairs))
        return [curve.point(x, y) for x, y in pairs]
    curve = Curve.binary(oracle.polynomial, oracle.a, oracle.b, order=len(pairs) + 1)
    return [curve.neutral, *(curve.point(x, y) for x, y in pairs)]


def multiples(oracle: Oracle, point: Point, scalars: range) -> Iterator[tuple[int, Affine]]:
    product = oracle.mul(scalars.start, affine(point))
    for k in scalars:
        yield k, product
        product = oracle.add(product, affine(point))


def has_trace_one(oracle: Oracle, element: int) -> bool:
    size = 1 << oracle.polynomial.bit_length() - 1
    return all(oracle.times(s, s) ^ s != element for s in range(size))


def all_curves(m: int) -> list[Oracle]:
    pairs = list(itertools.product(range(2**m), range(1, 2**m)))
    edwards = (BinaryEdwards(POLYNOMIALS[m], d1, d2) for d2, d1 in pairs)
    return [
        *(BinaryWeierstrass(POLYNOMIALS[m], a, b) for a, b in pairs),
        *(oracle for oracle in edwards if has_trace_one(oracle, oracle.d2)),
    ]


TOYS = [
    *(BinaryWeierstrass(POLYNOMIALS[m], a, 1) for m in (2, 3, 4, 5) for a in (0, 1)),
    BinaryWeierstrass(POLYNOMIALS[4], 8, 9),
    BinaryWeierstrass(0x3D, 7, 19),
    BinaryEdwards(POLYNOMIALS[4], 3, 9),
    BinaryEdwards(POLYNOMIALS[5], 1, 1),
    *(pytest.param(BinaryWeierstrass(POLYNOMIALS[m], 1, 1), marks=pytest.mark.full) for m in (6, 7)),
    pytest.param(BinaryEdwards(POLYNOMIALS[7], 6, 11), marks=pytest.mark.full),
]


@pytest.mark.parametrize("oracle", TOYS, ids=str)
def test_every_product_by_every_method(oracle: Oracle) -> None:
    points = group(oracle)
    curve = points[0].curve
    options: list[tuple[str, int | None, str | None]] = [("ladder", None, curve.coordinate_systems[0])]
    options += [(method, width, None) for method in curve.methods for width in WIDTHS.get(method, [None])]
    for point in points:
        for k, expected in multiples(oracle, point, range(-len(points) - 1, 2 * len(points) + 2)):
            for option in options:
                assert affine(point.mul_vartime(k, *option)) == expected, (point, k, option)


@pytest.mark.parametrize("m", [2, 3, pytest.param(4, marks=pytest.mark.full)])
def test_every_curve_of_a_tiny_field(m: int) -> None:
    for oracle in all_curves(m):
        points = group(oracle)
        assert affine(points[0].curve.neutral) == oracle.neutral
        for point in points:
            assert affine(-point) == oracle.neg(affine(point))
            for k, expected in multiples(oracle, point, range(2 * len(points) + 1)):
                assert affine(k * point) == affine(point.mul(k, width=2)) == expected, (oracle, point, k)
        for first, second in itertools.product(points, repeat=2):
            assert affine(first + second) == oracle.add(affine(first), affine(second)), (first, second)


@pytest.mark.parametrize(("m", "a", "order", "cofactor"), [(11, 1, 991, 2), (13, 0, 2003, 4)])
def test_the_tau_window_on_the_least_curves_that_it_takes(m: int, a: int, order: int, cofactor: int) -> None:
    """Which sums are exceptional depends only on k and on the point's order, so one point of each serves."""
    oracle = BinaryWeierstrass(POLYNOMIALS[m], a, 1)
    curve = Curve.binary(POLYNOMIALS[m], a, 1, order=order, cofactor=cofactor)
    lifted = [point for x in range(200) if (point := curve.lift_x(x))]
    by_order = {
        next(d for d in (1, 2, 4, order, 2 * order, 4 * order) if oracle.mul(d, affine(point)) is None): point
        for point in [curve.neutral, *lifted]
    }
    assert len(by_order) == 2 + cofactor
    for point in by_order.values():
        for k, expected in multiples(oracle, point, range(-5, 2 ** (m + 1) + 5)):
            assert affine(point.mul(k, "twindow")) == expected, (point, k)


@pytest.mark.parametrize("m", [3, 4])
def test_only_the_points_of_the_curve_are_accepted_and_decoded(m: int) -> None:
    for oracle in all_curves(m):
        points = group(oracle)
        curve, pairs = points[0].curve, oracle.points()
        assert [
            pair for pair in itertools.product(range(2**m + 1), repeat=2) if curve.contains(*pair)
        ] == pairs
        lifted = [point for x in range(2**m) for odd in (False, True) if (point := curve.lift_x(x, odd))]
        assert sorted((point.x, point.y) for point in lifted) == pairs
        for point, compressed in itertools.product(points, (False, True)):
            assert curve.parse_point(point.to_bytes(compressed)) == point


@pytest.mark.parametrize("m", [3, 4])
def test_a_change_of_form_is_an_isomorphism(m: int) -> None:
    for oracle in all_curves(m)[:: m - 2]:
        points = group(oracle)
        curve = points[0].curve
        image: Oracle
        if isinstance(oracle, BinaryEdwards):
            other = curve.to_weierstrass()
            image = BinaryWeierstrass(oracle.polynomial, **other.parameters)
        else:
            other = curve.to_edwards()
            image = BinaryEdwards(oracle.polynomial, **other.parameters)
            assert has_trace_one(image, image.d2)
        mapped = {affine(point): affine(other.convert(point)) for point in points}
        assert set(mapped.values()) == {image.neutral, *image.points()}
        assert [curve.convert(other.convert(point)) for point in points] == points
        for first, second in itertools.product(mapped, list(mapped)[:5]):
            assert mapped[oracle.add(first, second)] == image.add(mapped[first], mapped[second])


def test_only_the_true_number_of_points_is_accepted() -> None:
    for oracle in all_curves(3):
        curve, count = group(oracle)[0].curve, len(oracle.points()) + (oracle.neutral is None)
        for claim in range(4, 15):
            text = curve.to_toml().replace(f"order = {count}", f"order = {claim}")
            if claim == count:
                assert Curve.from_toml(text).cofactor == 1
            else:
                with pytest.raises(InputError, match="is wrong"):
                    Curve.from_toml(text)
