//! The multiplication routines of one field on one instruction set.
//!
//! A field holds them as pointers, picked when it is made. So the curve code is compiled once for each size
//! of element, and not again for each modulus and CPU; a well-predicted call is cheap beside a product.

use super::Element;
use super::modulus::Modulus;
#[cfg(target_arch = "aarch64")]
use super::pmull::Pmull;
use super::portable;
#[cfg(target_arch = "x86_64")]
use super::x86::{Pclmul, Vpclmul};

/// An instruction set for carry-less products. Only those that this CPU has can be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carryless {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Pclmul(Pclmul),
    #[cfg(target_arch = "x86_64")]
    Vpclmul(Vpclmul),
    #[cfg(target_arch = "aarch64")]
    Pmull(Pmull),
}

impl Carryless {
    /// Those of this CPU, the fastest last.
    pub fn available() -> impl Iterator<Item = Self> {
        let found = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Pclmul::detect().map(Self::Pclmul),
            #[cfg(target_arch = "x86_64")]
            Vpclmul::detect().map(Self::Vpclmul),
            #[cfg(target_arch = "aarch64")]
            Pmull::detect().map(Self::Pmull),
        ];
        found.into_iter().flatten()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Pclmul(_) => "pclmul",
            #[cfg(target_arch = "x86_64")]
            Self::Vpclmul(_) => "vpclmul",
            #[cfg(target_arch = "aarch64")]
            Self::Pmull(_) => "pmull",
        }
    }

    /// The kernels for a modulus of N words whose tail has at most R, on elements of K blocks.
    pub(super) fn kernels<const K: usize, const N: usize, const R: usize>(self) -> Kernels<K> {
        match self {
            Self::Portable => portable::kernels::<K, N, R>(),
            #[cfg(target_arch = "x86_64")]
            Self::Pclmul(pclmul) => pclmul.kernels::<K, N, R>(),
            #[cfg(target_arch = "x86_64")]
            Self::Vpclmul(vpclmul) => vpclmul.kernels::<K, N, R>(),
            #[cfg(target_arch = "aarch64")]
            Self::Pmull(pmull) => pmull.kernels::<K, N, R>(),
        }
    }
}

type Mul<const K: usize> = unsafe fn(&Modulus<K>, &Element<K>, &Element<K>) -> Element<K>;
type SquareTimes<const K: usize> = unsafe fn(&Modulus<K>, &Element<K>, usize) -> Element<K>;
type MulPair<const K: usize> =
    unsafe fn(&Modulus<K>, &Element<K>, &Element<K>, &Element<K>, &Element<K>) -> [Element<K>; 2];
type SquarePairTimes<const K: usize> =
    unsafe fn(&Modulus<K>, &Element<K>, &Element<K>, usize) -> [Element<K>; 2];

/// The routines are unsafe only on a CPU that lacks their instructions, and only a [`Carryless`] gives them.
#[derive(Clone)]
pub struct Kernels<const K: usize> {
    pub mul: Mul<K>,
    pub square_times: SquareTimes<K>,
    /// Two at once, where that is faster than one after the other.
    pub pairs: Option<(MulPair<K>, SquarePairTimes<K>)>,
}
