//! Constant-time modular division: Bernstein and Yang, "Fast constant-time gcd computation and modular
//! inversion" (2019). The division steps run in batches on single words, and each batch is then applied to
//! the whole numbers as one matrix. The range kept for d and e is that of libsecp256k1's notes on the paper.

use super::{Canonical, MAX_LIMBS, limbs};
use crate::mask::Mask;

/// Division steps in a batch, and bits in a digit. The entries of a batch's matrix then fit an `i64`.
const BATCH: usize = 62;
const DIGIT_MASK: i64 = (1 << BATCH) - 1;
const MAX_DIGITS: usize = MAX_LIMBS + 1;

/// A signed integer in radix 2^62. The top digit in use has the sign; the others are in [0, 2^62).
type Digits = [i64; MAX_DIGITS];

/// A row (u, v) of a batch's matrix, which takes (f, g) to (uf + vg)/2^62. |u| + |v| ≤ 2^62.
type Row = [i64; 2];

/// Divides modulo one odd prime.
pub struct Divider {
    p: Digits,
    /// 1/p modulo 2^64.
    inverse: i64,
    digits: usize,
    batches: usize,
}

impl Divider {
    pub fn new(p: &Canonical, bits: usize) -> Self {
        // Theorem 11.2 of the paper: this many steps bring any g to zero.
        let steps = (49 * bits + if bits < 46 { 80 } else { 57 }) / 17;
        Self {
            p: to_digits(p),
            inverse: limbs::invert_word(p.0[0]) as i64,
            digits: (bits + 1).div_ceil(BATCH),
            batches: steps.div_ceil(BATCH),
        }
    }

    /// numerator/denominator, or zero if the denominator is zero. Both must be reduced.
    pub fn divide(&self, numerator: &Canonical, denominator: &Canonical) -> Canonical {
        // Modulo p, d·denominator = f·numerator and e·denominator = g·numerator. d and e stay in (−2p, p).
        let (mut f, mut g) = (self.p, to_digits(denominator));
        let (mut d, mut e) = ([0; MAX_DIGITS], to_digits(numerator));
        let mut delta = 1;
        for _ in 0..self.batches {
            let [upper, lower] = division_steps(&mut delta, f[0], g[0]);
            (f, g) = (self.combine(upper, &f, &g, 0), self.combine(lower, &f, &g, 0));
            (d, e) = (self.combine_modulo_p(upper, &d, &e), self.combine_modulo_p(lower, &d, &e));
        }
        // Now f = ±1, and the quotient is d·f. If the denominator was zero, d still is.
        let d = self.scale_and_lift(&d, 1, self.sign(&d));
        let d = self.scale_and_lift(&d, self.sign(&f) | 1, 0);
        from_digits(&self.scale_and_lift(&d, 1, self.sign(&d)))
    }

    /// −1 if `value` is negative, else 0.
    fn sign(&self, value: &Digits) -> i64 {
        spread(value[self.digits - 1] >> 63)
    }

    /// (ux + vy + multiple·p)/2^62, which must be exact.
    #[inline(always)]
    fn combine(&self, [u, v]: Row, x: &Digits, y: &Digits, multiple: i64) -> Digits {
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        let column = |i: usize| product(u, x[i]) + product(v, y[i]) + product(multiple, self.p[i]);
        let mut result = [0; MAX_DIGITS];
        let mut carry = column(0) >> BATCH;
        for index in 1..self.digits {
            carry += column(index);
            result[index - 1] = carry as i64 & DIGIT_MASK;
            carry >>= BATCH;
        }
        result[self.digits - 1] = carry as i64;
        result
    }

    /// (ux + vy)/2^62 modulo p.
    ///
    /// Adding p to a negative x or y brings it into (−p, p), and so the sum into (−2^62·p, 2^62·p). Taking
    /// off fewer than 2^62 times p clears the low digit, and leaves the quotient in (−2p, p).
    #[inline(always)]
    fn combine_modulo_p(&self, [u, v]: Row, x: &Digits, y: &Digits) -> Digits {
        let lift = (u & self.sign(x)) + (v & self.sign(y));
        let low = u.wrapping_mul(x[0]).wrapping_add(v.wrapping_mul(y[0]));
        let excess = self.inverse.wrapping_mul(low).wrapping_add(lift) & DIGIT_MASK;
        self.combine([u, v], x, y, lift - excess)
    }

    /// sign·value for sign = ±1, plus p if `lift` is −1.
    fn scale_and_lift(&self, value: &Digits, sign: i64, lift: i64) -> Digits {
        let mut result = [0; MAX_DIGITS];
        let mut carry = 0;
        for index in 0..self.digits {
            carry += sign * value[index] + (self.p[index] & lift);
            result[index] = if index + 1 < self.digits { carry & DIGIT_MASK } else { carry };
            carry >>= BATCH;
        }
        result
    }
}

/// The low bit of `word` in every bit, out of the optimiser's sight.
#[inline(always)]
fn spread(word: i64) -> i64 {
    Mask::from_bit(word as u64 & 1).word() as i64
}

/// The matrix of 62 division steps, which depends only on the low 62 bits of f and g. One step takes
/// (δ, f, g) to (1 − δ, g, (g − f)/2) if δ > 0 and g is odd, and else to (1 + δ, f, (g + (g mod 2)·f)/2).
fn division_steps(delta: &mut i64, mut f: i64, mut g: i64) -> [Row; 2] {
    let (mut upper, mut lower) = ([1, 0], [0, 1]);
    for _ in 0..BATCH {
        let (positive, odd) = (spread(-*delta >> 63), spread(g));
        let swap = positive & odd;
        // The old g is the new g plus f, so the swap is one more addition.
        let step = |x: &mut i64, y: &mut i64| {
            *y = y.wrapping_add((*x ^ positive).wrapping_sub(positive) & odd);
            *x = x.wrapping_add(*y & swap);
        };
        step(&mut f, &mut g);
        step(&mut upper[0], &mut lower[0]);
        step(&mut upper[1], &mut lower[1]);
        *delta = (*delta ^ swap) - swap + 1;
        // Doubling f's row stands for halving g's, and keeps the matrix whole.
        g >>= 1;
        upper = [upper[0] << 1, upper[1] << 1];
    }
    [upper, lower]
}

fn to_digits(value: &Canonical) -> Digits {
    let limb = |index: usize| u128::from(value.0.get(index).copied().unwrap_or(0));
    std::array::from_fn(|index| {
        let (start, shift) = (index * BATCH / 64, index * BATCH % 64);
        ((limb(start) | limb(start + 1) << 64) >> shift) as i64 & DIGIT_MASK
    })
}

/// Limb i starts 2i ≤ 30 bits into digit i, so it ends within digit i + 1.
fn from_digits(digits: &Digits) -> Canonical {
    Canonical(std::array::from_fn(|i| {
        (digits[i] as u64) >> (2 * i) | (digits[i + 1] as u64) << (BATCH - 2 * i)
    }))
}
