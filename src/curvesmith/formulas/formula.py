"""Additions and doublings."""

from collections.abc import Mapping, Sequence

from curvesmith.field import Field
from curvesmith.formulas.assumptions import Assumptions
from curvesmith.formulas.checker import Case, Checker
from curvesmith.formulas.expressions import Ring, Term, V, count_products, run
from curvesmith.formulas.syntax import Document
from curvesmith.formulas.systems import Coordinates

ARITIES = {"addition": 2, "doubling": 1}


class Formula:
    """A checked addition or doubling.

    Attributes:
        affine_inputs: the inputs, from 1, whose denominator must be 1.
        co_z: both inputs must have the same denominator. Case.OTHER is then among the exceptions.
        products: multiplications and squarings, counting those by curve constants but not by literals.
        exceptions: every input with a wrong output is in one of these classes.
        fails_to_zero: the exceptions on which all outputs are always zero.
        keeps_infinity: a zero denominator in the first input, whatever its other variables, gives one again.
    """

    def __init__(
        self, document: Document, system: Coordinates, operation: str, aliases: Sequence[str]
    ) -> None:
        """`aliases` are names of the system that bring assumptions, as jacobian-3 brings a = -3."""
        document.allow(
            "shape", "coordinates", "appliesto", "operation", "parameter", "assume", "unified", "except"
        )
        self.name, self.source, self.text = document.name, document.source, document.text
        self.coordinates, self.operation = system, operation
        self._aliases = aliases
        implied = [relation for alias in aliases for relation in system.aliases[alias]]
        arity = ARITIES[operation]
        denominators = {system.names(str(i))[system.denominator]: i for i in range(1, arity + 1)}
        self.affine_inputs: frozenset[int] = frozenset()
        self.co_z = False
        on_curve = list(implied)
        for relation in map(document.relation, document.all("assume")):
            if relation.subject not in denominators:
                on_curve.append(relation)
            elif relation.right == (Term("number", number=1),):
                self.affine_inputs |= {denominators[relation.subject]}
            elif relation.right in [
                (Term("name", name),) for name in denominators if name != relation.subject
            ]:
                self.co_z = True
            else:
                raise relation.line.error(
                    "an input cannot be held to this", f"write `assume {relation.subject} = 1`"
                )
        curve = system.shape.parameter_names
        self._assumptions = Assumptions.read(on_curve, curve, document.words("parameter"))
        constants = curve + self._assumptions.names
        inputs = [name for i in range(1, arity + 1) for name in system.names(str(i))]
        self._routine = document.routine(document.body, [*constants, *inputs], system.names("3"))
        self.products = count_products(self._routine, constants)

        checker = Checker(
            self.name, system, self._assumptions, arity, self.affine_inputs, self.co_z, self.apply
        )
        self.exceptions, self.fails_to_zero = checker.exceptions(_declared(document))
        if self.co_z:
            self.exceptions |= {Case.OTHER}
        self.keeps_infinity = checker.keeps_infinity()

    def __repr__(self) -> str:
        return f"<Formula {self.name}>"

    @property
    def standalone_text(self) -> str:
        """The text, with the lines that its folder or its caller supplied, so that it loads anywhere."""
        lines = self.text.splitlines()
        wanted = [f"coordinates {name}" for name in self._aliases or [self.coordinates.name]]
        return "\n".join([*lines, *(line for line in wanted if line not in lines), ""])

    def fits(self, field: Field, parameters: Mapping[str, int]) -> bool:
        """Whether the formula's assumptions hold on this curve."""
        return self._assumptions.hold(field, parameters)

    def apply(self, ring: Ring[V], parameters: Mapping[str, V], *points: Sequence[V]) -> tuple[V, ...]:
        """The sum of two points, or the double of one."""
        values = self._assumptions.extend(ring, parameters)
        for suffix, point in zip("12"[: ARITIES[self.operation]], points, strict=True):
            values |= self.coordinates.unpack(point, suffix)
        return self.coordinates.pack(run(self._routine, ring, values), "3")


def _declared(document: Document) -> frozenset[Case] | None:
    """The classes in the `except` lines, or None if there is no such line."""
    words = document.words("except", ["none", *(case.value for case in Case)])
    return frozenset(Case(word) for word in words if word != "none") if words else None
