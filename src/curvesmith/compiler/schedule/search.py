"""Finds a block's plan: the best form of its arithmetic, with that form's best schedule."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from math import inf
from random import Random

from curvesmith.compiler.instructions import Instruction, select_instructions
from curvesmith.compiler.machine import PRODUCTS, Machine, Opcode
from curvesmith.compiler.passes import arithmetic, fused
from curvesmith.compiler.passes.association import Form, choices
from curvesmith.compiler.schedule.grid import grids, staggered
from curvesmith.compiler.schedule.listing import Priority, list_schedule, modulo_schedule
from curvesmith.compiler.schedule.problem import Problem, Schedule
from curvesmith.field import Field
from curvesmith.program.block import Block, Kind, Variable


@dataclass(frozen=True, eq=False)
class Setting:
    """A block, and what its place in the program allows.

    `looped` blocks keep their constants in registers. A block that is the whole body of one loop
    may be `pipelined`; `condition` is then that loop's flag, if it has one. `bounds` are those of
    the block's variables, on a machine with headroom.
    """

    block: Block
    field: Field
    machine: Machine
    looped: bool = False
    pipelined: bool = False
    condition: Variable | None = None
    bounds: tuple[tuple[Variable, int], ...] = ()

    @cached_property
    def _identity(self) -> Hashable:
        block, machine = self.block, self.machine
        units = tuple(
            (unit.name, tuple(unit.timings.items()), unit.lane, unit.port, unit.modulus)
            for unit in machine.units
        )
        work = block.nodes, tuple(block.assignments.items()), self.looped, self.pipelined, self.condition
        registers = machine.representation, machine.settling(Kind.FIELD), machine.headroom, self.bounds
        return work, units, registers, tuple(machine.powers), machine.wired_to, machine.loaded, machine.bits

    def __eq__(self, other: object) -> bool:
        """Settings with the same work on the same machine have the same plan, in whatever design."""
        return isinstance(other, Setting) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def arithmetic(self, form: Form) -> Block:
        return arithmetic(self.block, form, self.field, self.machine, dict(self.bounds))

    def instructions(self, form: Form) -> list[Instruction]:
        block = fused(self.arithmetic(form), self.field, self.machine)
        return select_instructions(block, self.field, self.machine, hoist=self.looped)

    def problem(self, form: Form) -> Problem:
        return Problem(self.instructions(form), self.machine, self.condition)


@dataclass(frozen=True)
class Plan:
    """`levels` counts the products that follow one another when the block runs alone.

    No schedule of this form takes fewer cycles than `lower_bound`.
    """

    form: Form
    instructions: Sequence[Instruction]
    schedule: Schedule
    levels: int
    lower_bound: int


@dataclass(frozen=True)
class Effort:
    """How many forms to try, and CP-SAT's deterministic time; none of it depends on the clock."""

    forms: int
    solver: float = 0.0


@lru_cache(maxsize=1024)
def plan_block(setting: Setting, effort: Effort) -> Plan:
    search = _Search(setting)
    if not search.problem.tasks:
        return Plan({}, [], search.schedule, 0, 0)
    if setting.machine.jobs > 1:
        alone = search.plan(0.0)
        if (effort.forms and search.stagger()) or (
            setting.pipelined and search.saturate(2 + effort.forms // 24)
        ):
            return replace(search.plan(0.0), levels=alone.levels)
    search.shorten(effort.forms)
    if search.problem.chosen:
        search.advance(2 * effort.forms)
    alone = search.plan(0.0 if setting.pipelined else effort.solver)
    if not setting.pipelined:
        return alone
    search.pipeline(effort.forms // 4)
    overlapped = search.plan(effort.solver)
    if overlapped.schedule.cycles < alone.schedule.cycles:
        return replace(overlapped, levels=alone.levels)
    return alone


def levels(instructions: Sequence[Instruction], schedule: Schedule, machine: Machine) -> int:
    """The longest series of products in which each starts as, or after, the one before it ends."""
    count = free = 0
    for start in sorted(
        s for s, i in zip(schedule.starts, instructions, strict=True) if i.opcode in PRODUCTS
    ):
        if start >= free:
            count, free = count + 1, start + machine.timing(Opcode.MULTIPLY).latency - 1
    return count


class _Search:
    """A walk over forms, which keeps the best schedule that it meets."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._choices = choices(setting.block) if setting.machine.able[Opcode.MULTIPLY] else []
        self._random = Random(0)
        self.form: Form = {}
        self.problem = setting.problem(self.form)
        self.schedule = list_schedule(self.problem, Priority(self.problem))

    def shorten(self, steps: int) -> None:
        # The walk takes any step that is no worse, so it crosses plateaus. It counts a form's bound
        # beside its length: a form that could be shorter deserves more attempts, even if it is not yet.
        here, standing = self.form, self.schedule.length + self.problem.length_bound()
        lowest = self.problem.length_bound()
        for _ in range(steps):
            if not self._choices and self.schedule.length == self.problem.length_bound():
                return
            form, problem = self._neighbour(here)
            bound = problem.length_bound()
            if 2 * bound > standing:
                continue
            # A gap of a twentieth is usually a whole level, lost to an unlucky packing.
            attempts = 12 if 20 * bound < 19 * self.schedule.length and bound <= lowest else 2
            lowest = min(lowest, bound)
            schedules = (list_schedule(problem, priority) for priority in self._priorities(problem, attempts))
            schedule = min(schedules, key=lambda schedule: schedule.length)
            self._consider(form, problem, schedule)
            if schedule.length + bound <= standing:
                here, standing = form, schedule.length + bound

    def advance(self, steps: int) -> None:
        """Tries to start single products sooner, while secret choices take the issue slots.

        The critical path runs through those choices, so it would leave the multipliers idle until they end.
        """
        problem, priority, length = self.problem, Priority(self.problem), inf
        products = [at for at, each in enumerate(problem.instructions) if each.opcode in PRODUCTS]
        for _ in range(steps if products and self.schedule.length > problem.length_bound() else 0):
            cycles = self._random.uniform(-0.5, 1) * max(problem.tails) / 2
            other = priority.favouring(problem, self._random.choice(products), cycles)
            if (schedule := list_schedule(problem, other)).length <= length:
                priority, length = other, schedule.length
                self._consider(self.form, problem, schedule)

    def pipeline(self, steps: int) -> None:
        # Runs that merely follow one another are a loop too, and a start for the search.
        slack = 0 if self.problem.decider is None else 1 + self.problem.machine.branch_delay
        self.schedule = replace(
            self.schedule, length=self.schedule.length + slack, period=self.schedule.length + slack
        )
        for step in range(steps + 1):
            form, problem = self._neighbour(self.form) if step else (self.form, self.problem)
            for priority in self._priorities(problem):
                period, stride = self.schedule.cycles, 1
                while period > 0 and (schedule := modulo_schedule(problem, priority, period)):
                    self._consider(form, problem, schedule)
                    period, stride = period - stride, 2 * stride

    def saturate(self, attempts: int) -> bool:
        """Whether it finds a loop, on a grid, that is within a sixteenth of its bound.

        Interleaved jobs usually have one, and then no other association can gain much.
        """
        problem, bound = self.problem, self.problem.period_bound()
        priorities, options = self._priorities(problem, attempts), list(grids(problem))
        offsets = [staggered(problem, bound * eighths // 8) for eighths in (0, 2, 4, 6, 8)]
        for period in range(bound, bound + bound // 16 + 1):
            fitting = [*(grid for grid in options if period % grid.interval == 0), None]
            for grid, priority, firsts in product(fitting, priorities, offsets):
                if schedule := modulo_schedule(problem, priority, period, grid, firsts):
                    self.schedule = schedule
                    return True
        return False

    def stagger(self) -> bool:
        """Lets each interleaved job lag the one before. Whether that leaves too little to search for.

        A loop that is within a sixteenth of its bound is not pipelined, which would double its microcode.
        """
        problem, usual = self.problem, Priority(self.problem)
        for share in (16, 12, 8, 6, 4, 2):
            offsets = staggered(problem, self.schedule.length // share)
            self._consider(self.form, problem, list_schedule(problem, usual.behind(offsets)))
        bound = problem.issue_bound()
        return self.schedule.length <= bound + (
            bound // 16 if self._setting.pipelined else max(problem.tails)
        )

    def plan(self, solver_time: float) -> Plan:
        bound = self.problem.period_bound() if self.schedule.period else self.problem.length_bound()
        if solver_time and bound < self.schedule.cycles:
            from curvesmith.compiler.schedule.solver import solve  # OR-Tools takes a second to load

            self.schedule, bound = solve(self.problem, self.schedule, bound, solver_time)
        instructions = self.problem.instructions
        return Plan(
            self.form,
            instructions,
            self.schedule,
            levels(instructions, self.schedule, self._setting.machine),
            bound,
        )

    def _neighbour(self, here: Form) -> tuple[Form, Problem]:
        if not self._choices:
            return self.form, self.problem
        form = dict(here)
        for _ in range(self._random.randint(1, 3)):
            node = self._random.choice(self._choices)
            form[node] = self._random.getrandbits(20)
            if self._random.random() < 0.2:
                del form[node]
        return form, self._setting.problem(form)

    def _priorities(self, problem: Problem, random: int = 2) -> list[Priority]:
        return [Priority(problem), *(Priority(problem, self._random) for _ in range(random))]

    def _consider(self, form: Form, problem: Problem, schedule: Schedule) -> None:
        def cost(problem: Problem, schedule: Schedule) -> tuple[int, int]:
            return schedule.cycles, sum(each.opcode in PRODUCTS for each in problem.instructions)

        if cost(problem, schedule) <= cost(self.problem, self.schedule):
            self.form, self.problem, self.schedule = form, problem, schedule
