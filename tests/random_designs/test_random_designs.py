"""Random legal designs on random toy curves, against the oracle, through the model and the RTL.

A seed gives the curve, the design and the jobs; seeds.py says how to pick others.
"""

import json
from collections import defaultdict
from dataclasses import replace
from random import Random

import pytest

import curvesmith
from curvesmith.bundle import build
from curvesmith.design import compile_design, load_design
from curvesmith.flows import simulate
from random_designs.curves import random_curve
from random_designs.designs import random_design, random_word_serial_design
from random_designs.jobs import INFINITY, OK, allowed, random_jobs
from random_designs.seeds import SIMULATOR, seeds
from rig import need

QUICK, ALL, SLOW = 30, 1000, (3, 8, 9, 11, 13, 16)
#: The model's jobs for each operation. The RTL takes one for each status, and more up to these cycles.
JOBS, RTL_CYCLES = 24, 2000


def result(run):
    return run.outcome and (run.outcome.status, run.outcome.x, run.outcome.y)


@pytest.mark.parametrize("seed", seeds(QUICK, ALL, SLOW))
def test_a_random_design(tmp_path, seed):
    check_design(tmp_path, seed, random_design)


@pytest.mark.parametrize("seed", seeds(1, 100))
def test_a_random_word_serial_design(tmp_path, seed):
    check_design(tmp_path, seed, random_word_serial_design)


def check_design(tmp_path, seed, choose):
    random = Random(seed)
    curve, keys = choose(random)
    keys = {"curve": "curve.toml", **keys}
    text = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    (tmp_path / "curve.toml").write_text(curve.to_toml())
    (tmp_path / "design.toml").write_text(text)
    print(f"CURVESMITH_SEEDS={seed}\n\n# curve.toml\n{curve.to_toml()}\n# design.toml\n{text}")

    core = compile_design(load_design(tmp_path / "design.toml"))
    bundle = build(core, tmp_path / "core")
    cases = [
        (curve, job)
        for name in keys.get("operations", ["kp"])
        for job in random_jobs(random, curve, name, JOBS)
    ]
    if keys.get("programmable"):
        cases += loaded_cases(random, keys["operations"], tmp_path)
    runs = check_model(random, core, keys, cases)
    if SIMULATOR != "none":
        check_rtl(random, bundle, runs)


def loaded_cases(random, operations, folder):
    curve = random_curve(random, "weierstrass", random.randint(3, 11), prime_order=2)
    (folder / "loaded.toml").write_text(curve.to_toml())
    loaded = curvesmith.curve(folder / "loaded.toml")
    jobs = [job for name in operations for job in random_jobs(random, curve, name, JOBS // 3)]
    return [(curve, replace(job, curve=loaded)) for job in jobs]


def check_model(random, core, keys, cases):
    """Each job with its run."""
    is_constant_time = keys["method"] in ("ladder", "window", "buckets")
    takes_every_point = (keys.get("programmable") and not keys["protection"]) or (
        keys["method"] == "ladder" and keys.get("coordinates") in ("homogeneous", "extended", "xz")
    )
    runs, cycles = [], defaultdict(set)
    for curve, job in cases:
        pool = {name: random.getrandbits(128) for name in ("random", "blinder") if keys.get("protection")}
        run = core.run(replace(job, operands={**job.operands, **pool}))
        is_complete = curve.is_binary or (keys["method"] == "buckets" and curve.is_complete_edwards)
        may_refuse = is_constant_time and not takes_every_point and not is_complete
        assert result(run) in allowed(curve, job, may_refuse=may_refuse), (job, job.k, job.operands, pool)
        if run.outcome.status in (OK, INFINITY) and (
            job.operation != "verify" or keys["protocols.fixed_time"]
        ):
            cycles[job.operation].add(run.cycles)
        runs.append((job, run))
    assert not is_constant_time or all(len(counts) == 1 for counts in cycles.values()), cycles
    return runs


def check_rtl(random, bundle, runs):
    if SIMULATOR != "cxxrtl":
        need({"icarus": "iverilog"}.get(SIMULATOR, SIMULATOR))
    chosen, seen, spent = [], set(), 0
    for job, run in random.sample(runs, len(runs)):
        if (job.operation, run.outcome.status) not in seen or spent < RTL_CYCLES:
            chosen.append((job, run))
            seen.add((job.operation, run.outcome.status))
            spent += run.cycles
    simulation = simulate(bundle, [job for job, _ in chosen], simulator=SIMULATOR)
    for (job, run), simulated in zip(chosen, simulation.runs, strict=True):
        found = result(simulated), simulated.cycles, simulated.problem
        assert found == (result(run), run.cycles, None), (job, job.k, job.operands)
