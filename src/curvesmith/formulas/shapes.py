"""Shapes of curve, each with the affine group law that formulas are judged by."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from curvesmith.errors import InputError
from curvesmith.field import Element, PrimeField
from curvesmith.formulas.syntax import suggest

Point = tuple[Element, Element] | None  # None is the point at infinity.


def show(point: tuple[Element, ...] | None) -> str:
    return "infinity" if point is None else f"({', '.join(map(str, point))})"


@dataclass(frozen=True, eq=False)
class Curve(ABC):
    """A curve in affine coordinates. Each subclass is a shape, named as its folder in the library."""

    shape: ClassVar[str]
    parameter_names: ClassVar[tuple[str, ...]]
    neutral: ClassVar[Point] = None

    field: PrimeField
    parameters: Mapping[str, Element]

    @abstractmethod
    def is_singular(self) -> bool: ...

    @abstractmethod
    def points_at(self, x: Element) -> list[Point]: ...

    @abstractmethod
    def negate(self, point: Point) -> Point: ...

    @abstractmethod
    def add(self, first: Point, second: Point) -> Point: ...

    def multiply(self, scalar: int, point: Point) -> Point:
        result = self.neutral
        for bit in f"{scalar:b}":
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, point)
        return result

    @cached_property
    def points(self) -> list[Point]:
        """The whole group, for toy curves only."""
        return [None, *(point for x in range(self.field.p) for point in self.points_at(self.field(x)))]

    @property
    def constants(self) -> dict[str, int]:
        return {name: int(value) for name, value in self.parameters.items()}

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self.parameters.items())
        return f"the curve with {values} over {self.field}"


class Weierstrass(Curve):
    """y² = x³ + a·x + b over GF(p), p > 3."""

    shape = "weierstrass"
    parameter_names = ("a", "b")

    def is_singular(self) -> bool:
        return not self.field(4) * self.parameters["a"] ** 3 + self.field(27) * self.parameters["b"] ** 2

    def points_at(self, x: Element) -> list[Point]:
        y = (x**3 + self.parameters["a"] * x + self.parameters["b"]).sqrt()
        if y is None:
            return []
        return [(x, y), (x, -y)] if y else [(x, y)]

    def negate(self, point: Point) -> Point:
        return None if point is None else (point[0], -point[1])

    def add(self, first: Point, second: Point) -> Point:
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 != x2:
            slope = (y2 - y1) / (x2 - x1)
        elif y1 + y2:
            slope = (self.field(3) * x1 * x1 + self.parameters["a"]) / (y1 + y2)
        else:
            return None
        x3 = slope * slope - x1 - x2
        return x3, slope * (x1 - x3) - y1


Shape = type[Curve]
SHAPES: dict[str, Shape] = {Weierstrass.shape: Weierstrass}


def shape_named(name: str) -> Shape:
    if name not in SHAPES:
        raise InputError(f"there are no formulas for curves of shape `{name}`; {suggest(name, SHAPES)}")
    return SHAPES[name]
