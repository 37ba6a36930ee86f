//! The k of kP.

use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};
use zeroize::Zeroizing;

use crate::error::{Error, Result, refuse};
use crate::field::MAX_LIMBS;
use crate::mask::Mask;

/// The longest scalar, in bits.
pub const MAX_SCALAR_BITS: usize = 65_536;

/// Every scalar has room for the longest order and one window more, so a short one is read like any other.
const MIN_LIMBS: usize = MAX_LIMBS + 1;

/// A signed integer of up to [`MAX_SCALAR_BITS`] bits, wiped when it is dropped.
///
/// Its value and sign are secret. Its length shows in the time of kP only where it passes the curve's
/// [`scalar_bits`](crate::Curve::scalar_bits). Big integers take variable time, so make a secret scalar with
/// [`Scalar::from_be_bytes`].
#[derive(Clone)]
pub struct Scalar {
    magnitude: Zeroizing<Vec<u64>>,
    negative: Zeroizing<u64>,
    bits: usize,
}

impl Scalar {
    /// Reads an unsigned big-endian integer. Its length is that of `bytes`, leading zeros included.
    pub fn from_be_bytes(bytes: &[u8]) -> Result<Self> {
        check_length(8 * bytes.len() as u64)?;
        let limbs =
            bytes.rchunks(8).map(|chunk| chunk.iter().fold(0, |limb, &byte| limb << 8 | u64::from(byte)));
        Ok(Self::from_limbs(limbs, 8 * bytes.len()))
    }

    /// Reads an unsigned little-endian integer.
    pub(crate) fn from_le_array<const N: usize>(bytes: &[u8; N]) -> Self {
        const { assert!(8 * N <= MAX_SCALAR_BITS) };
        let limbs =
            bytes.chunks(8).map(|chunk| chunk.iter().rfold(0, |limb, &byte| limb << 8 | u64::from(byte)));
        Self::from_limbs(limbs, 8 * N)
    }

    /// For orders, cofactors and other public numbers that are known to be within the limit.
    pub(crate) fn from_public(value: &BigUint) -> Self {
        Self::from_limbs(value.iter_u64_digits(), value.bits() as usize)
    }

    fn from_limbs(limbs: impl Iterator<Item = u64>, bits: usize) -> Self {
        let mut magnitude = Zeroizing::new(vec![0; bits.div_ceil(64).max(MIN_LIMBS)]);
        for (slot, limb) in magnitude.iter_mut().zip(limbs) {
            *slot = limb;
        }
        Self { magnitude, negative: Zeroizing::new(0), bits }
    }

    /// A public bound: |k| < 2^bits.
    pub(crate) fn bits(&self) -> usize {
        self.bits
    }

    /// The length of |k|, without its leading zeros.
    pub(crate) fn length_vartime(&self) -> usize {
        let top = self.limbs().iter().rposition(|&limb| limb != 0);
        top.map_or(0, |top| 64 * top + self.magnitude[top].ilog2() as usize + 1)
    }

    /// The limbs of |k| that hold its [`Scalar::bits`], least significant first.
    pub(crate) fn limbs(&self) -> &[u64] {
        &self.magnitude[..self.bits.div_ceil(64)]
    }

    pub(crate) fn is_negative(&self) -> Mask {
        Mask::from_bit(*self.negative)
    }

    /// The `count` < 64 bits of |k| from bit `start` up. The place is public.
    pub(crate) fn window(&self, start: usize, count: usize) -> u64 {
        let limb = |index: usize| u128::from(self.magnitude.get(index).copied().unwrap_or(0));
        let pair = limb(start / 64) | limb(start / 64 + 1) << 64;
        (pair >> (start % 64)) as u64 & ((1 << count) - 1)
    }
}

fn check_length(bits: u64) -> Result<()> {
    if bits > MAX_SCALAR_BITS as u64 {
        refuse!("the scalar has {bits} bits; the limit is {MAX_SCALAR_BITS}");
    }
    Ok(())
}

impl From<u64> for Scalar {
    fn from(value: u64) -> Self {
        Self::from_limbs([value].into_iter(), 64)
    }
}

impl TryFrom<&BigInt> for Scalar {
    type Error = Error;

    fn try_from(value: &BigInt) -> Result<Self> {
        check_length(value.bits())?;
        let mut scalar = Self::from_public(value.magnitude());
        *scalar.negative = u64::from(value.sign() == Sign::Minus);
        Ok(scalar)
    }
}

impl fmt::Debug for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scalar(..)")
    }
}
