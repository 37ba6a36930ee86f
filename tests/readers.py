"""What must hold for any bytes that reach a reader: they are read or refused, and nothing else is raised.

The seeded tests and fuzz/compiler.py both start from these samples.
"""

import io
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import curvesmith
from curvesmith import CheckError, InputError, formulas
from curvesmith.batch import mul_lines
from curvesmith.design import Design, load_design
from curvesmith.design.loading import parse_change
from curvesmith.flows.vector_files import parse_vectors
from curvesmith.studies.explore import load_sweep
from curvesmith.table import read_lines

PACKAGE = Path(curvesmith.__file__).parent
TOY = curvesmith.Curve.from_toml('format=1\nname="toy"\np=23\na=1\nb=4\ngenerator=[0,2]\norder=29')


@dataclass(frozen=True)
class Reader:
    check: Callable[[bytes], None]
    samples: list[str]


def check_formula(data):
    with suppress(InputError, CheckError):
        formula = formulas.parse(curvesmith.decode_text(data), "fuzz")
        again = formulas.parse(formula.standalone_text, "again")
        assert (again.products, again.failures) == (formula.products, formula.failures)


def check_table(data):
    with suppress(InputError):
        for point in mul_lines(TOY, read_lines(io.BytesIO(data))):
            assert point.is_infinity or (point.y**2 - point.x**3 - point.x - 4) % 23 == 0
    for operations in (["kp"], ["sign", "verify", "ecdh", "validate"]):
        with suppress(InputError):
            vectors = parse_vectors(curvesmith.decode_text(data), TOY, operations)
            assert vectors and all(vector.operation in operations for vector in vectors)


def check_design(data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.toml")
        path.write_bytes(data)
        with suppress(InputError):
            design = load_design(path)
            assert Design.model_validate(design.model_dump()) == design
        with suppress(InputError):
            sweep = load_sweep(path)
            assert isinstance(sweep.design_at(next(sweep.points())), Design)
    with suppress(InputError):
        load_design("prime-small", dict([parse_change(curvesmith.decode_text(data))]))


def _formula_samples():
    library = PACKAGE / "formulas" / "library"
    for file in sorted([*library.glob("*/*/*.formula"), *library.glob("*/*.ladder")]):
        shape, *system, _ = file.relative_to(library).parts
        yield (
            f"shape {shape}\n" + "".join(f"coordinates {name}\n" for name in system) + file.read_text("utf-8")
        )


READERS = {
    "formulas": Reader(check_formula, list(_formula_samples())),
    "tables": Reader(
        check_table,
        [
            "2\n0x3 0,2\n# four\n-4\t0200\n5 (0, 2)\n",
            'A title\nsep=;\nK;Point;Result X;Note\n="2";"0,2";13;"two\nlines"\n;;\n',
            "k,key,digest,r,s,x,y\n1,2,3,4,5,0,2\n",
            "[toy]\nCOUNT = 0\nQCAVSx = 0\nQCAVSy = 2\ndIUT = 2\nQIUTx = d\nQIUTy = c\nZIUT = d\n",
            "[toy,SHA-1]\nMsg = 00\nd = 2\nQx = d\nQy = c\nk = 2\nR = d\nS = 5\n",
            "[toy,SHA-256]\nMsg = 00\nQx = d\nQy = c\nR = d\nS = 5\nResult = F (1 - changed)\n",
        ],
    ),
    "designs": Reader(
        check_design,
        [
            *(file.read_text("utf-8") for file in sorted(PACKAGE.glob("design/presets/*.toml"))),
            'design = "prime-small"\nmeasure = 2\n[limits]\nluts = 9000\n[vary]\nmultiplier.dsps = [4, 8]\n',
            '[[vary]]\ncurve = ["P-256", "SM2"]\noperations = [["kp"], ["ecdh"]]\n[[vary]]\nmethod = "naf"\n',
            "multiplier.radix = 4",
        ],
    ),
}
