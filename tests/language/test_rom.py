"""Tables of constants in read-only memory."""

import pytest

from curvesmith.bundle import build
from curvesmith.errors import InputError
from curvesmith.flows import synthesise
from curvesmith.program.interpreter import interpret
from language.own import job, own_core, results
from rig import TOYS, check_rtl, lint

SOURCE = """
def own(k: Secret[Integer], x: Fp) -> tuple[Fp, Fp, Flag, Integer, Fp]:
    points = Rom(Point.constant(i * curve().generator) for i in range(8))
    numbers = Rom([Integer(31 - i) for i in range(4)])
    factors, total = Rom([Fp(i + 2) for i in range(5)]), Variable(x)
    for i in loop(5):
        total.value = total.value * factors[i] + factors[0]
    point = points[k.window(0, 3)]
    return point.x, point.y, point.infinite, numbers[k.window(3, 2)], total.value
"""


@pytest.mark.parametrize(
    ("name", "preset", "changes"),
    [("prime", None, {}), ("prime", "prime-small", {"registers__buffered": True}), ("koblitz-0", None, {})],
)
def test_every_entry(tmp_path, name, preset, changes):
    toy = TOYS[name]
    core, g = own_core(tmp_path, SOURCE, toy.curve, preset, **changes), toy.curve.generator
    total = 3
    for factor in range(2, 7):
        total = toy.law.times(total, factor) ^ 2 if toy.curve.polynomial else (total * factor + 2) % 23
    for k in range(32):
        point = toy.mul(k % 8, (g.x, g.y))
        wanted = (*(point or (0, 0)), point is None, 31 - k // 8, total)
        assert interpret(core.program, k, 3, 0, 16).results(5) == results(core, 5, k=k, x=3) == wanted
    bundle = build(core, tmp_path / "core")
    check_rtl(core, bundle, [job(k=k, x=3) for k in (0, 7, 18, 31)], "icarus")
    lint(bundle.folder, "-f", "files.f")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Rom([x])", "only constants"),
        ("Rom([])", "at least one entry"),
        ("Rom([Fp(1), Fn(1)])", "an element modulo n"),
        ("Rom([Fp(1), Fp(2)])[k.window(0, 2)]", "the Rom's from 0 to 1"),
        ("Rom([Fp(1)])[0] = x", "cannot be written"),
    ],
)
def test_mistakes(tmp_path, line, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        own_core(tmp_path, f"def own(k: Integer, x: Fp) -> None:\n    {line}")


@pytest.mark.full
def test_a_large_table_takes_block_ram(tmp_path):
    """The entries fill their words, since Yosys drops every column of bits that is constant."""
    entries = "[Fp(pow(3, 200 + i, 2**191 - 1)) for i in range(64)]"
    source = f"def own(k: Integer) -> Fp:\n    return Rom({entries})[k.window(0, 6)]"
    core = own_core(tmp_path, source, "P-192", multiplier__count=1, microcode__memory="auto")
    assert synthesise(build(core, tmp_path / "core"), "ecp5").brams >= 6
