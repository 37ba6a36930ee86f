"""Evaluation over symbols: the order of the operations, and the depth of the library's formulas."""

from dataclasses import dataclass
from functools import reduce

import pytest

from curvesmith.field import PrimeField
from curvesmith.formulas import coordinates, equation, ladder, load, parse


class Text(str):
    """Spells out what is done to it."""

    def __add__(self, other):
        return Text(f"({self}+{other})")

    def __sub__(self, other):
        return Text(f"({self}-{other})")

    def __mul__(self, other):
        return Text(f"({self}*{other})")

    def __truediv__(self, other):
        return Text(f"({self}/{other})")

    def __pow__(self, exponent):
        return Text(f"({self}^{exponent})")

    def __neg__(self):
        return Text(f"(-{self})")


@pytest.mark.parametrize(
    ("expression", "operations"),
    [
        ("2 Y1 Z1", "((#2*Y)*Z)"),
        ("2Y1(Z1)", "((#2*Y)*Z)"),
        ("4 Y1/2 Z1", "(((#4*Y)/#2)*Z)"),
        ("(Y1+Z1)^2-Y1^2 - Z1*Z1", "((((Y+Z)^2)-(Y^2))-(Z*Z))"),
        ("-Y1^2 + Y1*-(-Y1 - 2 Z1)", "((-(Y^2))+(Y*(-((-Y)-(#2*Z)))))"),
        ("Y1 Z1/half", "((Y*Z)/(#1/#2))"),
    ],
)
def test_operations_are_as_written(expression, operations):
    text = load("jacobian/tawalbeh-doubling").text.replace("2 Y1 Z1", expression)
    formula = parse(text + "parameter half\nassume 2*half = 1", "spelled")
    output = formula.apply(lambda n: Text(f"#{n}"), {"a": Text("a"), "b": Text("b")}, tuple(map(Text, "XYZ")))
    assert output[2] == operations


@dataclass(frozen=True)
class Symbol:
    """Knows the products and divisions that it depends on. Constants fold, and small ones are free."""

    needs: frozenset = frozenset()
    constant: bool = False
    small: bool = False

    def __add__(self, other):
        return Symbol(self.needs | other.needs, self.constant and other.constant, self.small and other.small)

    __sub__ = __add__

    def __mul__(self, other):
        free = self.small or other.small or (self.constant and other.constant)
        return self + other if free else Step("*", self.needs | other.needs).result()

    def __truediv__(self, other):
        if self.constant and other.constant:
            return Symbol(constant=True)
        assert self.small
        return Step("/", other.needs).result()

    def __pow__(self, exponent):
        return reduce(Symbol.__mul__, [self] * exponent)

    def __neg__(self):
        return self


@dataclass(frozen=True, eq=False)
class Step:
    kind: str
    needs: frozenset

    def result(self):
        return Symbol(self.needs | {self})


ANY, WIDE, SMALL = Symbol(), Symbol(constant=True), Symbol(constant=True, small=True)


def ring(_):
    return SMALL


def levels(outputs, multipliers):
    """The kinds of step in each level of a list schedule that runs the longest chains first."""
    waiting = set().union(*(output.needs for output in outputs))

    def height(step):
        return 1 + max((height(later) for later in waiting if step in later.needs), default=0)

    schedule = []
    while waiting:
        ready = sorted((step for step in waiting if not step.needs & waiting), key=height, reverse=True)
        schedule.append("".join(step.kind for step in ready[:multipliers]))
        waiting -= set(ready[:multipliers])
    return schedule


@pytest.mark.parametrize(
    ("name", "a", "multipliers", "depth"),
    [
        ("homogeneous/tawalbeh-doubling", SMALL, 4, 3),
        ("homogeneous/tawalbeh-doubling", WIDE, 4, 4),
        ("homogeneous/tawalbeh-addition", WIDE, 4, 4),
        ("jacobian/tawalbeh-addition", WIDE, 4, 5),
        ("modified-jacobian/cmo-doubling", WIDE, 4, 3),
        ("homogeneous/rcb-addition", WIDE, 6, 3),
        ("homogeneous/rcb-doubling", WIDE, 6, 3),
        ("homogeneous/bbjlp-doubling", SMALL, 1, 7),
        ("homogeneous/bbjlp-doubling", SMALL, 4, 2),
        ("homogeneous/bbjlp-addition", SMALL, 1, 12),
        ("homogeneous/bbjlp-addition", SMALL, 4, 4),
        ("extended/hwcd-doubling", SMALL, 4, 2),
        ("extended/hwcd-addition", WIDE, 4, 3),
        ("extended/hwcd-addition-minus-one", SMALL, 4, 3),
    ],
)
def test_levels(name, a, multipliers, depth):
    formula = load(name)
    points = [(ANY,) * len(formula.coordinates.variables)] * (2 if formula.operation == "addition" else 1)
    assert len(levels(formula.apply(ring, {"a": a, "b": WIDE, "d": WIDE}, *points), multipliers)) == depth


@pytest.mark.parametrize(("name", "schedule"), [("homogeneous", "/ **"), ("jacobian", "/ ** **")])
def test_affine_inverts_once(name, schedule):
    assert levels(coordinates("weierstrass", name).affine(ring, {}, (ANY,) * 3), 4) == schedule.split()


def test_ladder_step_takes_eleven_products_in_three_levels():
    co_z = ladder("weierstrass", "co-z")
    state = co_z.step(ring, {"a": WIDE, "b": WIDE}, dict.fromkeys(co_z.state, ANY), ANY, ANY)
    assert levels(state.values(), 4) == ["****", "****", "***"]


@pytest.mark.parametrize(("a", "before"), [(0, 2), (5, 3)])
def test_ladder_ending_has_one_level_after_its_one_inversion(a, before):
    co_z = ladder("weierstrass", "co-z")
    point = co_z.end(
        ring,
        {"a": WIDE, "b": WIDE},
        {"a": a, "b": 3},
        PrimeField(23),
        dict.fromkeys(co_z.state, ANY),
        ANY,
        ANY,
    )
    assert levels(point, 8)[before:] == ["/", "**"]


def test_montgomery_step_takes_ten_products_in_three_levels():
    xz = ladder("montgomery", "xz")
    state = xz.evaluate(ring, {"a": WIDE, "b": WIDE}, dict.fromkeys(xz.inputs, ANY))
    assert levels(state.values(), 4) == ["****", "****", "**"]


@pytest.mark.parametrize("shape", ["montgomery", "binary-weierstrass"])
def test_unpadded_endings_invert_once(shape):
    xz, parameters = ladder(shape, "xz"), {"a": WIDE, "b": WIDE}
    (field, constants), state = xz.specimen(), dict.fromkeys(xz.state, ANY)
    schedule = levels(xz.end(ring, parameters, constants, field, state, ANY, ANY), 8)
    assert ("".join(schedule).count("/"), schedule[-1]) == (1, "**")
    assert levels([xz.abscissa(ring, parameters, state)], 8) == ["/", "*"]


@pytest.mark.parametrize(
    ("shape", "depth"),
    [("weierstrass", 2), ("montgomery", 2), ("edwards", 3), ("binary-weierstrass", 2), ("binary-edwards", 2)],
)
def test_levels_of_the_equation(shape, depth):
    parameters = dict.fromkeys(["a", "b", "d", "d1", "d2"], WIDE)
    assert len(levels(equation(shape, ring, parameters, ANY, ANY), 4)) == depth


@pytest.mark.parametrize(
    ("name", "shape", "inputs", "assumptions"),
    [
        ("lopez-dahab/al-daoud-addition", "binary-weierstrass", "X1 Y1 Z1 X2 Y2", ["Z2 = 1"]),
        ("extended/hwcd-doubling", "edwards", "X1 Y1 Z1", []),
        ("extended/hwcd-addition-minus-one", "edwards", "X1 Y1 Z1 T1 X2 Y2 Z2 T2", ["a = -1", "d2 = 2*d"]),
        ("co-z", "weierstrass", "X0 X1 Y0 Y1 G", []),
        ("xz", "binary-weierstrass", "X0 Z0 X1 Z1 x", []),
    ],
)
def test_any_kind_evaluates_from_its_inputs_alone(name, shape, inputs, assumptions):
    found = load(name, shape=shape)
    assert (found.shape, " ".join(found.inputs), found.assumptions_text) == (shape, inputs, assumptions)
    field, constants = found.specimen()
    assert found.fits(field, constants)
    assert min(constants.values()) > 2**100
    outputs = found.evaluate(Text, dict.fromkeys(constants, Text("k")), {v: Text(v) for v in found.inputs})
    assert list(outputs) == (
        list(found.state) if found.operation == "ladder" else found.coordinates.names("3")
    )
    assert all(name in "".join(outputs.values()) for name in found.inputs)
