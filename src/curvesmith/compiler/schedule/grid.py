"""Fixed issue cycles for pipelined multipliers, in a loop that is to keep them busy all the time.

Left to itself, list scheduling gives an addition the issue slot or the write port that a multiplier is about
to need, and leaves gaps that are too short for a multiplication. On a grid, each multiplier starts only in
its own cycle of the interval, and nothing else may use its slot then, or its port when the result comes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from curvesmith.compiler.instructions import Constant, Place
from curvesmith.compiler.machine import CONTROL_OPCODES, PRODUCTS
from curvesmith.compiler.schedule.problem import Problem, Use
from curvesmith.program.block import Kind


@dataclass(frozen=True)
class Grid:
    """`phases` has, for each task and unit, the cycles of the interval in which it may start there."""

    interval: int
    phases: Sequence[Mapping[int, frozenset[int]]]

    def next_start(self, task: int, unit: int, start: int) -> int:
        return start + min((phase - start) % self.interval for phase in self.phases[task][unit])


def grids(problem: Problem) -> Iterator[Grid]:
    """One for each even spacing of the multipliers that leaves every other task some cycle."""
    is_product = [each.opcode in PRODUCTS for each in problem.instructions]
    if not any(is_product):
        return
    product = problem.tasks[is_product.index(True)]
    interval, multipliers = product.interval, product.uses

    def held(uses: Sequence[Use], phase: int) -> set[tuple[str, int]]:
        return {(use.resource, (phase + use.offset) % interval) for use in uses}

    for spacing in range(interval // len(multipliers), 0, -1) if len(multipliers) > 1 else [0]:
        own = {unit: frozenset({place * spacing}) for place, unit in enumerate(multipliers)}
        kept = set().union(*(held(multipliers[unit], phase) for unit, (phase,) in own.items()))
        phases = [
            own
            if multiplies
            else {
                unit: frozenset(phase for phase in range(interval) if kept.isdisjoint(held(uses, phase)))
                for unit, uses in task.uses.items()
            }
            for task, multiplies in zip(problem.tasks, is_product, strict=True)
        ]
        if all(all(each.values()) for each in phases):
            yield Grid(interval, phases)


def staggered(problem: Problem, span: int) -> list[int]:
    """A first cycle for each task, which spreads the interleaved jobs' arithmetic evenly over `span` cycles.

    In step, the jobs would all wait for the same result at once. Tasks that share a register are one job's.
    """
    jobs: list[set[Place]] = []
    places = [
        {place for place in (*each.reads, each.result) if place and _is_own(place)}
        for each in problem.instructions
    ]
    for own in filter(None, places):
        joined = own.union(*(job for job in jobs if not job.isdisjoint(own)))
        jobs = [*(job for job in jobs if job.isdisjoint(own)), joined]
    jobs.sort(key=lambda job: next(task for task, own in enumerate(places) if own & job))
    numbers = {place: number for number, job in enumerate(jobs) for place in job}
    return [
        0 if each.opcode in CONTROL_OPCODES or not own else span * numbers[next(iter(own))] // len(jobs)
        for each, own in zip(problem.instructions, places, strict=True)
    ]


def _is_own(place: Place) -> bool:
    """The jobs share constants and loop counters."""
    return not isinstance(place, Constant) and place.kind is not Kind.INDEX
