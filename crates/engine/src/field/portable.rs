//! The multiplier for any CPU.

use super::montgomery::Multiplier;

#[derive(Clone, Copy)]
pub struct Portable;

impl Multiplier for Portable {
    #[inline(always)]
    fn accumulate<const N: usize>(self, sum: &mut [u64; N], a: &[u64; N], word: u64) -> u64 {
        let mut carry = 0;
        for (slot, limb) in sum.iter_mut().zip(a) {
            (*slot, carry) = limb.carrying_mul_add(word, *slot, carry);
        }
        carry
    }
}
