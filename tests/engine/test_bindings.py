"""The engine as a Python module: its types, its objects' protocols and its manual."""

import doctest
import pickle
import pkgutil
import subprocess
import sys
import warnings

import pytest

import curvesmith
from curvesmith import Curve, InputError

P256 = curvesmith.curve("P-256")


def python(*arguments: str) -> str:
    result = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_stub_matches_the_module() -> None:
    assert "Success" in python("-m", "mypy.stubtest", "curvesmith._engine")


def test_the_import_needs_only_the_standard_library() -> None:
    script = "import sys; before = set(sys.modules); import curvesmith; print(*set(sys.modules) - before)"
    packages = {name.partition(".")[0] for name in python("-c", script).split()}
    assert packages - sys.stdlib_module_names == {"curvesmith"}


def test_the_docstrings_example_runs() -> None:
    assert doctest.testmod(curvesmith) == (0, 3)


def test_curves_and_points_pickle_hash_and_compare() -> None:
    with pytest.warns(curvesmith.WeakCurveWarning):
        toy = Curve.weierstrass(19, 2, 3, name="toy")
    values = [P256, P256.generator, -P256.generator, P256.neutral, toy, toy.point(1, 5), toy.neutral]
    with warnings.catch_warnings(action="error"):
        copies = pickle.loads(pickle.dumps(values))
    assert copies == values and repr(copies) == repr(values)
    assert len({*values, *copies}) == len(values)
    assert copies[0].is_named


def test_operands_of_the_wrong_kind() -> None:
    g = P256.generator
    with pytest.raises(TypeError):
        _ = 1.5 * g  # type: ignore[operator]
    with pytest.raises(TypeError):
        _ = g + 1  # type: ignore[operator]
    with pytest.raises(InputError, match="different curves"):
        _ = g + curvesmith.curve("P-384").generator


def test_a_method_that_leaks_must_be_asked_for_by_name() -> None:
    methods = curvesmith.mul_methods()
    assert {name for name, constant_time in methods.items() if constant_time} == {
        "window",
        "regular",
        "ladder",
        "twindow",
    }
    for name in methods.keys() - {"window", "regular", "ladder", "twindow"}:
        with pytest.raises(InputError, match="leaks the scalar; use mul_vartime"):
            P256.generator.mul(5, method=name)


def test_no_public_name_is_hidden_by_importing_a_package() -> None:
    packages = {module.name for module in pkgutil.iter_modules(curvesmith.__path__)}
    assert "methods" in packages
    assert packages.isdisjoint(curvesmith.__all__)
