//! Four elements modulo p = 2^255 − 19 side by side in AVX2 vectors, in constant time.
//!
//! An element is ten limbs of 26 and 25 bits in turn (Bernstein, "Curve25519", 2006). Its *size* is s if no limb is
//! above 1.01·s times its radix. Sums are not carried, so the caller keeps track of sizes.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::dedicated::{P25519, Prime};
use super::product::unrolled;
use super::{Canonical, limbs};
use crate::mask::Mask;

pub const LANES: usize = 4;
const LIMBS: usize = 10;

const fn width(limb: usize) -> usize {
    26 - limb % 2
}

/// The weight of a limb is 2^start.
const fn start(limb: usize) -> usize {
    (51 * limb).div_ceil(2)
}

/// Vector i holds limb i of each element.
#[derive(Clone, Copy, Debug)]
pub struct Lanes([__m256i; LIMBS]);

/// [`Lanes`] with two limbs in each word, which halves a table.
#[derive(Clone, Copy)]
pub struct Packed([__m256i; LIMBS / 2]);

#[inline]
fn vector(words: [u64; LANES]) -> __m256i {
    // SAFETY: both types are 256 bits, with no invalid values.
    unsafe { transmute(words) }
}

#[inline]
fn words(vector: __m256i) -> [u64; LANES] {
    // SAFETY: as in `vector`.
    unsafe { transmute(vector) }
}

/// The carry out of a limb, which loses it.
#[inline]
#[target_feature(enable = "avx2")]
fn take_carry(limbs: &mut [__m256i; LIMBS], limb: usize) -> __m256i {
    let value = limbs[limb];
    limbs[limb] = _mm256_and_si256(value, _mm256_set1_epi64x((1 << width(limb)) - 1));
    if width(limb) == 26 { _mm256_srli_epi64::<26>(value) } else { _mm256_srli_epi64::<25>(value) }
}

/// Moves a limb's carry to the next. That of the top limb comes round times 19.
#[inline]
#[target_feature(enable = "avx2")]
fn pass_carry(limbs: &mut [__m256i; LIMBS], limb: usize) {
    let mut carry = take_carry(limbs, limb);
    if limb == LIMBS - 1 {
        let multiples = _mm256_add_epi64(_mm256_slli_epi64::<1>(carry), _mm256_slli_epi64::<4>(carry));
        carry = _mm256_add_epi64(carry, multiples);
    }
    limbs[(limb + 1) % LIMBS] = _mm256_add_epi64(limbs[(limb + 1) % LIMBS], carry);
}

/// The low halves of the words, multiplied. The compiler would rewrite the intrinsic into slower 64-bit products.
#[inline]
#[target_feature(enable = "avx2")]
fn times(a: __m256i, b: __m256i) -> __m256i {
    let product;
    // SAFETY: this function runs only with AVX2, and only registers are touched.
    unsafe {
        std::arch::asm!(
            "vpmuludq {}, {}, {}", lateout(ymm_reg) product, in(ymm_reg) a, in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

impl Lanes {
    /// The same number, below 2^26, in each lane.
    pub fn small(value: u64) -> Self {
        Self(std::array::from_fn(|limb| vector([if limb == 0 { value } else { 0 }; LANES])))
    }

    /// Size 1, for values below 2^255.
    pub fn import(values: [&Canonical; LANES]) -> Self {
        let cut = |Canonical(words): &Canonical, limb: usize| {
            let (word, shift) = (start(limb) / 64, start(limb) % 64);
            let both = u128::from(words[word]) | u128::from(words[word + 1]) << 64;
            (both >> shift) as u64 & ((1 << width(limb)) - 1)
        };
        Self(std::array::from_fn(|limb| vector(values.map(|value| cut(value, limb)))))
    }

    /// The reduced values, for size 1, which keeps them below 2^256.
    pub fn export(&self) -> [Canonical; LANES] {
        std::array::from_fn(|lane| {
            let sum = (0..LIMBS).fold([0; 5], |sum, limb| {
                let placed = u128::from(words(self.0[limb])[lane]) << (start(limb) % 64);
                let word = start(limb) / 64;
                limbs::add(&sum, &limbs::spaced([(word, placed as u64), (word + 1, (placed >> 64) as u64)])).0
            });
            Canonical::from_limbs(&P25519::least_residue(&[sum[0], sum[1], sum[2], sum[3]]))
        })
    }

    /// The sizes add up.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn add(&self, other: &Self) -> Self {
        let mut sum = *self;
        for (slot, term) in sum.0.iter_mut().zip(other.0) {
            *slot = _mm256_add_epi64(*slot, term);
        }
        sum
    }

    /// Adds 2p and takes off an element of size 1. The size grows by 2.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn sub(&self, other: &Self) -> Self {
        let mut rest = *self;
        for (limb, (slot, term)) in rest.0.iter_mut().zip(other.0).enumerate() {
            let twice_p = _mm256_set1_epi64x((2 << width(limb)) - if limb == 0 { 38 } else { 2 });
            *slot = _mm256_sub_epi64(_mm256_add_epi64(*slot, twice_p), term);
        }
        rest
    }

    /// Size 1, from any limbs below 2^64 − 2^39. Two chains run side by side.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn carry(mut self) -> Self {
        unrolled!(limb in 0..6 => {
            pass_carry(&mut self.0, limb);
            pass_carry(&mut self.0, (limb + 5) % LIMBS);
        });
        self
    }

    /// Size 1, from sizes up to 10 and 3. Then 19 times a limb of `other` fits 32 bits, and a column is below
    /// 125·31·2^52.
    #[inline(never)]
    #[target_feature(enable = "avx2")]
    pub fn mul(&self, other: &Self) -> Self {
        let (mut columns, wrapped) = ([_mm256_setzero_si256(); LIMBS], other.wrapped());
        unrolled!(i in 0..LIMBS => {
            let (a, doubled) = (self.0[i], _mm256_add_epi64(self.0[i], self.0[i]));
            unrolled!(j in 0..LIMBS => {
                // Two odd limbs overshoot their column's weight by a bit.
                let a = if i % 2 == 1 && j % 2 == 1 { doubled } else { a };
                let b = if i + j < LIMBS { other.0[j] } else { wrapped[j] };
                accumulate(&mut columns[(i + j) % LIMBS], a, b, i == 0);
            });
        });
        Self(columns).carry()
    }

    /// Size 1, from a size up to 3.
    #[inline(never)]
    #[target_feature(enable = "avx2")]
    pub fn square(&self) -> Self {
        let (mut columns, wrapped) = ([_mm256_setzero_si256(); LIMBS], self.wrapped());
        unrolled!(i in 0..LIMBS => {
            let doubled = _mm256_add_epi64(self.0[i], self.0[i]);
            let scaled = [self.0[i], doubled, _mm256_add_epi64(doubled, doubled)];
            unrolled!(j in 0..LIMBS => {
                if i <= j {
                    let a = scaled[usize::from(i < j) + usize::from(i % 2 == 1 && j % 2 == 1)];
                    let b = if i + j < LIMBS { self.0[j] } else { wrapped[j] };
                    accumulate(&mut columns[(i + j) % LIMBS], a, b, i == 0);
                }
            });
        });
        Self(columns).carry()
    }

    /// Each limb times 19, which stands for 2^255.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn wrapped(&self) -> [__m256i; LIMBS] {
        let mut limbs = self.0;
        for limb in &mut limbs {
            *limb = times(*limb, _mm256_set1_epi64x(19));
        }
        limbs
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn swap_where_negative(digits: [i64; LANES], a: &mut Self, b: &mut Self) {
        // Left to see that this is a mask, the optimiser would store only the lanes that change.
        let mask = vector(digits.map(|digit| Mask::from_bit(digit as u64 >> 63).word()));
        for (a, b) in a.0.iter_mut().zip(&mut b.0) {
            let change = _mm256_and_si256(_mm256_xor_si256(*a, *b), mask);
            (*a, *b) = (_mm256_xor_si256(*a, change), _mm256_xor_si256(*b, change));
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn pack(&self) -> Packed {
        let mut packed = [_mm256_setzero_si256(); LIMBS / 2];
        for (slot, [low, high]) in packed.iter_mut().zip(self.0.as_chunks().0) {
            *slot = _mm256_or_si256(*low, _mm256_slli_epi64::<32>(*high));
        }
        Packed(packed)
    }
}

/// Adds ab to a column, or starts it. One block keeps the compiler from reordering the sums, and spilling them.
#[inline]
#[target_feature(enable = "avx2")]
fn accumulate(column: &mut __m256i, a: __m256i, b: __m256i, is_first: bool) {
    if is_first {
        *column = times(a, b);
        return;
    }
    // SAFETY: as in `times`.
    unsafe {
        std::arch::asm!(
            "vpmuludq {product}, {a}, {b}", "vpaddq {column}, {column}, {product}",
            column = inout(ymm_reg) *column, product = out(ymm_reg) _, a = in(ymm_reg) a, b = in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
}

impl Packed {
    /// In each lane, the entry at the size of that lane's digit. It reads them all.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn look_up<const C: usize>(table: &[[Self; C]], digits: [i64; LANES]) -> [Lanes; C] {
        let (zero, digits) = (_mm256_setzero_si256(), vector(digits.map(i64::cast_unsigned)));
        let negative = _mm256_cmpgt_epi64(zero, digits);
        let sizes = _mm256_sub_epi64(_mm256_xor_si256(digits, negative), negative);
        let mut entry = [Lanes([zero; LIMBS]); C];
        for (coordinate, Lanes(limbs)) in entry.iter_mut().enumerate() {
            let mut found = [zero; LIMBS / 2];
            for (index, candidate) in (0..).zip(table) {
                let mask = _mm256_cmpeq_epi64(sizes, _mm256_set1_epi64x(index));
                for (slot, words) in found.iter_mut().zip(candidate[coordinate].0) {
                    *slot = _mm256_or_si256(*slot, _mm256_and_si256(words, mask));
                }
            }
            for (pair, both) in limbs.as_chunks_mut::<2>().0.iter_mut().zip(found) {
                *pair = [_mm256_blend_epi32::<0xaa>(both, zero), _mm256_srli_epi64::<32>(both)];
            }
        }
        entry
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use proptest::prelude::*;

    use super::*;
    use crate::field::Adx;

    fn limit(size: u64, limb: usize) -> u64 {
        ((101 * size) << width(limb)) / 100
    }

    /// Limbs that are zero, as large as the size allows, or anything between.
    fn of_size(size: u64) -> impl Strategy<Value = Lanes> {
        let share = prop_oneof![1 => Just(0), 4 => Just(1 << 30), 1 => 0..1u64 << 30];
        prop::array::uniform(prop::array::uniform(share)).prop_map(move |shares: [[u64; LANES]; LIMBS]| {
            Lanes(std::array::from_fn(|limb| {
                vector(shares[limb].map(|share| (limit(size, limb) * share) >> 30))
            }))
        })
    }

    fn value(lanes: &Lanes, lane: usize) -> BigUint {
        (0..LIMBS).map(|limb| BigUint::from(words(lanes.0[limb])[lane]) << start(limb)).sum()
    }

    proptest! {
        #[test]
        fn the_largest_limbs_give_right_results_of_size_one(a in of_size(10), b in of_size(3), c in of_size(1)) {
            if Adx::detect().is_none() {
                return Ok(());
            }
            // SAFETY: an `Adx` proves that the CPU has AVX2.
            let results = unsafe { [a.mul(&b), b.square(), a.add(&b).sub(&c).carry()] };
            let p = &((BigUint::from(1u32) << 255) - 19u32);
            for lane in 0..LANES {
                let [a, b, c] = [a, b, c].map(|lanes| value(&lanes, lane));
                for (found, expected) in results.iter().zip([&a * &b, &b * &b, a + &b + p * 2u32 - c]) {
                    prop_assert_eq!(found.export()[lane].to_integer(), expected % p);
                    prop_assert!((0..LIMBS).all(|limb| words(found.0[limb])[lane] <= limit(1, limb)));
                }
            }
        }
    }
}
