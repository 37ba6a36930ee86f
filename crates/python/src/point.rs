//! The class `Point`.

use curvesmith::{BigInt, BigUint};
use pyo3::prelude::*;

use crate::convert::{OrRaise, count, scalar, strategy};
use crate::curve::Curve;
use crate::fixed_base::FixedBase;

/// A point that is known to be on its curve. `k * P` takes constant time.
#[pyclass(module = "curvesmith", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Point(pub curvesmith::Point);

#[pymethods]
impl Point {
    /// The affine x, or None at infinity.
    #[getter]
    fn x(&self) -> Option<BigUint> {
        self.0.coordinates().map(|(x, _)| x)
    }

    /// The affine y, or None at infinity.
    #[getter]
    fn y(&self) -> Option<BigUint> {
        self.0.coordinates().map(|(_, y)| y)
    }

    /// Whether the point has no affine coordinates.
    #[getter]
    fn is_infinity(&self) -> bool {
        self.0.is_infinity()
    }

    /// Whether the point is the group's zero.
    #[getter]
    fn is_neutral(&self) -> bool {
        self.0.is_neutral()
    }

    /// The curve that the point is on.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(self.0.curve().clone())
    }

    /// kP in constant time, by the method "window", "regular", "ladder" or "twindow".
    ///
    /// The default is the curve's `default_method`, or "window" if a width is given.
    #[pyo3(signature = (k, method=None, width=None, coordinates=None))]
    fn mul(
        &self,
        py: Python<'_>,
        k: BigInt,
        method: Option<&str>,
        width: Option<BigInt>,
        coordinates: Option<&str>,
    ) -> PyResult<Self> {
        let method =
            method.unwrap_or(if width.is_some() { "window" } else { self.0.curve().default_method().name() });
        let (k, strategy) = (scalar(&k)?, strategy(method, width, coordinates)?);
        py.detach(|| self.0.mul_with(&k, strategy)).map(Self).or_raise()
    }

    /// kP by any of `curve.methods`. The time may show k, so use it for public scalars only.
    ///
    /// The default is "wnaf", or "wtnaf" on a Koblitz curve. On two threads it is "naf", the only method that
    /// can use them.
    #[pyo3(
        signature = (k, method=None, width=None, coordinates=None, *, threads=BigInt::from(1)),
        text_signature = "($self, k, method=None, width=None, coordinates=None, *, threads=1)"
    )]
    fn mul_vartime(
        &self,
        py: Python<'_>,
        k: BigInt,
        method: Option<&str>,
        width: Option<BigInt>,
        coordinates: Option<&str>,
        threads: BigInt,
    ) -> PyResult<Self> {
        let (k, threads) = (scalar(&k)?, count(threads));
        let on_one_thread = if self.0.curve().is_koblitz() { "wtnaf" } else { "wnaf" };
        let method = method.unwrap_or(if threads == 2 { "naf" } else { on_one_thread });
        let strategy = strategy(method, width, coordinates)?.with_threads(threads).or_raise()?;
        py.detach(|| self.0.mul_vartime(&k, strategy)).map(Self).or_raise()
    }

    /// The point with tables of its multiples, which make its products several times as fast.
    fn precompute(&self, py: Python<'_>) -> FixedBase {
        FixedBase(py.detach(|| self.0.precompute()))
    }

    /// uP + vQ: interleaved if P is the generator, and else on the joint sparse form. The time may show u and v, so
    /// use it for public scalars only.
    fn mul_add_vartime(&self, py: Python<'_>, u: BigInt, q: &Self, v: BigInt) -> PyResult<Self> {
        let (u, v) = (scalar(&u)?, scalar(&v)?);
        let sum = || match self.0.is_generator() {
            true => self.0.curve().mul_add_vartime(&u, &v, &q.0),
            false => self.0.mul_add_vartime(&u, &q.0, &v),
        };
        py.detach(sum).map(Self).or_raise()
    }

    /// Whether `curve.order * P` is neutral. Raises InputError if the order is not known.
    fn in_subgroup(&self) -> PyResult<bool> {
        self.0.in_subgroup().or_raise()
    }

    /// The encoding of RFC 8032 on an Edwards curve, where it is always compressed, and of SEC 1 elsewhere.
    #[pyo3(signature = (compressed=false))]
    fn to_bytes(&self, compressed: bool) -> Vec<u8> {
        self.0.to_bytes(compressed)
    }

    /// A record for `Curve.mul_batch`: uncompressed SEC 1 on any curve, with infinity padded by zeros.
    fn to_packed(&self) -> Vec<u8> {
        self.0.to_packed()
    }

    fn __mul__(&self, py: Python<'_>, k: BigInt) -> PyResult<Self> {
        let k = scalar(&k)?;
        let product =
            || if self.0.is_generator() { self.0.curve().mul_generator(&k) } else { Ok(self.0.mul(&k)) };
        py.detach(product).map(Self).or_raise()
    }

    fn __rmul__(&self, py: Python<'_>, k: BigInt) -> PyResult<Self> {
        self.__mul__(py, k)
    }

    fn __add__(&self, other: &Self) -> PyResult<Self> {
        self.0.add(&other.0).map(Self).or_raise()
    }

    fn __sub__(&self, other: &Self) -> PyResult<Self> {
        self.__add__(&other.__neg__())
    }

    fn __neg__(&self) -> Self {
        Self(self.0.negate())
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        Ok((Bound::new(py, self.curve())?.getattr("parse_point")?, (self.to_bytes(false),)))
    }
}
