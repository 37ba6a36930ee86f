//! Ordinary elliptic curves over GF(2^m), in Weierstrass and in Edwards form.

mod convert;
mod count;
mod edwards;
mod equation;
mod koblitz;
mod weierstrass;

use super::Form;
use super::arithmetic::{AffinePoint, Arithmetic};
use crate::error::Result;
use crate::field::{Backend, Canonical, Plain};
pub use count::{count_points, witnesses};
pub use edwards::NOTATION as EDWARDS_NOTATION;
pub use equation::BinaryEquation;
pub use weierstrass::NOTATION as WEIERSTRASS_NOTATION;

/// The coefficients of either form.
type Coefficients = [Canonical; 2];

/// All that differs between the binary forms.
trait Shape {
    /// Checks that the coefficients give a curve that the engine can use.
    fn check(&self, f: &Plain, coefficients: &Coefficients) -> Result<()>;

    /// [A, B, C], such that the equation at this x is Ay² + By = C. A is never zero.
    fn quadratic_in_y(&self, f: &Plain, coefficients: &Coefficients, x: &Canonical) -> [Canonical; 3];

    fn neutral(&self) -> AffinePoint;

    /// The coefficients a and b of a Weierstrass curve with the same group.
    fn model(&self, f: &Plain, coefficients: &Coefficients) -> Coefficients;

    /// The isomorphism onto that curve.
    fn to_model(&self, f: &Plain, coefficients: &Coefficients, p: &AffinePoint) -> AffinePoint;

    /// Its inverse.
    fn back_from_model(&self, f: &Plain, coefficients: &Coefficients, image: &AffinePoint) -> AffinePoint;

    fn arithmetic(
        &self,
        equation: &BinaryEquation,
        prime_bits: usize,
        backend: Backend,
    ) -> Box<dyn Arithmetic>;
}

fn shape(form: Form) -> &'static dyn Shape {
    if form == Form::BinaryEdwards { &edwards::EdwardsShape } else { &weierstrass::WeierstrassShape }
}
