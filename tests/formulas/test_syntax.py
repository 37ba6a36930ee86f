"""Text that cannot be read gets one message, with the place, the cause and the fix."""

import pytest

from curvesmith.errors import InputError
from curvesmith.formulas import load, parse

HEADER = "coordinates jacobian\noperation doubling\n"


def refusal(text):
    with pytest.raises(InputError) as error:
        parse(text, "mine")
    return str(error.value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compute X3 = X1 +", "3:18: the line ends early; write a name, a number or `(`"),
        ("X3 = (X1 + Y1", "3:14: the line ends early; write `)`"),
        ("X3 = X1)", "3:8: unexpected `)`; write an operator or the end of the line"),
        ("X3 = X1**2", "3:9: unexpected `*`; write a name, a number or `(`"),
        ("X3 = X1 · Y1", "3:9: unexpected `·`; write an operator"),
        ("X3 = X1^0", "3:9: unexpected `0`; write a positive exponent"),
        ("X3 = X1^-1", "3:9: unexpected `-`; write a positive exponent"),
        ("X3 = X1^", "3:9: the line ends early; write a positive exponent"),
        ("X3 = X1^2^3", "3:10: unexpected `^`"),
        ("X3 = open('x')", "3:11: unexpected `'`"),
        ("X3 = 2 X11", "3:8: `X11` has no value here; did you mean X1"),
        ("X3 = X2", "3:6: `X2` has no value here"),
        ("λ2 = Y1 Z1 λ2", "3:12: `λ2` has no value here"),
        ("compute X3 Y3 = 1", "3:9: only a name can be assigned to"),
        ("compute X3", "3:11: the line ends early; write `=`"),
        ("X3 = X1", "3:8: no value is given to Y3, Z3; add `Y3 = …`"),
        (
            "  asume a = 0",
            "3:3: `asume` begins neither an assignment nor a known kind of line; did you mean assume",
        ),
        (
            "assume a + 3 = 0",
            "3:8: this assumption neither fixes a curve parameter nor defines a declared one",
        ),
        ("assume b3 = 3*b", "3:8: this assumption neither fixes"),
        ("assume a = X1", "3:12: `X1` has no value here"),
        ("assume Z1 = 2", "3:8: an input cannot be held to this; write `assume Z1 = 1`"),
        ("assume X1 = 1", "3:8: an input cannot be held to this; write `assume Z1 = 1`"),
        ("parameter", "3:10: nothing follows `parameter`"),
        ("format 2", "3:8: format `2` is unknown; this Curvesmith reads format 1"),
        ("appliesto jacobean", "3:11: `appliesto` does not know `jacobean`; did you mean jacobian"),
    ],
)
def test_bad_line(line, message):
    assert refusal(HEADER + line).startswith(f"mine:{message}")


def test_unknown_exception():
    text = load("jacobian/tawalbeh-doubling").text.replace("except none", "except equal, oposite")
    assert refusal(text).startswith("mine:5:15: `except` does not know `oposite`; did you mean opposite")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("swap X0 X1", "swap X0", "a swap takes two names from the state"),
        ("swap X0 X1", "swap X0 X2", "`swap` does not know `X2`"),
        ("state X0 X1 Y0 Y1 G S", "", "there is no `state` line"),
        ("\nstart\n", "\n", "this assignment is in no section"),
        ("\nstep\n", "\n", "there is no `step` section"),
        ("\nstep\n", "\nstart\n", "this is a second `start` section"),
        ("\nstart\n", "\nstart here\n", "text follows `start`"),
        ("  S = 2 M\n", "", "`S` has no value here"),
        ("  G = X1^2\n", "", "no value is given to G"),
        ("\nend\n", "\nend if a = 1\n", "some curves have no ending"),
        ("end if a = 0", "end when a = 0", "text follows `end`"),
        ("\nend\n", "\nabscissa\nend\n", "a padded ladder has no `abscissa`"),
        ("operation ladder", "operation ladder\nshape edwards", "edwards curves take no ladder file"),
        ("subgroup X0 = X1", "subgroup X0", "write `=` or `!=`"),
    ],
)
def test_bad_ladder(old, new, message):
    assert message in refusal(load("co-z").text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  X1 = x\n", "  X1 = x y/y\n", "`y` has no value here"),
        ("  E = PP - MM\n", "  E = PP - MM + 0 y\n", "`y` has no value here"),
        ("  opposite = Z1\n", "", "no value is given to opposite"),
        ("\nabscissa\n", "\n", "there is no `abscissa` section"),
        ("\nstart\n", "\nsubgroup Z0 = 0\nstart\n", "`subgroup` begins neither"),
    ],
)
def test_bad_unpadded_ladder(old, new, message):
    assert message in refusal(load("xz", shape="montgomery").text.replace(old, new))


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("X3 = " + "(" * 100_000 + "X1" + ")" * 100_000, "nesting is deeper than the limit of 50"),
        ("X3 = " + "-" * 100_000 + "X1", "nesting is deeper than the limit of 50"),
        ("X3 = X1^" + "9" * 300, "limit of 10,000 operations"),
        ("X3 = X1^" + "9" * 5000, "limit of 309 digits"),
        ("X3 = X1" + " + X1" * 10_001, "limit of 10,000 operations"),
        ("X3 = X1\n" * 10_001, "limit of 10,000 operations"),
    ],
    ids=["brackets", "signs", "exponent", "digits", "terms", "lines"],
)
def test_limits(body, limit):
    assert limit in refusal(HEADER + body)


def test_a_sum_near_the_limit_loads():
    text = load("jacobian/tawalbeh-doubling").text + "X3 = X3" + " + X1 - X1" * 4950
    assert parse(text, "long").products == 10
