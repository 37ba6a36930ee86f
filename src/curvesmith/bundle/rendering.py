"""Fills the templates, and gives the hand-written RTL a design's name."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from curvesmith.compiler.microword import Choice, Number, Record, Several
from curvesmith.compiler.units import Vector

_HERE = Path(__file__).parent


def rtl_source(path: str, name: str) -> str:
    return (_HERE / "rtl" / f"{path}.sv").read_text(encoding="utf-8").replace("curvesmith_", f"{name}_")


def render(template: str, **values: Any) -> str:
    text: str = _environment().get_template(f"{template}.j2").render(values)
    return text


def sv_type(value: object) -> str:
    match value:
        case bool():
            return "bit"
        case Vector() | Number():
            return f"logic [{value.bits - 1}:0]"
        case Choice():
            return f"{value.name}_e"
        case Record() | Several():
            return f"{value.name}_t"
    return "int"


def sv_value(value: int | Vector) -> str:
    if isinstance(value, Vector):
        return f"{value.bits}'h{value.value:0{-(-value.bits // 4)}x}"
    return f"1'b{value:d}" if isinstance(value, bool) else str(value)


def _plain(text: str) -> str:
    """A user's text, with nothing left that could end a comment or start markup."""
    return re.sub(r"[^\w .,:;=^+()/-]", "?", text)


@cache
def _environment() -> Any:
    import jinja2  # only a build needs it

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["vector"] = Vector
    environment.filters |= {
        "sv_type": sv_type,
        "sv_value": sv_value,
        "plain": _plain,
        "camel": lambda name: name.title().replace("_", ""),
    }
    environment.tests["choice"] = lambda shape: isinstance(shape, Choice)
    environment.tests["record"] = lambda shape: isinstance(shape, Record)
    return environment
