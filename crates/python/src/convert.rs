//! Arguments on their way into the engine, and errors on their way out.

use curvesmith::{BigInt, Scalar, Strategy};
use pyo3::prelude::*;

pyo3::import_exception!(curvesmith.errors, InputError);
pyo3::import_exception!(curvesmith.errors, SignatureError);
pyo3::import_exception!(curvesmith.errors, WeakCurveWarning);

/// Turns the engine's error into `InputError` or `SignatureError`.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for curvesmith::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| {
            let raise = if error.is_bad_signature() { SignatureError::new_err } else { InputError::new_err };
            raise(error.to_string())
        })
    }
}

pub fn scalar(k: &BigInt) -> PyResult<Scalar> {
    Scalar::try_from(k).or_raise()
}

/// A negative or huge count gets the same message as any other that is out of range.
pub fn count(value: BigInt) -> usize {
    value.try_into().unwrap_or(usize::MAX)
}

pub fn strategy(method: &str, width: Option<BigInt>, coordinates: Option<&str>) -> PyResult<Strategy> {
    let mut strategy = Strategy::new(method.parse().or_raise()?);
    if let Some(width) = width {
        strategy = strategy.with_width(count(width)).or_raise()?;
    }
    if let Some(coordinates) = coordinates {
        strategy = strategy.with_coordinates(coordinates.parse().or_raise()?);
    }
    Ok(strategy)
}
