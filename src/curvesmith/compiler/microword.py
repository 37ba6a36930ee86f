"""The one description of the microword. The encoder, the model, the RTL package and the datasheet read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from curvesmith.compiler.machine import CONTROL_OPCODES, FIELD_OPCODES, Machine


class Flow(Enum):
    """Where the sequencer goes after a word.

    The order gives the sequencer its code: bit 0 jumps on a clear flag, bit 1 on a set one; bit 2 returns.
    """

    NEXT = "next"
    IF_CLEAR = "if_clear"
    IF_SET = "if_set"
    CALL = "call"
    RETURN = "return"
    EXIT = "exit"


#: A field's value: a number, a member of a Choice, a mapping for a Record, or a list for several.
Fields = dict[str, Any]


def bits_for(largest: int) -> int:
    return max(1, largest.bit_length())


@dataclass(frozen=True)
class Choice:
    """An enumeration, coded by position. In the RTL, a member's name follows `prefix`."""

    name: str
    prefix: str
    members: Sequence[Enum | None]

    @property
    def bits(self) -> int:
        return bits_for(len(self.members) - 1)

    def pack(self, member: Enum | None) -> int:
        return 0 if member is None else self.members.index(member)

    def unpack(self, code: int) -> Enum | None:
        return self.members[code] if code < len(self.members) else None


@dataclass(frozen=True)
class Number:
    bits: int

    def pack(self, value: int | None) -> int:
        if not 0 <= (value or 0) < 1 << self.bits:
            raise ValueError(f"{value} does not fit {self.bits} bits")
        return int(value or 0)

    def unpack(self, code: int) -> int:
        return code


@dataclass(frozen=True)
class Several:
    """Like records side by side, the first in the low bits."""

    name: str
    item: "Record"
    count: int

    @property
    def bits(self) -> int:
        return self.count * self.item.bits

    def pack(self, items: Mapping[int, Fields] | None) -> int:
        return sum(self.item.pack(item) << index * self.item.bits for index, item in (items or {}).items())

    def unpack(self, code: int) -> list[Fields]:
        return [self.item.unpack(code >> index * self.item.bits) for index in range(self.count)]


@dataclass(frozen=True)
class Record:
    """A packed structure, the first member in the high bits. A member that is left out is zero."""

    name: str
    members: Sequence[tuple[str, "Number | Choice | Several | Record", str]]

    @cached_property
    def bits(self) -> int:
        return sum(shape.bits for _, shape, _ in self.members)

    def pack(self, fields: Fields | None) -> int:
        if unknown := (fields or {}).keys() - {name for name, _, _ in self.members}:
            raise ValueError(f"{self.name} has no field {', '.join(sorted(unknown))}")
        code = 0
        for name, shape, _ in self.members:
            code = code << shape.bits | shape.pack((fields or {}).get(name))
        return code

    def unpack(self, code: int) -> Fields:
        fields: Fields = {}
        for name, shape, _ in reversed(self.members):
            fields[name] = shape.unpack(code & ((1 << shape.bits) - 1))
            code >>= shape.bits
        return fields


@dataclass(frozen=True)
class Sizes:
    """The widths that a compiled program needs. The top `job` bits of `source` and `immediate` name a job."""

    address: int
    flag_address: int
    index: int
    source: int
    micro_address: int
    repeats: int
    pause: int
    immediate: int = 4
    job: int = 0


class Layout:
    """`shapes` lists every named shape after those that it contains; the last is `word`."""

    def __init__(self, machine: Machine, sizes: Sizes) -> None:
        self.sizes = sizes
        self.unit_bits = bits_for(len(machine.field_units))
        unit, register, flag = Number(self.unit_bits), Number(sizes.address), Number(sizes.flag_address)
        op = Choice("op", "Op", FIELD_OPCODES)
        control_op = Choice("control_op", "Control", (None, *CONTROL_OPCODES))
        flow_kind = Choice("flow_kind", "Flow", tuple(Flow))
        operand = Record(
            "operand",
            [
                ("address", register, "the register"),
                ("alternative", register, "the register instead, if `select` is set"),
                ("select", flag, "a flag register"),
                ("index", flag, "a flag register whose value is added to the address"),
            ],
        )
        self.issue = Record(
            "issue",
            [
                ("unit", unit, "the unit that starts; 0 for none"),
                ("op", op, "its operation"),
                (
                    "source",
                    Number(sizes.source),
                    "what to load or look up, a count of squarings, a bit's position, or a pair of results",
                ),
                ("offset", flag, "a flag register whose value is added to `source`"),
                *((name, operand, f"operand {name}") for name in machine.operands),
            ],
        )
        self.write = Record(
            "write",
            [
                ("unit", unit, "the unit whose result is due; 0 for none"),
                ("address", register, "where it goes"),
                ("index", flag, "a flag register whose value is added to the address"),
            ],
        )
        comparison = Record(
            "comparison",
            [
                ("unit", unit, "the unit whose comparison result is due"),
                ("result", flag, "where it goes; 0 for none"),
            ],
        )
        control = Record(
            "control",
            [
                ("op", control_op, "an operation on flags, the digit source or the status"),
                (
                    "immediate",
                    Number(sizes.immediate),
                    "a truth table, an addend, or the code of a digit field, status or operation",
                ),
                ("a", flag, "first operand"),
                ("b", flag, "second operand"),
                ("result", flag, "where the result goes; 0 for none"),
            ],
        )
        flow = Record(
            "flow",
            [
                ("pause", Number(sizes.pause), "idle cycles after this word"),
                ("waits", Number(1), "whether there are any"),
                ("kind", flow_kind, "what follows them"),
                ("condition", flag, "the flag that a branch tests"),
                ("target", Number(sizes.micro_address), "of a branch or call"),
                ("repeats", Number(sizes.repeats), "further runs of a call's target"),
            ],
        )
        issues, writes = (
            Several("issues", self.issue, machine.lanes),
            Several("writes", self.write, machine.ports),
        )
        self.word = Record(
            "word",
            [
                ("issues", issues, "one for each issue slot"),
                ("writes", writes, "one for each write port"),
                ("comparison", comparison, "the write of a comparison result"),
                ("control", control, "the control operation"),
                ("flow", flow, "the sequencer's field"),
            ],
        )
        self.shapes: list[Choice | Record | Several] = [
            op,
            control_op,
            flow_kind,
            operand,
            self.issue,
            issues,
            self.write,
            writes,
        ]
        self.shapes += [comparison, control, flow, self.word]
