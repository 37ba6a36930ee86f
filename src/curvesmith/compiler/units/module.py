"""What the compiler and the bundle need to know about any unit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from curvesmith.compiler.machine import Opcode, Timing
from curvesmith.compiler.representation import Representation


@dataclass(frozen=True)
class Vector:
    """An RTL parameter of a stated width."""

    value: int
    bits: int

    @staticmethod
    def of_bytes(numbers: Sequence[int]) -> "Vector":
        """Small numbers side by side in two's complement, the first in the low byte."""
        return Vector.of_numbers(numbers, 8)

    @staticmethod
    def of_numbers(numbers: Sequence[int], bits: int) -> "Vector":
        """Side by side in two's complement, with that many bits each, the first lowest."""
        fields = (number % (1 << bits) << bits * place for place, number in enumerate(numbers))
        return Vector(sum(fields), bits * len(numbers))

    @staticmethod
    def of_bits(places: Iterable[int], bits: int) -> "Vector":
        """A mask with a one in each of the places."""
        return Vector(sum({1 << place for place in places}), bits)


@dataclass(frozen=True)
class Network:
    """A table that the bundle writes as a module: `template` is filled with `values`."""

    template: str
    values: Mapping[str, object]


Parameters = Mapping[str, int | bool | Vector]


def words(bits: int, word: int) -> int:
    return -(-bits // word)


#: The ports of a unit that takes two operands and a modulus, and has one operation.
USUAL_PORTS = ("clk_i", "rst_ni", "start_i", "a_i", "b_i", "modulus_i", "result_o")


@dataclass(frozen=True, kw_only=True)
class Module(ABC):
    """Describes the RTL module `curvesmith_<role>_<kind>`, in `rtl/units/<role>/<kind>.sv` or in `file`.

    It instantiates `parts`, which are hand-written in `rtl/units/parts/`, and `networks`, which are
    generated. With a `modulus`, it always works modulo that; without, modulo the processor's current one.
    """

    role: ClassVar[str]
    file: ClassVar[Path | None] = None
    #: A start in mid-operation begins afresh, so an aborted job need not wait for this unit.
    restarts: ClassVar[bool] = False
    #: Its result is zero in every cycle in which none is due, so the write port need not mask it.
    clears: ClassVar[bool] = False

    modulus: int | None = None

    @property
    @abstractmethod
    def kind(self) -> str: ...

    @property
    def ports(self) -> tuple[str, ...]:
        """Which of the standard ports it has. docs/architecture.md lists them."""
        return USUAL_PORTS

    @property
    def ways(self) -> int:
        """The units, all on one issue slot, that an instance holds. Each has a bit of `start_i`."""
        return 1

    @property
    def operand_bits(self) -> int | None:
        """The width of `a_i`, `b_i`, `c_i` and `result_o`; None for the field's."""
        return None

    @property
    def modulus_inverse(self) -> Vector | None:
        """The width of `modulus_inverse_i` or `modulus_inverse_o`, and its value for a fixed modulus."""
        return None

    @property
    def parts(self) -> tuple[str, ...]:
        return ()

    @property
    def parameters(self) -> Parameters:
        """Passed by name to each instance."""
        return {}

    @property
    def networks(self) -> Mapping[str, Network]:
        return {}

    @property
    @abstractmethod
    def timings(self) -> Mapping[Opcode, Timing]: ...


class Multiplier(Module):
    role = "multiplier"

    @property
    @abstractmethod
    def representation(self) -> Representation:
        """That of its operands and result, and so of the whole processor."""

    @property
    def takes_any_modulus(self) -> bool:
        """Whether it is right for every odd modulus of up to the field's length."""
        return False

    @property
    def inverse_bits(self) -> int:
        """The bits of −1/m that it needs beside the modulus m."""
        return 0


class Squarer(Module):
    role = "squarer"

    @property
    @abstractmethod
    def powers(self) -> Sequence[int]:
        """The numbers of squarings that it does at once."""
