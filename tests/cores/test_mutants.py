"""A core that lacks one of its checks must fail its own testbench, and `sim`.

The checks are read from the microcode: each word that reports a status, and each comparison, which is held at
0 and at 1. The model finds a job of the testbench on which the mutant differs, and the RTL then runs it.
"""

import json
import re
import subprocess
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from types import SimpleNamespace

import pytest

import oracle
from curvesmith import Curve
from curvesmith.bundle import build, open_bundle
from curvesmith.bundle.hardware import rtl_sources
from curvesmith.compiler.decoding import decoded
from curvesmith.compiler.machine import Opcode
from curvesmith.design.vectors import Vector
from curvesmith.design.vectors.vector import code_of, job_with
from curvesmith.flows import simulate
from curvesmith.program.block import Status
from curvesmith.program.ports import SOURCES
from rig import TOYS, command, need, quick_core

pytestmark = pytest.mark.xdist_group("mutants")
full = pytest.mark.full

ALL = ["kp", "mul_add", "validate", "ecdh", "sign", "verify"]
WIDE = Curve.weierstrass(4093, 3902, 3472, generator=(2, 582), order=4027)
DESIGNS = {
    "plain": (TOYS["prime"].curve, {"operations": ALL}),
    "cofactor": (TOYS["cofactor-3"].curve, {"operations": ALL}),
    "window": (TOYS["cofactor-2"].curve, {"operations": ["kp", "ecdh"], "method": "window", "width": 2}),
    "programmable": (WIDE, {"operations": ["kp", "validate", "ecdh"], "programmable": True}),
    "protected": (WIDE, {"operations": ALL, "protection": True}),
}

#: Why a report may stay silent on every input. Any other that no vector reaches fails the test.
#: A comparison may keep one value if it feeds such a report; if it is one of several that test the subgroup,
#: which differ only by coincidence; or if it tests r for zero on a curve where no nonce gives that.
OUT_OF_REACH = {
    Status.FAULT: "only a fault in the hardware spoils a result",
    Status.NOT_ON_CURVE: "kP tests again a point that its caller has validated",
    Status.OUT_OF_RANGE: "kP tests again a point that its caller has read",
    Status.NOT_IN_SUBGROUP: "kP's own test of the subgroup comes before that of nP",
    Status.INFINITY: "a key in range times a point of order n is finite",
}


@dataclass(frozen=True)
class Mutant:
    """The microword at `address` has `slot`'s comparison held at `held`, or else its report disabled."""

    address: int
    status: Status | None = None
    slot: int = 0
    held: bool = False

    def alter(self, word):
        if self.status is not None:
            word["control"]["op"] = None
        else:  # a = a, or a < a
            issue = word["issues"][self.slot]
            issue.update(op=Opcode.EQUAL if self.held else Opcode.BELOW, b=issue["a"])


class Subject:
    def __init__(self, folder, curve, changes):
        self.core = quick_core(folder, curve, "prime-logic", name="toy", **changes)
        self.bundle = build(self.core, folder / "core")
        self.model = self.core.compilation.model
        self.jobs = self.bundle.suite.standard()
        self.lines = (self.bundle.folder / "tb" / "vectors.txt").read_text().splitlines(keepends=True)
        self.runs = [self.core.run(job) for job in self.jobs]

    def mutants(self):
        for address, word in enumerate(self.model.words):
            if word["control"]["op"] is Opcode.REPORT:
                yield Mutant(address, Status(word["control"]["immediate"]))
            for slot, issue in enumerate(word["issues"]):
                if issue["unit"] and issue["op"] in (Opcode.EQUAL, Opcode.IS_ZERO, Opcode.BELOW):
                    yield from (Mutant(address, slot=slot, held=held) for held in (False, True))

    def tests_of_masks(self):
        """Where `sign` tests a random mask for zero. No input decides that, and all masks sign alike."""
        blocks = self.model.microcode.blocks
        issues = [(at, issue) for at, word in enumerate(self.model.words) for issue in word["issues"]]
        masking = {
            blocks[at]
            for at, issue in issues
            if (issue["op"], issue["source"]) == (Opcode.LOAD, SOURCES["random"])
            and "sign" in blocks[at].split()
        }
        return [at for at, issue in issues if issue["op"] is Opcode.IS_ZERO and blocks[at] in masking]

    def mutated(self, mutant):
        model = copy(self.model)
        model.words, model.steps = list(model.words), list(model.steps)
        mutant.alter(word := deepcopy(model.words[mutant.address]))
        model.words[mutant.address], model.steps[mutant.address] = word, decoded(word, model.machine)
        return model

    def first_to_differ(self, mutant, jobs_and_runs):
        """The place of the shortest job on which the mutant has another outcome or other cycles."""
        model, block = self.mutated(mutant), self.model.microcode.blocks[mutant.address]
        for place, (job, run) in sorted(enumerate(jobs_and_runs), key=lambda each: each[1][1].cycles):
            if block in run.spent:
                code = code_of(self.core.program.interface, job)
                other = model.run(job.k, job.x, job.y, code, self.core.suite.operands(job))
                if (other.outcome, other.cycles) != (run.outcome, run.cycles):
                    return place
        return None

    def killer(self, mutant):
        return self.first_to_differ(mutant, zip(self.jobs, self.runs, strict=True))

    def rtl(self, mutant):
        microcode, word = self.model.microcode, self.mutated(mutant).words[mutant.address]
        words = list(microcode.words)
        lists = {name: dict(enumerate(value)) for name, value in word.items() if isinstance(value, list)}
        words[mutant.address] = microcode.layout.word.pack(word | lists)
        compilation = copy(self.core.compilation)
        vars(compilation)["microcode"] = replace(microcode, words=words)
        return rtl_sources(replace(self.core, compilation=compilation), self.bundle.manifest)["microcode"]


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    return cache(lambda name: Subject(tmp_path_factory.mktemp(name), *DESIGNS[name]))


def bench_passes(folder, name, lines=None):
    """The bundle's own testbench, on its own vectors or on some of them."""
    need("iverilog")
    arguments = []
    if lines:
        (folder / "some.txt").write_text("".join(lines))
        arguments = ["+vectors=some.txt"]
    subprocess.run(
        ["iverilog", "-g2012", "-o", "tb.vvp", "-f", "files.f", f"tb/{name}_tb.sv"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    done = subprocess.run(["vvp", "-n", "tb.vvp", *arguments], cwd=folder, capture_output=True, text=True)
    assert re.search(r"\d+ passed, \d+ failed", done.stdout), done.stdout
    return done.returncode == 0


def wild_jobs(subject, count):
    """Jobs that owe nothing to the standard ones, with points from the oracle."""
    curve, random = subject.core.curve, Random(0)
    law, size = oracle.Weierstrass(curve.p, curve.a, curve.b), 1 << curve.field_bits
    points = law.points() if size < 100 else [law.mul(k, (2, 582)) for k in range(1, 40)]

    def number():
        return random.choice([0, 1, curve.order - 1, curve.order, *random.choices(range(size), k=8)])

    for _ in range(count):
        signature = random.choice(list(subject.core.program.interface.signatures.values()))
        job = job_with(
            Vector(0, 0, 0, operation=signature.name), **{p.name: number() for p in signature.inputs}
        )
        x, y = random.choice(points)
        yield replace(job, x=x, y=y) if random.random() < 0.9 else job


def hide_status(bundle, status):
    """Wraps the core, so that it shows 0 for that status."""
    top, ports = bundle.manifest.top, bundle.manifest.ports
    path = bundle.folder / "rtl" / f"{top}.sv"
    declared = ", ".join(
        f"{'input' if given else 'output'} logic [{bits - 1}:0] {name}" for name, given, bits in ports
    )
    path.write_text(
        re.sub(rf"\bmodule {top}\b", "module honest", path.read_text())
        + f"module {top} ({declared});\n  logic [2:0] status;\n  honest u_honest (.status_o(status), .*);\n"
        + f"  assign status_o = status == 3'd{status:d} ? 3'd0 : status;\nendmodule\n"
    )


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        (
            "plain",
            {
                "kp": "0123",
                "mul_add": "0123",
                "validate": "023",
                "ecdh": "023",
                "sign": "026",
                "verify": "0236",
            },
        ),
        (
            "cofactor",
            {
                "kp": "01234",
                "mul_add": "01234",
                "validate": "0234",
                "ecdh": "0234",
                "sign": "026",
                "verify": "02346",
            },
        ),
        pytest.param("programmable", {"kp": "0123", "validate": "0234", "ecdh": "0234"}, marks=full),
        pytest.param(
            "protected",
            {
                "kp": "01235",
                "mul_add": "01235",
                "validate": "023",
                "ecdh": "0235",
                "sign": "0256",
                "verify": "0236",
            },
            marks=full,
        ),
    ],
)
def test_every_status_of_every_operation_has_a_vector(subjects, name, wanted):
    subject, codes = subjects(name), {"kp": 0, "mul_add": 2, "validate": 3, "ecdh": 4, "sign": 5, "verify": 6}
    found = {(int(line.split()[0]), line.split()[4]) for line in subject.lines}
    assert found == {(codes[op], status) for op in wanted for status in wanted[op]} | {(7, "7")}


@pytest.mark.parametrize(
    "name", ["cofactor", *(pytest.param(name, marks=full) for name in DESIGNS if name != "cofactor")]
)
def test_the_vectors_miss_only_checks_that_no_input_reaches(subjects, name):
    subject = subjects(name)
    mutants = list(subject.mutants())
    survivors = [mutant for mutant in mutants if subject.killer(mutant) is None]
    killed = {mutant.status for mutant in mutants if mutant not in survivors}
    for status in {mutant.status for mutant in survivors} - {None}:
        assert status in OUT_OF_REACH and (status in killed or status is Status.FAULT)
    # A comparison that no job runs at all would survive both ways, and must not hide here.
    both = [
        mutant.address for mutant in survivors if mutant.held and replace(mutant, held=False) in survivors
    ]
    assert both == subject.tests_of_masks()
    wild = [(job, subject.core.run(job)) for job in wild_jobs(subject, 60)]
    assert [mutant for mutant in survivors if subject.first_to_differ(mutant, wild) is not None] == []


@full
@pytest.mark.parametrize("name", DESIGNS)
def test_each_check_that_is_disabled_in_the_rtl_fails_the_testbench_and_sim(subjects, tmp_path, name):
    subject = subjects(name)
    folder = build(subject.core, tmp_path / "core").folder
    assert bench_passes(folder, "toy") and simulate(folder, subject.jobs, simulator="icarus").failed == 0
    for mutant in subject.mutants():
        if (place := subject.killer(mutant)) is not None:
            (folder / "rtl" / "toy_microcode.sv").write_text(subject.rtl(mutant))
            assert not bench_passes(folder, "toy", [subject.lines[place]]), mutant
            assert simulate(folder, [subject.jobs[place]], simulator="icarus").failed == 1, mutant


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("cofactor", Status.NOT_IN_SUBGROUP),
        ("cofactor", Status.UNSUPPORTED),
        *(pytest.param("protected", status, marks=full) for status in Status if status not in (0, 4)),
    ],
)
def test_a_status_that_is_turned_into_0_fails_the_testbench_and_sim(subjects, tmp_path, name, status):
    subject = subjects(name)
    bundle = build(subject.core, tmp_path / "core")
    place = min(
        (run.cycles, place) for place, run in enumerate(subject.runs) if run.outcome.status is status
    )[1]
    assert bench_passes(bundle.folder, "toy", [subject.lines[place]])
    hide_status(bundle, status)
    assert not bench_passes(bundle.folder, "toy", [subject.lines[place]])
    assert simulate(bundle.folder, [subject.jobs[place]], simulator="icarus").failed == 1


def test_a_mutants_rtl_differs_only_in_its_check(subjects):
    subject = subjects("cofactor")
    mutant = next(mutant for mutant in subject.mutants() if mutant.status)
    original = subject.bundle.rtl["rtl/toy_microcode.sv"]
    assert subject.rtl(SimpleNamespace(address=mutant.address, alter=lambda word: None)) == original
    pairs = zip(subject.rtl(mutant).splitlines(), original.splitlines(), strict=True)
    assert sum(new != old for new, old in pairs) == 1


def test_a_core_that_accepts_every_signature_fails_every_way(tmp_path):
    core = quick_core(tmp_path, TOYS["order-7"].curve, "prime-logic", name="toy", operations=["verify"])
    hide_status(build(core, tmp_path / "core"), Status.BAD_SIGNATURE)
    assert not bench_passes(tmp_path / "core", "toy")
    for options in ([], ["--op", "verify", "--random", 3]):
        done = command("sim", tmp_path / "core", "--simulator", "icarus", "--json", *options)
        problems = {run["problem"] for run in json.loads(done.stdout)["runs"]}
        assert (done.returncode, problems) == (1, {None, "the engine gives bad signature"})


def test_a_refusal_that_the_engine_tolerates_does_not_pass_for_the_testbenchs_result(subjects, tmp_path):
    """kP may refuse a point outside the subgroup, but not one on which its own model gives a result."""
    need("iverilog")
    subject = subjects("cofactor")
    bundle = build(subject.core, tmp_path / "core")
    place = next(
        n for n, line in enumerate(subject.lines) if (line.split()[0], line.split()[4]) == ("0", "4")
    )
    words = subject.lines[place].split()
    (bundle.folder / "tb" / "vectors.txt").write_text(" ".join([*words[:4], "0", *words[5:]]))
    (run,) = simulate(open_bundle(bundle.folder), [subject.jobs[place]], simulator="icarus").runs
    assert run.problem == "tb/vectors.txt has another status or other cycles for this job"
