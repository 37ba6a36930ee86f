"""kP on two threads, with real threads and processes. The hand-off itself is model-checked in the crate."""

import os
import random
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

import curvesmith
from curvesmith import InputError
from curvesmith._engine import time_mul, time_recoding

linux_with_two_cores = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="it needs /proc and two cores"
)

PRELUDE = """
import os, pathlib, time, curvesmith
g = curvesmith.curve("P-256").generator
def is_right():
    return all(g.mul_vartime(k, threads=2) == k * g for k in range(3**160, 3**160 + 50))
def threads():
    return [task for task in pathlib.Path("/proc/self/task").iterdir() if task.name != str(os.getpid())]
"""


def run(script: str) -> str:
    """The output of a fresh interpreter, in which the worker has not started."""
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout.strip()


@pytest.mark.parametrize("name", ["P-192", "P-521", "edwards25519", "Curve448", "alkhatib-256"])
def test_callers_in_several_threads_agree_with_the_window_method(name: str) -> None:
    curve, rng = curvesmith.curve(name), random.Random(2)
    densest = [int("01" * 300, 2), int("10" * 300, 2) + 1, int("011" * 100, 2), 2**65_536 - 1]
    scalars = [0, 1, -1, 2**200, *densest, *(rng.getrandbits(curve.scalar_bits) - 2**180 for _ in range(200))]
    with ThreadPoolExecutor(3) as pool:
        products = list(pool.map(lambda k: curve.generator.mul_vartime(k, "naf", threads=2), scalars))
    assert products == [k * curve.generator for k in scalars]
    assert [curve.generator.mul_vartime(k, threads=2) for k in scalars] == products


@linux_with_two_cores
def test_one_worker_starts_on_demand_and_parks() -> None:
    script = """
        before = len(threads())
        assert is_right()
        (worker,) = threads()
        while (worker / "stat").read_text().split()[2] != "S":
            time.sleep(0.01)
        print(before, is_right(), len(threads()))
    """
    assert run(script) == "0 True 1"


@linux_with_two_cores
def test_a_forked_child_finishes_alone() -> None:
    script = """
        assert is_right()
        if (child := os.fork()) == 0:
            os._exit(0 if is_right() and not threads() else 1)
        print(os.waitpid(child, 0)[1], is_right())
    """
    assert run(script) == "0 True"


@linux_with_two_cores
def test_one_core_starts_no_worker() -> None:
    script = """
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        print(is_right(), len(threads()))
    """
    assert run(script) == "True 0"


@pytest.mark.parametrize(
    ("method", "threads", "message"),
    [
        ("wnaf", 2, "for two, use naf"),
        ("naf", 0, "1 or 2"),
        ("naf", 3, "1 or 2"),
        ("naf", -(10**30), "1 or 2"),
    ],
)
def test_bad_options(method: str, threads: int, message: str) -> None:
    g = curvesmith.curve("P-256").generator
    with pytest.raises(InputError, match=message):
        g.mul_vartime(5, method, threads=threads)
    with pytest.raises(InputError, match=message):
        time_mul(g, [5], method, threads)


def test_the_stopwatches_take_every_recoding_of_radix_two() -> None:
    for name in {*curvesmith.recodings(), "naf013-bitwise", "naf013-wordwise"} - {"window", "regular"}:
        assert isinstance(time_recoding(name, [0, -5, 2**256 - 1], 2), float)
    assert isinstance(time_mul(curvesmith.curve("P-256").generator, range(3), "naf", 2), float)
    with pytest.raises(InputError, match="only recodings of radix 2"):
        time_recoding("window", [1])
    for scalars, repeats in (([], 1), ([1], 0), ([1], -1)):
        with pytest.raises(InputError, match="nothing to time"):
            time_recoding("naf", scalars, repeats)
