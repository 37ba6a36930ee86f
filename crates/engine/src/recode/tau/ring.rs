//! The ring Z\[τ\], where τ² = μτ − 2 and μ = ±1. No branch or address depends on an element.

use crate::Scalar;

/// The bits of a limb. Two products of a limb and a [`Small`] coordinate, doubled, fit an `i128`.
pub const LIMB_BITS: usize = 60;

/// c₀ + c₁τ, as [c₀, c₁].
pub type Small = [i64; 2];

pub fn sum([a0, a1]: Small, [b0, b1]: Small) -> Small {
    [a0 + b0, a1 + b1]
}

pub fn difference([a0, a1]: Small, [b0, b1]: Small) -> Small {
    [a0 - b0, a1 - b1]
}

pub const fn times_tau([c0, c1]: Small, mu: i64) -> Small {
    [-2 * c1, c0 + mu * c1]
}

/// c/τ, for an even c₀. If c is known only modulo 2^j, the result is right modulo 2^(j−1).
pub fn over_tau([c0, c1]: Small, mu: i64) -> Small {
    [c1 + mu * (c0 >> 1), -(c0 >> 1)]
}

/// The image of c under τ → μ − τ, the other root. τ times its conjugate is 2.
pub fn conjugate([c0, c1]: Small, mu: i64) -> Small {
    [c0 + mu * c1, -c1]
}

/// c times its conjugate, which is |c|².
pub fn norm([c0, c1]: Small, mu: i64) -> i64 {
    c0 * c0 + mu * c0 * c1 + 2 * c1 * c1
}

#[inline(always)]
pub fn product([c0, c1]: Small, factor: Small, mu: i64) -> [i128; 2] {
    let (shifted, wide) = (times_tau(factor, mu), |a, b| i128::from(a) * i128::from(b));
    [0, 1].map(|part| wide(c0, factor[part]) + wide(c1, shifted[part]))
}

/// `value` modulo 2^bits, in [−2^(bits−1), 2^(bits−1)).
#[inline(always)]
pub fn centred(value: i64, bits: usize) -> i64 {
    value << (64 - bits) >> (64 - bits)
}

/// The limbs for coordinates below 2^bits in size, and for their products with a limb.
pub const fn limbs_for(bits: usize) -> usize {
    (bits + 2).div_ceil(LIMB_BITS) + 1
}

/// Σ limbs\[i\]·2^(60i), in a public number of limbs, at most L. They are centred, so there is no sign.
pub struct Large<const L: usize> {
    limbs: [Small; L],
    length: usize,
}

impl<const L: usize> Large<L> {
    /// Zero, with room for coordinates below 2^bits in size.
    pub fn zero(bits: usize) -> Self {
        Self { limbs: [[0; 2]; L], length: limbs_for(bits) }
    }

    /// |k|, which must be below 2^bits.
    pub fn new(k: &Scalar, bits: usize) -> Self {
        let mut large = Self::zero(bits);
        large.rewrite(|index, _| [k.window(index * LIMB_BITS, LIMB_BITS).into(), 0]);
        large
    }

    pub fn is_zero_vartime(&self) -> bool {
        self.limbs[..self.length].iter().all(|&limb| limb == [0; 2])
    }

    /// The value modulo 2^60.
    pub fn low(&self) -> Small {
        self.limbs[0]
    }

    pub fn add<const M: usize>(&mut self, other: &Large<M>) {
        self.rewrite(|index, limb| {
            let term = other.limbs.get(index).unwrap_or(&[0; 2]);
            [0, 1].map(|part| i128::from(limb[part] + term[part]))
        });
    }

    /// Adds a term far below 2^59. The carry waits for the next `mul` or `add`.
    pub fn add_small(&mut self, term: Small) {
        self.limbs[0] = sum(self.limbs[0], term);
    }

    /// Multiplies by a factor of at most 2^60 in absolute value.
    pub fn mul(&mut self, factor: Small, mu: i64) {
        self.rewrite(|_, limb| product(limb, factor, mu));
    }

    /// Divides by 2^60, which must divide the value.
    pub fn drop_limb(&mut self) {
        self.limbs.copy_within(1..self.length, 0);
        self.limbs[self.length - 1] = [0; 2];
    }

    /// Replaces each limb, and carries so that all are centred again.
    #[inline(always)]
    fn rewrite(&mut self, replace: impl Fn(usize, Small) -> [i128; 2]) {
        let mut carry = [0; 2];
        for (index, limb) in self.limbs[..self.length].iter_mut().enumerate() {
            let wide = replace(index, *limb);
            for part in 0..2 {
                let sum = wide[part] + carry[part];
                limb[part] = centred(sum as i64, LIMB_BITS);
                carry[part] = (sum + (1 << (LIMB_BITS - 1))) >> LIMB_BITS;
            }
        }
        debug_assert_eq!(carry, [0; 2]);
    }
}
