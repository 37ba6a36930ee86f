//! Carry-less products for any CPU, from integer ones, with no table and no branch.

use super::Element;
use super::block::Block;
use super::kernels::Kernels;
use super::modulus::Modulus;
use super::product::{self, Lanes};

pub fn kernels<const K: usize, const N: usize, const R: usize>() -> Kernels<K> {
    Kernels { mul: mul::<K, N, R>, square_times: square_times::<K, N, R>, pairs: None }
}

fn mul<const K: usize, const N: usize, const R: usize>(
    modulus: &Modulus<K>,
    a: &Element<K>,
    b: &Element<K>,
) -> Element<K> {
    product::mul::<_, K, N, R>(modulus, &product::splat(a), &product::splat(b)).map(to_block)
}

fn square_times<const K: usize, const N: usize, const R: usize>(
    modulus: &Modulus<K>,
    a: &Element<K>,
    count: usize,
) -> Element<K> {
    product::square_times::<_, K, N, R>(modulus, product::splat(a), count).map(to_block)
}

fn to_block(value: u128) -> Block {
    Block::new([half(value, false), half(value, true)])
}

#[inline(always)]
fn half(value: u128, high: bool) -> u64 {
    if high { (value >> 64) as u64 } else { value as u64 }
}

impl Lanes for u128 {
    #[inline(always)]
    fn splat(block: Block) -> Self {
        let [low, high] = block.words().map(Self::from);
        high << 64 | low
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn straddle(self, above: Self) -> Self {
        above << 64 | self >> 64
    }

    #[inline(always)]
    fn mul(self, other: Self, high: bool) -> Self {
        mul_words(half(self, high), half(other, high))
    }

    #[inline(always)]
    fn squares(self) -> [Self; 2] {
        let square =
            |word: u64| Self::from(spread(word >> 32)) << 64 | Self::from(spread(word & 0xffff_ffff));
        [square(half(self, false)), square(half(self, true))]
    }

    #[inline(always)]
    fn shift_up(self, count: Block) -> Self {
        each_word(self, |word| word.unbounded_shl(count.words()[0] as u32))
    }

    #[inline(always)]
    fn shift_down(self, count: Block) -> Self {
        each_word(self, |word| word.unbounded_shr(count.words()[0] as u32))
    }
}

#[inline(always)]
fn each_word(value: u128, change: impl Fn(u64) -> u64) -> u128 {
    u128::from(change(half(value, true))) << 64 | u128::from(change(half(value, false)))
}

/// Splits each word into five combs, which keep every fifth bit. A place in the integer product of two combs
/// sums at most 13 ones, so its carries stop short of the next place, and its low bit is the carry-less sum.
#[inline(never)]
fn mul_words(a: u64, b: u64) -> u128 {
    const COMB: u128 = 0x2108_4210_8421_0842_1084_2108_4210_8421;
    let comb = |word: u64, offset: usize| u128::from(word & (COMB << offset) as u64);
    (0..5).fold(0, |product, offset| {
        let sums = (0..5).fold(0, |sums, i| sums ^ comb(a, i).wrapping_mul(comb(b, (5 + offset - i) % 5)));
        product | sums & COMB << offset
    })
}

/// Moves bit i of a 32-bit value to bit 2i.
#[inline(always)]
fn spread(value: u64) -> u64 {
    [16, 8, 4, 2, 1].iter().fold(value, |value, gap| (value | value << gap) & (u64::MAX / ((1 << gap) + 1)))
}
