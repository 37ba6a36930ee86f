"""A machine that lacks something, or is busy: each gives a right result or a message with the cause."""

import json
import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from curvesmith.bundle import build
from curvesmith.errors import ToolError
from curvesmith.flows import synthesise
from rig import TOYS, command, quick_core

pytestmark = pytest.mark.xdist_group("machine")

JOB = "--scalar", 2, "--json"
#: Nobody can write here, not even root.
READ_ONLY = "/proc/sys/curvesmith"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("machine") / "mes cœurs 1"
    folder.mkdir()
    core = quick_core(folder, TOYS["prime"].curve, multiplier__count=1, adder__count=1, inversion="fermat")
    return build(core, folder / "café").folder


def assert_doubles(done):
    assert done.returncode == 0, done.stderr
    (run,) = json.loads(done.stdout)["runs"]
    assert (int(run["x"], 16), int(run["y"], 16)) == TOYS["prime"].mul(2, (0, 2))


def refusal(done):
    assert done.returncode in (1, 2) and "Traceback" not in done.stderr, done.stderr
    return done.stderr.partition("error: ")[2]


def changed(**variables):
    return os.environ | {name: str(value) for name, value in variables.items()}


def full_after(size):
    """Each file ends at that size, as on a disk that has just filled."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_two_commands_at_once_with_spaces_and_accents_in_every_path(bundle):
    places = {name: bundle.parent / f"{name} été" for name in ("CURVESMITH_CACHE", "TMPDIR")}
    places["TMPDIR"].mkdir()
    with ThreadPoolExecutor() as pool:
        for done in pool.map(lambda _: command("sim", bundle, *JOB, env=changed(**places)), range(2)):
            assert_doubles(done)
    assert_doubles(command("sim", bundle, *JOB, env=changed(**places)))
    assert not list(places["TMPDIR"].iterdir())


def test_two_builds_at_once_leave_one_whole_bundle(bundle, tmp_path):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: command("build", bundle, "-o", tmp_path / "core"), range(2)))
    assert any(done.returncode == 0 for done in runs)
    assert all(done.returncode == 0 or "cannot write" in refusal(done) for done in runs)
    assert subprocess.run(["diff", "-r", bundle, tmp_path / "core"]).returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["core"]


def test_no_compiler(bundle, tmp_path):
    assert "install g++" in refusal(command("sim", bundle, *JOB, env=changed(PATH=tmp_path, CXX="")))


def test_a_read_only_cache(bundle):
    assert_doubles(command("sim", bundle, *JOB, env=changed(CURVESMITH_CACHE=READ_ONLY)))
    done = command("synth", bundle, "--target", "xc7", env=changed(YOWASP_CACHE_DIR=READ_ONLY))
    assert "set $YOWASP_CACHE_DIR" in refusal(done)


def test_a_full_disk_leaves_the_earlier_bundle(bundle, tmp_path):
    shutil.copytree(bundle, tmp_path / "core")
    for folder in ("core", "new"):
        done = command("build", bundle, "-n", 2, "-o", tmp_path / folder, preexec_fn=full_after(4096))
        assert "File too large" in refusal(done)
    assert subprocess.run(["diff", "-r", bundle, tmp_path / "core"]).returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["core"]


@pytest.mark.parametrize(
    "arguments",
    [
        "sim BUNDLE --scalar 2",
        "keygen --curve P-256 --out key.pem",
        "mul --curve P-256 --batch -",
        "schedule BUNDLE --plot chart.svg",
    ],
)
def test_a_full_disk_is_named(bundle, tmp_path, arguments):
    words = [bundle if word == "BUNDLE" else word for word in arguments.split()]
    done = command(
        *words, cwd=tmp_path, stdin="5\n", preexec_fn=full_after(64), env=changed(CURVESMITH_CACHE=".")
    )
    assert "file too large" in refusal(done).lower()
    assert (done.stdout, list(tmp_path.iterdir())) == ("", [])


def test_what_a_tool_writes_as_the_disk_fills_is_not_used_or_kept(bundle, tmp_path, monkeypatch):
    monkeypatch.setenv("CURVESMITH_CACHE", str(tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(ToolError, match="the disk filled while yosys worked"):
        synthesise(bundle, "ecp5")
    assert not list(tmp_path.iterdir())


def test_output_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        line = [sys.executable, "-m", "curvesmith", "mul", "--curve", "P-256", "--scalar", "2"]
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True)
    assert refusal(done) == "the system refused to go on: No space left on device\n"
