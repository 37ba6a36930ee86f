"""Rewrites a Program into the arithmetic that a Machine has: Montgomery form, and cheap multiples."""

from collections.abc import Callable, Sequence

from curvesmith.compiler.machine import Machine, Opcode
from curvesmith.field import PrimeField
from curvesmith.program.block import Block, Op
from curvesmith.program.builder import Builder, Value

#: Given a node's index, its operands and all earlier values in the new block, its replacement or None.
Rule = Callable[[Builder, int, Sequence[Value], Sequence[Value]], Value | None]

#: Longer chains of additions crowd the adders and the microcode for little gain.
_LONGEST_CHAIN = 8


def rebuild(block: Block, field: PrimeField, rule: Rule) -> Block:
    builder = Builder(block.name, field)
    values: list[Value] = []
    for index, node in enumerate(block.nodes):
        operands = [values[operand] for operand in node.operands]
        values.append(
            rule(builder, index, operands, values)
            or builder.emit(node.op, *operands, attribute=node.attribute)
        )
    for variable, index in block.assignments.items():
        builder[variable] = values[index]
    return builder.build()


def with_conversions(block: Block, field: PrimeField, machine: Machine) -> Block:
    """A register that holds v stands for v / R. So inputs are multiplied by R, and outputs by 1 / R.

    As products with constants, the conversions can then be re-associated like any other.
    """

    def convert(builder: Builder, index: int, operands: Sequence[Value], _: Sequence[Value]) -> Value | None:
        node = block.nodes[index]
        if node.op is Op.INPUT:
            return builder.emit(Op.INPUT, attribute=node.attribute) * builder.constant(machine.montgomery)
        if node.op is Op.OUTPUT:
            factor = builder.constant(field.invert(machine.montgomery))
            return builder.emit(Op.OUTPUT, *(operand * factor for operand in operands))
        return None

    return rebuild(block, field, convert)


def with_addition_chains(block: Block, field: PrimeField, machine: Machine) -> Block:
    """Replaces products with small constants, such as 8, −3 or 1/2, by additions where those are faster."""

    def expand(builder: Builder, index: int, operands: Sequence[Value], _: Sequence[Value]) -> Value | None:
        if block.nodes[index].op is not Op.MULTIPLY:
            return None
        for factor, value in (operands, reversed(operands)):
            if factor.constant and (ratio := small_ratio(factor.constant, field, machine)):
                numerator, halvings = ratio
                value = _multiple(value, abs(numerator))
                for _step in range(halvings):
                    value = builder.emit(Op.HALVE, value)
                return -value if numerator < 0 else value
        return None

    return rebuild(block, field, expand)


def small_ratio(constant: int, field: PrimeField, machine: Machine) -> tuple[int, int] | None:
    """(n, h) with constant = n / 2^h, if the adders multiply by it faster than a multiplier does."""
    product, addition = machine.timing(Opcode.MULTIPLY), machine.timing(Opcode.ADD)
    budget = min(_LONGEST_CHAIN, max(1, product.latency // (2 * addition.latency)))
    for halvings in range(3 if machine.able[Opcode.HALVE] else 1):
        numerator = (constant << halvings) % field.p
        if 2 * numerator > field.p:
            numerator -= field.p
        if 0 < abs(numerator) <= 1 << budget and halvings + _chain_length(abs(numerator)) <= budget:
            return numerator, halvings
    return None


def _previous(n: int) -> int:
    """The multiple from which the chain for n > 1 takes its last step."""
    return n // 2 if n % 2 == 0 else n + 1 if n % 4 == 3 and n > 3 else n - 1


def _chain_length(n: int) -> int:
    return 0 if n == 1 else 1 + _chain_length(_previous(n))


def _multiple(value: Value, n: int) -> Value:
    if n == 1:
        return value
    last = _multiple(value, _previous(n))
    return last + last if n % 2 == 0 else last + value if _previous(n) < n else last - value
