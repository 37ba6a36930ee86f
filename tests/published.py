"""Published test data, which lives beside the repository in ../shared/data."""

import json
from pathlib import Path
from typing import Any

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

NIST_PRIME_CURVES = ("P-192", "P-224", "P-256", "P-384", "P-521")
NIST_BINARY_CURVES = tuple(f"{kind}-{m}" for kind in "KB" for m in (163, 233, 283, 409, 571))


def path(name: str) -> Path:
    """The data file or folder `name`. Skips the calling test if it is absent."""
    found = DATA / name
    if not found.exists():
        pytest.skip(f"the published data is absent: {found}")
    return found


def rfc(number: int) -> Any:
    """The test vectors of an RFC."""
    return json.loads(path(f"rfc/rfc{number}.json").read_text())


def cavp(name: str, section: str) -> list[dict[str, str]]:
    """The records under `[section]` in the CAVP file `name`, each as key -> text."""
    records: list[dict[str, str]] = []
    inside = False
    for paragraph in path(f"cavp/{name}").read_text().split("\n\n"):
        record = {}
        for line in map(str.strip, paragraph.splitlines()):
            if line.startswith("["):
                inside = line == f"[{section}]"
            elif inside and "=" in line and not line.startswith("#"):
                key, value = line.split("=", 1)
                record[key.strip()] = value.strip()
        if record:
            records.append(record)
    assert records, f"{name} has no section [{section}]"
    return records


def cdh(curve: str) -> list[dict[str, int]]:
    """The CAVP cofactor Diffie-Hellman cases: QIUT = dIUT·G, and ZIUT = x(h·dIUT·QCAVS)."""
    records = cavp("KAS_ECC_CDH_PrimitiveTest.txt", curve)
    return [{key: int(text, 16) for key, text in record.items() if key != "COUNT"} for record in records]
