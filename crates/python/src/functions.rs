//! The functions that need no curve.

use std::path::PathBuf;

use curvesmith::{BigInt, Method, Radix};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{IntoPyDict, PyDict};

use crate::convert::{OrRaise, scalar, strategy};

/// Each method's name, and whether it takes constant time.
#[pyfunction]
pub fn methods(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    Method::ALL.iter().map(|method| (method.name(), method.is_constant_time())).into_py_dict(py)
}

/// The digits of k that drive a method, least significant first, with no leading zeros.
///
/// Their radix is 2**width for "window", and 2 for the others. It takes variable time.
#[pyfunction]
#[pyo3(signature = (k, method, width=None))]
pub fn recode(k: BigInt, method: &str, width: Option<BigInt>) -> PyResult<Vec<i64>> {
    Ok(strategy(method, width, None)?.recode_vartime(&scalar(&k)?))
}

/// Reads a decimal or hex integer. Bare digits are decimal, unless `hex` is true.
#[pyfunction]
#[pyo3(signature = (text, hex=false))]
pub fn parse_integer(text: &str, hex: bool) -> PyResult<BigInt> {
    curvesmith::parse_integer(text, if hex { Radix::Hex } else { Radix::Decimal }).or_raise()
}

/// Reads a text file through `decode_text`. Errors name the file.
#[pyfunction]
pub fn read_text(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    py.detach(|| curvesmith::read_text(path)).or_raise()
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and makes every line end in "\n".
#[pyfunction]
pub fn decode_text(data: PyBackedBytes) -> PyResult<String> {
    curvesmith::decode_text(&data).or_raise()
}

/// The Baillie-PSW test: exact below 2**64, and with no known exception above.
#[pyfunction]
pub fn is_prime(py: Python<'_>, n: BigInt) -> bool {
    py.detach(|| n.to_biguint().is_some_and(|n| curvesmith::is_prime(&n)))
}

/// Up to three of `choices` that resemble `word`, the closest first.
#[pyfunction]
pub fn nearest(word: &str, choices: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let choices = choices.try_iter()?.map(|choice| choice?.extract()).collect::<PyResult<Vec<String>>>()?;
    Ok(curvesmith::nearest(word, choices.iter().map(String::as_str)).into_iter().map(str::to_owned).collect())
}
