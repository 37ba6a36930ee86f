//! Scalar multiplication in any [`Group`]. No method reduces k or assumes that P has some order, and none
//! allocates on one thread.

mod buckets;
mod group;
mod horner;
mod ladder;
mod strategy;
mod two_threads;
mod window;

use crate::Scalar;
use crate::mask::Select;
use crate::recode::Term;
pub use group::Group;
pub use horner::multiply_add_vartime;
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
    let point = &Select::select(k.is_negative(), &group.negate(point), point);
    let bits = scalar_bits.max(k.bits());
    match strategy.algorithm() {
        Algorithm::Window { width } => window::multiply(group, point, k, bits, width),
        Algorithm::Regular { width } => window::multiply_regular(group, point, k, bits, width),
        Algorithm::Ladder => ladder::multiply(group, point, k, bits),
        Algorithm::Buckets(rule) => {
            buckets::multiply_vartime(group, point, &mut rule.terms(k), rule.magnitudes())
        }
        Algorithm::Blocks(table) => {
            table.with_terms(k, |terms| buckets::multiply_vartime(group, point, terms, table.magnitudes()))
        }
        Algorithm::Horner(scan) => scan.with_terms(k, |terms| horner::multiply_vartime(group, point, terms)),
        Algorithm::TwoThreads => two_threads::multiply_vartime(group, point, k),
    }
}

/// P or −P, as the digit's sign is.
fn signed_vartime<G: Group>(group: &G, point: &G::Point, digit: i64) -> G::Point {
    if digit < 0 { group.negate(point) } else { *point }
}

/// For each term, least significant first, its digit's magnitude and ±2^position·P.
fn doublings_vartime<G: Group>(
    group: &G,
    point: &G::Point,
    terms: impl Iterator<Item = Term>,
) -> impl Iterator<Item = (usize, G::Point)> {
    let (mut power, mut exponent) = (*point, 0);
    terms.map(move |(position, digit)| {
        (power, exponent) = (group.double_times(&power, position - exponent), position);
        (digit.unsigned_abs() as usize, signed_vartime(group, &power, digit))
    })
}
