"""Random designs that are legal by docs/designs.md, operations.md, protection.md and formulas.md.

Nothing here asks the compiler what it accepts, so a design that it refuses is a fault in it or in the manual.
"""

from copy import copy
from pathlib import Path

from random_designs.curves import random_curve

_RECODING = Path(__file__).parents[2] / "examples" / "fractional_window.py"
_SPARSE = ["binary", "naf", "wnaf", "naf013", "digits"]

#: Each kind of case with its weight, its family of curves, and the lengths of their fields.
_KINDS = {
    "weierstrass": (4, "weierstrass", range(3, 10)),
    "wide prime": (1, "weierstrass", range(15, 37)),
    "operations": (3, "weierstrass", range(3, 10)),
    "protected": (2, "weierstrass", range(12, 15)),
    "programmable": (1, "weierstrass", range(12, 14)),
    "programmable and protected": (0.5, "weierstrass", range(12, 14)),
    "montgomery": (2, "montgomery", range(3, 8)),
    "edwards": (4, "edwards", range(3, 8)),
    "alkhatib": (1, "prime-binary-edwards", range(3, 7)),
    "binary": (2, "binary-weierstrass", range(2, 7)),
    "wide binary": (1, "binary-weierstrass", range(8, 25)),
    "koblitz": (2, "koblitz", range(2, 8)),
    "binary edwards": (1, "binary-edwards", range(2, 7)),
}


def random_design(random):
    """A curve, and a design's dotted keys but for `curve`."""
    (kind,) = random.choices(list(_KINDS), [weight for weight, _, _ in _KINDS.values()])
    _, family, lengths = _KINDS[kind]
    least_order = {"operations": 2, "protected": 1 << 11}.get(kind, 2 if "programmable" in kind else None)
    curve = random_curve(random, family, random.choice(lengths), prime_order=least_order)
    if "protected" in kind or "programmable" in kind:
        keys = {"method": "ladder", "protection": "protected" in kind, "programmable": "programmable" in kind}
    else:
        keys = _method(random, curve, kind)
    if least_order:
        keys["operations"] = _operations(random, curve, kind)
    keys |= random_hardware(random, curve, keys["method"])
    if keys["method"] != "digits" and random.random() < 0.25:
        keys["bus"] = "axi4-lite"
    if {"mul_add", "sign", "verify"} & set(keys.get("operations", ())):
        keys["protocols.comb"] = random.choice([0, 1, 2, 5, 16, 256])
        keys["protocols.fixed_time"] = random.random() < 0.3
    keys |= _least_latency(copy(random), curve, keys)  # a copy, so that each seed keeps its jobs
    return curve, {key: value for key, value in keys.items() if value is not None}


def _least_latency(random, curve, keys):
    """Sometimes, the units and the methods of the fastest presets in place of their nearest kin."""
    changes = {}
    if not curve.is_binary:
        changes["inverter.systolic"] = random.random() < 0.4
        changes["multiplier.banked"] = copy(random).random() < 0.5
    if keys.get("multiplier.kind") == "tiled" and random.random() < 0.4:
        changes |= {
            "multiplier.kind": "comba",
            "multiplier.tile": random.randint(9, 18),
            "multiplier.dsps": 99,
        }
    if keys["method"] == "window" and random.random() < 0.6:
        changes["method"] = "buckets"
    return changes


def word_serial_hardware(random):
    return {
        "multiplier.kind": "word-serial",
        "multiplier.dsps": random.choice([0, 1, 2, 4]),
        "multiplier.tile": random.choice([4, 4, 8, 17]),
        "inversion": "fermat",
    }


def random_word_serial_design(random):
    while True:
        curve, keys = random_design(random)
        if not curve.is_binary and not keys.get("protection") and keys["method"] in ("ladder", "window"):
            return curve, keys | word_serial_hardware(random)


def random_hardware(random, curve, method="ladder"):
    """It needs only the curve's `field_bits` and `is_binary`."""
    keys = _binary_units(random, curve, method) if curve.is_binary else _prime_units(random, curve)
    keys |= {"order.word": _bits(random, curve), "order.digit": _bits(random, curve)}
    keys["order.multiplier"] = random.choice(["auto", "auto", "own"])
    return {key: value for key, value in (keys | _processor(random)).items() if value is not None}


def _method(random, curve, kind):
    is_complete = curve.is_complete_edwards or curve.form == "binary-edwards"
    has_odd_order = not curve.is_binary and (curve.order or 0) % 2
    methods = ["ladder"] * 3 + ["window"] * 3 * bool(is_complete or has_odd_order)
    methods += _SPARSE * (kind != "operations") + ["tnaf", "wtnaf"] * 6 * (kind == "koblitz")
    method = random.choice(methods)
    keys = {"method": method}
    if method in ("window", "wnaf", "wtnaf"):
        keys["width"] = random.choice([None, 2, 2, 3, 3, 4, 5, 6, 7] if random.random() < 0.3 else [2, 3, 4])
    if method == "digits":
        keys |= {"recoder.function": f"{_RECODING}:recode", "recoder.largest": random.randint(5, 7)}
        keys["recoder.odd"] = random.random() < 0.7
    if method in ("tnaf", "wtnaf"):
        keys["recoder.steps"] = random.randint(1, 2 if method == "tnaf" else keys["width"] or 4)
    if random.random() < 0.6:
        keys["coordinates"] = random.choice(_coordinates(curve, method))
    if method in _SPARSE and random.random() < 0.4:
        keys |= _formulas(random, curve, keys.get("coordinates"))
    elif random.random() < 0.03:
        keys["coordinates"] = "auto"
    return keys


def _coordinates(curve, method):
    if curve.form == "binary-weierstrass":
        return ["xz" if method == "ladder" else "lopez-dahab"]
    if curve.form == "binary-edwards":
        return ["homogeneous"]
    names = ["homogeneous"] + ["extended"] * curve.is_complete_edwards
    if method == "ladder":
        names += ["xz"] * (curve.form in ("montgomery", "edwards"))
        names += ["co-z"] * (curve.has_prime_order and curve.order >= 11)
    return names + ["jacobian", "modified-jacobian"] * (method in _SPARSE)


def _formulas(random, curve, coordinates):
    doublings, additions = [None], [None]
    if coordinates == "homogeneous" and not curve.is_binary and not curve.is_complete_edwards:
        doublings, additions = ["tawalbeh-doubling", "rcb-doubling"], ["tawalbeh-addition"]
    elif coordinates == "modified-jacobian":
        doublings = ["cmo-doubling", "cmo-doubling-expanded"]
    elif coordinates == "extended":
        additions = ["hwcd-addition"]
    elif coordinates == "lopez-dahab":
        additions = ["ht-addition"]
    chosen = {"doubling": random.choice(doublings), "addition": random.choice(additions)}
    return {f"formulas.{key}": name and f"{coordinates}/{name}" for key, name in chosen.items()}


def _operations(random, curve, kind):
    names = ["kp"]
    if "programmable" in kind:
        names += ["validate", "ecdh"]
    elif curve.scalar_bits == curve.field_bits:
        names += ["mul_add", "validate", "ecdh"] + ["sign", "verify"] * _can_sign(curve)
    return random.sample(names, random.randint(1, min(len(names), 4)))


def _can_sign(curve):
    n = curve.order
    return n > 2 and any(curve.mul(k, curve.generator)[0] % n for k in range(1, n))


def _bits(random, curve):
    """For a word or a digit: any part of the field's length, or more than all of it."""
    return random.choice([random.randint(1, curve.field_bits), random.randint(curve.field_bits // 2, 64)])


def _prime_units(random, curve):
    keys = {f"{unit}.word": _bits(random, curve) for unit in ("multiplier", "adder", "inverter")}
    keys["adder.pipelined"] = random.random() < 0.3
    keys["inversion"] = random.choice([None, "unit", "fermat", "fermat"])
    if random.random() < 0.5:
        kinds = [None, "carry-save"]
        return keys | {"multiplier.kind": random.choice(kinds), "multiplier.digit": _bits(random, curve)}
    return keys | {
        "multiplier.kind": "tiled",
        "multiplier.tile": random.choice([7, 8, 11, 17, 18]),
        "multiplier.rows": random.choice([1, 2, 64]),
        "multiplier.dsps": random.choice([3, 4, 6, 16, 64]),
        "multiplier.reduction": random.choice(["auto", "montgomery"]),
        "multiplier.headroom": random.choice([3, 4, 6, random.randint(3, 16)]),
        "multiplier.fused": random.random() < 0.4,
    }


def _binary_units(random, curve, method):
    kinds = [None, "karatsuba", "digit-serial"] + ["normal-basis"] * bool(curve.field_bits % 8)
    return {
        "multiplier.kind": "normal-basis" if method in ("tnaf", "wtnaf") else random.choice(kinds),
        "multiplier.digit": _bits(random, curve),
        "multiplier.stages": random.randint(1, 5),
        "multiplier.leaf": random.randint(2, 11),
        "inversion": random.choice([None, "itoh-tsujii"]),
        "squarer.count": random.randint(1, 2),
        "squarer.powers": sorted(random.sample(range(1, 9), random.randint(0, 3))),
    }


def _processor(random):
    return {
        "multiplier.count": random.choice([1, 1, 2, 3, 4, 6]),
        "adder.count": random.randint(1, 3),
        "registers.lanes": random.randint(1, 4),
        "registers.write_ports": random.randint(1, 4),
        "registers.forwarding": random.random() < 0.5,
        "registers.buffered": random.random() < 0.3,
        "registers.memory": random.choice(["auto", "logic", "block"]),
        "microcode.memory": random.choice(["auto", "logic", "block"]),
        "scheduler.effort": random.choices(["quick", "list", "solver"], [96, 3, 1])[0],
        "scheduler.pipelining": random.random() < 0.8,
    }
