"""The reproduction of the papers, through the real code on toy curves."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from random import Random
from xml.etree import ElementTree

import pytest

import curvesmith
from curvesmith.errors import CheckError, InputError
from curvesmith.studies.reproduce import PAPERS, Findings, Scale, Verdict, lab, reproduce, stopwatch
from curvesmith.studies.reproduce.anagreh import scalar_of_density
from curvesmith.studies.reproduce.findings import Better
from curvesmith.studies.reproduce.papers import published
from rig import TOYS, need

pytestmark = pytest.mark.xdist_group("reproduce")

STAND_INS = {
    "P-256": "prime",
    "Curve1174": "edwards",
    "alkhatib-256": "alkhatib-prime",
    "K-163": "koblitz-m=7",
}


@pytest.fixture(scope="module")
def scale(tmp_path_factory):
    need("iverilog")
    folder = tmp_path_factory.mktemp("toys")
    for name, toy in STAND_INS.items():
        (folder / f"{name}.toml").write_text(TOYS[toy].curve.to_toml())
    curves = {name: str(folder / f"{name}.toml") for name in STAND_INS}
    return Scale(
        curves,
        multipliers=[2],
        widths=[12],
        words=[2, 4],
        effort="quick",
        simulator="icarus",
        rounds=3,
        runs=3,
    )


@pytest.fixture(scope="module")
def run(scale, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return folder, [row for findings in reproduce(folder, scale=scale) for row in findings.rows]


def row(rows, claim):
    (found,) = (each for each in rows if each.claim == claim)
    return found


def test_every_table_has_rows(run):
    sources = {(each.paper, each.source) for each in run[1]}
    wanted = {
        "alkhatib": [*(f"table {number}" for number in range(1, 6)), "figure 4", "figure 5"],
        "tawalbeh": ["figures 1 to 4", "table 2", *(f"figure {number}" for number in range(9, 14))],
        "al-somani": ["table I", "table II"],
        "anagreh": ["figure 5"],
        "bafandehkar": [f"table {number}" for number in (2, 3, 6, 7, 8)],
    }
    assert {(paper, source) for paper in PAPERS for source in wanted[paper]} <= sources


def test_a_measurement_has_its_method_and_a_difference_its_cause(run):
    for each in run[1]:
        assert bool(each.obtained) == (each.measured is not None), each
        assert bool(each.cause) == (each.verdict is not Verdict.AGREES), each
        unasked = each.claim.endswith(("LUTs", "ALMs", ": MHz"))
        assert not unasked or (each.verdict is Verdict.NOT_MEASURED and "It needs --" in each.cause), each


def test_the_files_hold_the_same_rows(run):
    folder, rows = run
    assert json.loads((folder / "rows.json").read_text("utf-8"))["rows"] == list(map(asdict, rows))
    with (folder / "rows.csv").open(encoding="utf-8") as file:
        assert [(each["claim"], each["verdict"]) for each in csv.DictReader(file)] == [
            (each.claim, each.verdict) for each in rows
        ]
    report = (folder / "report.md").read_text("utf-8")
    assert all(f"| {each.claim} |" in report for each in rows)
    assert report.count("not at the paper's sizes") == len(PAPERS)
    for paper in PAPERS:
        assert ElementTree.parse(folder / f"{paper}.svg").getroot().tag.endswith("svg")


def test_the_dataflow_figures_have_levels_and_the_formulas_names(run):
    tawalbeh, al_somani = (
        (run[0] / f"{name}-dataflow.svg").read_text("utf-8") for name in ("tawalbeh", "al-somani")
    )
    assert all(f"Figure {number}: " in tawalbeh for number in range(1, 5))
    assert ">level 4<" in tawalbeh and ">λ2 = Y1·Z1<" in tawalbeh and "multiplier3" in tawalbeh
    assert "Figure 1(a)" in al_somani and "Figure 1(b)" in al_somani


def test_no_verdict_rests_on_a_borrowed_clock_or_a_missing_stage(run):
    of_cores = [each for each in run[1] if each.paper in ("alkhatib", "al-somani")]
    timed = [
        each
        for each in of_cores
        if each.claim.endswith(("ms", "µs")) or (each.claim.startswith("d =") and "AT" in each.claim)
    ]
    assert len(timed) == 14 and {each.verdict for each in timed} == {Verdict.NOT_MEASURED}
    assert {each.verdict for each in run[1] if each.source == "table 8"} == {Verdict.NOT_APPLICABLE}
    # 8.337 ms at 9.079 ns
    assert row(run[1], "Edwards, 2-PM, NAF: cycles").published == 918_273
    assert row(run[1], "d = 41: L, cycles").obtained.startswith("simulated")


def test_two_threads_are_timed_in_several_runs(run):
    rows = [each for each in run[1] if each.paper == "anagreh"]
    assert len(rows) == 24 and all(each.least <= each.measured <= each.most for each in rows)
    assert all("median and range of 3 runs" in each.obtained for each in rows)


@pytest.mark.parametrize(
    ("runs", "verdict"),
    [([1.6, 0.9, 1.5], "inconclusive"), ([1.6, 1.3, 1.5], "better"), ([1.3, 1.3, 1], "agrees")],
)
def test_runs_on_both_sides_decide_nothing(runs, verdict):
    findings = Findings("paper", "citation")
    findings.compare_runs("table", "claim", 1.3, runs, "timed", "cause", better=Better.HIGHER, doubt=None)
    (found,) = findings.rows
    assert (found.verdict, [found.least, found.measured, found.most]) == (verdict, sorted(runs))


def test_tawalbehs_items_add_up(run):
    total = row(run[1], "kP: cycles")
    items = [each for each in run[1] if each.claim.startswith("kP: cycles ")]
    assert total.published == sum(each.published for each in items) == 328_448
    assert total.measured == pytest.approx(sum(each.measured for each in items), abs=0.1)


def test_the_papers_errors_show(run):
    assert row(run[1], "homogeneous doubling: levels").verdict is Verdict.WORSE
    assert row(run[1], "homogeneous doubling, a = −3: levels").verdict is Verdict.AGREES
    assert row(run[1], "printed rows that naf-block gives").cause.startswith(
        "254 is 1000000-10, not 100000-10; 255"
    )
    assert row(run[1], "256 bits: weight, block over base").verdict is Verdict.WORSE


def test_the_overlap_shortens_al_somanis_addition(run):
    without, overlapped = (
        row(run[1], f"addition {scheme} overlap, d = 1: use of the multipliers, %")
        for scheme in ("without", "with")
    )
    assert without.measured < overlapped.measured <= 100


def test_alkhatibs_24_times_follow_from_his_levels():
    """Equation 8, which also guards against a slip in copying the tables."""
    paper = published("alkhatib")
    designs = [design for curve in paper["curves"].values() for design in curve["designs"]]
    assert len(designs) == 12
    for design in designs:
        for method, density in (("naf", 0.3), ("binary", 0.5)):
            levels = 256 * (design["doubling"] + density * design["addition"]) + 3
            assert design[method] == pytest.approx(levels * 256 * paper["clock_ns"] / 1e6, abs=0.001)


@pytest.mark.parametrize(
    ("printed", "measured", "options", "verdict"),
    [
        (100, 104, {}, "agrees"),
        (100, 104, {"tolerance": 0}, "worse"),
        (100, 90, {}, "better"),
        (100, 90, {"better": Better.HIGHER}, "worse"),
        (100, 110, {"better": Better.HIGHER}, "better"),
        (100, 90, {"better": Better.NEITHER}, "differs"),
        (100, 100, {"doubt": stopwatch.doubt(1.2, 2)}, "inconclusive"),
        (100, 100, {"doubt": stopwatch.doubt(1.95, 2)}, "agrees"),
        (100, None, {}, "not measured"),
        (None, 100, {}, "not published"),
    ],
)
def test_verdicts(printed, measured, options, verdict):
    findings = Findings("paper", "citation")
    findings.compare("table", "claim", printed, measured, "counted", **options)
    assert findings.rows[0].verdict == verdict


@pytest.mark.parametrize(("bits", "spacing"), [(160, 3), (256, 2), (522, 2), (522, 3)])
def test_a_scalar_has_the_density_asked_for(bits, spacing):
    random = Random(1)
    for _ in range(20):
        digits = curvesmith.recode(scalar_of_density(bits, spacing, random), "naf")
        assert (len(digits), len(digits) - digits.count(0)) == (bits, bits // spacing)


def test_rtl_that_is_slower_than_the_model_stops_the_run(scale, tmp_path, monkeypatch):
    def late(*arguments, simulate=lab.simulate, **options):
        done = simulate(*arguments, **options)
        return replace(done, runs=[replace(each, cycles=each.cycles + 1) for each in done.runs])

    monkeypatch.setattr(lab, "simulate", late)
    with ThreadPoolExecutor(1) as pool, pytest.raises(CheckError, match=r"cycles, and the model \d+"):
        bench = lab.Lab(scale, False, False, tmp_path, pool, print)
        bench.simulate({"only": bench.design("alkhatib-edwards")})


@pytest.mark.full
def test_times_follow_from_the_cores_own_clock(scale, tmp_path, monkeypatch):
    monkeypatch.setattr(lab, "_megahertz", lambda _, place: 40.0 if place else 50.0)
    monkeypatch.setattr(lab, "_luts", lambda *_: 2000)
    findings = Findings("paper", "citation")
    with ThreadPoolExecutor(1) as pool:
        for paper in ("al-somani", "alkhatib"):
            PAPERS[paper](published(paper), lab.Lab(scale, True, True, tmp_path, pool, print), findings)
    found = {each.claim: each.measured for each in findings.rows}
    assert None not in found.values()
    time = found["d = 41: L, cycles"] / 40
    assert [found[f"d = 41: {name}"] for name in ("µs", "AT", "AT²")] == pytest.approx(
        [time, time / 1e3, time**2 / 1e3], rel=1e-3
    )
    assert found["Edwards, 2-PM, NAF: ms"] == pytest.approx(
        found["Edwards, 2-PM, NAF: cycles"] / 50e3, rel=1e-3
    )
    estimates = [each for each in findings.rows if "placed but not routed" in each.obtained]
    assert len(estimates) == 8 and {each.verdict for each in estimates} == {"inconclusive"}


def test_a_users_file_stops_the_run_before_it_starts(tmp_path):
    (tmp_path / "rows.csv").write_text("mine")
    with pytest.raises(InputError, match=r"rows\.csv exists and Curvesmith did not write it"):
        reproduce(tmp_path, progress=pytest.fail)
    with pytest.raises(InputError, match="cannot write"):
        reproduce(tmp_path / "rows.csv" / "below", progress=pytest.fail)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("rows.csv", "mine")]


@pytest.mark.full
def test_areas_and_frequencies(scale, tmp_path):
    results = reproduce(tmp_path, ["tawalbeh", "al-somani"], synthesis=True, routing=True, scale=scale)
    rows = [each for findings in results for each in findings.rows]
    assert all(each.measured for each in rows)
    adder, multiplier, core = (
        row(rows, f"{part}, 12 bits: LUTs") for part in ("adder", "multiplier", "datapath")
    )
    assert core.measured > adder.measured + multiplier.measured
