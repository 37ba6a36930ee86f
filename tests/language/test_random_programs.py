"""Random well-typed programs on random hardware: plain Python, the interpreter, the model and the RTL agree.

random_designs/seeds.py says how to pick other seeds.
"""

from random import Random

import pytest

from curvesmith.bundle import build
from curvesmith.design import compile_design, load_design
from curvesmith.design.vectors import Vector
from curvesmith.errors import InputError
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome, interpret
from language import plain
from language.programs import Writer
from random_designs.curves import is_prime, random_curve
from random_designs.designs import random_hardware, word_serial_hardware
from random_designs.seeds import SIMULATOR, seeds
from rig import check_rtl

HEADER = "from curvesmith.language import *\n"


def random_setting(random, folder):
    """The design's keys, each element type's modulus, and the operands that a programmable core loads."""
    family = random.choice(["weierstrass"] * 3 + ["binary-weierstrass"])
    curve = random_curve(random, family, random.randint(4, 6 if "binary" in family else 9), prime_order=3)
    keys, bits = random_hardware(random, curve), curve.field_bits
    moduli = {"Fp": curve.modulus, "Fm": random.randrange(3, 1 << random.randint(2, bits), 2)}
    if curve.is_binary or random.random() < 0.5:
        (folder / "curve.toml").write_text(curve.to_toml())
        order = {"Fn": curve.order} if curve.scalar_bits == bits else {}
        return keys | {"curve": folder / "curve.toml"}, moduli | order, {}, curve
    if random.random() < 0.5:
        return keys | {"modulus": curve.modulus}, moduli, {}, curve
    moduli["Fp"] = random.choice([p for p in range(3, 1 << bits) if is_prime(p)])
    return keys | {"modulus": curve.modulus, "programmable": True}, moduli, {"p": moduli["Fp"]}, curve


def compiled(random, folder, keys, moduli, curve):
    """A division by a constant zero is rightly refused, and another program is then written."""
    divisible = {name: is_prime(value) or name == "Fp" for name, value in moduli.items()}
    ports = "kxy" if curve.scalar_bits == curve.field_bits else "xy"  # a longer k can only be a scalar
    while True:
        source, inputs = Writer(random, divisible, curve.field_bits).program(ports)
        text = f"{HEADER}Fm = modulus({moduli['Fm']})\n{source}"
        (folder / "own.py").write_text(text)
        try:
            core = compile_design(load_design("x25519", keys | {"operations": [f"{folder}/own.py:program"]}))
        except InputError as error:
            if "divides by a constant that is zero" in str(error):
                continue
            print(text)
            raise
        print(text, keys, moduli, sep="\n")
        return core, source, inputs


@pytest.mark.parametrize("seed", seeds(12, 400))
def test_a_random_program(tmp_path, seed):
    random = Random(seed)
    check_program(random, tmp_path, *random_setting(random, tmp_path))


@pytest.mark.parametrize("seed", seeds(1, 100))
def test_a_random_program_on_a_word_serial_core(tmp_path, seed):
    random = Random(seed)
    while (setting := random_setting(random, tmp_path))[-1].is_binary:
        pass
    check_program(random, tmp_path, setting[0] | word_serial_hardware(random), *setting[1:])


def check_program(random, tmp_path, keys, moduli, loaded, curve):
    core, source, inputs = compiled(random, tmp_path, keys, moduli, curve)
    types = {
        name: plain.residues(value, binary=curve.is_binary and name == "Fp") for name, value in moduli.items()
    }
    top = 1 << curve.field_bits
    bounds = moduli | {"Integer": top, "Flag": 2} | ({"Fp": top} if curve.is_binary else {})

    jobs = []
    for number in range(12):
        given = {
            name: random.choice([0, 1, bounds[kind] - 1, *random.choices(range(bounds[kind]), k=4)])
            for name, kind in inputs.items()
        }
        if number % 4 == 3:
            given[random.choice(list(given))] = top - 1
        status, results = plain.run(
            source, types, {name: (kind, given[name], bounds[kind]) for name, kind in inputs.items()}
        )
        k, x, y = (given.pop(name, 0) for name in "kxy")
        jobs.append(job := Vector(k, x, y, operation="program", operands=given | loaded))
        assert interpret(core.program, k, x, y, 16, job.operands) == Outcome.of(status, results), (
            k,
            x,
            y,
            given,
        )
        run = core.run(job)
        assert run.outcome == Outcome.of(status, results), (k, x, y, given)
        assert run.cycles <= core.compilation.cycle_bound
    if SIMULATOR == "none":
        return
    try:
        bundle = build(core, tmp_path / "core")
    except InputError as error:
        # A program that refuses nearly every input cannot be timed, so the RTL gets another one.
        assert "no job of 'program' succeeds" in str(error)
        assert sum(core.run(job).outcome.status is Status.OK for job in jobs) < len(jobs) // 2
        check_program(random, tmp_path, keys, moduli, loaded, curve)
    else:
        check_rtl(core, bundle, jobs[:4], SIMULATOR)
