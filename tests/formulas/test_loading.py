"""Users' files, and those of the Explicit-Formulas Database."""

import re
from pathlib import Path

import pytest

import published
from curvesmith.errors import CheckError, InputError
from curvesmith.field import PrimeField
from curvesmith.formulas import Case, coordinates, ladder, library, load, parse

DOUBLING = "jacobian/tawalbeh-doubling"
EFD_SYSTEMS = {
    "projective": ("homogeneous", None),
    "projective-1": ("homogeneous", -1),
    "projective-3": ("homogeneous", -3),
    "jacobian": ("jacobian", None),
    "jacobian-0": ("jacobian", 0),
    "jacobian-3": ("jacobian", -3),
    "modified": ("modified-jacobian", None),
}


@pytest.fixture
def bare():
    """A doubling that does not say what it is."""
    return re.sub(r"(?m)^(coordinates|operation) .*", "", load(DOUBLING).text)


def test_a_formula_is_checked_once():
    assert load(DOUBLING) is load(DOUBLING, shape="weierstrass", coordinates="jacobian", operation="doubling")
    assert load("co-z") is ladder("weierstrass", "co-z")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", " \t\r\n\r\n", "  # comment\n"])
def test_encodings_and_line_endings(tmp_path, encoding, ending):
    path = tmp_path / "mine"
    path.write_bytes(load(DOUBLING).text.replace("\n", ending).encode(encoding))
    formula = load(path)
    assert (formula.name, formula.source, formula.products) == (str(path), load(DOUBLING).source, 10)


def test_the_caller_may_say_what_a_formula_is(bare):
    formula = parse(bare, "bare", coordinates="jacobian-3", operation="doubling")
    assert formula.coordinates is coordinates("weierstrass", "jacobian")
    assert [formula.fits(PrimeField(23), {"a": a, "b": 1}) for a in (20, 1)] == [True, False]


@pytest.mark.parametrize("folder", ["shortw/jacobian/doubling", "jacobian/doubling"])
def test_the_folders_may_say_what_a_formula_is(tmp_path, bare, folder):
    path = tmp_path / folder / "mine"
    path.parent.mkdir(parents=True)
    path.write_text(bare, encoding="utf-8")
    assert (load(str(path)).coordinates.name, load(path).operation) == ("jacobian", "doubling")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: parse("", "empty"), "empty: nothing gives the operation; add a line such as `operation"),
        (lambda: parse("operation addition", "mine"), "nothing gives the coordinates"),
        (lambda: load(DOUBLING, operation="addition"), "is for operation `doubling`, not `addition`"),
        (
            lambda: load(DOUBLING, coordinates="projective"),
            "is for coordinates `jacobian`, not `homogeneous`",
        ),
        (lambda: load("jacobian/tawalbe-doubling"), f"nor a formula in the library; did you mean {DOUBLING}"),
        (lambda: coordinates("weierstrass", "jacobean"), "did you mean jacobian"),
        (lambda: coordinates("weierstras", "jacobian"), "did you mean weierstrass"),
        (lambda: library("weierstrass", "homogenous", "addition"), "did you mean homogeneous"),
        (lambda: library("weierstrass", "jacobian", "tripling"), "no operation `tripling`"),
        (lambda: ladder("weierstrass", DOUBLING), "no ladder"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("folder", EFD_SYSTEMS)
def test_efd_files_load(folder):
    system, a = EFD_SYSTEMS[folder]
    root = published.path(f"efd/shortw/{folder}")
    paths = [*root.glob("addition/*"), *root.glob("doubling/*")]
    assert len(paths) >= 14
    for path in paths:
        formula = load(path)
        assert (formula.coordinates.name, formula.operation) == (system, path.parent.name)
        assert formula.fits(PrimeField(101), {"a": a or 0, "b": 1})
        assert formula.fits(PrimeField(101), {"a": 5, "b": 1}) == (a is None)


@pytest.mark.parametrize(
    ("name", "products", "affine_inputs", "exceptions"),
    [
        ("jacobian/addition/add-2007-bl", 11 + 5, set(), {Case.EQUAL, Case.NEUTRAL_INPUT}),
        ("jacobian/addition/madd-2007-bl.op3", 7 + 4, {2}, {Case.EQUAL, Case.NEUTRAL_INPUT}),
        ("jacobian/addition/mmadd-2007-bl", 4 + 2, {1, 2}, {Case.EQUAL}),
        ("jacobian/addition/zadd-2007-m", 5 + 2, set(), {Case.EQUAL, Case.OTHER}),
        ("jacobian-3/doubling/dbl-2001-b", 3 + 5, set(), set()),
        ("projective/addition/add-2016-rcb", 12 + 5, set(), {Case.ORDER_TWO}),
    ],
)
def test_efd_files_have_their_known_costs_and_limits(name, products, affine_inputs, exceptions):
    formula = load(published.path(f"efd/shortw/{name}"))
    assert (formula.products, formula.affine_inputs, formula.exceptions) == (
        products,
        affine_inputs,
        exceptions,
    )


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        ("montgom/xz/diffadd", "no operation `diffadd`"),
        ("twisted/extended/negation", "no operation `negation`"),
        ("shortw/jacobian/tripling", "no operation `tripling`"),
    ],
)
def test_other_efd_files_are_refused_with_the_reason(folder, message):
    with pytest.raises(InputError, match=message):
        load(min(published.path(f"efd/{folder}").iterdir()))


def test_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
    _, example, refusal = re.findall(r"(?ms)^```\w*\n(.*?)^```", manual)
    assert parse(example, "example").exceptions == set()
    with pytest.raises(CheckError) as error:
        parse(example.replace("8 YY^2", "4 YY^2"), "mine")
    assert str(error.value).split() == refusal.split()
    rows = re.findall(r"(?m)^\| `(\S+/\S+)` \| (\d+) \|", manual)
    assert len(rows) == 8
    assert all(load(name).products == int(products) for name, products in rows)
