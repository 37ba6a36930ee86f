"""The devices that nextpnr routes, by the names that their users know."""

import re
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from curvesmith.errors import InputError
from curvesmith.flows.tools import NEXTPNR, NEXTPNR_ICE40, Tool


class Site(NamedTuple):
    """Of a DSP block: its tile, and nextpnr's name for it."""

    x: int
    y: int
    name: str


@dataclass(frozen=True)
class Fabric:
    """An ECP5's tiles, as nextpnr numbers them. Logic starts at 2, and every twelfth row has other blocks."""

    last_column: int
    last_row: int
    dsp_columns: tuple[int, ...]
    dsp_rows: tuple[int, ...]

    @property
    def logic_columns(self) -> range:
        return range(2, self.last_column + 1)

    @property
    def logic_rows(self) -> list[int]:
        return [y for y in range(2, self.last_row + 1) if (y - self.dsp_rows[0]) % 12]

    @property
    def luts(self) -> int:
        return 8 * len(self.logic_columns) * len(self.logic_rows)

    @property
    def dsp_sites(self) -> list[Site]:
        places = product(self.dsp_columns, self.dsp_rows, (0, 1, 4, 5))
        return [Site(x + at, y, f"X{x + at}/Y{y}/MULT18_{at}") for x, y, at in places]


@dataclass(frozen=True)
class Device:
    """`name` is nextpnr's, and `title` the maker's. `frequency` is the router's usual goal, in MHz.

    `synthesis` has further options for Yosys. `logic_cell` is nextpnr's type for a LUT with its flip-flop,
    where the family's size is given in those. With a `fabric`, a core can have a floorplan.
    """

    router: Tool
    name: str
    title: str
    package: str
    frequency: float
    speed: int | None = None
    synthesis: tuple[str, ...] = ()
    logic_cell: str | None = None
    fabric: Fabric | None = None

    @property
    def options(self) -> list[str]:
        return [f"--{self.name}", "--package", self.package, *["--speed", str(self.speed)] * bool(self.speed)]


#: ECP5 sizes, as nextpnr's options. All come in the CABGA381 package.
ECP5_DEVICES = ("12k", "25k", "45k", "85k")
_ECP5_PART = re.compile(
    r"-*(?:(?:lattice )?(?:ecp5|l[fa]e5)[- _]?)?(?P<family>u|um|(?:um)?5g)?[-_ ]?(?P<size>\d\d)[kf]?"
    r"(?:[-_ ](?P<speed>\d)?[- ]?(?:(?:[bmt]g|cabga|csfbga|tqfp)\d{3}[cie]?)?)?"
)


def ecp5_device(name: str) -> tuple[str, int]:
    """From 45k, ECP5-45F or LFE5U-45F-6BG381C to nextpnr's name and the speed grade, 8 by default."""
    part = _ECP5_PART.fullmatch(name.strip().lower())
    if not part or (size := f"{part['size']}k") not in ECP5_DEVICES:
        raise InputError(
            f"there is no ECP5 device '{name}'; the sizes are "
            f"{', '.join(ECP5_DEVICES)}, and a part number is written as LFE5U-45F-6BG381C"
        )
    family = {"um": "um-", "5g": "um5g-", "um5g": "um5g-"}.get(part["family"], "")
    speed, grades = int(part["speed"] or 8), (8,) if family == "um5g-" else (6, 7, 8)
    if family and size == "12k":
        raise InputError(f"there is no ECP5 device '{name}': the smallest with SERDES is the 25F")
    if speed not in grades:
        raise InputError(f"'{name}' has no speed grade {speed}, only {', '.join(map(str, grades))}")
    return family + size, speed


#: The 12F is the 25F's die.
_ECP5_FABRICS = {
    "85k": Fabric(124, 93, (4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114), (10, 34, 58)),
    "45k": Fabric(88, 69, (4, 13, 22, 31, 42, 51, 60, 69, 78), (22, 46)),
    **dict.fromkeys(("12k", "25k"), Fabric(70, 48, (4, 13, 22, 33, 42, 51, 60), (13,))),
}


def ecp5(name: str | None) -> Device:
    size, speed = ecp5_device(name or "85k")
    title = f"ECP5-{size}, speed {speed}"
    return Device(NEXTPNR, size, title, "CABGA381", 150.0, speed, fabric=_ECP5_FABRICS[size[-3:]])


#: For each iCE40, a package that it comes in. Only the UltraPlus has DSP blocks.
ICE40_DEVICES = {"up5k": "sg48", "hx1k": "tq144", "hx8k": "ct256", "lp1k": "cm81", "lp8k": "cm81"}
_ICE40_PART = re.compile(
    r"-*(?:(?:lattice )?ice40[- _]?)?(?P<size>[a-z]{2}\dk)(?:[-_ ][a-z]{2,3}\d{2,3}\w*)?"
)


def ice40(name: str | None) -> Device:
    """From up5k or iCE40UP5K-SG48I."""
    part = _ICE40_PART.fullmatch((name or "up5k").strip().lower())
    if not part or (size := part["size"]) not in ICE40_DEVICES:
        raise InputError(
            f"there is no iCE40 device '{name}' to route; the devices are {', '.join(ICE40_DEVICES)}, "
            "and a part number is written as iCE40UP5K-SG48I"
        )
    synthesis = ("-device", "u", "-dsp") if size == "up5k" else ("-device", size[:2])
    title, package = f"iCE40{size.upper()}", ICE40_DEVICES[size]
    return Device(NEXTPNR_ICE40, size, title, package, 40.0, synthesis=synthesis, logic_cell="ICESTORM_LC")
