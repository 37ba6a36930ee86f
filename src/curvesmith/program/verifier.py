"""Refuses a Program that is ill-formed, or that claims constant time and branches on a secret."""

from typing import NoReturn

from curvesmith.errors import CheckError
from curvesmith.program.block import SIGNATURES, Block, Kind, Op, Scalar, Variable
from curvesmith.program.liveness import liveness
from curvesmith.program.ports import SECRET_INPUTS
from curvesmith.program.structure import Body, If, Program, Repeat, Stop, While, walk

#: Among the secret variables, these stand for the digit source and for the number that it would recode.
_SCALAR, _K = Variable("<scalar>"), Variable("<k>")


def verify(program: Program) -> None:
    names: set[str] = set()
    for block in program.blocks:
        if block.name in names:
            raise CheckError(f"two different blocks are named '{block.name}'")
        names.add(block.name)
        _check_kinds(block)
    for statement, _ in walk(program.body):
        if isinstance(statement, If | While) and statement.flag.kind is not Kind.FLAG:
            raise CheckError(f"the condition '{statement.flag}' is not a flag")
        if isinstance(statement, Repeat) and statement.count < 0:
            raise CheckError(f"a loop repeats {statement.count} times")
    if unset := sorted(map(str, liveness(program).entry)):
        raise CheckError(f"the program may read {', '.join(unset)} before any block assigns it")
    if program.constant_time:
        _secrets_after(program.body, frozenset({_K}))


def _check_kinds(block: Block) -> None:
    def refuse(problem: str) -> NoReturn:
        raise CheckError(f"block '{block.name}': {problem}")

    for index, node in enumerate(block.nodes):
        wanted = SIGNATURES[node.op][0]
        if node.op is Op.LOGIC:
            wanted = wanted[: len(node.operands)]
        if any(not 0 <= operand < index for operand in node.operands):
            refuse(f"{node.op.name} uses a value that is not yet computed")
        if tuple(block.nodes[operand].kind for operand in node.operands) != wanted:
            refuse(f"{node.op.name} takes ({', '.join(kind.value for kind in wanted)})")
    for variable, index in block.assignments.items():
        if block.nodes[index].kind is not variable.kind:
            refuse(f"'{variable}' holds a {variable.kind.value}, and is assigned something else")


def _secrets_after(body: Body, secret: frozenset[Variable]) -> frozenset[Variable]:
    """Follows the scalar's influence through `body`. Loop counts are constants, so they are public."""
    for statement in body:
        if isinstance(statement, Block):
            secret = _secrets_after_block(statement, secret)
        elif isinstance(statement, Stop):
            return frozenset()
        elif isinstance(statement, Repeat) and statement.count == 1:
            secret = _secrets_after(statement.body, secret)
        elif isinstance(statement, Repeat | While | If):
            while (grown := secret | _secrets_after(statement.body, secret)) != secret:
                secret = grown
            if not isinstance(statement, Repeat) and statement.flag in secret:
                raise CheckError(
                    f"the program is marked constant-time, but branches on '{statement.flag}', which "
                    "depends on the scalar; use a select"
                )
    return secret


def _secrets_after_block(block: Block, secret: frozenset[Variable]) -> frozenset[Variable]:
    scalar, public_k = _SCALAR in secret, _K not in secret
    tainted: list[bool] = []
    for node in block.nodes:
        if node.op is Op.SET_SCALAR:
            public_k = not tainted[node.operands[0]]
        if node.op is Op.RECODE:
            scalar = node.attribute is not Scalar.PUBLIC and not public_k
        tainted.append(
            (node.op is Op.DIGIT and scalar)
            or (node.op is Op.PORT and node.attribute in SECRET_INPUTS)
            or any(tainted[operand] for operand in node.operands)
            or not secret.isdisjoint(node.variables)
        )
    assigned = {variable for variable, index in block.assignments.items() if tainted[index]}
    kept = secret.difference(block.assignments, [_SCALAR, _K])
    return kept.union(assigned, [_SCALAR] * scalar, [_K] * (not public_k))
