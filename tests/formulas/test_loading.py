"""Users' files, and the manual's."""

import re
from pathlib import Path

import pytest

from curvesmith.errors import CheckError, InputError
from curvesmith.field import PrimeField
from curvesmith.formulas import coordinates, ladder, library, load, parse

DOUBLING = "jacobian/tawalbeh-doubling"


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
        (lambda: load("xz"), "several shapes have a `xz`; give the shape, montgomery or binary-weierstrass"),
        (lambda: coordinates("montgomery", "xz").affine(int, {}, (1, 1)), "no `affine`, as its coordinates"),
        (lambda: ladder("weierstrass", DOUBLING), "no ladder"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"(?ms)^```text\n(.*?)^```", manual)
    (refusal,) = re.findall(r"(?ms)^    (mine: .*?)\n\n", manual)
    assert parse(example, "example").exceptions == set()
    with pytest.raises(CheckError) as error:
        parse(example.replace("8 YY^2", "4 YY^2"), "mine")
    assert str(error.value).split() == refusal.split()
    rows = re.findall(r"(?m)^\| `(\S+/\S+)` \| (\d+) \|", manual)
    assert len(rows) == 19
    assert all(load(name).products == int(products) for name, products in rows)
