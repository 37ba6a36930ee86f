"""Coordinate systems, read from the library's `.coordinates` files."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from curvesmith.errors import InputError
from curvesmith.formulas.expressions import Ring, V, run
from curvesmith.formulas.shapes import Shape, shape_named
from curvesmith.formulas.syntax import Document, Relation, suggest

LIBRARY = Path(__file__).parent / "library"


class Coordinates:
    """A weighted projective system: multiplying each variable by λ^weight gives the same point.

    `denominator` is the index of the variable that is zero exactly at infinity. It has weight 1.
    `aliases` gives each name of the system, with what that name assumes of the curve.
    """

    def __init__(self, shape: Shape, name: str, text: str) -> None:
        document = Document(text, name, headings=("lift", "neutral", "negate", "affine"))
        document.allow("alias", "variables", "weights", "denominator")
        self.shape, self.name = shape, name
        self.variables = document.words("variables")
        self.weights = tuple(map(int, document.words("weights")))
        self.denominator = self.variables.index(document.words("denominator", self.variables)[0])
        self.aliases: dict[str, list[Relation]] = {name: []}
        self.aliases.update(map(document.conditional, document.all("alias")))
        curve, point, affine = shape.parameter_names, self.variables, ("x", "y")
        self._lift = document.routine(document.section("lift"), curve + affine, point)
        self._neutral = document.routine(document.section("neutral"), curve, point)
        self._negate = document.routine(document.section("negate"), curve + point, point)
        self._affine = document.routine(document.section("affine"), curve + point, affine)

    def __repr__(self) -> str:
        return f"<Coordinates {self.name}>"

    def lift(self, ring: Ring[V], parameters: Mapping[str, V], x: V, y: V) -> tuple[V, ...]:
        """An affine point, with denominator 1."""
        return self.pack(run(self._lift, ring, {**parameters, "x": x, "y": y}))

    def neutral(self, ring: Ring[V], parameters: Mapping[str, V]) -> tuple[V, ...]:
        return self.pack(run(self._neutral, ring, parameters))

    def negate(self, ring: Ring[V], parameters: Mapping[str, V], point: Sequence[V]) -> tuple[V, ...]:
        return self.pack(run(self._negate, ring, {**parameters, **self.unpack(point)}))

    def affine(self, ring: Ring[V], parameters: Mapping[str, V], point: Sequence[V]) -> tuple[V, V]:
        """The point's x and y, by one inversion."""
        values = run(self._affine, ring, {**parameters, **self.unpack(point)})
        return values["x"], values["y"]

    def rescale(self, point: Sequence[V], factor: V) -> tuple[V, ...]:
        """Another form of the same point."""
        return tuple(value * factor**weight for value, weight in zip(point, self.weights, strict=True))

    def names(self, suffix: str = "") -> list[str]:
        """The variables of one point of a formula, as X1, Y1, Z1."""
        return [variable + suffix for variable in self.variables]

    def pack(self, values: Mapping[str, V], suffix: str = "") -> tuple[V, ...]:
        return tuple(values[name] for name in self.names(suffix))

    def unpack(self, point: Sequence[V], suffix: str = "") -> dict[str, V]:
        return dict(zip(self.names(suffix), point, strict=True))


@cache
def systems(shape: Shape) -> dict[str, Coordinates]:
    """The shape's coordinate systems, under each of their names."""
    files = sorted((LIBRARY / shape.shape).glob("*.coordinates"))
    found = [Coordinates(shape, file.stem, file.read_text(encoding="utf-8")) for file in files]
    return {alias: system for system in found for alias in system.aliases}


def coordinates(shape: str, name: str) -> Coordinates:
    """A coordinate system, by its name here or in the Explicit-Formulas Database."""
    known = systems(shape_named(shape))
    if name not in known:
        raise InputError(f"{shape} curves have no coordinates `{name}`; {suggest(name, known)}")
    return known[name]
