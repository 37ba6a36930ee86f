//! Scalar multiplication in any [`Group`]. No method reduces k by an order or assumes that P is in the
//! subgroup, and none allocates on one thread.

mod buckets;
mod group;
mod horner;
mod koblitz;
mod ladder;
mod strategy;
mod tau_buckets;
mod tau_window;
mod two_threads;
mod window;

use crate::Scalar;
use crate::mask::Select;
use crate::recode::Term;
pub use group::Group;
pub use horner::multiply_add_vartime;
pub use koblitz::{KoblitzGroup, TabulatedGroup};
pub use strategy::{Algorithm, Coordinates, Method, Strategy};
pub use tau_buckets::multiply_tau_vartime;
pub use tau_window::{multiply_tau_window, tau_window_fits};

/// kP. The constant-time methods read at least `scalar_bits` bits of k.
pub fn multiply<G: Group>(
    group: &G,
    point: &G::Point,
    k: &Scalar,
    scalar_bits: usize,
    strategy: Strategy,
) -> G::Point {
    let point = &apply_sign(group, point, k);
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
        Algorithm::TauWindow { .. } | Algorithm::TauBuckets { .. } => {
            unreachable!("only Koblitz curves accept these methods, and they run them themselves")
        }
    }
}

/// The point whose |k|-th multiple is kP.
pub fn apply_sign<G: Group>(group: &G, point: &G::Point, k: &Scalar) -> G::Point {
    Select::select(k.is_negative(), &group.negate(point), point)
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
