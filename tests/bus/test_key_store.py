"""The key store from within: its bench, its netlist, its draws; and its slots with the 25519 curves."""

import ctypes
import hashlib
import json
import subprocess
from collections import Counter, defaultdict

import pytest

import curvesmith
import published
from bus.benches import run_bench
from bus.designs import bus_bundle
from bus.firmware import STRICT_C, Firmware, Result, shell
from bus.test_schemes import call
from curvesmith.flows.tools import YOSYS
from rig import TOYS, lint

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("key_store")]

FIRST, SECOND = map(ctypes.c_uint, range(2))


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    keys = {"operations": ["ecdh", "sign"], "key_slots__count": 2, "key_slots__sideload": True}
    folder = tmp_path_factory.mktemp("vault")
    return bus_bundle(folder, "vault", preset="prime-small", bus="wishbone", protection=True, **keys)


def test_the_bench_passes(vault, tmp_path):
    lint(vault.folder, "+1364-2005ext+v", "-f", "files.f", "vendor/vault_wrapper.v")
    passed, failed = run_bench("bus.key_bench", [vault], tmp_path)
    assert (len(passed), failed) == (4, [])


def test_a_key_reaches_no_port_and_no_stored_bit_but_through_the_processor(vault):
    """In the netlist, so it holds in every cycle: using a key can toggle nothing outside the processor."""
    script = f"read_slang -j 1 {' '.join(vault.rtl)} -D SYNTHESIS --top vault_wishbone"
    script += " --blackboxed-module vault_processor; proc; techmap; opt; write_json netlist.json"
    subprocess.run([*YOSYS.command(), "-q", "-p", script], cwd=vault.folder, check=True)
    top = json.loads((vault.folder / "netlist.json").read_text())["modules"]["vault_wishbone"]
    readers = defaultdict(list)
    for cell in top["cells"].values():
        for port, bits in cell["connections"].items():
            for bit in bits if cell["port_directions"][port] == "input" else ():
                readers[bit].append((cell, port))

    def net(suffix):
        nets = [
            each
            for name, each in top["netnames"].items()
            if name.startswith("u_keys.") and name.endswith(suffix)
        ]
        return {bit for each in nets for bit in each["bits"]}

    def ends(sources):
        """The stored bits, and the ports of the processor and of the top, that are a function of them."""
        seen, waiting, stored, ports = set(), list(sources), set(), set()
        while waiting:
            if (bit := waiting.pop()) not in seen:
                seen.add(bit)
                for cell, port in readers[bit]:
                    if "processor" in cell["type"]:
                        ports.add(port)
                    elif "DFF" in cell["type"]:
                        stored.update(cell["connections"]["Q"])
                    else:
                        waiting += cell["connections"]["Y"]
        return stored, ports | {name for name, port in top["ports"].items() if seen & set(port["bits"])}

    # A parity's check is zero whatever the key. The draw's phase tells only whether a number was rejected.
    keys, checks = net(".keys"), net(".damaged_q")
    stored, ports = ends(keys)
    assert (len(keys), len(stored), stored <= checks, ports) == (82, 4, True, {"k_i", "slots_i"})
    stored, ports = ends(net("u_keys.nonce"))
    phase = net("u_draw.u_state.state_o") | net("u_draw.u_state.g_checked.inverse_q")
    assert (stored - checks - phase, ports) == (keys | net(".u_word.g_word[0].g_parity.parity_q"), {"k_i"})


def test_generated_keys_are_uniform_from_1_to_n_less_1(tmp_path):
    toy = TOYS["prime"]
    keys = {"operations": ["sign"], "key_slots__count": 1, "protocols__recovery_id": True}
    core, g = Firmware(bus_bundle(tmp_path, "toy", toy.curve, **keys)).open(), toy.curve.generator
    logarithms = {toy.mul(k, (g.x, g.y)): k for k in range(1, toy.order)}
    counts = Counter()
    for _ in range(200 * len(logarithms)):
        assert (
            core.call("key_erase", FIRST)
            == core.call("key_generate", FIRST, ctypes.c_uint(0))
            == (Result.OK,)
        )
        counts[logarithms[core.call("key_public", FIRST, outputs=2)[1:]]] += 1
        assert core.call("key_sign", FIRST, 1, outputs=2)[0] in (Result.OK, Result.BAD_SIGNATURE)
    # Reducing in place of rejecting would give some keys twice their share. The deviation is about 14.
    assert len(counts) == len(logarithms) and 140 < min(counts.values()) <= max(counts.values()) < 260
    # Pearson's χ² with 27 degrees of freedom passes 55.5 once in a thousand samples.
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 55.5

    digest = hashlib.sha256(b"slots").digest()
    _, r, s, number = next(
        found
        for _ in range(9)
        if (found := call(core, "key_sign_recoverable", FIRST, [digest], sizes=[1, 1, 1]))[0] == Result.OK
    )
    _, x, y = call(core, "key_public", FIRST, sizes=[1, 1])
    recovered = curvesmith.PublicKey.recover_digest(toy.curve, r + s, number[0], digest, format="raw")
    assert recovered.to_bytes() == b"\4" + x + y


def freestanding(bundle):
    name = bundle.manifest.name
    for level in ("-O0", "-O2", "-Os"):
        shell(
            [*STRICT_C, "-ffreestanding", "-fno-stack-protector", level, "-c", f"driver/{name}_driver.c"],
            bundle.folder,
        )
        assert shell(["nm", "-u", f"{name}_driver.o"], bundle.folder) == "", level
    return bundle


def test_ed25519_with_the_keys_of_rfc_8032(tmp_path):
    keys = {"operations": ["eddsa_sign"], "key_slots__count": 2}
    core = Firmware(freestanding(bus_bundle(tmp_path, "ed", "edwards25519", "p256-soc", **keys))).open()
    case = next(each for each in published.rfc(8032) if each["algorithm"] == "Ed25519")
    number = int.from_bytes(hashlib.sha512(bytes.fromhex(case["secret"])).digest()[:32], "little")
    scalar = (number % 2**254 & ~7 | 2**254).to_bytes(32, "little")
    assert call(core, "key_eddsa_load", FIRST, scalar) == (Result.OK,)
    assert call(core, "key_generate", SECOND, ctypes.c_uint(0)) == (Result.OK,)
    assert call(core, "key_eddsa_public_key", FIRST, sizes=[32]) == (Result.OK, bytes.fromhex(case["public"]))
    for slot in (FIRST, SECOND):
        _, key = call(core, "key_eddsa_public_key", slot, sizes=[32])
        _, r = call(core, "key_eddsa_commit", sizes=[32])
        challenge = hashlib.sha512(r + key + b"slots").digest()
        _, s = call(core, "key_eddsa_sign", slot, challenge, sizes=[32])
        assert call(core, "key_eddsa_sign", slot, bytes(64), sizes=[32]) == (Result.BAD_KEY, bytes(32))
        files = {
            "key": bytes.fromhex("302a300506032b6570032100") + key,
            "signature": r + s,
            "message": b"slots",
        }
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        line = "openssl pkeyutl -verify -pubin -keyform DER -inkey key -rawin -in message -sigfile signature"
        assert "Verified Successfully" in shell(line, tmp_path)


def test_x25519_with_the_keys_of_rfc_7748(tmp_path):
    bundle = bus_bundle(tmp_path, "x", "Curve25519", "x25519", key_slots__count=2)
    core = Firmware(freestanding(bundle)).open()
    alice, alices, bobs, shared = map(
        bytes.fromhex,
        (
            "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
            "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
            "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
            "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
        ),
    )
    base = (9).to_bytes(32, "little")
    assert call(core, "key_xdh_load", FIRST, alice) == (Result.OK,)
    assert call(core, "key_xdh", FIRST, base, sizes=[32]) == (Result.OK, alices)
    assert call(core, "key_xdh", FIRST, bobs, sizes=[32]) == (Result.OK, shared)
    assert call(core, "xdh", alice, bobs, sizes=[32]) == (Result.OK, shared)
    assert call(core, "key_generate", SECOND, ctypes.c_uint(1)) == (Result.OK,)
    _, own = call(core, "key_xdh", SECOND, base, sizes=[32])
    assert any(own) and call(core, "key_xdh", SECOND, alices, sizes=[32]) == call(
        core, "xdh", alice, own, sizes=[32]
    )
