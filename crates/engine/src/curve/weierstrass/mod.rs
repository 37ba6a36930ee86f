//! Short Weierstrass curves y² = x³ + ax + b over GF(p).

mod affine;
mod homogeneous;
mod jacobian;
mod law;

use std::sync::Arc;

use num_bigint::BigInt;

use super::arithmetic::{AffinePoint, Arithmetic, Representation, Task};
use super::form::{Notation, Shape};
use super::model::{Identity, Map};
use super::prime_equation::PrimeEquation;
use crate::Coordinates;
use crate::field::{Backend, Canonical, Field, WithField, with_prime_field};
use crate::mul::Group;
use affine::Affine;
use homogeneous::Homogeneous;
use jacobian::Jacobian;
use law::Law;

pub struct WeierstrassShape;

impl Shape for WeierstrassShape {
    fn notation(&self) -> Notation {
        Notation {
            name: "weierstrass",
            coefficients: ["a", "b"],
            sides: ["y²", "x³ + ax + b"],
            discriminant: "4a³ + 27b²",
        }
    }

    fn discriminant(&self, equation: &PrimeEquation) -> BigInt {
        let [a, b] = equation.signed_coefficients();
        4 * a.pow(3) + 27 * b.pow(2)
    }

    fn quadratic_in_y(&self, equation: &PrimeEquation, x: &BigInt) -> [BigInt; 3] {
        let [a, b] = equation.signed_coefficients();
        [1.into(), 0.into(), -((x * x + a) * x + b)]
    }

    fn model(&self, equation: &PrimeEquation) -> [BigInt; 2] {
        equation.signed_coefficients()
    }

    fn map(&self, _: &PrimeEquation, _: Backend) -> Box<dyn Map> {
        Box::new(Identity)
    }

    fn arithmetic(
        &self,
        equation: &PrimeEquation,
        min_order_bits: usize,
        backend: Backend,
    ) -> Box<dyn Arithmetic> {
        let a = Canonical::new(&equation.coefficients[0]);
        with_prime_field(&equation.p, backend, Build { a, min_order_bits })
    }
}

/// A curve over one implementation of its field. No formula uses b.
struct Weierstrass<F: Field> {
    field: F,
    a: F::Element,
    a_is_zero: bool,
    min_order_bits: usize,
}

struct Build {
    a: Canonical,
    min_order_bits: usize,
}

impl WithField for Build {
    type Output = Box<dyn Arithmetic>;

    fn call<F: Field>(self, field: F) -> Self::Output {
        let (a, a_is_zero) = (field.import(&self.a), self.a == Canonical::default());
        Box::new(Arc::new(Weierstrass { field, a, a_is_zero, min_order_bits: self.min_order_bits }))
    }
}

impl<F: Field> Arithmetic for Arc<Weierstrass<F>> {
    fn coordinates(&self) -> &'static [Coordinates] {
        &[Coordinates::Jacobian, Coordinates::Homogeneous, Coordinates::Affine]
    }

    fn negate(&self, p: &AffinePoint) -> AffinePoint {
        let law = Law::<F, Affine>::new(self);
        law.export(&law.negate(&law.import(p)))
    }

    fn run(&self, task: &Task) -> AffinePoint {
        match task.coordinates() {
            Some(Coordinates::Affine) => task.run_in(&Law::<F, Affine>::new(self)),
            Some(Coordinates::Homogeneous) => task.run_in(&Law::<F, Homogeneous>::new(self)),
            _ => task.run_in(&Law::<F, Jacobian>::new(self)),
        }
    }
}
