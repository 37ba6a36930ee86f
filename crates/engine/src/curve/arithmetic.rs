//! The boundary between the non-generic API and the code that is compiled for each field.

use crate::field::Canonical;
use crate::{Scalar, Strategy};

/// A point in the curve's published coordinates. At infinity x and y are zero, so equality is plain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffinePoint {
    pub x: Canonical,
    pub y: Canonical,
    pub is_infinity: bool,
}

impl AffinePoint {
    pub fn new(x: Canonical, y: Canonical) -> Self {
        Self { x, y, is_infinity: false }
    }

    pub fn infinity() -> Self {
        Self { x: Canonical::default(), y: Canonical::default(), is_infinity: true }
    }
}

/// The group operations of one curve on one back end. A curve picks its implementation when it is made, so a
/// whole kP costs one indirect call. Points must be on the curve.
pub trait Arithmetic: Send + Sync {
    fn negate(&self, p: &AffinePoint) -> AffinePoint;

    fn add(&self, p: &AffinePoint, q: &AffinePoint) -> AffinePoint;

    fn multiply(&self, p: &AffinePoint, k: &Scalar, scalar_bits: usize, strategy: Strategy) -> AffinePoint;
}
