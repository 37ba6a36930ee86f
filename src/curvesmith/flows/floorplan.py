"""Floorplans for the cores whose wires choke an ECP5 when nextpnr places them by itself.

It gives each DSP block the free site nearest to where it wants it, and never moves it far again. With most of
the sites in use, blocks that feed one adder then lie far apart. So they are assigned together here, as a
quadratic assignment problem.

It also packs logic as tightly on an empty device as on a full one, and has no option for that. So for a large
core, every fourth or every second row is filled with LUTs that have no wires.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvesmith.flows.devices import Fabric, Site

#: Rises when some core gets another floorplan, so that its cached route is not used.
REVISION = 4

_BLOCK = "MULT18X18D"
#: A net with more pins is a clock, a reset or an enable, and says nothing about what belongs together.
_MOST_PINS = 32
_HOPS, _STARTS = 40, 40
#: With nextpnr's timing weight of 10, a few paths cross the device and back.
_HEAP = "--placer", "heap", "--placer-heap-timingweight", "40"
#: The wires of a larger core are about a fifth shorter with the electrostatic placer.
_STATIC, _LARGEST_FOR_HEAP = ("--placer", "static"), 20_000
#: One row in so many is left empty, for a core of at least so many LUTs and at most this share of the device.
_SPACINGS = (2, _LARGEST_FOR_HEAP + 1, 1 / 3), (4, 9_000, 1 / 2)
#: With a greater share of the DSP blocks, their sites spread the logic, and no row is left empty.
_SPREAD = 0.75


def plan(netlist: Path, core: str, luts: int, fabric: Fabric) -> Sequence[str]:
    """Rewrites Yosys's netlist, in which the module `core` has so many LUTs. Gives nextpnr's options."""
    design = json.loads(netlist.read_text("utf-8"))
    cells, sites = list(design["modules"][core]["cells"].values()), fabric.dsp_sites
    blocks = [at for at, cell in enumerate(cells) if cell["type"] == _BLOCK]
    is_assigned = len(sites) // 2 < len(blocks) <= len(sites)
    spacings = [each for each, least, share in _SPACINGS if least <= luts <= share * fabric.luts]
    is_spaced = bool(spacings) and len(blocks) <= _SPREAD * len(sites)
    if is_assigned:
        for at, site in zip(blocks, assigned(affinities(cells, blocks), sites), strict=True):
            cells[at]["attributes"]["BEL"] = site.name
    if is_spaced:
        (top,) = (each for each in design["modules"].values() if "top" in each["attributes"])
        top["cells"] |= _fillers(fabric, spacings[0])
    if is_assigned or is_spaced:
        netlist.write_text(json.dumps(design), "utf-8")
    return _STATIC if is_assigned or luts > _LARGEST_FOR_HEAP else _HEAP


def _fillers(fabric: Fabric, spacing: int) -> dict[str, Any]:
    rows = (y for y in fabric.logic_rows if y % spacing == 0)
    return {
        f"gap{x}_{y}{part}{half}": {
            "type": "LUT4",
            "parameters": {"INIT": "0" * 16},
            "attributes": {"BEL": f"X{x}/Y{y}/SLICE{part}.K{half}"},
            "port_directions": {},
            "connections": {},
        }
        for y, x, part, half in product(rows, fabric.logic_columns, "ABCD", "01")
    }


def affinities(cells: Sequence[Mapping[str, Any]], blocks: Sequence[int]) -> NDArray[np.float64]:
    """For each two blocks, how closely their products are joined, by short random walks through the logic.

    Operands are left out: each goes to blocks in many sums, and so crosses the array however they lie.
    """
    from scipy import sparse

    nets = defaultdict(set)
    for at, cell in enumerate(cells):
        for port, bits in cell["connections"].items():
            if cell["type"] != _BLOCK or cell["port_directions"][port] == "output":
                for bit in (bit for bit in bits if isinstance(bit, int)):
                    nets[bit].add(at)
    kept = [each for each in nets.values() if 1 < len(each) <= _MOST_PINS]
    pins = np.array([(number, at) for number, each in enumerate(kept) for at in each], int).reshape(-1, 2).T
    incidence: Any = sparse.csr_array((np.ones(pins.shape[1]), (pins[0], pins[1])), (len(kept), len(cells)))
    # A net of k pins is about √k times as long as one of two, and has k(k − 1)/2 pairs.
    sizes = incidence.sum(axis=1)
    wires = incidence.T @ sparse.diags_array(1 / (sizes - 1) / np.sqrt(sizes)) @ incidence
    wires = sparse.csr_array(wires - sparse.diags_array(wires.diagonal()), dtype=np.float32)
    step = sparse.diags_array(1 / np.maximum(wires.sum(axis=1), 1e-9)) @ wires
    reached = np.zeros((len(cells), len(blocks)), np.float32)
    for _ in range(_HOPS):
        reached = step @ reached
        reached[blocks] = np.eye(len(blocks))
    found = np.array(wires[blocks] @ reached, np.float64)
    np.fill_diagonal(found, 0)
    # Few walks get through a deep tree of adders, but the wires to its last one are as many and as long.
    return np.cbrt(np.maximum(found + found.T, 0))


def assigned(affinity: NDArray[np.float64], sites: Sequence[Site]) -> list[Site]:
    """A site for each block, which makes the sum of affinity times distance small."""
    from scipy import optimize, spatial

    places = [(site.x, site.y) for site in sites]
    distances = spatial.distance.cdist(places, places, "cityblock")
    flows = np.pad(affinity, (0, len(sites) - len(affinity)))
    options: Any = {"P0": "randomized", "rng": np.random.default_rng(0), "maxiter": 100, "tol": 0.003}
    tries = (optimize.quadratic_assignment(flows, distances, options=options) for _ in range(_STARTS))
    return [sites[at] for at in min(tries, key=lambda each: each.fun).col_ind[: len(affinity)]]
