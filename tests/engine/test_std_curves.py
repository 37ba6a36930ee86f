"""Each entry of std-curves multiplies as the oracle does, which takes its numbers from the file."""

import itertools
import json

import pytest

import curvesmith
import oracle
import published
from curvesmith import InputError


def law_of(entry):
    field, numbers = entry["field"], {name: int(value["raw"], 0) for name, value in entry["params"].items()}
    if field["type"] == "Binary":
        return oracle.BinaryWeierstrass(sum(1 << term["power"] for term in field["poly"]), **numbers)
    if entry["form"] == "Edwards":
        return oracle.Edwards(int(field["p"], 0), numbers["c"], numbers["d"])
    form = entry["form"].removeprefix("Twisted")
    return getattr(oracle, form)(int(field["p"], 0), **numbers)


@pytest.mark.parametrize("k", [0xB7, pytest.param(3**100, marks=pytest.mark.full)], ids=["short", "long"])
def test_products(k):
    refused, checked = [], 0
    for file in published.path("std-curves").glob("*/curves.json"):
        for entry in json.loads(file.read_text())["curves"]:
            try:
                curve = curvesmith.curve(f"{file}#{entry['name']}")
            except InputError:
                refused.append(entry["name"])
                continue
            lifts = (curve.lift_x(x, False) for x in itertools.count(2))
            point = curve.generator if curve.has_generator else next(filter(None, lifts))
            # The oracle is slow, so only the engine gets a scalar of full length.
            product = (k + curve.order * curve.cofactor) * point
            assert (product.x, product.y) == law_of(entry).mul(k, (point.x, point.y)), entry["name"]
            checked += 1
    # Four normal bases, two extension fields and a false order, whose messages test_curves.py checks.
    assert (checked, len(refused)) == (238, 7), refused
