//! τ-adic recodings, for Koblitz curves.
//!
//! τ is the Frobenius map (x, y) → (x², y²). τ^m fixes every point, so k is first reduced modulo τ^m − 1,
//! which halves the digits. The usual modulus (τ^m − 1)/(τ − 1) is right only in the prime-order subgroup.
//!
//! A run of divisions by τ is worked out on the low words, and then applied to the whole number at once.

mod digits;
pub mod regular;
mod ring;
pub mod sparse;

use super::MAX_WIDTH;
use crate::field::MAX_FIELD_BITS;
use crate::{MAX_SCALAR_BITS, Scalar};
pub use digits::{DigitSet, MAX_DIGITS};
use ring::{LIMB_BITS, Large, Small, conjugate, limbs_for, sum, times_tau};

/// The divisions in a run. Each spoils one bit of the low words, and the last digit still needs its window.
const RUN: usize = LIMB_BITS - MAX_WIDTH;

/// Limbs for any reduced scalar, and for most that are not.
const SHORT: usize = limbs_for(MAX_FIELD_BITS + 64);

/// The Frobenius map of a Koblitz curve over GF(2^m): τ² = μτ − 2, and τ^m = 1.
#[derive(Clone, Copy)]
pub struct Frobenius {
    mu: i64,
    degree: usize,
    /// τ^i, up to a whole run.
    powers: &'static [Small; RUN + 1],
}

impl Frobenius {
    /// That of y² + xy = x³ + ax² + 1, where μ = (−1)^(1−a).
    pub fn new(a_is_one: bool, degree: usize) -> Self {
        const fn powers(mu: i64) -> [Small; RUN + 1] {
            let (mut powers, mut exponent) = ([[1, 0]; RUN + 1], 0);
            while exponent < RUN {
                powers[exponent + 1] = times_tau(powers[exponent], mu);
                exponent += 1;
            }
            powers
        }
        let (mu, powers) = if a_is_one { (1, const { &powers(1) }) } else { (-1, const { &powers(-1) }) };
        Self { mu, degree, powers }
    }

    pub fn digit_set(self, width: usize) -> &'static DigitSet {
        DigitSet::get(self.mu, width)
    }

    /// An element congruent to |k| < 2^bits modulo τ^m − 1; an odd one if `make_odd`.
    ///
    /// A round writes the value as q·τ^m + r, and replaces it by q + r. That takes m/2 bits off its absolute
    /// value, and there are enough rounds to bring 2^bits down to 2^(m/2 + 1): one if bits ≤ m + 1.
    /// `remainder(low words, count)` picks the value's residue modulo τ^count, below 2.42·2^(count/2) in size.
    fn reduce(
        self,
        k: &Scalar,
        bits: usize,
        make_odd: bool,
        remainder: impl Fn(Small, usize) -> Small,
    ) -> Large<SHORT> {
        if limbs_for(bits) <= SHORT {
            self.reduce_in::<SHORT>(k, bits, make_odd, remainder)
        } else {
            self.reduce_in::<{ limbs_for(MAX_SCALAR_BITS) }>(k, bits, make_odd, remainder)
        }
    }

    #[inline(never)]
    fn reduce_in<const L: usize>(
        self,
        k: &Scalar,
        bits: usize,
        make_odd: bool,
        remainder: impl Fn(Small, usize) -> Small,
    ) -> Large<SHORT> {
        let (m, reduced_bits) = (self.degree, self.degree / 2 + 5);
        let count = |run: usize| RUN.min(m - run * RUN);
        let mut storage = [[0; 2]; MAX_FIELD_BITS.div_ceil(RUN)];
        let remainders = &mut storage[..m.div_ceil(RUN)];
        let mut value = Large::<L>::new(k, bits.max(reduced_bits));
        for rounds_left in (0..(2 * bits).saturating_sub(m + 2).div_ceil(m).max(1)).rev() {
            for (run, slot) in remainders.iter_mut().enumerate() {
                *slot = remainder(value.low(), count(run));
                self.divide(&mut value, *slot, count(run));
            }
            if make_odd && rounds_left == 0 {
                // τ^m − 1 is odd, so adding it changes the parity.
                let (is_even, top) = (!(value.low()[0] + remainders[0][0]) & 1, remainders.len() - 1);
                value.add_small([-is_even, 0]);
                remainders[top] = sum(remainders[top], self.powers[count(top)].map(|part| is_even * part));
            }
            let mut total = Large::<SHORT>::zero(reduced_bits);
            for &term in remainders.iter().rev() {
                total.mul(self.powers[RUN], self.mu);
                total.add_small(term);
            }
            value.add(&total);
        }
        let mut reduced = Large::zero(reduced_bits);
        reduced.add(&value);
        reduced
    }

    /// Replaces `value` by (value − remainder)/τ^count, which must be exact.
    fn divide<const L: usize>(self, value: &mut Large<L>, remainder: Small, count: usize) {
        // 1/τ^count is its conjugate over 2^count.
        let inverse =
            conjugate(self.powers[count], self.mu).map(|coordinate| coordinate << (LIMB_BITS - count));
        value.add_small(remainder.map(|coordinate| -coordinate));
        value.mul(inverse, self.mu);
        value.drop_limb();
    }

    /// c·τ^place, for a digit c.
    #[inline(always)]
    fn at_place(self, [c0, c1]: Small, place: usize) -> Small {
        [0, 1].map(|part| c0 * self.powers[place][part] + c1 * self.powers[place + 1][part])
    }
}
