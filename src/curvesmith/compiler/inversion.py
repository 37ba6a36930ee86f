"""Inversion by Fermat's little theorem, as z^(q − 2) in GF(q), for a machine with no inverter."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from curvesmith.compiler.lower import squaring_steps
from curvesmith.compiler.machine import Machine, Opcode
from curvesmith.field import Field
from curvesmith.program.block import EFFECTS, Block, Node, Op, Variable
from curvesmith.program.builder import Builder, Value
from curvesmith.program.rewrite import rebuild
from curvesmith.program.structure import Body, Program, Repeat, Statement

_BASE, _POWER = Variable("inversion base"), Variable("inversion power")


#: The most squarer instructions that an inversion writes out; past that, it loops to save microcode.
_LONGEST_INLINE = 24


def without_inverter(program: Program, machine: Machine) -> Program:
    field, product = program.field, machine.timing(Opcode.MULTIPLY)
    if field.characteristic == 2:
        if (
            sum(len(squaring_steps(count, machine)) for count, _ in _doublings(field.bits - 1))
            <= _LONGEST_INLINE
        ):
            return program.rewritten(lambda block: [_with_inline_inversions(block, field)])
        chain = _itoh_tsujii_loops(field, machine)
    elif len(machine.able[Opcode.MULTIPLY]) * (product.latency // product.interval) > 1:
        chain = _right_to_left(field)
    else:
        chain = _sliding_window(field)

    def expand(block: Block) -> Iterator[Statement]:
        name = block.name
        for number in range(block.count(Op.INVERT)):
            before, block = _split(block, f"{name}: divisor" + (f" {number + 1}" if number else ""))
            yield before
            yield from chain
        yield block

    return program.rewritten(lambda block: tuple(expand(block)))


def _split(block: Block, name: str) -> tuple[Block, Block]:
    """The work that can precede the block's first inversion, ending in its operand; and the rest."""
    first = next(index for index, node in enumerate(block.nodes) if node.op is Op.INVERT)
    late: set[int] = set()
    ordered = False
    for index, node in enumerate(block.nodes):
        sequenced = node.op in EFFECTS or node.op is Op.DIGIT
        if node.op is Op.INVERT or not late.isdisjoint(node.operands) or (sequenced and ordered):
            late.add(index)
            ordered |= sequenced

    # Both halves keep every node's place; a node of the other half becomes a read, or dead.
    unused = Node(Op.CONSTANT, (), 0)
    carried: dict[Variable, int] = {_BASE: block.nodes[first].operands[0]}
    after: list[Node] = []
    for index, node in enumerate(block.nodes):
        if index == first:
            node = Node(Op.READ, (), _POWER)
        elif index not in late and node.op not in (Op.READ, Op.CONSTANT):
            if node.kind is None:
                node = unused
            else:
                variable = Variable(f"{name} {index}", node.kind)
                carried[variable] = index
                node = Node(Op.READ, (), variable)
        after.append(node)
    before = tuple(unused if index in late else node for index, node in enumerate(block.nodes))
    return Block(name, before, carried).pruned(), Block(block.name, tuple(after), block.assignments).pruned()


def _right_to_left(field: Field) -> Body:
    """One level a bit: a second multiplier gathers the squares that the exponent wants."""
    start = Builder("inversion: start", field)
    start[_POWER] = start.constant(1)
    steps: dict[str, Block] = {}
    for bit, name in (("0", "inversion: square"), ("1", "inversion: square and multiply")):
        step = Builder(name, field)
        if bit == "1":
            step[_POWER] *= step[_BASE]
        step[_BASE] **= 2
        steps[bit] = step.build()
    runs = groupby(reversed(f"{field.size - 2:b}"))
    return (start.build(), *(Repeat(len(list(run)), (steps[bit],)) for bit, run in runs))


def _sliding_window(field: Field) -> Body:
    """Few products in all, for one multiplier: a table of odd powers, then windows from the top."""
    exponent = f"{field.size - 2:b}"
    windows = min(
        (_windows(exponent, width) for width in range(1, 5)),
        key=lambda windows: len(windows) + max(digit for _, digit in windows) // 2,
    )
    powers = {digit: Variable(f"inversion power {digit}") for _, digit in windows}

    start = Builder("inversion: start", field)
    power = start[_BASE]
    for digit in range(1, max(powers) + 1, 2):
        if digit in powers:
            start[powers[digit]] = power
        power *= start[_BASE] ** 2
    start[_POWER] = start[powers[windows[0][1]]]

    square = Builder("inversion: square", field)
    square[_POWER] **= 2
    squaring = (square.build(),)
    products: dict[int, Block] = {}
    for digit, variable in powers.items():
        product = Builder(f"inversion: multiply by power {digit}", field)
        product[_POWER] *= product[variable]
        products[digit] = product.build()

    body: list[Statement] = [start.build()]
    for shift, digit in windows[1:]:
        body += [Repeat(shift, squaring), products[digit]]
    return tuple(body)


def _windows(bits: str, width: int) -> list[tuple[int, int]]:
    """An odd binary number as (shift, odd digit) pairs, from the top."""
    windows = []
    while bits:
        zeros = bits.index("1")
        window = bits[zeros : zeros + width].rstrip("0")
        windows.append((zeros + len(window), int(window, 2)))
        bits = bits[zeros + len(window) :]
    return windows


def _doublings(exponent: int) -> list[tuple[int, bool]]:
    """The steps of Itoh and Tsujii (1988) from b(1) = z to b(exponent), where b(i) = z^(2^i − 1).

    A step squares b(i) `count` times, and multiplies by b(i) for b(2i), or by z for b(i + 1).
    """
    steps, reached = [], 1
    for bit in f"{exponent:b}"[1:]:
        steps += [(reached, False)] + [(1, True)] * int(bit)
        reached = 2 * reached + int(bit)
    return steps


def _with_inline_inversions(block: Block, field: Field) -> Block:
    """The inverse is b(m − 1) squared. Left in its block, it overlaps other work."""

    def invert(_: Builder, index: int, operands: Sequence[Value], __: Sequence[Value]) -> Value | None:
        if block.nodes[index].op is not Op.INVERT:
            return None
        power = base = operands[0]
        for count, by_base in _doublings(field.bits - 1):
            power = power.frobenius(count) * (base if by_base else power)
        return power.frobenius(1)

    return rebuild(block, field, invert)


def _itoh_tsujii_loops(field: Field, machine: Machine) -> Body:
    earlier, largest = Variable("inversion factor"), max(machine.powers)
    body: list[Statement] = []
    block = Builder("inversion: start", field)
    block[_POWER] = block[_BASE]
    for count, by_base in _doublings(field.bits - 1):
        factor = block[_BASE if by_base else _POWER]
        times, rest = divmod(count, largest)
        if times > 4:
            block.assign((earlier, _POWER), (factor, factor.frobenius(largest + rest)))
            loop = Builder(f"inversion: {count} squarings", field)
            loop[_POWER] = loop[_POWER].frobenius(largest)
            body += [block.build(), Repeat(times - 1, (loop.build(),))]
            block = Builder(f"inversion: after {count} squarings", field)
            count, factor = 0, block[earlier]
        block[_POWER] = block[_POWER].frobenius(count) * factor
    block[_POWER] = block[_POWER].frobenius(1)
    return (*body, block.build())
