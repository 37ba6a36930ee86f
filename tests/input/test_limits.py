"""Each limit of the manual is refused by name, within a gibibyte."""

import resource

import pytest

from rig import command

HEAD = "shape weierstrass\ncoordinates jacobian\noperation doubling\n"
FIFTY = list(range(1, 51))
MIB = 1 << 20

#: The command, the contents of the file `f`, and the words of the refusal.
LIMITS = {
    "prime": ("curves f", lambda: f"format = 1\np = {2**1279 - 1}\na = 1\nb = 1", "1024"),
    "huge prime": ("curves f", lambda: f"format = 1\np = '{2**65535 - 1:#x}'\na = 1\nb = 1", "1024"),
    "polynomial": ("curves f", lambda: "format = 1\npolynomial = [99999999999, 1, 0]\na = 1\nb = 1", "1024"),
    "scalar": ("mul --curve P-256 --scalar @f", lambda: hex(1 << 65536), "65536 bits"),
    "long scalar": ("recode @f --method naf", lambda: "9" * 60 * MIB, "65536 bits"),
    "units": ("build --multipliers 65 -o out", str, "64, not 65; that is Curvesmith's limit"),
    "operations": ("formulas check f", lambda: HEAD + "X3 = X1 + X1\n" * 10_001, "10,000 operations"),
    "exponent": ("formulas check f", lambda: HEAD + f"X3 = X1^{10**300}", "10,000 operations"),
    "nesting": ("formulas check f", lambda: HEAD + "X3 = " + "(" * 100_000, "limit of 50"),
    "formula file": ("formulas check f", lambda: "a=b\n" * 15 * MIB, "20,000 lines"),
    "designs": (
        "explore f -o out",
        lambda: f"[vary]\nwidth = {FIFTY}\nadder.word = {FIFTY}\nadder.count = {FIFTY}",
        "limit is 100,000",
    ),
    "design file": ("schedule f", lambda: "a = [" + "[]," * 20 * MIB + "]", "262,144 characters"),
    "dotted key": ("schedule f", lambda: "a." * 100_000 + "a = 1", "16 parts"),
    "curve file": ("curves f", lambda: '{"a": [' + "0," * 30 * MIB + "0]}", "1 MiB"),
    "key file": ("sign --key f f", lambda: "-----BEGIN PRIVATE KEY-----\n" + "A\n" * 30 * MIB, "1 MiB"),
    "point file": ("mul --curve P-256 --scalar 1 --point @f", lambda: "1," * 30 * MIB, "1 MiB"),
    "public key file": ("verify --key f --signature f f", lambda: "1\n" * 30 * MIB, "1 MiB"),
    "batch line": ("mul --curve P-256 --batch /dev/zero", str, "32768 characters"),
    "file": ("curves /dev/zero", str, "64 MiB"),
}


def within_a_gibibyte():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize("limit", LIMITS)
def test_a_limit_is_named(tmp_path, limit):
    arguments, text, message = LIMITS[limit]
    (tmp_path / "f").write_text(text())
    done = command(*arguments.split(), cwd=tmp_path, preexec_fn=within_a_gibibyte)
    (tmp_path / "f").unlink()
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", []), done.stderr[-2000:]
    assert message in done.stderr and len(done.stderr) < 500
