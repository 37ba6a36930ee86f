//! The boundary between the non-generic API and the code that is compiled for each field.

use std::sync::Arc;

use super::batch::Piece;
use super::fixed_base::{Base, Table};
use crate::field::{Canonical, Field};
use crate::mask::Mask;
use crate::mul::{self, Algorithm, Group, MixedGroup};
use crate::{Coordinates, Scalar, Strategy};

/// A point in the curve's published coordinates.
///
/// Where the neutral element is at infinity, its x and y are zero. Any other point at infinity holds those of
/// its image on the Weierstrass model, as a curve can have four of them. So equality is plain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffinePoint {
    pub x: Canonical,
    pub y: Canonical,
    /// 0 or 1. The compiler would keep the tag of a `Result` in the spare values of a `bool`, and branch on it.
    infinity: u64,
}

impl AffinePoint {
    pub fn new(x: Canonical, y: Canonical) -> Self {
        Self { x, y, infinity: 0 }
    }

    pub fn infinity() -> Self {
        Self { x: Canonical::default(), y: Canonical::default(), infinity: 1 }
    }

    pub fn is_infinity(&self) -> bool {
        self.infinity != 0
    }

    pub fn from_elements<F: Field>(field: &F, [x, y]: &[F::Element; 2], is_infinity: Mask) -> Self {
        Self { x: field.export(x), y: field.export(y), infinity: is_infinity.word() & 1 }
    }

    /// [x, y], and whether the point is at infinity.
    pub fn to_elements<F: Field>(self, field: &F) -> ([F::Element; 2], Mask) {
        ([field.import(&self.x), field.import(&self.y)], Mask::from_bit(self.infinity))
    }
}

/// The group operations of one curve on one back end. A curve picks its implementation when it is made, so a
/// whole kP costs one indirect call. Points must be on the curve.
pub trait Arithmetic: Send + Sync {
    /// The coordinates that a task may ask for.
    fn coordinates(&self) -> &'static [Coordinates];

    fn negate(&self, p: &AffinePoint) -> AffinePoint;

    /// Carries out the task, in the fastest coordinates unless it asks for others.
    fn run(&self, task: &Task) -> AffinePoint;

    /// Tables for the products of one point, if the curve and the point allow them.
    fn table(&self, _: &Base) -> Option<Arc<dyn Table>> {
        None
    }

    /// Whether the point may be in a [`Piece`].
    fn can_batch(&self, point: &AffinePoint) -> bool {
        !point.is_infinity()
    }

    /// Computes the products, if that is faster than one at a time, and returns whether it did.
    fn run_piece(&self, _: Piece) -> bool {
        false
    }
}

/// A curve's group in one coordinate system, with the way in and the way out.
pub trait Representation: Group {
    fn import(&self, p: &AffinePoint) -> Self::Point;

    fn export(&self, p: &Self::Point) -> AffinePoint;
}

/// A computation that ends in one point.
pub enum Task<'a> {
    /// P + Q.
    Add([AffinePoint; 2]),
    /// kP. The constant-time methods read at least `scalar_bits` bits of k.
    Multiply { point: AffinePoint, k: &'a Scalar, scalar_bits: usize, strategy: Strategy },
    /// uP + vQ, in variable time.
    MultiplyAdd { points: [AffinePoint; 2], scalars: [&'a Scalar; 2] },
}

impl Task<'_> {
    /// The coordinates, if they were chosen.
    pub fn coordinates(&self) -> Option<Coordinates> {
        match self {
            Self::Multiply { strategy, .. } => strategy.coordinates(),
            _ => None,
        }
    }

    /// The same task on the images of its points.
    pub fn map(&self, image: impl Fn(&AffinePoint) -> AffinePoint) -> Self {
        match *self {
            Self::Add(points) => Self::Add(points.each_ref().map(image)),
            Self::Multiply { point, k, scalar_bits, strategy } => {
                Self::Multiply { point: image(&point), k, scalar_bits, strategy }
            }
            Self::MultiplyAdd { points, scalars } => {
                Self::MultiplyAdd { points: points.each_ref().map(image), scalars }
            }
        }
    }

    /// [`Task::run_in`], with a table of addends where the method and the point allow one. `addend` makes that of a
    /// point just imported.
    pub fn run_mixed_in<G: Representation + MixedGroup>(
        &self,
        group: &G,
        addend: impl Fn(&G::Point) -> G::Addend,
    ) -> AffinePoint {
        if let Self::Multiply { point, k, scalar_bits, strategy } = self
            && let Algorithm::Window { width } = strategy.algorithm()
            && mul::mixed_window_fits(group, width)
            && (G::IS_COMPLETE || !point.is_infinity())
        {
            let (point, bits) = (addend(&group.import(point)), k.bits().max(*scalar_bits));
            return group.export(&mul::multiply_mixed_window(group, &point, k, bits, width));
        }
        self.run_in(group)
    }

    pub fn run_in(&self, group: &impl Representation) -> AffinePoint {
        group.export(&match self {
            Self::Add([p, q]) => group.add(&group.import(p), &group.import(q)),
            Self::Multiply { point, k, scalar_bits, strategy } => {
                mul::multiply(group, &group.import(point), k, *scalar_bits, *strategy)
            }
            Self::MultiplyAdd { points: [p, q], scalars } => {
                mul::multiply_add_vartime(group, &[group.import(p), group.import(q)], *scalars)
            }
        })
    }
}
