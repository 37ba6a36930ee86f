"""The sites that DSP blocks get before nextpnr places an ECP5."""

import json

import pytest

from curvesmith.flows import routing
from curvesmith.flows.devices import ECP5_DEVICES, ecp5
from curvesmith.flows.floorplan import fix_dsp_blocks


def cell(kind, **ports):
    directions = {port: "output" if port[0] in "PQ" else "input" for port in ports}
    return {"type": kind, "attributes": {}, "port_directions": directions, "connections": ports}


def planned(folder, cells, sites):
    path = folder / routing.NETLIST
    top = {"attributes": {"top": "1"}, "ports": {}, "netnames": {}, "cells": cells}
    path.write_text(json.dumps({"modules": {"top": top}}))
    fix_dsp_blocks(path, "top", sites)
    cells = json.loads(path.read_text())["modules"]["top"]["cells"]
    return {name: each["attributes"].get("BEL") for name, each in cells.items()}


def test_blocks_that_feed_one_adder_lie_together(tmp_path):
    """Block 3i + j is in sum j, and shares an operand with the others of its i."""
    cells = {f"block{at}": cell("MULT18X18D", A0=[300 + at // 3], B0=["0"], P0=[at]) for at in range(12)}
    cells |= {f"register{at}": cell("TRELLIS_FF", DI=[at], Q=[100 + at]) for at in range(12)}
    cells |= {f"sum{at}": cell("CCU2C", A=list(range(100 + at, 112, 3))) for at in range(3)}
    sites = {site.name: site for site in ecp5("25k").dsp_sites[:12]}
    found = planned(tmp_path, cells, list(sites.values()))
    row = sorted(range(12), key=lambda at: sites[found[f"block{at}"]].x)
    assert [len({at % 3 for at in row[start : start + 4]}) for start in (0, 4, 8)] == [1, 1, 1]
    assert len(set(found.values())) == 13 and found["sum0"] is None


def test_too_many_blocks_are_left_for_nextpnr_to_refuse(tmp_path):
    cells = {f"block{at}": cell("MULT18X18D", P0=[at]) for at in range(29)}
    assert set(planned(tmp_path, cells, ecp5("25k").dsp_sites).values()) == {None}


@pytest.mark.full
@pytest.mark.parametrize("size", ECP5_DEVICES)
def test_the_sites_are_those_of_the_device(tmp_path, size):
    device = ecp5(size)
    cells = {f"block{at}": cell("MULT18X18D") for at in range(len(device.dsp_sites))}
    assert len(set(planned(tmp_path, cells, device.dsp_sites).values())) == len(cells)
    options = ["--json", routing.NETLIST, "--no-route", "--placer", "sa", "-l", "nextpnr.log"]
    device.router.run([*device.options, *options], tmp_path)
    assert routing.device_use(tmp_path)["DSP blocks"] == (len(cells), len(cells))
