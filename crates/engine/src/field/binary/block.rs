//! Two words of a polynomial over GF(2), in a vector register where every CPU of the architecture has one.
//!
//! The kernels load whole vectors, and a load stalls if it follows two narrower stores. So the sums and
//! selections between the kernels use vectors too.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::{uint64x2_t, vandq_u64, veorq_u64};
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m128i, _mm_and_si128, _mm_xor_si128};
use std::mem::transmute;
use std::ops::{BitAnd, BitXor};

use crate::mask::{Mask, Select};

cfg_select! {
    target_arch = "x86_64" => { type Register = __m128i; }
    target_arch = "aarch64" => { type Register = uint64x2_t; }
    _ => { type Register = u128; }
}

#[derive(Clone, Copy)]
pub struct Block(pub Register);

impl Block {
    pub const ZERO: Self = Self::new([0; 2]);

    /// The low word comes first.
    #[inline(always)]
    pub const fn new(words: [u64; 2]) -> Self {
        // SAFETY: both types are 128 bits, with no invalid values.
        Self(unsafe { transmute::<[u64; 2], Register>(words) })
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        // SAFETY: both types are 128 bits, with no invalid values.
        unsafe { transmute::<Register, [u64; 2]>(self.0) }
    }
}

impl BitXor for Block {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        cfg_select! {
            // SAFETY: SSE2 is part of x86-64.
            target_arch = "x86_64" => { Self(unsafe { _mm_xor_si128(self.0, other.0) }) }
            // SAFETY: NEON is part of AArch64.
            target_arch = "aarch64" => { Self(unsafe { veorq_u64(self.0, other.0) }) }
            _ => { Self(self.0 ^ other.0) }
        }
    }
}

impl BitAnd for Block {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        cfg_select! {
            // SAFETY: SSE2 is part of x86-64.
            target_arch = "x86_64" => { Self(unsafe { _mm_and_si128(self.0, other.0) }) }
            // SAFETY: NEON is part of AArch64.
            target_arch = "aarch64" => { Self(unsafe { vandq_u64(self.0, other.0) }) }
            _ => { Self(self.0 & other.0) }
        }
    }
}

impl Select for Block {
    #[inline(always)]
    fn select(condition: Mask, if_true: &Self, if_false: &Self) -> Self {
        *if_false ^ (Self::new([condition.word(); 2]) & (*if_true ^ *if_false))
    }
}
