"""Resolves a design to a Program and a Machine, and compiles the one for the other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random

import curvesmith
from curvesmith import Curve
from curvesmith.compiler.driver import Compilation, compile_program
from curvesmith.compiler.machine import Opcode
from curvesmith.compiler.units.processor import Processor
from curvesmith.design.hardware import processor
from curvesmith.design.model import Design
from curvesmith.design.stored import read_schedule
from curvesmith.design.vectors import random_point
from curvesmith.formulas import Formula, Ladder
from curvesmith.methods import Job, program_for
from curvesmith.program.block import OPERATION_CODES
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
    _cycles: dict[str, Cycles] = field(default_factory=dict, repr=False, compare=False)

    @property
    def name(self) -> str:
        """The prefix of every module."""
        return (self.design.name or "kp").replace("-", "_")

    @property
    def cycles(self) -> Cycles:
        """Those of the first operation."""
        return self.cycles_of(next(iter(self.program.entries)))

    def cycles_of(self, operation: str) -> Cycles:
        if operation not in self._cycles:
            self._cycles[operation] = self._measure(OPERATION_CODES[operation])
        return self._cycles[operation]

    def _measure(self, code: int) -> Cycles:
        random = Random(0)
        point = random_point(self.curve, random)
        bound = self.curve.order if self.curve.order_is_prime else None
        runs = [
            self.compilation.model.run(
                random.randrange(1, bound or 1 << self.curve.scalar_bits), *point, code
            )
            for _ in range(1 if self.program.constant_time else SAMPLES)
        ]
        counts = [run.cycles for run in runs]
        names = dict.fromkeys(name for run in runs for name in run.spent)
        spent = {name: sum(run.spent.get(name, 0) for run in runs) / len(runs) for name in names}
        return Cycles(sum(counts) / len(runs), min(counts), max(counts), spent)


def compile_design(design: Design, *, progress: Callable[[str], None] | None = None) -> Core:
    """`progress` is told of each long step."""
    curve = curvesmith.curve(design.curve)
    job = Job(
        curve, design.method, design.coordinates, design.width, design.formulas.model_dump(exclude_none=True)
    )
    program = program_for(job, design.operations)
    compilation = compile_program(
        program,
        processor(design, program).machine(),
        thoroughness=design.scheduler.effort,
        pipelining=design.scheduler.pipelining,
        stored=read_schedule(design, curve),
        progress=progress,
    )
    needed = processor(design, program, halving=compilation.uses(Opcode.HALVE))
    return Core(design, curve, job.formulas, program, needed, compilation)
