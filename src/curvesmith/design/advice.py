"""Warnings about a design's hardware keys: those that have no effect, and those that will lower its clock."""

from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any

from curvesmith.compiler.units.prime import CarrySaveMultiplier
from curvesmith.compiler.units.processor import Processor
from curvesmith.compiler.units.tiled import DspMultiplier, TiledMultiplier
from curvesmith.design.core import Core
from curvesmith.design.hardware import processor
from curvesmith.design.loading import load_design, presets
from curvesmith.design.model import Design
from curvesmith.design.toml_file import flattened
from curvesmith.errors import InputError

#: The tables that choose the units and their wiring.
_HARDWARE = {"multiplier", "adder", "inverter", "order", "squarer", "registers", "recoder", "stream"}
#: These act outside the Processor.
_ELSEWHERE = ("registers.memory", "recoder.function", "recoder.largest", "recoder.odd", "stream.jobs")

#: Past these, the path is longer than any that a preset has.
_LONGEST_CHAIN, _MOST_ADDER_ROWS, _WIDEST_UNPIPELINED = 160, 8, 64
#: The sides of a DSP block's multiplier, at most.
_WIDEST_TILE, _LONGEST_TILE = 18, 27


def advice(
    core: Core, source: str | PathLike[str] | None = None, changes: Mapping[str, Any] | None = None
) -> list[str]:
    """For the keys that the user chose: the `changes` to the design `source`, and those of a file."""
    is_file = source is not None and source not in presets()
    choice = {key: value for key, value in (changes or {}).items() if key.partition(".")[0] not in _HARDWARE}
    usual = _keys(Design() if is_file else load_design(source, choice))
    found: list[str] = []
    for key, value in _keys(core.design).items():
        if value != usual[key]:
            reasons = _needless(core, key, usual[key]) or _slow(core, key)
            found += [f"{key} = {_spelt(value)} {reasons}"] * bool(reasons)
    return found


def _keys(design: Design) -> dict[str, Any]:
    return dict(flattened(design.model_dump(include=_HARDWARE)))


def _spelt(value: object) -> str:
    return str(value).lower()


def _with(design: Design, key: str, value: object) -> Design:
    table, name = key.split(".")
    return design.model_copy(update={table: getattr(design, table).model_copy(update={name: value})})


def _built(made: Processor) -> object:
    """All that reaches the RTL or the schedule."""
    machine = made.machine()
    modules = [*made.groups, (made.digits, 1)]
    units = [(each.kind, count, each.parameters, each.networks, each.timings) for each, count in modules]
    return units, machine.lanes, machine.ports, machine.forwarding, machine.buffered, machine.headroom


def _tiled(made: Processor) -> Iterator[TiledMultiplier]:
    return (module for module, _ in made.groups if isinstance(module, TiledMultiplier))


def _needless(core: Core, key: str, usual: object) -> str | None:
    design, tiled = core.design, next(_tiled(core.processor), None)
    if key == "stream.timeout":
        return None if design.stream.jobs > 1 else "has no effect unless stream.jobs is 2 or more"
    if key == "registers.memory" and core.compilation.machine.serial:
        return "has no effect: synthesis chooses the memories of a word-serial core"
    if key in _ELSEWHERE:
        return None
    if tiled and not tiled.folding and key != "multiplier.reduction":  # as several curves need
        design = _with(design, "multiplier.reduction", "montgomery")
    try:
        made, other = (processor(each, core.program) for each in (design, _with(design, key, usual)))
    except InputError:
        return None
    is_same = _built(made) == _built(other)
    if tiled and key == "multiplier.dsps" and (is_same or 2 * tiled.dsps <= design.multiplier.dsps):
        wider = next(_tiled(processor(_with(design, "multiplier.rows", 64), core.program)))
        remedy = f"; raise multiplier.rows to {wider.rows} to use {wider.dsps}" * (wider.dsps > tiled.dsps)
        effect = "has no effect" if is_same else "is more than can be used"
        return f"{effect}: each multiplier takes {tiled.dsps} DSP blocks{remedy}"
    return f"has no effect: the core is the same with {_spelt(usual)}" if is_same else None


def _slow(core: Core, key: str) -> str | None:
    design, bits = core.design, core.program.field.bits
    table, name = key.split(".")
    value, tiled = getattr(getattr(design, table), name), next(_tiled(core.processor), None)
    kinds = {module.kind for module, _ in core.processor.groups}
    has_adder_rows = any(isinstance(module, CarrySaveMultiplier) for module, _ in core.processor.groups)
    tiles = [module.tile for module, _ in core.processor.groups if isinstance(module, DspMultiplier)]
    if name == "word" and (chain := min(value, bits)) > _LONGEST_CHAIN:
        cause = f"it allows carry chains of {chain} bits, and the presets' have at most 136"
    elif key in ("multiplier.rows", "multiplier.dsps") and tiled and tiled.digit > _LONGEST_CHAIN:
        cause = f"the multiplier's accumulator has carry chains of {tiled.digit} bits; lower multiplier.rows"
    elif name == "digit" and has_adder_rows and (rows := min(value, bits)) > _MOST_ADDER_ROWS:
        cause = (
            f'a cycle passes through {rows} rows of adders; use multiplier.kind = "tiled" for fewer cycles'
        )
    elif key == "multiplier.tile" and max(tiles, default=0) > _WIDEST_TILE:
        cause = f"a DSP block multiplies {_WIDEST_TILE} bits, so a tile needs a sum of several"
    elif key == "multiplier.long_tile" and tiled and tiled.column > _LONGEST_TILE:
        cause = f"no DSP block multiplies more than {_LONGEST_TILE} bits, so a tile needs a sum of several"
    elif key == "multiplier.stages" and "karatsuba" in kinds and value == 1 and bits > _WIDEST_UNPIPELINED:
        cause = "a whole multiplication and its reduction then take one cycle"
    elif key == "registers.memory" and value == "block" and not design.registers.buffered:
        cause = (
            "a block RAM's output is slow, and goes straight into the units; set registers.buffered = true"
        )
    else:
        return None
    return f"will lower the clock rate: {cause}"
