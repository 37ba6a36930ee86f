"""What a formula takes from its curve: conditions on the parameters, and constants derived from them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from curvesmith.errors import InputError
from curvesmith.field import Element, Field
from curvesmith.formulas.expressions import Assignment, Ring, Routine, Term, V, evaluate
from curvesmith.formulas.shapes import Curve, Shape
from curvesmith.formulas.syntax import Relation


@dataclass(frozen=True)
class Assumptions:
    """`conditions` fix curve parameters, as a = -3; `derived` define new ones, as b3 = 3·b.

    For a name in `roots`, `derived` gives its square. The curve's group law must be `complete`, or not be.
    """

    shape: Shape
    conditions: Routine = ()
    derived: Routine = ()
    roots: frozenset[str] = frozenset()
    complete: bool = True

    @classmethod
    def read(
        cls, shape: Shape, relations: Iterable[Relation], declared: Iterable[str], complete: bool = True
    ) -> "Assumptions":
        """Sorts `assume` lines, given the names in `parameter` lines."""
        curve = shape.parameter_names
        known, unknown = set(curve), set(declared) - set(curve)
        conditions, derived, roots = [], [], set()
        for relation in relations:
            if relation.subject is not None and relation.subject in curve:
                conditions.append((relation.subject, relation.require(relation.right, curve)))
                continue
            name, value = _solve(relation, unknown - known)
            derived.append((name, relation.require(value, known)))
            known.add(name)
            if relation.left[-1].kind == "^":
                roots.add(name)
        return cls(shape, tuple(conditions), tuple(derived), frozenset(roots), complete)

    @property
    def names(self) -> tuple[str, ...]:
        """The curve's parameters and the derived ones."""
        return (*self.shape.parameter_names, *(name for name, _ in self.derived))

    def extend(self, ring: Ring[V], parameters: Mapping[str, V]) -> dict[str, V]:
        """The values of `names`. A ring takes no square roots, so those must be among the parameters."""
        values = dict(parameters)
        for name, expression in self.derived:
            if name not in self.roots:
                values[name] = evaluate(expression, ring, values)
            elif name not in values:
                raise InputError(f"the square root `{name}` has no value; take parameters from `constants`")
        return values

    def curve(self, field: Field, constants: Mapping[str, int]) -> Curve | None:
        """The curve, with the roots among its parameters; or None if it does not meet the assumptions."""
        if self.shape.binary != (field.characteristic == 2):
            return None
        parameters = {name: field.element(constants[name]) for name in self.shape.parameter_names}
        values = dict(parameters)
        try:
            if any(values[name] != evaluate(value, field, values) for name, value in self.conditions):
                return None
            for name, expression in self.derived:
                value: Element = evaluate(expression, field, values)
                if name in self.roots:
                    if (root := value.sqrt()) is None:
                        return None
                    value = parameters[name] = root
                values[name] = value
        except ZeroDivisionError:
            return None
        curve = self.shape(field, parameters)
        return curve if curve.is_complete() == self.complete else None


def _solve(relation: Relation, unknown: Collection[str]) -> Assignment:
    """Solves `u = value`, `u·factor = value` or `factor·u = value` for u, or `u^2 = value` for u²."""
    match relation.left:
        case [Term("name", name)] | [Term("name", name), Term("^", _, 2)] if name in unknown:
            return name, relation.right
        case [Term("name", name), factor, Term("*")] if name in unknown:
            return name, (*relation.right, factor, Term("/"))
        case [factor, Term("name", name), Term("*")] if name in unknown:
            return name, (*relation.right, factor, Term("/"))
    raise relation.line.error(
        "this assumption neither fixes a curve parameter nor defines a declared one",
        "write it as `assume a = -3`, or as `parameter b3` and `assume b3 = 3*b`",
    )
