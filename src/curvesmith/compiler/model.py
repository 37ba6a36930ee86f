"""The cycle-exact model: runs the encoded microcode as the processor does, skipping idle cycles."""

from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from math import inf
from typing import NamedTuple, NoReturn, Self

from curvesmith.compiler.decoding import Step, address_of, decoded
from curvesmith.compiler.encode import Microcode
from curvesmith.compiler.jobs import untagged
from curvesmith.compiler.machine import OFFSET, Machine, Opcode
from curvesmith.compiler.microword import Fields, Flow
from curvesmith.errors import CheckError
from curvesmith.field import Field, PrimeField
from curvesmith.program.arithmetic import logic, operations
from curvesmith.program.block import DigitField, Kind, Op, Status
from curvesmith.program.interpreter import Outcome
from curvesmith.program.ports import random_factor
from curvesmith.program.signature import Interface
from curvesmith.program.structure import Program
from curvesmith.program.types import Modulus

#: Cycles outside the microcode: one to fetch the first word, and one to execute the last.
PIPELINE_CYCLES = 2

#: Those not yet seen, in order: the cycle from which each is, its address and its value.
_Writes = deque[tuple[int, int, int]]

_FUSED = {Opcode.MULTIPLY_SUM: Opcode.ADD, Opcode.MULTIPLY_DIFFERENCE: Opcode.SUBTRACT}
#: These take a count from the source field, in place of a second operand.
_COUNTED = {Opcode.FROBENIUS, Opcode.FROBENIUS_OF_SUM, Opcode.TEST_BIT}


@dataclass(frozen=True)
class Run:
    """`cycles` runs from `start_i` to `done_o`; `spent` divides all but the pipeline's among the blocks.

    `loop` runs from the first use of a digit to the end of the last block that takes one.
    """

    outcome: Outcome
    cycles: int
    spent: Mapping[str, int]
    loop: range


class Inputs(NamedTuple):
    """What the ports hold for one job."""

    k: int
    x: int
    y: int
    operands: Mapping[str, int]


class Transfer(NamedTuple):
    """A unit's two operands; or its result, and the value which that overwrites."""

    cycle: int
    unit: int
    is_result: bool
    first: int
    second: int


class Model:
    """Raises CheckError where the hardware would compute nonsense: a busy unit, or a missing result."""

    def __init__(
        self, program: Program, machine: Machine, microcode: Microcode, interface: Interface
    ) -> None:
        self.interface = interface
        self.program = program
        self.machine = machine
        self.microcode = microcode
        self.arithmetic = lru_cache(maxsize=16)(partial(_arithmetic, machine))
        self.words = [microcode.layout.word.unpack(word) for word in microcode.words]

    def with_least_products(self) -> Self:
        """A copy whose products are fully reduced, as the hardware's nearly always are."""
        other = copy(self)
        other.arithmetic = lru_cache(maxsize=16)(partial(_arithmetic, self.machine, least=True))
        return other

    @cached_property
    def steps(self) -> Sequence[Step]:
        return [decoded(word, self.machine) for word in self.words]

    def run(
        self, k: int, x: int, y: int, operation: int = 0, operands: Mapping[str, int] | None = None
    ) -> Run:
        """`operation` is the value of `op_i`. As in the bare core, all interleaved jobs get these inputs."""
        return self.run_group([Inputs(k, x, y, operands or {})] * self.machine.jobs, operation)[0]

    def run_group(self, jobs: Sequence[Inputs], operation: int = 0) -> list[Run]:
        """One run for each of the machine's interleaved jobs."""
        return Execution(self, jobs, operation).run()

    def multiplier_cycles(self, job: Inputs, operation: int = 0) -> float:
        """The cycles of a run in which one of the field's multipliers can take no other work, on average."""
        execution = Execution(self, [job] * self.machine.jobs, operation)
        execution.run()
        multipliers = self.machine.able[Opcode.MULTIPLY]
        issues = ((count, each) for at, count in execution.visits.items() for each in self.steps[at].issues)
        return sum(count * each.interval for count, each in issues if each.unit in multipliers) / len(
            multipliers
        )


def _arithmetic(
    machine: Machine, modulus: int | None, wired: bool = False, least: bool = False
) -> Mapping[Opcode, Callable[[int, int], int]]:
    """That of the units which are `wired` to the modulus, or else of the shared ones once it is set."""
    if modulus is not None:
        if modulus % 2 == 0:
            raise CheckError(f"the modulus {modulus:#x} is even; a core takes only odd ones")
        machine = (machine if wired else replace(machine, wired={})).modulo(Modulus("m", PrimeField(modulus)))
    code = machine.representation
    field, size, plain = code.field, code.field.size, operations(code.field)
    return {
        Opcode.MULTIPLY: code.multiply,
        Opcode.FROBENIUS: code.frobenius,
        Opcode.FROBENIUS_OF_SUM: code.frobenius,
        Opcode.ENTER_BASIS: lambda a, _: code.encode(a),
        Opcode.LEAVE_BASIS: lambda a, _: code.decode(a),
        Opcode.ADD: field.add if field.characteristic == 2 else lambda a, b: a + b - size * (a + b >= size),
        Opcode.SUBTRACT: field.subtract,
        Opcode.NEGATE: lambda _, b: plain[Op.NEGATE](b),
        Opcode.COPY: lambda a, _: a,
        Opcode.HALVE: lambda a, _: plain[Op.HALVE](a),
        Opcode.EQUAL: lambda a, b: a == b,
        Opcode.IS_ZERO: lambda a, _: a == 0,
        Opcode.BELOW: lambda a, b: a < b,
        Opcode.INVERT: lambda a, _: code.encode(plain[Op.INVERT](code.decode(a))),
        Opcode.DIVIDE: lambda a, b: field.multiply(b, plain[Op.INVERT](a)),
        Opcode.TEST_BIT: lambda a, position: a >> position & 1,
        **(_lazy_arithmetic(field, machine, least) if machine.headroom else {}),
    }


def _lazy_arithmetic(
    field: Field, machine: Machine, least: bool
) -> Mapping[Opcode, Callable[[int, int], int]]:
    """Hardware may return either of two numbers for a product. Odd ones get the larger, unless `least`."""
    p, size = field.size, 1 << machine.bits + machine.headroom
    limit, offset, times = p << machine.headroom, OFFSET * p, machine.representation.multiply

    def multiply(a: int, b: int) -> int:
        if (a > limit or b > limit) and (a >> machine.bits or b >= 2 * p):
            raise CheckError("a multiplier is given an operand that is too large for it")
        product = times(a, b)
        return product if least else product + product % 2 * p

    return {
        Opcode.MULTIPLY: multiply,
        Opcode.ADD: lambda a, b: (a + b) % size,
        Opcode.SUBTRACT: lambda a, b: (a - b + offset) % size,
    }


class _Job:
    """The state that the processor has once for each job."""

    def __init__(self, model: Model, inputs: Inputs, operation: int) -> None:
        self.sources = [0] * model.microcode.inputs + list(model.microcode.constants)
        ports = model.interface.port_values(operation, *inputs)
        ports["random"] = random_factor(model.program.field.bits, ports["random"])
        for _, name in map(untagged, model.program.inputs):
            self.sources[model.interface.sources[name]] |= ports[name]
        self.seeded = ports.get("seeded", 1)
        blinder = inputs.operands.get("blinder", 0)
        self.digits = model.program.digits.cursor(ports, blinder)
        self.outcome = Outcome(Status.OK)

    def fork(self) -> Self:
        other = copy(self)
        other.digits = copy(self.digits)
        return other


class Execution:
    """One run of the model. If `transfers` is a list, it gets each issue's operands and each result."""

    def __init__(self, model: Model, jobs: Sequence[Inputs], operation: int) -> None:
        self.visits: dict[int, int] = {}  # to each word, in the order of the first
        self.transfers: list[Transfer] | None = None
        self._model = model
        self._operation = operation
        self._machine = model.machine
        self._arithmetic = model.arithmetic(None)
        self._jobs = [_Job(model, inputs, operation) for inputs in jobs]
        self._loop: list[int] = []
        self._registers = [0] * (1 << model.microcode.layout.sizes.address)
        self._flags = [0] * (1 << model.microcode.layout.sizes.flag_address)
        self._register_writes: _Writes = deque()
        self._flag_writes: _Writes = deque()
        self._results: list[dict[int, int]] = [{} for _ in model.machine.units]  # by the cycle when due
        self._free = [0] * len(model.machine.units)
        self._stack: list[list[int]] = []  # repeats, entry, resume
        self._address = self._cycle = 0
        self._stepping: str | None = None

    def run(self, until: float = inf) -> list[Run]:
        """Gives no runs if it pauses, before the first word in cycle `until` or later.

        Every build waits for this loop, so it handles the common instructions without a call.
        """
        steps, blocks, visits = self._model.steps, self._model.microcode.blocks, self.visits
        registers, flags, results, free = self._registers, self._flags, self._results, self._free
        register_writes, flag_writes, transfers = self._register_writes, self._flag_writes, self.transfers
        stack, settling = self._stack, self._machine.settling(Kind.FIELD)
        address, cycle, stepping = self._address, self._cycle, self._stepping
        while cycle < until:
            writes, issues, control, comparison, pause, flow = steps[address]
            visits[address], self._address, self._cycle = visits.get(address, 0) + 1, address, cycle
            while flag_writes and flag_writes[0][0] <= cycle:
                _, place, flags[place] = flag_writes.popleft()
            for unit, place, index in writes:
                if cycle not in results[unit]:
                    self._refuse(unit, "has no result in cycle {}")
                place, value = place + flags[index], results[unit].pop(cycle)
                register_writes.append((cycle + settling, place, value))
                if transfers is not None:
                    transfers.append(Transfer(cycle, unit, True, value, registers[place]))
            while register_writes and register_writes[0][0] <= cycle:
                _, place, registers[place] = register_writes.popleft()
            for unit, opcode, latency, interval, first, second, is_plain, fields in issues:
                if cycle < free[unit]:
                    self._refuse(unit, "is started in cycle {}, while busy")
                free[unit] = cycle + interval
                a = registers[first[flags[first[2]] & 1] + flags[first[3]]]
                b = registers[second[flags[second[2]] & 1] + flags[second[3]]]
                result = self._arithmetic[opcode](a, b) if is_plain else self._issue(fields, a, b)
                if result is not None:
                    results[unit][cycle + latency] = result
                if transfers is not None:
                    transfers.append(Transfer(cycle, unit, False, a, b))
            if control:
                self._control(control)
                if control["op"] is Opcode.NEXT_DIGIT:
                    stepping, self._loop = blocks[address], self._loop or [cycle + 1, 0]
            if comparison:
                if cycle not in results[comparison[0]]:
                    self._refuse(comparison[0], "has no result in cycle {}")
                self._write_flag(comparison[1], results[comparison[0]].pop(cycle))
            cycle += pause + 1
            if blocks[address] == stepping:
                self._loop[-1] = cycle
            address += 1
            if not flow:
                continue
            match flow["kind"]:
                case Flow.IF_SET | Flow.IF_CLEAR:
                    while flag_writes and flag_writes[0][0] < cycle - self._machine.branch_delay:
                        _, place, flags[place] = flag_writes.popleft()
                    if (flags[flow["condition"]] & 1) == (flow["kind"] is Flow.IF_SET):
                        address = flow["target"]
                case Flow.CALL:
                    stack.append([flow["repeats"], flow["target"], address])
                    address = flow["target"]
                case Flow.RETURN:
                    stack[-1][0] -= 1
                    address = stack[-1][1] if stack[-1][0] >= 0 else stack.pop()[2]
                case Flow.EXIT:
                    return self._ending(cycle)
        self._address, self._cycle, self._stepping = address, cycle, stepping
        return []

    def fork(self) -> Self:
        """A copy that goes on by itself from a pause."""
        other = copy(self)
        for name in ("visits", "_loop", "_registers", "_flags", "_register_writes", "_flag_writes", "_free"):
            setattr(other, name, copy(getattr(self, name)))
        other._results, other._stack = [*map(copy, self._results)], [*map(copy, self._stack)]
        other._jobs = [job.fork() for job in self._jobs]
        return other

    def _told(self, opcode: Opcode, value: int) -> int:
        """What an instruction finds that reads a digit, or tests a bit."""
        return value

    def _ending(self, cycle: int) -> list[Run]:
        spent: Counter[str] = Counter()
        for address, count in self.visits.items():
            spent[self._model.microcode.blocks[address]] += count * (self._model.steps[address].pause + 1)
        if wait := self._model.microcode.wipe_wait:
            spent["wipe"] = 2 * wait + 1
        loop = range(self._loop[0], self._loop[-1]) if self._loop else range(0)
        return [Run(job.outcome, cycle + spent["wipe"] + PIPELINE_CYCLES, spent, loop) for job in self._jobs]

    def _issue(self, issue: Fields, a: int, b: int) -> int | None:
        """The result, if the instruction has one."""
        opcode, wired = issue["op"], self._machine.units[issue["unit"] - 1].modulus
        arithmetic = self._model.arithmetic(wired, wired=True) if wired else self._arithmetic
        if opcode in _FUSED:
            c = address_of(issue["c"])
            addend = self._registers[c[self._flags[c[2]] & 1] + self._flags[c[3]]]
            return arithmetic[Opcode.MULTIPLY](arithmetic[_FUSED[opcode]](a, addend), b)
        if opcode in _COUNTED:
            count = (issue["source"] + self._flags[issue["offset"]]) % (
                1 << self._model.microcode.layout.sizes.source
            )
            value = arithmetic[opcode](a ^ b if opcode is Opcode.FROBENIUS_OF_SUM else a, count)
            return self._told(opcode, value) if opcode is Opcode.TEST_BIT else value
        if opcode in arithmetic:
            return arithmetic[opcode](a, b)
        if opcode is Opcode.READ_ROM:
            return int(self._model.microcode.rom[issue["source"] + self._flags[issue["offset"]]])
        if opcode is Opcode.CHOOSE:
            return a if self._flags[issue["offset"]].bit_count() % 2 else b
        job, source = self._of_job(issue, "source")
        if opcode is Opcode.LIMB:
            return job.digits.limb(source)
        if opcode is Opcode.LOAD:
            return job.sources[source]
        if opcode is Opcode.SET_SCALAR:
            job.digits.k = a
        elif opcode is Opcode.SET_MODULUS:
            self._arithmetic = self._model.arithmetic(a)
        elif job.outcome.status is Status.OK:
            job.outcome = job.outcome.with_pair(source, a, b)
        return None

    def _control(self, control: Fields) -> None:
        opcode, (job, immediate) = control["op"], self._of_job(control, "immediate")
        a, b = self._flags[control["a"]] & 1, self._flags[control["b"]] & 1
        self._occupy(self._machine.able[opcode][0], opcode)
        if opcode is Opcode.LOGIC:
            self._write_flag(control["result"], logic(immediate, a, b))
        elif opcode is Opcode.ADD_INDEX:
            total = self._flags[control["a"]] + self._flags[control["b"]] + immediate
            self._write_flag(control["result"], total % (1 << self._model.microcode.layout.sizes.index))
        elif opcode is Opcode.DIGIT:
            self._write_flag(control["result"], self._told(opcode, job.digits.read(DigitField(immediate))))
        elif opcode is Opcode.NEXT_DIGIT:
            for each in self._jobs:
                each.digits.advance()
        elif opcode is Opcode.RECODE:
            for each in self._jobs:
                each.digits.recode(immediate)
        elif opcode is Opcode.IS_OPERATION:
            self._write_flag(control["result"], immediate == self._operation)
        elif opcode is Opcode.IS_SEEDED:
            self._write_flag(control["result"], job.seeded)
        elif a and job.outcome.status is Status.OK:
            job.outcome = Outcome(Status(immediate))

    def _of_job(self, fields: Fields, name: str) -> tuple[_Job, int]:
        """The job that a source's or an immediate's top bits name, and the rest of that field."""
        sizes = self._model.microcode.layout.sizes
        job, rest = divmod(fields[name], 1 << getattr(sizes, name) - sizes.job)
        return self._jobs[job], rest

    def _occupy(self, unit: int, opcode: Opcode) -> None:
        if self._cycle < self._free[unit]:
            self._refuse(unit, "is started in cycle {}, while busy")
        self._free[unit] = self._cycle + self._machine.units[unit].timings[opcode].interval

    def _refuse(self, unit: int, problem: str) -> NoReturn:
        raise CheckError(f"{self._machine.units[unit].name} {problem.format(self._cycle)}")

    def _write_flag(self, address: int, value: int) -> None:
        self._flag_writes.append((self._cycle + self._machine.settling(Kind.FLAG), address, int(value)))
