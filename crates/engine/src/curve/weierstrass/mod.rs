//! Short Weierstrass curves y² = x³ + ax + b over GF(p).

mod affine;
mod endomorphism;
mod homogeneous;
mod jacobian;
mod law;
mod mixed;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::arithmetic::{AffinePoint, Arithmetic, Representation, Task};
use super::batch::Piece;
use super::fixed_base::{Base, Table};
use super::form::{Notation, Shape};
use super::model::{Identity, Map};
use super::order::bits_below;
use super::prime_equation::PrimeEquation;
use crate::Coordinates;
use crate::field::{Backend, Canonical, Field, WithField, with_prime_field};
use crate::mul::{self, Group};
use crate::recode::glv::Lattice;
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
        prime_count: Option<&BigUint>,
        backend: Backend,
    ) -> Box<dyn Arithmetic> {
        let a = Canonical::new(&equation.coefficients[0]);
        let endomorphism = prime_count.and_then(|n| endomorphism::find(equation, n, backend));
        with_prime_field(
            &equation.p,
            backend,
            Build { a, endomorphism, min_order_bits: bits_below(prime_count) },
        )
    }
}

/// A curve over one implementation of its field. No formula uses b.
struct Weierstrass<F: Field> {
    field: F,
    a: F::Element,
    a_is_zero: bool,
    /// β, and the lattice of its λ.
    endomorphism: Option<(F::Element, Lattice)>,
    min_order_bits: usize,
}

struct Build {
    a: Canonical,
    endomorphism: Option<(Canonical, Lattice)>,
    min_order_bits: usize,
}

impl WithField for Build {
    type Output = Box<dyn Arithmetic>;

    fn call<F: Field>(self, field: F) -> Self::Output {
        let (a, a_is_zero) = (field.import(&self.a), self.a == Canonical::default());
        let endomorphism = self.endomorphism.map(|(beta, lattice)| (field.import(&beta), lattice));
        Box::new(Arc::new(Weierstrass {
            field,
            a,
            a_is_zero,
            endomorphism,
            min_order_bits: self.min_order_bits,
        }))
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
            _ => task.run_mixed_in(&Law::<F, Jacobian>::new(self), |&[x, y, _]| [x, y]),
        }
    }

    fn table(&self, base: &Base) -> Option<Arc<dyn Table>> {
        base.table_in(Law::<F, Jacobian>::new(self))
    }

    fn run_piece(&self, piece: Piece) -> bool {
        let law = &Law::<F, Jacobian>::new(self);
        mul::lockstep_fits(law)
            && piece.run_in_lockstep(law, &self.field, |points, scalars, bits| {
                mul::multiply_lockstep(law, points, scalars, bits)
            })
    }
}
