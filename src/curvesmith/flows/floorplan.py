"""Fixes the sites of a core's DSP blocks before nextpnr places the rest.

nextpnr gives each block the free site nearest to where it wants it, and never moves it far again. With most
of the sites in use, blocks that feed one adder then lie far apart, and their wires choke the rows. So the
blocks are assigned together here, as a quadratic assignment problem.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvesmith.flows.devices import Site

_BLOCK = "MULT18X18D"
#: A net with more pins is a clock, a reset or an enable, and says nothing about what belongs together.
_MOST_PINS = 32
_HOPS, _STARTS = 40, 40


def fix_dsp_blocks(netlist: Path, module: str, sites: Sequence[Site]) -> None:
    """Rewrites Yosys's netlist. One with more blocks than `sites` is left for nextpnr to refuse."""
    design = json.loads(netlist.read_text("utf-8"))
    cells = list(design["modules"][module]["cells"].values())
    blocks = [at for at, cell in enumerate(cells) if cell["type"] == _BLOCK]
    if 1 < len(blocks) <= len(sites):
        for at, site in zip(blocks, assigned(affinities(cells, blocks), sites), strict=True):
            cells[at]["attributes"]["BEL"] = site.name
        netlist.write_text(json.dumps(design), "utf-8")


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
    incidence = sparse.csr_array((np.ones(pins.shape[1]), tuple(pins)), (len(kept), len(cells)))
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
    return found


def assigned(affinity: NDArray[np.float64], sites: Sequence[Site]) -> list[Site]:
    """A site for each block, which makes the sum of affinity times distance small."""
    from scipy import optimize, spatial

    places = [(site.x, site.y) for site in sites]
    distances = spatial.distance.cdist(places, places, "cityblock")
    flows = np.pad(affinity, (0, len(sites) - len(affinity)))
    options = {"P0": "randomized", "rng": np.random.default_rng(0), "maxiter": 100, "tol": 0.003}
    tries = (optimize.quadratic_assignment(flows, distances, options=options) for _ in range(_STARTS))
    return [sites[at] for at in min(tries, key=lambda each: each.fun).col_ind[: len(affinity)]]
