"""Turns a compiled core into the files of a bundle."""

import re
from collections.abc import Iterable
from dataclasses import astuple
from importlib.metadata import version
from itertools import accumulate
from os import PathLike
from pathlib import Path

import tomli_w

from curvesmith.bundle.folder import FORMAT, Bundle, DigitPort, Manifest, write_bundle
from curvesmith.bundle.packaging import bus_rtl, interface, packaging
from curvesmith.bundle.rendering import module_sources, render, rtl_source
from curvesmith.compiler.units.module import Module, Parameters, Vector
from curvesmith.compiler.units.processor import ROLES
from curvesmith.design import Core, Design, compile_design
from curvesmith.design.core import SAMPLES
from curvesmith.design.stored import fingerprint, schedule_text
from curvesmith.design.vectors import is_right, standard_vectors
from curvesmith.errors import CheckError
from curvesmith.program.block import DigitField, Op, Scalar, Status
from curvesmith.program.port import PortDigits
from curvesmith.program.ports import SLOT_COUNT, SLOTS, SOURCES

#: The processor's own modules, each after those that it uses.
_PROCESSOR = ("io", "registers", "lane", "datapath", "control", "sequencer", "controller", "core")
_OPTIONAL = {"operands": "operands", "pool": "protected", "guard": "protected"}


def build(design: Design | Core, folder: str | PathLike[str], *, force: bool = False) -> Bundle:
    """Compiles the design and writes its bundle. With `force`, edits to an earlier bundle there are lost."""
    core = design if isinstance(design, Core) else compile_design(design)
    manifest = _manifest(core)
    microcode = core.compilation.microcode
    reported = {
        node.attribute for block in core.program.blocks for node in block.nodes if node.op is Op.REPORT
    }
    values = interface(manifest, core.curve) | {
        "core": core,
        "machine": core.compilation.machine,
        "microcode": microcode,
        "layout": microcode.layout,
        "parameters": _parameters(core),
        "enumerations": [("Status", 3, Status), ("Digit", 4, DigitField), ("Recode", 2, Scalar)],
        "reported": sorted({Status.OK, *reported}),
        "samples": SAMPLES,
    }

    rtl = {table: render(f"{table}.sv", **values) for table in ("pkg", "microcode", "constants")}
    features = _features(core, manifest)
    for module in _modules(core):
        rtl |= module_sources(module, core.name, features)
    rtl |= {part: rtl_source(part, core.name) for part, feature in _OPTIONAL.items() if feature in features}
    rtl |= {part: rtl_source(part, core.name, features) for part in _PROCESSOR}
    rtl |= bus_rtl(manifest, core.curve)
    files = {f"rtl/{core.name}_{part}.sv": text for part, text in rtl.items()}
    paths = list(files)
    files["files.f"] = "".join(f"{path}\n" for path in paths)
    files |= packaging(manifest, core.curve, paths)
    testbench = rtl_source("tb", core.name, features)
    testbench = testbench.replace("CURVESMITH_PATIENCE", str(manifest.cycle_limit))
    files |= {f"tb/{core.name}_tb.sv": testbench, "tb/vectors.txt": _vectors(core, manifest)}
    if manifest.digit_port:
        files = {name: re.sub(r"\bk_i\b", manifest.scalar_port, text) for name, text in files.items()}
    files |= {name: render(name, **values) for name in ("microcode.txt", "README.md")}
    return write_bundle(Path(folder), manifest, files | _sources(core), force=force)


def _modules(core: Core) -> Iterable[Module]:
    return [*(module for module, _ in core.processor.groups), core.processor.digits]


def _features(core: Core, manifest: Manifest) -> set[str]:
    further = core.compilation.microcode.inputs > 2
    options = {
        "several operations": len(core.program.entries) > 1,
        "further sources": further,
        "operands": bool(manifest.operands),
        "no operand source": further and not manifest.operands,
        "no random source": further and not manifest.protected,
        "computed scalars": core.program.uses(Op.SET_SCALAR),
        "order arithmetic": core.program.uses(Op.ORDER_DIVIDE),
        "programmable": manifest.programmable,
        "protected": manifest.protected,
        "buffered": core.processor.buffered,
        f"{core.design.registers.memory} registers": True,
    }
    chosen = {feature for feature, wanted in options.items() if wanted}
    return chosen.union(*(module.features for module in _modules(core)))


def _manifest(core: Core) -> Manifest:
    source, port = core.program.digits, None
    if isinstance(source, PortDigits):
        bits = source.count * source.digit_bits
        port = DigitPort(
            function=core.portable.recoder.function or "", largest=source.largest, odd=source.odd, bits=bits
        )
    return Manifest(
        format=FORMAT,
        generator=f"Curvesmith {version('curvesmith')}",
        name=core.name,
        top=f"{core.name}_core",
        curve=core.curve.name,
        method=core.portable.method,
        field_bits=core.curve.field_bits,
        scalar_bits=core.curve.scalar_bits,
        constant_time=core.program.constant_time,
        operations=list(core.program.entries),
        digit_port=port,
        bus=core.design.bus,
        operands={name: slot for name, slot in SLOTS.items() if name in core.program.inputs},
        programmable=core.program.programmable,
        protected=core.program.protected,
        cycles=round(core.cycles.mean),
        operation_cycles={name: round(core.cycles_of(name).mean) for name in core.program.entries},
        # Even a scalar of all ones, with every sum exceptional, stays well within this.
        cycle_limit=min(
            4 * max(core.cycles_of(name).most for name in core.program.entries) + 1000, 2**31 - 1
        ),
    )


def _parameters(core: Core) -> Parameters:
    machine, microcode = core.compilation.machine, core.compilation.microcode
    layout, units = microcode.layout, machine.field_units

    bits = core.curve.field_bits
    modulus = Vector((core.curve.polynomial or core.curve.p) % (1 << bits), bits)
    firsts = accumulate(map(core.processor.count, ROLES), initial=2)  # the input-output unit is 1
    parameters: dict[str, int | Vector] = {
        "FieldBits": core.curve.field_bits,
        "RegisterBits": core.curve.field_bits + machine.headroom,
        "ScalarBits": core.curve.scalar_bits,
        **({"ModulusSource": SOURCES["p"]} if core.program.programmable else {"Modulus": modulus}),
        **_inputs(core),
        "Units": len(units),
        **{
            f"First{role.title().replace('_', '')}": first
            for role, first in zip(ROLES, firsts, strict=False)
            if role != "divider" or core.processor.count(role)
        },
        "UnitLane": Vector.of_bytes([unit.lane or 0 for unit in units]),
        "UnitPort": Vector.of_bytes([unit.port or 0 for unit in units]),
        "Lanes": machine.lanes,
        "Operands": len(machine.operands),
        "WritePorts": machine.ports,
        "Registers": microcode.registers,
        "Forwarding": machine.forwarding,
        "CallDepth": microcode.call_depth,
        "AddressBits": layout.sizes.address,
        "FlagAddressBits": layout.sizes.flag_address,
        "IndexBits": layout.sizes.index,
        # A power of two, so that choosing a flag register needs no multiplication.
        "FlagStride": 1 << (layout.sizes.index - 1).bit_length(),
        "SourceBits": layout.sizes.source,
        "UnitBits": layout.unit_bits,
        "MicroAddressBits": layout.sizes.micro_address,
        "RepeatBits": layout.sizes.repeats,
        "PauseBits": layout.sizes.pause,
        "IssueBits": layout.issue.bits,
        "WriteBits": layout.write.bits,
    }
    for module in _modules(core):
        parameters |= module.parameters
    return parameters


def _inputs(core: Core) -> Parameters:
    microcode, slots = core.compilation.microcode, SLOT_COUNT
    used = sum({1 << SOURCES[name] for name in core.compilation.program.inputs})
    parameters: dict[str, int | Vector] = {
        "Sources": microcode.inputs,
        "UsedSources": Vector(used, microcode.inputs),
    }
    if microcode.inputs > 2:
        parameters["Slots"] = slots
    if used >> SOURCES["u"]:
        parameters["UsedSlots"] = Vector(used >> SOURCES["u"], slots)
    return parameters | ({"WipeWait": microcode.wipe_wait} if microcode.wipe_wait else {})


def _vectors(core: Core, manifest: Manifest) -> str:
    """The model gives the cycles; and its results must be the engine's, or no bundle is written."""
    lines = []
    for vector in standard_vectors(core.curve, core.program.entries):
        run = core.run(vector)
        if not is_right(core.curve, vector, run.outcome):
            job = f"k = {vector.k:#x}, P = ({vector.x:#x}, {vector.y:#x})"
            raise CheckError(f"the compiled core disagrees with the engine for {job}")
        scalar = core.program.digits.packed(vector.k)
        lines.append(manifest.job_line(vector, core.curve, scalar, (*astuple(run.outcome), run.cycles)))
    return "".join(lines)


def _sources(core: Core) -> dict[str, str]:
    """The design, with every file that it needs beside it."""
    keys = core.portable.model_dump(exclude_none=True)
    keys["scheduler"]["stored"] = "schedule.json"
    return {
        **core.files,
        "design.toml": tomli_w.dumps({key: value for key, value in keys.items() if value != {}}),
        "schedule.json": schedule_text(
            fingerprint(core.design, core.curve, core.files), core.compilation.stored
        ),
    }
