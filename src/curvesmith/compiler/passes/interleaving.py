"""Runs several independent jobs at once, so that one's multiplications fill the others' latencies.

Each block is merged with its copies, which have variables, inputs, digits, a status and results of their own.
The jobs go in step, so none may branch. One that is refused keeps its first status and releases nothing, but
it runs on to the end.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from curvesmith import is_prime
from curvesmith.compiler.jobs import OfJob
from curvesmith.compiler.machine import Machine, Opcode
from curvesmith.errors import CheckError
from curvesmith.field import Field
from curvesmith.program.block import Block, Kind, Node, Op, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.structure import Body, If, Program, Repeat, Statement, Stop

#: These reach the state that the processor has once for each job.
_PER_JOB = {Op.INPUT, Op.RESIDUE, Op.PORT, Op.IN_RANGE, Op.SET_SCALAR, Op.DIGIT}
_PER_JOB |= {Op.REPORT, Op.OUTPUT, Op.OUTPUT_NUMBERS}
#: One of these moves every job's digit unit.
_IN_STEP = {Op.RECODE, Op.NEXT_DIGIT}


def interleaved(program: Program, machine: Machine) -> Program:
    if machine.jobs == 1:
        return program
    jobs, counters = range(machine.jobs), _counters(program)

    def merge(block: Block) -> list[Block]:
        modulus = program.modulus_of(block)
        # Modulo a composite, a divisor other than zero may have no inverse, and would spoil the others'.
        is_field = modulus.field.characteristic == 2 or is_prime(modulus.field.size)
        multiplies = bool(machine.modulo(modulus).able[Opcode.MULTIPLY])
        return [_merged(block, modulus.field, jobs, counters, shares=is_field and multiplies)]

    entries = {name: _without_refusals(body) for name, body in program.entries.items()}
    return replace(program, entries=entries).with_blocks_replaced(merge)


def _without_refusals(body: Body) -> Body:
    statements: list[Statement] = []
    for statement in body:
        if isinstance(statement, Repeat):
            statements.append(replace(statement, body=_without_refusals(statement.body)))
        elif isinstance(statement, Block | Stop):
            statements.append(statement)
        elif not (isinstance(statement, If) and statement.body == (Stop(),)):
            raise CheckError(f"interleaved jobs cannot branch on '{statement.flag}'")
    return tuple(statements)


def _counters(program: Program) -> set[Variable]:
    """The indices that have one value in all the jobs, as they come only from constants and one another."""
    found = {each for block in program.blocks for each in block.assignments if each.kind is Kind.INDEX}

    def is_common(block: Block, index: int) -> bool:
        op, operands, attribute = block.nodes[index]
        if op is Op.READ:
            return attribute in found
        return op is Op.ADD_INDEX and all(is_common(block, each) for each in operands)

    while own := found & {
        variable
        for block in program.blocks
        for variable, index in block.assignments.items()
        if variable in found and not is_common(block, index)
    }:
        found -= own
    return found


def _merged(
    block: Block, field: Field, jobs: Sequence[int], counters: set[Variable], *, shares: bool
) -> Block:
    """The jobs share the `counters`, and with `shares` each inversion."""
    builder = Builder(block.name, field, block.modulus)
    values: list[Sequence[Value]] = []  # for each node, each job's
    for node in block.nodes:
        if node.op in _IN_STEP:
            values.append([builder.emit(node.op, attribute=node.attribute)] * len(jobs))
        elif node.op is Op.READ and node.attribute in counters:
            values.append([builder[node.attribute]] * len(jobs))
        elif node.op is Op.INVERT and shares:
            values.append(_inverses(builder, values[node.operands[0]]))
        else:
            operands = ([values[each][place] for each in node.operands] for place in range(len(jobs)))
            values.append([_copy(builder, node, *each) for each in zip(jobs, operands, strict=True)])
    for variable, index in block.assignments.items():
        homes = [variable] if variable in counters else [_own(variable, job) for job in jobs]
        builder.assign(homes, values[index][: len(homes)])
    return builder.build()


def _copy(builder: Builder, node: Node, job: int, operands: Sequence[Value]) -> Value:
    attribute: Any = node.attribute
    if node.op in _PER_JOB:
        attribute = OfJob(job, attribute)
    elif node.op is Op.READ:
        attribute = _own(attribute, job)
    elif node.variables:
        attribute = tuple(_own(entry, job) for entry in node.variables)
    value = builder.emit(node.op, *operands, attribute=attribute)
    if node.op is Op.INPUT:  # a refused job runs on, and the units take only field elements
        return builder.emit(Op.IN_RANGE, attribute=attribute).select(value, builder.constant(0))
    return value


def _own(variable: Variable, job: int) -> Variable:
    return replace(variable, name=f"{variable.name}'{job}")


def _inverses(builder: Builder, divisors: Sequence[Value]) -> list[Value]:
    """Montgomery's simultaneous inversion, as a tree. A zero enters as one, so it spoils no other inverse."""
    zeros = [divisor.is_zero() for divisor in divisors]
    factors = [zero.select(builder.constant(1), each) for zero, each in zip(zeros, divisors, strict=True)]

    def product(part: Sequence[Value]) -> Value:
        half = len(part) // 2
        return product(part[:half]) * product(part[half:]) if half else part[0]

    def split(part: Sequence[Value], inverse: Value) -> list[Value]:
        if not (half := len(part) // 2):
            return [inverse]
        low, high = part[:half], part[half:]
        return split(low, inverse * product(high)) + split(high, inverse * product(low))

    inverses = split(factors, builder.emit(Op.INVERT, product(factors)))
    return [zero.select(builder.constant(0), each) for zero, each in zip(zeros, inverses, strict=True)]
