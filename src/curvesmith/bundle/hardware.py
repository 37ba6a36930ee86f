"""The RTL of a bundle: the hand-written modules, and the tables and lists that are generated for a core."""

from typing import get_args

from curvesmith.bundle.buses import bus_sources
from curvesmith.bundle.fetch import FetchTables, fetch_tables
from curvesmith.bundle.flag_file import flag_parameters
from curvesmith.bundle.folder import Manifest
from curvesmith.bundle.instances import unit_sources
from curvesmith.bundle.packets import Packets
from curvesmith.bundle.protection import blinder_parameters
from curvesmith.bundle.rendering import render, rtl_source
from curvesmith.bundle.tops import Top, tops
from curvesmith.bundle.word_serial import word_serial_sources
from curvesmith.compiler.jobs import untagged
from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.units.module import Parameters, Vector
from curvesmith.compiler.word_serial.encode import NarrowMicrocode
from curvesmith.design import Core
from curvesmith.design.model import Memory
from curvesmith.program.block import DigitField, Scalar, Status
from curvesmith.program.ports import DIRECT

#: The hand-written modules, each after those that it uses.
_PROCESSOR = (
    *(f"datapath/{part}" for part in ("ram", "registers", "word_register", "operands", "pool")),
    *(f"datapath/{part}" for part in ("results", "io", "flag_select", "issue_slot", "datapath")),
    *(f"control/{part}" for part in ("control", "sequencer", "guard", "timer", "controller")),
    *("datapath/secret_bits", "control/blinder", "control/protection"),
    "processor",
)
_STREAM = ("units/parts/word_select", "buses/stream_processor")

#: The logic for more is so deep, and its wires so long, that it sets the clock rate.
_MOST_CONSTANTS_IN_LOGIC = 32

#: What the processor gets in place of each port that a top may lack.
_RANDOM_PORTS = {"random_i": "'0", "random_valid_i": "1'b0", "random_ready_o": "unused_ready"}
_OPTIONAL_PORTS = {
    "op_i": "'0",
    "slots_i": "'0",
    "operand_write_i": "1'b0",
    "operand_address_i": "'0",
    "operand_data_i": "'0",
    "zeroise_i": "1'b0",
    **_RANDOM_PORTS,
}


def rtl_sources(core: Core, manifest: Manifest) -> dict[str, str]:
    """Every module and package in compile order, by its name less the design's."""
    microcode, name = core.compilation.microcode, core.name
    if isinstance(microcode, NarrowMicrocode):
        return word_serial_sources(core, manifest, microcode)
    fetch = fetch_tables(microcode)
    values = {
        "core": core,
        "microcode": microcode,
        "fetch": fetch,
        "layout": microcode.layout,
        "parameters": {**_ports(core, manifest), **_datapath(core), **_microword(core, fetch)},
        "enumerations": [("Status", 3, Status), ("Digit", 4, DigitField), ("Recode", 2, Scalar)],
        "memories": get_args(Memory),
        "constants_in_block": _has_constants_in_block(core),
    }
    tables = ["pkg", "microcode", "branch_targets", "constants", *["tables"] * core.processor.count("rom")]
    rtl = {table: render(f"{table}.sv", **values) for table in tables}
    rtl |= unit_sources(core.processor, core.compilation.machine, name, core.program.field.bits)
    rtl |= {path.rpartition("/")[2]: rtl_source(path, name) for path in _PROCESSOR}
    bare, outermost = tops(manifest)[0], tops(manifest)[-1]
    rtl["core"] = _top("core.sv", bare, manifest, _core_signals(bare, manifest))
    if manifest.stream_jobs:
        packets = Packets(manifest).parameters
        rtl["stream_pkg"] = render("stream_pkg.sv", name=name, parameters=packets)
        rtl |= {path.rpartition("/")[2]: rtl_source(path, name) for path in _STREAM}
        rtl["stream"] = _top("stream.sv", outermost, manifest, _with_ties(outermost, {}))
    if manifest.bus:
        rtl |= bus_sources(manifest, core.domain.curve)
    return rtl


def _has_constants_in_block(core: Core) -> bool:
    """A protected core's stay in logic, which stores no bit that a fault could flip."""
    is_many = len(core.compilation.microcode.constants) > _MOST_CONSTANTS_IN_LOGIC
    return is_many and core.design.microcode.memory == "block" and not core.processor.guarded


def _top(template: str, top: Top, manifest: Manifest, signals: dict[str, str]) -> str:
    values = {"name": manifest.name, "protected": manifest.protected, "manifest": manifest}
    return render(template, top=top, signals=signals, **values)


def _with_ties(top: Top, ties: dict[str, str]) -> dict[str, str]:
    own = {port.name: port.name for port in top.ports}
    return own | {port: tie for port, tie in ties.items() if port not in own}


def _core_signals(top: Top, manifest: Manifest) -> dict[str, str]:
    results = manifest.result_ports
    signals = {
        "k_i" if port == manifest.scalar_port else port: signal
        for port, signal in _with_ties(top, _OPTIONAL_PORTS).items()
        if port not in results
    }
    if (jobs := manifest.stream_jobs) > 1:
        signals |= {port: f"{{{jobs}{{{port}}}}}" for port in ("k_i", "x_i", "y_i")}
        signals["status_o"], results = "{unused_statuses, status_o}", [*results, "unused_results"]
    return signals | {"results_o": f"{{{', '.join(reversed(results))}}}"}


def _ports(core: Core, manifest: Manifest) -> Parameters:
    outside = core.program.interface
    inputs = len(DIRECT) + outside.slots
    read = (untagged(name)[1] for name in core.compilation.program.inputs)
    return {
        "FieldBits": core.program.field.bits,
        "ScalarBits": manifest.scalar_port_bits,
        "OperationBits": outside.operation_bits,
        "Results": outside.results,
        "Slots": outside.slots,
        "SlotBits": outside.slot_bits,
        "UsedSlots": Vector.of_bits(outside.operands.values(), outside.slots),
        "CurveSlots": Vector.of_bits(outside.curve_slots, outside.slots),
        "OrderSlot": outside.operands.get(next(iter(core.program.digits.operands), "n"), 0),
        "Inputs": inputs,
        "UsedInputs": Vector.of_bits((outside.sources[name] for name in read), inputs),
        "Jobs": core.processor.jobs,
        "Protected": core.processor.guarded,
        "BlinderBits": core.processor.digits.blinder_bits or 1,
        **blinder_parameters(core),
    }


def _datapath(core: Core) -> Parameters:
    compilation, bits = core.compilation, core.program.field.bits
    machine, microcode, units = compilation.machine, compilation.microcode, compilation.machine.field_units
    restarting = {name for name, module in core.processor.instances.items() if module.restarts}
    # A wipe starts every unit but the first, and must still write only zeros.
    modules = enumerate(core.processor.instances.values(), 1)
    clearing = [place for place, module in modules if module.clears and not machine.wipes]
    timings = [
        each for unit in machine.units if unit.name not in restarting for each in unit.timings.values()
    ]
    return {
        "RegisterBits": bits + machine.headroom,
        "Modulus": Vector(core.domain.modulus % (1 << bits), bits),
        "Units": len(units),
        "UnitIssueSlots": Vector.of_bytes([unit.lane or 0 for unit in units]),
        "UnitWritePorts": Vector.of_bytes([unit.port or 0 for unit in units]),
        "UnmaskedUnits": Vector.of_bits([0] * (not machine.wipes) + clearing, len(units)),
        "IssueSlots": machine.lanes,
        "Operands": len(machine.operands),
        "WritePorts": machine.ports,
        "Registers": microcode.registers,
        "Forwarding": machine.forwarding,
        "Buffered": machine.buffered,
        "ComputedScalars": compilation.uses(Opcode.SET_SCALAR),
        "WipeWait": microcode.wipe_wait,
        # A word that is decoded as the job is aborted still starts its units, two cycles later at most.
        "DrainCycles": max(max(timing.latency, timing.interval) for timing in timings) + 2,
    }


def _microword(core: Core, fetch: FetchTables) -> Parameters:
    microcode = core.compilation.microcode
    layout, sizes = microcode.layout, microcode.layout.sizes
    shapes = {shape.name: shape.bits for shape in layout.shapes}
    return {
        **flag_parameters(core.compilation),
        "Microwords": len(microcode.words),
        "CallDepth": microcode.call_depth,
        "AddressBits": sizes.address,
        "FlagAddressBits": sizes.flag_address,
        "IndexBits": sizes.index,
        # A power of two, so that choosing a flag register needs no multiplication.
        "FlagStride": 1 << (sizes.index - 1).bit_length(),
        "SourceBits": sizes.source,
        "ImmediateBits": sizes.immediate,
        "JobBits": sizes.job,
        "UnitBits": layout.unit_bits,
        "MicroAddressBits": sizes.micro_address,
        "RepeatBits": sizes.repeats,
        "PauseBits": sizes.pause,
        **{f"{name.title()}Bits": shapes[name] for name in ("op", "operand", "issue", "write")},
        "MicrowordBits": layout.word.bits,
        "FirstWord": fetch.rom[0],
        "FirstFlow": fetch.first_flow,
    }
