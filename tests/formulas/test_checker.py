"""Wrong formulas are refused, and the limits of right ones are found."""

import re

import pytest

from curvesmith.errors import CheckError, InputError
from curvesmith.field import BinaryField, PrimeField
from curvesmith.formulas import Case, load, parse
from oracle import Weierstrass

HOMOGENEOUS_DOUBLING, JACOBIAN_DOUBLING = "homogeneous/tawalbeh-doubling", "jacobian/tawalbeh-doubling"
HOMOGENEOUS_ADDITION, JACOBIAN_ADDITION = "homogeneous/tawalbeh-addition", "jacobian/tawalbeh-addition"


def edited(name, old, new, extra="", shape=None):
    text = load(name, shape=shape).text
    assert text.count(old) == 1
    return parse(text.replace(old, new) + extra, "edited")


@pytest.mark.parametrize(
    ("name", "right", "printed", "verdict"),
    [
        (JACOBIAN_ADDITION, "X = λ6^2 - W", "X = λ6^2 λ3^2", "X3 and Y3 are wrong"),
        (JACOBIAN_ADDITION, "W - 2 X", "W - 2 X^3", "Y3 is wrong"),
        (JACOBIAN_DOUBLING, "λ1 λ4 - λ3", "λ1 λ4 - X3", "Y3 is wrong"),
        (HOMOGENEOUS_ADDITION, "λ1 = X1 Z2", "λ1 = X1 Z2^2", "X3 and Y3 are wrong"),
        (HOMOGENEOUS_DOUBLING, "a Z1^2", "a Z1^4", "X3 and Y3 are wrong"),
        (HOMOGENEOUS_DOUBLING, "X1 Y1 λ2", "X1 Y1", "X3 and Y3 are wrong"),
        (HOMOGENEOUS_DOUBLING, "(4 λ3 - λ4)", "(4 λ3 - λ1)", "Y3 is wrong"),
        (HOMOGENEOUS_DOUBLING, "8 λ2 λ2^2", "8 λ3^3", "Z3 is wrong"),
    ],
)
def test_each_of_tawalbehs_misprints_is_refused(name, right, printed, verdict):
    with pytest.raises(CheckError, match=rf"^edited: {verdict}: on the curve with .* over GF\(\d\d\), "):
        edited(name, right, printed)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (JACOBIAN_DOUBLING, "2 Y1 Z1", "2 Y1", "Z3 is wrong"),
        (JACOBIAN_DOUBLING, "2 Y1 Z1", "0", "Z3 is wrong"),
        (JACOBIAN_DOUBLING, "2 Y1 Z1", "1/(Y1 - Y1)", "divides by zero"),
        (JACOBIAN_DOUBLING, "a Z1^4", "-3 Z1^4", "X3 and Y3 are wrong"),
        (HOMOGENEOUS_ADDITION, "X3 = λ8 λ3", "X3 = λ8 λ6", "X3 is wrong"),
        ("modified-jacobian/cmo-doubling", "2 T1 U", "T1 U", "T3 is wrong"),
        # Right modulo every toy prime.
        (HOMOGENEOUS_DOUBLING, "X3 = 2", "X3 = (2 + 11*13*17*19*23*29*31)", r"X3 is wrong.*GF\(\d{39}\)"),
        ("homogeneous/bbjlp-addition", "YY - a XX", "YY - XX", "Y3 is wrong"),
        ("extended/hwcd-doubling", "T3 = XY minus", "T3 = XY plus", "T3 is wrong"),
        ("extended/hwcd-addition-minus-one", "assume a = -1", "", "Y3 and T3 are wrong"),
        ("lopez-dahab/ld-doubling", "B = b Z1^4", "B = Z1^4", r"X3 and Y3 are wrong.*GF\(2\^4\)"),
        ("lopez-dahab/al-daoud-addition", "assume Z2 = 1", "", "wrong"),
        ("homogeneous/blrf-doubling", "d2/d1", "1", "wrong"),
        ("co-z", "yn = y Y0 aF", "yn = -y Y0 aF", "y3 is wrong"),
        ("co-z", "xn = 12 x", "xn = 6 x", "x3 is wrong: on the curve with a = 0"),
        ("co-z", "swap Y0 Y1\n", "", "wrong|fails"),
        ("co-z", "end if a = 0", "end if a = -3", "the ending fails|wrong"),
        ("co-z", "subgroup Y0 != S X0", "", "the subgroup test is wrong.* accepts"),
        ("co-z", "subgroup Y0 = Y1", "subgroup Y0 = -Y1", "the subgroup test is wrong"),
        ("co-z", "X0 = 0\n", "X0 = 0/x\n", "divides by zero outside its ending"),
        # The usual ending, which cannot serve a point with x = 0.
        ("co-z", "w = 1/(aF F)", "w = x/(x aF F)", r"the ending fails.*·\(0, \d+\)"),
    ],
)
def test_other_faults_are_refused(name, old, new, message):
    with pytest.raises(CheckError, match=message):
        edited(name, old, new)


def test_the_counter_example_is_true():
    with pytest.raises(CheckError) as refusal:
        edited(HOMOGENEOUS_DOUBLING, "(4 λ3 - λ4)", "(4 λ3 - λ1)")
    numbers = map(int, re.findall(r"\d+", str(refusal.value).partition("wrong")[2]))
    a, b, p, x1, y1, z1, x, y, x3, y3, z3, got_x, got_y = numbers
    curve, point = Weierstrass(p, a, b), (x1 * pow(z1, -1, p) % p, y1 * pow(z1, -1, p) % p)
    assert point in curve.points()
    assert curve.add(point, point) == (x, y)
    assert (got_x * z3 % p, got_y * z3 % p) == (x3, y3)
    assert got_x == x
    assert got_y != y


def test_an_undeclared_exception_is_refused():
    with pytest.raises(CheckError, match=r"an exception is not declared: .* add `except equal`"):
        edited(JACOBIAN_ADDITION, "except equal neutral-input", "except neutral-input")


def test_unified_is_not_trusted():
    assert Case.EQUAL in edited(JACOBIAN_ADDITION, "except equal neutral-input", "unified").exceptions


def scaled(name, factor):
    """A homogeneous formula with no `except` line, whose outputs are multiplied by the factor."""
    text = re.sub(r"(?m)^except .*", "", load(name).text)
    return parse(text + "".join(f"{v} = {v} ({factor})\n" for v in ("X3", "Y3", "Z3")), "scaled")


@pytest.mark.parametrize(
    ("name", "factor", "exceptions"),
    [
        (HOMOGENEOUS_DOUBLING, "X1", {Case.NEUTRAL_INPUT, Case.X_ZERO}),
        (HOMOGENEOUS_DOUBLING, "Y1", {Case.NEUTRAL_INPUT, Case.ORDER_TWO}),
        (HOMOGENEOUS_ADDITION, "λ3", {Case.NEUTRAL_INPUT, Case.EQUAL, Case.OPPOSITE}),
    ],
)
def test_silent_preconditions_are_found(name, factor, exceptions):
    formula = scaled(name, factor)
    assert formula.exceptions == formula.fails_to_zero == exceptions


@pytest.mark.parametrize("factor", ["Y1 Z2 + Y2 Z1", "Z1 - Z2", "a"])
def test_a_precondition_of_no_known_class_is_found(factor):
    assert Case.OTHER in scaled(HOMOGENEOUS_ADDITION, factor).exceptions


def test_a_failure_that_is_not_to_zero():
    formula = edited(HOMOGENEOUS_DOUBLING, "X3 = 2 λ2 λ4", "X3 = 2 λ2 λ4 Z1/Z1")
    assert (formula.exceptions, formula.fails_to_zero) == ({Case.NEUTRAL_INPUT}, set())
    assert not formula.keeps_infinity


def test_assumptions_on_the_curve():
    formula = edited(JACOBIAN_DOUBLING, "3 X1^2 + a Z1^4", "3 (X1 - Z1^2) (X1 + Z1^2)", "assume a = -3")
    assert [formula.fits(PrimeField(23), {"a": a, "b": 1}) for a in (20, -3, 3, 0)] == [
        True,
        True,
        False,
        False,
    ]
    assert formula.exceptions == set()


def test_assumptions_that_fix_the_whole_curve():
    formula = edited("homogeneous/rcb-addition", "except order-two", f"assume a = -3\nassume b = {3**100}")
    assert formula.exceptions == {Case.ORDER_TWO}


def test_a_derived_parameter_must_exist():
    formula = edited(JACOBIAN_DOUBLING, "a Z1^4", "Z1^4/k", "parameter k\nassume k*a = 1")
    assert [formula.fits(PrimeField(23), {"a": a, "b": 1}) for a in (1, 0)] == [True, False]


def test_assumptions_on_the_inputs():
    mixed = edited(HOMOGENEOUS_ADDITION, "ZZ = Z1 Z2", "ZZ = Z1", "assume Z2 = 1")
    assert (mixed.affine_inputs, mixed.co_z) == ({2}, False)
    field = PrimeField(23)
    parameters = {"a": field(1), "b": field(1)}
    output = mixed.apply(field, parameters, tuple(map(field, (6, 20, 2))), tuple(map(field, (9, 7, 1))))
    assert mixed.coordinates.affine(field, parameters, output) == (field(17), field(20))

    co_z = edited(HOMOGENEOUS_ADDITION, "ZZ = Z1 Z2", "ZZ = Z1^2", "assume Z1 = Z2")
    assert (co_z.affine_inputs, co_z.co_z) == (set(), True)
    assert Case.OTHER in co_z.exceptions


def test_impossible_assumptions():
    with pytest.raises(InputError, match="no curve meets the assumptions"):
        edited(JACOBIAN_DOUBLING, "except none", "assume a = 0\nassume b = 0")
    with pytest.raises(InputError, match="no toy curve to check it on"):
        edited("co-z", "end if a = 0", "end if b = 0")


@pytest.mark.parametrize("curve", ["", "assume a = 1"])
@pytest.mark.parametrize(
    ("operation", "slope"),
    [
        ("doubling", "x2 = x1\nm = 3 (x1^2 + 2 a (x1 + 1))/(2 y1)"),
        ("addition", "x2 = X2/Z2\nm = (Y2/Z2 - y1)/(x2 - x1)"),
    ],
)
def test_alkhatibs_printed_equations_are_refused(curve, operation, slope):
    text = f"{curve}\nx1 = X1/Z1\ny1 = Y1/Z1\n{slope}\nX3 = m^2 - x1 - x2\nY3 = m (x1 - X3) - y1\nZ3 = 1"
    with pytest.raises(
        CheckError, match=r"^printed: X3 and Y3 are wrong: on the curve with .* over GF\(\d\d\)"
    ):
        parse(text, "printed", shape="edwards", coordinates="homogeneous", operation=operation)


@pytest.mark.parametrize(
    ("shape", "old", "new", "message"),
    [
        ("montgomery", "(a - 2)/4", "(a + 2)/4", "the abscissa is wrong"),
        ("montgomery", "2 b y", "2 y", "y3 is wrong"),
        ("montgomery", "neutral = Z0", "neutral = Z0 X0", "`neutral` is wrong"),
        ("montgomery", "opposite = Z1", "opposite = 1", "`opposite` is wrong"),
        ("montgomery", "order_two = y", "order_two = x", "`order_two` is wrong"),
        ("montgomery", "X0 (1/Z0)", "X0 Z1/(Z0 Z1)", "the abscissa is wrong.* divides by zero"),
        ("montgomery", "w = 1/(D Z0)", "w = X0/(D Z0 X0)", "the ending fails"),
        ("binary-weierstrass", "order_two = x", "order_two = y", "`order_two` is wrong"),
        ("binary-weierstrass", "yn w + y", "yn w + y + x", "y3 is wrong"),
        ("binary-weierstrass", "swap Z0 Z1\n", "", "wrong"),
    ],
)
def test_faults_of_unpadded_ladders_are_refused(shape, old, new, message):
    with pytest.raises(CheckError, match=message):
        edited("xz", old, new, shape=shape)


def test_an_unpadded_ladder_must_serve_the_twist():
    """Over GF(16), x ≠ 0 has a y just if x + a + b/x² has trace 0. This start vanishes for any other."""
    factor = "t = x^15 (x + a) + b x^13\nZ1 = 1 + x^15 (t + t^2 + t^4 + t^8)\nX1 = x Z1"
    with pytest.raises(CheckError, match="the abscissa is wrong: on the twist of the curve"):
        edited("xz", "  Z1 = 1\n", factor + "\n", shape="binary-weierstrass")


def test_a_square_root_as_a_derived_parameter():
    xz = edited(
        "xz", "X1^4 + b Z1^4", "(X1^2 + c Z1^2)^2", "parameter c\nassume c^2 = b", "binary-weierstrass"
    )
    field = BinaryField(0b100101)
    assert (xz.products, xz.constants(field, {"a": 1, "b": 0b10001})) == (
        6,
        {"a": 1, "b": 0b10001, "c": 0b101},
    )
    with pytest.raises(InputError, match="the square root `c` has no value"):
        xz.start(field, {"a": field(1), "b": field(1)}, field(1))

    formula = edited(JACOBIAN_DOUBLING, "a Z1^4", "(r Z1^2)^2", "parameter r\nassume r^2 = a")
    assert formula.constants(PrimeField(23), {"a": 2, "b": 1})["r"] == 5
    with pytest.raises(InputError, match="its assumptions do not hold"):
        formula.constants(PrimeField(23), {"a": 5, "b": 1})


def test_a_formula_fits_only_complete_curves_over_its_kind_of_field():
    edwards, binary = load("homogeneous/bbjlp-addition"), load("homogeneous/blrf-addition")
    curves = [(1, 5), (1, 2), (5, 7)]
    assert [edwards.fits(PrimeField(23), {"a": a, "d": d}) for a, d in curves] == [True, False, False]
    assert [binary.fits(BinaryField(0b1011), {"d1": 1, "d2": d2}) for d2 in (1, 2)] == [True, False]
    assert not load(JACOBIAN_DOUBLING).fits(BinaryField(0b1011), {"a": 1, "b": 1})
    assert not binary.fits(PrimeField(23), {"d1": 1, "d2": 1})
    with pytest.raises(InputError, match="no complete curve meets the assumptions"):
        edited("homogeneous/bbjlp-doubling", "except none", "assume d = 4")
