//! The class `Curve`, and the functions that find one.

use std::ffi::CString;
use std::path::PathBuf;

use curvesmith::{BigInt, BigUint, Parameters, Scalar};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyTuple};

use crate::convert::{InputError, OrRaise, WeakCurveWarning};
use crate::point::Point;

/// A batch looks for Ctrl-C after this many products.
const BATCH_PIECE: usize = 1024;

/// The curve with this name, or in this TOML, std-curves JSON, PEM or DER file.
#[pyfunction]
pub fn curve(name_or_path: &Bound<'_, PyAny>) -> PyResult<Curve> {
    let found = match name_or_path.extract::<&str>() {
        Ok(text) => curvesmith::Curve::load(text),
        Err(_) => curvesmith::Curve::from_file(name_or_path.extract::<PathBuf>()?),
    };
    Curve::warn_if_weak(name_or_path.py(), found.or_raise()?)
}

/// Every catalogue curve. Listing them gives no warnings.
#[pyfunction]
pub fn curves() -> Vec<Curve> {
    curvesmith::Curve::catalogue().iter().cloned().map(Curve).collect()
}

/// Unpickles a curve, without repeating its warning.
#[pyfunction(name = "_restore_curve")]
pub fn restore_curve(text: &str) -> PyResult<Curve> {
    curvesmith::Curve::from_toml(text).map(Curve).or_raise()
}

/// A validated elliptic curve. Curves are equal if their numbers are; names do not count.
#[pyclass(module = "curvesmith", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Curve(pub curvesmith::Curve);

impl Curve {
    fn warn_if_weak(py: Python<'_>, curve: curvesmith::Curve) -> PyResult<Self> {
        let reasons = curve.warnings();
        if !reasons.is_empty() {
            let message = format!("the curve {} is fit for study only: {}", curve.name(), reasons.join("; "));
            PyErr::warn(py, &py.get_type::<WeakCurveWarning>(), &CString::new(message)?, 1)?;
        }
        Ok(Self(curve))
    }
}

#[pymethods]
impl Curve {
    /// The curve y² = x³ + ax + b over GF(p). The generator is a pair (x, y).
    #[staticmethod]
    #[pyo3(signature = (p, a, b, *, generator=None, order=None, cofactor=None, name=None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn weierstrass(
        py: Python<'_>,
        p: BigInt,
        a: BigInt,
        b: BigInt,
        generator: Option<Vec<BigInt>>,
        order: Option<BigInt>,
        cofactor: Option<BigInt>,
        name: Option<String>,
    ) -> PyResult<Self> {
        let generator = generator.map(|pair| <[BigInt; 2]>::try_from(pair).map(Into::into)).transpose();
        let generator = generator.map_err(|_| InputError::new_err("generator: give a pair (x, y)"))?;
        let parameters = Parameters { name, p, a, b, generator, order, cofactor };
        Self::warn_if_weak(py, curvesmith::Curve::weierstrass(&parameters).or_raise()?)
    }

    /// The curve in the text of a curve file.
    #[staticmethod]
    fn from_toml(py: Python<'_>, text: &str) -> PyResult<Self> {
        Self::warn_if_weak(py, restore_curve(text)?.0)
    }

    /// The text of the curve file that gives this curve back.
    fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    /// The usual name, or "custom-<bits>" if none was given.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The other names of a catalogue curve.
    #[getter]
    fn aliases(&self) -> Vec<String> {
        self.0.aliases().to_vec()
    }

    /// Whether this is a catalogue curve.
    #[getter]
    fn is_named(&self) -> bool {
        self.0.is_named()
    }

    /// The shape of the equation: "weierstrass".
    #[getter]
    fn form(&self) -> &str {
        self.0.form()
    }

    /// The field's prime.
    #[getter]
    fn p(&self) -> &BigUint {
        self.0.p()
    }

    /// The coefficient a, reduced.
    #[getter]
    fn a(&self) -> &BigUint {
        self.0.a()
    }

    /// The coefficient b, reduced.
    #[getter]
    fn b(&self) -> &BigUint {
        self.0.b()
    }

    /// The equation's coefficients by name, reduced.
    #[getter]
    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        [("a", self.0.a()), ("b", self.0.b())].into_py_dict(py)
    }

    /// The length of p.
    #[getter]
    fn field_bits(&self) -> usize {
        self.0.field_bits()
    }

    /// The larger of the field's and the order's lengths.
    #[getter]
    fn scalar_bits(&self) -> usize {
        self.0.scalar_bits()
    }

    /// The order of the generator's subgroup, or None if it was not given.
    #[getter]
    fn order(&self) -> Option<&BigUint> {
        self.0.order()
    }

    /// The number of points divided by the order, or None if it is not known.
    #[getter]
    fn cofactor(&self) -> Option<&BigUint> {
        self.0.cofactor()
    }

    /// Whether the order is known and prime.
    #[getter]
    fn order_is_prime(&self) -> bool {
        self.0.order_is_prime()
    }

    /// Whether the curve has a base point.
    #[getter]
    fn has_generator(&self) -> bool {
        self.0.generator().is_ok()
    }

    /// The base point. Raises InputError if there is none.
    #[getter]
    fn generator(&self) -> PyResult<Point> {
        self.0.generator().map(Point).or_raise()
    }

    /// The group's zero.
    #[getter]
    fn neutral(&self) -> Point {
        Point(self.0.neutral())
    }

    /// Why the curve is fit for study only. An empty list is no proof of strength.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    /// The point (x, y). Raises InputError if it is out of range or off the curve.
    fn point(&self, x: BigInt, y: BigInt) -> PyResult<Point> {
        self.0.point(&x, &y).map(Point).or_raise()
    }

    /// Whether (x, y) is in range and on the curve.
    fn contains(&self, x: BigInt, y: BigInt) -> bool {
        self.0.point(&x, &y).is_ok()
    }

    /// The point with this x and an even or odd y, or None. Raises InputError if x is out of range.
    #[pyo3(signature = (x, odd=false))]
    fn lift_x(&self, x: BigInt, odd: bool) -> PyResult<Option<Point>> {
        Ok(self.0.lift_x(&x, odd).or_raise()?.map(Point))
    }

    /// Reads "x,y", a SEC 1 point in hex or in bytes, or a PEM or DER public key.
    fn parse_point(&self, data: &Bound<'_, PyAny>) -> PyResult<Point> {
        let point = if let Ok(text) = data.cast::<PyString>() {
            self.0.parse_point(&text.to_string_lossy())
        } else if let Ok(bytes) = data.extract::<PyBackedBytes>() {
            self.0.decode_point(&bytes)
        } else {
            return Err(PyTypeError::new_err("a point is read from str or bytes"));
        };
        point.map(Point).or_raise()
    }

    /// `[k * P for k, P in zip(scalars, points)]`, each in constant time, on all cores.
    fn mul_batch(&self, scalars: &Bound<'_, PyAny>, points: &Bound<'_, PyAny>) -> PyResult<Vec<Point>> {
        let py = scalars.py();
        let scalars = (scalars.try_iter()?.enumerate())
            .map(|(index, k)| {
                let scalar = Scalar::try_from(&k?.extract::<BigInt>()?);
                scalar.map_err(|error| error.at(format!("scalars[{index}]"))).or_raise()
            })
            .collect::<PyResult<Vec<_>>>()?;
        let points = (points.try_iter()?)
            .map(|point| Ok(point?.cast::<Point>()?.get().0.clone()))
            .collect::<PyResult<Vec<_>>>()?;
        self.0.check_batch(&scalars, &points).or_raise()?;

        let mut products = Vec::with_capacity(points.len());
        for (scalars, points) in scalars.chunks(BATCH_PIECE).zip(points.chunks(BATCH_PIECE)) {
            py.check_signals()?;
            products
                .extend(py.detach(|| self.0.mul_batch(scalars, points)).or_raise()?.into_iter().map(Point));
        }
        Ok(products)
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        Ok((py.import("curvesmith._engine")?.getattr("_restore_curve")?, PyTuple::new(py, [self.to_toml()])?))
    }
}
