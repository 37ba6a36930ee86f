"""Runs register_bench.py through each adapter, with the masters of cocotbext-axi, -wishbone and -apb."""

import pytest

from bus.benches import run_bench
from bus.designs import EVERY_OPERATION, bus_bundle
from curvesmith.bundle.tops import BUSES


@pytest.mark.parametrize(
    ("bus", "chosen", "count"),
    [
        pytest.param("axi4-lite", "overlap|mapped|while_busy|done_waits|=plain", 6, id="axi"),
        pytest.param("wishbone", "overlap|while_busy|abandoned", 3, id="wishbone"),
        pytest.param("apb", "overlap|while_busy", 2, id="apb"),
        *(
            pytest.param(bus, "^(?!.*abandoned)", 12, id=f"all-{bus}", marks=pytest.mark.full)
            for bus in BUSES
        ),
    ],
)
def test_the_bench_passes(tmp_path, bus, chosen, count):
    bundles = [bus_bundle(tmp_path, "plain", bus=bus, operations=["kp", "sign"], multiplier__digit=16)]
    if count > 6:
        keys = {"operations": EVERY_OPERATION, "protection": True}
        bundles.append(bus_bundle(tmp_path, "guarded", preset="prime-small", bus=bus, **keys))
    passed, failed = run_bench("bus.register_bench", bundles, tmp_path, chosen)
    assert (len(passed), failed) == (count, [])


@pytest.mark.full
@pytest.mark.parametrize(
    ("bus", "chosen"), [("wishbone", "abandoned|mapped"), ("apb", "while_busy|done_waits")]
)
def test_a_word_serial_core_has_the_same_registers(tmp_path, bus, chosen):
    bundle = bus_bundle(tmp_path, "plain", preset="prime-tiny", bus=bus, operations=["kp", "sign"])
    passed, failed = run_bench("bus.register_bench", [bundle], tmp_path, chosen)
    assert (len(passed), failed) == (2, [])
