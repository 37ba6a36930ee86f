//! Binary Weierstrass curves y² + xy = x³ + ax² + b.

mod ladder;
mod lambda;
mod lopez_dahab;
mod mixed;

use std::sync::Arc;

use super::{BinaryEquation, Coefficients, Shape};
use crate::Coordinates;
use crate::curve::arithmetic::{AffinePoint, Arithmetic, Representation, Task};
use crate::curve::batch::Piece;
use crate::curve::fixed_base::{Base, Table};
use crate::curve::form::Notation;
use crate::error::{Result, refuse};
use crate::field::{Backend, BinaryField, Canonical, Field, Plain, WithBinaryField, with_binary_field};
use crate::mask::Select;
use crate::mul::{self, Algorithm, Group, MixedGroup};
use crate::recode::tau::Frobenius;

pub const NOTATION: Notation = Notation {
    name: "binary-weierstrass",
    coefficients: ["a", "b"],
    sides: ["y² + xy", "x³ + ax² + b"],
    discriminant: "b",
};

pub struct WeierstrassShape;

impl Shape for WeierstrassShape {
    fn check(&self, f: &Plain, [_, b]: &Coefficients) -> Result<()> {
        if *b == f.zero() {
            refuse!("the curve is singular, because {} = 0; change b", NOTATION.discriminant);
        }
        Ok(())
    }

    fn quadratic_in_y(&self, f: &Plain, [a, b]: &Coefficients, x: &Canonical) -> [Canonical; 3] {
        [f.one(), *x, f.add(&f.mul(&f.add(x, a), &f.square(x)), b)]
    }

    fn neutral(&self) -> AffinePoint {
        AffinePoint::infinity()
    }

    fn model(&self, _: &Plain, coefficients: &Coefficients) -> Coefficients {
        *coefficients
    }

    fn to_model(&self, _: &Plain, _: &Coefficients, p: &AffinePoint) -> AffinePoint {
        *p
    }

    fn back_from_model(&self, _: &Plain, _: &Coefficients, image: &AffinePoint) -> AffinePoint {
        *image
    }

    fn arithmetic(
        &self,
        equation: &BinaryEquation,
        prime_bits: usize,
        backend: Backend,
    ) -> Box<dyn Arithmetic> {
        with_binary_field(equation.field.polynomial(), backend, Build { equation, prime_bits })
    }
}

/// A curve over one implementation of its field.
#[derive(Clone)]
struct BinaryWeierstrass<F: BinaryField> {
    field: F,
    a: Coefficient<F>,
    sqrt_b: Coefficient<F>,
    frobenius: Option<Frobenius>,
    /// That of [`BinaryEquation::arithmetic`].
    prime_bits: usize,
}

/// A public constant. Most standard curves have a coefficient that needs no product.
#[derive(Clone)]
enum Coefficient<F: Field> {
    Zero,
    One,
    Other(F::Element),
}

impl<F: Field> Coefficient<F> {
    fn new(field: &F, value: &Canonical) -> Self {
        match value.to_integer().bits() {
            0 => Self::Zero,
            1 => Self::One,
            _ => Self::Other(field.import(value)),
        }
    }

    #[inline(always)]
    fn times(&self, field: &F, factor: &F::Element) -> F::Element {
        match self {
            Self::Zero => field.zero(),
            Self::One => *factor,
            Self::Other(value) => field.mul(value, factor),
        }
    }
}

struct Build<'a> {
    equation: &'a BinaryEquation,
    prime_bits: usize,
}

impl WithBinaryField for Build<'_> {
    type Output = Box<dyn Arithmetic>;

    fn call<F: BinaryField>(self, field: F) -> Self::Output {
        let [a, b] = self.equation.elements();
        let [a, sqrt_b] = [a, self.equation.field.sqrt(&b)].map(|value| Coefficient::new(&field, &value));
        Box::new(BinaryWeierstrass {
            field: field.with_tables(),
            a,
            sqrt_b,
            frobenius: self.equation.frobenius(),
            prime_bits: self.prime_bits,
        })
    }
}

impl<F: BinaryField> Arithmetic for BinaryWeierstrass<F> {
    fn coordinates(&self) -> &'static [Coordinates] {
        &[Coordinates::LopezDahab]
    }

    fn negate(&self, p: &AffinePoint) -> AffinePoint {
        let ([x, y], is_infinity) = p.to_elements(&self.field);
        AffinePoint::from_elements(&self.field, &[x, self.field.add(&x, &y)], is_infinity)
    }

    fn run(&self, task: &Task) -> AffinePoint {
        let Task::Multiply { point, k, scalar_bits, strategy } = task else { return task.run_in(self) };
        let p = mul::apply_sign(self, &self.import(point), k);
        let (affine, bits) = (&[p[0], p[1]], k.bits().max(*scalar_bits));
        self.export(&match (strategy.algorithm(), self.frobenius) {
            (Algorithm::TauBuckets { .. }, _) if point.is_infinity() => self.neutral(),
            (Algorithm::TauBuckets { width }, Some(frobenius)) => {
                mul::multiply_tau_vartime(self, affine, k, (frobenius, width))
            }
            (Algorithm::TauWindow { width }, Some(frobenius))
                if mul::tau_window_fits(width, self.prime_bits) && has_large_order(point) =>
            {
                mul::multiply_tau_window(self, affine, k, bits, (frobenius, width), self.prime_bits)
            }
            (Algorithm::TauWindow { .. }, _) => self.x_ladder(&p, k, bits),
            (Algorithm::Ladder, _) if strategy.coordinates().is_none() => self.x_ladder(&p, k, bits),
            _ => return task.run_in(self),
        })
    }

    fn table(&self, base: &Base) -> Option<Arc<dyn Table>> {
        base.table_in(self.clone())
    }

    fn can_batch(&self, point: &AffinePoint) -> bool {
        has_large_order(point)
    }

    fn run_piece(&self, piece: Piece) -> bool {
        let (Some(frobenius), width) = (self.frobenius, mul::DEFAULT_WIDTH) else { return false };
        mul::tau_window_fits(width, self.prime_bits)
            && piece.run_in_lockstep(self, &self.field, |points, scalars, bits| {
                for (point, k) in points.iter_mut().zip(scalars) {
                    *point = Select::select(k.is_negative(), &self.negate_addend(point), point);
                }
                mul::multiply_tau_lockstep(self, points, scalars, bits, (frobenius, width), self.prime_bits)
            })
    }
}

/// Whether 4P is not neutral, on a Koblitz curve. There x = 0 has order two, and x = 1 order four.
fn has_large_order(point: &AffinePoint) -> bool {
    let [low, high @ ..] = point.x.0;
    high.iter().fold(low >> 1, |any, word| any | word) != 0
}
