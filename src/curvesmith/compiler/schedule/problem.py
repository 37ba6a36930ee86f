"""A block's instructions as tasks, precedences and resources: what both schedulers solve."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from curvesmith.compiler.instructions import Instruction, Place
from curvesmith.compiler.machine import STREAMS, Machine, Opcode
from curvesmith.program.block import Kind, Variable


@dataclass(frozen=True)
class Schedule:
    """Each instruction's issue cycle and unit.

    With a `period`, the block is a software-pipelined loop: a run starts every `period` cycles,
    while the one before it is still ending. No more than two runs overlap.
    """

    starts: tuple[int, ...]
    units: tuple[int, ...]
    length: int
    period: int | None = None

    @property
    def cycles(self) -> int:
        """What one more run costs."""
        return self.period or self.length


class Use(NamedTuple):
    """A resource that is held for `duration` cycles, from `offset` cycles after the issue."""

    resource: str
    offset: int
    duration: int


class Task(NamedTuple):
    """`uses` has the resources for each unit that can run the task. The block ends `span` after its issue."""

    uses: dict[int, tuple[Use, ...]]
    interval: int
    span: int


class Edge(NamedTuple):
    """`after` issues at least `delay` cycles after `before`; a delay may be negative."""

    before: int
    after: int
    delay: int


class Problem:
    """`edges` run forwards within a run; `carried` edges run from one run of a loop to the next.

    `condition` is the flag on which a loop goes round. A pipelined loop must know it one cycle before
    the next run starts, and earlier by the machine's branch delay. `chosen` has the secret choices' results.
    """

    def __init__(
        self, instructions: Sequence[Instruction], machine: Machine, condition: Variable | None = None
    ):
        self.instructions = instructions
        self.machine = machine
        self.chosen = {each.result for each in instructions if each.opcode is Opcode.CHOOSE}
        self.tasks = [self._task(instruction) for instruction in instructions]
        self.decider = next(
            (i for i, each in enumerate(instructions) if condition and each.result == condition), None
        )
        self.edges = self._dependences(instructions)

    @cached_property
    def carried(self) -> list[Edge]:
        count = len(self.instructions)
        return [
            Edge(before, after - count, delay)
            for before, after, delay in self._dependences([*self.instructions, *self.instructions])
            if before < count <= after
        ]

    @cached_property
    def heads(self) -> list[int]:
        """The earliest cycle of each task, with units to spare."""
        heads = [0] * len(self.tasks)
        for before, after, delay in self.edges:
            heads[after] = max(heads[after], heads[before] + delay)
        return heads

    @cached_property
    def tails(self) -> list[int]:
        """The fewest cycles from each task's issue to the end of the block."""
        tails = [task.span for task in self.tasks]
        for before, after, delay in reversed(self.edges):
            tails[before] = max(tails[before], tails[after] + delay)
        return tails

    def length(self, starts: Sequence[int]) -> int:
        return max((start + task.span for start, task in zip(starts, self.tasks, strict=True)), default=0)

    def length_bound(self) -> int:
        """No schedule is shorter: the critical path, and the work of each kind of unit."""
        bound = self.length(self.heads)
        for units, tasks in self.kinds.items():
            lead = min(self.heads[task] for task in tasks)
            trail = min(self.tails[task] - self.tasks[task].interval for task in tasks)
            bound = max(bound, lead + self._work(len(units), tasks) + trail)
        return bound

    def issue_bound(self) -> int:
        """The work of the busiest kind of unit, or lane."""
        lanes = ({self.machine.units[unit].lane for unit in task.uses} for task in self.tasks)
        issues = Counter(lane for each in lanes if len(each) == 1 for lane in each - {None})
        return max(
            *(self._work(len(units), tasks) for units, tasks in self.kinds.items()), 0, *issues.values()
        )

    def period_bound(self) -> int:
        """No pipelined loop goes round faster: the work of its units and lanes, and the recurrences."""
        low = max(-(-self.length_bound() // 2), self.issue_bound())
        high = max(low, self.length_bound())
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.releases(middle) is None else (low, middle)
        return low

    def releases(self, period: int) -> list[int] | None:
        """The earliest cycle of each task in a loop of that period, or None if a recurrence is longer."""
        if any(task.interval > period for task in self.tasks):
            return None
        starts = list(self.heads)
        edges = [Edge(before, after, delay - period) for before, after, delay in self.carried] + self.edges
        for _ in range(len(self.carried) + 1):
            settled = True
            for before, after, delay in edges:
                if starts[before] + delay > starts[after]:
                    starts[after] = starts[before] + delay
                    settled = False
            if not self.fits(starts, period):
                return None
            if settled:
                return starts
        return None

    def fits(self, starts: Sequence[int], period: int) -> bool:
        """Whether a run ends within two periods, and decides on the next within one."""
        in_time = self.decider is None or starts[self.decider] + self.decision < period
        return in_time and self.length(starts) <= 2 * period

    @property
    def decision(self) -> int:
        """Cycles from the issue of the `decider` to the first in which a branch may end."""
        return 0 if self.decider is None else self.tasks[self.decider].span + self.machine.branch_delay

    @cached_property
    def kinds(self) -> dict[tuple[int, ...], list[int]]:
        """The tasks of each set of like units."""
        kinds: dict[tuple[int, ...], list[int]] = {}
        for index, task in enumerate(self.tasks):
            kinds.setdefault(tuple(task.uses), []).append(index)
        return kinds

    def _work(self, units: int, tasks: Sequence[int]) -> int:
        """The load of the busiest unit, at best."""
        intervals = [self.tasks[task].interval for task in tasks]
        return max(-(-sum(intervals) // units), -(-len(tasks) // units) * min(intervals))

    def _task(self, instruction: Instruction) -> Task:
        timing = self.machine.timing(instruction.opcode)
        result = instruction.result
        uses: dict[int, tuple[Use, ...]] = {}
        for index in self.machine.able[instruction.opcode]:
            unit = self.machine.units[index]
            uses[index] = (Use(unit.name, 0, timing.interval), Use(f"lane {unit.lane}", 0, 1))
            uses[index] += tuple(Use(f"stage of {unit.name}", cycle, 1) for cycle in timing.passes)
            if unit.lane is not None and self._may_repeat_a_secret_choice(instruction):
                uses[index] += (Use(f"buffer of lane {unit.lane}", 0, 2),)
            if result and unit.port is not None:
                port = f"port {unit.port}" if result.kind is Kind.FIELD else "verdict"
                # A chosen value follows an idle cycle in a write buffer. A value there might go over a dead
                # candidate, and the register and the buffer would then toggle alike for one digit.
                idle = instruction.opcode is Opcode.CHOOSE and self.machine.buffered
                uses[index] += (Use(port, timing.latency - idle, 1 + idle),)
        return Task(
            uses, timing.interval, max(timing.interval, timing.latency + 1, self._visible(instruction))
        )

    def _may_repeat_a_secret_choice(self, instruction: Instruction) -> bool:
        """Whether a read buffer may get a candidate or a chosen value. Two such reads must be a cycle apart.

        A port with no operand reads some register too.
        """
        if not (self.chosen and self.machine.buffered):
            return False
        is_short = len(instruction.operands) < len(self.machine.operands)
        return (
            is_short or instruction.opcode is Opcode.CHOOSE or not self.chosen.isdisjoint(instruction.reads)
        )

    def _visible(self, instruction: Instruction) -> int:
        """Cycles from the issue to the first read that sees the result."""
        if instruction.result is None:
            return 0
        return self.machine.timing(instruction.opcode).latency + self.machine.settling(
            instruction.result.kind
        )

    def _last_read(self, instruction: Instruction, place: Place) -> int:
        """Cycles from the issue. A store's index steers its write."""
        is_index = instruction.destination is not None and instruction.destination.index == place
        return self.machine.timing(instruction.opcode).latency if is_index else 0

    def _dependences(self, instructions: Sequence[Instruction]) -> list[Edge]:
        """The edges that keep the sequence's meaning, sorted by their later end."""
        edges: list[Edge] = []
        writer: dict[Place | str, int] = {}
        readers: dict[Place, list[int]] = {}
        visible = [self._visible(instruction) for instruction in instructions]
        for index, instruction in enumerate(instructions):
            for place in dict.fromkeys(instruction.reads):
                if place in writer:
                    edges.append(Edge(writer[place], index, visible[writer[place]]))
                readers.setdefault(place, []).append(index)
            if result := instruction.result:
                written = instruction.destination.rows[0] if instruction.destination else (result,)
                edges += [
                    Edge(reader, index, self._last_read(instructions[reader], place) + 1 - visible[index])
                    for place in written
                    for reader in readers.pop(place, [])
                    if reader != index
                ]
                if result in writer:
                    edges.append(Edge(writer[result], index, visible[writer[result]] - visible[index] + 1))
                writer |= dict.fromkeys(written, index)
            if stream := STREAMS.get(instruction.opcode):
                if stream in writer:
                    last = writer[stream]
                    edges.append(Edge(last, index, self.machine.timing(instructions[last].opcode).interval))
                writer[stream] = index
        return edges
