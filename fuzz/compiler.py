"""Fuzzes the readers that are written in Python: `python fuzz/compiler.py READERS FOLDER [OPTION...]`."""

import sys
import warnings
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

# Arithmetic is left out: it has few branches, and counting them would take most of the time.
with atheris.instrument_imports(include=["curvesmith", "tomllib"], exclude=["curvesmith.field"]):
    from readers import READERS

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    reader, folder = READERS[sys.argv.pop(1)], Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for index, sample in enumerate(reader.samples):
        (folder / f"seed-{index}").write_text(sample, encoding="utf-8")
    atheris.Setup(sys.argv, reader.check)
    atheris.Fuzz()
