//! Arithmetic on any curve over GF(p), by way of its short Weierstrass model.

use super::arithmetic::{AffinePoint, Arithmetic, Task};
use super::prime_equation::PrimeEquation;
use crate::Coordinates;
use crate::field::Backend;

/// An isomorphism from a curve's group to that of its model. It covers every point, in constant time.
pub trait Map: Send + Sync {
    fn forward(&self, p: &AffinePoint) -> AffinePoint;

    fn backward(&self, image: &AffinePoint) -> AffinePoint;
}

/// The map of a curve that is its own model.
pub struct Identity;

impl Map for Identity {
    fn forward(&self, p: &AffinePoint) -> AffinePoint {
        *p
    }

    fn backward(&self, image: &AffinePoint) -> AffinePoint {
        *image
    }
}

/// Takes the operands to the model, and the result back.
pub struct Mapped {
    map: Box<dyn Map>,
    model: Box<dyn Arithmetic>,
}

impl Mapped {
    pub fn new(equation: &PrimeEquation, min_order_bits: usize, backend: Backend) -> Self {
        let map = equation.form.shape().map(equation, backend);
        Self { map, model: equation.model().arithmetic(min_order_bits, backend) }
    }
}

impl Arithmetic for Mapped {
    fn coordinates(&self) -> &'static [Coordinates] {
        self.model.coordinates()
    }

    fn negate(&self, p: &AffinePoint) -> AffinePoint {
        self.map.backward(&self.model.negate(&self.map.forward(p)))
    }

    fn run(&self, task: &Task) -> AffinePoint {
        self.map.backward(&self.model.run(&task.map(|p| self.map.forward(p))))
    }
}
