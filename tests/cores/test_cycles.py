"""Every preset's cycles, by the model, within 2% either way. A gain must reach this table and the manual."""

import pytest

from curvesmith.design import compile_design, load_design, presets
from curvesmith.design.vectors import Vector

#: The preset, its changes, and each operation's cycles: at `quick` effort, and as the preset stands.
#: The last are the manual's, if it has any. For a variable-time design they are a mean, and the first are
#: those of one scalar.
CYCLES = [
    ("prime-tiny", {}, [720_132], None),
    ("prime-small", {}, [56_157], [55_298]),
    ("prime-fast", {}, [24_941], [24_176]),
    ("prime-fast", {"curve": "brainpoolP256r1"}, [36_533], [35_006]),
    ("prime-fast", {"curve": "P-384"}, [59_687], [58_155]),
    ("prime-fast", {"curve": "Curve25519"}, [22_381], [22_375]),
    ("prime-fastest", {}, [10_008], [9_498]),
    ("prime-fastest", {"curve": "brainpoolP256r1"}, [15_613], [14_848]),
    ("prime-fastest", {"curve": "edwards25519"}, [7_611], [7_256]),
    ("prime-fastest", {"curve": "secp256k1"}, [7_307], [7_100]),
    ("prime-stream", {}, [52_692], None),
    ("prime-stream", {"curve": "Curve25519", "operations": ["x25519"]}, [47_278], None),
    ("prime-logic", {}, [215_971], [214_943]),
    ("prime-logic", {"curve": "brainpoolP256r1"}, [214_526], [213_506]),
    ("prime-logic", {"curve": "secp256k1"}, [215_899], None),
    ("prime-logic", {"curve": "P-384"}, [473_973], None),
    ("p256-soc", {}, [56_209, 56_332, 26_238, 67_563], [55_350, 55_473, 25_893, 67_000]),
    (
        "p256-soc",
        {"protection": True},
        [161_939, 162_148, 78_970, 69_956],
        [161_411, 161_618, 76_999, 70_155],
    ),
    ("tls-soc", {}, [118_101, 63_692, 153_687, 113_450, 145_607], None),
    ("edwards-logic", {}, [150_305], [149_964]),
    ("x25519", {}, [210_111, 208_799], [209_856, 208_538]),
    ("x448", {}, [640_821, 638_525], [640_374, 638_068]),
    ("binary-fastest", {}, [536], [536]),
    ("binary-ladder", {}, [1_466], [1_466]),
    ("binary-ladder", {"curve": "B-163"}, [1_472], [1_470]),
    ("binary-edwards", {}, [3_627], [3_573]),
    ("koblitz-fast", {}, [779], [749]),
    ("al-somani", {}, [1_283], [1_237]),
    ("alkhatib-edwards", {}, [217_735], [222_056]),
    ("alkhatib-binary-edwards", {}, [377_310], [375_249]),
    ("tawalbeh", {}, [427_567], [428_493]),
]
#: The solver takes seconds for each design, so `make test` has it work on these alone.
SOLVED = ["prime-small", "binary-ladder"]


def name(preset, changes):
    return ",".join([preset, *(f"{key}={value}" for key, value in changes.items())])


def means(core):
    return [core.cycles_of(operation).mean for operation in core.program.entries]


def test_every_preset_has_a_row():
    assert sorted(preset for preset, changes, _, _ in CYCLES if not changes) == sorted(presets())


@pytest.mark.parametrize(
    ("preset", "changes", "wanted"), [pytest.param(*row[:3], id=name(*row[:2])) for row in CYCLES]
)
def test_at_quick_effort(preset, changes, wanted):
    core = compile_design(load_design(preset, changes | {"scheduler.effort": "quick"}))
    job = Vector(pow(3, 1000, core.curve.order), core.curve.generator.x, core.curve.generator.y)
    found = means(core) if core.program.constant_time else [core.run(job).cycles]
    assert found == pytest.approx(wanted, rel=0.02)


@pytest.mark.parametrize(
    ("preset", "changes", "wanted"),
    [
        pytest.param(*key, cycles, id=name(*key), marks=[pytest.mark.full] * (name(*key) not in SOLVED))
        for *key, _, cycles in CYCLES
        if cycles
    ],
)
def test_as_the_manual_has_them(preset, changes, wanted):
    assert means(compile_design(load_design(preset, changes))) == pytest.approx(wanted, rel=0.02)
