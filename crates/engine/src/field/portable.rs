//! The multiplier for any CPU.

use super::limbs::add_with_carry;
use super::product::{Multiplier, Wide};

#[derive(Clone, Copy)]
pub struct Portable;

impl Multiplier for Portable {
    #[inline(always)]
    fn accumulate(self, sum: &mut [u64], a: &[u64], word: u64) -> u64 {
        let mut carry = 0;
        for (slot, limb) in sum.iter_mut().zip(a) {
            (*slot, carry) = limb.carrying_mul_add(word, *slot, carry);
        }
        carry
    }

    #[inline(always)]
    fn finish_square<const N: usize>(self, mut triangle: Wide<N>, a: &[u64; N]) -> Wide<N> {
        let (mut below, mut carry) = (0, false);
        for (pair, limb) in triangle.as_flattened_mut().as_chunks_mut::<2>().0.iter_mut().zip(a) {
            for (slot, half) in pair.iter_mut().zip(<[u64; 2]>::from(limb.carrying_mul(*limb, 0))) {
                let doubled = *slot << 1 | below >> 63;
                below = *slot;
                (*slot, carry) = add_with_carry(doubled, half, carry);
            }
        }
        triangle
    }
}
