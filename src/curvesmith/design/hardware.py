"""Chooses the units that a design asks for, for its Program's field."""

from curvesmith.compiler.normal_basis import has_gaussian_basis
from curvesmith.compiler.units.binary import (
    DigitSerialMultiplier,
    KaratsubaMultiplier,
    MultiSquarer,
    NormalBasisMultiplier,
    Rotator,
    XorAdder,
)
from curvesmith.compiler.units.comba import CombaMontgomery, CombaSpecialForm, SystolicInverter
from curvesmith.compiler.units.digits import digit_unit
from curvesmith.compiler.units.folding import plan_folding
from curvesmith.compiler.units.integer import BitSelector
from curvesmith.compiler.units.module import Module, Multiplier, words
from curvesmith.compiler.units.prime import (
    CarrySaveBank,
    CarrySaveMultiplier,
    DivstepInverter,
    WordSerialAdder,
)
from curvesmith.compiler.units.processor import Processor
from curvesmith.compiler.units.rom import TableRom
from curvesmith.compiler.units.tiled import DspMultiplier, LazyAdder, SequentialMontgomery, TiledMultiplier
from curvesmith.design.model import Design, MultiplierDesign
from curvesmith.design.moduli import Groups, modulus_units
from curvesmith.design.word_serial import word_serial_processor
from curvesmith.errors import InputError
from curvesmith.field import BinaryField, PrimeField
from curvesmith.program.block import ROM_READS, Op
from curvesmith.program.structure import Program
from curvesmith.program.tau import TauDigits
from curvesmith.program.types import Modulus

# A fold with more bits of adders than the first gets carry chains no longer than the second. With chains
# of 128 bits, nextpnr finds no route for P-384's.
_LARGE_FOLD, _SHORT_CHAIN = 2000, 68

_NO_SPECIAL_FORM = (
    "this prime is not a power of two less a few other powers of two, so shifts and adds cannot "
    'reduce by it; set multiplier.reduction = "auto"'
)


def processor(design: Design, program: Program, *, halving: bool = True) -> Processor:
    """Without `halving`, the prime adders are built with no shifter to the right."""
    if design.multiplier.kind == "word-serial":
        return word_serial_processor(design, program)
    field, registers = program.field, design.registers
    if isinstance(field, BinaryField):
        if isinstance(program.digits, TauDigits) and not has_gaussian_basis(field.bits):
            raise InputError(
                f"method '{design.method}' needs a Gaussian normal basis, and GF(2^{field.bits}) has none, "
                f"since 8 divides {field.bits}; use preset binary-ladder, with method 'ladder' or 'wnaf'"
            )
        if isinstance(program.digits, TauDigits) and design.multiplier.kind != "normal-basis":
            raise InputError(
                f"method '{design.method}' squares many times in one cycle, which needs a normal basis; "
                'use preset koblitz-fast, or set multiplier.kind = "normal-basis"'
            )
        groups = _binary_units(design, program, field)
    else:
        groups = _prime_units(design, program, halving)
    # Fermat's inversion reads the bits of its exponent if the modulus is loaded.
    inverts = design.inversion == "fermat" and any(modulus.port for modulus in _inverted(program))
    groups += [(BitSelector(field.bits, program.protected), 1)] * (program.uses(Op.TEST_BIT) or inverts)
    groups += [(TableRom(field.bits), 1)] * any(map(program.uses, ROM_READS))
    digits = digit_unit(program.digits, design.recoder.steps)
    headroom = design.multiplier.headroom if design.multiplier.is_on_dsps else 0
    wiring = registers.lanes, registers.write_ports, registers.forwarding
    jobs = interleaved_jobs(design, program)
    return Processor(groups, digits, *wiring, headroom, registers.buffered, program.protected, jobs)


def interleaved_jobs(design: Design, program: Program) -> int:
    """How many the processor runs at once. Refuses a design that cannot have its stream top."""
    if not design.stream.jobs:
        return 1
    conflicts = {
        "a bus": design.bus,
        "protection": design.protection,
        "a programmable curve or modulus": design.programmable,
        "digits from a port": design.recoder.function,
    }
    if wanted := [name for name, is_set in conflicts.items() if is_set]:
        raise InputError(
            f"a core with a stream top cannot have {wanted[0]}; leave it out, or set stream.jobs = 0"
        )
    for signature in program.interface.signatures.values():
        if design.stream.jobs > 1 and not signature.fixed_time:
            raise InputError(
                f"interleaved jobs run in step, and the time of '{signature.name}' depends on its inputs; "
                "choose a method and operations with a fixed time, or set stream.jobs = 1"
            )
    return design.stream.jobs


def _prime_units(design: Design, program: Program, halving: bool) -> Groups:
    wanted, field = design.multiplier, PrimeField(program.field.size)
    if wanted.kind not in (None, "carry-save", "tiled", "comba") or design.inversion == "itoh-tsujii":
        raise InputError(
            "this design has units for binary fields, and the curve is over a prime field; "
            "use preset prime-logic, or give the curve alone"
        )
    pipelined = design.adder.pipelined
    sizes = min(wanted.digit, field.bits), min(wanted.word, field.bits)
    multiplier: Multiplier = CarrySaveMultiplier(field, *sizes, pipelined=pipelined)
    if wanted.banked and wanted.count > 1 and design.registers.lanes == 1:
        multiplier = CarrySaveBank(field, *sizes, wanted.count)
    adder: Module = WordSerialAdder(field, min(design.adder.word, field.bits), halving, pipelined=pipelined)
    if wanted.is_on_dsps:
        if program.modulus.port:
            wanted = _for_any_modulus(wanted)
        multiplier = _tiled(wanted, field) if wanted.kind == "tiled" else _comba(wanted, field)
        if program.protected and isinstance(multiplier, SequentialMontgomery):
            raise InputError(
                "a sequential multiplier overwrites operands with constants, and so shows their weight; "
                "set multiplier.sequential = false in a protected core"
            )
        adder = LazyAdder(field.bits + wanted.headroom, design.adder.word, selecting=wanted.kind == "comba")
    groups: Groups = [(multiplier, wanted.count), (adder, design.adder.count)]
    further = modulus_units(design, program, multiplier)
    wired = {module.modulus for module, _ in further}
    if design.inversion != "fermat" and any(modulus.source not in wired for modulus in _inverted(program)):
        # Where the modulus can change, so does R², which then comes as an operand.
        one = None if None in wired else multiplier.representation.encode(1)
        word = min(design.inverter.word, field.bits)
        if design.inverter.systolic and one is not None:
            groups.append((SystolicInverter(field, word, one), 1))
        else:
            groups.append((DivstepInverter(field, word, one), 1))
    return groups + further


def _inverted(program: Program) -> set[Modulus]:
    return {program.modulus_of(block) for block in program.blocks if block.count(Op.INVERT)}


def _for_any_modulus(wanted: MultiplierDesign) -> MultiplierDesign:
    if wanted.reduction == "folding":
        raise InputError(
            "a special-form reduction needs a prime that is known in advance; "
            'set multiplier.reduction = "auto"'
        )
    return wanted.model_copy(update={"reduction": "montgomery"})


def _tiled(wanted: MultiplierDesign, field: PrimeField) -> TiledMultiplier:
    """The fastest within the budget of DSP blocks, and of those the smallest."""
    bits, word = field.bits + wanted.headroom, wanted.word
    folding = None if wanted.reduction == "montgomery" else plan_folding(field.p, 2 * bits, word)
    if folding and folding.adder_bits > _LARGE_FOLD:
        word = min(word, _SHORT_CHAIN)
        folding = plan_folding(field.p, 2 * bits, word)
    if wanted.reduction == "folding" and not folding:
        raise InputError(_NO_SPECIAL_FORM)
    if 0 < wanted.long_tile < wanted.tile:
        raise InputError(
            "multiplier.long_tile is a tile's longer side, so it cannot be below multiplier.tile"
        )
    tile, long = min(wanted.tile, bits - 1), min(wanted.long_tile, bits - 1)
    kind = SequentialMontgomery if wanted.sequential and not folding else TiledMultiplier
    if kind is SequentialMontgomery and wanted.fused:
        raise InputError("a sequential multiplier has no pre-adder; set multiplier.fused = false")
    shapes = (
        kind(field, wanted.headroom, tile, rows, passes, word, folding, wanted.fused, long)
        for rows in range(1, min(wanted.rows, (bits - 1) // tile) + 1)
        for passes in range(1, words(bits + wanted.headroom, tile) + 2)
    )
    possible = [shape for shape in shapes if shape.guard <= shape.digit]
    if not possible:
        raise InputError(f"a tile of {tile} bits is too small for this field; raise multiplier.tile")
    if (least := min(shape.dsps for shape in possible)) > wanted.dsps:
        raise InputError(
            f"a multiplier for this prime needs {least} DSP blocks or more; raise multiplier.dsps"
        )
    return min(
        (shape for shape in possible if shape.dsps <= wanted.dsps),
        key=lambda shape: (shape.steps * shape.passes, shape.rows, shape.dsps),
    )


def _comba(wanted: MultiplierDesign, field: PrimeField) -> DspMultiplier:
    """The field fixes its shape, so the budget of DSP blocks can only refuse it."""
    headroom, word = wanted.headroom, wanted.word
    special = CombaSpecialForm(field, headroom, min(wanted.tile, field.bits + headroom - 1), word)
    general = CombaMontgomery(field, headroom, wanted.tile, word)
    chosen = special if wanted.reduction != "montgomery" and special.folding else general
    if wanted.reduction == "folding" and chosen is general:
        raise InputError(_NO_SPECIAL_FORM)
    if chosen is general and not general.holds_carries:
        raise InputError(f"a tile of {wanted.tile} bits is too small for this field; raise multiplier.tile")
    if chosen.dsps > wanted.dsps:
        raise InputError(
            f"a Comba multiplier for this prime needs {chosen.dsps} DSP blocks; "
            'raise multiplier.dsps, or set multiplier.kind = "tiled"'
        )
    return chosen


def _binary_units(design: Design, program: Program, field: BinaryField) -> Groups:
    wanted = design.multiplier
    if wanted.kind == "carry-save" or wanted.is_on_dsps or design.inversion == "unit":
        raise InputError(
            "this design has units for prime fields, and the curve is over a binary field; "
            "use preset binary-ladder, or give the curve alone"
        )
    digit = min(wanted.digit, field.bits)
    multiplier: Multiplier = KaratsubaMultiplier(field, wanted.stages, wanted.leaf)
    squarer: Module = MultiSquarer(field, tuple(sorted({1, *design.squarer.powers})))
    if wanted.kind == "digit-serial":
        multiplier = DigitSerialMultiplier(field, digit)
    elif wanted.kind == "normal-basis":
        multiplier, squarer = NormalBasisMultiplier(field, digit), Rotator(field)
    return [
        (multiplier, wanted.count),
        (XorAdder(field.bits, comparing=program.uses(Op.LESS)), design.adder.count),
        (squarer, design.squarer.count),
        *modulus_units(design, program, multiplier),
    ]
