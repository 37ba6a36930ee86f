"""What the tests of cores share: toy curves, quick builds, and the outside tools."""

import shutil
import subprocess
import sys
from dataclasses import dataclass

import oracle
import pytest

import curvesmith
from curvesmith import Curve
from curvesmith.design import compile_design, load_design
from curvesmith.design.vectors import Vector
from curvesmith.flows import simulate
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome, interpret


@dataclass(frozen=True)
class Toy:
    """A curve as the oracle has it. `order` is its generator's, or None to declare none."""

    law: object
    order: int | None = None

    @property
    def curve(self):
        law, points = self.law, self.law.points()
        known = {}
        if self.order:
            generator = next(point for point in points if self.order_of(point) == self.order)
            known = {"generator": generator, "order": self.order}
        return Curve.weierstrass(law.p, law.a, law.b, name="toy", **known)

    def order_of(self, point):
        return next(n for n in range(1, 10**4) if self.law.mul(n, point) == self.law.mul(0, point))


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
}


def quick_core(folder, curve, preset=None, **changes):
    """Compiles a design with little search. `__` in a key stands for a dot."""
    if not isinstance(curve, str):
        (folder / "toy.toml").write_text(curve.to_toml())
        curve = folder / "toy.toml"
    keys = {key.replace("__", "."): value for key, value in changes.items()}
    return compile_design(load_design(preset, {"curve": curve, "scheduler.effort": "quick"} | keys))


def every_job(toy):
    """Every scalar that fits the port, on every affine point."""
    return [Vector(k, *point) for point in toy.law.points() for k in range(1 << toy.curve.scalar_bits)]


def check_on_toy(core, toy, jobs, bundle=None, simulator="cxxrtl"):
    """Oracle, engine, interpreter, model and RTL agree; a core refuses only what it may."""
    runs = [core.compilation.model.run(job.k, job.x, job.y) for job in jobs]
    for job, run in zip(jobs, runs, strict=True):
        point = job.x, job.y
        wanted = toy.law.mul(job.k, point)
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


def check_rtl(core, bundle, jobs, simulator="cxxrtl", runs=None):
    """The RTL passes, and has the model's outcomes and cycles."""
    if simulator != "cxxrtl":
        need({"icarus": "iverilog"}.get(simulator, simulator))
    runs = runs or [core.compilation.model.run(job.k, job.x, job.y) for job in jobs]
    simulation = simulate(bundle, jobs, simulator=simulator)
    assert [(run.outcome, run.cycles) for run in simulation.runs] == [
        (run.outcome, run.cycles) for run in runs
    ]
    assert [run.problem for run in simulation.runs if run.problem] == []
    return simulation


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed; `make hdl-tools` gets it")


def lint(folder, *arguments):
    need("verilator")
    done = subprocess.run(
        ["verilator", "--lint-only", "-Wall", *arguments], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0 and "%Warning" not in done.stderr, done.stderr


def command(*arguments, stdin=None, cwd=None):
    line = [sys.executable, "-m", curvesmith.__name__, *map(str, arguments)]
    return subprocess.run(line, input=stdin, capture_output=True, text=True, cwd=cwd)
