//! Carry-less products by the PMULL instruction of AArch64.

use std::arch::aarch64::{vdupq_n_s64, vextq_u64, vmull_p64, vreinterpretq_u64_p128, vshlq_u64};
use std::arch::is_aarch64_feature_detected;

use super::Element;
use super::block::Block;
use super::kernels::Kernels;
use super::modulus::Modulus;
use super::product::{self, Lanes};

/// Proof that the CPU has PMULL, which Rust counts as part of the feature `aes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pmull(());

impl Pmull {
    pub fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("aes").then_some(Self(()))
    }

    pub(super) fn kernels<const K: usize, const N: usize, const R: usize>(self) -> Kernels<K> {
        Kernels { mul: mul::<K, N, R>, square_times: square_times::<K, N, R>, pairs: None }
    }
}

#[target_feature(enable = "aes")]
fn mul<const K: usize, const N: usize, const R: usize>(
    modulus: &Modulus<K>,
    a: &Element<K>,
    b: &Element<K>,
) -> Element<K> {
    product::mul::<One, K, N, R>(modulus, &a.map(One), &b.map(One)).map(|lane| lane.0)
}

#[target_feature(enable = "aes")]
fn square_times<const K: usize, const N: usize, const R: usize>(
    modulus: &Modulus<K>,
    a: &Element<K>,
    count: usize,
) -> Element<K> {
    product::square_times::<One, K, N, R>(modulus, a.map(One), count).map(|lane| lane.0)
}

#[inline]
#[target_feature(enable = "aes")]
fn mul_words(a: u64, b: u64) -> Block {
    Block(vreinterpretq_u64_p128(vmull_p64(a, b)))
}

/// One block. Only the kernels of [`Pmull`] use this type.
#[derive(Clone, Copy)]
struct One(Block);

impl Lanes for One {
    #[inline(always)]
    fn splat(block: Block) -> Self {
        Self(block)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline(always)]
    fn straddle(self, above: Self) -> Self {
        // SAFETY: NEON is part of AArch64.
        Self(Block(unsafe { vextq_u64::<1>(self.0.0, above.0.0) }))
    }

    #[inline(always)]
    fn mul(self, other: Self, high: bool) -> Self {
        let (a, b) = (self.0.words()[usize::from(high)], other.0.words()[usize::from(high)]);
        // SAFETY: the kernels that use this type run only where PMULL was detected.
        Self(unsafe { mul_words(a, b) })
    }

    #[inline(always)]
    fn squares(self) -> [Self; 2] {
        [self.mul(self, false), self.mul(self, true)]
    }

    #[inline(always)]
    fn shift_up(self, count: Block) -> Self {
        // SAFETY: NEON is part of AArch64.
        Self(Block(unsafe { vshlq_u64(self.0.0, vdupq_n_s64(count.words()[0].cast_signed())) }))
    }

    #[inline(always)]
    fn shift_down(self, count: Block) -> Self {
        // SAFETY: NEON is part of AArch64.
        Self(Block(unsafe { vshlq_u64(self.0.0, vdupq_n_s64(-count.words()[0].cast_signed())) }))
    }
}
