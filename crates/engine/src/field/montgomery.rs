//! The kernel for any odd prime, in Montgomery form.

use num_bigint::BigUint;

use super::portable::Portable;
use super::prime::Kernel;
use super::product::{Multiplier, Wide, product, unrolled};
use super::{Canonical, Instructions, limbs};

/// Arithmetic modulo p < R = 2^(64N), on fully reduced numbers.
///
/// It holds its instructions as a value, so the curve code is compiled once for each limb count and not again for
/// each CPU. A well-predicted branch is cheap beside a product.
pub struct Montgomery<const N: usize> {
    p: [u64; N],
    /// −1/p modulo 2^64.
    minus_inverse: u64,
    instructions: Instructions,
}

impl<const N: usize> Montgomery<N> {
    pub fn new(p: &BigUint, instructions: Instructions) -> Self {
        let p: [u64; N] = Canonical::new(p).low_limbs();
        Self { p, minus_inverse: limbs::invert_word(p[0]).wrapping_neg(), instructions }
    }

    /// (low + high·R)/R, for high < p.
    ///
    /// A round takes t < R to (t + p·q)/2^64 < R. After N of them t ≤ p, so one subtraction ends it.
    #[inline(always)]
    fn reduce(&self, multiplier: impl Multiplier, [mut t, high]: Wide<N>) -> [u64; N] {
        unrolled!(_round in 0..N => {
            let quotient = t[0].wrapping_mul(self.minus_inverse);
            let top = multiplier.accumulate(&mut t, &self.p, quotient);
            t = limbs::shift_in(&t, top);
        });
        limbs::add_modulo(&t, &high, &self.p)
    }

    #[inline(never)]
    fn mul_by(&self, multiplier: impl Multiplier, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        self.reduce(multiplier, product(multiplier, a, b))
    }

    #[inline(never)]
    fn square_by(&self, multiplier: impl Multiplier, a: &[u64; N]) -> [u64; N] {
        self.reduce(multiplier, multiplier.square(a))
    }
}

impl<const N: usize> Kernel<N> for Montgomery<N> {
    const IS_MONTGOMERY: bool = true;

    #[inline(always)]
    fn instructions(&self) -> Instructions {
        self.instructions
    }

    #[inline]
    fn add(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        limbs::add_modulo(a, b, &self.p)
    }

    #[inline]
    fn sub(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        limbs::sub_modulo(a, b, &self.p)
    }

    #[inline]
    fn mul(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        match self.instructions {
            Instructions::Portable => self.mul_by(Portable, a, b),
            #[cfg(target_arch = "x86_64")]
            Instructions::Adx(adx) => self.mul_by(adx, a, b),
        }
    }

    #[inline]
    fn square(&self, a: &[u64; N]) -> [u64; N] {
        match self.instructions {
            Instructions::Portable => self.square_by(Portable, a),
            #[cfg(target_arch = "x86_64")]
            Instructions::Adx(adx) => self.square_by(adx, a),
        }
    }
}
