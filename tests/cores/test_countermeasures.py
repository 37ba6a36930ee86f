"""A protected core under the evaluation that breaks a plain one: power analysis, faults and safe errors."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import curvesmith
from curvesmith.bundle import build
from curvesmith.flows.lanes import LANES
from curvesmith.studies.choices import Inputs, Target
from curvesmith.studies.fault_sites import Fault
from curvesmith.studies.faults import Effect, _effect, inject_faults
from curvesmith.studies.leakage import assess_leakage, export_traces
from curvesmith.studies.leakage.profiling import profile
from curvesmith.studies.leakage.traces import labelled_traces
from curvesmith.studies.safe_errors import find_safe_errors
from curvesmith.studies.subject import Subject
from rig import quick_core

pytestmark = pytest.mark.xdist_group("countermeasures")
full = pytest.mark.full

STUDY, STUDY_EDWARDS, STUDY_MONTGOMERY = (
    curvesmith.curve(Path(__file__).parents[2] / "examples" / f"{name}.toml")
    for name in ("study-24", "study-24-edwards", "study-24-montgomery")
)
EDWARDS = curvesmith.Curve.edwards(32749, 32748, 40, generator=(27554, 24899), order=4111)

DESIGNS = {
    "ECDSA": (STUDY, {"operations": ["kp", "ecdh", "sign", "verify"], "protocols__comb": 32}),
    "EdDSA": (EDWARDS, {"operations": ["kp", "eddsa_sign"], "protocols__comb": 32}),
    "special form": (STUDY_EDWARDS, {"operations": ["kp", "eddsa_sign"], "protocols__comb": 32}),
    "Montgomery": (STUDY_MONTGOMERY, {}),
    "window": (STUDY, {"method": "window", "width": 2}),
    "buffered": (STUDY, {"registers__buffered": True}),
}
SECRET = [
    ("ECDSA", "sign"),
    *(pytest.param("ECDSA", operation, marks=full) for operation in ("kp", "ecdh")),
    *(pytest.param("EdDSA", operation, marks=full) for operation in ("kp", "eddsa_commit", "eddsa_sign")),
    *(pytest.param(design, "kp", marks=full) for design in ("Montgomery", "window", "buffered")),
]


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    built = {}

    def bundle(name):
        if name not in built:
            folder, (curve, keys) = tmp_path_factory.mktemp("protected"), DESIGNS[name]
            core = quick_core(folder, curve, "prime-small", protection=True, **keys)
            built[name] = build(core, folder / "core")
        return built[name]

    return bundle


@pytest.mark.parametrize(("design", "operation"), SECRET)
def test_only_live_masks_pass_the_t_tests(bundles, design, operation):
    options = {"traces": 256, "profiling": 0, "inputs": [Inputs.FIXED], "places": 0}
    live, stuck = (
        assess_leakage(bundles(design), operation, constant_bits=each, **options) for each in (0, 1)
    )
    assert not live.leaks and stuck.leaking_cycles and not stuck.timing_leaks


@full
def test_the_last_digit_of_an_eddsa_nonce_is_blinded(bundles, tmp_path):
    """A multiple of the whole group's order would leave the nonce's lowest three bits as they are."""
    export_traces(bundles("special form"), tmp_path / "traces.npz", "eddsa_commit", traces=64)
    with np.load(tmp_path / "traces.npz") as file:
        changes = {
            (int(each, 16) - int(row[-1])) % 8
            for each, row in zip(file["secret_nonce"], file["digits"], strict=True)
        }
    assert len(changes) == 8


def test_no_choice_follows_a_load_at_once(bundles):
    """The loaded number would be stored as the chosen one replaces it, and the two can toggle alike."""
    lines = (bundles("ECDSA").folder / "microcode.txt").read_text().splitlines()
    before = [line for line, after in pairwise(lines) if "= choose" in after]
    assert before and not any("= load" in line and "wait" not in line for line in before)


def test_no_chosen_value_is_read_next_to_a_choice(bundles):
    """In a read buffer, the one would replace the other, and the two are equal for one digit."""
    listing = (bundles("buffered").folder / "microcode.txt").read_text()
    (step,) = (block for block in listing.split("\n\n") if block.startswith("ladder step:"))
    chosen = "|".join(re.findall(r"(\w+) = choose", step))
    reads = re.compile(rf"= (choose|load)|= \w+ (\S+, )?({chosen})\b")
    lines = step.splitlines()
    assert sum(bool(reads.search(line)) for line in lines) >= 12
    assert not any(
        reads.search(one) and reads.search(two) and "wait" not in one for one, two in pairwise(lines)
    )


def test_nothing_is_written_just_before_a_chosen_value(bundles):
    """It might go over a dead candidate as the chosen value replaces it in the write buffer."""
    listing = (bundles("buffered").folder / "microcode.txt").read_text()
    (step,) = (block for block in listing.split("\n\n") if block.startswith("ladder step:"))
    lines, checked = step.splitlines(), 0
    for at, line in enumerate(lines):
        for name in re.findall(r"(\w+) = choose", line):
            write = next(later for later in range(at + 1, len(lines)) if f"({name}) <- io" in lines[later])
            assert "wait" in lines[write - 1] or "<-" not in lines[write - 1]
            checked += 1
    assert checked == 4


@full
def test_the_buffers_do_not_show_the_bits_that_a_cofactor_leaves_unblinded(tmp_path):
    core = quick_core(tmp_path, STUDY_MONTGOMERY, "p256-soc", protection=True, operations=["kp"])
    options = {"traces": 25_000, "profiling": 0, "inputs": [Inputs.FIXED], "places": 0}
    assert core.compilation.machine.buffered
    assert not assess_leakage(build(core, tmp_path / "core"), "kp", **options).leaks


@full
def test_no_cycle_of_a_ladders_step_shows_its_swap(tmp_path):
    """With the true digits as labels, every step counts, and not only those that blinding leaves alone."""
    core = quick_core(tmp_path, STUDY_MONTGOMERY, "p256-soc", protection=True, operations=["kp"])
    steps, swaps = [], []
    for each in labelled_traces(Subject.of(build(core, tmp_path / "core"), "kp"), 8192, {}):
        # The first steps may have the neutral element, and the 24th is followed by a comparison.
        starts, digits = each.steps.starts, each.steps.digits
        toggles = each.toggles[:, starts[25:-1, None] + np.arange(starts[-1] - starts[-2])]
        steps.append((toggles - toggles.mean(axis=0)).reshape(-1, toggles.shape[2]))
        swaps.append((digits[:, 25:-1] != digits[:, 24:-2]).ravel())
    steps, swaps = np.concatenate(steps), np.concatenate(swaps)
    for order in (1, 2):
        t = stats.ttest_ind(steps[swaps] ** order, steps[~swaps] ** order, equal_var=False).statistic
        assert np.abs(t).max() < 4.5


@full
def test_a_point_with_a_zero_coordinate_tells_nothing(bundles):
    inputs = [Inputs.ZERO, Inputs.ZERO_MULTIPLE]
    found = assess_leakage(bundles("ECDSA"), "kp", traces=512, profiling=0, inputs=inputs, places=0)
    assert len(found.comparisons) == 2 and not found.leaks


@full
@pytest.mark.parametrize("design", ["Montgomery", "special form"])
def test_a_point_of_small_order_tells_nothing(bundles, design):
    found = assess_leakage(bundles(design), "kp", traces=256, inputs=[Inputs.ZERO], places=0)
    assert found.comparisons and not found.leaks


@full
def test_the_neutral_element_of_an_edwards_curve_tells_nothing(bundles):
    found = profile(Subject.of(bundles("special form"), "kp"), Inputs.ZERO, {"x": 0, "y": 1}, 200, 0)
    assert found.readings and not found.leaks


@full
@pytest.mark.parametrize(("design", "operation"), [("ECDSA", "kp"), ("ECDSA", "sign"), ("buffered", "kp")])
def test_one_trace_gives_the_scalar_only_with_stuck_masks(bundles, design, operation):
    options = {"traces": 0, "inputs": [Inputs.RANDOM], "places": 0}
    (live,), (stuck,) = (
        assess_leakage(bundles(design), operation, constant_bits=each, **options).profiles for each in (0, 1)
    )
    assert not live.leaks and live.recovered == 0 and stuck.recovered > stuck.attacked // 2
    assert live.horizontal.recovered == 0 and stuck.horizontal.recovered > stuck.horizontal.attacked // 2


@full
def test_the_size_of_a_difference_does_not_show_a_digits_sign(bundles):
    """Outside Montgomery form, the random factor is shorter than a product."""
    found = assess_leakage(bundles("special form"), "eddsa_commit", traces=0, inputs=[Inputs.RANDOM])
    signs = [each for each in found.profiles[0].readings if each.target == "sign of digit"]
    assert len(signs) == 3 and all(each.advantage < 0.03 for each in signs)


@pytest.mark.parametrize(("design", "operation"), [*SECRET, pytest.param("ECDSA", "verify", marks=full)])
def test_no_single_fault_gets_out(bundles, design, operation):
    found = inject_faults(bundles(design), operation=operation, runs=2048)
    assert found.escapes == [] and not found.counts[Effect.HUNG]
    assert found.counts[Effect.FAULT] > 200 and found.rom_faults > 200


def escapes(bundle, operation, is_struck, cycles):
    """Flips each bit of those stores in each of those cycles. A negative one counts from the job's end."""
    subject = Subject.of(bundle, operation)
    jobs = subject.draw(1, 0) * LANES
    reference = subject.run_checked(jobs)
    last, right = int(reference.cycles[0]), reference.outcomes[0]
    stores = [each for each in subject.observer.circuit.stores if is_struck(each) and not each.is_rom]
    assert stores
    cycles = [each % (last + 1) for each in cycles]
    faults = [
        Fault(each, bit, cycle) for each in stores for bit in range(len(each.slots)) for cycle in cycles
    ]
    for start in range(0, len(faults), LANES):
        batch = faults[start : start + LANES]
        found = subject.run(jobs, upsets=[each.upset(lane) for lane, each in enumerate(batch)]).outcomes
        for fault, outcome in zip(batch, found, strict=False):
            if _effect(outcome, right) in (Effect.WRONG, Effect.FALSE_INFINITY, Effect.ACCEPTED):
                yield fault.store.name, fault.cycle


@pytest.mark.parametrize("widest", [4, pytest.param(10_000, marks=full)])
def test_no_flip_gets_out_as_a_job_starts_or_ends(bundles, widest):
    """Random faults seldom strike the few cycles in which the alarm is too slow."""
    ends = [1, 2, 3, -3, -2, -1]
    assert not list(escapes(bundles("ECDSA"), "sign", lambda store: len(store.slots) <= widest, ends))


@full
@pytest.mark.parametrize(
    ("preset", "store", "steps"),
    [
        ("prime-logic", "running_q", (30, 31)),
        ("prime-logic", "running_q", (0, 4)),
        ("p256-soc", "u_array.age_q", (0, 6)),
    ],
    ids=["in the middle", "in the first steps", "in a tile array"],
)
def test_a_repeated_product_does_not_restart_the_ladder(tmp_path, preset, store, steps):
    core = quick_core(tmp_path, STUDY_MONTGOMERY, preset, protection=True, operations=["kp"])
    bundle = build(core, tmp_path / "core")
    subject = Subject.of(bundle, "kp")
    recording = subject.run_checked(subject.draw(16, 0), watched=subject.observer.digit_nets)
    cycles = range(*subject.observer.steps(recording).starts[list(steps)])
    assert not list(escapes(bundle, "kp", lambda each: each.name.endswith(store), cycles))


@full
@pytest.mark.parametrize("operation", ["kp", "sign"])
def test_there_is_no_safe_error(bundles, operation):
    found = find_safe_errors(bundles("ECDSA"), operation, sites=500, target=Target.STATE)
    assert found.uncertain and not found.found
