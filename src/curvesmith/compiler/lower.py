"""Rewrites a Program into the arithmetic that a Machine has: its representation, multiples and squarings."""

from collections.abc import Sequence
from functools import reduce

from curvesmith.compiler.machine import Machine, Opcode
from curvesmith.compiler.representation import Scaled
from curvesmith.field import Field
from curvesmith.program.block import EFFECTS, Block, Op
from curvesmith.program.builder import Builder, Value
from curvesmith.program.rewrite import rebuild

#: Longer chains of additions crowd the adders and the microcode for little gain.
_LONGEST_CHAIN = 8


def with_conversions(block: Block, field: Field, machine: Machine) -> Block:
    """Brings the inputs into the machine's representation, and the outputs out of it.

    A register that holds v in Montgomery form stands for v / R. So inputs are multiplied by R and
    outputs by 1 / R, and those products can be re-associated like any other.
    """
    code = machine.representation

    def converted(value: Value, op: Op) -> Value:
        if not isinstance(code, Scaled):
            return value.builder.emit(op, value)
        return value * value.builder.constant(code.factor if op is Op.ENTER_BASIS else code.inverse)

    def convert(builder: Builder, index: int, operands: Sequence[Value], _: Sequence[Value]) -> Value | None:
        node = block.nodes[index]
        if node.op in (Op.INPUT, Op.RESIDUE):
            return converted(builder.emit(node.op, attribute=node.attribute), Op.ENTER_BASIS)
        if node.op is Op.FROM_NUMBER:
            return converted(operands[0], Op.ENTER_BASIS)
        if node.op in (Op.OUTPUT, Op.TO_NUMBER):
            return builder.emit(node.op, *(converted(operand, Op.LEAVE_BASIS) for operand in operands))
        return None

    return rebuild(block, field, convert)


def with_fewer_selects(block: Block, field: Field) -> Block:
    """Where a value is the same whichever way a select goes, computes it from the unselected operands.

    A ladder's U + V and U·V are such values. They then need not wait for the later of two swapped inputs.
    """
    flags = [node.operands[0] for node in block.nodes if node.op is Op.SELECT]
    if not flags:
        return block
    flag = max(flags, key=flags.count)
    ways: dict[int, tuple[Value, ...]] = {}  # a node's value with the flag set, and with it clear

    def simplify(builder: Builder, index: int, _: Sequence[Value], values: Sequence[Value]) -> Value | None:
        op, operands, attribute = block.nodes[index]
        sides = [[ways[each][way] if each in ways else values[each] for each in operands] for way in (0, 1)]
        if op is Op.SELECT and operands[0] == flag:
            ways[index] = sides[0][1], sides[1][2]
        elif op not in EFFECTS and sides[0] != sides[1]:
            ways[index] = tuple(builder.emit(op, *side, attribute=attribute) for side in sides)
        return ways[index][0] if index in ways and len(set(ways[index])) == 1 else None

    simpler = rebuild(block, field, simplify)
    is_no_larger = len(simpler.nodes) <= len(block.nodes) and simpler.count(Op.MULTIPLY) <= block.count(
        Op.MULTIPLY
    )
    return simpler if is_no_larger else block


def with_chains(block: Block, field: Field, machine: Machine) -> Block:
    """Replaces products with small constants, such as 8, −3 or 1/2, by additions where those are faster.

    In a binary field, it joins and splits runs of squarings into the counts that the squarer has, and
    gives it the sum that comes before them, if it can add and nothing else needs that sum.
    """
    users = block.users

    def expand(
        builder: Builder, index: int, operands: Sequence[Value], values: Sequence[Value]
    ) -> Value | None:
        if block.nodes[index].op is Op.FROBENIUS:
            count = 0
            while block.nodes[index].op is Op.FROBENIUS:
                count, (index,) = count + block.nodes[index].attribute, block.nodes[index].operands
            first, *rest = squaring_steps(count, machine)
            source = block.nodes[index]
            if source.op is Op.ADD and users[index] == 1 and machine.able[Opcode.FROBENIUS_OF_SUM]:
                power = builder.emit(
                    Op.FROBENIUS_OF_SUM, *(values[each] for each in source.operands), attribute=first
                )
            else:
                power = values[index].frobenius(first)
            return reduce(Value.frobenius, rest, power)
        if block.nodes[index].op is not Op.MULTIPLY:
            return None
        for factor, value in (operands, reversed(operands)):
            if factor.constant and (ratio := small_ratio(factor.constant, field, machine)):
                numerator, halvings = ratio
                value = multiple(value, abs(numerator))
                for _step in range(halvings):
                    value = builder.emit(Op.HALVE, value)
                return -value if numerator < 0 else value
        return None

    return rebuild(block, field, expand)


def with_fused_products(block: Block, field: Field) -> Block:
    """Gives the multiplier the sum or difference that comes before a product; of two, the later."""
    fused = {Op.ADD: Op.MULTIPLY_SUM, Op.SUBTRACT: Op.MULTIPLY_DIFFERENCE}

    def fuse(builder: Builder, index: int, operands: Sequence[Value], _: Sequence[Value]) -> Value | None:
        if block.nodes[index].op is Op.MULTIPLY and operands[0] != operands[1]:
            for other, factor in (operands, reversed(operands)):
                if factor.node.op in fused:
                    a, c = (Value(builder, each) for each in factor.node.operands)
                    return builder.emit(fused[factor.node.op], a, other, c)
        return None

    return rebuild(block, field, fuse)


def squaring_steps(count: int, machine: Machine) -> list[int]:
    """Counts that the squarer has, and that add up to `count`; the largest first."""
    steps: list[int] = []
    for power in sorted(machine.powers, reverse=True):
        times, count = divmod(count, power)
        steps += [power] * times
    return steps


def small_ratio(constant: int, field: Field, machine: Machine) -> tuple[int, int] | None:
    """(n, h) with constant = n / 2^h, if the adders multiply by it faster than a multiplier does."""
    if field.characteristic == 2:
        return None
    product, addition = machine.timing(Opcode.MULTIPLY), machine.timing(Opcode.ADD)
    budget = min(_LONGEST_CHAIN, max(1, product.latency // (2 * addition.latency)))
    for halvings in range(3 if machine.able[Opcode.HALVE] else 1):
        numerator = (constant << halvings) % field.size
        if 2 * numerator > field.size:
            numerator -= field.size
        if 0 < abs(numerator) <= 1 << budget and halvings + _chain_length(abs(numerator)) <= budget:
            return numerator, halvings
    return None


def _previous(n: int) -> int:
    """The multiple from which the chain for n > 1 takes its last step."""
    return n // 2 if n % 2 == 0 else n + 1 if n % 4 == 3 and n > 3 else n - 1


def _chain_length(n: int) -> int:
    return 0 if n == 1 else 1 + _chain_length(_previous(n))


def multiple(value: Value, n: int) -> Value:
    """By additions, for n > 0."""
    if n == 1:
        return value
    last = multiple(value, _previous(n))
    return last + last if n % 2 == 0 else last + value if _previous(n) < n else last - value
