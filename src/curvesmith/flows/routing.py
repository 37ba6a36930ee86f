"""Packs, places and routes the netlist in a working folder, with nextpnr."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from curvesmith.bundle.tops import CLOCK, RESET, Top
from curvesmith.errors import ToolError
from curvesmith.flows.devices import Device

NETLIST = "netlist.json"
_LOG, _REPORT = "nextpnr.log", "report.json"
_RESOURCES = {
    "ICESTORM_LC": "logic cells",
    "ICESTORM_RAM": "block RAMs",
    "ICESTORM_SPRAM": "single-port RAMs",
    "ICESTORM_DSP": "DSP blocks",
    "TRELLIS_COMB": "LUTs",
    "TRELLIS_FF": "flip-flops",
    "DP16KD": "block RAMs",
    "MULT18X18D": "DSP blocks",
}


def packed_cells(device: Device, module: str, work: Path) -> int:
    """The logic cells of that module alone, whether or not they fit."""
    _run(device, ["--top", module, "--pack-only"], work)
    return _use(work)[str(device.logic_cell)][0]


def untimed_dsps(module: str, work: Path) -> int:
    """nextpnr times every pin of an iCE40's DSP block as a register's, whether or not it has one."""

    def is_registered(settings: dict[str, str]) -> bool:
        value = {name: int(text, 2) for name, text in settings.items()}
        # An output selects the accumulator's register with 1, and the product with 3.
        registered = (1, 3) if value["PIPELINE_16x16_MULT_REG2"] else (1,)
        outputs = (value[f"{half}OUTPUT_SELECT"] in registered for half in ("TOP", "BOT"))
        return all((value["A_REG"], value["B_REG"], *outputs))

    cells = json.loads((work / NETLIST).read_text("utf-8"))["modules"][module]["cells"].values()
    return sum(cell["type"] == "SB_MAC16" and not is_registered(cell["parameters"]) for cell in cells)


def route(device: Device, options: Sequence[str], work: Path) -> dict[str, Any]:
    """The clock rate and the critical path."""
    try:
        _run(device, [*options, "--timing-allow-fail", "--report", _REPORT], work)
    except ToolError:
        lacking = [
            f"{used:,} {name} of {there:,}"
            for name, (used, there) in device_use(work).items()
            if used > there
        ]
        if not lacking:
            raise
        raise ToolError(
            f"the design does not fit the {device.title}: it needs {' and '.join(lacking)}; "
            "choose a larger device or a smaller design"
        ) from None
    # The report is empty without a route, but the log has the estimate, and ends with the routed rate.
    # A block with no register has a constant for its clock, which nextpnr lists too.
    log = (work / _LOG).read_text("utf-8")
    rates = re.findall(r"Max frequency for clock +'(?!\$PACKER).*: ([\d.]+) MHz", log)
    if not rates:
        raise ToolError("nextpnr found no clock in the core")
    paths = json.loads((work / _REPORT).read_text("utf-8"))["critical_paths"]
    clocked = (path for path in paths if path["from"] == path["to"] and "$PACKER" not in path["to"])
    steps: list[Any] = next((path["path"] for path in clocked), [])
    return {
        "fmax_mhz": float(rates[-1]),
        "critical_path": [
            f"{step['delay']:.2f} ns {step['type']} {step.get('net', '')}".strip() for step in steps
        ],
    }


def device_use(work: Path) -> dict[str, tuple[int, int]]:
    """For each resource, how many the last run used and how many the device has."""
    return {_RESOURCES[cell]: counts for cell, counts in _use(work).items() if cell in _RESOURCES}


def _use(work: Path) -> dict[str, tuple[int, int]]:
    log = (work / _LOG).read_text("utf-8") if (work / _LOG).exists() else ""
    rows = re.findall(r"^Info:\s+(\w+): +(\d+)/ *(\d+) ", log, re.MULTILINE)
    return {cell: (int(used), int(there)) for cell, used, there in rows}


def _run(device: Device, options: Sequence[str], work: Path) -> None:
    device.router.run([*device.options, "--json", NETLIST, *options, "-q", "-l", _LOG], work, log=_LOG)


def wrapper(top: Top) -> str:
    """Brings the ports to a few pins, through shift registers that keep every bit in use."""
    widths = {"inputs": 0, "outputs": 0}
    connections = [f".{CLOCK}(clk)", f".{RESET}(rst_n)"]
    for name, is_input, bits in top.ports:
        if name not in (CLOCK, RESET):
            side = "inputs" if is_input else "outputs"
            connections.append(f".{name}({side}[{widths[side]} +: {bits}])")
            widths[side] += bits
    return f"""\
module wrapper(input clk, input rst_n, input shift, input in, output out);
  reg [{widths["inputs"] - 1}:0] inputs;
  wire [{widths["outputs"] - 1}:0] outputs;
  reg [{widths["outputs"] - 1}:0] signature;
  reg shift_q;
  assign out = signature[{widths["outputs"] - 1}];
  always @(posedge clk) begin
    shift_q <= shift;
    if (shift_q) inputs <= {{inputs, in}};
    signature <= (signature << 1) ^ outputs;
  end
  {top.module} core({", ".join(connections)});
endmodule
"""
