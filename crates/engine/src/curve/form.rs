//! The shapes that a curve's equation can have.

use std::str::FromStr;

use num_bigint::{BigInt, BigUint};

use super::arithmetic::{AffinePoint, Arithmetic};
use super::model::{Map, Mapped};
use super::prime_equation::PrimeEquation;
use super::{binary, edwards, montgomery, prime_binary_edwards, weierstrass};
use crate::error::{Error, Result};
use crate::field::Backend;
use crate::spelling;

/// The shape of a curve's equation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// y² = x³ + ax + b.
    #[default]
    Weierstrass,
    /// ax² + y² = 1 + dx²y². The neutral element is (0, 1).
    Edwards,
    /// by² = x³ + ax² + x.
    Montgomery,
    /// d1(x + y) + d2(x² + y²) = xy + xy(x + y) + x²y², over GF(p). The neutral element is (0, 0).
    PrimeBinaryEdwards,
    /// y² + xy = x³ + ax² + b, over GF(2^m).
    BinaryWeierstrass,
    /// d1(x + y) + d2(x² + y²) = xy + xy(x + y) + x²y², over GF(2^m). The neutral element is (0, 0).
    BinaryEdwards,
}

impl Form {
    /// Every form.
    pub const ALL: &[Self] = &[
        Self::Weierstrass,
        Self::Edwards,
        Self::Montgomery,
        Self::PrimeBinaryEdwards,
        Self::BinaryWeierstrass,
        Self::BinaryEdwards,
    ];

    /// The name that [`str::parse`] reads.
    pub fn name(self) -> &'static str {
        self.notation().name
    }

    /// What the equation calls its two coefficients.
    pub fn coefficient_names(self) -> [&'static str; 2] {
        self.notation().coefficients
    }

    /// Whether the field is GF(2^m).
    pub fn is_binary(self) -> bool {
        matches!(self, Self::BinaryWeierstrass | Self::BinaryEdwards)
    }

    pub(super) fn notation(self) -> Notation {
        match self {
            Self::BinaryWeierstrass => binary::WEIERSTRASS_NOTATION,
            Self::BinaryEdwards => binary::EDWARDS_NOTATION,
            _ => self.shape().notation(),
        }
    }

    /// That of a form over GF(p).
    pub(super) fn shape(self) -> &'static dyn Shape {
        match self {
            Self::Weierstrass => &weierstrass::WeierstrassShape,
            Self::Edwards => &edwards::EdwardsShape,
            Self::Montgomery => &montgomery::MontgomeryShape,
            Self::PrimeBinaryEdwards => &prime_binary_edwards::PrimeBinaryEdwardsShape,
            Self::BinaryWeierstrass | Self::BinaryEdwards => {
                unreachable!("a binary form is in no prime equation")
            }
        }
    }
}

impl FromStr for Form {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        spelling::choose("form", name, Self::ALL, Self::name)
    }
}

/// How files and messages write a form.
pub struct Notation {
    pub name: &'static str,
    pub coefficients: [&'static str; 2],
    /// The equation's left and right sides.
    pub sides: [&'static str; 2],
    /// An expression that is zero exactly if the curve is not elliptic.
    pub discriminant: &'static str,
}

/// All that differs between the forms over GF(p). Integers that it returns need not be reduced.
pub trait Shape {
    fn notation(&self) -> Notation;

    /// A number that is zero in the field exactly if the curve is not elliptic.
    fn discriminant(&self, equation: &PrimeEquation) -> BigInt;

    /// [A, B, C], such that the equation at this x is Ay² + By + C = 0.
    fn quadratic_in_y(&self, equation: &PrimeEquation, x: &BigInt) -> [BigInt; 3];

    fn neutral(&self) -> AffinePoint {
        AffinePoint::infinity()
    }

    /// The coefficients a and b of a short Weierstrass curve with the same group.
    fn model(&self, equation: &PrimeEquation) -> [BigInt; 2];

    /// The isomorphism onto that curve.
    fn map(&self, equation: &PrimeEquation, backend: Backend) -> Box<dyn Map>;

    /// The group operations. `prime_count` is the number of points, if that is known to be prime.
    fn arithmetic(
        &self,
        equation: &PrimeEquation,
        prime_count: Option<&BigUint>,
        backend: Backend,
    ) -> Box<dyn Arithmetic> {
        Box::new(Mapped::new(equation, prime_count, backend))
    }
}
