//! Regular signed windows: |k| = Σ dᵢ·2^(iw), with dᵢ in [−2^(w−1), 2^(w−1)].
//!
//! Digit i depends only on bits iw − 1 to iw + w − 1, so the digits can be read in any order, in constant
//! time.

use crate::scalar::Magnitude;

/// The number of digits for a `bits`-bit scalar. The top window must end in a zero, or it would be negative.
pub fn length(bits: usize, width: usize) -> usize {
    (bits + 1).div_ceil(width)
}

/// The window as a two's complement number, plus the bit below it.
#[inline]
pub fn digit<'a>(k: impl Into<Magnitude<'a>>, index: usize, width: usize) -> i64 {
    let (k, start) = (k.into(), index * width);
    let below = if index == 0 { 0 } else { k.window(start - 1, 1) };
    let signed = (k.window(start, width) as i64) << (64 - width) >> (64 - width);
    signed + below as i64
}
