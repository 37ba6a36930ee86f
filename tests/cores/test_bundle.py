"""The bundle as its user gets it, and the flows that run on it."""

import json
import os
import re
import shutil
import subprocess

import pytest

from curvesmith.bundle import build, open_bundle
from curvesmith.design import load_design
from curvesmith.design.vectors import Vector
from curvesmith.errors import InputError, ToolError
from curvesmith.flows import simulate, synthesise
from rig import TOYS, command, every_case, lint, need, quick_core

pytestmark = pytest.mark.xdist_group("bundle")


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    return quick_core(tmp_path_factory.mktemp("toy"), TOYS["prime"].curve, name="toy")


@pytest.fixture
def bundle(core, tmp_path):
    return build(core, tmp_path / "a bündle")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def corrupt_one_word(bundle):
    """Flips the first operand's address in a product of the loop, as the listing finds it."""
    listing = (bundle.folder / "microcode.txt").read_text()
    address = re.findall(r"^ *(\d+) +multiplier\d", listing, re.MULTILINE)[-1]
    path = bundle.folder / "rtl" / "toy_microcode.sv"
    line = re.search(rf"'d{address}: word = (\d+)'h(\w+);", path.read_text())
    package = (bundle.folder / "rtl" / "toy_pkg.sv").read_text()
    unit, source, register = (
        int(re.search(rf" {name}Bits = (\d+)", package)[1]) for name in ("Unit", "Source", "Address")
    )
    word = int(line[2], 16) ^ 1 << (int(line[1]) - unit - 5 - source - register)
    path.write_text(path.read_text().replace(line[0], f"'d{address}: word = {line[1]}'h{word:x};"))


def test_manifest_and_names(bundle):
    manifest = json.loads((bundle.folder / "manifest.json").read_text())
    wanted = {
        "format": 1,
        "top": "toy_core",
        "field_bits": 5,
        "scalar_bits": 5,
        "constant_time": True,
        "operations": ["kp"],
    }
    assert {key: manifest[key] for key in wanted} == wanted
    names = re.findall(r"^(?:module|package) (\w+)", "\n".join(bundle.rtl.values()), re.MULTILINE)
    assert len(names) == len(bundle.rtl)
    assert all(name.startswith("toy_") for name in names)


@pytest.mark.parametrize("tool", [pytest.param("verilator", marks=pytest.mark.full), "iverilog"])
def test_the_datasheets_commands_pass_without_curvesmith(core, tmp_path, tool):
    need(tool)
    bundle = build(core, tmp_path / "core")
    (line,) = re.findall(rf"^    ({tool} .*)$", (bundle.folder / "README.md").read_text(), re.MULTILINE)
    path = os.pathsep.join(
        each for each in os.environ["PATH"].split(os.pathsep) if not shutil.which("curvesmith", path=each)
    )

    def run():
        return subprocess.run(
            line, shell=True, cwd=bundle.folder, env={"PATH": path}, capture_output=True, text=True
        )

    done = run()
    assert (done.returncode, "7 passed, 0 failed\nPASS" in done.stdout) == (0, True), (
        done.stdout + done.stderr
    )
    vectors = bundle.folder / "tb" / "vectors.txt"
    vectors.write_text(vectors.read_text().replace("\n", "0\n", 1))
    done = run()
    assert done.returncode != 0
    assert "6 passed, 1 failed" in done.stdout


def test_lint_is_clean_with_the_testbench_too(bundle):
    lint(bundle.folder, "-f", "files.f")
    lint(bundle.folder, "--timing", "-f", "files.f", "tb/toy_tb.sv")


def test_a_corrupt_microword_fails_sim(bundle):
    need("iverilog")
    arguments = ("sim", bundle.folder, "--random", 20, "--simulator", "icarus")
    assert command(*arguments).returncode == 0
    corrupt_one_word(bundle)
    done = command(*arguments, "--json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["failed"] > 0


def test_a_core_that_hangs_fails_and_does_not_hang_sim(bundle):
    need("iverilog")
    path = bundle.folder / "rtl" / "toy_sequencer.sv"
    path.write_text(path.read_text().replace("done_o    <= exited_q[1];", "done_o    <= 1'b0;"))
    (run,) = simulate(bundle, [Vector(1, 0, 2)], simulator="icarus").runs
    assert "no done_o" in run.problem


def test_a_wrong_published_value_fails(bundle):
    result = simulate(bundle, [Vector(1, 0, 2, (0, 2)), Vector(1, 0, 2, (0, 3))])
    assert [run.problem is None for run in result.runs] == [True, False]


@pytest.mark.parametrize("simulator", ["cxxrtl", "icarus", pytest.param("verilator", marks=pytest.mark.full)])
def test_waves(bundle, tmp_path, simulator):
    need({"cxxrtl": "c++", "icarus": "iverilog"}.get(simulator, simulator))
    waves = tmp_path / "job.vcd"
    assert simulate(bundle, every_case(bundle.curve), simulator=simulator, waves=waves).failed == 0
    assert "done_o" in waves.read_text()
    waves.write_text("mine")
    with pytest.raises(InputError, match="did not write it"):
        simulate(bundle, [Vector(1, 0, 2)], simulator=simulator, waves=waves)
    assert waves.read_text() == "mine"


@pytest.mark.full
def test_a_damaged_cache_entry_is_not_run(bundle, monkeypatch, tmp_path):
    monkeypatch.setenv("CURVESMITH_CACHE", str(tmp_path / "cache"))
    simulate(bundle, [Vector(1, 0, 2)])
    entries = list(tmp_path.glob("cache/*/*"))
    assert {entry.parent.name for entry in entries} == {"cxxrtl", "header"}
    for entry in entries:
        entry.write_bytes(b"")
    assert simulate(bundle, [Vector(1, 0, 2)]).passed == 1


def test_a_missing_tool_is_named(bundle, monkeypatch):
    monkeypatch.setenv("CURVESMITH_IVERILOG", "no-such-program")
    with pytest.raises(ToolError, match=r"no-such-program.*install Icarus"):
        simulate(bundle, [Vector(1, 0, 2)], simulator="icarus")


def test_the_design_file_rebuilds_the_same_bytes_with_no_search(bundle, tmp_path, monkeypatch):
    monkeypatch.setattr("curvesmith.compiler.driver.plan_block", None)
    build(load_design(bundle.folder / "design.toml"), tmp_path / "again")
    assert contents(tmp_path / "again") == contents(bundle.folder)


def test_an_edited_design_is_scheduled_afresh(bundle, tmp_path):
    design = bundle.folder / "design.toml"
    design.write_text(design.read_text().replace("count = 4", "count = 1"))
    assert build(load_design(design), tmp_path / "slower").manifest.cycles > bundle.manifest.cycles


def test_a_bundle_replaces_only_its_own_files(core, bundle, tmp_path):
    (bundle.folder / "notes.txt").write_text("mine")
    other = quick_core(tmp_path, TOYS["order-7"].curve, name="other")
    build(other, bundle.folder)
    assert (bundle.folder / "notes.txt").read_text() == "mine"
    assert not list(bundle.folder.rglob("toy_*"))

    edited = bundle.folder / "rtl" / "other_io.sv"
    edited.write_text("mine")
    before = contents(bundle.folder)
    with pytest.raises(InputError, match=r"other_io\.sv was edited"):
        build(core, bundle.folder)
    assert contents(bundle.folder) == before
    assert build(core, bundle.folder, force=True).manifest.name == "toy"

    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "README.md").write_text("mine")
    with pytest.raises(InputError, match="did not write it"):
        build(core, tmp_path / "project", force=True)
    assert list((tmp_path / "project").iterdir()) == [tmp_path / "project" / "README.md"]


def test_a_manifest_cannot_name_files_outside_its_folder(bundle):
    path = bundle.folder / "manifest.json"
    path.write_text(path.read_text().replace('"files.f"', '"../files.f"'))
    with pytest.raises(InputError, match="build the bundle again"):
        open_bundle(bundle.folder)


def test_two_cores_share_one_design(bundle, tmp_path):
    other = build(quick_core(tmp_path, TOYS["order-7"].curve, "tawalbeh"), tmp_path / "other")
    files = [str(each.folder / name) for each in (bundle, other) for name in each.rtl]
    lint(tmp_path, "-Wno-MULTITOP", *files)


@pytest.mark.parametrize(
    "target", ["cyclonev", *(pytest.param(name, marks=pytest.mark.full) for name in ("xc5v", "xc7"))]
)
def test_synthesis(bundle, target):
    area = synthesise(bundle, target)
    assert 200 < area.luts < 3000
    assert 200 < area.ffs < 1000
    assert (area.dsps, area.fmax_mhz) == (0, None)


@pytest.mark.full
def test_route(bundle):
    done = command(
        "synth", bundle.folder, "--target", "ecp5", "--route", "--device", "LFE5U-25F", "--freq", 50, "--json"
    )
    result = json.loads(done.stdout)
    assert 200 < result["luts"] < 4000
    assert 50 < result["fmax_mhz"] < 400
    assert (result["device"], result["obtained"]) == ("25k", "routed") and result["critical_path"]
    placed = synthesise(bundle, "ecp5", place=True, device="25k", frequency=50)
    assert 50 < placed.fmax_mhz < 400 and placed.fmax_mhz != result["fmax_mhz"]
