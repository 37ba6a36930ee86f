//! Short Weierstrass curves y² = x³ + ax + b over GF(p).

mod affine;
mod equation;
mod homogeneous;
mod jacobian;
mod law;

use super::arithmetic::{AffinePoint, Arithmetic};
use crate::field::{Backend, Canonical, Field, WithField, with_prime_field};
use crate::mul::{self, Group};
use crate::{Coordinates, Scalar, Strategy};
use affine::Affine;
pub use equation::Equation;
use homogeneous::Homogeneous;
use jacobian::Jacobian;
use law::{Formulas, Law};

/// A curve over one implementation of its field. No formula uses b.
struct Weierstrass<F: Field> {
    field: F,
    a: F::Element,
    a_is_zero: bool,
    min_order_bits: usize,
}

/// The group operations of `equation`. `min_order_bits` is that of [`Group::min_order_bits`].
pub fn arithmetic(equation: &Equation, min_order_bits: usize, backend: Backend) -> Box<dyn Arithmetic> {
    struct Build {
        a: Canonical,
        min_order_bits: usize,
    }

    impl WithField for Build {
        type Output = Box<dyn Arithmetic>;

        fn call<F: Field>(self, field: F) -> Self::Output {
            let (a, a_is_zero) = (field.import(&self.a), self.a == Canonical::default());
            Box::new(Weierstrass { field, a, a_is_zero, min_order_bits: self.min_order_bits })
        }
    }

    with_prime_field(&equation.p, backend, Build { a: Canonical::new(&equation.a), min_order_bits })
}

impl<F: Field> Weierstrass<F> {
    fn multiply_in<C: Formulas>(
        &self,
        p: &AffinePoint,
        k: &Scalar,
        bits: usize,
        strategy: Strategy,
    ) -> AffinePoint {
        let law = Law::<F, C>::new(self);
        law.export(&mul::multiply(&law, &law.import(p), k, bits, strategy))
    }
}

impl<F: Field> Arithmetic for Weierstrass<F> {
    fn negate(&self, p: &AffinePoint) -> AffinePoint {
        let law = Law::<F, Affine>::new(self);
        law.export(&law.negate(&law.import(p)))
    }

    fn add(&self, p: &AffinePoint, q: &AffinePoint) -> AffinePoint {
        let law = Law::<F, Jacobian>::new(self);
        law.export(&law.add(&law.import(p), &law.import(q)))
    }

    fn multiply(&self, p: &AffinePoint, k: &Scalar, scalar_bits: usize, strategy: Strategy) -> AffinePoint {
        match strategy.coordinates().unwrap_or(Coordinates::Jacobian) {
            Coordinates::Affine => self.multiply_in::<Affine>(p, k, scalar_bits, strategy),
            Coordinates::Homogeneous => self.multiply_in::<Homogeneous>(p, k, scalar_bits, strategy),
            Coordinates::Jacobian => self.multiply_in::<Jacobian>(p, k, scalar_bits, strategy),
        }
    }
}
