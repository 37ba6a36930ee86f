"""The units for GF(p)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from curvesmith.compiler.machine import Opcode, Timing
from curvesmith.compiler.representation import Scaled
from curvesmith.compiler.units.module import USUAL_PORTS, Module, Multiplier, Parameters, Vector, words
from curvesmith.field import PrimeField


@dataclass(frozen=True, kw_only=True)
class _Summing(Module):
    """Ends with a word-serial modular addition. Pipelining it costs two cycles, and raises the clock."""

    pipelined: bool = False
    parts: ClassVar[tuple[str, ...]] = ("word_select", "mod_sum", "unit_checker")

    def _timing(self, busy: int) -> Timing:
        return Timing(busy + 1 + 2 * self.pipelined, busy)


@dataclass(frozen=True)
class CarrySaveMultiplier(_Summing, Multiplier):
    """A Montgomery multiplier: takes `digit` bits of a in a cycle, then adds the carries `word` at a time."""

    field: PrimeField
    digit: int
    word: int
    kind = "carry_save"
    parts = (*_Summing.parts, "carry_save_array")
    takes_any_modulus = True

    @property
    def representation(self) -> Scaled:
        field = PrimeField(self.modulus) if self.modulus else self.field
        return Scaled.montgomery(field, words(self.field.bits, self.digit) * self.digit)

    @property
    def parameters(self) -> Parameters:
        return {"Bits": self.field.bits, "Digit": self.digit, "Word": self.word, "Pipelined": self.pipelined}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        busy = words(self.field.bits, self.digit) + words(self.field.bits, self.word)
        return {Opcode.MULTIPLY: self._timing(busy)}


@dataclass(frozen=True)
class CarrySaveBank(CarrySaveMultiplier):
    """So many of those multipliers, with one pipelined final addition among them."""

    count: int
    kind = "carry_save_bank"
    parts = ("carry_save_array", "unit_checker")

    @property
    def ways(self) -> int:
        return self.count

    @property
    def parameters(self) -> Parameters:
        return {"Bits": self.field.bits, "Digit": self.digit, "Word": self.word, "Ways": self.count}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        interval = words(self.field.bits, self.digit) + 1
        return {Opcode.MULTIPLY: Timing(interval + words(self.field.bits, self.word) + 3, interval)}


@dataclass(frozen=True)
class WordSerialAdder(_Summing):
    """Adds `word` bits a cycle. `halving` costs a multiplexer, so it is built only where it is used."""

    field: PrimeField
    word: int
    halving: bool = True
    role = "adder"
    kind = "word_serial"
    ports = (*USUAL_PORTS, "op_i", "comparison_o")

    @property
    def parameters(self) -> Parameters:
        return {
            "Bits": self.field.bits,
            "Word": self.word,
            "Halving": self.halving,
            "Pipelined": self.pipelined,
        }

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        busy = words(self.field.bits, self.word)
        opcodes = [Opcode.ADD, Opcode.SUBTRACT, Opcode.NEGATE, Opcode.COPY]
        opcodes += [Opcode.EQUAL, Opcode.IS_ZERO, Opcode.BELOW] + [Opcode.HALVE] * self.halving
        return dict.fromkeys(opcodes, self._timing(busy))


@dataclass(frozen=True)
class DivstepInverter(Module):
    """Divides in constant time, by a fixed number of division steps that add about `word` bits a cycle.

    It inverts in the Montgomery form whose factor is `montgomery`. With None, it divides b by a.
    """

    field: PrimeField
    word: int
    montgomery: int | None
    role = "inverter"
    kind = "divstep"
    restarts = True
    parts = ("word_select", "divstep", "unit_checker")

    @property
    def steps(self) -> int:
        """Enough for any operand: Bernstein and Yang, 2019, theorem 11.2."""
        bits = self.field.bits
        return (49 * bits + (80 if bits < 46 else 57)) // 17

    @property
    def parameters(self) -> Parameters:
        sizes = {"Bits": self.field.bits, "Words": words(self.field.bits, self.word), "Steps": self.steps}
        if self.montgomery is None:
            return {**sizes, "Dividing": True}
        numerator = Vector(self.montgomery**2 % (self.modulus or self.field.p), self.field.bits)
        return {**sizes, "Dividing": False, "Numerator": numerator}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        latency = (self.steps + 1) * (words(self.field.bits, self.word) + 1) + 1
        return {Opcode.DIVIDE if self.montgomery is None else Opcode.INVERT: Timing(latency, latency)}
