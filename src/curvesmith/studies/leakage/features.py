"""What an attacker who knows the design can predict from the values that the microcode moves."""

from collections.abc import Iterator, Sequence
from functools import cache

from curvesmith.compiler.model import Transfer
from curvesmith.compiler.units.tiled import TiledMultiplier
from curvesmith.design import Core

#: For each unit's operands or result, the two values that it last moved.
Last = dict[tuple[int, bool], tuple[int, int]]

_WIDTH = 4  # features of a transfer, and of each step of a tile array


class Features:
    """Hamming weights and distances: those of each transfer, and those in each step of a tile array."""

    def __init__(self, core: Core) -> None:
        modules = (core.processor.instances.get(unit.name) for unit in core.compilation.machine.units)
        self._arrays = {unit: each for unit, each in enumerate(modules) if isinstance(each, TiledMultiplier)}
        #: No feature comes more cycles than this after its transfer.
        self.longest = max((each.steps * each.passes for each in self._arrays.values()), default=0)

    def layout(self, transfers: Sequence[Transfer]) -> Iterator[tuple[int, int, int]]:
        """For each of the `values`: its transfer's cycle, its delay, and a number for its kind."""
        for cycle, unit, is_result, _, _ in transfers:
            yield from ((cycle, 0, (3 * unit + is_result) * _WIDTH + at) for at in range(_WIDTH))
            if not is_result and (array := self._arrays.get(unit)):
                for step in range(array.steps):
                    delay = step * array.passes
                    yield from ((cycle, delay, (3 * unit + 2) * _WIDTH + at) for at in range(_WIDTH))

    def values(self, transfers: Sequence[Transfer], last: Last) -> list[int]:
        """Brings `last` up to date."""
        found: list[int] = []
        for _, unit, is_result, first, second in transfers:
            before, other = last.get((unit, is_result), (0, 0))
            last[unit, is_result] = first, second
            further = first ^ second if is_result else second ^ other
            found += first.bit_count(), second.bit_count(), (first ^ before).bit_count(), further.bit_count()
            if not is_result and (array := self._arrays.get(unit)):
                found += _steps(array, first, second)
        return found


def _steps(array: TiledMultiplier, a: int, b: int) -> list[int]:
    """The toggles of the shifting operand, the lowest row's products, their sum and the accumulator."""
    digit, size = array.digit, array.steps * array.digit
    columns = _columns_apart(b, array.column, size)
    tile_mask, digit_mask = (1 << array.tile) - 1, (1 << digit) - 1
    found: list[int] = []
    products = row = total = 0
    for _ in range(array.steps):
        rest, new_products, new_row = a >> digit, (a & tile_mask) * columns, (a & digit_mask) * b
        new_total = (total >> digit) + new_row
        found += (
            (a ^ rest).bit_count(),
            (products ^ new_products).bit_count(),
            (row ^ new_row).bit_count(),
            (total ^ new_total).bit_count(),
        )
        a, products, row, total = rest, new_products, new_row, new_total
    return found


def _columns_apart(b: int, column: int, size: int) -> int:
    """The even columns, and far above them the odd ones, so that their products do not overlap."""
    even = b & _even_columns(column, size)
    return even | (b ^ even) << size + 2 * column


@cache
def _even_columns(column: int, size: int) -> int:
    return sum((1 << column) - 1 << low for low in range(0, size, 2 * column))
