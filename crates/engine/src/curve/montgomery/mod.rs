//! Montgomery curves by² = x³ + ax² + x over GF(p).
//!
//! The ladder runs on the curve itself, on x alone. Every other method goes through the Weierstrass model.

mod ladder;
mod map;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::arithmetic::{AffinePoint, Arithmetic, Task};
use super::fixed_base::{Base, Table};
use super::form::{Notation, Shape};
use super::model::{Map, Mapped};
use super::prime_equation::PrimeEquation;
use crate::field::Backend;
use crate::{Coordinates, Method};
pub use ladder::{Ladder, ladder};
pub use map::Scaling;

pub struct MontgomeryShape;

impl Shape for MontgomeryShape {
    fn notation(&self) -> Notation {
        Notation {
            name: "montgomery",
            coefficients: ["a", "b"],
            sides: ["by²", "x³ + ax² + x"],
            discriminant: "b(a² − 4)",
        }
    }

    fn discriminant(&self, equation: &PrimeEquation) -> BigInt {
        let [a, b] = equation.signed_coefficients();
        b * (a.pow(2) - 4)
    }

    fn quadratic_in_y(&self, equation: &PrimeEquation, x: &BigInt) -> [BigInt; 3] {
        let [a, b] = equation.signed_coefficients();
        [b, 0.into(), -(x.pow(3) + a * x * x + x)]
    }

    fn model(&self, equation: &PrimeEquation) -> [BigInt; 2] {
        Scaling::new(equation).model()
    }

    fn map(&self, equation: &PrimeEquation, backend: Backend) -> Box<dyn Map> {
        Scaling::new(equation).map(backend)
    }

    fn arithmetic(
        &self,
        equation: &PrimeEquation,
        prime_count: Option<&BigUint>,
        backend: Backend,
    ) -> Box<dyn Arithmetic> {
        let mapped = Mapped::new(equation, prime_count, backend);
        Box::new(Montgomery { mapped, ladder: ladder(equation, backend) })
    }
}

struct Montgomery {
    mapped: Mapped,
    ladder: Box<dyn Ladder>,
}

impl Arithmetic for Montgomery {
    fn coordinates(&self) -> &'static [Coordinates] {
        self.mapped.coordinates()
    }

    fn negate(&self, p: &AffinePoint) -> AffinePoint {
        self.mapped.negate(p)
    }

    fn run(&self, task: &Task) -> AffinePoint {
        match task {
            Task::Multiply { point, k, scalar_bits, strategy }
                if strategy.method() == Method::Ladder && strategy.coordinates().is_none() =>
            {
                self.ladder.multiply(point, k, k.bits().max(*scalar_bits))
            }
            _ => self.mapped.run(task),
        }
    }

    fn table(&self, base: &Base) -> Option<Arc<dyn Table>> {
        self.mapped.table(base)
    }
}
