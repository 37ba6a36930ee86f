"""List scheduling: quick, deterministic for a given random source, and usually close to the best."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from heapq import heappop, heappush, heapreplace
from itertools import zip_longest
from random import Random

from curvesmith.compiler.schedule.grid import Grid
from curvesmith.compiler.schedule.problem import Problem, Schedule, Use

#: How often a pipelined loop is placed again after a carried dependence came out late.
_RETRIES = 8


class Priority:
    """Ranks ready tasks by earliest start, less `urgency` times the path that follows, plus noise."""

    def __init__(self, problem: Problem, random: Random | None = None) -> None:
        urgency, spread = 0.5, 0.0
        if random:
            urgency = 4 ** (4 * random.random() - 3)
            spread = urgency * max(problem.tails) * random.random() ** 3 / 2
        self.bias = [(spread * random.random() if random else 0) - urgency * tail for tail in problem.tails]

    def behind(self, offsets: Sequence[int]) -> "Priority":
        """As if the path that follows each task were so many cycles shorter, and counted for more."""
        later = copy(self)
        later.bias = [8 * bias + 4 * offset for bias, offset in zip(self.bias, offsets, strict=True)]
        return later

    def favouring(self, problem: Problem, task: int, cycles: float) -> "Priority":
        """As if the task, and all that it waits for, could start so many cycles sooner."""
        favoured = {task}
        for before, after, _ in reversed(problem.edges):
            if after in favoured:
                favoured.add(before)
        sooner = copy(self)
        sooner.bias = [bias - cycles * (each in favoured) for each, bias in enumerate(self.bias)]
        return sooner


def list_schedule(problem: Problem, priority: Priority) -> Schedule:
    starts, units = _place(problem, priority, [0] * len(problem.tasks), None)
    return Schedule(tuple(starts), tuple(units), problem.length(starts))


def modulo_schedule(
    problem: Problem, priority: Priority, period: int, grid: Grid | None = None, firsts: Sequence[int] = ()
) -> Schedule | None:
    """A loop that goes round in `period` cycles, if this priority finds one.

    Its tasks start on the `grid`, and no sooner than their `firsts`.
    """
    releases = problem.releases(period)
    if releases is None:
        return None
    releases = [max(pair) for pair in zip_longest(releases, firsts, fillvalue=0)]
    for _ in range(_RETRIES):
        starts, units = _place(problem, priority, releases, period, grid)
        if not problem.fits(starts, period):
            return None
        late = [
            edge for edge in problem.carried if starts[edge.before] + edge.delay > starts[edge.after] + period
        ]
        if not late:
            return Schedule(tuple(starts), tuple(units), max(period, problem.length(starts)), period)
        for before, after, delay in late:
            releases[after] = max(releases[after], starts[before] + delay - period)
    return None


def _place(
    problem: Problem,
    priority: Priority,
    releases: Sequence[int],
    period: int | None,
    grid: Grid | None = None,
) -> tuple[list[int], list[int]]:
    count = len(problem.tasks)
    starts, units = list(releases), [0] * count
    successors: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    waiting = [0] * count
    for before, after, delay in problem.edges:
        successors[before].append((after, delay))
        waiting[after] += 1

    calendar = _Calendar(period)

    def first_start(task: int, unit: int) -> int:
        start = calendar.first_free(uses := problem.tasks[task].uses[unit], starts[task])
        while grid and (later := grid.next_start(task, unit, start)) > start:
            start = calendar.first_free(uses, later)
        return start

    bias = priority.bias
    ready = sorted((starts[task] + bias[task], task) for task in range(count) if not waiting[task])
    while ready:
        # Resources only fill, so a task's start only grows: settle the best one until it stays best.
        _, task = ready[0]
        start, unit = min((first_start(task, unit), unit) for unit in problem.tasks[task].uses)
        if start > starts[task]:
            starts[task] = start
            heapreplace(ready, (start + bias[task], task))
            continue
        units[task] = unit
        calendar.reserve(problem.tasks[task].uses[unit], start)
        heappop(ready)
        for after, delay in successors[task]:
            starts[after] = max(starts[after], start + delay)
            waiting[after] -= 1
            if not waiting[after]:
                heappush(ready, (starts[after] + bias[after], after))
    return starts, units


class _Calendar:
    """The busy cycles of each resource, as the bits of an integer."""

    def __init__(self, period: int | None) -> None:
        self._busy: dict[str, int] = defaultdict(int)
        self._period = period

    def first_free(self, uses: Sequence[Use], start: int) -> int:
        while True:
            for resource, offset, duration in uses:
                busy = self._busy[resource] >> (start + offset)
                if last := (busy & ((1 << duration) - 1)).bit_length():
                    # Pass the last clash, and the busy cycles that follow it without a gap.
                    following = busy >> last
                    start += last + (following & ~(following + 1)).bit_length()
                    break
            else:
                return start

    def reserve(self, uses: Sequence[Use], start: int) -> None:
        for resource, offset, duration in uses:
            cycles = ((1 << duration) - 1) << (start + offset)
            if self._period:  # the runs before and after this one hold the resource too
                cycles |= cycles << self._period | cycles >> self._period
            self._busy[resource] |= cycles
