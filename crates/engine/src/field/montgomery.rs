//! GF(p) for any odd prime, in Montgomery form.

use num_bigint::BigUint;

use super::safegcd::Divider;
use super::{Canonical, Field, limbs};
use crate::mask::{Mask, Select};

/// The inner loop of a product, which is all that differs between back ends.
pub trait Multiplier: Copy + Send + Sync + 'static {
    /// Adds a·word to `sum`, and returns the limb that does not fit.
    fn accumulate<const N: usize>(self, sum: &mut [u64; N], a: &[u64; N], word: u64) -> u64;
}

/// GF(p) for p < R = 2^(64N). The element x is held as xR mod p, fully reduced.
pub struct Montgomery<M, const N: usize> {
    p: [u64; N],
    /// −1/p modulo 2^64.
    minus_inverse: u64,
    r: [u64; N],
    r_squared: [u64; N],
    divider: Divider,
    multiplier: M,
}

impl<M: Multiplier, const N: usize> Montgomery<M, N> {
    pub fn new(p: &BigUint, multiplier: M) -> Self {
        let r = (BigUint::from(1u32) << (64 * N)) % p;
        let modulus = Canonical::new(p);
        Self {
            p: modulus.low_limbs(),
            minus_inverse: limbs::invert_word(modulus.0[0]).wrapping_neg(),
            r: Canonical::new(&r).low_limbs(),
            r_squared: Canonical::new(&(&r * &r % p)).low_limbs(),
            divider: Divider::new(&modulus, p.bits() as usize),
            multiplier,
        }
    }

    /// Reduces low + top·R, which must be below 2p.
    #[inline(always)]
    fn reduce_once(&self, low: &[u64; N], top: bool) -> [u64; N] {
        let (difference, borrow) = limbs::sub(low, &self.p);
        let (_, is_below_p) = limbs::sub_with_borrow(top.into(), 0, borrow);
        self.add_p_if(is_below_p, &difference)
    }

    #[inline(always)]
    fn add_p_if(&self, condition: bool, value: &[u64; N]) -> [u64; N] {
        limbs::add(value, &Select::select(Mask::from_bit(condition.into()), &self.p, &[0; N])).0
    }
}

impl<M: Multiplier, const N: usize> Field for Montgomery<M, N> {
    type Element = [u64; N];

    fn import(&self, value: &Canonical) -> [u64; N] {
        self.mul(&value.low_limbs(), &self.r_squared)
    }

    fn export(&self, a: &[u64; N]) -> Canonical {
        Canonical::from_limbs(&self.mul(a, &std::array::from_fn(|index| u64::from(index == 0))))
    }

    #[inline(always)]
    fn zero(&self) -> [u64; N] {
        [0; N]
    }

    #[inline(always)]
    fn one(&self) -> [u64; N] {
        self.r
    }

    #[inline(always)]
    fn is_zero(&self, a: &[u64; N]) -> Mask {
        Mask::is_zero(a.iter().fold(0, |any, limb| any | limb))
    }

    #[inline]
    fn add(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (sum, carry) = limbs::add(a, b);
        self.reduce_once(&sum, carry)
    }

    #[inline]
    fn sub(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (difference, borrow) = limbs::sub(a, b);
        self.add_p_if(borrow, &difference)
    }

    /// ab/R, by coarsely integrated operand scanning (Koç, Acar and Kaliski, 1996).
    ///
    /// A round takes t < 2p to (t + a·word + p·q)/2^64 < (2p + 2p·(2^64 − 1))/2^64 = 2p. So one bit above the
    /// N limbs is enough, even for p just under R.
    #[inline(never)]
    fn mul(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (mut t, mut top) = ([0; N], false);
        for &word in b {
            let product_high = self.multiplier.accumulate(&mut t, a, word);
            let quotient = t[0].wrapping_mul(self.minus_inverse);
            let reduction_high = self.multiplier.accumulate(&mut t, &self.p, quotient);
            let high;
            (high, top) = limbs::add_with_carry(product_high, reduction_high, top);
            t = std::array::from_fn(|index| if index + 1 < N { t[index + 1] } else { high });
        }
        self.reduce_once(&t, top)
    }

    fn invert(&self, a: &[u64; N]) -> [u64; N] {
        // R²/(aR) = (1/a)·R.
        self.divider.divide(&Canonical::from_limbs(&self.r_squared), &Canonical::from_limbs(a)).low_limbs()
    }
}
