"""What a core takes from outside, and the codes by which its caller and its microcode name each thing."""

from collections.abc import Mapping

#: The value of `op_i` for each operation.
OPERATION_CODES: Mapping[str, int] = {
    "kp": 0,
    "x25519": 1,
    "x448": 1,
    "mul_add": 2,
    "validate": 3,
    "ecdh": 4,
    "sign": 5,
    "verify": 6,
}

#: Where the caller writes each further operand. Those that share a slot belong to different operations.
SLOTS: Mapping[str, int] = {"u": 0, "digest": 0, "key": 1, "r": 1, "s": 2, "p": 3, "a": 4, "b": 5, "n": 6}
SLOT_COUNT = max(SLOTS.values()) + 1

_DIRECT = ("x", "y", "k", "random")

#: The source field of a load of each input.
SOURCES: Mapping[str, int] = {
    **{name: index for index, name in enumerate(_DIRECT)},
    **{name: len(_DIRECT) + slot for name, slot in SLOTS.items()},
}

SECRET_INPUTS = frozenset({"k", "key", "random"})


def inputs(bits: int, k: int, x: int, y: int, operands: Mapping[str, int]) -> dict[str, int]:
    """Each input's value. The operands "random" and "blinder" stand for a protected core's pool."""
    factor = operands.get("random", 0) % (1 << bits - 1) | 1
    return dict.fromkeys(SOURCES, 0) | {**operands, "k": k, "x": x, "y": y, "random": factor}
