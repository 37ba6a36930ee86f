"""Blinding, wiping, faults and leakage, in simulation."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import curvesmith
from curvesmith.bundle import build
from curvesmith.design.vectors import random_vectors
from curvesmith.flows.probing import AFTER, Entropy, Trial, digit_loop, probe
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome
from curvesmith.studies.faults import Effect, effect_of, inject_faults
from curvesmith.studies.leakage import measure_leakage
from rig import command, quick_core

pytestmark = pytest.mark.xdist_group("protection")
full = pytest.mark.full

STUDY = curvesmith.curve(Path(__file__).parents[2] / "examples" / "study-24.toml")


def built(folder, curve=STUDY, preset="prime-fast", **changes):
    core = quick_core(folder, curve, preset, **changes)
    return core, build(core, folder / "core")


@pytest.fixture(scope="module")
def protected(tmp_path_factory):
    return built(tmp_path_factory.mktemp("protected"), protection=True, operations=["kp", "ecdh", "sign"])


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return built(tmp_path_factory.mktemp("plain"))


def test_no_random_bits_give_a_fault_before_the_scalar_is_used(protected):
    (job,) = random_vectors(STUDY, 1)
    starved, fed = probe(protected[1], [Trial(job, Entropy.NONE), Trial(job)]).runs
    assert starved.run.outcome == Outcome(Status.FAULT)
    modelled = protected[0].run(replace(job, operands={"seeded": 0}))
    assert starved.run.cycles == modelled.cycles and fed.run.problem is None
    assert "blinding k" in protected[0].run(job).spent.keys() - modelled.spent.keys()


def test_random_bits_serve_one_job(protected):
    (job,) = random_vectors(STUDY, 1)
    runs = probe(protected[1], [Trial(job), *[Trial(job, Entropy.NONE)] * 2]).runs
    assert [each.run.outcome.status for each in runs] == [Status.OK, Status.OK, Status.FAULT]


@pytest.mark.parametrize("operation", ["kp", "ecdh", "sign"])
@pytest.mark.parametrize("samples", [2, pytest.param(12, marks=pytest.mark.full)])
def test_nothing_depends_on_the_secrets_after_zeroise(protected, operation, samples):
    _, bundle = protected
    first, other = random_vectors(STUDY, 2, operation=operation)
    second = replace(first, k=other.k, operands=other.operands)
    cycles = bundle.manifest.operation_cycles[operation]
    for cycle in [AFTER, cycles - 10, *Random(0).sample(range(1, cycles), samples)]:
        one, two = (probe(bundle, [Trial(job, zeroise=cycle)]).runs[0] for job in (first, second))
        assert one.state == two.state, cycle
        assert cycle == AFTER or one.run.outcome == Outcome(Status.FAULT)
    assert len({probe(bundle, [Trial(job)]).runs[0].state for job in (first, second)}) == 2


def test_a_job_leaves_only_its_result(protected):
    """k and k + n have one result, and differ in everything before it."""
    (job,) = random_vectors(STUDY, 1)
    states = {probe(protected[1], [Trial(replace(job, k=k))]).runs[0].state for k in (77, 77 + STUDY.order)}
    assert len(states) == 1


def test_single_flips_get_out_of_a_plain_core_only(protected, plain):
    guarded = inject_faults(protected[1], runs=400)
    assert guarded.escapes == [] and guarded.counts[Effect.FAULT] > 40 and not guarded.counts[Effect.HUNG]
    done = command("faults", plain[1].folder, "--runs", 100, "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["counts"]["wrong result"] > 5


@pytest.fixture(scope="module")
def buffered(tmp_path_factory):
    """One wrong result in about p passes the checks by chance, so a smaller curve would let some out."""
    keys = {"protection": True, "registers__buffered": True}
    return built(tmp_path_factory.mktemp("buffered"), STUDY, "prime-small", **keys)[1]


@full
def test_a_zeroise_wipes_the_buffers(buffered):
    (job,) = random_vectors(buffered.curve, 1)
    for cycle in [AFTER, *Random(0).sample(range(1, buffered.manifest.cycles), 8)]:
        one, two = (probe(buffered, [Trial(replace(job, k=k), zeroise=cycle)]).runs[0] for k in (77, 1234))
        assert one.state == two.state, cycle


@full
def test_no_flip_in_a_buffer_gets_out(buffered):
    """A result passes through the read buffer once, so a bit of each buffer is flipped in each late cycle."""
    bundle, curve = buffered, buffered.curve
    (job,) = random_vectors(curve, 1)
    bits = range(probe(bundle, [Trial(job)]).state_bits)
    names = [
        each.flipped for each in probe(bundle, [Trial(job, flip=(1, bit), zeroise=2) for bit in bits]).runs
    ]
    places = {name: bit for bit, name in reversed(list(enumerate(names))) if "g_buffers" in name}
    cycles = range(bundle.manifest.cycles - 300, bundle.manifest.cycles)
    runs = probe(bundle, [Trial(job, flip=(cycle, bit)) for bit in places.values() for cycle in cycles]).runs
    buffers = {"starts_q", "commands_q", "own_parities_q", "mask_q", "write_data_q", "read_data_q"}
    assert {name.rpartition(".")[2] for name in places} == buffers
    assert {effect_of(bundle, each) for each in runs} == {Effect.RIGHT, Effect.FAULT}
    assert inject_faults(bundle, runs=4096).escapes == []


@full
def test_a_thousand_flips_on_64_bits(tmp_path):
    equation = 0xA3E2D4187B88DC49, 0xA3E2D417B168DC49, 0xA3E28D2AEB88DC49
    curve = curvesmith.Curve.weierstrass(
        *equation, generator=(3, 0xDE6EFA00C0268B2), order=0xA3E2D417E3EE2D7F
    )
    found = inject_faults(built(tmp_path, curve, "prime-small", protection=True)[1])
    print(found)
    assert found.escapes == [] and found.counts.total() == 1000


@pytest.mark.parametrize(
    "options",
    [("--profiling", 10, "--inputs", "random"), pytest.param((), marks=pytest.mark.full)],
    ids=["random inputs", "every input"],
)
def test_the_default_cores_cycles_and_addresses_do_not_depend_on_k(plain, tmp_path, options):
    done = command(
        "leakage", plain[1].folder, "--traces", 100, *options, "--json", "--plot", tmp_path / "t.svg"
    )
    found = json.loads(done.stdout)
    assert (found["timing_leaks"], found["paths"]) == (False, 1)
    assert done.returncode == 1 and found["leaking_cycles"] and "<svg" in (tmp_path / "t.svg").read_text()
    (job,) = random_vectors(STUDY, 1)
    assert digit_loop(plain[1], job, 200) == plain[0].run(job).loop


@full
def test_a_naf_core_leaks(tmp_path):
    found = measure_leakage(built(tmp_path, method="naf")[1])
    print(
        len(found.leaking_cycles), len(found.window), found.largest_t, found.least_cycles, found.most_cycles
    )
    assert found.timing_leaks and found.leaking_cycles
