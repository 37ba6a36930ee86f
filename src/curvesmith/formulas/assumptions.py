"""What a formula takes from its curve: conditions on the parameters, and constants derived from them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from curvesmith.field import Field
from curvesmith.formulas.expressions import Assignment, Ring, Routine, Term, V, evaluate, run
from curvesmith.formulas.syntax import Relation


@dataclass(frozen=True)
class Assumptions:
    """`conditions` fix curve parameters, as a = -3; `derived` define new ones, as b3 = 3·b."""

    conditions: Routine = ()
    derived: Routine = ()

    @classmethod
    def read(
        cls, relations: Iterable[Relation], curve: Collection[str], declared: Iterable[str]
    ) -> "Assumptions":
        """Sorts `assume` lines, given the names of the curve's parameters and those of `parameter` lines."""
        known, unknown = set(curve), set(declared) - set(curve)
        conditions, derived = [], []
        for relation in relations:
            if relation.subject is not None and relation.subject in curve:
                conditions.append((relation.subject, relation.require(relation.right, curve)))
                continue
            name, value = _solve(relation, unknown - known)
            derived.append((name, relation.require(value, known)))
            known.add(name)
        return cls(tuple(conditions), tuple(derived))

    @property
    def names(self) -> tuple[str, ...]:
        """The derived parameters."""
        return tuple(name for name, _ in self.derived)

    def extend(self, ring: Ring[V], parameters: Mapping[str, V]) -> dict[str, V]:
        """The curve's parameters and the derived ones."""
        return run(self.derived, ring, parameters)

    def hold(self, field: Field, parameters: Mapping[str, int]) -> bool:
        """Whether the curve meets the conditions, and the derived parameters exist on it."""
        try:
            values = self.extend(field, {name: field.element(value) for name, value in parameters.items()})
            return all(values[name] == evaluate(value, field, values) for name, value in self.conditions)
        except ZeroDivisionError:
            return False


def _solve(relation: Relation, unknown: Collection[str]) -> Assignment:
    """Solves `u = value`, `u·factor = value` or `factor·u = value` for an unknown u."""
    match relation.left:
        case [Term("name", name)] if name in unknown:
            return name, relation.right
        case [Term("name", name), factor, Term("*")] if name in unknown:
            return name, (*relation.right, factor, Term("/"))
        case [factor, Term("name", name), Term("*")] if name in unknown:
            return name, (*relation.right, factor, Term("/"))
    raise relation.line.error(
        "this assumption neither fixes a curve parameter nor defines a declared one",
        "write it as `assume a = -3`, or as `parameter b3` and `assume b3 = 3*b`",
    )
