"""Runs a Program on plain integers. It knows no machine, so it shows what a Program means."""

from collections.abc import Mapping
from dataclasses import dataclass

from curvesmith.field import PrimeField
from curvesmith.program.arithmetic import logic, number_operations, operations
from curvesmith.program.block import Block, Op, Status, Variable
from curvesmith.program.digits import DigitCursor
from curvesmith.program.ports import inputs
from curvesmith.program.structure import Body, If, Program, Repeat, Stop, While


@dataclass(frozen=True)
class Outcome:
    """What a core shows when it is done. `x` and `y` are zero unless the status is OK."""

    status: Status
    x: int = 0
    y: int = 0


class Interpreter:
    """One job. `operation` is the value of `op_i`."""

    def __init__(
        self, program: Program, k: int, x: int, y: int, operation: int, operands: Mapping[str, int]
    ) -> None:
        self._program = program
        self._inputs = inputs(program.field.bits, k, x, y, operands)
        self._field = PrimeField(operands["p"]) if program.programmable else program.field
        self._arithmetic = {**operations(self._field), **number_operations(program.order)}
        self._operation = operation
        self._digits = DigitCursor(program.digits, k, operands.get("blinder", 0))
        self._variables: dict[Variable, int] = {}
        self._outcome = Outcome(Status.OK)

    def run(self) -> Outcome:
        self._body(self._program.body)
        return self._outcome

    def _body(self, body: Body) -> bool:
        """False once the job has stopped."""
        for statement in body:
            going = True
            match statement:
                case Block():
                    self._block(statement)
                case Stop():
                    going = False
                case Repeat():
                    going = all(self._body(statement.body) for _ in range(statement.count))
                case If():
                    going = not self._variables[statement.flag] or self._body(statement.body)
                case While():
                    while going and self._variables[statement.flag]:
                        going = self._body(statement.body)
            if not going:
                return False
        return True

    def _block(self, block: Block) -> None:
        values: list[int] = []
        for op, indices, attribute in block.nodes:
            operands = [values[index] for index in indices]
            value = 0
            if op in self._arithmetic:
                value = self._arithmetic[op](*operands)
            elif op is Op.READ:
                value = self._variables[attribute]
            elif op is Op.CONSTANT:
                value = (
                    self._field.embed(self._program.small(attribute))
                    if self._program.programmable
                    else attribute
                )
            elif op is Op.STORED:
                value = attribute
            elif op is Op.PORT:
                value = self._inputs[attribute]
            elif op is Op.IS_SEEDED:
                value = 1
            elif op is Op.SET_SCALAR:
                self._digits.k = operands[0]
            elif op is Op.SELECT:
                value = operands[1] if operands[0] else operands[2]
            elif op is Op.LOOKUP:
                value = self._variables[attribute[operands[0]]]
            elif op is Op.LOGIC:
                value = logic(attribute, *operands)
            elif op is Op.DIGIT:
                value = self._digits.read(attribute)
            elif op is Op.NEXT_DIGIT:
                self._digits.advance()
            elif op is Op.RECODE:
                self._digits.recode(attribute)
            elif op in (Op.FROBENIUS, Op.FROBENIUS_BY):
                value = self._field.frobenius(operands[0], attribute or operands[1])
            elif op is Op.IS_OPERATION:
                value = attribute == self._operation
            elif op in (Op.INPUT, Op.RESIDUE):
                value = self._field.reduce(self._inputs[attribute])
            elif op is Op.IN_RANGE:
                value = self._inputs[attribute] < self._field.size
            elif self._outcome.status is Status.OK:
                if op is not Op.REPORT:
                    self._outcome = Outcome(Status.OK, *operands)
                elif operands[0]:
                    self._outcome = Outcome(attribute)
            values.append(value)
        self._variables.update({variable: values[index] for variable, index in block.assignments.items()})


def interpret(
    program: Program, k: int, x: int, y: int, operation: int = 0, operands: Mapping[str, int] | None = None
) -> Outcome:
    return Interpreter(program, k, x, y, operation, operands or {}).run()
