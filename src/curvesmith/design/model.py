"""The keys of a design file. docs/designs.md explains each."""

import re
from os import PathLike
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

import curvesmith
from curvesmith.design.key_slots import KeySlotDesign
from curvesmith.design.protocols import ProtocolDesign
from curvesmith.design.stream import StreamDesign
from curvesmith.design.toml_file import Section, Versioned
from curvesmith.errors import InputError
from curvesmith.program.ports import OPERATION_CODES

MOST_UNITS = 64
MOST_CURVES = 16

Count = Annotated[int, Field(ge=1, le=MOST_UNITS)]
Bits = Annotated[int, Field(ge=1, le=1024)]
#: The library's. A design may also name a function.
Operation = Literal[
    "kp",
    "x25519",
    "x448",
    "mul_add",
    "validate",
    "ecdh",
    "sign",
    "verify",
    "kg",
    "decompress",
    "eddsa_commit",
    "eddsa_sign",
    "eddsa_verify",
    "schnorr_commit",
    "schnorr_sign",
    "schnorr_verify",
]
Memory = Literal["auto", "logic", "block"]

#: TOML has no null, so a key that may be unset takes the word.
_OR_NONE = BeforeValidator(lambda value: None if value in ("none", "None") else value)
Choice = Annotated[str | None, _OR_NONE]


class MultiplierDesign(Section):
    kind: Annotated[
        Literal["carry-save", "tiled", "comba", "word-serial", "digit-serial", "karatsuba", "normal-basis"]
        | None,
        _OR_NONE,
    ] = None
    count: Count = 4
    digit: Bits = 1
    word: Bits = 64
    stages: Annotated[int, Field(ge=1, le=5)] = 3
    leaf: Annotated[int, Field(ge=2, le=1024)] = 11
    dsps: Annotated[int, Field(ge=0, le=4096)] = 16
    rows: Count = MOST_UNITS
    tile: Annotated[int, Field(ge=4, le=64)] = 17
    long_tile: Annotated[int, Field(ge=0, le=64)] = 0
    reduction: Literal["auto", "montgomery", "folding"] = "auto"
    headroom: Annotated[int, Field(ge=3, le=16)] = 6
    fused: bool = False
    banked: bool = False
    sequential: bool = False

    @property
    def is_on_dsps(self) -> bool:
        return self.kind in ("tiled", "comba")

    @model_validator(mode="before")
    @classmethod
    def _radix_as_digit(cls, keys: Any) -> Any:
        if not isinstance(keys, dict) or "radix" not in keys:
            return keys
        keys = dict(keys)
        radix = keys.pop("radix")
        if type(radix) is not int or radix < 2 or radix & (radix - 1):
            raise ValueError(f"the radix must be a power of two from 2 up, not {radix!r}")
        return keys | {"digit": radix.bit_length() - 1}


class AdderDesign(Section):
    count: Count = 2
    word: Bits = 64
    pipelined: bool = False


class InverterDesign(Section):
    word: Bits = 64
    systolic: bool = False


class OrderDesign(Section):
    word: Bits = 32
    digit: Bits = 1
    dsps: Annotated[int, Field(ge=0, le=4096)] = 0
    multiplier: Literal["auto", "shared", "own"] = "auto"


class SquarerDesign(Section):
    count: Count = 1
    powers: list[Bits] = Field(default=[1, 2], max_length=16)


class RecoderDesign(Section):
    steps: Annotated[int, Field(ge=1, le=7)] = 1
    function: Choice = None
    largest: Annotated[int, Field(ge=1, le=127)] = 1
    odd: bool = True


class RegisterDesign(Section):
    lanes: Count = 1
    write_ports: Count = 1
    forwarding: bool = False
    buffered: bool = False
    memory: Memory = "auto"


class MicrocodeDesign(Section):
    memory: Memory = "auto"


class FormulaDesign(Section):
    doubling: Choice = None
    addition: Choice = None
    ladder: Choice = None


class SchedulerDesign(Section):
    effort: Literal["quick", "list", "solver"] = "solver"
    pipelining: bool = True
    stored: Choice = None


class Design(Versioned):
    """A curve or a modulus, operations, a method and a hardware budget."""

    name: str | None = None
    curve: str = "P-256"
    #: All of them, where the file gives `curve` a list. `curve` is then the first.
    curves: list[str] = Field(default=[], exclude=True)
    modulus: str | None = None
    method: str = "ladder"
    coordinates: Choice = None
    width: Annotated[int | None, _OR_NONE] = None
    operations: list[str] = Field(default=["kp"], min_length=1)
    only_on: dict[str, list[str]] = Field(default={})
    programmable: bool = False
    protection: bool = False
    bus: Annotated[Literal["axi4-lite", "wishbone", "apb"] | None, _OR_NONE] = None
    inversion: Annotated[Literal["unit", "fermat", "itoh-tsujii"] | None, _OR_NONE] = None
    multiplier: MultiplierDesign = MultiplierDesign()
    adder: AdderDesign = AdderDesign()
    inverter: InverterDesign = InverterDesign()
    order: OrderDesign = OrderDesign()
    squarer: SquarerDesign = SquarerDesign()
    recoder: RecoderDesign = RecoderDesign()
    registers: RegisterDesign = RegisterDesign()
    microcode: MicrocodeDesign = MicrocodeDesign()
    formulas: FormulaDesign = FormulaDesign()
    protocols: ProtocolDesign = ProtocolDesign()
    key_slots: KeySlotDesign = KeySlotDesign()
    stream: StreamDesign = StreamDesign()
    scheduler: SchedulerDesign = SchedulerDesign()

    @model_validator(mode="before")
    @classmethod
    def _curve_or_modulus(cls, keys: Any) -> Any:
        """A design with a modulus has the empty name for its curve."""
        return {"curve": ""} | keys if isinstance(keys, dict) and keys.get("modulus") is not None else keys

    @model_validator(mode="before")
    @classmethod
    def _list_of_curves(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        if "curves" in keys:
            raise ValueError("a design has no key `curves`; give `curve` the list")
        if not isinstance(names := keys.get("curve"), list):
            return keys
        if not 0 < len(names) <= MOST_CURVES or not all(isinstance(name, str | PathLike) for name in names):
            raise ValueError(f"`curve` takes a name or a file, or a list of up to {MOST_CURVES} of those")
        return keys | {"curve": str(names[0]), "curves": list(map(str, names)) if names[1:] else []}

    @model_serializer(mode="wrap")
    def _with_list_of_curves(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        is_wanted = "curve" not in (info.exclude or ()) and "curve" in (info.include or {"curve"})
        return dump(self) | ({"curve": self.curves} if self.curves and is_wanted else {})

    @field_validator("modulus", mode="before")
    @classmethod
    def _odd_number(cls, value: object, known: ValidationInfo) -> str | None:
        """It is kept in hex, as TOML has no room for a long integer."""
        if value is None:
            return None
        if known.data.get("curve"):
            raise ValueError("a design has a curve or a modulus, not both; remove one")
        try:
            number = value if type(value) is int else curvesmith.parse_integer(str(value))
        except InputError as error:
            raise ValueError(str(error)) from None
        if number < 3 or number % 2 == 0 or number.bit_length() > 1024:
            raise ValueError("it must be an odd number from 3 up, of at most 1,024 bits")
        return hex(number)

    @field_validator("operations")
    @classmethod
    def _known_operations(cls, names: list[str]) -> list[str]:
        for name in names:
            if name not in OPERATION_CODES and ":" not in name:
                similar = curvesmith.nearest(name, OPERATION_CODES) or list(OPERATION_CODES)
                raise ValueError(
                    f"the library has no operation '{name}'; try {', '.join(similar)}, "
                    "or name your own as file.py:function"
                )
        return names

    @field_validator("name")
    @classmethod
    def _identifier(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name):
            raise ValueError(
                "it begins the name of every module, so use a letter, then up to 63 letters, digits, _ or -"
            )
        return name
