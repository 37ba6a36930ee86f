//! Scalar multiplication in any [`Group`]. No method allocates, reduces k, or assumes that P has some order.

mod buckets;
mod group;
mod joint;
mod ladder;
mod strategy;
mod window;

use crate::Scalar;
use crate::mask::Select;
pub use group::Group;
pub use joint::multiply_add_vartime;
use strategy::Algorithm;
pub use strategy::{Coordinates, Method, Strategy};

/// kP. The constant-time methods read at least `scalar_bits` bits of k.
pub fn multiply<G: Group>(
    group: &G,
    point: &G::Point,
    k: &Scalar,
    scalar_bits: usize,
    strategy: Strategy,
) -> G::Point {
    let point = Select::select(k.is_negative(), &group.negate(point), point);
    let bits = scalar_bits.max(k.bits());
    match strategy.algorithm() {
        Algorithm::Window { width } => window::multiply(group, &point, k, bits, width),
        Algorithm::Ladder => ladder::multiply(group, &point, k, bits),
        Algorithm::Buckets(rule) => buckets::multiply_vartime(group, &point, k, rule),
    }
}
