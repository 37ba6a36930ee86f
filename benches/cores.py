"""Simulates and routes the presets on an ECP5-85F, and prints the rows that the manual has.

python benches/cores.py [PRESET:CURVE ...]
"""

import sys
import tempfile

from curvesmith.bundle import build
from curvesmith.design import load_design
from curvesmith.design.vectors import random_vectors
from curvesmith.flows import simulate, synthesise

ROWS = [
    *(f"prime-fastest:{curve}" for curve in ("edwards25519", "secp256k1", "P-256", "brainpoolP256r1")),
    "prime-small:P-256",
    "prime-fast:P-256",
    "prime-fast:brainpoolP256r1",
    "prime-fast:P-384",
    "prime-fast:Curve25519",
    "prime-logic:P-256",
    "binary-ladder:K-163",
]


def row(preset: str, curve: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        bundle = build(load_design(preset, {"curve": curve}), folder)
        (run,) = simulate(bundle, random_vectors(bundle.curve, 1), simulator="verilator").runs
        if run.problem:
            sys.exit(f"{preset} on {curve}: {run.problem}")
        core = synthesise(bundle, "ecp5", route=True)
    assert core.fmax_mhz
    print(f"{preset} on {curve}:", *core.critical_path, sep="\n  ", file=sys.stderr)
    cells = [
        f"`{preset}`",
        curve,
        f"{run.cycles:,}",
        f"{core.fmax_mhz:.1f}",
        f"{run.cycles / core.fmax_mhz:,.1f}",
    ]
    return f"| {' | '.join(cells)} | {core.luts:,} | {core.ffs:,} | {core.dsps} | {core.brams:g} |"


if __name__ == "__main__":
    print("| Preset | Curve | Cycles | MHz | µs | Logic cells | Flip-flops | DSPs | Block RAMs |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for wanted in sys.argv[1:] or ROWS:
        print(row(*wanted.split(":")), flush=True)
