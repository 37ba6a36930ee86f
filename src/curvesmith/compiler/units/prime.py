"""The units for GF(p)."""

from collections.abc import Mapping
from dataclasses import dataclass

from curvesmith.compiler.machine import Opcode, Timing
from curvesmith.compiler.representation import Scaled
from curvesmith.compiler.units.module import Module, Multiplier, Parameters, Vector, words
from curvesmith.field import PrimeField


@dataclass(frozen=True)
class CarrySaveMultiplier(Multiplier):
    """Takes `digit` bits of one operand a cycle, then resolves the carries `word` bits a cycle."""

    field: PrimeField
    digit: int
    word: int
    kind = "carry_save"
    parts = ("word_select", "mod_sum")

    @property
    def representation(self) -> Scaled:
        return Scaled.montgomery(self.field, words(self.field.bits, self.digit) * self.digit)

    @property
    def parameters(self) -> Parameters:
        return {"MultiplierDigit": self.digit, "MultiplierWord": self.word}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        busy = words(self.field.bits, self.digit) + words(self.field.bits, self.word)
        return {Opcode.MULTIPLY: Timing(busy + 1, busy)}


@dataclass(frozen=True)
class WordSerialAdder(Module):
    """Adds `word` bits a cycle. `halving` costs a multiplexer, so it is built only where it is used."""

    field: PrimeField
    word: int
    halving: bool = True
    role = "adder"
    kind = "word_serial"
    parts = ("word_select", "mod_sum")

    @property
    def parameters(self) -> Parameters:
        return {"AdderWord": self.word, "AdderHalving": self.halving}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        busy = words(self.field.bits, self.word)
        opcodes = [Opcode.ADD, Opcode.SUBTRACT, Opcode.NEGATE, Opcode.COPY]
        opcodes += [Opcode.EQUAL, Opcode.IS_ZERO, Opcode.BELOW] + [Opcode.HALVE] * self.halving
        return dict.fromkeys(opcodes, Timing(busy + 1, busy))


@dataclass(frozen=True)
class OrderAdder(Module):
    """Adds modulo the order, `word` bits a cycle."""

    field: PrimeField
    word: int
    order: int
    role = "order_adder"
    kind = "word_serial"
    parts = ("word_select", "mod_sum")

    @property
    def parameters(self) -> Parameters:
        return {"OrderAdderWord": self.word, "OrderModulus": Vector(self.order, self.field.bits)}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        busy = words(self.field.bits, self.word)
        return {Opcode.ORDER_ADD: Timing(busy + 1, busy)}


@dataclass(frozen=True)
class DivstepDivider(Module):
    """Divides modulo the order by a fixed number of division steps, about `word` bits a cycle."""

    field: PrimeField
    word: int
    role = "divider"
    kind = "divstep"
    parts = ("word_select", "divstep")

    @property
    def steps(self) -> int:
        """Enough for any operand: Bernstein and Yang, 2019, theorem 11.2."""
        bits = self.field.bits
        return (49 * bits + (80 if bits < 46 else 57)) // 17

    @property
    def parameters(self) -> Parameters:
        role = self.role.title()
        return {f"{role}Words": words(self.field.bits, self.word), f"{role}Steps": self.steps}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        return {Opcode.ORDER_DIVIDE: self._timing}

    @property
    def _timing(self) -> Timing:
        latency = (self.steps + 1) * (words(self.field.bits, self.word) + 1) + 1
        return Timing(latency, latency)


@dataclass(frozen=True)
class DivstepInverter(DivstepDivider):
    """The same in the field, in the multiplier's form. Where that is not known, R² comes as an operand."""

    montgomery: int | None
    role = "inverter"

    @property
    def parameters(self) -> Parameters:
        if self.montgomery is None:
            return super().parameters
        numerator = Vector(self.montgomery**2 % self.field.p, self.field.bits)
        return {**super().parameters, "InverterNumerator": numerator}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        return {Opcode.DIVIDE if self.montgomery is None else Opcode.INVERT: self._timing}
