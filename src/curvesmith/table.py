"""Tables of scalars and points, as people type them and spreadsheets save them, read a line at a time."""

import csv
import io
import re
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import BinaryIO

from curvesmith._engine import nearest, parse_integer
from curvesmith.errors import InputError

MAX_LINE = 32_768
"""In characters. The longest scalar and the longest point fit, in decimal."""

_UNNAMED = ("k", "x", "y", "result_x", "result_y")
_COLUMNS = (*_UNNAMED, "point", "u", "key", "digest", "r", "s")
_REMARK = re.compile(r"|#|id|no\.?|count|index|case|test|name|(note|comment|remark)s?|unnamed:_\d+")
_NUMERIC = re.compile(r"[-(]?(0x)?[\da-f][\da-fx\s:,_)]*", re.IGNORECASE)
_SYNONYMS = {"scalar": "k", "nonce": "k", "px": "x", "py": "y", "qx": "result_x", "qy": "result_y"}
_TITLE_LINES = 10
# A spreadsheet's error, as #N/A or #REF!, is a bad cell and not a comment.
_COMMENT = re.compile(r'"?#(?!N/A|[A-Z/0]+[!?]|#+"?(?:[,;\t]|$))')
_ROUNDED = re.compile(r"-?\d([.,]\d+)?[eE]\+\d+")
# What keeps a spreadsheet from rounding a long number: ="123" or '123.
_AS_TEXT = re.compile(r"""="(.*)"|'(.*)""")

_Lines = Iterator[tuple[int, str]]


@dataclass(slots=True)
class Row:
    """The cells that are not empty, by column."""

    line: int
    cells: Mapping[str, str]

    def number(self, column: str) -> int:
        if column not in self.cells:
            raise InputError(f"line {self.line}: the row has no {column}")
        text = self.cells[column]
        try:
            return parse_integer(text)
        except InputError as error:
            rounded = "a spreadsheet has rounded this number; format the column as text, and enter it again"
            cause = rounded if _ROUNDED.fullmatch(text) else error
            raise InputError(f"line {self.line}, column {column}: {cause}") from None

    def coordinates(self) -> tuple[int, int] | None:
        if "x" not in self.cells and "y" not in self.cells:
            return None
        if "point" in self.cells:
            raise InputError(f"line {self.line}: give the point, or x and y, but not both")
        return self.number("x"), self.number("y")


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
        if not stream.closed:  # it is the caller's, and the wrappers would close it
            text.detach().detach()


def read_rows(lines: Iterable[str]) -> Iterator[Row]:
    """Under a header, columns have any order. Without one, a row is `k`, `k POINT`, or k, x, y and so on."""
    numbered = _numbered(lines)
    opening = list(islice(numbered, _TITLE_LINES))
    titles = next((index for index, (_, line) in enumerate(opening) if _header(line)), 0)
    opening[:titles] = [(number, line) for number, line in opening[:titles] if re.match(r'"?-?\d', line)]
    remaining = chain(opening, numbered)
    columns: list[str] = []
    delimiter = ""
    for number, line in remaining:
        if not line.strip(' \t,;|"') or _COMMENT.match(line.lstrip()):
            continue
        try:
            if not line[0].isdigit() and (header := _header(line)):
                columns, delimiter = _checked(header), _delimiter(line)
            elif columns:
                yield Row(number, _named(columns, _split(line, delimiter, remaining)))
            else:
                yield Row(number, _unnamed(line, remaining))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None


def _numbered(lines: Iterable[str]) -> _Lines:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise InputError(f"line {number}: the line is longer than the limit of {MAX_LINE} characters")
        if "\ufffd" in line or "\0" in line:
            raise InputError(f"line {number}: this is not UTF-8 or UTF-16 text; save it as UTF-8")
        if line := line.rstrip():
            yield number, line


def _delimiter(line: str) -> str:
    """A space stands for any run of them."""
    unquoted = re.sub(r'"[^"]*"', "", line) if '"' in line else line
    return next((mark for mark in ";\t|," if mark in unquoted), " ")


def _split(line: str, delimiter: str, following: Iterable[tuple[int, str]] = ()) -> list[str]:
    """A quoted cell may run on into the following lines."""
    if '"' not in line and "'" not in line:
        return line.split() if delimiter == " " else [cell.strip() for cell in line.split(delimiter)]
    texts = chain([line.strip(" ") + "\n"], (text + "\n" for _, text in following))
    try:
        cells = next(csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError("a quoted cell does not end at a quote; check the quotes") from None
    return [
        (found[1] or found[2] or "") if (found := _AS_TEXT.fullmatch(cell)) else cell
        for cell in map(str.strip, cells)
    ]


def _header(line: str) -> list[str] | None:
    delimiter = _delimiter(line)
    try:
        names = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in _split(line, delimiter)]
    except InputError:
        return None
    names = [_SYNONYMS.get(name, name) for name in names]
    known = [name for name in names if name in _COLUMNS]
    # Words with spaces between them may be a title or a comment that only mentions a column.
    is_prose = delimiter == " " and not all(
        name in (*_COLUMNS, "d") or _REMARK.fullmatch(name) for name in names
    )
    if not known or is_prose or (names[0].startswith("#") and names[0] != "#"):
        return None
    return ["k" if name == "d" else name for name in names]  # alone, d would be a hex number


def _checked(names: list[str]) -> list[str]:
    for index, name in enumerate(names):
        if name in _COLUMNS and name in names[:index]:
            raise InputError(f"two columns are called {name}; keep one")
    return names


def _named(columns: list[str], cells: list[str]) -> dict[str, str]:
    """Words in an unknown column are passed over. Numbers there might be meant as a point or a result."""
    if any(cells[len(columns) :]):
        raise InputError("the row has more cells than the header; write numbers with no commas")
    for name, cell in zip(columns, cells, strict=False):
        if name not in _COLUMNS and not _REMARK.fullmatch(name) and _NUMERIC.fullmatch(cell):
            similar = ", ".join(nearest(name, _COLUMNS) or _COLUMNS)
            raise InputError(f"there is no column '{name:.40}'; try {similar}, or call it a note")
    return {name: cell for name, cell in zip(columns, cells, strict=False) if cell}


def _unnamed(line: str, following: _Lines) -> dict[str, str]:
    line = line.lstrip()
    delimiter = _delimiter(line)
    cells = _split(line, delimiter, following)
    while cells and not cells[-1]:
        cells.pop()
    if re.fullmatch(r"-?\d+,00", line) or _ROUNDED.fullmatch(line):
        cells = [line]  # a decimal comma, and not a point
    elif '"' not in line and (
        len(cells) > len(_UNNAMED) if delimiter == " " else len(cells) == 2 and " " in cells[0]
    ):
        cells = line.split(maxsplit=1)
    if len(cells) > len(_UNNAMED):
        raise InputError(f"{len(cells)} columns need a header; the names are {', '.join(_COLUMNS)}")
    if len(cells) == 2:
        return {"k": cells[0], "point": cells[1]}
    return {name: cell.strip("()") for name, cell in zip(_UNNAMED, cells, strict=False) if cell}
