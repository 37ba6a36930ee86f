"""Chooses the units that a design asks for, for its Program's field."""

from curvesmith.compiler.units.binary import (
    DigitSerialMultiplier,
    KaratsubaMultiplier,
    MultiSquarer,
    NormalBasisMultiplier,
    Rotator,
    XorAdder,
)
from curvesmith.compiler.units.digits import digit_unit
from curvesmith.compiler.units.module import Module
from curvesmith.compiler.units.prime import CarrySaveMultiplier, DivstepInverter, WordSerialAdder
from curvesmith.compiler.units.processor import Processor
from curvesmith.design.model import Design
from curvesmith.errors import InputError
from curvesmith.field import BinaryField, PrimeField
from curvesmith.program.structure import Program
from curvesmith.program.tau import TauDigits

Groups = list[tuple[Module, int]]


def processor(design: Design, program: Program, *, halving: bool = True) -> Processor:
    """Without `halving`, the prime adders are built with no shifter to the right."""
    field, registers = program.field, design.registers
    if isinstance(field, BinaryField):
        if isinstance(program.digits, TauDigits) and design.multiplier.kind != "normal-basis":
            raise InputError(
                f"method '{design.method}' squares many times in one cycle, which needs a normal basis; "
                'use preset koblitz-fast, or set multiplier.kind = "normal-basis"'
            )
        groups = _binary_units(design, field)
    else:
        groups = _prime_units(design, PrimeField(field.size), halving)
    digits = digit_unit(program.digits, design.recoder.steps)
    return Processor(groups, digits, registers.lanes, registers.write_ports, registers.forwarding)


def _prime_units(design: Design, field: PrimeField, halving: bool) -> Groups:
    wanted = design.multiplier
    if wanted.kind not in (None, "carry-save") or design.inversion == "itoh-tsujii":
        raise InputError(
            "this design has units for binary fields, and the curve is over a prime field; "
            "use preset prime-logic, or give the curve alone"
        )
    multiplier = CarrySaveMultiplier(field, min(wanted.digit, field.bits), min(wanted.word, field.bits))
    adder = WordSerialAdder(field, min(design.adder.word, field.bits), halving)
    groups: Groups = [(multiplier, wanted.count), (adder, design.adder.count)]
    if design.inversion != "fermat":
        word = min(design.inverter.word, field.bits)
        groups.append((DivstepInverter(field, word, multiplier.representation.factor), 1))
    return groups


def _binary_units(design: Design, field: BinaryField) -> Groups:
    wanted = design.multiplier
    if wanted.kind == "carry-save" or design.inversion == "unit":
        raise InputError(
            "this design has units for prime fields, and the curve is over a binary field; "
            "use preset binary-ladder, or give the curve alone"
        )
    digit = min(wanted.digit, field.bits)
    multiplier: Module = KaratsubaMultiplier(field, wanted.stages, wanted.leaf)
    squarer: Module = MultiSquarer(field, tuple(sorted({1, *design.squarer.powers})))
    if wanted.kind == "digit-serial":
        multiplier = DigitSerialMultiplier(field, digit)
    elif wanted.kind == "normal-basis":
        multiplier, squarer = NormalBasisMultiplier(field, digit), Rotator(field)
    return [(multiplier, wanted.count), (XorAdder(), design.adder.count), (squarer, design.squarer.count)]
