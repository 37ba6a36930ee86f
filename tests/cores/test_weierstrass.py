"""The presets at full size: published vectors and known hazards."""

import pytest

import curvesmith
import published
from curvesmith.bundle import build
from curvesmith.design import compile_design, load_design
from curvesmith.design.vectors import random_vectors
from curvesmith.flows import synthesise
from curvesmith.flows.vector_files import read_vectors
from curvesmith.program.block import Status
from curvesmith.program.interpreter import Outcome
from curvesmith.studies.schedules import block_reports
from rig import check_against_oracle, check_cavp, check_rtl, hazards, quick_core

full = pytest.mark.full
#: The model takes one hazard in `stride`, and the RTL one in `stride` of those.
strides = pytest.mark.parametrize("stride", [5, pytest.param(1, marks=full)])


@pytest.fixture(scope="module")
def p256(tmp_path_factory):
    core = compile_design(load_design("prime-logic", {"scheduler.effort": "quick"}))
    return core, build(core, tmp_path_factory.mktemp("p256"))


@pytest.mark.xdist_group("p256")
@strides
def test_prime_logic_takes_the_same_cycles_on_every_hazard(p256, stride):
    core, bundle = p256
    jobs = hazards(core.curve)[::-stride]
    check_against_oracle(core, jobs)
    if stride == 1:
        check_rtl(core, bundle, jobs)
    assert len({core.run(job).cycles for job in jobs}) == 1


@pytest.mark.xdist_group("p256")
def test_prime_logic_gives_nists_answers(p256):
    check_cavp(*p256, cases=1)


@full
@pytest.mark.xdist_group("p256")
def test_prime_logic_refuses_nists_invalid_keys(p256):
    core, bundle = p256
    runs = check_rtl(core, bundle, read_vectors(published.path("cavp/PKV.rsp"), core.curve)).runs
    records = [
        each
        for each in published.cavp("PKV.rsp", "P-256")
        if max(int(each[name], 16) for name in ("Qx", "Qy")) < 2**256
    ]
    verdicts = {"P (0": Status.OK, "F (1": Status.OUT_OF_RANGE, "F (2": Status.NOT_ON_CURVE}
    assert [run.outcome.status for run in runs] == [verdicts[each["Result"][:4]] for each in records]


@full
def test_prime_logic_fits_the_papers_device(tmp_path):
    area = synthesise(build(load_design("prime-logic"), tmp_path), "xc5v")
    assert area.luts <= 11_000
    assert area.dsps == 0


@strides
def test_tawalbeh_has_the_papers_levels(tmp_path, stride):
    core = compile_design(load_design("tawalbeh", {"scheduler.effort": "list"}))
    levels = {report.name: report.levels for report in block_reports(core)}
    assert (levels["doubling"], levels["addition"]) == (3, 4)
    jobs = hazards(core.curve)[::-stride]
    check_against_oracle(core, jobs if stride == 1 else jobs[:1])
    check_rtl(core, build(core, tmp_path), jobs[::stride])


@pytest.mark.parametrize(
    "name", ["brainpoolP256r1", *(pytest.param(name, marks=full) for name in ("secp256k1", "P-384"))]
)
def test_prime_logic_on_other_curves(tmp_path, name):
    core = quick_core(tmp_path, name)
    check_against_oracle(core, hazards(core.curve))


@full
@pytest.mark.parametrize("name", published.NIST_PRIME_CURVES)
def test_cavp_shared_secrets(tmp_path, name):
    core = quick_core(tmp_path, name)
    check_cavp(core, build(core, tmp_path / "core"), cases=25)


@full
@pytest.mark.parametrize("name", ["brainpoolP256r1", "secp256k1", "P-384", "secp112r2", "secp160r1"])
def test_hazards_in_rtl(tmp_path, name):
    core = quick_core(tmp_path, name)
    check_rtl(core, build(core, tmp_path / "core"), hazards(core.curve)[:16])


@full
@pytest.mark.parametrize("name", [curve.name for curve in curvesmith.curves()])
def test_the_default_design_suits_the_whole_catalogue(tmp_path, name):
    core = quick_core(tmp_path, name)
    for job in random_vectors(core.curve, 2):
        product = job.k * core.curve.point(job.x, job.y)
        assert core.compilation.model.run(job.k, job.x, job.y).outcome == Outcome(
            Status.OK, product.x, product.y
        )


@full
def test_a_1024_bit_field(tmp_path):
    curve = curvesmith.Curve.weierstrass(2**1024 - 105, 3, 7)
    core = quick_core(tmp_path, curve, method="naf", multiplier__digit=4)
    check_rtl(core, build(core, tmp_path / "core"), random_vectors(curve, 1))
