"""Area from Yosys, and a clock rate from nextpnr."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import curvesmith
from curvesmith.bundle import Bundle, open_bundle
from curvesmith.bundle.tops import Top, tops
from curvesmith.errors import InputError
from curvesmith.flows import asic, floorplan, routing
from curvesmith.flows.cache import cached, workspace
from curvesmith.flows.targets import ASIC, TARGETS, Target
from curvesmith.flows.tools import OPENSTA, YOSYS, lay_out


@dataclass(frozen=True)
class Synthesis:
    """The area of the bus top if there is one, or else of the bare core.

    `luts` counts logic and memory, and `dsps` whole blocks. From `device` to `speed`, the device's speed
    grade, the fields need a route. An iCE40 also has `logic_cells`, as nextpnr packs them,
    and `untimed_dsps`, the blocks that lack a register on either side, whose own delay nextpnr leaves out.

    An ASIC has no LUTs. Its `cell_area`, in the library's unit, and `gate_equivalents` leave out the
    memories, whose bits are given apart. It has `fmax_mhz`, before layout, if OpenSTA is found.
    """

    target: str
    luts: int
    memory_luts: int
    ffs: int
    dsps: int
    brams: float
    cells: dict[str, int]
    tools: list[str]
    device: str | None = None
    fmax_mhz: float | None = None
    critical_path: list[str] = field(default_factory=list)
    speed: int | None = None
    logic_cells: int | None = None
    untimed_dsps: int = 0
    cell_area: float | None = None
    gate_equivalents: int | None = None
    ram_bits: int | None = None
    rom_bits: int | None = None


def synthesise(
    bundle: Bundle | str | PathLike[str],
    target: str,
    *,
    route: bool = False,
    place: bool = False,
    device: str | None = None,
    frequency: float | None = None,
    seed: int = 1,
    liberty: str | PathLike[str] | None = None,
) -> Synthesis:
    """`device`, `frequency` (the router's goal, in MHz) and `seed` apply to a route. Results are cached.

    `place` stops a route after placement, so that the clock rate rests on estimated wires. `liberty` is the
    file of standard cells for the target `asic`.
    """
    route |= place
    bundle = open_bundle(bundle)
    if target not in (names := [*TARGETS, ASIC]):
        similar = curvesmith.nearest(target, names) or names
        raise InputError(f"there is no target '{target}'; try {', '.join(similar)}")
    if route and not (target in TARGETS and TARGETS[target].device):
        raise InputError(
            f"{target} cannot be routed here; route for ecp5 or ice40, or take the RTL to the vendor's tool"
        )
    if frequency is not None and not 0 < frequency < 10_000:
        raise InputError(f"the frequency is in MHz, and {frequency} is not one that an FPGA can have")
    if target == ASIC:
        return _standard_cells(bundle, asic.read_liberty(liberty))
    asic.check_use(target, liberty)

    family, top = TARGETS[target], tops(bundle.manifest)[-1]
    part = family.device(device) if family.device else None
    command = family.script("wrapper" if route else top.module, device)
    tools, options = [YOSYS.version], []
    if part and (route or part.logic_cell):
        tools.append(part.router.version)
    if part and route:
        options = ["--freq", str(frequency or part.frequency), "--seed", str(seed), *["--no-route"] * place]

    def measure(work: Path) -> dict[str, Any]:
        cells = _cells(bundle, top, command, work, route, has_netlist=len(tools) > 1)
        counts = _resources(family, cells)
        facts = {"target": target, "cells": cells, "tools": tools, **counts}
        if part and part.logic_cell:
            facts["logic_cells"] = routing.packed_cells(part, top.module, work)
            facts["untimed_dsps"] = routing.untimed_dsps(top.module, work)
        if part and route:
            netlist, luts = work / routing.NETLIST, int(counts["luts"])
            placing = floorplan.plan(netlist, top.module, luts, part.fabric) if part.fabric else ()
            facts |= {
                "device": part.name,
                "speed": part.speed,
                **routing.route(part, [*options, *placing], work),
            }
        return facts

    ingredients = [bundle.rtl, top.module, command, family.costs, tools]
    return _remembered(
        [
            *ingredients,
            *([part.options, options, routing.wrapper(top), floorplan.REVISION] if part and route else []),
        ],
        measure,
    )


def _standard_cells(bundle: Bundle, liberty: str) -> Synthesis:
    top, is_timed = tops(bundle.manifest)[-1].module, OPENSTA.is_found
    tools = [YOSYS.version, *([f"OpenSTA {OPENSTA.version}"] if is_timed else [])]

    def measure(work: Path) -> dict[str, Any]:
        asic.map_cells(bundle.rtl, top, liberty, work)
        facts = {"target": ASIC, "tools": tools, **dict.fromkeys(("luts", "memory_luts", "dsps", "brams"), 0)}
        return facts | asic.area(top, work) | (asic.timing(top, work) if is_timed else {})

    return _remembered([bundle.rtl, top, liberty, asic.SCRIPT, asic.TIMING, tools], measure)


def _remembered(ingredients: object, measure: Callable[[Path], dict[str, Any]]) -> Synthesis:
    with workspace() as work:

        def make() -> Path:
            (work / "result.json").write_text(json.dumps(asdict(Synthesis(**measure(work)))))
            return work / "result.json"

        return Synthesis(**json.loads(cached("synthesis", ingredients, work, make).read_text()))


def _cells(
    bundle: Bundle, outermost: Top, command: str, work: Path, route: bool, has_netlist: bool
) -> dict[str, int]:
    top = outermost.module
    script = [f"read_slang -j 1 {' '.join(lay_out(bundle.rtl, work))} --top {top}"]
    if route:  # the core stays a module of its own, so that the wrapper's cells are not counted
        (work / "wrapper.v").write_text(routing.wrapper(outermost))
        script += [f"setattr -mod -set keep_hierarchy 1 {top}", "read_verilog wrapper.v"]
    script += [command, *[f"write_json {routing.NETLIST}"] * has_netlist]
    script += ["tee -q -o stat.json stat -json"]
    YOSYS.run(["-q", "-l", "yosys.log", "-p", "; ".join(script)], work, log="yosys.log")
    return dict(json.loads((work / "stat.json").read_text())["modules"][f"\\{top}"]["num_cells_by_type"])


def _resources(target: Target, cells: dict[str, int]) -> dict[str, float]:
    counts = {
        resource: math.ceil(target.count(resource, cells)) for resource in ("memory_luts", "ffs", "dsps")
    }
    luts = int(target.count("logic_luts", cells)) + counts["memory_luts"]
    return {**counts, "luts": luts, "brams": target.count("brams", cells)}
