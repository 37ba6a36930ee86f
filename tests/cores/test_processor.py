"""The processor alone, on microcode that is written by hand."""

import re
import subprocess
from copy import copy
from dataclasses import replace
from pathlib import Path

import pytest

from curvesmith.bundle import Bundle, build
from curvesmith.bundle.hardware import rtl_sources
from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.microword import Flow, Layout
from curvesmith.design.vectors import Vector
from curvesmith.flows import simulate
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome
from curvesmith.program.signature import Interface, Parameter, Signature, result_port
from rig import TOYS, lint, need, quick_core

pytestmark = pytest.mark.xdist_group("processor")

IO, X, Y = 1, 0, 1
EXIT = {"flow": {"kind": Flow.EXIT}}


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    keys = {"registers__lanes": 1, "registers__write_ports": 2, "registers__buffered": False}
    keys["multiplier__count"] = 3  # which leaves a code that names no unit
    return quick_core(tmp_path_factory.mktemp("toy"), TOYS["prime"].curve, name="t", bus="axi4-lite", **keys)


def cached(thing, **properties):
    changed = copy(thing)
    changed.__dict__.update(properties)
    return changed


def assembled(core, folder, words, interface=None):
    """The core's bundle, with this microcode, six registers and one frame of stack."""
    bundle, compilation = build(core, folder), core.compilation
    sizes = replace(
        compilation.microcode.layout.sizes, address=3, index=3, source=5, immediate=5 if interface else 4
    )
    layout = Layout(compilation.machine, replace(sizes, micro_address=(len(words) - 1).bit_length()))
    packed = [layout.word.pack(word) for word in words]
    microcode = replace(
        compilation.microcode,
        layout=layout,
        words=packed,
        blocks=["all"] * len(words),
        registers=6,
        call_depth=1,
    )
    manifest = bundle.manifest
    if interface:
        program = cached(compilation.program, interface=interface, inputs={"x", "y", *interface.operands})
        core, compilation = replace(core, program=program), replace(compilation, program=program)
        microcode = replace(microcode, inputs=20, constants=[])
        facts = {"signatures": interface.signatures, "operands": interface.operands}
        manifest = manifest.model_copy(update={"operations": list(interface.signatures), **facts})
    core = replace(core, compilation=cached(compilation, microcode=microcode))
    for part, text in rtl_sources(core, manifest).items():
        (folder / "rtl" / f"t_{part}.sv").write_text(text)
    return Bundle(folder, manifest)


def control(op, result, immediate, a=0, b=0):
    return [{"control": {"op": op, "result": result, "immediate": immediate, "a": a, "b": b}}, {}]


def load(core, source, address, index=0):
    port = core.compilation.machine.units[0].port
    return [
        {"issues": {0: {"unit": IO, "op": Opcode.LOAD, "source": source}}},
        {"writes": {port: {"unit": IO, "address": address, "index": index}}},
        {},
    ]


def output(a, b, pair=0):
    operands = {"a": {"address": a}, "b": {"address": b}}
    return [{"issues": {0: {"unit": IO, "op": Opcode.OUTPUT, "source": pair, **operands}}}]


def test_indices_add_and_steer_writes(core, tmp_path):
    need("iverilog")
    words = [*control(Opcode.ADD_INDEX, 1, 3), *control(Opcode.ADD_INDEX, 2, 4, 1, 1)]  # 3, and 10 mod 8
    words += [*load(core, X, 2, index=1), *load(core, Y, 1, index=2), *output(3, 5), EXIT]
    bundle = assembled(core, tmp_path, words)
    lint(tmp_path, "-f", "files.f")
    (run,) = simulate(bundle, [Vector(1, 7, 9)], simulator="icarus").runs
    assert run.outcome == Outcome(Status.OK, 9, 7)


def test_the_bus_reaches_every_slot_result_and_bank(core, tmp_path):
    """Operation 17 copies five slots to five results. Operation 1, with the same low bits, reports."""
    need("iverilog")
    slots = {"first": 0, "p": 3, "eighth": 7, "ninth": 8, "last": 15}
    inputs = tuple(Parameter(name, name, "integer", 5, slot=slot) for name, slot in slots.items())
    outputs = tuple(Parameter(f"r{index}", result_port(index), "integer", 5) for index in range(5))
    signatures = {
        "copy": Signature("copy", 17, "", inputs, outputs),
        "other": Signature("other", 1, "", (), ()),
    }
    words = [*control(Opcode.IS_OPERATION, 1, 1), *control(Opcode.REPORT, 0, Status.OUT_OF_RANGE, 1)]
    for register, slot in enumerate(slots.values()):
        words += load(core, 4 + slot, register)
    words += [*output(0, 1), *output(4, 0, pair=2), *output(2, 3, pair=1), EXIT]
    assembled(core, tmp_path, words, Interface(signatures, slots))
    lint(tmp_path, "-f", "files.f")

    def job(command):
        return f"w 10 {command:x} i r 14 r 400 r 500 r 600 r 700 r 1800 w 14 20 "

    script = "r c w 18 1 w 800 11 w b00 12 w f00 13 w 1000 14 w 1700 15 "
    script += job(0x211) + job(0x011) + job(0x111) + "w 10 20 i " + job(0x211)
    (tmp_path / "script.txt").write_text(script)
    bench = Path(__file__).with_name("bus_bench.sv")
    subprocess.run(
        ["iverilog", "-g2012", "-s", "bus_bench", "-f", "files.f", bench], cwd=tmp_path, check=True
    )
    printed = subprocess.run(["vvp", "-n", "a.out"], cwd=tmp_path, capture_output=True, text=True).stdout
    done = 0xA0
    assert [int(word, 16) for word in re.findall(r"read (\w+)", printed)] == [
        1 << 17 | 1 << 1,
        *(done, 0x11, 0x12, 0x13, 0x14, 0x15),
        *(done | Status.OUT_OF_RANGE, 0, 0, 0, 0, 0),
        *(done | Status.UNSUPPORTED, 0, 0, 0, 0, 0),
        *(done, 0, 0x12, 0, 0, 0),  # a zeroise leaves only the curve
    ]


def broken(core):
    on_port = {unit.port: number for number, unit in enumerate(core.compilation.machine.field_units, 1)}
    units = len(core.compilation.machine.field_units)
    return {
        "the call stack overflows": {"flow": {"kind": Flow.CALL, "target": 0}},
        "a return has no call": {"flow": {"kind": Flow.RETURN}},
        "a jump leaves the microcode": {"flow": {"kind": Flow.IF_CLEAR, "target": 3}},
        "two results go to one flag register": {"control": {"result": 1}, "comparison": {"result": 1}},
        "two results go to one register": {"writes": {port: {"unit": on_port[port]} for port in (0, 1)}},
        "a result goes to a register that does not exist": {
            "writes": {0: {"unit": on_port[0], "address": 6}}
        },
        "a write port takes a result that does not reach it": {"writes": {0: {"unit": on_port[1]}}},
        "an issue slot starts a unit that it does not feed": {"issues": {0: {"unit": units + 1}}},
        "an output goes to a port that does not exist": output(0, 0, pair=1)[0],
    }


@pytest.mark.parametrize(
    ("simulator", "cases"),
    [
        ("icarus", 2),
        *(
            pytest.param(*case, marks=pytest.mark.full)
            for case in [("icarus", 9), ("cxxrtl", 1), ("verilator", 1)]
        ),
    ],
)
def test_a_broken_contract_fails_the_simulation(core, tmp_path, simulator, cases):
    need({"cxxrtl": "c++", "icarus": "iverilog"}.get(simulator, simulator))
    for number, (message, word) in enumerate(list(broken(core).items())[:cases]):
        bundle = assembled(core, tmp_path / str(number), [word, {}, EXIT])
        first, second = simulate(bundle, [Vector(1, 0, 2)] * 2, simulator=simulator).runs
        assert re.fullmatch(rf"the assertion at rtl/t_\w+\.sv:\d+ failed: {message}", first.problem)
        assert second.problem == "not run, as an assertion had failed"
