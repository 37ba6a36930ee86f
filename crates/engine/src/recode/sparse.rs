//! Recodings whose digits are zero or odd, found from right to left, in variable time.

use crate::Scalar;

/// The rule "if k is odd, emit k modulo 2^width and take it off".
#[derive(Clone, Copy)]
pub struct Rule {
    width: usize,
    /// Whether the residue is the one nearest zero, rather than the positive one.
    signed: bool,
}

impl Rule {
    pub const BINARY: Self = Self { width: 1, signed: false };
    pub const NAF: Self = Self::wnaf(2);
    /// The {0, 1, 3}-NAF of Bafandehkar and others.
    pub const NAF_013: Self = Self { width: 2, signed: false };

    pub const fn wnaf(width: usize) -> Self {
        Self { width, signed: true }
    }

    /// The digits' magnitudes are the first this many odd numbers.
    pub fn magnitudes(self) -> usize {
        1 << (self.width - 1 - usize::from(self.signed))
    }

    /// The non-zero digits of |k| as (position, digit), least significant first.
    pub fn terms(self, k: &Scalar) -> impl Iterator<Item = (usize, i64)> {
        // What is left to recode is (|k| >> position) + carry.
        let (mut position, mut carry) = (0, 0);
        std::iter::from_fn(move || {
            let start = (position..=k.bits()).find(|&index| k.window(index, 1) != carry)?;
            let residue = k.window(start, self.width) + carry;
            carry = u64::from(self.signed && residue > 1 << (self.width - 1));
            position = start + self.width;
            Some((start, residue as i64 - (carry << self.width) as i64))
        })
    }
}
