"""Lays the scheduled blocks out as microcode, with the branches and calls that join them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from curvesmith.compiler.allocate import Allocation
from curvesmith.compiler.instructions import Instruction, Operand, Place
from curvesmith.compiler.jobs import untagged
from curvesmith.compiler.machine import Machine, Opcode
from curvesmith.compiler.microword import Fields, Flow, Layout, Sizes, bits_for
from curvesmith.compiler.schedule.search import Plan
from curvesmith.program.block import Block, Kind, Variable
from curvesmith.program.ports import DIRECT
from curvesmith.program.signature import Interface
from curvesmith.program.structure import Body, If, Program, Repeat, Statement, Stop, While, walk


@dataclass(frozen=True)
class Microcode:
    """`blocks` and `notes` say, for each word, where it comes from and what it does.

    A load's first `inputs` sources are inputs, and the constants follow. A machine that wipes ends a job with
    two waits of `wipe_wait` cycles. `rom` has the constant tables, one after another.

    For bounds on a job's cycles: a statement's branch, call or return takes at most `flow_cycles`. A job has
    `fixed_cycles` outside its statements, and a block may have `call_cycles` beyond its schedule.
    """

    layout: Layout
    words: Sequence[int]
    inputs: int
    constants: Sequence[int]
    wipe_wait: int
    registers: int
    call_depth: int
    blocks: Sequence[str]
    notes: Sequence[Sequence[str]]
    rom: Sequence[int] = ()
    flow_cycles: int = 2
    fixed_cycles: int = 0
    call_cycles: Mapping[str, int] = field(default_factory=dict)


def encode(
    program: Program,
    plans: Mapping[Block, Plan],
    allocation: Allocation,
    machine: Machine,
    interface: Interface,
) -> Microcode:
    assembler = _Assembler(program, plans, allocation, machine, interface)
    words = assembler.words
    for word in words:
        word.fields["flow"] = {
            "pause": word.cycles - 1,
            "waits": word.cycles > 1,
            "kind": word.flow,
            "condition": word.condition and allocation.address(word.condition),
            "target": word.target and word.target.address,
            "repeats": word.repeats,
        }
    registers = max(2, allocation.registers)
    sizes = Sizes(
        address=bits_for(registers - 1),
        flag_address=bits_for(allocation.flags - 1),
        index=assembler.index_bits,
        source=bits_for(
            max(
                assembler.inputs + len(assembler.constants) - 1,
                len(assembler.rom) - 1,
                *(int(each.immediate) for each in assembler.limbs),
                program.largest_index,
                assembler.highest_bit,
                (interface.results - 1) // 2,
                *machine.powers,
            )
        ),
        micro_address=bits_for(len(words) - 1),
        repeats=bits_for(max(word.repeats for word in words)),
        pause=bits_for(max(word.cycles for word in words) - 1),
        immediate=max(4, interface.operation_bits, assembler.index_bits * assembler.counts),
    )
    for fields, name, job in assembler.of_jobs:
        fields[name] = fields.get(name, 0) | job << getattr(sizes, name)
    job_bits = (machine.jobs - 1).bit_length()
    sizes = replace(sizes, source=sizes.source + job_bits, immediate=sizes.immediate + job_bits, job=job_bits)
    for issue in (issue for word in words for issue in word.fields["issues"].values()):
        if issue["op"] is Opcode.TEST_BIT:
            issue["source"] %= 1 << sizes.source
    layout = Layout(machine, sizes)
    return Microcode(
        layout,
        [layout.word.pack(word.fields) for word in words],
        assembler.inputs,
        assembler.constants,
        _wipe_wait(machine, sizes) if machine.wipes else 0,
        registers,
        _call_depth(words),
        [word.block for word in words],
        [word.notes + word.flow_note for word in words],
        assembler.rom,
        2 + machine.branch_delay,
    )


@dataclass(eq=False)
class _Label:
    address: int = -1


@dataclass
class _Word:
    block: str
    cycles: int = 1
    fields: Fields = field(default_factory=lambda: defaultdict(dict))
    notes: list[str] = field(default_factory=list)
    flow: Flow = Flow.NEXT
    condition: Variable | None = None
    target: _Label | None = None
    repeats: int = 0

    @property
    def flow_note(self) -> list[str]:
        parts = [f"wait {self.cycles - 1}"] * (self.cycles > 1)
        if self.flow is not Flow.NEXT:
            details = [self.flow.value, self.condition, self.target and f"@{self.target.address}"]
            details.append(self.repeats and f"{self.repeats + 1} times")
            parts.append(" ".join(str(detail) for detail in details if detail))
        return [", ".join(parts)] if parts else []


def _wipe_wait(machine: Machine, sizes: Sizes) -> int:
    """Time to write each register, and for each pipeline to run dry. A divider is no pipeline.

    The blinder clears a bit in each cycle of both waits.
    """
    timings = (unit.timings.get(opcode) for unit in machine.units for opcode in (Opcode.MULTIPLY, Opcode.ADD))
    blinder = machine.timing(Opcode.RECODE).interval // 2
    return max(1 << sizes.address, blinder, *(timing.latency for timing in timings if timing)) + 4


def _call_depth(words: Sequence[_Word], address: int = 0) -> int:
    """The frames that the routine at `address` needs, and at least one. A routine ends at its return."""
    targets = set()
    for word in words[address:]:
        if word.flow is Flow.CALL and word.target:
            targets.add(word.target.address)
        if word.flow is Flow.RETURN:
            break
    return max((1 + _call_depth(words, target) for target in targets), default=0 if address else 1)


class _Assembler:
    def __init__(
        self,
        program: Program,
        plans: Mapping[Block, Plan],
        allocation: Allocation,
        machine: Machine,
        interface: Interface,
    ) -> None:
        self.words: list[_Word] = []
        #: Each source or immediate that is to name a job other than the first, once its width is known.
        self.of_jobs: list[tuple[Fields, str, int]] = []
        read = {untagged(name)[1] for name in program.inputs}
        self.inputs = 2 if read == {"x", "y"} else len(DIRECT) + interface.slots
        self._sources = interface.sources
        self.constants: list[int] = []
        self.rom: list[int] = []
        self._table_starts: dict[tuple[int, ...], int] = {}
        self.index_bits = bits_for(program.largest_index)
        instructions = [each for plan in plans.values() for each in plan.instructions]
        self.limbs = [each for each in instructions if each.opcode is Opcode.LIMB]
        self.counts = any(each.opcode is Opcode.ADD_INDEX for each in instructions)
        # No position may wrap round onto a bit of the integer, from above or from below.
        self.highest_bit = max(
            (
                abs(int(each.immediate)) + program.largest_index * len(each.operands[1:])
                for each in instructions
                if each.opcode is Opcode.TEST_BIT
            ),
            default=0,
        )
        self._plans = plans
        self._allocation = allocation
        self._machine = machine
        self._places = Counter(
            statement for statement, _ in walk(program.body) if isinstance(statement, Block)
        )
        self._routines: dict[object, _Label] = {}
        self._unwritten: list[tuple[_Label, Callable[[], None]]] = []
        # Whether the last word may take a flow field, and the flags that settle too late for it.
        self._open = False
        self._unsettled: set[Place] = set()

        self._body((*program.body, Stop()))
        while self._unwritten:
            label, write = self._unwritten.pop(0)
            self._mark(label)
            write()
            self._flow(Flow.RETURN)

    def _body(self, body: Body) -> None:
        for statement in body:
            self._statement(statement)

    def _statement(self, statement: Statement) -> None:
        match statement:
            case Block() if self._places[statement] > 1 and len(self._plans[statement].instructions) > 1:
                self._repeat(1, (statement,))
            case Block():
                self._run(statement)
            case Stop():
                self._flow(Flow.EXIT)
            case Repeat():
                self._repeat(statement.count, statement.body)
            case If() | While():
                end, again = _Label(), _Label()
                self._branch(Flow.IF_CLEAR, statement.flag, end)
                if isinstance(statement, If):
                    self._body(statement.body)
                elif block := self._pipelined(statement.body):
                    last = _Label()
                    self._run(block, stages=(0,))
                    self._flow(Flow.IF_CLEAR, statement.flag, last)
                    self._mark(again)
                    self._run(block, stages=(0, 1))
                    self._flow(Flow.IF_SET, statement.flag, again)
                    self._mark(last)
                    self._run(block, stages=(1,))
                else:
                    self._mark(again)
                    self._body(statement.body)
                    self._branch(Flow.IF_SET, statement.flag, again)
                self._mark(end)

    def _repeat(self, count: int, body: Body) -> None:
        only = body[0] if len(body) == 1 and isinstance(body[0], Block) else None
        if block := self._pipelined(body):
            self._run(block, stages=(0,))
            self._call(count - 1, body, lambda: self._run(block, stages=(0, 1)))
            self._run(block, stages=(1,))
        else:
            self._call(count, body, lambda: self._run(only) if only else self._body(body))

    def _pipelined(self, body: Body) -> Block | None:
        if len(body) == 1 and isinstance(body[0], Block) and self._plans[body[0]].schedule.period:
            return body[0]
        return None

    def _call(self, count: int, body: Body, write: Callable[[], None]) -> None:
        if count:
            if body not in self._routines:
                self._routines[body] = _Label()
                self._unwritten.append((self._routines[body], write))
            self._flow(Flow.CALL, None, self._routines[body], count - 1)

    def _table_start(self, entries: tuple[int, ...]) -> int:
        if entries not in self._table_starts:
            self._table_starts[entries] = len(self.rom)
            self.rom += entries
        return self._table_starts[entries]

    def _mark(self, label: _Label) -> None:
        label.address = len(self.words)
        self._open = False

    def _branch(self, flow: Flow, condition: Variable, target: _Label) -> None:
        """Not within a pipelined loop, whose schedule allows for the delay."""
        self._flow(flow, condition, target)
        self.words[-1].cycles += self._machine.branch_delay

    def _flow(
        self, flow: Flow, condition: Variable | None = None, target: _Label | None = None, repeats: int = 0
    ) -> None:
        """Rides on the last word where it can, and otherwise takes a cycle."""
        if not self._open:
            self.words.append(_Word("control flow"))
        elif condition in self._unsettled:
            self.words[-1].cycles += 1
        word = self.words[-1]
        word.flow, word.condition, word.target, word.repeats = flow, condition, target, repeats
        self._open = False

    def _run(self, block: Block, stages: tuple[int, ...] | None = None) -> None:
        """Writes the block; or, of a pipelined loop, the given halves of a run, side by side."""
        plan = self._plans[block]
        period = plan.schedule.cycles
        cycles = plan.schedule.length - period if stages == (1,) else period
        if not cycles:
            return
        words = {0: _Word(block.name)}

        def at(time: int) -> _Word:
            stage, cycle = divmod(time, period)
            return words.setdefault(cycle, _Word(block.name)) if stage in (stages or (0,)) else _Word("")

        # Each sequencer has a table in logic for the flow field of every word that a jump reaches, unless
        # that field is zero. Where there are two, an idle word is the cheaper place for a wait.
        if self._machine.wipes and not self._open and cycles > 1:
            words[1] = _Word(block.name)
        self._unsettled = set()
        for instruction, start, unit in zip(
            plan.instructions, plan.schedule.starts, plan.schedule.units, strict=True
        ):
            done = start + self._machine.units[unit].timings[instruction.opcode].latency
            self._place(block, instruction, unit, at(start), at(done))
            if (
                instruction.result
                and done + self._machine.settling(instruction.result.kind) >= plan.schedule.length
            ):
                self._unsettled.add(instruction.result)

        times = sorted(words)
        for time, following in zip(times, [*times[1:], cycles], strict=True):
            words[time].cycles = following - time
            self.words.append(words[time])
        self._open = True

    def _place(self, block: Block, instruction: Instruction, number: int, issue: _Word, write: _Word) -> None:
        def address(place: Place | None) -> int:
            return self._allocation.address(place, block) if place else 0

        def encoded(operand: Operand) -> Fields:
            return {
                "address": address(operand.rows[0][0]),
                "alternative": address(operand.rows[1][0]) if operand.select else 0,
                "select": address(operand.select),
                "index": address(operand.index),
            }

        unit, result = self._machine.units[number], instruction.result
        issue.notes.append(f"{unit.name}: {instruction}")
        job, plain = untagged(instruction.immediate)
        instruction = replace(instruction, immediate=plain or 0)
        if unit.lane is None:
            flags = dict(
                zip("ab", (address(operand.rows[0][0]) for operand in instruction.operands), strict=False)
            )
            issue.fields["control"] = flags | {
                "op": instruction.opcode,
                "immediate": int(instruction.immediate) % (1 << self.index_bits)
                if instruction.opcode is Opcode.ADD_INDEX
                else instruction.immediate,
                "result": address(result),
            }
            self.of_jobs += [(issue.fields["control"], "immediate", job)] * bool(job)
            return

        # The adder negates by subtracting from a cleared first operand.
        ports = "b" if instruction.opcode is Opcode.NEGATE else "abc"
        fields: Fields = dict(zip(ports, map(encoded, instruction.operands), strict=False))
        if instruction.opcode in (Opcode.FROBENIUS, Opcode.TEST_BIT):
            fields["source"], fields["offset"] = instruction.immediate, fields.pop("b", {}).get("address")
        elif instruction.opcode is Opcode.READ_ROM:
            fields["source"] = self._table_start(instruction.entries)
            fields["offset"] = fields.pop("a")["address"]
        elif instruction.opcode is Opcode.CHOOSE:
            fields["offset"] = fields.pop("c")["address"]
        elif instruction.opcode in (Opcode.FROBENIUS_OF_SUM, Opcode.OUTPUT, Opcode.LIMB):
            fields["source"] = instruction.immediate
        elif isinstance(instruction.immediate, str):
            fields["source"] = self._sources[instruction.immediate]
        elif instruction.opcode is Opcode.LOAD:
            if instruction.immediate not in self.constants:
                self.constants.append(instruction.immediate)
            fields["source"] = self.inputs + self.constants.index(instruction.immediate)
        issue.fields["issues"][unit.lane] = fields | {"unit": number + 1, "op": instruction.opcode}
        self.of_jobs += [(issue.fields["issues"][unit.lane], "source", job)] * bool(job)
        if result and result.kind is Kind.FIELD:
            write.fields["writes"][unit.port] = {
                "unit": number + 1,
                "address": address(result),
                "index": address(instruction.destination.index if instruction.destination else None),
            }
            write.notes.append(f"r{address(result)} ({result}) <- {unit.name}")
        elif result:
            write.fields["comparison"] = {"unit": number + 1, "result": address(result)}
            write.notes.append(f"f{address(result)} ({result}) <- {unit.name}")
