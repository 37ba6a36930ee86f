"""What the arithmetic operations of a block mean."""

from collections.abc import Callable, Mapping
from functools import cache

from curvesmith.field import Field
from curvesmith.program.block import Op


@cache
def operations(field: Field) -> Mapping[Op, Callable[..., int]]:
    return {
        Op.ADD: field.add,
        Op.SUBTRACT: field.subtract,
        Op.NEGATE: lambda a: field.subtract(0, a),
        Op.HALVE: lambda a: field.multiply(a, field.invert(2)),
        Op.MULTIPLY: field.multiply,
        Op.INVERT: lambda a: a and field.invert(a),
        Op.IS_ZERO: lambda a: int(a == 0),
        Op.EQUAL: lambda a, b: int(a == b),
    }


def logic(truths: int, a: int = 0, b: int = 0) -> int:
    return truths >> (2 * b + a) & 1
