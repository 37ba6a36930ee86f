"""Runs one RTL unit alone, under Icarus, at the timing that the compiler believes it has."""

import subprocess
from pathlib import Path

from curvesmith.bundle.rendering import module_sources, sv_type, sv_value
from curvesmith.compiler.machine import FIELD_OPCODES, Opcode
from curvesmith.compiler.units.module import Vector
from rig import lint, need

COMMON = ".rst_ni(rst_n), .modulus_i(unit_pkg::Modulus)"
OP = ".op_i(unit_pkg::op_e'(op))"
PORTS = {
    "multiplier": f"{COMMON}, .b_i(b)",
    "adder": f"{COMMON}, {OP}, .b_i(b), .verdict_o(verdict)",
    "inverter": COMMON,
    "squarer": f"{OP}, .b_i(b), .count_i(unit_pkg::SourceBits'(b))",
}
COMPARISONS = (Opcode.EQUAL, Opcode.IS_ZERO, Opcode.BELOW)


def check_unit(folder, field, module, jobs, **extra):
    """`jobs` has (opcode, a, b, expected); a comparison's expected value is 0 or 1."""
    need("iverilog")
    (timing,) = set(module.timings.values())
    modulus = Vector(getattr(field, "polynomial", field.size) % (1 << field.bits), field.bits)
    parameters = {"FieldBits": field.bits, "Modulus": modulus, **module.parameters, **extra}
    parameters |= {"Latency": timing.latency, "Interval": timing.interval}
    opcodes = ", ".join("Op" + opcode.name.title().replace("_", "") for opcode in FIELD_OPCODES)
    lines = [f"localparam {sv_type(value)} {name} = {sv_value(value)};" for name, value in parameters.items()]
    sources = {
        "pkg": "\n".join(
            ["package unit_pkg;", *lines, f"typedef enum logic [4:0] {{{opcodes}}} op_e;", "endpackage\n"]
        )
    }
    sources |= module_sources(module, "unit")
    for name, text in sources.items():
        (folder / f"unit_{name}.sv").write_text(text)

    instance = f"unit_{module.role} u_unit (.clk_i(clk), .start_i(start), .a_i(a), .result_o(result), "
    instance += f"{PORTS[module.role]});\n"
    if module.role == "adder":
        compares = " || ".join(f"due_op == {FIELD_OPCODES.index(opcode)}" for opcode in COMPARISONS)
        instance = f"logic verdict;\n{instance}assign observed = {compares} ? Bits'(verdict) : result;\n"
    else:
        instance += "assign observed = result;\n"
    (folder / "instance.svh").write_text(instance)
    (folder / "jobs.txt").write_text(
        "".join(f"{FIELD_OPCODES.index(op):x} {a:x} {b:x} {c:x}\n" for op, a, b, c in jobs)
    )

    files = [*(f"unit_{name}.sv" for name in sources), str(Path(__file__).parent / "unit_bench.sv")]
    lint(folder, "--timing", *files)
    subprocess.run(["iverilog", "-g2012", "-o", "bench.vvp", *files], cwd=folder, check=True)
    output = subprocess.run(["vvp", "-n", "bench.vvp"], cwd=folder, capture_output=True, text=True).stdout
    assert f"{len(jobs)} checked" in output, output
