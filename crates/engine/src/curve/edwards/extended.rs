//! Extended coordinates [X, Y, Z, T]: (x, y) = (X/Z, Y/Z) and xy = T/Z.
//!
//! The formulas are those of Hisil, Wong, Carter and Dawson (add-2008-hwcd and dbl-2008-hwcd in the
//! Explicit-Formulas Database).

use std::sync::Arc;

use super::complete::Edwards;
use crate::curve::arithmetic::{AffinePoint, Representation};
use crate::field::Field;
use crate::mul::Group;

pub struct Extended<F: Field>(pub Arc<Edwards<F>>);

impl<F: Field> Extended<F> {
    /// The point (E/G, H/F).
    fn clear_denominators(&self, [e, f, g, h]: &[F::Element; 4]) -> [F::Element; 4] {
        let field = &self.0.field;
        [field.mul(e, f), field.mul(g, h), field.mul(f, g), field.mul(e, h)]
    }
}

impl<F: Field> Group for Extended<F> {
    type Point = [F::Element; 4];

    fn share(&self) -> Self {
        Self(self.0.clone())
    }

    fn neutral(&self) -> Self::Point {
        let f = &self.0.field;
        [f.zero(), f.one(), f.one(), f.zero()]
    }

    fn negate(&self, [x, y, z, t]: &Self::Point) -> Self::Point {
        let f = &self.0.field;
        [f.negate(x), *y, *z, f.negate(t)]
    }

    /// A doubling does not read T, so only the last of a run computes it.
    #[inline(never)]
    fn double_times(&self, p @ [x, y, z, _]: &Self::Point, count: usize) -> Self::Point {
        let Some(earlier) = count.checked_sub(1) else { return *p };
        self.clear_denominators(&self.0.tangent(&self.0.double_times(&[*x, *y, *z], earlier)))
    }

    /// 10M.
    #[inline(never)]
    fn add(&self, [x1, y1, z1, t1]: &Self::Point, [x2, y2, z2, t2]: &Self::Point) -> Self::Point {
        let (curve, f) = (&self.0, &self.0.field);
        let (a, b, c, d) = (f.mul(x1, x2), f.mul(y1, y2), f.mul(&curve.d, &f.mul(t1, t2)), f.mul(z1, z2));
        let e = f.sub(&f.mul(&f.add(x1, y1), &f.add(x2, y2)), &f.add(&a, &b));
        self.clear_denominators(&[e, f.sub(&d, &c), f.add(&d, &c), f.sub(&b, &curve.times_a(&a))])
    }
}

impl<F: Field> Representation for Extended<F> {
    fn import(&self, p: &AffinePoint) -> Self::Point {
        let f = &self.0.field;
        let (x, y) = (f.import(&p.x), f.import(&p.y));
        [x, y, f.one(), f.mul(&x, &y)]
    }

    fn export(&self, [x, y, z, _]: &Self::Point) -> AffinePoint {
        self.0.normalise(&[*x, *y, *z])
    }
}
