"""Arguments that several commands share. The engine reads the numbers and points in them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import curvesmith
from curvesmith import Curve, Point
from curvesmith.errors import InputError

CURVE_HELP = "A curve's name, or a file: TOML, std-curves JSON or OpenSSL parameters."
METHOD_HELP = (
    "The default, window and ladder take constant time. "
    "binary, naf, wnaf, tnaf and their kin are variable-time, and leak the scalar."
)
SCALAR_HELP = "Decimal, or hex with 0x. @FILE reads it from a file, and - from standard input."

PointOption = Annotated[
    str | None,
    typer.Option(
        "--point",
        "-P",
        help="x,y; SEC 1 hex; or a file with one of those or a public key. [default: the generator]",
    ),
]


def secret_text(text: str) -> str:
    """A secret need not appear on the command line."""
    if text == "-":
        return curvesmith.decode_text(sys.stdin.buffer.read())
    return curvesmith.read_text(text[1:]) if text.startswith("@") else text


def read_scalar(text: str) -> int:
    try:
        return curvesmith.parse_integer(secret_text(text))
    except InputError as error:
        raise InputError(f"the scalar: {error}") from None


def point_data(text: str) -> str | bytes:
    """The text, or the contents of the file that it names."""
    path = Path(text.removeprefix("@"))
    try:
        return path.read_bytes()
    except OSError as error:
        if text.startswith("@") or path.suffix.lower() in (".pem", ".der", ".pub", ".txt"):
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        return text


def read_point(curve: Curve, text: str | None) -> Point:
    return curve.generator if text is None else curve.parse_point(point_data(text))
