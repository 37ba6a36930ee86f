"""The Machine: what the compiler knows about the processor's units and ports.

An instruction issued in cycle t reads its operands in t, and writes its result in t + latency. A
field result can be read one cycle after it is written, or at once with forwarding; a buffer adds a
cycle. Flags steer register addresses, so they are read a cycle early and can be used two cycles after.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from curvesmith.compiler.representation import Representation, Scaled
from curvesmith.compiler.word_serial.shape import Shape
from curvesmith.program.block import Kind, Symbol
from curvesmith.program.types import Modulus

#: A lazy adder adds this multiple of the modulus to a difference. It is enough for a subtrahend that is the
#: sum of two products; a larger one costs a further addition.
OFFSET = 4


class Opcode(Symbol):
    """What a unit can be told to do."""

    LOAD = "load"
    OUTPUT = "output"
    MULTIPLY = "multiply"
    ADD = "add"
    SUBTRACT = "subtract"
    NEGATE = "negate"
    COPY = "copy"
    HALVE = "halve"
    EQUAL = "equal"
    IS_ZERO = "is_zero"
    BELOW = "below"
    INVERT = "invert"
    FROBENIUS = "frobenius"
    FROBENIUS_OF_SUM = "frobenius_of_sum"
    ENTER_BASIS = "enter_basis"
    LEAVE_BASIS = "leave_basis"
    MULTIPLY_SUM = "multiply_sum"
    MULTIPLY_DIFFERENCE = "multiply_difference"
    DIVIDE = "divide"
    SET_SCALAR = "set_scalar"
    SET_MODULUS = "set_modulus"
    TEST_BIT = "test_bit"
    LOGIC = "logic"
    REPORT = "report"
    RECODE = "recode"
    NEXT_DIGIT = "next_digit"
    DIGIT = "digit"
    IS_OPERATION = "is_operation"
    IS_SEEDED = "is_seeded"
    ADD_INDEX = "add_index"
    READ_ROM = "read_rom"
    CHOOSE = "choose"
    LIMB = "limb"


#: These work on flags. They share the microword's control field, and write a result as they issue.
CONTROL_OPCODES = (
    Opcode.LOGIC,
    Opcode.REPORT,
    Opcode.RECODE,
    Opcode.NEXT_DIGIT,
    Opcode.DIGIT,
    Opcode.IS_OPERATION,
    Opcode.IS_SEEDED,
    Opcode.ADD_INDEX,
)
FIELD_OPCODES = tuple(opcode for opcode in Opcode if opcode not in CONTROL_OPCODES)
PRODUCTS = (Opcode.MULTIPLY, Opcode.MULTIPLY_SUM, Opcode.MULTIPLY_DIFFERENCE)

#: These mean the same under every modulus.
_UNIVERSAL = {
    Opcode.LOAD,
    Opcode.OUTPUT,
    Opcode.SET_SCALAR,
    Opcode.SET_MODULUS,
    Opcode.TEST_BIT,
    Opcode.READ_ROM,
    Opcode.CHOOSE,
    Opcode.LIMB,
    *CONTROL_OPCODES,
}

#: Instructions that share hidden state run in program order, each after the last one's interval.
STREAMS: Mapping[Opcode, str] = {
    Opcode.SET_SCALAR: "digits",
    Opcode.RECODE: "digits",
    Opcode.NEXT_DIGIT: "digits",
    Opcode.DIGIT: "digits",
    Opcode.LIMB: "digits",
    Opcode.REPORT: "status",
    Opcode.OUTPUT: "status",
}


@dataclass(frozen=True)
class Timing:
    """Cycles from an issue to its result, and to the unit's next issue.

    A unit that sends an operation through one stage several times holds that stage in the cycles `passes`.
    """

    latency: int
    interval: int
    passes: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Unit:
    """A unit, with the lane that feeds it and the port that takes its results. Control units have neither.

    One that is wired to a `modulus` computes modulo that alone. The others share the processor's.
    """

    name: str
    timings: Mapping[Opcode, Timing]
    lane: int | None = None
    port: int | None = None
    modulus: int | None = None


@dataclass(frozen=True, eq=False)
class Machine:
    """Field units come first in `units`. Those with one opcode and one modulus have the same timing.

    A lane is a read port for each operand. `powers` are the counts that one Frobenius map can have.
    Registers have `headroom` bits more than the field; with none, every value is fully reduced.
    A machine that `wipes` clears its registers and pipelines at the end of each job. It has inputs, a digit
    unit, a status and results for each of its `jobs`, which run interleaved.

    `wired` has the representation of each modulus that has units of its own, which use the headroom only if
    it is one of the `lazy`. `modulo` gives the machine as a block with one modulus sees it: `wired_to` is
    then that modulus if it is a wired one, `loaded` is set if it is known only at run time, and `width` keeps
    the bits of an integer.

    A `serial` machine has one unit, which runs an instruction at a time on numbers in a word-wide memory.
    Inputs and constants are there too, so nothing is loaded; and only a copy has a select or an index.
    """

    units: tuple[Unit, ...]
    representation: Representation
    lanes: int = 1
    ports: int = 1
    forwarding: bool = False
    powers: Sequence[int] = ()
    headroom: int = 0
    buffered: bool = False
    wipes: bool = False
    wired: Mapping[int, Representation] = field(default_factory=dict)
    wired_to: int | None = None
    loaded: Modulus | None = None
    width: int | None = None
    jobs: int = 1
    serial: Shape | None = None
    lazy: frozenset[int] = frozenset()

    def modulo(self, modulus: Modulus) -> "Machine":
        if modulus not in self._views:
            self._views[modulus] = self._view(modulus)
        return self._views[modulus]

    @cached_property
    def _views(self) -> dict[Modulus, "Machine"]:
        return {}

    def _view(self, modulus: Modulus) -> "Machine":
        code, source = self.representation, modulus.source
        if isinstance(source, int) and source in self.wired:
            headroom = self.headroom if source in self.lazy else 0
            return replace(
                self, representation=self.wired[source], headroom=headroom, wired_to=source, width=self.bits
            )
        if modulus.field != code.field:
            assert isinstance(code, Scaled), "only a Montgomery multiplier takes another modulus"
            code = Scaled.montgomery(modulus.field, code.doublings)
        return replace(self, representation=code, loaded=modulus if modulus.port else None, width=self.bits)

    @property
    def bits(self) -> int:
        """The width of an integer."""
        return self.width or self.representation.field.bits

    @cached_property
    def able(self) -> Mapping[Opcode, tuple[int, ...]]:
        """The indices of the units that run each opcode."""
        return {
            opcode: tuple(
                index
                for index, unit in enumerate(self.units)
                if opcode in unit.timings and (opcode in _UNIVERSAL or unit.modulus == self.wired_to)
            )
            for opcode in Opcode
        }

    @property
    def field_units(self) -> tuple[Unit, ...]:
        return tuple(unit for unit in self.units if unit.lane is not None)

    @property
    def operands(self) -> str:
        """The names of a lane's read ports."""
        return "abc" if any(Opcode.MULTIPLY_SUM in unit.timings for unit in self.units) else "ab"

    def timing(self, opcode: Opcode) -> Timing:
        return self.units[self.able[opcode][0]].timings[opcode]

    @property
    def branch_delay(self) -> int:
        """A protected processor's branches take a cycle more: its two long ROMs lie far from the flags."""
        return int(self.wipes)

    def settling(self, kind: Kind) -> int:
        """Cycles from the write of a register to the first read that sees it."""
        return 1 + self.buffered - self.forwarding if kind is Kind.FIELD else 2
