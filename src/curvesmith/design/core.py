"""Resolves a design to a Program and a Machine, and compiles the one for the other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

import curvesmith
from curvesmith import Curve, formulas
from curvesmith.compiler.driver import Compilation, compile_program
from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.units import (
    CarrySaveMultiplier,
    DivstepInverter,
    Processor,
    WordSerialAdder,
    digit_unit,
)
from curvesmith.design.model import Design
from curvesmith.design.stored import read_schedule
from curvesmith.design.vectors import random_point
from curvesmith.errors import InputError
from curvesmith.formulas import Formula, Ladder
from curvesmith.methods import METHODS, Job
from curvesmith.program.structure import Program

#: The scalars over which a variable-time design's cycles are averaged.
SAMPLES = 100


@dataclass(frozen=True)
class Cycles:
    """From `start_i` to `done_o`, by the cycle-exact model. `spent` is the mean for each block."""

    mean: float
    least: int
    most: int
    spent: Mapping[str, float]


@dataclass(frozen=True)
class Core:
    """A compiled design. `program` is the method's, before lowering."""

    design: Design
    curve: Curve
    formulas: Mapping[str, Formula | Ladder]
    program: Program
    processor: Processor
    compilation: Compilation

    @property
    def name(self) -> str:
        """The prefix of every module."""
        return (self.design.name or "kp").replace("-", "_")

    @cached_property
    def cycles(self) -> Cycles:
        random = Random(0)
        point = random_point(self.curve, random)
        bound = self.curve.order if self.curve.order_is_prime else None
        runs = [
            self.compilation.model.run(random.randrange(1, bound or 1 << self.curve.scalar_bits), *point)
            for _ in range(1 if self.program.constant_time else SAMPLES)
        ]
        counts = [run.cycles for run in runs]
        names = dict.fromkeys(name for run in runs for name in run.spent)
        spent = {name: sum(run.spent.get(name, 0) for run in runs) / len(runs) for name in names}
        return Cycles(sum(counts) / len(runs), min(counts), max(counts), spent)


def compile_design(design: Design, *, progress: Callable[[str], None] | None = None) -> Core:
    """`progress` is told of each long step."""
    curve = curvesmith.curve(design.curve)
    if design.method not in METHODS:
        similar = curvesmith.nearest(design.method, METHODS) or list(METHODS)
        raise InputError(f"a core has no method '{design.method}'; try {', '.join(similar)}")
    own = {
        operation: formulas.load(source, shape=curve.form, operation=operation)
        for operation, source in design.formulas.model_dump(exclude_none=True).items()
    }
    program = METHODS[design.method](Job(curve, design.coordinates, design.width, own))
    processor = _processor(design, program)
    compilation = compile_program(
        program,
        processor.machine(),
        thoroughness=design.scheduler.effort,
        pipelining=design.scheduler.pipelining,
        stored=read_schedule(design, curve),
        progress=progress,
    )
    processor = replace(processor, adder=replace(processor.adder, halving=compilation.uses(Opcode.HALVE)))
    return Core(design, curve, own, program, processor, compilation)


def _processor(design: Design, program: Program) -> Processor:
    field = program.field

    def within(bits: int) -> int:
        return min(bits, field.bits)

    multiplier = CarrySaveMultiplier(field, within(design.multiplier.digit), within(design.multiplier.word))
    inverter = DivstepInverter(field, within(design.inverter.word), multiplier.montgomery)
    return Processor(
        multiplier,
        design.multiplier.count,
        WordSerialAdder(field, within(design.adder.word)),
        design.adder.count,
        inverter if design.inversion == "unit" else None,
        digit_unit(program.digits),
        design.registers.lanes,
        design.registers.write_ports,
        design.registers.forwarding,
    )
