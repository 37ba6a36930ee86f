"""Reads a design from a preset or a file, and applies the changes that a caller asks for."""

import re
import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

import curvesmith
from curvesmith.design.model import Design
from curvesmith.errors import InputError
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
    try:
        keys = tomllib.loads(curvesmith.read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source}: this is not valid TOML: {error}") from None

    if not keys:
        raise InputError(f"{source} sets no key; a design needs at least its curve")
    if not is_preset:
        _anchor_paths(keys, path.parent)
    if changes and isinstance(keys.get("scheduler"), dict):
        keys["scheduler"].pop("stored", None)  # that schedule was for the design as it stood
    if changes.get("method", keys.get("method")) != keys.get("method"):
        keys.pop("width", None)
    for key, value in changes.items():
        _change(keys, key, value)

    try:
        design = Design.model_validate(keys)
    except ValidationError as error:
        raise InputError(_explain(error, str(source), changes)) from None
    return design if design.name else design.model_copy(update={"name": _name(path.stem, design.curve)})


def parse_change(text: str) -> tuple[str, Any]:
    """Reads `key=value`. The value is TOML where it can be, and otherwise bare text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise InputError(f"'{text}' is not a change to a design; write key=value, as in multiplier.count=2")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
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
    if (path / "design.toml").is_file():
        return path / "design.toml"
    if not path.exists():
        names = curvesmith.nearest(str(path), presets()) or list(presets())
        raise InputError(f"'{path}' is neither a design file nor a preset; try {', '.join(names)}")
    return path


def _anchor_paths(keys: dict[str, Any], folder: Path) -> None:
    """Files that a design names are found beside it."""
    sections = [
        (keys, ["curve", "method"]),
        (keys.get("recoder"), ["function"]),
        (keys.get("formulas"), None),
        (keys.get("scheduler"), ["stored"]),
    ]
    for section, names in sections:
        if not isinstance(section, dict):
            continue
        for name, value in section.items():
            if (names is None or name in names) and isinstance(value, str):
                file = re.sub(r"(?<=\.py):\w+$|(?<=\.json)#.*", "", value)
                if _is_file(folder / file):
                    section[name] = str((folder / file).absolute()) + value.removeprefix(file)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a name too long to be a file's
        return False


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
    name = "_".join(words)[:60]
    return name if name[:1].isalpha() else f"kp_{name}"


def _explain(error: ValidationError, source: str, changes: Mapping[str, Any]) -> str:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    changed = any(change.startswith(key) or key.startswith(change) for change in changes)
    place = f"{key}" if changed else f"{source}: {key}"
    if first["type"] == "extra_forbidden":
        known = _keys(Design)
        similar = curvesmith.nearest(key, known) or [each for each in known if each.endswith(f".{key}")]
        return f"{place}: a design has no such key; " + (
            f"did you mean {' or '.join(similar)}?" if similar else f"the keys are {', '.join(known)}"
        )
    if first["type"] == "value_error":
        return f"{place}: {first['ctx']['error']}"
    if first["type"] == "model_type":
        inside = [each for each in _keys(Design) if each.startswith(key)]
        return f"{place}: this is a section; set one of {', '.join(inside)}"
    limit = "; that is Curvesmith's limit" if first["type"] == "less_than_equal" else ""
    return f"{place}: {first['msg'].replace('Input should', 'it must')}, not {first['input']!r:.60}{limit}"


def _keys(model: type[BaseModel], prefix: str = "") -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        is_section = isinstance(field.default, BaseModel)
        keys += _keys(type(field.default), f"{name}.") if is_section else [prefix + name]
    return keys
