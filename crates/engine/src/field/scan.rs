//! Reads one entry of a table by reading them all, 32 bytes at a time.

use std::arch::x86_64::*;

use super::adx::Adx;

/// The vectors in the longest entry: four coordinates of the largest field.
const MAX_VECTORS: usize = super::MAX_LIMBS;

/// `table[index]`, or zeros if there is no such entry, in constant time.
#[inline(always)]
pub fn look_up<const N: usize, const C: usize>(_: Adx, table: &[[[u64; N]; C]], index: u64) -> [[u64; N]; C] {
    // SAFETY: an `Adx` proves that the CPU has AVX2.
    unsafe { scan(table, index) }
}

#[target_feature(enable = "avx2")]
fn scan<const N: usize, const C: usize>(table: &[[[u64; N]; C]], index: u64) -> [[u64; N]; C] {
    const { assert!(4 <= N * C && N * C <= 4 * MAX_VECTORS) };
    // The last vector may overlap the one before it.
    let (vectors, start) = ((N * C).div_ceil(4), |vector: usize| (4 * vector).min(N * C - 4));
    let mut found = [_mm256_setzero_si256(); MAX_VECTORS];
    // The optimiser must not learn that the lanes are equal, or it could test one of them and branch.
    let mut distance = std::hint::black_box(_mm256_set1_epi64x(index as i64));
    for entry in table {
        let mask = _mm256_cmpeq_epi64(distance, _mm256_setzero_si256());
        distance = _mm256_sub_epi64(distance, _mm256_set1_epi64x(1));
        for (vector, slot) in found[..vectors].iter_mut().enumerate() {
            let words = &entry.as_flattened()[start(vector)..][..4];
            // SAFETY: `words` has 32 bytes.
            let words = unsafe { _mm256_loadu_si256(words.as_ptr().cast()) };
            *slot = _mm256_or_si256(*slot, _mm256_and_si256(words, mask));
        }
    }
    let mut entry = [[0; N]; C];
    for (vector, slot) in found[..vectors].iter().enumerate() {
        let words = &mut entry.as_flattened_mut()[start(vector)..][..4];
        // SAFETY: `words` has 32 bytes.
        unsafe { _mm256_storeu_si256(words.as_mut_ptr().cast(), *slot) };
    }
    entry
}
