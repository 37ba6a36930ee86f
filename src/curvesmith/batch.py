"""kP for each row of a table of any length, in flat memory."""

from collections.abc import Iterable, Iterator
from itertools import islice

from curvesmith._engine import Curve, Point
from curvesmith.errors import InputError
from curvesmith.table import Row, read_rows

_ROWS_AT_A_TIME = 4096


def mul_lines(curve: Curve, lines: Iterable[str], base: Point | None = None) -> Iterator[Point]:
    """kP in constant time for each line `k` or `k P`, or each row under a header.

    Where a row has no point, P is `base` or the generator. An error names its line.
    """
    if base is None and curve.has_generator:
        base = curve.generator
    table = None if base is None else base.precompute()
    operands = ((row.number("k"), _point(curve, row, has_base=table is not None)) for row in read_rows(lines))
    while stretch := list(islice(operands, _ROWS_AT_A_TIME)):
        own = [(k, point) for k, point in stretch if point is not None]
        products = iter(curve.mul_batch([k for k, _ in own], [point for _, point in own]))
        for k, point in stretch:
            yield k * table if point is None and table is not None else next(products)


def _point(curve: Curve, row: Row, *, has_base: bool) -> Point | None:
    coordinates = row.coordinates()
    try:
        if coordinates:
            return curve.point(*coordinates)
        if "point" in row.cells:
            return curve.parse_point(row.cells["point"])
        if not has_base:
            raise InputError(f"the curve {curve.name} has no generator; put a point after the scalar")
    except InputError as error:
        raise InputError(f"line {row.line}: {error}") from None
    return None
