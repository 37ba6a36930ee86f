"""A bundle on disk: its manifest, and reading and writing the folder without loss."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

import curvesmith
from curvesmith import Curve
from curvesmith.bundle.pages import SLOTS_PAGE, result_page
from curvesmith.design import load_design
from curvesmith.design.plugins import load_plugin
from curvesmith.design.portable import curve_file
from curvesmith.design.programs import program_of, programs_by_curve
from curvesmith.design.toml_file import Record
from curvesmith.design.vectors import Suite, Vector
from curvesmith.design.vectors.curves import SuiteOfCurves
from curvesmith.design.vectors.vector import code_of, is_starved, loaded_by
from curvesmith.errors import InputError
from curvesmith.files import draft_beside, drafts_in, writing
from curvesmith.program.block import Status
from curvesmith.program.port import PortDigits
from curvesmith.program.signature import Interface, Signature, implied_signature, result_port
from curvesmith.program.structure import Program

FORMAT = 1
MANIFEST = "manifest.json"

# Names from a manifest go into tool scripts and paths, so they are held to what the writer makes.
_Identifier = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
_OwnPath = Annotated[str, Field(pattern=r"^([a-z]+/)?\w[\w.-]*$")]


class DigitPort(BaseModel):
    """The core takes `bits` bits of digits in place of k, so its cycles exclude the recoding."""

    function: Annotated[str, Field(pattern=r"^recoding\.py:\w+$")]
    largest: int
    odd: bool
    bits: int


class CurvePart(BaseModel):
    """One of several curves. The operations have these signatures and cycles when it is chosen.

    `field_bits` is the width of its own core, which is above `coordinate_bits` where the order is longer.
    """

    name: str
    field_bits: int
    scalar_bits: int
    coordinate_bits: int
    order_bits: int
    signatures: dict[str, Signature]
    operation_cycles: dict[str, int]


class Manifest(Record, BaseModel):
    """Cycles are exact for a constant-time core, and otherwise means; `cycles` is the first operation's.

    `operands` has the slot of each further operand, and `files` each file's SHA-256. A design with no curve
    has "" for `curve`, and a `modulus` in hexadecimal. The first release wrote no `signatures`. A core with
    several `curves` lists them in the order of their numbers, and has the first as its `curve`.

    A core with a stream top runs groups of `stream_jobs`, and its cycles are a group's. In those, a
    multiplier is occupied for `multiplier_cycles` on average. A core with a `word_port` has that in place of
    the wide ports: its inputs and results are in its memory.
    """

    format: int
    generator: str
    name: _Identifier
    top: _Identifier
    curve: str
    method: str
    field_bits: int
    scalar_bits: int
    constant_time: bool
    operations: list[str]
    cycles: int
    operation_cycles: dict[str, int]
    cycle_limit: int
    digit_port: DigitPort | None = None
    operands: dict[str, int] = {}
    programmable: bool = False
    protected: bool = False
    bus: str | None = None
    modulus: Annotated[str, Field(pattern=r"^0x[0-9a-f]+$")] | None = None
    signatures: dict[str, Signature] = {}
    curves: list[CurvePart] = []
    key_slots: int = 0
    sideload: bool = False
    stream_jobs: int = 0
    stream_timeout: int = 0
    multiplier_cycles: dict[str, float] = {}
    word_port: bool = False
    files: dict[_OwnPath, str] = {}

    @property
    def interface(self) -> Interface:
        signatures = {name: self.signatures.get(name) or self._implied(name) for name in self.operations}
        return Interface(signatures, self.operands)

    def _implied(self, name: str) -> Signature:
        signature = implied_signature(name, self.field_bits, self.scalar_bits)
        return replace(signature, statuses=tuple(Status), fixed_time=self.constant_time)

    @property
    def operand_address_bits(self) -> int:
        """The slot, and then five bits for the word."""
        return self.interface.slot_bits + 5

    @property
    def page_bits(self) -> int:
        """Of the number of a page, in the register map and at a word port."""
        return max(
            SLOTS_PAGE + self.interface.slots - 1, result_page(self.interface.results - 1)
        ).bit_length()

    @property
    def result_ports(self) -> list[str]:
        return [f"{result_port(position)}_o" for position in range(self.interface.results)]

    @property
    def scalar_port(self) -> str:
        return "digits_i" if self.digit_port else "k_i"

    @property
    def scalar_port_bits(self) -> int:
        return self.digit_port.bits if self.digit_port else self.scalar_bits

    @property
    def ports(self) -> list[tuple[str, bool, int]]:
        """The bare core's: each name, whether it is an input, and its width."""
        inputs = {"clk_i": 1, "rst_ni": 1, "start_i": 1}
        inputs |= {"op_i": self.interface.operation_bits} if len(self.operations) > 1 else {}
        if self.word_port:
            inputs |= {"zeroise_i": 1, "word_write_i": 1, "word_read_i": 1}
            inputs |= {"word_address_i": self.page_bits + 5, "word_data_i": 32}
            outputs = {"word_data_o": 32, "word_done_o": 1, "busy_o": 1, "done_o": 1, "status_o": 3}
            return [(name, name in inputs, bits) for name, bits in (inputs | outputs).items()]
        inputs |= {self.scalar_port: self.scalar_port_bits, "x_i": self.field_bits, "y_i": self.field_bits}
        if self.operands:
            inputs |= {"operand_write_i": 1, "operand_address_i": self.operand_address_bits}
            inputs |= {"operand_data_i": 32}
        inputs |= {"zeroise_i": 1, "random_i": 32, "random_valid_i": 1} if self.protected else {}
        outputs = {"random_ready_o": 1} if self.protected else {}
        outputs |= {"busy_o": 1, "done_o": 1, "status_o": 3} | dict.fromkeys(
            self.result_ports, self.field_bits
        )
        return [(name, name in inputs, bits) for name, bits in (inputs | outputs).items()]

    def loaded(self, curve: Curve | None) -> dict[str, int]:
        """The operands that put the curve, or the design's modulus, into a programmable core."""
        if not self.programmable:
            return {}
        return loaded_by(curve) if curve else {"p": int(self.modulus or "0", 16)}

    def job_line(
        self, vector: Vector, curve: Curve | None, scalar: int, expected: Sequence[int] | None = None
    ) -> str:
        """A line of the testbench's vector file. `scalar` is what the port takes for k.

        `expected` has the status, the results and the cycles. Without it, they say only whether the
        testbench is to withhold the random bits.
        """
        interface = self.interface
        if expected is None:
            expected = [Status.FAULT if is_starved(vector) else Status.OK, *[0] * interface.results, 0]
        code, operands = code_of(interface, vector), {**self.loaded(vector.curve or curve), **vector.operands}
        ports = interface.port_values(code, scalar, vector.x, vector.y, operands)
        numbers = [code, ports["k"], ports["x"], ports["y"], *expected]
        if self.operands:
            width = -(-self.field_bits // 32) * 32
            numbers.append(sum(ports[name] << slot * width for name, slot in self.operands.items()))
        return " ".join(f"{number:x}" for number in numbers) + "\n"


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @cached_property
    def curve(self) -> Curve:
        if not self.manifest.curve:
            raise InputError(f"the core in {self.folder} has a modulus, and no curve")
        return self._curve(0, self.manifest.curve)

    def _curve(self, number: int, name: str) -> Curve:
        file = curve_file(number)
        return curvesmith.curve(self.folder / file if file in self.manifest.files else name)

    @cached_property
    def suite(self) -> Suite:
        """Its test jobs, and what they must give. For a user's operation, this runs the copied source."""
        manifest = self.manifest
        curve = self.curve if manifest.curve else None
        whole = manifest.interface, curve, manifest.loaded(curve), manifest.protected, self._program
        if curve and not manifest.signatures:
            # The first release's design now compiles to another program. Its core randomised every kP.
            plain = {"validate"} if curve.cofactor == 1 else set()
            return Suite(*whole, randomised=frozenset(manifest.operations) - plain)
        if not manifest.curves:
            return Suite(*whole)
        parts = tuple(
            Suite(
                Interface(part.signatures, manifest.operands),
                self._curve(number, part.name),
                {},
                False,
                partial(self._program, part),
            )
            for number, part in enumerate(manifest.curves)
        )
        return SuiteOfCurves(
            *whole, parts, tuple((each.field_bits, each.scalar_bits) for each in manifest.curves)
        )

    def cycles_of(self, vector: Vector) -> int | None:
        """Those that the job must take if it succeeds; None if they depend on its inputs."""
        suite = self.suite
        part = self.manifest.curves[suite.number(vector)] if isinstance(suite, SuiteOfCurves) else None
        signature = (part or suite.interface).signatures[vector.operation]
        return (part or self.manifest).operation_cycles[vector.operation] if signature.fixed_time else None

    def _program(self, part: CurvePart | None = None) -> Program:
        design = load_design(self.folder / "design.toml")
        program = programs_by_curve(design)[part.name] if part else program_of(design)
        if program.interface.signatures != (part or self.manifest.interface).signatures:
            raise InputError(
                f"the operations in {self.folder} no longer have the signatures of its core; build it again"
            )
        return program

    @cached_property
    def rtl(self) -> dict[str, str]:
        """The text of each file in files.f as it is now, edits included, in compile order."""
        names = [line.strip() for line in curvesmith.read_text(self.folder / "files.f").splitlines()]
        return {name: curvesmith.read_text(self.folder / name) for name in names if name}

    @cached_property
    def packed(self) -> Callable[[int], int]:
        """From k to what the core's port takes. With a digit port, this runs the bundle's recoding.py."""
        if not (port := self.manifest.digit_port):
            return int
        function = load_plugin(str(self.folder / port.function))
        return PortDigits(self.manifest.scalar_bits, function, port.largest, port.odd).packed

    @property
    def testbench(self) -> str:
        return curvesmith.read_text(self.folder / "tb" / f"{self.manifest.name}_tb.sv")


def open_bundle(folder: Bundle | str | PathLike[str]) -> Bundle:
    if isinstance(folder, Bundle):
        return folder
    if _unfinished(Path(folder)):
        raise InputError(
            f"a build into {folder} was stopped or is still running, so its files may be of two designs; "
            "build it again"
        )
    return Bundle(Path(folder), _read_manifest(folder))


def _unfinished(folder: Path) -> dict[Path, Manifest]:
    """The drafts that builds have begun to move into the folder. A draft's manifest is the last to move."""
    manifests = {}
    for draft in drafts_in(folder):
        with suppress(InputError):
            manifests[draft] = _read_manifest(draft)
    return manifests


def _read_manifest(folder: str | PathLike[str]) -> Manifest:
    path = Path(folder) / MANIFEST
    if not path.is_file():
        raise InputError(
            f"{folder} is not a bundle, as it has no {MANIFEST}; make one with `curvesmith build`"
        )
    try:
        manifest = Manifest.model_validate_json(curvesmith.read_text(path))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: {place and place + ': '}{first['msg']}; build the bundle again") from None
    if manifest.format != FORMAT:
        raise InputError(
            f"{path}: this release reads format {FORMAT}, not {manifest.format}; upgrade Curvesmith"
        )
    return manifest


def write_bundle(
    folder: Path, manifest: Manifest, files: Mapping[str, str], *, force: bool = False
) -> Bundle:
    """Replaces an earlier bundle's files and leaves all others. `force` replaces edited ones too."""
    contents = {name: text.encode() for name, text in files.items()}
    manifest = manifest.model_copy(update={"files": {name: _digest(data) for name, data in contents.items()}})
    contents[MANIFEST] = (manifest.model_dump_json(indent=2) + "\n").encode()
    draft = draft_beside(folder / MANIFEST if folder.is_dir() else folder)
    with writing(folder):
        unfinished = _unfinished(folder)
        earlier = _replaceable(folder, contents, unfinished.values(), force)
        try:
            for name, data in contents.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
            if not folder.exists():
                draft.rename(folder)
                return Bundle(folder, manifest)
            draft = draft.rename(draft_beside(folder / MANIFEST))  # another build may have made the folder
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            raise
        # If the build stops from here on, the draft stays, and its manifest says which files it wrote.
        for name in earlier.difference(contents):
            (folder / name).unlink(missing_ok=True)
        for name in contents:  # the manifest is last
            (folder / name).parent.mkdir(exist_ok=True)
            (draft / name).replace(folder / name)
    for each in (*unfinished, draft):
        shutil.rmtree(each, ignore_errors=True)
    return Bundle(folder, manifest)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _replaceable(
    folder: Path, contents: Mapping[str, bytes], unfinished: Iterable[Manifest], force: bool
) -> set[str]:
    """The files that earlier builds wrote. Raises InputError if writing would lose anything else."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a folder for the bundle")
    try:
        finished = _read_manifest(folder).files
    except InputError:
        finished = {}
    written = [*finished.items(), *(file for manifest in unfinished for file in manifest.files.items())]
    earlier = dict(written)
    for name in dict.fromkeys([*contents, *earlier]):
        path = folder / name
        if not path.exists() or (name == MANIFEST and finished):
            continue
        data = path.read_bytes()
        if data == contents.get(name) or (name, _digest(data)) in written:
            continue
        if name not in earlier:
            raise InputError(
                f"{path} exists and Curvesmith did not write it; move it, or choose another folder"
            )
        if not force:
            raise InputError(
                f"{path} was edited after it was built; choose another folder, or replace it with --force"
            )
    return set(earlier)
