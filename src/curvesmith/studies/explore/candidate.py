"""A design as texts with no path in them, so that any machine can build it and a digest can name it."""

from collections.abc import Mapping
from dataclasses import dataclass

import tomli_w

import curvesmith
from curvesmith.design import Core, Design, compile_design, load_design
from curvesmith.design.plugins import is_plugin, load_plugin
from curvesmith.flows.cache import digest, workspace
from curvesmith.methods import Job

#: The keys that decide the Program but not the Machine. Designs that differ only in them share many blocks.
_PROGRAM_KEYS = {"name", "method", "coordinates", "width", "formulas", "operations"}


@dataclass(frozen=True, slots=True)
class Candidate:
    """`text` is a design file, and `files` has the texts that it names, each under its own digest."""

    text: str
    files: Mapping[str, str]
    machine: int

    @property
    def name(self) -> str:
        return digest(self.text.encode())[:12]

    def compile(self) -> Core:
        with workspace() as folder:
            for name, text in {"design.toml": self.text, **self.files}.items():
                (folder / name).write_text(text, encoding="utf-8")
            return compile_design(load_design(folder))


def candidate(design: Design) -> Candidate:
    files: dict[str, str] = {}

    def packed(text: str, suffix: str) -> str:
        name = f"{digest(text.encode())[:12]}{suffix}"
        files[name] = text
        return name

    def packed_plugin(name: str) -> str:
        plugin = load_plugin(name)
        return f"{packed(plugin.text, '.py')}:{plugin.function}"

    keys = design.model_dump(exclude_defaults=True)
    curve = curvesmith.curve(design.curve)
    keys["curve"] = curve.name if curve.is_named else packed(curve.to_toml(), ".curve.toml")
    keys["method"] = packed_plugin(design.method) if is_plugin(design.method) else design.method
    if design.recoder.function:
        keys["recoder"]["function"] = packed_plugin(design.recoder.function)
    job = Job(curve, design.method, design.coordinates, design.width, keys.get("formulas", {}))
    for operation, formula in job.formulas.items():
        keys["formulas"][operation] = packed(formula.standalone_text, ".formula")
    machine = hash(design.model_dump_json(exclude=_PROGRAM_KEYS))
    return Candidate(tomli_w.dumps({"format": design.format} | keys), files, machine)
