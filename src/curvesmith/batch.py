"""kP for each line of a text of any length, in flat memory."""

import io
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import BinaryIO

from curvesmith._engine import Curve, Point, parse_integer
from curvesmith.errors import InputError

MAX_LINE = 32_768
"""In characters. The longest scalar and the longest point fit, in decimal."""

_LINES_AT_A_TIME = 4096
_SEPARATOR = re.compile(r"\s*,\s*|\s+")


def read_lines(stream: BinaryIO) -> Generator[str, None, None]:
    """The lines of UTF-8 or UTF-16 text, as `decode_text` would give them, without holding the whole."""
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]  # it needs only readinto
    start = buffered.peek(2)[:2]
    encoding = "utf-8"
    if start == b"\xff\xfe" or start[1:] == b"\0":
        encoding = "utf-16-le"
    elif start == b"\xfe\xff" or start[:1] == b"\0":
        encoding = "utf-16-be"
    # A damaged character stays in its line, whose number the refusal can then give.
    text = io.TextIOWrapper(buffered, encoding, errors="replace")
    try:
        for line in iter(lambda: text.readline(MAX_LINE + 1), ""):
            yield line.lstrip("\ufeff")
    finally:
        text.detach().detach()


def mul_lines(curve: Curve, lines: Iterable[str], base: Point | None = None) -> Iterator[Point]:
    """kP in constant time for each line `k` or `k P`. Blank lines, and those that start with #, give nothing.

    Where a line has no point, P is `base` or the generator. An error names its line.
    """
    if base is None and curve.has_generator:
        base = curve.generator
    table = None if base is None else base.precompute()

    def operands() -> Iterator[tuple[int, Point | None]]:
        for number, line in enumerate(lines, 1):
            try:
                if found := _parse(curve, line, has_base=table is not None):
                    yield found
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None

    remaining = operands()
    while stretch := list(islice(remaining, _LINES_AT_A_TIME)):
        own = [(k, point) for k, point in stretch if point is not None]
        products = iter(curve.mul_batch([k for k, _ in own], [point for _, point in own]))
        for k, point in stretch:
            yield k * table if point is None and table is not None else next(products)


def _parse(curve: Curve, line: str, *, has_base: bool) -> tuple[int, Point | None] | None:
    if len(line) > MAX_LINE:
        raise InputError(f"the line is longer than the limit of {MAX_LINE} characters")
    if "\ufffd" in line or "\0" in line:
        raise InputError("this is not UTF-8 or UTF-16 text; save it as UTF-8")
    line = line.strip()
    if not line or line.startswith("#"):
        return None
    scalar, *point = _SEPARATOR.split(line, maxsplit=1)
    try:
        k = parse_integer(scalar)
    except InputError as error:
        raise InputError(f"the scalar: {error}") from None
    if not point and not has_base:
        raise InputError(f"the curve {curve.name} has no generator; put a point after the scalar")
    return k, curve.parse_point(point[0]) if point else None
