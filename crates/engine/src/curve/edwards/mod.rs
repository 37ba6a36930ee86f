//! Edwards and twisted Edwards curves ax² + y² = 1 + dx²y² over GF(p).
//!
//! If a is a square and d is not, one addition formula covers every pair of points (Bernstein, Birkner, Joye,
//! Lange and Peters, "Twisted Edwards curves", section 6). Any other curve has points at infinity, and goes
//! through its Weierstrass model.

mod complete;
mod extended;
mod homogeneous;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod map;
mod mixed;

use num_bigint::{BigInt, BigUint};

use super::Form;
use super::arithmetic::{AffinePoint, Arithmetic};
use super::form::{Notation, Shape};
use super::model::{Map, Mapped};
use super::prime_equation::PrimeEquation;
use crate::error::Result;
use crate::field::{Backend, Canonical};

pub struct EdwardsShape;

impl Shape for EdwardsShape {
    fn notation(&self) -> Notation {
        Notation {
            name: "edwards",
            coefficients: ["a", "d"],
            sides: ["ax² + y²", "1 + dx²y²"],
            discriminant: "ad(a − d)",
        }
    }

    fn discriminant(&self, equation: &PrimeEquation) -> BigInt {
        let [a, d] = equation.signed_coefficients();
        &a * &d * (a - d)
    }

    fn quadratic_in_y(&self, equation: &PrimeEquation, x: &BigInt) -> [BigInt; 3] {
        let [a, d] = equation.signed_coefficients();
        [1 - d * x * x, 0.into(), a * x * x - 1]
    }

    fn neutral(&self) -> AffinePoint {
        AffinePoint::new(Canonical::default(), Canonical::from_limbs(&[1]))
    }

    fn model(&self, equation: &PrimeEquation) -> [BigInt; 2] {
        Form::Montgomery.shape().model(&montgomery_equation(equation))
    }

    fn map(&self, equation: &PrimeEquation, backend: Backend) -> Box<dyn Map> {
        map::by_way_of(&montgomery_equation(equation), backend)
    }

    fn arithmetic(
        &self,
        equation: &PrimeEquation,
        prime_count: Option<&BigUint>,
        backend: Backend,
    ) -> Box<dyn Arithmetic> {
        let [a, d] = equation.signed_coefficients();
        if equation.is_square(&a) && !equation.is_square(&d) {
            complete::arithmetic(equation, backend)
        } else {
            Box::new(Mapped::new(equation, prime_count, backend))
        }
    }
}

/// The Montgomery curve with the same group (theorem 3.2 of the same paper).
fn montgomery_equation(equation: &PrimeEquation) -> PrimeEquation {
    let [a, d] = equation.signed_coefficients();
    let inverse = equation.divide(&1.into(), &(&a - &d));
    PrimeEquation::reduced(Form::Montgomery, &equation.p, &[2 * (a + d) * &inverse, 4 * inverse])
}

/// The point with this y and with an odd or an even x, if there is one.
pub fn lift_y(equation: &PrimeEquation, y: &BigInt, odd: bool) -> Result<Option<AffinePoint>> {
    let ordinate = equation.coordinate("y", y)?;
    let [a, d] = equation.signed_coefficients();
    // Where a = dy², the quotient is zero and no x fits.
    let x = equation.root(&equation.divide(&(1 - y * y), &(a - d * y * y)), odd);
    Ok(x.filter(|x| equation.point(x, y).is_ok()).map(|x| AffinePoint::new(equation.element(&x), ordinate)))
}
