"""Improves a schedule with CP-SAT, and proves a lower bound.

One worker and a limit in deterministic time repeat its answer on one platform.
"""

import math
from collections import defaultdict

from ortools.sat.python import cp_model

from curvesmith.compiler.schedule.problem import Problem, Schedule


def solve(problem: Problem, known: Schedule, bound: int, effort: float) -> tuple[Schedule, int]:
    """A schedule no worse than `known`, pipelined if that is, and a bound no lower than `bound`."""
    model = cp_model.CpModel()
    pipelined = known.period is not None
    runs = 2 if pipelined else 1
    horizon = runs * known.cycles
    cycles = model.new_int_var(bound, known.cycles, "cycles")
    model.add_hint(cycles, known.cycles)

    starts = []
    chosen: list[dict[int, cp_model.IntVar]] = []
    holders: dict[str, list[cp_model.IntervalVar]] = defaultdict(list)
    at_work: dict[tuple[int, ...], list[cp_model.IntervalVar]] = defaultdict(list)
    for index, task in enumerate(problem.tasks):
        start = model.new_int_var(problem.heads[index], horizon - problem.tails[index], "")
        model.add_hint(start, known.starts[index])
        model.add(start + task.span <= runs * cycles)
        issues = [start]
        if pipelined:  # the next run holds the same resources, one period later
            issues.append(model.new_int_var(0, horizon + known.cycles, ""))
            model.add(issues[1] == start + cycles)
            model.add_hint(issues[1], known.starts[index] + known.cycles)
        on = {unit: model.new_bool_var("") for unit in task.uses}
        model.add_exactly_one(on.values())
        for unit, literal in on.items():
            model.add_hint(literal, unit == known.units[index])
        certain = set.intersection(*(set(uses) for uses in task.uses.values()))
        for issue in issues:
            at_work[tuple(on)].append(model.new_fixed_size_interval_var(issue, task.interval, ""))
            for use in sorted(certain):
                holders[use.resource].append(
                    model.new_fixed_size_interval_var(issue + use.offset, use.duration, "")
                )
            for unit, uses in task.uses.items():
                for use in (use for use in uses if use not in certain):
                    holders[use.resource].append(
                        model.new_optional_fixed_size_interval_var(
                            issue + use.offset, use.duration, on[unit], ""
                        )
                    )
        starts.append(start)
        chosen.append(on)

    for intervals in holders.values():
        model.add_no_overlap(intervals)
    for units, intervals in at_work.items():  # implied, but it reasons about like units together
        model.add_cumulative(intervals, [1] * len(intervals), len(units))
    for before, after, delay in problem.edges:
        model.add(starts[after] >= starts[before] + delay)
    if pipelined:
        for before, after, delay in problem.carried:
            model.add(starts[after] + cycles >= starts[before] + delay)
        if problem.decider is not None:
            model.add(starts[problem.decider] + problem.decision < cycles)
    model.minimize(cycles)

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_deterministic_time = effort
    solver.parameters.linearization_level = 0
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return known, bound
    bound = max(bound, math.ceil(solver.best_objective_bound))
    if solver.value(cycles) == known.cycles:
        return known, bound
    times = tuple(solver.value(start) for start in starts)
    units = tuple(next(unit for unit, literal in on.items() if solver.value(literal)) for on in chosen)
    period = solver.value(cycles) if pipelined else None
    return Schedule(times, units, max(period or 0, problem.length(times)), period), bound
