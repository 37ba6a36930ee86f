"""Every (k, P) of toy curves in the Edwards, Montgomery and Alkhatib forms, against the oracle."""

import itertools
import pickle
from collections.abc import Callable

import pytest

from curvesmith import Curve, InputError
from oracle import Edwards
from toy_forms import Toy, alkhatib, edwards, grid, montgomery

pytestmark = pytest.mark.filterwarnings("ignore::curvesmith.WeakCurveWarning")

Maker = Callable[[int, int, int], Toy | None]

FORMS: dict[Maker, Callable[..., Curve]] = {
    montgomery: Curve.montgomery,
    edwards: Curve.edwards,
    alkhatib: Curve.prime_binary_edwards,
}

# Each has its number of points at infinity, which shows that it is the case that it claims to be.
TOYS: dict[str, tuple[Maker, int, int, int, int]] = {
    "Montgomery, b = 1": (montgomery, 23, 3, 1, 1),
    "Montgomery, three points of order 2": (montgomery, 19, 3, 2, 1),
    "Edwards, a = 1": (edwards, 13, 1, 2, 0),
    "Edwards, a = -1": (edwards, 17, 16, 3, 0),
    "Edwards, another square a": (edwards, 19, 4, 2, 0),
    "Edwards, d a square": (edwards, 23, 5, 2, 2),
    "Edwards, no squares": (edwards, 19, 2, 3, 2),
    "Edwards, both squares": (edwards, 29, 1, 4, 4),
    "Alkhatib, 1 + 4·d2 no square": (alkhatib, 13, 1, 1, 0),
    "Alkhatib, 1 + 4·d2 a square": (alkhatib, 19, 3, 2, 4),
    "Alkhatib, 1 + 4·d2 zero": (alkhatib, 19, 2, 14, 2),
}


@pytest.mark.parametrize("case", TOYS)
def test_every_product_by_every_method(case: str) -> None:
    make, p, first, second, at_infinity = TOYS[case]
    toy = make(p, first, second)
    assert toy is not None
    points = toy.points()
    assert points.keys() == {*toy.elements}
    assert sum(point.is_infinity for point in points.values()) == at_infinity
    options = list(itertools.product(toy.curve.methods, [None, *toy.curve.coordinate_systems]))
    for (name, point), k in itertools.product(points.items(), range(-len(points) - 1, len(points) + 3)):
        expected = points[toy.oracle.mul(k, name)]
        assert point.mul_vartime(k, threads=2) == expected
        assert point.mul_add_vartime(k - 5, -point, -5) == expected
        for method, coordinates in options:
            assert point.mul_vartime(k, method, coordinates=coordinates) == expected, (point, k, method)


@pytest.mark.parametrize("p", [5, 7, *(pytest.param(p, marks=pytest.mark.full) for p in (11, 13, 17))])
@pytest.mark.parametrize("make", FORMS)
def test_every_curve_of_a_tiny_field(make: Maker, p: int) -> None:
    for coefficients in grid(p):
        toy = make(p, *coefficients)
        if toy is None:
            with pytest.raises(InputError, match="singular"):
                FORMS[make](p, *coefficients)
            continue
        points = toy.points()
        assert [xy for xy in grid(p) if toy.curve.contains(*xy)] == sorted(toy.names)
        assert FORMS[make](p, *coefficients, order=len(toy.elements)).cofactor == 1
        for name, point in points.items():
            assert -point == points[toy.oracle.neg(name)]
            assert point.is_neutral == (name == toy.oracle.neutral)
            for k in range(len(toy.elements) + 2):
                if (product := toy.oracle.mul(k, name)) in points:
                    assert {k * point, point.mul(k, width=2), point.mul(k, "regular", 1)} == {points[product]}
            for other in points:
                if (total := toy.oracle.add(name, other)) in points:
                    assert point + points[other] == points[total]


@pytest.mark.parametrize("case", TOYS)
def test_lifting_and_encodings(case: str) -> None:
    make, p, first, second, _ = TOYS[case]
    toy = make(p, first, second)
    assert toy is not None
    curve = toy.curve
    assert Curve.from_toml(curve.to_toml()) == curve
    lifted = (curve.lift_x(x, odd) for x in range(p) for odd in (False, True))
    assert sorted((point.x, point.y) for point in lifted if point is not None) == sorted(toy.names)
    for point, compressed in itertools.product(toy.points().values(), [False, True]):
        encoded = point.to_bytes(compressed)
        assert curve.parse_point(encoded) == curve.parse_point(encoded.hex()) == point
        assert pickle.loads(pickle.dumps(point)) == point


@pytest.mark.parametrize(("a", "d"), [(1, 2), (2, 3), (1, 4), (3, 4)])
def test_only_the_bytes_of_an_edwards_point_decode(a: int, d: int) -> None:
    curve, decoded = Curve.edwards(29, a, d), {}
    for byte in range(256):
        try:
            point = curve.parse_point(bytes([byte]))
        except InputError:
            continue
        decoded[byte] = point.x, point.y
    assert decoded == {y | x % 2 << 7: (x, y) for x, y in Edwards(29, a, d).points()}


def test_sums_that_the_papers_formulas_get_wrong() -> None:
    circle, quartic = Curve.edwards(13, 1, 2), Curve.prime_binary_edwards(13, 1, 1)
    assert circle.point(4, 9) + circle.point(12, 0) == circle.point(4, 4)
    assert quartic.point(0, 12) + quartic.point(1, 11) == quartic.point(11, 11)
    with pytest.raises(InputError, match="singular"):
        Curve.prime_binary_edwards(13, 1, 4)
