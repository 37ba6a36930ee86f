//! The boundary between the non-generic API and the code that is compiled for each field.

use crate::field::{Canonical, Field};
use crate::mask::Mask;
use crate::mul::{self, Group};
use crate::{Coordinates, Scalar, Strategy};

/// A point in the curve's published coordinates.
///
/// Where the neutral element is at infinity, its x and y are zero. Any other point at infinity holds those of
/// its image on the Weierstrass model, as a curve can have four of them. So equality is plain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffinePoint {
    pub x: Canonical,
    pub y: Canonical,
    pub is_infinity: bool,
}

impl AffinePoint {
    pub fn new(x: Canonical, y: Canonical) -> Self {
        Self { x, y, is_infinity: false }
    }

    pub fn infinity() -> Self {
        Self { x: Canonical::default(), y: Canonical::default(), is_infinity: true }
    }

    pub fn from_elements<F: Field>(field: &F, [x, y]: &[F::Element; 2], is_infinity: Mask) -> Self {
        Self { x: field.export(x), y: field.export(y), is_infinity: is_infinity.reveal() }
    }

    /// [x, y], and whether the point is at infinity.
    pub fn to_elements<F: Field>(self, field: &F) -> ([F::Element; 2], Mask) {
        ([field.import(&self.x), field.import(&self.y)], Mask::from_bit(self.is_infinity.into()))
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
