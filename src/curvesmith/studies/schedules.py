"""What the scheduler made of a design, block by block."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from curvesmith.compiler.machine import Opcode
from curvesmith.design import Core


@dataclass(frozen=True)
class Slot:
    """One instruction on its unit, which it keeps from `start` until `end`."""

    unit: str
    opcode: Opcode
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class BlockReport:
    """`cycles` is what each run costs: for a `pipelined` loop its period, which is less than its length.

    `runs` is the estimate for a typical job, and `spent` the model's count of the job's cycles here.
    """

    name: str
    levels: int
    cycles: int
    lower_bound: int
    pipelined: bool
    runs: float
    spent: float
    slots: Sequence[Slot]

    @property
    def operations(self) -> Mapping[str, int]:
        return Counter(slot.opcode.value for slot in self.slots)

    def use(self, unit: str) -> float:
        """The share of the block's cycles in which the unit is busy."""
        return sum(slot.end - slot.start for slot in self.slots if slot.unit == unit) / max(1, self.cycles)


def block_reports(core: Core) -> list[BlockReport]:
    machine, runs = core.compilation.machine, core.compilation.program.blocks
    reports = []
    for block, plan in core.compilation.plans.items():
        schedule = plan.schedule
        slots = [
            Slot(
                machine.units[unit].name,
                each.opcode,
                str(each),
                start,
                start + machine.timing(each.opcode).interval,
            )
            for each, start, unit in zip(plan.instructions, schedule.starts, schedule.units, strict=True)
        ]
        spent = core.cycles.spent.get(block.name, 0.0)
        pipelined = schedule.period is not None
        reports.append(
            BlockReport(
                block.name,
                plan.levels,
                schedule.cycles,
                plan.lower_bound,
                pipelined,
                runs[block],
                spent,
                slots,
            )
        )
    return reports


def main_blocks(reports: Sequence[BlockReport]) -> list[BlockReport]:
    """Those that take a twentieth of the job or more."""
    total = sum(report.spent for report in reports)
    return [report for report in reports if 20 * report.spent >= total]
