//! A complete Edwards curve, and what its two coordinate systems share. No Z is ever zero.

use std::sync::Arc;

use num_traits::One;

use super::extended::Extended;
use super::homogeneous::Homogeneous;
use crate::Coordinates;
use crate::curve::arithmetic::{AffinePoint, Arithmetic, Representation, Task};
use crate::curve::batch::Piece;
use crate::curve::fixed_base::{Base, Table};
use crate::curve::prime_equation::PrimeEquation;
use crate::field::{Backend, Canonical, Field, WithField, invert_all, with_prime_field};
use crate::mul;

/// Nearly every published curve has a = ±1, which saves a product in each formula.
pub enum Twist<T> {
    One,
    MinusOne,
    Other(T),
}

pub struct Edwards<F: Field> {
    pub field: F,
    pub a: Twist<F::Element>,
    pub d: F::Element,
    /// The proof that batches can run in lanes.
    #[cfg(target_arch = "x86_64")]
    lanes: Option<crate::field::Adx>,
}

pub fn arithmetic(equation: &PrimeEquation, backend: Backend) -> Box<dyn Arithmetic> {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only the lanes read the back end"))]
    struct Build<'a>(&'a PrimeEquation, Backend);

    impl WithField for Build<'_> {
        type Output = Box<dyn Arithmetic>;

        fn call<F: Field>(self, field: F) -> Self::Output {
            let PrimeEquation { p, coefficients: [a, d], .. } = self.0;
            let a = match a {
                _ if a.is_one() => Twist::One,
                _ if (p - a).is_one() => Twist::MinusOne,
                _ => Twist::Other(field.import(&Canonical::new(a))),
            };
            Box::new(Arc::new(Edwards {
                #[cfg(target_arch = "x86_64")]
                lanes: self.1.lanes_for(p).filter(|_| matches!(a, Twist::MinusOne)),
                a,
                d: field.import(&Canonical::new(d)),
                field,
            }))
        }
    }

    with_prime_field(&equation.p, backend, Build(equation, backend))
}

impl<F: Field> Edwards<F> {
    #[inline(always)]
    pub fn times_a(&self, value: &F::Element) -> F::Element {
        match &self.a {
            Twist::One => *value,
            Twist::MinusOne => self.field.negate(value),
            Twist::Other(a) => self.field.mul(a, value),
        }
    }

    /// [E, F, G, H], such that twice the homogeneous point is (E/G, H/F): 1M + 3S.
    #[inline(always)]
    fn tangent(&self, [x, y, z]: &[F::Element; 3]) -> [F::Element; 4] {
        let f = &self.field;
        let (xx, yy, zz) = (f.square(x), f.square(y), f.square(z));
        let [g, h] = match &self.a {
            Twist::MinusOne => [f.sub(&yy, &xx), f.add(&yy, &xx)],
            _ => {
                let axx = self.times_a(&xx);
                [f.add(&yy, &axx), f.sub(&yy, &axx)]
            }
        };
        [f.mul(y, &f.double(x)), f.sub(&f.double(&zz), &g), g, h]
    }

    /// 2^count·P in homogeneous coordinates (dbl-2008-bbjlp in the Explicit-Formulas Database), at 4M + 3S each; and
    /// the E and H of the last doubling, whose product is the T of extended coordinates. The count must not be zero.
    #[inline(never)]
    pub fn double_times(&self, p: &[F::Element; 3], count: usize) -> ([F::Element; 3], [F::Element; 2]) {
        let (field, mut p) = (&self.field, *p);
        for remaining in (0..count).rev() {
            let [e, f, g, h] = self.tangent(&p);
            let (y, z, x) = (field.mul(&g, &h), field.mul(&f, &g), field.mul(&f, &e));
            p = [x, y, z];
            if remaining == 0 {
                return (p, [e, h]);
            }
        }
        unreachable!("the count is not zero")
    }

    pub fn normalise(&self, p: &[F::Element; 3]) -> AffinePoint {
        self.divide(p, &self.field.invert(&p[2]))
    }

    /// (x, y), given 1/Z.
    fn divide(&self, [x, y, _]: &[F::Element; 3], inverse: &F::Element) -> AffinePoint {
        let f = &self.field;
        AffinePoint::new(f.export(&f.mul(x, inverse)), f.export(&f.mul(y, inverse)))
    }

    /// The homogeneous coordinates of each product.
    fn multiply_each(self: &Arc<Self>, &Piece { ref points, scalars, bits }: &Piece) -> Vec<[F::Element; 3]> {
        #[cfg(target_arch = "x86_64")]
        if let Some(adx) = self.lanes {
            let (d, fours) =
                (&self.field.export(&self.d), points.as_chunks().0.iter().zip(scalars.as_chunks().0));
            let products =
                fours.flat_map(|(points, scalars)| super::lanes::multiply(adx, d, points, scalars, bits));
            return products.map(|product| product.map(|value| self.field.import(&value))).collect();
        }
        let group = &Extended(self.clone());
        let multiply = |(point, k): (_, &&_)| {
            let addend = &group.addend(&group.import(point));
            let [x, y, z, _] = mul::multiply_mixed_window(group, addend, k, bits, mul::DEFAULT_WIDTH);
            [x, y, z]
        };
        points.iter().zip(scalars).map(multiply).collect()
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
            _ => {
                let group = &Extended(self.clone());
                task.run_mixed_in(group, |point| group.addend(point))
            }
        }
    }

    fn table(&self, base: &Base) -> Option<Arc<dyn Table>> {
        base.table_in(Extended(self.clone()))
    }

    fn run_piece(&self, piece: Piece) -> bool {
        let products = self.multiply_each(&piece);
        let mut inverses: Vec<_> = products.iter().map(|&[_, _, z]| [z; 2]).collect();
        invert_all(&self.field, &mut inverses);
        for ((point, product), [inverse, _]) in piece.points.iter_mut().zip(&products).zip(&inverses) {
            *point = self.divide(product, inverse);
        }
        true
    }
}
