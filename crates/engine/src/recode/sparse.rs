//! The binary form and the width-w non-adjacent forms, found from right to left, in variable time.

use super::Term;
use crate::scalar::Magnitude;

/// A run of equal bits is skipped this many at a time.
const STRIDE: usize = 63;

/// The rule "if k is odd, emit its residue modulo 2^width that is nearest zero, and take it off".
#[derive(Clone, Copy)]
pub struct Rule {
    width: usize,
}

impl Rule {
    pub const BINARY: Self = Self::wnaf(1);
    pub const NAF: Self = Self::wnaf(2);

    pub const fn wnaf(width: usize) -> Self {
        Self { width }
    }

    /// The digits' magnitudes are the first this many odd numbers.
    pub fn magnitudes(self) -> usize {
        1 << self.width.saturating_sub(2)
    }

    /// The terms of |k|, least significant first.
    pub fn terms<'a>(self, k: impl Into<Magnitude<'a>>) -> impl Iterator<Item = Term> {
        let k = k.into();
        // What is left to recode is (|k| >> position) + carry.
        let (mut position, mut carry) = (0, 0);
        std::iter::from_fn(move || {
            let start = (position..=k.bits).step_by(STRIDE).find_map(|index| {
                let differing = k.window(index, STRIDE) ^ (carry * ((1 << STRIDE) - 1));
                (differing != 0).then(|| index + differing.trailing_zeros() as usize)
            })?;
            let residue = k.window(start, self.width) + carry;
            carry = u64::from(residue > 1 << (self.width - 1));
            position = start + self.width;
            Some((start, residue as i64 - (carry << self.width) as i64))
        })
    }
}
