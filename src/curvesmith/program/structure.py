"""A Program: blocks under counted loops and conditions.

A block that stands in several places is a subroutine: it is scheduled and stored once.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from curvesmith.field import Field
from curvesmith.program.block import Block, Kind, Node, Op, Status, Variable
from curvesmith.program.builder import Builder
from curvesmith.program.digits import DigitSource
from curvesmith.program.ports import OPERATION_CODES


@dataclass(frozen=True)
class Repeat:
    count: int
    body: "Body"


@dataclass(frozen=True)
class While:
    """Runs the body as long as the flag is set. `expected` trips is the estimate that ranks designs."""

    flag: Variable
    body: "Body"
    expected: float = 1.0


@dataclass(frozen=True)
class If:
    """Runs the body if the flag is set, which happens with probability `expected`."""

    flag: Variable
    body: "Body"
    expected: float = 0.0


@dataclass(frozen=True)
class Stop:
    """Ends the job."""


Statement = Block | Repeat | While | If | Stop
Body = tuple[Statement, ...]


@dataclass(frozen=True)
class Program:
    """`entries` has a body for each operation; the first is the one that figures describe.

    `order` is the modulus of the arithmetic on plain numbers. If the Program is `programmable`, its modulus
    is the operand p, `field` gives only the width, and each constant is a small integer.
    """

    field: Field
    digits: DigitSource
    entries: Mapping[str, Body]
    constant_time: bool
    order: int | None = None
    programmable: bool = False
    protected: bool = False

    def small(self, constant: int) -> int:
        """The integer that a constant of a programmable Program stands for."""
        return constant - self.field.size * (2 * constant > self.field.size)

    def uses(self, op: Op) -> bool:
        return any(block.count(op) for block in self.blocks)

    @cached_property
    def inputs(self) -> frozenset[str]:
        """The names of those that it reads."""
        reading = Op.INPUT, Op.RESIDUE, Op.PORT
        named = (node.attribute for block in self.blocks for node in block.nodes if node.op in reading)
        return frozenset({"x", "y", *named, *["p"] * self.programmable})

    @cached_property
    def body(self) -> Body:
        """The whole program: with several entries, the one that `op_i` asks for, or a refusal."""
        if len(self.entries) == 1:
            return next(iter(self.entries.values()))
        flag = Variable("chosen", Kind.FLAG)
        statements: list[Statement] = []
        for name, entry in self.entries.items():
            test = Block(f"is it {name}?", (Node(Op.IS_OPERATION, (), OPERATION_CODES[name]),), {flag: 0})
            statements += [test, If(flag, (*entry, Stop()), float(not statements))]
        refusal = Builder("unsupported", self.field)
        refusal.report(Status.UNSUPPORTED, refusal.flag(True))
        return (*statements, refusal.build())

    @property
    def blocks(self) -> dict[Block, float]:
        """Each block, in order of appearance, with the number of times a typical job runs it."""
        runs: dict[Block, float] = {}
        for statement, times in walk(self.body):
            if isinstance(statement, Block):
                runs[statement] = runs.get(statement, 0.0) + times
        return runs

    def rewritten(self, rewrite: Callable[[Block], Sequence[Statement]]) -> "Program":
        """The program with each block replaced. `rewrite` is called once for each."""
        replacements = {block: tuple(rewrite(block)) for block in self.blocks}

        def visit(body: Body) -> Body:
            statements: list[Statement] = []
            for statement in body:
                if isinstance(statement, Block):
                    statements += replacements[statement]
                elif isinstance(statement, Stop):
                    statements.append(statement)
                elif not (isinstance(statement, Repeat) and statement.count == 0):
                    statements.append(replace(statement, body=visit(statement.body)))
            return tuple(statements)

        return self.with_body(visit(self.body))

    def with_body(self, body: Body) -> "Program":
        """The program with its entries merged into one body, as lowering treats it."""
        return replace(self, entries={"all": body})


def walk(body: Body, times: float = 1.0) -> Iterator[tuple[Statement, float]]:
    """Every statement, with the number of times a typical job reaches it."""
    for statement in body:
        yield statement, times
        if isinstance(statement, Repeat):
            yield from walk(statement.body, times * statement.count)
        elif isinstance(statement, While | If):
            yield from walk(statement.body, times * statement.expected)
