"""The ranking model against RTL. Run with -s to see each design's error."""

from pathlib import Path
from random import Random

import pytest

from curvesmith.studies.explore import Sweep, load_sweep
from curvesmith.studies.explore.search import Search
from curvesmith.studies.explore.tables import changes_text
from curvesmith.studies.explore.workers import open_workers


@pytest.mark.full
def test_sampled_designs_are_within_a_twentieth_of_their_rtl():
    points = list(load_sweep(Path(__file__).parents[2] / "examples" / "sweep-500.toml").points())
    sample = Random(0).sample(points, 20)
    sweep = Sweep(vary=sample[:3] + [point | {"curve": "secp112r1"} for point in sample[3:]], scalars=20)
    errors = []
    with open_workers(jobs=2) as workers:
        search = Search(sweep, workers)
        for row in search.simulate(search.rank()[0]):
            assert row.problem is None
            errors.append(row.modelled_cycles / row.simulated_cycles - 1)
            print(f"{errors[-1]:+.2%} of {row.simulated_cycles:,} cycles: {changes_text(row.changes)}")
    assert len(errors) == 20 and max(map(abs, errors)) < 0.05
