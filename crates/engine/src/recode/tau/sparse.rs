//! The width-w τ-NAF, in variable time. It is defined one division by τ at a time, as hardware finds it.

use super::ring::{Small, difference, over_tau, sum};
use super::{DigitSet, Frobenius, RUN};
use crate::Scalar;

/// Calls `visit(position, u)` for each non-zero digit of |k|, least significant first.
///
/// The reduction is the lazy one of Brumley and Järvinen, whose remainders have the digits 0 and 1. The
/// recoding is Solinas's: while the value is odd, take off the αᵤ that leaves a multiple of τ^w.
pub fn for_each_term(frobenius: Frobenius, k: &Scalar, digits: &DigitSet, visit: &mut dyn FnMut(usize, i64)) {
    let lazy = |low, count| peel(frobenius, low, count, |_, [c0, _]| Some([c0 & 1, 0]));
    let mut rest = frobenius.reduce(k, k.length_vartime(), false, lazy);
    let mut start = 0;
    while !rest.is_zero_vartime() {
        let taken = peel(frobenius, rest.low(), RUN, |place, low| {
            (low[0] % 2 != 0).then(|| {
                let u = digits.residue(low);
                visit(start + place, u);
                digits.value_vartime(u)
            })
        });
        frobenius.divide(&mut rest, taken, RUN);
        start += RUN;
    }
}

/// Divides `low` by τ, `count` times, first taking off any digit that `choose(place, low)` gives. Returns the
/// sum of the digits, each at its place.
#[inline(always)]
fn peel(
    frobenius: Frobenius,
    mut low: Small,
    count: usize,
    mut choose: impl FnMut(usize, Small) -> Option<Small>,
) -> Small {
    let mut taken = [0; 2];
    for place in 0..count {
        if let Some(digit) = choose(place, low) {
            (low, taken) = (difference(low, digit), sum(taken, frobenius.at_place(digit, place)));
        }
        low = over_tau(low, frobenius.mu);
    }
    taken
}

/// Every digit of |k|, least significant first.
pub fn recode(frobenius: Frobenius, k: &Scalar, width: usize) -> Vec<i64> {
    let mut digits = Vec::new();
    for_each_term(frobenius, k, frobenius.digit_set(width), &mut |position, digit| {
        digits.resize(position, 0);
        digits.push(digit);
    });
    digits
}
