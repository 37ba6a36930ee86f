//! Recodings that look each byte of k up in a table, from right to left, in variable time.

use super::{Block, Term};
use crate::Scalar;

/// The {0, 1, 3}-NAF of a byte. Bit 8 of the index is the bit above the byte, which a top digit of 3 takes in.
/// The first half is the table of Bafandehkar and others.
static NAF_013: [Block; 512] = tabulate(3);

/// The NAF of a byte, or of 256, without its ninth digit: the table of Pathak and Shanghi.
static NAF: [Block; 257] = tabulate(-1);

/// The NAF of a larger byte has a ninth digit, which is 1.
const MAX_EIGHT_DIGIT_NAF: usize = 0b1010_1010;

/// The low digits of each index, by the rule that an odd number gives 1 or `three`, as it is modulo 4.
const fn tabulate<const N: usize>(three: i8) -> [Block; N] {
    let (mut table, mut index) = ([[0; 8]; N], 0);
    while index < N {
        let (mut rest, mut position) = (index as i32, 0);
        while position < 8 {
            let digit = [0, 1, 0, three][rest as usize % 4];
            table[index][position] = digit;
            (rest, position) = ((rest - digit as i32) / 2, position + 1);
        }
        index += 1;
    }
    table
}

#[derive(Clone, Copy)]
pub enum Table {
    /// The block method as published. The value is right, but digits may be adjacent across a boundary.
    Naf013,
    /// The true {0, 1, 3}-NAF, from nine bits at a time.
    Naf013Repaired,
    /// The true NAF.
    Naf,
}

impl Table {
    /// The digits' magnitudes are the first this many odd numbers.
    pub fn magnitudes(self) -> usize {
        if matches!(self, Self::Naf) { 1 } else { 2 }
    }

    /// Hands `user` the terms of |k|, least significant first.
    pub fn with_terms<T>(self, k: &Scalar, user: impl FnOnce(&mut dyn Iterator<Item = Term>) -> T) -> T {
        match self {
            Self::Naf013 => user(&mut terms(naf013(k))),
            Self::Naf013Repaired => user(&mut terms(naf013_repaired(k))),
            Self::Naf => user(&mut terms(naf(k))),
        }
    }

    /// Writes the digits of |k|.
    pub fn write(self, k: &Scalar, blocks: &mut [Block]) {
        match self {
            Self::Naf013 => fill(blocks, naf013(k)),
            Self::Naf013Repaired => fill(blocks, naf013_repaired(k)),
            Self::Naf => fill(blocks, naf(k)),
        }
    }
}

fn terms(blocks: impl Iterator<Item = Block>) -> impl Iterator<Item = Term> {
    blocks.flatten().map(i64::from).enumerate().filter(|&(_, digit)| digit != 0)
}

fn fill(slots: &mut [Block], blocks: impl Iterator<Item = Block>) {
    slots.iter_mut().zip(blocks).for_each(|(slot, block)| *slot = block);
}

fn naf013(k: &Scalar) -> impl Iterator<Item = Block> {
    k.bytes(0).iter().map(|&byte| NAF_013[usize::from(byte)])
}

fn naf013_repaired(k: &Scalar) -> impl Iterator<Item = Block> {
    // Whether the block below has taken in this one's lowest bit.
    let mut taken = false;
    k.bytes(1).array_windows().map(move |&pair| {
        let block = NAF_013[usize::from(u16::from_le_bytes(pair) & 0x1ff) & !usize::from(taken)];
        taken = block[7] == 3;
        block
    })
}

/// A block's ninth digit is added to the next block. So is a top digit of 1 that would have a non-zero
/// neighbour there, as 1 = 2 − 1.
fn naf(k: &Scalar) -> impl Iterator<Item = Block> {
    let mut carry = false;
    k.bytes(2).array_windows().map(move |&[byte, next]| {
        let value = usize::from(byte) + usize::from(carry);
        let mut block = NAF[value];
        let clashes = block[7] & next as i8 & 1;
        block[7] -= 2 * clashes;
        carry = (clashes == 1) | (value > MAX_EIGHT_DIGIT_NAF);
        block
    })
}
