"""Coordinate systems, read from the library's `.coordinates` files."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from curvesmith.errors import InputError
from curvesmith.formulas.expressions import Ring, V, run
from curvesmith.formulas.shapes import Cubic, Shape, shape_named
from curvesmith.formulas.syntax import Document, Relation, suggest

LIBRARY = Path(__file__).parent / "library"


class Coordinates:
    """A weighted projective system: multiplying each variable by λ^weight gives the same point.

    Attributes:
        denominator: the index of the variable that is 1 in a lifted point, and zero exactly at infinity.
        denominators: that index alone, if its weight is 1; else with another, whose weight is one more.
        has_infinity: False on Edwards shapes, where the neutral element is affine and no denominator is zero.
        usable: why the system cannot drive a core, or None if it can. If not, it may have only `lift`,
            and `neutral` if it has an infinity.
        aliases: each name of the system, with what that name assumes of the curve.
        relations, parameters: what every name assumes, and the square roots that this defines.
        complete: False if those assumptions rule out every complete curve.
    """

    def __init__(self, shape: Shape, name: str, text: str) -> None:
        document = Document(text, name, headings=("lift", "neutral", "negate", "affine"))
        document.allow(
            "alias", "variables", "weights", "denominator", "parameter", "assume", "incomplete", "unusable"
        )
        self.shape, self.name = shape, name
        self.variables = document.words("variables")
        self.weights = tuple(map(int, document.words("weights")))
        self.denominators = tuple(map(self.variables.index, document.words("denominator", self.variables)))
        self.denominator = self.denominators[0]
        self.has_infinity = issubclass(shape, Cubic)
        self.usable = next((line.argument for line in document.all("unusable")), shape.unusable)
        self.aliases: dict[str, list[Relation]] = {name: []}
        self.aliases.update(map(document.conditional, document.all("alias")))
        self.relations = list(map(document.relation, document.all("assume")))
        self.parameters = document.words("parameter")
        self.complete = not document.all("incomplete")
        curve, point, affine = shape.parameter_names + self.parameters, self.variables, ("x", "y")
        ends = {
            "lift": (affine, point),
            "neutral": ((), point),
            "negate": (point, point),
            "affine": (point, affine),
        }
        present = {section.heading.keyword for section in document.sections}
        self._routines = {
            heading: document.routine(document.section(heading), curve + inputs, outputs)
            for heading, (inputs, outputs) in ends.items()
            if self.usable is None or heading in present
        }
        self.has_affine = "affine" in self._routines

    def __repr__(self) -> str:
        return f"<Coordinates {self.name}>"

    def lift(self, ring: Ring[V], parameters: Mapping[str, V], x: V, y: V) -> tuple[V, ...]:
        """An affine point, with denominator 1."""
        return self.pack(self._run("lift", ring, {**parameters, "x": x, "y": y}))

    def neutral(self, ring: Ring[V], parameters: Mapping[str, V]) -> tuple[V, ...]:
        return self.pack(self._run("neutral", ring, parameters))

    def negate(self, ring: Ring[V], parameters: Mapping[str, V], point: Sequence[V]) -> tuple[V, ...]:
        return self.pack(self._run("negate", ring, {**parameters, **self.unpack(point)}))

    def affine(self, ring: Ring[V], parameters: Mapping[str, V], point: Sequence[V]) -> tuple[V, V]:
        """The point's x and y, by one inversion."""
        values = self._run("affine", ring, {**parameters, **self.unpack(point)})
        return values["x"], values["y"]

    def rescale(self, point: Sequence[V], factor: V) -> tuple[V, ...]:
        """Another form of the same point."""
        return tuple(value * factor**weight for value, weight in zip(point, self.weights, strict=True))

    def factor(self, point: Sequence[V]) -> V:
        """What rescales the lifted point to this form. The denominator must not be zero."""
        first, *second = (point[index] for index in self.denominators)
        return second[0] / first if second else first

    def names(self, suffix: str = "") -> list[str]:
        """The variables of one point of a formula, as X1, Y1, Z1."""
        return [variable + suffix for variable in self.variables]

    def pack(self, values: Mapping[str, V], suffix: str = "") -> tuple[V, ...]:
        return tuple(values[name] for name in self.names(suffix))

    def unpack(self, point: Sequence[V], suffix: str = "") -> dict[str, V]:
        return dict(zip(self.names(suffix), point, strict=True))

    def _run(self, heading: str, ring: Ring[V], inputs: Mapping[str, V]) -> dict[str, V]:
        if heading not in self._routines:
            raise InputError(f"{self.name} coordinates have no `{heading}`, as {self.usable}; choose others")
        return run(self._routines[heading], ring, inputs)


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
