"""Batch and vector files, as people type them, spreadsheets save them and NIST publishes them."""

import io

import pytest

import curvesmith
import published
from curvesmith.batch import mul_lines
from curvesmith.bundle import build
from curvesmith.design.vectors import expected, is_right
from curvesmith.errors import InputError
from curvesmith.flows import simulate
from curvesmith.flows.vector_files import parse_vectors, read_vectors
from curvesmith.table import read_lines
from rig import TOYS, need, quick_core

TOY = TOYS["prime"]


@pytest.mark.parametrize(
    "text",
    [
        "17,1,11",
        "17 1 11",
        "17 1,11",
        "17\t(1, 11)",
        "17 04:01:0b",
        "0x11 , 1 , 11 ,,",
        '17,"1,11"',
        '"17";"0301"',
        "Y\tX\tScalar\n11\t1\t17",
        "sep=;\nThe key vectors\n\n;k;x;y;\n0;17;1;11;\n;;;;",
        '# k, x, y\nk,point,comment\n="17",\'04010b,"one, on\ntwo lines"',
        "k,x,y,checked by\n17,1,11,the oracle\nk,x,y,checked by",
    ],
)
def test_both_readers_find_one_job(text):
    (vector,) = parse_vectors(text, TOY.curve)
    assert (vector.k, vector.x, vector.y) == (17, 1, 11)
    (product,) = mul_lines(TOY.curve, text.splitlines())
    assert (product.x, product.y) == TOY.mul(17, (1, 11))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k\n1.15792E+77", "line 2, column k: a spreadsheet has rounded"),
        ("1,15792E+77", "line 1, column k: a spreadsheet has rounded"),
        ("5,00", "line 1, column k: not an integer"),
        ("k,x,y\n1,234,0,2", "line 2: the row has more cells"),
        ("k,Gx,Gy\n2,1,11", "line 2: there is no column 'gx'"),
        ("k,k\n1,2", "two columns are called k"),
        ("k,x\n1,0", "line 2: the row has no y"),
        ("k,x,y,point\n1,0,2,0200", "not both"),
        ('k,note\n1,"open\n2,closed', "line 2: a quoted cell does not end"),
        ("k;x;y\n#####;0;2", "line 2, column k"),
    ],
)
def test_both_readers_refuse(text, message):
    with pytest.raises(InputError, match=message):
        parse_vectors(text, TOY.curve)
    with pytest.raises(InputError, match=message):
        list(mul_lines(TOY.curve, text.splitlines()))


def test_a_stream_may_be_closed_before_or_after_its_lines():
    first, second = io.BytesIO(b"1\n2\n"), io.BytesIO(b"1\n2\n")
    early, late = read_lines(first), read_lines(second)
    assert next(early) == next(late) == "1\n"
    first.close()
    early.close()
    late.close()
    assert not second.closed


EVERY = ["kp", "validate", "ecdh", "sign", "verify"]


@pytest.mark.parametrize("name", published.NIST_PRIME_CURVES)
@pytest.mark.parametrize(
    ("file", "operations", "chosen", "least"),
    [
        ("KAS_ECC_CDH_PrimitiveTest.txt", ["kp"], "kp", 50),
        ("KAS_ECC_CDH_PrimitiveTest.txt", EVERY, "ecdh", 50),
        ("PKV.rsp", ["kp"], "kp", 8),
        ("PKV.rsp", EVERY, "validate", 8),
        ("SigGen.txt", ["kp"], "kp", 75),
        ("SigGen.txt", EVERY, "sign", 75),
        ("SigVer.rsp", EVERY, "verify", 75),
    ],
)
def test_each_cavp_file_gives_nists_results(name, file, operations, chosen, least):
    curve = curvesmith.curve(name)
    vectors = read_vectors(published.path(f"cavp/{file}"), curve, operations)
    assert len(vectors) >= least and {vector.operation for vector in vectors} == {chosen}
    assert all(vector.published[0] is not None or vector.accepted is not None for vector in vectors)
    assert all(is_right(curve, vector, expected(curve, vector)) for vector in vectors)


def test_signatures_need_a_core_that_verifies():
    with pytest.raises(InputError, match=r"SigVer.rsp: line \d+: this record is for verify, not kp"):
        read_vectors(published.path("cavp/SigVer.rsp"), curvesmith.curve("P-256"))


def test_a_core_is_held_to_the_files_verdict(tmp_path):
    need("iverilog")
    bundle = build(quick_core(tmp_path, TOY.curve), tmp_path / "core")
    text = "[toy]\n" + "".join(f"Qx = 0\nQy = {y}\nResult = {mark}\n" for y in (2, 3) for mark in "PF")
    runs = simulate(bundle, parse_vectors(text, TOY.curve), simulator="icarus").runs
    assert [run.problem is None for run in runs] == [True, False, False, True]
