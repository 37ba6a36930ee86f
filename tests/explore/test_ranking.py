"""The ranking model against RTL. Run with -s to see each design's error."""

from pathlib import Path
from random import Random

import pytest

from curvesmith.bundle import build
from curvesmith.design import compile_design
from curvesmith.design.vectors import random_vectors
from curvesmith.studies.explore import load_sweep
from curvesmith.studies.explore.stages import modelled
from curvesmith.studies.explore.tables import changes_text
from rig import check_rtl


def sample(sweep):
    """Fourteen constant-time designs and six others; two at full size, and the rest on a 112-bit curve."""
    points = Random(0).sample(list(sweep.points()), 500)
    constant = [point for point in points if point["method"] in ("ladder", "window")]
    chosen = constant[:14] + [point for point in points if point not in constant][:6]
    return chosen[:2] + [point | {"curve": "secp112r1"} for point in chosen[2:]]


@pytest.mark.full
@pytest.mark.parametrize("index", range(20))
def test_a_sampled_design_is_ranked_within_a_twentieth_of_its_cycles(index, tmp_path):
    sweep = load_sweep(Path(__file__).parents[2] / "examples" / "sweep-500.toml")
    point = sample(sweep)[index]
    core = compile_design(sweep.design_at(point))
    # This holds the cycle-exact model, which gives the mean over scalars, to the RTL's count.
    check_rtl(core, build(core, tmp_path), random_vectors(core.curve, 1), "icarus")
    error = modelled(core, sweep.target)["modelled_cycles"] / core.cycles.mean - 1
    print(f"{error:+.2%} of {core.cycles.mean:,.0f} cycles: {changes_text(point)}")
    assert abs(error) < 0.05
