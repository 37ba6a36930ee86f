"""Reads a design from a preset or a file, and applies the changes that a caller asks for."""

import os
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import curvesmith
from curvesmith.design.model import Design
from curvesmith.design.toml_file import (
    FILE_KEYS,
    beside,
    explain,
    flattened,
    is_file,
    key_of,
    parse_toml,
    read_toml,
)
from curvesmith.errors import InputError
from curvesmith.methods import quickest_method
from curvesmith.methods.models import models

_PRESETS = Path(__file__).parent / "presets"


def presets() -> dict[str, str]:
    """Each preset's name, with the comment that opens its file."""
    return {
        file.stem: file.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        for file in sorted(_PRESETS.glob("*.toml"))
    }


def load_design(
    source: str | PathLike[str] | None = None, changes: Mapping[str, Any] | None = None
) -> Design:
    """A preset, a TOML file, or with neither the curve's constant-time default.

    `changes` maps dotted keys to values, as {"curve": "P-384", "multiplier.count": 2}.
    """
    changes = dict(changes or {})
    source = _default_preset(changes) if source is None else source
    is_preset = isinstance(source, str) and source in presets()
    path = _PRESETS / f"{source}.toml" if is_preset else _design_file(Path(source))
    keys = read_toml(path)
    if not keys:
        raise InputError(f"{source} sets no key; a design needs at least its curve")
    if not is_preset:
        for key, value in list(flattened(keys)):
            if FILE_KEYS.fullmatch(key):
                _change(keys, key, beside(path.parent, value, key))
    if changes and isinstance(keys.get("scheduler"), dict):
        keys["scheduler"].pop("stored", None)  # that schedule was for the design as it stood
    if changes.get("method", keys.get("method")) != keys.get("method"):
        keys.pop("width", None)
    for given, other in (("curve", "modulus"), ("modulus", "curve")):
        if given in changes:
            keys.pop(other, None)
    if "curve" in changes or "operations" in changes:
        keys.pop("only_on", None)
    for key, value in changes.items():
        _change(keys, key, value)

    try:
        design = Design.model_validate(keys)
    except ValidationError as error:
        key = key_of(first := error.errors()[0])
        changed = any(change.startswith(key) or key.startswith(change) for change in changes)
        place = ("" if changed else f"{source}: ") + (key and f"{key}: ")
        raise InputError(place + explain(first, Design)) from None
    # A protected core has so many registers that they go into block RAM, whose output is slow.
    if (
        design.protection
        and design.multiplier.is_on_dsps
        and "buffered" not in design.registers.model_fields_set
    ):
        design = design.model_copy(
            update={"registers": design.registers.model_copy(update={"buffered": True})}
        )
    name = design.name or _name(path.stem, "" if design.curves else design.curve)
    return with_method(design.model_copy(update={"name": name}))


def with_method(design: Design) -> Design:
    """With a method in place of "auto". Only the ladder serves every kind of design."""
    if design.method != "auto":
        return design
    is_special = design.protection or design.programmable or design.multiplier.kind == "word-serial"
    if design.curves or design.modulus or design.formulas.ladder or is_special:
        return design.model_copy(update={"method": "ladder"})
    return design.model_copy(update={"method": quickest_method(curvesmith.curve(design.curve), design.width)})


def parse_change(text: str) -> tuple[str, Any]:
    """Reads `key=value`. The value is TOML where it can be, and otherwise bare text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise InputError(f"'{text}' is not a change to a design; write key=value, as in multiplier.count=2")
    try:
        return key, parse_toml(f"value = {value}")["value"]
    except InputError:
        return key, value


def _default_preset(changes: Mapping[str, Any]) -> str:
    name = changes.get("curve", Design().curve)
    if not isinstance(name, str | PathLike):
        return "prime-logic"  # and the design's own check refuses the value
    curve = curvesmith.curve(name)
    if changes.get("method") in ("tnaf", "wtnaf") and curve.is_koblitz:
        return "koblitz-fast"
    if curve.polynomial:
        return "binary-edwards" if curve.form == "binary-edwards" else "binary-ladder"
    return "edwards-logic" if models(curve)[0].shape == "edwards" else "prime-logic"


def _design_file(path: Path) -> Path:
    if is_file(path / "design.toml"):
        return path / "design.toml"
    if not os.path.lexists(path):
        names = curvesmith.nearest(str(path), presets()) or list(presets())
        raise InputError(f"'{path}' is neither a design file nor a preset; try {', '.join(names)}")
    return path


def _change(keys: dict[str, Any], key: str, value: Any) -> None:
    *sections, last = key.split(".")
    for section in sections:
        keys = keys.setdefault(section, {})
        if not isinstance(keys, dict):
            raise InputError(f"cannot set {key}: `{section}` is a value, and has no keys of its own")
    if last == "digit":
        keys.pop("radix", None)
    keys[last] = str(value) if isinstance(value, PathLike) else value


def _name(stem: str, curve: str) -> str:
    words = re.findall(r"[a-z0-9]+", f"{stem} {Path(curve).stem.replace('-', '')}".lower())
    name = "_".join(words)[:60].rstrip("_")
    return name if name[:1].isalpha() else f"kp_{name}".rstrip("_")
