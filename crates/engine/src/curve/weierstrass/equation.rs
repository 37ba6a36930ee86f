//! The equation of a curve on plain integers, for checking and decoding public points.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use crate::curve::arithmetic::AffinePoint;
use crate::error::{Result, refuse};
use crate::field::{Canonical, MAX_FIELD_BITS};
use crate::number_theory::{is_prime, sqrt_mod};

/// y² = x³ + ax + b over GF(p), with a and b reduced.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Equation {
    pub p: BigUint,
    pub a: BigUint,
    pub b: BigUint,
}

impl Equation {
    /// Checks that the numbers give an elliptic curve.
    pub fn new(p: &BigInt, a: &BigInt, b: &BigInt) -> Result<Self> {
        if p.bits() > MAX_FIELD_BITS as u64 {
            refuse!("p has {} bits; the limit is {MAX_FIELD_BITS}", p.bits());
        }
        if *p == BigInt::from(2) {
            refuse!("y² = x³ + ax + b is always singular when p = 2; p must be an odd prime");
        }
        if !p.to_biguint().is_some_and(|p| is_prime(&p)) {
            refuse!("p is not prime; check its digits, and write 0x before hex");
        }
        let equation = Self::reduced(p, a, b);
        let Self { p, a, b } = &equation;
        if ((a.pow(3) * 4u32 + b * b * 27u32) % p).is_zero() {
            refuse!("the curve is singular, because 4a³ + 27b² = 0 modulo p; change a or b");
        }
        Ok(equation)
    }

    /// The equation of a curve that is known to be sound.
    pub fn reduced(p: &BigInt, a: &BigInt, b: &BigInt) -> Self {
        let reduce = |value: &BigInt| value.mod_floor(p).into_parts().1;
        Self { p: p.magnitude().clone(), a: reduce(a), b: reduce(b) }
    }

    /// x³ + ax + b.
    pub fn y_squared(&self, x: &BigUint) -> BigUint {
        ((x * x + &self.a) * x + &self.b) % &self.p
    }

    /// Checks a point. Coordinates out of range are refused, never reduced.
    pub fn point(&self, x: &BigInt, y: &BigInt) -> Result<AffinePoint> {
        let (x, y) = (self.coordinate("x", x)?, self.coordinate("y", y)?);
        if &y * &y % &self.p != self.y_squared(&x) {
            refuse!(
                "the point is not on the curve: y² ≠ x³ + ax + b modulo p; check the curve and the digits"
            );
        }
        Ok(AffinePoint::new(Canonical::new(&x), Canonical::new(&y)))
    }

    /// The point with this x whose y has this parity, if there is one.
    pub fn lift_x(&self, x: &BigInt, odd: bool) -> Result<Option<AffinePoint>> {
        let x = self.coordinate("x", x)?;
        let y = sqrt_mod(&self.y_squared(&x), &self.p)
            .map(|root| if root.is_odd() == odd { root } else { &self.p - root })
            // The root 0 has no odd partner.
            .filter(|y| *y < self.p);
        Ok(y.map(|y| AffinePoint::new(Canonical::new(&x), Canonical::new(&y))))
    }

    fn coordinate(&self, name: &str, value: &BigInt) -> Result<BigUint> {
        match value.to_biguint() {
            Some(value) if value < self.p => Ok(value),
            _ => refuse!("{name} is out of range: a coordinate must be from 0 to p − 1"),
        }
    }
}
