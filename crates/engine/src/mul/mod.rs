//! Scalar multiplication in any [`Group`]. No method assumes that P is in the subgroup unless the curve is its own
//! subgroup, and one kP on one thread does not allocate.

mod buckets;
mod fixed_base;
mod group;
mod horner;
mod interleaved;
mod koblitz;
mod ladder;
mod lockstep;
mod mixed;
mod mixed_window;
mod strategy;
mod tau_buckets;
mod tau_window;
mod two_threads;
mod window;

use crate::Scalar;
use crate::mask::Select;
use crate::recode::Term;
pub use fixed_base::Rows;
pub use group::Group;
pub use horner::multiply_add_vartime;
pub use interleaved::{OddMultiples, multiply_interleaved_vartime};
pub use koblitz::{KoblitzGroup, TabulatedGroup};
pub use lockstep::{DoublingGroup, LockstepGroup, lockstep_fits, multiply_lockstep, multiply_tau_lockstep};
pub use mixed::MixedGroup;
pub use mixed_window::{mixed_window_fits, multiply_mixed_window};
pub use strategy::{Algorithm, Coordinates, DEFAULT_WIDTH, Method, Strategy};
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

/// The addend of each point, unless one has none.
fn addends_vartime<G: MixedGroup>(group: &G, points: &[G::Point]) -> Option<Vec<G::Addend>> {
    points.iter().all(|point| !group.lacks_addend(point).reveal()).then(|| {
        let mut table = vec![group.blank_addend(); points.len()];
        group.to_addends(points, &mut table);
        table
    })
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
