"""The hand-written units: for each, its RTL file, its parameters and its timing.

Each RTL file states its timing in its opening comment, and its bench holds it to the figures here.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from curvesmith.compiler.machine import Machine, Opcode, Timing, Unit
from curvesmith.field import PrimeField
from curvesmith.program.digits import DigitSource, FixedDigits, PaddedDigits, SparseDigits


@dataclass(frozen=True)
class Vector:
    """An RTL parameter of a stated width."""

    value: int
    bits: int


Parameters = Mapping[str, int | bool | Vector]


def words(bits: int, word: int) -> int:
    return -(-bits // word)


class Module(ABC):
    """`role` names the RTL module, and `rtl/<role>/<kind>.sv` is its file. It instantiates `parts`."""

    role: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()

    @property
    @abstractmethod
    def kind(self) -> str: ...

    @property
    @abstractmethod
    def parameters(self) -> Parameters: ...

    @property
    @abstractmethod
    def timings(self) -> Mapping[Opcode, Timing]: ...


class Multiplier(Module):
    role = "multiplier"

    @property
    @abstractmethod
    def montgomery(self) -> int:
        """The field element R by which it divides each product."""


@dataclass(frozen=True)
class CarrySaveMultiplier(Multiplier):
    """Takes `digit` bits of one operand a cycle, then resolves the carries `word` bits a cycle."""

    field: PrimeField
    digit: int
    word: int
    kind = "carry_save"
    parts = ("word_select", "mod_sum")

    @property
    def montgomery(self) -> int:
        return pow(2, words(self.field.bits, self.digit) * self.digit, self.field.p)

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
class DivstepInverter(Module):
    """Runs a fixed number of division steps, about `word` bits a cycle, in the multiplier's form."""

    field: PrimeField
    word: int
    montgomery: int
    role = "inverter"
    kind = "divstep"
    parts = ("word_select",)

    @property
    def steps(self) -> int:
        """Enough for any operand: Bernstein and Yang, 2019, theorem 11.2."""
        bits = self.field.bits
        return (49 * bits + (80 if bits < 46 else 57)) // 17

    @property
    def parameters(self) -> Parameters:
        return {
            "InverterWords": words(self.field.bits, self.word),
            "InverterSteps": self.steps,
            "InverterNumerator": Vector(self.montgomery**2 % self.field.p, self.field.bits),
        }

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        latency = (self.steps + 1) * (words(self.field.bits, self.word) + 1) + 1
        return {Opcode.INVERT: Timing(latency, latency)}


@dataclass(frozen=True)
class DigitUnit(Module):
    """The hardware of a digit source. `first` and `further` are the cycles to a digit."""

    name: str
    settings: Parameters
    first: int
    further: int
    role = "digits"
    parts = ("word_select",)

    @property
    def kind(self) -> str:
        return self.name

    @property
    def parameters(self) -> Parameters:
        return self.settings

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        return {
            Opcode.RECODE: Timing(0, self.first),
            Opcode.NEXT_DIGIT: Timing(0, self.further),
            Opcode.DIGIT: Timing(0, 1),
        }


def digit_unit(source: DigitSource) -> DigitUnit:
    match source:
        case FixedDigits():
            return DigitUnit("fixed", {"DigitWidth": source.width, "DigitSigned": source.signed}, 2, 2)
        case SparseDigits():
            settings = {"DigitWidth": source.width, "DigitSigned": source.signed}
            return DigitUnit("sparse", settings, source.bits + 3, 2)
        case PaddedDigits():
            count = words(source.bits, 32)
            passes = source.bits - source.order.bit_length() + 4
            padding: Parameters = {
                "Order": Vector(source.order, source.bits),
                "OrderBits": source.order.bit_length(),
                "OrderMultiple": source.multiple,
                "DigitWords": count,
            }
            return DigitUnit("padded", padding, passes * count + 1, 1)
    raise TypeError(f"no hardware recodes {type(source).__name__}")


@dataclass(frozen=True)
class Processor:
    """The modules of a core, and how they are wired to the registers."""

    multiplier: Multiplier
    multipliers: int
    adder: WordSerialAdder
    adders: int
    inverter: Module | None
    digits: Module
    lanes: int = 1
    ports: int = 1
    forwarding: bool = False

    @property
    def groups(self) -> Sequence[tuple[Module, int]]:
        """The field units after the input-output unit, in the order in which the datapath numbers them."""
        groups = [(self.multiplier, self.multipliers), (self.adder, self.adders)]
        return groups if self.inverter is None else [*groups, (self.inverter, 1)]

    def machine(self) -> Machine:
        timings: dict[str, Mapping[Opcode, Timing]] = {
            "io": {Opcode.LOAD: Timing(1, 1), Opcode.OUTPUT: Timing(0, 1)}
        }
        for module, count in self.groups:
            timings |= {f"{module.role}{index}": module.timings for index in range(count)}
        lanes, ports = min(self.lanes, len(timings)), min(self.ports, len(timings))
        units = [
            Unit(name, timings[name], index % lanes, index % ports) for index, name in enumerate(timings)
        ]
        units.append(Unit("logic", dict.fromkeys([Opcode.LOGIC, Opcode.REPORT], Timing(0, 1))))
        units.append(Unit("digits", self.digits.timings))
        return Machine(tuple(units), lanes, ports, self.forwarding, self.multiplier.montgomery)
