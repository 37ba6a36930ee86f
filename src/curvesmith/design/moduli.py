"""Chooses the units for a Program's further moduli, and for its integers."""

from collections.abc import Mapping
from dataclasses import dataclass

from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.units.comba import SystolicInverter
from curvesmith.compiler.units.module import Module, Multiplier, words
from curvesmith.compiler.units.modulus import ModulusRegister
from curvesmith.compiler.units.prime import CarrySaveMultiplier, DivstepInverter, WordSerialAdder
from curvesmith.compiler.units.tiled import DspMultiplier, LazyAdder, SequentialMontgomery, TiledMultiplier
from curvesmith.design.model import Design
from curvesmith.errors import InputError
from curvesmith.field import PrimeField
from curvesmith.program.block import Op
from curvesmith.program.structure import Program

Groups = list[tuple[Module, int]]

#: Without a multiplier, a multiplication takes two divisions. A job with more than this gets one.
_MOST_MULTIPLICATIONS = 2
#: Without one, a reduction takes the modulus off by additions. One that needs more than this gets one.
_MOST_SUBTRACTIONS = 15


@dataclass
class _Needs:
    """What a Program does modulo one number. Those `on_integers` are ORDER_ADD and ORDER_DIVIDE."""

    multiplications: float = 0
    subtractions: int = 0
    divides: bool = False
    on_integers: bool = False


def modulus_units(design: Design, program: Program, multiplier: Multiplier) -> Groups:
    """Another modulus shares the field's units if the multiplier takes any; if not, it gets its own."""
    groups: Groups = []
    is_switched = any(modulus.port for modulus in program.moduli)
    wanted = design.order.multiplier
    for modulus, needs in _needs(program).items():
        if wanted == "shared" and not multiplier.takes_any_modulus:
            raise InputError(
                "only a Montgomery multiplier can be shared with another modulus; set "
                'multiplier.reduction = "montgomery", or order.multiplier = "auto"'
            )
        if wanted in ("auto", "shared") and multiplier.takes_any_modulus and not needs.on_integers:
            is_switched = True
        elif design.order.dsps and isinstance(multiplier, DspMultiplier) and not needs.on_integers:
            groups += _wired_dsp_units(design, program.field.bits, modulus, needs)
        else:
            groups += _wired_units(design, program.field.bits, modulus, needs)
    return groups + [(ModulusRegister(program.field.bits, multiplier.inverse_bits), 1)] * is_switched


def _wired_units(design: Design, bits: int, modulus: int, needs: _Needs) -> Groups:
    width, order, pipelined = PrimeField((1 << bits) - 1), design.order, design.adder.pipelined
    word = min(order.word, bits)
    groups: Groups = [(WordSerialAdder(width, word, halving=False, pipelined=pipelined, modulus=modulus), 1)]
    if needs.divides:
        groups.append((DivstepInverter(width, word, None, modulus=modulus), 1))
    is_busy = needs.multiplications > _MOST_MULTIPLICATIONS * needs.divides
    if order.multiplier == "own" or is_busy or needs.subtractions > _MOST_SUBTRACTIONS:
        digit = min(order.digit, bits)
        groups.append((CarrySaveMultiplier(width, digit, word, pipelined=pipelined, modulus=modulus), 1))
    return groups


def _wired_dsp_units(design: Design, bits: int, modulus: int, needs: _Needs) -> Groups:
    """One row of tiles, as fast as the budget allows. These units use the registers' headroom."""
    width, order, headroom = PrimeField((1 << bits) - 1), design.order, design.multiplier.headroom
    tile = min(design.multiplier.tile, bits + headroom - 1)
    shapes = [
        kind(width, headroom, tile, 1, passes, order.word, modulus=modulus)
        for kind in (SequentialMontgomery, TiledMultiplier)
        for passes in range(1, words(bits + 2 * headroom, tile) + 2)
    ]
    if any(shape.guard > tile for shape in shapes):
        raise InputError(f"a tile of {tile} bits is too small for order.dsps; raise multiplier.tile")
    if (least := min(shape.dsps for shape in shapes)) > order.dsps:
        raise InputError(f"a Montgomery multiplier needs {least} DSP blocks or more; raise order.dsps")
    multiplier = min(
        (shape for shape in shapes if shape.dsps <= order.dsps),
        key=lambda shape: shape.timings[Opcode.MULTIPLY].interval,
    )
    one = multiplier.representation.encode(1)
    inverter = SystolicInverter(width, min(order.word, bits), one, modulus=modulus)
    adder = LazyAdder(bits + headroom, design.adder.word, modulus=modulus)
    return [(multiplier, 1), (adder, 1), *[(inverter, 1)] * needs.divides]


def _needs(program: Program) -> Mapping[int, _Needs]:
    """For each modulus that is known now, and is not the field's."""
    found: dict[int, _Needs] = {}
    if program.order and (program.uses(Op.ORDER_ADD) or program.uses(Op.ORDER_DIVIDE)):
        found[program.order] = _Needs(divides=program.uses(Op.ORDER_DIVIDE), on_integers=True)
    for body in program.entries.values():
        counts: dict[int, float] = {}
        for block, runs in program.with_body(body).blocks.items():
            modulus = program.modulus_of(block).source
            if isinstance(modulus, str) or modulus == program.modulus.source:
                continue
            needs = found.setdefault(modulus, _Needs())
            needs.divides |= block.count(Op.INVERT) > 0
            for op, operands, bound in block.nodes:
                if op is Op.FROM_NUMBER:
                    needs.subtractions = max(
                        needs.subtractions, ((bound or 1 << program.field.bits) - 1) // modulus
                    )
                elif op is Op.MULTIPLY and all(block.nodes[each].op is not Op.INVERT for each in operands):
                    counts[modulus] = counts.get(modulus, 0) + max(runs, 0.5)
                    needs.multiplications = max(needs.multiplications, counts[modulus])
    return found
