"""The units for GF(p) on DSP blocks. They work on values that are not fully reduced."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from curvesmith.compiler.machine import OFFSET, PRODUCTS, Opcode, Timing
from curvesmith.compiler.representation import Scaled
from curvesmith.compiler.units.folding import Folding
from curvesmith.compiler.units.module import (
    USUAL_PORTS,
    Module,
    Multiplier,
    Network,
    Parameters,
    Vector,
    words,
)
from curvesmith.field import PrimeField


class DspMultiplier(Multiplier):
    """Takes operands with `headroom` bits more than the field, and gives a result below 2p.

    A DSP block multiplies a `tile` of one operand by a `column` of the other.
    """

    field: PrimeField
    headroom: int
    tile: int

    @property
    @abstractmethod
    def dsps(self) -> int:
        """At most: synthesis drops the blocks that would multiply by zero."""

    @property
    @abstractmethod
    def adder_bits(self) -> int:
        """Roughly the length of all its adders together."""

    @property
    def column(self) -> int:
        return self.tile

    @property
    def operand_bits(self) -> int:
        return self.field.bits + self.headroom

    @property
    def representation(self) -> Scaled:
        field = PrimeField(self.modulus) if self.modulus else self.field
        return Scaled.montgomery(field, self.inverse_bits)

    @property
    def modulus_inverse(self) -> Vector | None:
        if not self.inverse_bits:
            return None
        radix = 1 << self.inverse_bits
        return Vector(-pow(self.modulus or self.field.p, -1, radix) % radix, self.inverse_bits)


@dataclass(frozen=True)
class TiledMultiplier(DspMultiplier):
    """Takes `rows` tiles of one operand in `passes` cycles.

    `folding` is its special-form reduction; without one, it is a Montgomery multiplier.
    A DSP block multiplies a `tile` of that operand by `long` bits of the other; with 0, by as many.
    Operands have `headroom` bits more than the field, and no carry chain is longer than about `word`.
    """

    field: PrimeField
    headroom: int
    tile: int
    rows: int
    passes: int
    word: int
    folding: Folding | None = None
    fused: bool = False
    long: int = 0

    @property
    def parts(self) -> tuple[str, ...]:
        sums = "word_select", "limb_sum", "long_sum", "resolve"
        return *sums, "hold", "tile_array", "tiled_product", "unit_checker"

    @property
    def kind(self) -> str:
        return "tiled_special_form" if self.folding else "tiled_montgomery"

    @property
    def takes_any_modulus(self) -> bool:
        return not self.folding

    @property
    def inverse_bits(self) -> int:
        return 0 if self.folding else self.steps * self.digit

    @property
    def column(self) -> int:
        return self.long or self.tile

    @property
    def digit(self) -> int:
        return self.rows * self.tile

    @property
    def steps(self) -> int:
        """Montgomery's result is below 2p if R is at least p times the square of the operands' excess."""
        return max(2, words(self.field.bits + self.headroom * (1 if self.folding else 2), self.digit))

    @property
    def guard(self) -> int:
        return (2 * self.rows * self.steps + 1).bit_length() + (not self.folding)

    @property
    def dsps(self) -> int:
        bits = self.field.bits + self.headroom
        spans = [bits] if self.folding else [bits, self.steps * self.digit, self.field.bits]
        return self.rows * sum(words(span, self.column * self.passes) for span in spans)

    @property
    def adder_bits(self) -> int:
        arrays = 2 * self.rows * self.field.bits
        return arrays + self.folding.adder_bits if self.folding else 3 * arrays

    @property
    def ports(self) -> tuple[str, ...]:
        return *USUAL_PORTS, "op_i", "c_i", *["modulus_inverse_i"] * (not self.folding)

    @property
    def parameters(self) -> Parameters:
        return {
            "FieldBits": self.field.bits,
            "Bits": self.operand_bits,
            "Tile": self.tile,
            "Long": self.column,
            "Rows": self.rows,
            "Steps": self.steps,
            "Passes": self.passes,
            "Guard": self.guard,
            "Stages": self._stages,
            "Fused": self.fused,
            "Multiple": OFFSET,
        }

    @property
    def networks(self) -> Mapping[str, Network]:
        values = {"folding": self.folding, "bits": self.field.bits}
        return {"special_form_reduction": Network("special_form_reduction", values)} if self.folding else {}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        reduction = self.folding.latency if self.folding else 2 * self._lag + 1
        timing = Timing(self.fused + self._span + self._stages + reduction, self.steps * self.passes)
        return dict.fromkeys(PRODUCTS if self.fused else [Opcode.MULTIPLY], timing)

    @property
    def _lag(self) -> int:
        """From an array's start to the start of one that takes its digits."""
        return self.passes + (2 * self.rows - 1).bit_length() + 1

    @property
    def _span(self) -> int:
        """From an array's start to the upper half of its product."""
        return self._lag + (self.steps - 1) * self.passes + 1

    @property
    def _stages(self) -> int:
        upper = self.folding.bits - self.steps * self.digit if self.folding else self.field.bits + 1
        return words(upper, self.word)


@dataclass(frozen=True)
class SequentialMontgomery(TiledMultiplier):
    """Forms the three products of a Montgomery multiplication in turn, on one array. It is never fused."""

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for part in super().parts if part not in ("hold", "tiled_product"))

    @property
    def kind(self) -> str:
        return "tiled_sequential"

    @property
    def steps(self) -> int:
        """A product's lowest digit must have left the array before the next product needs it."""
        return max(super().steps, 1 + words(self._lag - self.passes + 1, self.passes))

    @property
    def dsps(self) -> int:
        return self.rows * words(self.steps * self.digit, self.column * self.passes)

    @property
    def adder_bits(self) -> int:
        return (2 * self.rows + 1) * self.field.bits

    @property
    def ports(self) -> tuple[str, ...]:
        return *USUAL_PORTS, "modulus_inverse_i"

    @property
    def parameters(self) -> Parameters:
        return {key: value for key, value in super().parameters.items() if key not in ("Fused", "Multiple")}

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        turn = self.steps * self.passes
        return {Opcode.MULTIPLY: Timing(2 * turn + self._span + 1 + self._stages, 3 * turn)}


@dataclass(frozen=True)
class LazyAdder(Module):
    """Adds operands of `bits` bits with no reduction, `word` bits a cycle, in a pipeline.

    One that is `selecting` adds all the words in one cycle, by carry selection.
    """

    bits: int
    word: int
    selecting: bool = False
    role = "adder"
    kind = "lazy"
    parts = ("long_sum",)
    ports = ("clk_i", "start_i", "op_i", "a_i", "b_i", "modulus_i", "result_o", "comparison_o")

    @property
    def operand_bits(self) -> int:
        return self.bits

    @property
    def parameters(self) -> Parameters:
        sizes = {"Bits": self.bits, "Stages": self._stages, "Multiple": OFFSET}
        return sizes | {"Block": self.word} if self.selecting else sizes

    @property
    def timings(self) -> Mapping[Opcode, Timing]:
        opcodes = Opcode.ADD, Opcode.SUBTRACT, Opcode.COPY, Opcode.BELOW
        return dict.fromkeys(opcodes, Timing(self._stages + 1, 1))

    @property
    def _stages(self) -> int:
        return 1 if self.selecting else words(self.bits + 1, self.word)
