//! The {0, 1, 3}-NAF without tables or branches, to give the block method a fair race.
//!
//! Both go from right to left: a digit starts at each set bit that the digit below has not taken in.

use super::Block;
use crate::Scalar;

const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// One bit at a time.
pub fn bitwise(k: &Scalar, blocks: &mut [Block]) {
    let mut starts = 0;
    for (block, &pair) in blocks.iter_mut().zip(k.bytes(1).array_windows()) {
        let mut bits = u16::from_le_bytes(pair);
        for digit in block {
            starts = bits & !starts & 1;
            *digit = (bits & 3 & starts.wrapping_neg()) as i8;
            bits >>= 1;
        }
    }
}

/// 64 bits at a time. Digits start at every other bit of a run of ones, counted from its lowest.
pub fn wordwise(k: &Scalar, blocks: &mut [Block]) {
    let (words, _) = k.bytes(16).as_chunks();
    let mut taken = 0;
    for (blocks, &[word, next]) in blocks[..k.bytes(0).len()].chunks_mut(8).zip(words.array_windows()) {
        let bits = u64::from_le_bytes(word) & !taken;
        // Adding a run's lowest bit clears the run.
        let even_runs = bits & !bits.wrapping_add(bits & !(bits << 1) & EVEN_BITS);
        let starts = bits & (even_runs ^ !EVEN_BITS);
        let threes = starts & (bits >> 1 | u64::from(next[0]) << 63);
        taken = threes >> 63;
        for ((block, starts), threes) in blocks.iter_mut().zip(starts.to_le_bytes()).zip(threes.to_le_bytes())
        {
            *block = (spread(starts) | spread(threes) << 1).to_le_bytes().map(u8::cast_signed);
        }
    }
}

/// Moves bit i to bit 8i. The product holds seven copies of the low seven bits, side by side.
fn spread(byte: u8) -> u64 {
    let low = (u64::from(byte & 0x7f) * 0x0000_0408_1020_4081) & 0x0001_0101_0101_0101;
    low | u64::from(byte >> 7) << 56
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Method, Strategy};

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(13),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn both_give_the_digits_of_the_base_algorithm(
            bytes in prop::collection::vec(prop_oneof![Just(0xff), any::<u8>()], 0..40),
        ) {
            let k = Scalar::from_be_bytes(&bytes).unwrap();
            let mut expected = Strategy::new(Method::Naf013).recode_vartime(&k, None).unwrap();
            expected.resize(8 * bytes.len(), 0);
            for write in [bitwise, wordwise] {
                let mut blocks = vec![[7; 8]; bytes.len()];
                write(&k, &mut blocks);
                prop_assert!(blocks.as_flattened().iter().map(|&digit| i64::from(digit)).eq(expected.clone()));
            }
        }
    }
}
