"""Estimates a core's area from its structure, for reports and to choose the designs worth synthesis."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.units.binary import KaratsubaMultiplier, NormalBasisMultiplier
from curvesmith.compiler.units.module import Module, words
from curvesmith.compiler.units.tiled import DspMultiplier
from curvesmith.compiler.word_serial.shape import Shape
from curvesmith.design.core import Core

#: A design whose estimate is over a limit by less than this factor may still fit.
MARGIN = 1.15

#: xc7 LUTs for each unit of a term of `_terms`: a least-squares fit to Yosys's results.
_WEIGHTS: Mapping[str, float] = {
    "core": 3.4,
    "microcode": 0.0068,
    "switch": 0.17,
    "carry_save": 2.3,
    "carry_save array": 4.0,
    "carry_save_bank": 1.2,
    "carry_save_bank array": 4.0,
    "word_serial": 2.1,
    "word": 1.2,
    "divstep": 13.0,
    "digit_serial": 3.9,
    "digit_serial array": 0.71,
    "xor": 1.3,
    "polynomial": 1.3,
    # These are judged from the RTL, and held against the presets' areas where there are any.
    "tiled": 4.0,
    "tiled array": 1.1,
    "lazy": 3.0,
    "systolic": 7.0,
    "karatsuba": 2.0,
    "karatsuba array": 0.9,
    "normal_basis": 3.0,
    "normal_basis array": 0.4,
    "rotator": 25.0,
    "tau": 20.0,
    "stream": 1.0,
}
#: The LUTs of a word-serial core's control, and those for each bit of its adders and multiplexers: a
#: fit to Yosys's results for the iCE40. A multiplier in logic takes the third for each product of two bits.
_WORD_SERIAL = 460, 0.64, 1.6
#: The bits of such ROMs, at most, and the LUTs for each. The weight is from one P-256 verifier.
_SMALL_ROM, _SMALL_ROM_WEIGHT = 16384, 0.047
#: For each target: its logic against xc7's, and the depth of its LUT memory with the LUTs for one bit.
_TARGETS: Mapping[str, tuple[float, int, float]] = {
    "xc5v": (1.0, 32, 4 / 6),
    "xc7": (1.0, 32, 4 / 6),
    "ecp5": (1.12, 16, 6 / 4),
    "cyclonev": (0.9, 32, 1.0),
    "ice40": (1.12, 256, 0.0),  # it has only block RAM
    "gowin": (1.12, 16, 6 / 4),
}
#: The unsigned multiplications that a target's DSP block can do: both widths, and how many at once.
_DSP_MODES: Mapping[str, list[tuple[int, int, int]]] = {
    "xc5v": [(24, 17, 1)],
    "xc7": [(24, 17, 1)],
    "ecp5": [(18, 18, 1)],
    "cyclonev": [(27, 27, 1), (18, 18, 2), (9, 9, 3)],
    "ice40": [(16, 16, 1)],
    "gowin": [(18, 18, 1), (9, 9, 2)],
}


@dataclass(frozen=True)
class Area:
    """An estimate for one target. `luts` counts logic and memory, and `dsps` whole blocks."""

    luts: int
    dsps: int


def estimated_areas(core: Core) -> dict[str, Area]:
    """For each target. The LUTs are rounded to two figures, which is more than they are good for."""
    return {
        target: Area(int(float(f"{estimated_luts(core, target):.2g}")), estimated_dsps(core, target))
        for target in _TARGETS
    }


def estimated_luts(core: Core, target: str) -> int:
    """A term with no weight of its own, as a new kind of unit has, counts one LUT for each unit."""
    scale, depth, bit_cost = _TARGETS[target]
    machine = core.compilation.machine
    if machine.serial:
        return _word_serial_luts(core, machine.serial, target)
    logic = sum(_WEIGHTS.get(term, 1.0) * amount for term, amount in _terms(core))
    # Each write port has a bank, with a copy for each read port.
    copies = (
        machine.ports
        * len(machine.operands)
        * machine.lanes
        * words(core.compilation.microcode.registers, depth)
    )
    return round(scale * logic + copies * core.domain.field_bits * bit_cost)


def _word_serial_luts(core: Core, shape: Shape, target: str) -> int:
    """Its memories are block RAM, but for small ROMs on a Xilinx device."""
    fixed, for_each_bit, for_each_product = _WORD_SERIAL
    luts = fixed + for_each_bit * (shape.word * (shape.tiles + 3) + 2 * shape.digit)
    luts += for_each_product * shape.word * shape.digit * shape.in_logic
    if target in ("xc5v", "xc7") and core.design.microcode.memory != "block":
        code = core.compilation.microcode
        rom = len(code.words) * code.layout.word.bits + len(code.constants) * shape.width
        luts += _SMALL_ROM_WEIGHT * min(rom, _SMALL_ROM)
    return round(_TARGETS[target][0] * luts)


def estimated_dsps(core: Core, target: str = "xc7") -> int:
    """Whole blocks."""
    if shape := core.compilation.machine.serial:
        blocks = _tile_blocks(shape.word // shape.columns, shape.digit // shape.rows, target)
        return 0 if shape.in_logic else ceil(shape.tiles * blocks)
    return sum(
        ceil(module.dsps * count * _tile_blocks(module.column, module.tile, target))
        for module, count in core.processor.groups
        if isinstance(module, DspMultiplier)
    )


def _tile_blocks(length: int, width: int, target: str) -> Fraction:
    """Those for one tile: the least over the target's modes."""
    return min(
        Fraction(words(length, long) * words(width, short), sharing)
        for long, short, sharing in _DSP_MODES[target]
    )


def _terms(core: Core) -> list[tuple[str, float]]:
    bits, machine, microcode = core.domain.field_bits, core.compilation.machine, core.compilation.microcode
    reads = 2 * machine.lanes * (machine.ports - 1 + machine.ports * machine.forwarding)
    terms: list[tuple[str, float]] = [
        ("core", bits),
        ("microcode", len(microcode.words) * microcode.layout.word.bits),
        ("switch", bits * (reads + len(machine.field_units))),
        (core.processor.digits.kind, bits * machine.jobs),
        ("stream", bits * core.design.stream.jobs),
    ]
    for module, count in core.processor.groups:
        kind = "tiled" if isinstance(module, DspMultiplier) else module.kind
        terms += [(kind, count * bits), ("word", count // module.ways * getattr(module, "word", 0))]
        if module.role == "multiplier":
            terms.append((f"{kind} array", count * _partial_products(module, bits)))
    return terms


def _partial_products(multiplier: Module, bits: int) -> float:
    """The one-bit products that it forms in a cycle."""
    if isinstance(multiplier, DspMultiplier):  # for these kinds, the bits of its adders
        return multiplier.adder_bits
    if isinstance(multiplier, KaratsubaMultiplier):
        leaves = 1
        while bits > multiplier.leaf:
            leaves, bits = 3 * leaves, words(bits, 2)
        return leaves * bits**2
    if isinstance(multiplier, NormalBasisMultiplier):
        return bits * multiplier.digit * multiplier.representation.type
    return float(bits * getattr(multiplier, "digit", bits / multiplier.timings[Opcode.MULTIPLY].interval))
