"""A table of multiples of P, in registers, that a digit indexes."""

from curvesmith.errors import InputError
from curvesmith.methods.job import Group, Point
from curvesmith.program.block import DigitField, Variable, table
from curvesmith.program.builder import Builder

#: A wider window would need more registers than the rest of the core has logic.
WIDEST = 7


def checked_width(method: str, width: int | None, default: int) -> int:
    if width is not None and not 2 <= width <= WIDEST:
        raise InputError(f"method '{method}' on a core takes a width from 2 to {WIDEST}, not {width}")
    return width or default


class Multiples:
    def __init__(self, group: Group, size: int) -> None:
        self._columns = [table(f"table.{variable}", size) for variable in group.system.variables]

    def entry(self, index: int) -> tuple[Variable, ...]:
        return tuple(column[index] for column in self._columns)

    def of_digit(self, block: Builder) -> Point:
        """The entry for the current digit's magnitude."""
        index = block.digit(DigitField.INDEX)
        return tuple(block.lookup(column, index) for column in self._columns)
