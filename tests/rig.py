"""What the tests of cores share: toy curves, quick builds, and the outside tools."""

import shutil
import subprocess
import sys
from dataclasses import astuple, dataclass
from functools import cached_property
from random import Random

import pytest

import curvesmith
import oracle
import published
import toy_forms
from curvesmith import Curve
from curvesmith.design import compile_design, load_design
from curvesmith.design.vectors import Vector, random_vectors
from curvesmith.design.vectors.library import hard_cases
from curvesmith.flows import simulate
from curvesmith.flows.vector_files import read_vectors
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome, interpret

_CONSTRUCTORS = {
    oracle.Weierstrass: "weierstrass",
    oracle.Edwards: "edwards",
    oracle.Montgomery: "montgomery",
    oracle.BinaryWeierstrass: "binary",
    oracle.BinaryEdwards: "binary_edwards",
}


@dataclass(frozen=True)
class Toy:
    """A curve as the oracle has it. `order` is its generator's, or None to declare none."""

    law: oracle.Group
    order: int | None = None

    @cached_property
    def curve(self):
        known = {}
        if self.order:
            generator = next(point for point in self.points if self.order_of(point) == self.order)
            known = {"generator": generator, "order": self.order}
        return self.construct(name="toy", **known)

    def construct(self, **known):
        return getattr(Curve, _CONSTRUCTORS[type(self.law)])(*astuple(self.law), **known)

    @cached_property
    def points(self):
        return self.law.points()

    def mul(self, k, point):
        """None if the product has no affine coordinates."""
        return self.law.mul(k, point)

    def order_of(self, point):
        return next(n for n in range(1, 10**4) if self.mul(n, point) == self.mul(0, point))


@dataclass(frozen=True)
class MappedToy(Toy):
    """A curve whose group the oracle has in another shape: `law` is a toy_forms.Toy."""

    def construct(self, **known):
        curve = self.law.curve
        return getattr(Curve, curve.form.replace("-", "_"))(curve.p, *curve.parameters.values(), **known)

    @cached_property
    def points(self):
        return list(self.law.names)

    def mul(self, k, point):
        product = self.law.oracle.mul(k, self.law.names[point])
        return next((xy for xy, name in self.law.names.items() if name == product), None)


TOYS = {
    # (0, 2) is on it, and the ladder pads by 3n.
    "prime": Toy(oracle.Weierstrass(23, 1, 4), 29),
    # The order is longer than the field, and the ladder pads by n.
    "a=0": Toy(oracle.Weierstrass(13, 0, 2), 19),
    "cofactor-3": Toy(oracle.Weierstrass(29, 1, 4), 11),
    "cofactor-2": Toy(oracle.Weierstrass(19, 2, 7), 11),
    "composite": Toy(oracle.Weierstrass(19, 2, 3), 20),
    "no-order": Toy(oracle.Weierstrass(11, 10, 0)),
    "order-7": Toy(oracle.Weierstrass(5, 2, 1), 7),
    "edwards": Toy(oracle.Edwards(13, 1, 2)),
    "twisted": Toy(oracle.Edwards(17, 16, 6)),
    "twisted-a=4": Toy(oracle.Edwards(11, 4, 7)),
    "incomplete": MappedToy(toy_forms.edwards(13, 1, 4)),
    "incomplete-a": MappedToy(toy_forms.edwards(13, 2, 5)),
    "montgomery": Toy(oracle.Montgomery(13, 4, 2)),
    "montgomery-order-7": Toy(oracle.Montgomery(19, 8, 1), 7),
    "alkhatib": MappedToy(toy_forms.alkhatib(13, 1, 1)),
    "alkhatib-prime": MappedToy(toy_forms.alkhatib(23, 21, 8), 11),
    "binary": Toy(oracle.BinaryWeierstrass(0b10011, 8, 9)),
    "koblitz-0": Toy(oracle.BinaryWeierstrass(0b100101, 0, 1), 11),
    "koblitz-1": Toy(oracle.BinaryWeierstrass(0b111101, 1, 1), 11),
    "koblitz-m=7": Toy(oracle.BinaryWeierstrass(0b10000011, 1, 1), 71),
    "binary-edwards": Toy(oracle.BinaryEdwards(0b10011, 3, 8)),
}


#: Just large enough for the halves of a GLV scalar to be read in fixed windows.
GLV_TOY = Toy(oracle.Weierstrass(277, 0, 5), 283)


def quick_core(folder, curve, preset=None, **changes):
    """Compiles a design with little search. `__` in a key stands for a dot."""
    if not isinstance(curve, str):
        (folder / "toy.toml").write_text(curve.to_toml())
        curve = folder / "toy.toml"
    keys = {key.replace("__", "."): value for key, value in changes.items()}
    return compile_design(load_design(preset, {"curve": curve, "scheduler.effort": "quick"} | keys))


def every_job(toy):
    """Every scalar that fits the port, on every affine point."""
    return [Vector(k, *point) for point in toy.points for k in range(1 << toy.curve.scalar_bits)]


def check_on_toy(core, toy, jobs, bundle=None, simulator="cxxrtl"):
    """Oracle, engine, interpreter, model and RTL agree; a core refuses only what it may."""
    runs = [core.compilation.model.run(job.k, job.x, job.y) for job in jobs]
    for job, run in zip(jobs, runs, strict=True):
        point = job.x, job.y
        wanted = toy.mul(job.k, point)
        product = job.k * core.curve.point(*point)
        assert (None if product.is_infinity else (product.x, product.y)) == wanted
        assert run.outcome == interpret(core.program, job.k, *point)
        if run.outcome == Outcome(Status.NOT_IN_SUBGROUP):
            assert toy.order % toy.order_of(point)
        else:
            assert run.outcome == (Outcome(Status.OK, *wanted) if wanted else Outcome(Status.INFINITY)), (
                job.k,
                point,
            )
    if core.program.constant_time:
        assert len({run.cycles for run in runs if run.outcome.status is not Status.NOT_IN_SUBGROUP}) == 1
    if bundle:
        check_rtl(core, bundle, jobs, simulator, runs)


def every_case(curve, operations=("kp",)):
    """A random job of each operation, and then one for each check that it makes."""
    usual = [random_vectors(curve, 1, operation=operation)[0] for operation in operations]
    return usual + [case for job in usual for case in hard_cases(curve, job, Random(0))]


def check_rtl(core, bundle, jobs, simulator="cxxrtl", runs=None):
    """The RTL passes, and has the model's outcomes and cycles."""
    if simulator != "cxxrtl":
        need({"icarus": "iverilog"}.get(simulator, simulator))
    runs = runs or [core.run(job) for job in jobs]
    simulation = simulate(bundle, jobs, simulator=simulator)
    assert [(run.outcome, run.cycles) for run in simulation.runs] == [
        (run.outcome, run.cycles) for run in runs
    ]
    assert [run.problem for run in simulation.runs if run.problem] == []
    return simulation


def hazards(curve):
    """Scalars and points on which other implementations have gone wrong, as far as they fit the ports."""
    n, top, g = curve.order, 1 << curve.scalar_bits, curve.generator
    scalars = [0, 1, 2, 3, 379, n - 2, n - 1, n, n + 1, n // 2, n // 2 + 1, n // 3]
    scalars += [top - 1, 15 * top // 16, top // 2 + 1]
    jobs = [Vector(k, g.x, g.y) for k in scalars]
    jobs.append(Vector(5, (7 * g).x, (7 * g).y))
    if curve.cofactor == 1 and (zero := curve.lift_x(0)):
        third = pow(3, -1, n) * zero
        jobs += [Vector(3, zero.x, zero.y), Vector(3, third.x, third.y)]
    return jobs


def check_against_oracle(core, jobs):
    law = oracle.Weierstrass(core.curve.p, core.curve.a, core.curve.b)
    for job in jobs:
        wanted = law.mul(job.k, (job.x, job.y))
        outcome = interpret(core.program, job.k, job.x, job.y)
        assert outcome == (Outcome(Status.OK, *wanted) if wanted else Outcome(Status.INFINITY)), hex(job.k)
        assert core.compilation.model.run(job.k, job.x, job.y).outcome == outcome


def check_cavp(core, bundle, cases, simulator="cxxrtl"):
    """The expected values are NIST's: the reader attaches them, and a run fails on a difference."""
    jobs = read_vectors(published.path("cavp/KAS_ECC_CDH_PrimitiveTest.txt"), core.curve)
    runs = check_rtl(core, bundle, jobs[: 2 * cases], simulator).runs
    records = published.cdh(core.curve.name)[:cases]
    assert [(run.outcome.x, run.outcome.y) for run in runs[::2]] == [
        (each["QIUTx"], each["QIUTy"]) for each in records
    ]
    assert [run.outcome.x for run in runs[1::2]] == [each["ZIUT"] for each in records]


def need(program):
    if not shutil.which(program):
        hint = "; `make hdl-tools` gets it" if program in ("verilator", "iverilog", "vvp") else ""
        pytest.skip(f"{program} is not installed{hint}")


def lint(folder, *arguments):
    need("verilator")
    done = subprocess.run(
        ["verilator", "--lint-only", "-Wall", *arguments], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0 and "%Warning" not in done.stderr, done.stderr


def command(*arguments, stdin=None, **options):
    line = [sys.executable, "-m", curvesmith.__name__, *map(str, arguments)]
    return subprocess.run(line, input=stdin, capture_output=True, text=True, **options)
