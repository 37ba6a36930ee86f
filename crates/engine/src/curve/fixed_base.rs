//! Points with tables of their multiples.

use std::sync::Arc;

use super::arithmetic::{AffinePoint, Representation};
use super::order::bits_below;
use super::{Curve, Point};
use crate::Scalar;
use crate::error::Result;
use crate::mul::{self, MixedGroup, OddMultiples, Rows};

/// The widths of the NAFs in uP + vQ. The table of P is made once, and that of Q for each sum.
const KEPT_WIDTH: usize = 10;
const FRESH_WIDTH: usize = 5;

/// The products of one point P.
pub trait Table: Send + Sync {
    /// kP in constant time, for |k| < 2^bits, up to those of the [`Base`].
    fn mul(&self, k: &Scalar, bits: usize) -> AffinePoint;

    /// uP + vQ, unless the order of Q is too small for a table.
    fn mul_add_vartime(&self, u: &Scalar, q: &AffinePoint, v: &Scalar) -> Option<AffinePoint>;
}

/// What a [`Table`] is made for.
#[derive(Clone, Copy)]
pub struct Base {
    pub point: AffinePoint,
    /// The length of the longest scalar.
    pub bits: usize,
    /// Zero, or a length b such that the point's order is above 2^b.
    pub order_bits: usize,
}

impl Base {
    pub fn table_in<G: MixedGroup + Representation + Sync>(&self, group: G) -> Option<Arc<dyn Table>> {
        let point = &group.import(&self.point);
        let rows = Rows::new(&group, point, self.bits, self.order_bits)?;
        Some(Arc::new(Tables { rows, odd: OddMultiples::new(&group, point, KEPT_WIDTH)?, group }))
    }
}

struct Tables<G: MixedGroup> {
    group: G,
    rows: Rows<G>,
    odd: OddMultiples<G>,
}

impl<G: MixedGroup + Representation + Sync> Table for Tables<G> {
    fn mul(&self, k: &Scalar, bits: usize) -> AffinePoint {
        self.group.export(&self.rows.multiply(&self.group, k, bits))
    }

    fn mul_add_vartime(&self, u: &Scalar, q: &AffinePoint, v: &Scalar) -> Option<AffinePoint> {
        let group = &self.group;
        let fresh = OddMultiples::new(group, &group.import(q), FRESH_WIDTH)?;
        Some(group.export(&mul::multiply_interleaved_vartime(group, [(u, &self.odd), (v, &fresh)])))
    }
}

/// A point P with tables of its multiples, which make its products several times as fast. Clones are cheap.
///
/// ```
/// use curvesmith::{Curve, Scalar};
///
/// let point = Curve::named("P-256")?.mul_generator(&Scalar::from(7))?;
/// let base = point.precompute();
/// assert_eq!(base.mul(&Scalar::from(5)), point.mul(&Scalar::from(5)));
/// # Ok::<(), curvesmith::Error>(())
/// ```
#[derive(Clone)]
pub struct FixedBase {
    point: Point,
    table: Option<Arc<dyn Table>>,
}

impl FixedBase {
    /// P.
    pub fn point(&self) -> &Point {
        &self.point
    }

    /// kP in constant time, for any k. It does not allocate.
    #[must_use]
    pub fn mul(&self, k: &Scalar) -> Point {
        let curve = self.point.curve();
        let bits = k.bits().max(curve.scalar_bits());
        match self.table.as_ref().filter(|_| bits <= curve.table_bits()) {
            Some(table) => curve.wrap(table.mul(k, bits)),
            None => self.point.mul(k),
        }
    }

    /// uP + vQ. It is an error if P and Q are on different curves. **The time may show u and v.**
    pub fn mul_add_vartime(&self, u: &Scalar, q: &Point, v: &Scalar) -> Result<Point> {
        q.check_is_on(self.point.curve())?;
        match self.table.as_ref().and_then(|table| table.mul_add_vartime(u, &q.affine, v)) {
            Some(sum) => Ok(self.point.curve().wrap(sum)),
            None => self.point.mul_add_vartime(u, q, v),
        }
    }
}

impl Point {
    /// The point with tables for its products, which cost as much as 10 to 20 kP to make. **The time may show P.**
    pub fn precompute(&self) -> FixedBase {
        FixedBase { point: self.clone(), table: self.table() }
    }

    fn table(&self) -> Option<Arc<dyn Table>> {
        let curve = &self.curve;
        let order = curve.order().filter(|_| curve.order_is_prime() && self.in_subgroup() == Ok(true));
        let order_bits = bits_below(order);
        curve.arithmetic().table(&Base { point: self.affine, bits: curve.table_bits(), order_bits })
    }
}

impl Curve {
    /// kG in constant time, for any k. It is an error if the curve has no generator. The first call makes the
    /// generator's tables, as [`Point::precompute`] does.
    pub fn mul_generator(&self, k: &Scalar) -> Result<Point> {
        Ok(self.fixed_generator()?.mul(k))
    }

    /// uG + vQ, with the same tables. It is an error if the curve has no generator, or if Q is on another curve.
    /// **The time may show u and v.**
    pub fn mul_add_vartime(&self, u: &Scalar, v: &Scalar, q: &Point) -> Result<Point> {
        self.fixed_generator()?.mul_add_vartime(u, q, v)
    }

    fn fixed_generator(&self) -> Result<FixedBase> {
        let point = self.generator()?;
        Ok(FixedBase { table: self.0.generator_table.get_or_init(|| point.table()).clone(), point })
    }

    /// The longest scalar that tables and batches serve: whole bytes, and one to spare, as RFC 8032 has for Ed448.
    pub(super) fn table_bits(&self) -> usize {
        self.scalar_bits().next_multiple_of(8) + 8
    }
}
