//! A complete Edwards curve, and what its two coordinate systems share. No Z is ever zero.

use std::sync::Arc;

use num_traits::One;

use super::extended::Extended;
use super::homogeneous::Homogeneous;
use crate::Coordinates;
use crate::curve::arithmetic::{AffinePoint, Arithmetic, Task};
use crate::curve::prime_equation::PrimeEquation;
use crate::field::{Backend, Canonical, Field, WithField, with_prime_field};

/// Nearly every published curve has a = ±1, which saves a product in each formula.
enum Twist<T> {
    One,
    MinusOne,
    Other(T),
}

pub struct Edwards<F: Field> {
    pub field: F,
    a: Twist<F::Element>,
    pub d: F::Element,
}

pub fn arithmetic(equation: &PrimeEquation, backend: Backend) -> Box<dyn Arithmetic> {
    struct Build<'a>(&'a PrimeEquation);

    impl WithField for Build<'_> {
        type Output = Box<dyn Arithmetic>;

        fn call<F: Field>(self, field: F) -> Self::Output {
            let PrimeEquation { p, coefficients: [a, d], .. } = self.0;
            let a = match a {
                _ if a.is_one() => Twist::One,
                _ if (p - a).is_one() => Twist::MinusOne,
                _ => Twist::Other(field.import(&Canonical::new(a))),
            };
            Box::new(Arc::new(Edwards { a, d: field.import(&Canonical::new(d)), field }))
        }
    }

    with_prime_field(&equation.p, backend, Build(equation))
}

impl<F: Field> Edwards<F> {
    pub fn times_a(&self, value: &F::Element) -> F::Element {
        match &self.a {
            Twist::One => *value,
            Twist::MinusOne => self.field.negate(value),
            Twist::Other(a) => self.field.mul(a, value),
        }
    }

    /// [E, F, G, H], such that twice the homogeneous point is (E/G, H/F): 1M + 3S.
    #[inline(never)]
    pub fn tangent(&self, [x, y, z]: &[F::Element; 3]) -> [F::Element; 4] {
        let f = &self.field;
        let (xx, yy, xy, zz) = (f.square(x), f.square(y), f.mul(x, y), f.square(z));
        let axx = self.times_a(&xx);
        let g = f.add(&axx, &yy);
        [f.double(&xy), f.sub(&g, &f.double(&zz)), g, f.sub(&axx, &yy)]
    }

    /// 2^count·P in homogeneous coordinates (dbl-2008-bbjlp in the Explicit-Formulas Database): 4M + 3S each.
    #[inline(never)]
    pub fn double_times(&self, p: &[F::Element; 3], count: usize) -> [F::Element; 3] {
        let field = &self.field;
        (0..count).fold(*p, |p, _| {
            let [e, f, g, h] = &self.tangent(&p);
            [field.mul(e, f), field.mul(g, h), field.mul(f, g)]
        })
    }

    pub fn normalise(&self, [x, y, z]: &[F::Element; 3]) -> AffinePoint {
        let f = &self.field;
        let inverse = f.invert(z);
        AffinePoint::new(f.export(&f.mul(x, &inverse)), f.export(&f.mul(y, &inverse)))
    }
}

impl<F: Field> Arithmetic for Arc<Edwards<F>> {
    fn coordinates(&self) -> &'static [Coordinates] {
        &[Coordinates::Extended, Coordinates::Homogeneous]
    }

    fn negate(&self, p: &AffinePoint) -> AffinePoint {
        let f = &self.field;
        AffinePoint::new(f.export(&f.negate(&f.import(&p.x))), p.y)
    }

    fn run(&self, task: &Task) -> AffinePoint {
        match task.coordinates() {
            Some(Coordinates::Homogeneous) => task.run_in(&Homogeneous(self.clone())),
            _ => task.run_in(&Extended(self.clone())),
        }
    }
}
