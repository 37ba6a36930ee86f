"""`leakage` and `faults` break a plain core, and the protected one of the first release."""

import json
from pathlib import Path

import numpy as np
import pytest

import curvesmith
from curvesmith.bundle import build, open_bundle
from curvesmith.errors import CheckError, InputError
from curvesmith.studies.choices import Injection, Inputs, Target
from curvesmith.studies.faults import Effect, inject_faults
from curvesmith.studies.leakage import assess_leakage, draw_leakage, export_traces
from curvesmith.studies.leakage.inputs import held_inputs
from curvesmith.studies.safe_errors import find_safe_errors
from curvesmith.studies.subject import Subject
from rig import command, quick_core

pytestmark = pytest.mark.xdist_group("evaluation")
full = pytest.mark.full

RELEASED = Path(__file__).parents[1] / "compatibility" / "format-1" / "whole-bundle"
CURVE = curvesmith.Curve.weierstrass(4093, 3902, 3472, generator=(2, 582), order=4027)

OWN = """
from curvesmith.language import Fp, Secret

def scale(key: Secret[Fp], x: Fp) -> Fp:
    return key * key * x
"""


def built(folder, preset="prime-logic", curve=CURVE, **changes):
    return build(quick_core(folder, curve, preset, **changes), folder / "core")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    (folder / "own.py").write_text(OWN)
    return built(folder, operations=["kp", "sign", "verify", f"{folder}/own.py:scale"])


def test_one_trace_breaks_the_first_releases_protection():
    found = assess_leakage(RELEASED, traces=256, profiling=100, inputs=[Inputs.FIXED], places=3)
    (comparison,), (profile,) = found.comparisons, found.profiles
    assert found.leaks and not found.timing_leaks
    assert any("u_digits" in name for place in comparison.places for name in place.stores)
    changes = [each for each in profile.readings if each.target == "change of digit"]
    assert len(changes) == 3 and all(each.leaks for each in changes) and profile.recovered > 5
    assert all(place.line.block == "ladder step" for place in profile.places["change of digit"])
    assert profile.horizontal is None and "build the bundle again" in found.omitted[0]


@pytest.mark.parametrize("operation", ["kp", pytest.param("sign", marks=full)])
def test_the_horizontal_attack_gives_a_plain_cores_scalars(plain, operation):
    found = assess_leakage(plain, operation, traces=0, profiling=10, inputs=[Inputs.RANDOM], places=0)
    pursuit = found.profiles[0].horizontal
    assert pursuit.leaks and pursuit.recovered > pursuit.attacked // 2


def test_only_cycles_that_hold_a_fixed_result_are_excluded(plain, tmp_path):
    found = assess_leakage(plain, "sign", traces=256, profiling=0, places=0)
    tests = {(each.inputs, each.secrets): each for each in found.comparisons}
    assert list(tests) == [("fixed", ("k", "key")), ("random", ("k",)), ("random", ("key",))]
    done = plain.manifest.operation_cycles["sign"]
    assert tests["random", ("key",)].tested == range(1, done + 1)
    nonce = tests["random", ("k",)]
    assert "output r" in nonce.excluded[0].reason and nonce.tested.stop > done // 3
    assert [*nonce.tested, *(cycle for each in nonce.excluded for cycle in each.cycles)] == [
        *range(1, done + 1)
    ]
    # The comb does not touch the key.
    assert len(nonce.flagged[0]) > 3 * len(tests["random", ("key",)].flagged[0]) > 0
    draw_leakage(found, tmp_path / "t.svg")
    assert "TVLA of key, with random inputs" in (tmp_path / "t.svg").read_text()


def test_a_users_operation_is_tested(plain):
    found = assess_leakage(plain, "scale", traces=200, places=1)
    assert all(each.flagged[0] for each in found.comparisons) and not found.profiles
    assert [bool(each.excluded) for each in found.comparisons] == [True, False]
    assert "no secret digits" in found.omitted[0]
    assert inject_faults(plain, operation="scale", runs=300).counts[Effect.WRONG] > 5


@full
def test_a_plain_ladder_meets_the_chosen_zero(tmp_path):
    """The co-Z ladder runs on 3n + k or 3n − k, so it meets (0, y) after its upper digits."""
    curve = curvesmith.curve(Path(__file__).parents[2] / "examples" / "study-24.toml")
    subject, n = Subject.of(built(tmp_path, curve=curve), "kp"), curve.order
    zero, multiple = (
        curve.point(**held_inputs(subject, each)) for each in (Inputs.ZERO, Inputs.ZERO_MULTIPLE)
    )
    padded = 3 * n + min(subject.fixed.k % n, -subject.fixed.k % n)
    assert zero.x == 0 and multiple.x != 0 and (padded >> 12) * multiple == zero


@pytest.mark.parametrize("operation", ["kp", "sign"])
def test_exported_digits_give_the_key(plain, tmp_path, operation):
    path = tmp_path / "traces.npz"
    export_traces(plain, path, operation, traces=3)
    export_traces(plain, path, operation, traces=520)
    with np.load(path) as file:
        traces, starts, digits, keys = (
            file[name] for name in ("traces", "step_starts", "digits", "secret_k")
        )
    assert traces.shape == (520, plain.manifest.operation_cycles[operation] + 1) and len(set(keys)) > 400
    assert digits.shape == (520, len(starts)) and np.all(np.diff(starts) > 0)
    for row, key in zip(digits.tolist(), (int(each, 16) for each in keys), strict=True):
        if operation == "kp":  # the co-Z ladder has a leading one, and the nearer of k and −k
            assert int("".join(map(str, [1, *row])), 2) % 4027 in (key % 4027, -key % 4027)
        else:
            assert comb_scalar(row, 4027) == key


def comb_scalar(digits, n):
    """With 12 bits and 256 points, the comb has two blocks of six teeth, and one column."""
    teeth = 6
    bits = [(digit + 2**teeth - 1) // 2 for digit in digits]
    signs = (
        (2 * (each >> tooth & 1) - 1) << block + 2 * tooth
        for block, each in enumerate(bits)
        for tooth in range(teeth)
    )
    return sum(signs) * pow(2, -1, n) % n


def test_faults_get_out_of_signing_verification_and_the_rom(plain):
    signing = inject_faults(plain, operation="sign", runs=500, target=Target.ROM)
    assert signing.rom_faults == 500 and any("u_microcode" in name for name, _ in signing.escapes)
    verifying = inject_faults(plain, operation="verify", runs=3000, target=Target.STATE)
    assert (
        verifying.counts[Effect.ACCEPTED]
        and 1400 < verifying.bad_signatures <= 1500
        and not verifying.rom_faults
    )


def test_twin_faults_pass_the_lockstep_copy():
    single, double, twin = (
        inject_faults(RELEASED, runs=512, injection=each)
        for each in (Injection.SINGLE, Injection.DOUBLE, Injection.TWIN)
    )
    assert len(twin.escapes) > 10 + len(single.escapes)
    assert double.counts[Effect.RIGHT] < 0.8 * single.counts[Effect.RIGHT]
    first, second = twin.details[0].sites
    assert (first.store.replace("copy[0]", "copy[1]"), first.cycle) == (second.store, second.cycle)


def test_clearing_a_bit_of_the_key_is_a_safe_error(plain):
    found = find_safe_errors(plain, "sign", sites=600, injection=Injection.CLEAR, target=Target.STATE).found
    assert any(each.tells == "the secret" and set(each.rates) == {0, 1} for each in found)


@full
def test_a_flip_is_a_safe_error_in_the_first_releases_ladder():
    assert any("digit" in each.tells for each in find_safe_errors(RELEASED, sites=1500).found)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda core: assess_leakage(core, "sing"), "no operation 'sing'; try sign"),
        (lambda core: assess_leakage(core, "verify"), "no secret input"),
        (lambda core: assess_leakage(core, traces=3), "at least 4 traces"),
        (lambda core: assess_leakage(core, traces=0, profiling=0), "nothing was tested"),
        (lambda core: assess_leakage(core, "sign", inputs=[Inputs.ZERO]), "takes no such point"),
        (lambda core: export_traces(core, "traces.csv"), "must end in .npz"),
        (lambda core: inject_faults(core, injection=Injection.TWIN), "no lockstep copy"),
        (lambda core: find_safe_errors(core, injection=Injection.DOUBLE), "one fault"),
    ],
)
def test_bad_requests_are_refused(plain, call, message):
    with pytest.raises(InputError, match=message):
        call(plain)


def test_an_export_spares_another_programs_file(plain, tmp_path):
    np.savez(tmp_path / "mine.npz", traces=[1])
    with pytest.raises(InputError, match="did not write it"):
        export_traces(plain, tmp_path / "mine.npz", traces=1)


@full
def test_a_wrong_core_is_not_evaluated(tmp_path):
    folder = built(tmp_path).folder
    (path,) = folder.glob("rtl/*_issue_slot.sv")
    path.write_text(path.read_text().replace("select ? operand.alternative", "!select ? operand.alternative"))
    with pytest.raises(CheckError, match="the core is wrong"):
        assess_leakage(open_bundle(folder), traces=4)


@full
def test_variable_time_is_reported_and_not_exported(tmp_path):
    bundle = built(tmp_path, method="naf")
    found = assess_leakage(bundle, traces=100)
    assert found.timing_leaks and "do not line up" in found.omitted[0]
    with pytest.raises(InputError, match="constant-time method"):
        export_traces(bundle, tmp_path / "traces.npz", traces=20)
    assert not list(tmp_path.glob("*.npz"))


@full
@pytest.mark.parametrize(
    ("preset", "changes"),
    [("prime-small", {}), ("prime-fast", {"method": "window"}), ("prime-logic", {"programmable": True})],
)
def test_other_cores_give_their_scalars(tmp_path, preset, changes):
    found = assess_leakage(built(tmp_path, preset, **changes), traces=100, inputs=[Inputs.RANDOM])
    assert found.leaking_cycles and found.profiles[0].leaks


@full
def test_digits_in_shares_are_exported_and_checked(tmp_path):
    bundle = built(tmp_path, "prime-small", protection=True, operations=["kp", "sign"])
    for operation in ("kp", "sign"):
        export_traces(bundle, tmp_path / "t.npz", operation, traces=30)
        with np.load(tmp_path / "t.npz") as file:
            digits, places, keys = (file[name].tolist() for name in ("digits", "bit_places", "secret_k"))
        for row, key in zip(digits, keys, strict=True):
            steps = zip(row, places, strict=True)
            blinded = sum(
                (digit >> i & 1) << at for digit, own in steps for i, at in enumerate(own) if at >= 0
            )
            assert blinded > 4027**2 and (blinded - int(key, 16)) % 4027 == 0
    listing = bundle.folder / "microcode.txt"
    listing.write_text(listing.read_text().replace("= digit index", "= digit unseen"))
    with pytest.raises(CheckError, match="do not spell its scalar"):
        export_traces(bundle, tmp_path / "t.npz", "sign", traces=30)


@full
def test_a_word_serial_core_is_tested_through_its_word_port(tmp_path):
    bundle = built(tmp_path, "prime-tiny", operations=["kp", "sign"])
    found = assess_leakage(bundle, "sign", traces=100, inputs=[Inputs.FIXED], places=1)
    assert found.leaking_cycles and not found.timing_leaks and "word-serial" in found.omitted[0]
    counts = inject_faults(bundle, runs=200).counts
    assert counts[Effect.RIGHT] > 50 and counts[Effect.WRONG]


@full
def test_the_commands_report_in_json_and_in_text(plain, tmp_path):
    done = command("leakage", plain.folder, "--traces", 64, "--json", "--plot", tmp_path / "t.svg")
    found = json.loads(done.stdout)
    assert done.returncode == 1 and found["single_trace"][0]["recovered"] > 0
    assert [each["inputs"] for each in found["tvla"]] == ["fixed", "random"]
    assert "Single-trace analysis" in (tmp_path / "t.svg").read_text()
    assert "excluded: cycles" in command("leakage", plain.folder, "--traces", 64, "--profiling", 0).stdout
    done = command("leakage", plain.folder, "--traces", 2, "--export", tmp_path / "t.npz", "--json")
    assert done.returncode == 0 and json.loads(done.stdout)["arrays"]["digits"][0] == 2
    done = command("faults", plain.folder, "--inject", "double", "--runs", 200, "--json")
    assert done.returncode == 1 and len(json.loads(done.stdout)["details"][0]["sites"]) == 2
    assert "safe errors" in command("faults", plain.folder, "--safe-errors", "--runs", 64).stdout
