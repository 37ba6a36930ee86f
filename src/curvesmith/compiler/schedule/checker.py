"""Checks a schedule by playing it, cycle by cycle. It shares no code with the schedulers.

A schedule is right if no unit, lane or port is asked for twice at once, and every read gets the
value that it would get if the instructions ran one after another. Around a secret choice, the buffers
must also rest for a cycle.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NoReturn

from curvesmith.compiler.instructions import Instruction, Place
from curvesmith.compiler.machine import STREAMS, Machine, Opcode
from curvesmith.errors import CheckError
from curvesmith.program.block import Kind, Variable


def check_schedule(
    name: str,
    instructions: Sequence[Instruction],
    machine: Machine,
    *,
    starts: Sequence[int],
    units: Sequence[int],
    length: int,
    period: int | None = None,
    condition: Variable | None = None,
) -> None:
    def refuse(problem: str) -> NoReturn:
        raise CheckError(f"the schedule of block '{name}' is wrong: {problem}")

    if not len(instructions) == len(starts) == len(units):
        refuse(f"it does not place each of the {len(instructions)} instructions once")
    if period is not None and not 0 < period <= length <= 2 * period:
        refuse("more than two runs of the loop overlap")

    held: dict[str, list[tuple[int, int]]] = defaultdict(list)
    writes: dict[Place, list[int]] = defaultdict(list)  # when each value of a place appears, in order
    reads: list[tuple[Instruction, Place, int, int]] = []  # with the cycle, and the writes before it
    stream_free: dict[str, int] = {}
    chosen = {each.result for each in instructions if each.opcode is Opcode.CHOOSE and machine.buffered}
    for begin in (0,) if period is None else (0, period, 2 * period):
        for instruction, start, number in zip(instructions, starts, units, strict=True):
            if number not in machine.able[instruction.opcode]:
                refuse(f"'{instruction}' is on a unit that cannot run it")
            unit = machine.units[number]
            timing = unit.timings[instruction.opcode]
            issue = begin + start
            done = issue + timing.latency
            held[unit.name].append((issue, issue + timing.interval))
            held["the control field" if unit.lane is None else f"lane {unit.lane}"].append((issue, issue + 1))
            held[f"the shared stage of {unit.name}"] += [(issue + at, issue + at + 1) for at in timing.passes]
            is_choice = bool(chosen) and instruction.opcode is Opcode.CHOOSE
            if is_choice:
                held[f"write port {unit.port}"].append((done - 1, done))
            if is_choice or not chosen.isdisjoint(instruction.reads):
                held[f"the buffer of lane {unit.lane}"].append((issue, issue + 2))
            reads += [(instruction, place, issue, len(writes[place])) for place in instruction.reads]
            written = instruction.destination.rows[0] if instruction.destination else ()
            if instruction.destination and (index := instruction.destination.index):
                reads.append((instruction, index, done, len(writes[index])))

            seen = done
            if (result := instruction.result) is not None:
                is_field = result.kind is Kind.FIELD
                seen += (not machine.forwarding) + machine.buffered if is_field else 2
                for place in written or (result,):  # a store may write any entry of its table
                    writes[place].append(seen)
                if unit.port is not None:
                    held[f"write port {unit.port}" if is_field else "the verdict port"].append(
                        (done, done + 1)
                    )
                if (
                    period is not None
                    and result == condition
                    and seen + machine.branch_delay >= begin + period
                ):
                    refuse(f"'{condition}' is known too late for the next run")
            if start < 0 or max(seen, done + 1, issue + timing.interval) > begin + length:
                refuse(f"'{instruction}' does not lie within the block's {length} cycles")
            if (stream := STREAMS.get(instruction.opcode)) is not None:
                if issue < stream_free.get(stream, 0):
                    refuse(f"'{instruction}' comes before an earlier use of the {stream} has ended")
                stream_free[stream] = issue + timing.interval

    for resource, spans in held.items():
        free = 0
        for first, end in sorted(spans):
            if first < free:
                refuse(f"{resource} is used twice in cycle {first}")
            free = end
    for place, cycles in writes.items():
        if cycles != sorted(set(cycles)):
            refuse(f"the writes to {place} are out of order")
    for instruction, place, cycle, wanted in reads:
        if sum(seen <= cycle for seen in writes[place]) != wanted:
            refuse(f"'{instruction}' reads the wrong value of {place} in cycle {cycle}")
