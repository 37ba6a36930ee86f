"""What the compiler and the bundle need to know about any unit."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
        return Vector(int.from_bytes(bytes(number % 256 for number in numbers), "little"), 8 * len(numbers))


@dataclass(frozen=True)
class Network:
    """A table that the bundle writes as a module: `template` is filled with `values`."""

    template: str
    values: Mapping[str, object]


Parameters = Mapping[str, int | bool | Vector]


def words(bits: int, word: int) -> int:
    return -(-bits // word)


class Module(ABC):
    """`role` names the RTL module, and `rtl/<role>/<kind>.sv` is its file.

    It instantiates `parts`, which are hand-written, and `networks`, which are generated.
    """

    role: ClassVar[str]
    kind: ClassVar[str]

    @property
    def parts(self) -> tuple[str, ...]:
        return ()

    @property
    def features(self) -> frozenset[str]:
        """The optional lines of the RTL that it needs, in itself and in the processor."""
        return frozenset()

    @property
    def parameters(self) -> Parameters:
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


class Squarer(Module):
    role = "squarer"

    @property
    @abstractmethod
    def powers(self) -> Sequence[int]:
        """The numbers of squarings that it does at once."""
