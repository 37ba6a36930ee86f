"""Lowering for a programmable core, whose modulus is an operand: no constant can be stored in advance."""

from collections.abc import Sequence

from curvesmith.compiler.lower import multiple
from curvesmith.compiler.machine import Machine
from curvesmith.compiler.representation import Scaled
from curvesmith.program.block import Block, Op, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.rewrite import rebuild
from curvesmith.program.structure import Body, Program, Repeat

#: R and R² modulo p: the Montgomery forms of 1 and of R.
_ONE, _R = Variable("one"), Variable("R")


def with_loaded_modulus(program: Program, machine: Machine) -> Program:
    """This takes the place of the usual conversions."""
    assert isinstance(machine.representation, Scaled)
    converted = program.rewritten(lambda block: [_converted(block, program)])
    return converted.with_body((*_constants(program, machine.representation.doublings), *converted.body))


def _constants(program: Program, doublings: int) -> Body:
    start, doubling, middle = (
        Builder(f"Montgomery form: {name}", program.field) for name in ("start", "doubling", "one")
    )
    start[_R] = start.number(1)
    doubling[_R] += doubling[_R]
    middle[_ONE] = middle[_R]
    loop = Repeat(doublings, (doubling.build(),))
    return start.build(), loop, middle.build(), loop


def _converted(block: Block, program: Program) -> Block:
    def times(value: Value, constant: int) -> Value:
        number = program.small(constant)
        return multiple(value, number) if number > 0 else -multiple(value, -number)

    def convert(builder: Builder, index: int, operands: Sequence[Value], _: Sequence[Value]) -> Value | None:
        op, sources, attribute = block.nodes[index]
        match op:
            case Op.CONSTANT if attribute:
                return times(builder[_ONE], attribute)
            case Op.MULTIPLY:
                for source, other in zip(sources, reversed(operands), strict=True):
                    if block.nodes[source].op is Op.CONSTANT:
                        return times(other, block.nodes[source].attribute)
            case Op.INPUT:
                return builder.port(attribute) * builder[_R]
            case Op.IN_RANGE:
                return builder.port(attribute).is_less(builder.port("p"))
            case Op.TO_NUMBER:
                return operands[0] * builder.number(1)
            case Op.INVERT:
                return builder.emit(Op.DIVIDE, operands[0], builder[_R])
        return None

    return rebuild(block, program.field, convert)
