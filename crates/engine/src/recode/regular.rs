//! The regular form of Joye and Tunstall: |k| or |k| + 1, whichever is odd, as Σ dᵢ·2^(iw), with every dᵢ odd
//! and below 2^w in size.
//!
//! Digit i depends only on bits iw + 1 to iw + w, so the digits can be read in any order, in constant time.

use crate::scalar::Magnitude;

/// The number of digits for a `bits`-bit scalar.
pub fn length(bits: usize, width: usize) -> usize {
    bits.div_ceil(width).max(1)
}

/// Each digit but the top one borrows from the digit above, if that makes the latter odd.
#[inline]
pub fn digit<'a>(k: impl Into<Magnitude<'a>>, index: usize, length: usize, width: usize) -> i64 {
    let window = k.into().window(index * width, width + 1) as i64 | 1;
    if index + 1 < length { window - (1 << width) } else { window }
}
