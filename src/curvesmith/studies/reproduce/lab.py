"""Takes the measurements of cores that the studies ask for, on worker processes."""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from curvesmith.bundle import Bundle, build
from curvesmith.bundle.instances import instance
from curvesmith.bundle.rendering import rtl_source
from curvesmith.compiler.machine import Opcode
from curvesmith.design import Core, Design, compile_design, load_design
from curvesmith.design.core import SAMPLES
from curvesmith.design.vectors import random_vectors
from curvesmith.errors import CheckError, WeakCurveWarning
from curvesmith.flows import simulate, synthesise
from curvesmith.flows.cache import workspace
from curvesmith.studies.charts import Chart
from curvesmith.studies.gantt import gantt_chart
from curvesmith.studies.graphs import graph_chart
from curvesmith.studies.leakage import Leakage, measure_leakage
from curvesmith.studies.schedules import BlockReport, block_reports

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

RTL_RUNS = 3
SCHEDULED = "scheduled"
MODELLED = f"modelled: mean of {SAMPLES} scalars"
SIMULATED = f"simulated: {RTL_RUNS} RTL runs equal the model, which gives the mean of {SAMPLES} scalars"
ROUTED = "routed: nextpnr, ECP5-85F, one seed"
PLACED = "placed but not routed: nextpnr, ECP5-85F, one seed"

_SHELL = Path(__file__).parent / "shell.sv"
_SHELL_SIGNALS = {
    **{port: port for port in ("clk_i", "rst_ni", "start_i")},
    "op_i": "op_e'(k_i[OpBits-1:0])",
    "a_i": "x_i",
    "b_i": "y_i",
    "modulus_i": "k_i[FieldBits-1:0]",
    "result_o": "x_o",
    "comparison_o": "done_o",
}


@dataclass(frozen=True)
class Scale:
    """The size of a run. The defaults are the papers' own; anything less is for trying the command out.

    `curves` has a stand-in for any curve that a preset names. `multipliers` and `widths`, if given, are the
    only ones tried. `words` are the values of Tawalbeh's L; nextpnr stalls on the carry chains of 128.
    `rounds` are the repeats of each timing, and `runs` those of the two-thread experiment. `traces` is the
    size of each set in a leakage test.
    """

    curves: Mapping[str, str] = field(default_factory=dict)
    multipliers: Sequence[int] | None = None
    widths: Sequence[int] | None = None
    words: Sequence[int] = (8, 16, 32, 64)
    effort: str = "list"
    simulator: str = "cxxrtl"
    rounds: int = 41
    traces: int = 40
    runs: int = 5


@dataclass(frozen=True)
class Timing:
    """A core's mean cycles for a kP, the cycles of one field multiplication, and its blocks by name.

    `charts` has the dataflow graph of the doubling and of the addition, each beside its Gantt chart.
    """

    cycles: float
    product: int
    field_bits: int
    blocks: Mapping[str, BlockReport]
    charts: Mapping[str, Chart]


@dataclass(frozen=True)
class Part:
    """A whole core, or its "multiplier" or "adder" alone."""

    design: Design
    unit: str | None = None


@dataclass(frozen=True)
class Lab:
    """Without `synthesis` there are no areas, and without `routing` no frequencies."""

    scale: Scale
    synthesis: bool
    routing: bool
    folder: Path
    pool: Executor
    progress: Callable[[str], None]

    @property
    def unsynthesised(self) -> str | None:
        return None if self.synthesis else "It needs --synth."

    @property
    def unrouted(self) -> str | None:
        return None if self.routing else "It needs --route."

    @property
    def incomplete(self) -> str | None:
        """Why there is no result that takes both an area and a clock, if there is none."""
        return None if self.synthesis and self.routing else "It needs --synth and --route."

    def design(self, preset: str, changes: Mapping[str, Any] | None = None) -> Design:
        curve = load_design(preset).curve
        scaled = {"curve": self.scale.curves.get(curve, curve), "scheduler.effort": self.scale.effort}
        return load_design(preset, scaled | dict(changes or {}))

    def model(self, designs: Mapping[Key, Design]) -> dict[Key, Timing]:
        return self._each("modelled", _timing, designs, None)

    def simulate(self, designs: Mapping[Key, Design]) -> dict[Key, Timing]:
        """As `model`, once the RTL has given the engine's points in the model's cycles."""
        return self._each("simulated", _timing, designs, self.scale.simulator)

    def leakage(self, designs: Mapping[Key, Design]) -> dict[Key, Leakage]:
        return self._each("probed", _leakage, designs, self.scale.traces)

    def luts(self, parts: Mapping[Key, Part], target: str) -> dict[Key, int]:
        return self._each("synthesised", _luts, parts, target) if self.synthesis else {}

    def megahertz(self, parts: Mapping[Key, Part], *, place: bool = False) -> dict[Key, float]:
        """`place` stops after placement, so that the clock rate rests on estimated wires."""
        return self._each("placed" if place else "routed", _megahertz, parts, place) if self.routing else {}

    def _each(
        self, done: str, measure: Callable[..., Result], subjects: Mapping[Key, Any], *options: object
    ) -> dict[Key, Result]:
        futures = {key: self.pool.submit(measure, subject, *options) for key, subject in subjects.items()}
        results = {}
        for key, future in futures.items():
            results[key] = future.result()
            self.progress(f"  {done} {len(results)} of {len(futures)}")
        return results


def start_worker() -> None:
    """Curves that are made to a width have no known order, which is no concern here."""
    warnings.simplefilter("ignore", WeakCurveWarning)


def _timing(design: Design, simulator: str | None) -> Timing:
    core = compile_design(design)
    if simulator:
        _check_rtl(core, simulator)
    blocks = {report.name: report for report in block_reports(core)}
    product = core.compilation.machine.timing(Opcode.MULTIPLY).latency
    charts = {
        name: {"hconcat": [graph_chart(core, block), gantt_chart(core, block)], "spacing": 30}
        for name, block in blocks.items()
        if name in ("doubling", "addition")
    }
    return Timing(core.cycles.mean, product, core.curve.field_bits, blocks, charts)


def _check_rtl(core: Core, simulator: str) -> None:
    with workspace() as work:
        simulation = simulate(build(core, work), random_vectors(core.curve, RTL_RUNS), simulator=simulator)
    for run in simulation.runs:
        modelled = core.compilation.model.run(run.vector.k, run.vector.x, run.vector.y).cycles
        if run.problem or run.cycles != modelled:
            problem = run.problem or f"it takes {run.cycles} cycles, and the model {modelled}"
            raise CheckError(f"the RTL of {core.name} fails for k = {run.vector.k:#x}: {problem}")


def _leakage(design: Design, traces: int) -> Leakage:
    with workspace() as work:
        return measure_leakage(build(design, work), traces=traces)


def _luts(part: Part, target: str) -> int:
    with workspace() as work:
        return synthesise(_bundle(part, work), target).luts


def _megahertz(part: Part, place: bool) -> float:
    with workspace() as work:
        frequency = synthesise(_bundle(part, work), "ecp5", route=True, place=place).fmax_mhz
    assert frequency is not None
    return frequency


def _bundle(part: Part, folder: Path) -> Bundle:
    """For a unit, a shell with the same ports takes the core's place."""
    core = compile_design(part.design)
    bundle = build(core, folder)
    if part.unit:
        module = core.processor.instances[f"{part.unit}0"]
        unit = " ".join(instance(module, core.name, "unit", _SHELL_SIGNALS).split())
        unit += " assign done_o = 1'b0;" * ("comparison_o" not in module.ports)
        shell = f"`define UNIT {unit}\n{rtl_source(_SHELL, core.name)}"
        (folder / "rtl" / f"{core.name}_core.sv").write_text(shell, "utf-8")
    return bundle
