"""Reads files of test vectors: NIST's CAVP files, and tables of k, x, y and the expected x, y."""

import csv
import re
from collections.abc import Iterator, Mapping
from os import PathLike

import curvesmith
from curvesmith import Curve
from curvesmith.design.vectors import Vector
from curvesmith.errors import InputError

_COLUMNS = ("k", "x", "y", "result_x", "result_y")
_REMARKS = ("", "id", "count", "name", "note", "comment")
# A spreadsheet's error, as #N/A or #REF!, is a bad cell and not a comment.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")
_SYNONYMS = {"scalar": "k", "d": "k", "px": "x", "py": "y", "qx": "result_x", "qy": "result_y"}


def read_vectors(path: str | PathLike[str], curve: Curve) -> list[Vector]:
    lines = [
        (f"{path}, line {number}", line.strip())
        for number, line in enumerate(curvesmith.read_text(path).splitlines(), 1)
    ]
    lines = [(place, line) for place, line in lines if line and not _COMMENT.match(line)]
    is_cavp = any(re.fullmatch(r"\[.*\]", line) for _, line in lines)
    vectors = list(_cavp(lines, curve) if is_cavp else _table(lines, curve))
    if not vectors:
        raise InputError(f"{path} has no vectors for {curve.name}")
    return vectors


def _number(place: str, text: str, *, is_hex: bool = False) -> int:
    try:
        return curvesmith.parse_integer(text, hex=is_hex)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _generator(curve: Curve) -> tuple[int, int]:
    return curve.generator.x or 0, curve.generator.y or 0


def _cavp(lines: list[tuple[str, str]], curve: Curve) -> Iterator[Vector]:
    """Key pairs, shared secrets and public-key checks, from the sections for this curve."""
    names = {curve.name, *curve.aliases}
    wanted = False
    record: dict[str, int] = {}
    for place, line in lines:
        key, equals, value = (part.strip() for part in line.partition("="))
        if line.startswith("["):
            heading = line[1:].partition(",")[0].rstrip("]")
            # Other bracketed lines describe the method of generation, within a curve's section.
            wanted = heading in names if " " not in heading else wanted
            record = {}
        elif not equals:
            raise InputError(f"{place}: expected `name = value` or `[curve]`")
        elif wanted and key == "Result":
            # A coordinate that is too long for the port cannot be put to the core at all.
            if {"Qx", "Qy"} <= record.keys() and max(record["Qx"], record["Qy"]) < 1 << curve.field_bits:
                yield Vector(1, record["Qx"], record["Qy"])
            record = {}
        elif wanted and key in ("QCAVSx", "QCAVSy", "dIUT", "QIUTx", "QIUTy", "ZIUT", "d", "Qx", "Qy"):
            record[key] = _number(place, value, is_hex=True)
            if key == "ZIUT" or (key == "Qy" and "d" in record):
                yield from _cavp_record(place, record, curve)
                record = {}


def _cavp_record(place: str, record: Mapping[str, int], curve: Curve) -> list[Vector]:
    try:
        if "ZIUT" not in record:
            return [Vector(record["d"], *_generator(curve), (record["Qx"], record["Qy"]))]
        d = record["dIUT"]
        # The shared secret is that of cofactor Diffie-Hellman.
        secret = d * (curve.cofactor or 1) % (curve.order or 1)
        return [
            Vector(d, *_generator(curve), (record["QIUTx"], record["QIUTy"])),
            Vector(secret, record["QCAVSx"], record["QCAVSy"], (record["ZIUT"], None)),
        ]
    except KeyError as missing:
        raise InputError(f"{place}: the record that ends here has no {missing.args[0]}") from None


def _table(lines: list[tuple[str, str]], curve: Curve) -> Iterator[Vector]:
    """A header may name the columns in any order. Without x and y, the point is the generator."""
    delimiter = next((mark for mark in ";\t," if any(mark in line for _, line in lines)), " ")
    columns: list[str] | None = None
    for place, line in lines:
        cells = [
            cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        ]
        if not any(cells):
            continue
        names = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in cells]
        names = [_SYNONYMS.get(name, name) for name in names]
        if "k" in names:
            if unknown := [name for name in names if name not in _COLUMNS + _REMARKS]:
                known = ", ".join(_COLUMNS + _REMARKS[1:])
                raise InputError(f"{place}: there is no column '{unknown[0]}'; the names are {known}")
            columns = names
            continue
        if columns is None and len(cells) > len(_COLUMNS):
            raise InputError(
                f"{place}: {len(cells)} columns need a header; the names are {', '.join(_COLUMNS)}"
            )
        row = {
            name: _number(f"{place}, column {name}", cell)
            for name, cell in zip(columns or _COLUMNS, cells, strict=False)
            if name in _COLUMNS and cell
        }
        if "k" not in row or ("x" in row) != ("y" in row):
            raise InputError(f"{place}: a row needs k, and either both of x and y or neither")
        x, y = (row["x"], row["y"]) if "x" in row else _generator(curve)
        yield Vector(row["k"], x, y, (row.get("result_x"), row.get("result_y")))
