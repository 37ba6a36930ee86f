//! The modulus that the kernels reduce by.

use num_bigint::BigUint;
use num_traits::One;

use super::block::Block;
use super::{Element, pack};
use crate::field::Canonical;

/// f·z^s = z^(64N) + tail, the multiple of the field's polynomial f that ends at a word boundary.
///
/// Reducing by it moves whole words and shifts no bits. An element is any polynomial of N words.
#[derive(Clone)]
pub struct Modulus<const K: usize> {
    pub tail: Element<K>,
    /// ⌊z^(128N) / (f·z^s)⌋, without its leading term.
    pub reciprocal: Element<K>,
    /// For the lowest term z^e of each of the tail's first two words, e and 64 − e.
    pub shifts: [[Block; 2]; 2],
    /// N.
    words: usize,
    /// s.
    shift: usize,
    /// z^s.
    pub scale: Element<K>,
}

impl<const K: usize> Modulus<K> {
    /// `polynomial` must have a degree from 1 to 64·`words`.
    pub fn new(polynomial: &BigUint, words: usize) -> Self {
        let bits = 64 * words;
        let shift = bits + 1 - polynomial.bits() as usize;
        let modulus = polynomial << shift;
        let tail = &modulus ^ (BigUint::one() << bits);

        // Long division, after the first step, which leaves the tail.
        let (mut reciprocal, mut remainder) = (BigUint::ZERO, tail.clone());
        for exponent in (0..bits as u64).rev() {
            remainder <<= 1;
            if remainder.bit(bits as u64) {
                remainder ^= &modulus;
                reciprocal.set_bit(exponent, true);
            }
        }
        let [tail, reciprocal, scale]: [Element<K>; 3] =
            [tail, reciprocal, BigUint::one() << shift].map(|value| pack(&Canonical::new(&value)));
        let shifts = tail[0]
            .words()
            .map(u64::trailing_zeros)
            .map(|e| [e, 64 - e].map(|count| Block::new([count.into(), 0])));
        Self { tail, reciprocal, shifts, words, shift, scale }
    }

    /// The N words of an element.
    pub fn words<'a>(&self, a: &'a Element<K>) -> impl Iterator<Item = u64> + use<'a, K> {
        a.iter().copied().flat_map(Block::words).take(self.words)
    }

    /// a mod f, from a·z^s mod f·z^s, which is z^s times as much.
    pub fn unscale(&self, scaled: &Element<K>) -> Canonical {
        let mut words = Canonical::default().0;
        words.iter_mut().zip(self.words(scaled).skip(self.shift / 64)).for_each(|(slot, word)| *slot = word);
        let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
        Canonical(std::array::from_fn(|i| ((word(i) | word(i + 1) << 64) >> (self.shift % 64)) as u64))
    }
}
