"""Machines at the corners of the design space, and random blocks to run on them."""

from random import Random

from curvesmith.compiler.machine import Machine, Opcode, Timing, Unit
from curvesmith.compiler.representation import Scaled
from curvesmith.field import PrimeField
from curvesmith.program.block import DigitField, Kind, Op, Variable
from curvesmith.program.builder import Builder
from curvesmith.program.digits import FixedDigits, SparseDigits
from curvesmith.program.structure import Program, Repeat, While

FIELD = PrimeField(2**31 - 1)
SUMS = (
    Opcode.ADD,
    Opcode.SUBTRACT,
    Opcode.NEGATE,
    Opcode.COPY,
    Opcode.HALVE,
    Opcode.EQUAL,
    Opcode.IS_ZERO,
    Opcode.BELOW,
)


def machine(multipliers, product, adders, addition, lanes=1, ports=1, forwarding=False, field=FIELD):
    timings = [("io", {Opcode.LOAD: Timing(1, 1), Opcode.OUTPUT: Timing(0, 1)})]
    timings += [(f"multiplier{i}", {Opcode.MULTIPLY: product}) for i in range(multipliers)]
    timings += [(f"adder{i}", dict.fromkeys(SUMS, addition)) for i in range(adders)]
    units = [Unit(name, each, i % lanes, i % ports) for i, (name, each) in enumerate(timings)]
    units.append(Unit("logic", dict.fromkeys([Opcode.LOGIC, Opcode.REPORT], Timing(0, 1))))
    units.append(
        Unit(
            "digits",
            {Opcode.RECODE: Timing(0, 9), Opcode.NEXT_DIGIT: Timing(0, 2), Opcode.DIGIT: Timing(0, 1)},
        )
    )
    return Machine(tuple(units), Scaled(field, 123456791 % field.p), lanes, ports, forwarding)


MACHINES = {
    "radix-2": machine(4, Timing(265, 264), 2, Timing(9, 8)),
    "five-cycle": machine(3, Timing(5, 4), 2, Timing(1, 1), lanes=3, ports=2, forwarding=True),
    "pipeline": machine(1, Timing(30, 1), 1, Timing(3, 1), lanes=2, ports=2),
}


def random_program(seed):
    """A loop of random arithmetic, swaps and selects over a few variables, all of which reach the output."""
    random = Random(seed)
    state = [Variable(f"v{i}") for i in range(random.randint(2, 5))]
    flag, more = Variable("flag", Kind.FLAG), Variable("more", Kind.FLAG)

    start = Builder("start", FIELD)
    start.recode()
    x, y = (start.emit(Op.INPUT, attribute=port) for port in "xy")
    start.assign(state, [x + start.integer(i) * y for i in range(len(state))])
    start.assign((flag, more), (start.flag(False), start.flag(True)))

    body = Builder("body", FIELD)
    values, flags = list(body.read(state)), [body[flag], body.digit(DigitField.NONZERO)]
    body[more] = body.digit(DigitField.MORE)
    body.next_digit()
    for _ in range(random.randint(3, 24)):
        a, b = random.choice(values), random.choice(values[-4:])
        f, g = random.choice(flags), random.choice(flags)
        constant = body.integer(random.choice([2, 3, 8, -3, -1, 12, 2**30, 987654321]))
        match random.randrange(9):
            case 0 | 1 | 2:
                values.append(a * b)
            case 3 | 4:
                values.append(random.choice([a + b, a - b, -a]))
            case 5:
                values.append(constant * a)
            case 6 | 7:
                values.append(f.select(a, b))
            case 8:
                flags.append(random.choice([f & ~g, ~f | g, f ^ g, a.equals(b)]))
    body.assign(state, [random.choice(values[random.choice([0, -3]) :]) for _ in state])
    body[flag] = flags[-1]

    end = Builder("end", FIELD)
    mixed = end[flag].select(end[state[0]], end[state[1]])
    for value in end.read(state):
        mixed = mixed * mixed + value
    end.output(mixed, mixed / (end[state[-1]] + end.emit(Op.INPUT, attribute="x")))

    if seed % 2:
        loop, digits = While(more, (body.build(),), 6), SparseDigits(8)
    else:
        loop, digits = Repeat(random.randint(1, 8), (body.build(),)), FixedDigits(8)
    return Program(FIELD, digits, {"kp": (start.build(), loop, end.build())}, constant_time=not seed % 2)
