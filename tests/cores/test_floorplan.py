"""The sites of DSP blocks, and the empty rows, that a core gets before nextpnr places it on an ECP5."""

import json
from collections import defaultdict
from itertools import count, product

import numpy as np
import pytest

from curvesmith.flows import routing
from curvesmith.flows.devices import ECP5_DEVICES, Fabric, ecp5
from curvesmith.flows.floorplan import plan


def cell(kind, **ports):
    directions = {port: "output" if port[0] in "PQ" else "input" for port in ports}
    return {"type": kind, "attributes": {}, "port_directions": directions, "connections": ports}


def planned(folder, cells, fabric, luts=0):
    """The site of each cell."""
    path = folder / routing.NETLIST
    top = {"attributes": {"top": "1"}, "ports": {}, "netnames": {}, "cells": cells}
    path.write_text(json.dumps({"modules": {"top": top}}))
    plan(path, "top", luts, fabric)
    cells = json.loads(path.read_text())["modules"]["top"]["cells"]
    return {name: each["attributes"].get("BEL") for name, each in cells.items()}


def blocks(count):
    return {f"block{at}": cell("MULT18X18D") for at in range(count)}


def test_blocks_that_feed_one_adder_lie_together(tmp_path):
    """Block 3i + j is in sum j, and shares an operand with the others of its i."""
    cells = {f"block{at}": cell("MULT18X18D", A0=[300 + at // 3], B0=["0"], P0=[at]) for at in range(12)}
    cells |= {f"register{at}": cell("TRELLIS_FF", DI=[at], Q=[100 + at]) for at in range(12)}
    cells |= {f"sum{at}": cell("CCU2C", A=list(range(100 + at, 112, 3))) for at in range(3)}
    fabric = Fabric(30, 20, (4, 13, 22), (13,))
    found, sites = planned(tmp_path, cells, fabric), {site.name: site for site in fabric.dsp_sites}
    row = sorted(range(12), key=lambda at: sites[found[f"block{at}"]].x)
    assert [len({at % 3 for at in row[start : start + 4]}) for start in (0, 4, 8)] == [1, 1, 1]
    assert len(set(found.values())) == 13 and found["sum0"] is None


@pytest.mark.full
def test_a_sum_keeps_its_blocks_together_through_a_deep_pipeline(tmp_path):
    """Two arrays of 4 by 16 blocks. Rows are added in pairs at once, and the pairs after many registers."""
    cells, sums, wires = {}, defaultdict(list), count(2)
    for array, pair in product(range(2), repeat=2):
        terms = defaultdict(list)
        for row, column in product((2 * pair, 2 * pair + 1), range(16)):
            name, low, high = f"block{array}.{row}.{column}", next(wires), next(wires)
            cells[name] = cell("MULT18X18D", P=[low, high])
            terms[row + column].append(low)
            terms[row + column + 1].append(high)
            sums[array, row + column].append(name)
        for limb, inputs in terms.items():
            for stage in range(8):
                output = next(wires) if stage < 7 else 100_000 + 100 * array + limb
                cells[f"stage{array}.{pair}.{limb}.{stage}"] = cell("TRELLIS_FF", DI=inputs, Q=[output])
                inputs = [output]
    fabric = ecp5("85k").fabric
    found, sites = planned(tmp_path, cells, fabric), {site.name: site[:2] for site in fabric.dsp_sites}
    spans = [np.ptp([sites[found[name]] for name in names], axis=0).sum() for names in sums.values()]
    assert np.mean(spans) < 38  # about 50 if the first adders alone decide


@pytest.mark.parametrize(("dsps", "luts"), [(14, 8_000), (29, 0), (0, 13_000)])
def test_a_small_core_and_one_that_fills_the_device_are_left_alone(tmp_path, dsps, luts):
    assert not any(planned(tmp_path, blocks(dsps), ecp5("25k").fabric, luts).values())


@pytest.mark.parametrize(("dsps", "is_spaced"), [(15, True), (22, False)])
def test_a_core_with_sites_for_its_blocks_has_empty_rows_unless_they_spread_it(tmp_path, dsps, is_spaced):
    found = planned(tmp_path, blocks(dsps), ecp5("25k").fabric, 10_000)
    assert all(found.values()) and (len(found) > dsps) == is_spaced


@pytest.mark.parametrize(
    ("luts", "empty_rows", "placer"),
    [(18_000, 23, "heap"), (26_000, 39, "static"), (35_000, 23, "static"), (55_000, 0, "static")],
)
def test_a_larger_core_is_spread_further_while_the_device_has_room(tmp_path, luts, empty_rows, placer):
    top = {"attributes": {"top": "1"}, "cells": {}}
    (path := tmp_path / routing.NETLIST).write_text(json.dumps({"modules": {"top": top}}))
    assert plan(path, "top", luts, ecp5("85k").fabric)[1] == placer
    fillers = json.loads(path.read_text())["modules"]["top"]["cells"].values()
    assert len({each["attributes"]["BEL"].split("/")[1] for each in fillers}) == empty_rows


@pytest.mark.full
@pytest.mark.parametrize("size", ECP5_DEVICES)
def test_the_fabric_is_that_of_the_device(tmp_path, size):
    device = ecp5(size)
    count = len(device.fabric.dsp_sites)
    options = [
        *device.options,
        "--json",
        routing.NETLIST,
        "--no-route",
        "--placer",
        "sa",
        "-l",
        "nextpnr.log",
    ]
    assert len(set(planned(tmp_path, blocks(count), device.fabric).values())) == count
    device.router.run(options, tmp_path)
    assert routing.device_use(tmp_path)["DSP blocks"] == (count, count)

    planned(tmp_path, blocks(1), device.fabric, luts=10_000)
    device.router.run(options, tmp_path)
    filled, there = routing.device_use(tmp_path)["LUTs"]
    assert there == device.fabric.luts and 0.25 < filled / there < 0.28
