//! The fixed-window method on signed digits, in constant time.

use super::Group;
use crate::Scalar;
use crate::mask::{Mask, Select};
use crate::recode::{MAX_WIDTH, booth};

/// |k|·P, for |k| < 2^bits.
pub fn multiply<G: Group>(group: &G, point: &G::Point, k: &Scalar, bits: usize, width: usize) -> G::Point {
    // Adds mP and dP, where |m|, |d| ≤ 2^length and m = d only if both are zero. The points can be equal only
    // if P's order divides m − d. On a curve of prime order that leaves the last window or two, and the other
    // additions need not pay for a doubling as well. The lengths are public.
    let add = |p: &G::Point, q: &G::Point, length: usize| {
        if length < group.min_order_bits() { group.add_distinct(p, q) } else { group.add(p, q) }
    };

    let mut storage = [group.neutral(); (1 << (MAX_WIDTH - 1)) + 1];
    let multiples = &mut storage[..=1 << (width - 1)];
    multiples[1] = *point;
    for m in 2..multiples.len() {
        multiples[m] = if m % 2 == 0 {
            group.double_times(&multiples[m / 2], 1)
        } else {
            add(&multiples[m - 1], point, width)
        };
    }

    let term = |index: usize| look_up(group, multiples, booth::digit(k, index, width));
    let top = booth::length(bits, width) - 1;
    (0..top).rev().fold(term(top), |sum, index| {
        // The shifted sum is mP, where 2^width divides m, and m ≤ 2^(bits − index·width).
        add(&group.double_times(&sum, width), &term(index), bits - index * width)
    })
}

/// digit·P, reading every entry of the table.
fn look_up<G: Group>(group: &G, multiples: &[G::Point], digit: i64) -> G::Point {
    let negative = Mask::from_bit(digit as u64 >> 63);
    let magnitude = (digit as u64 ^ negative.word()).wrapping_sub(negative.word());
    let mut found = multiples[0];
    for (m, multiple) in (0..).zip(multiples).skip(1) {
        found = Select::select(Mask::is_zero(m ^ magnitude), multiple, &found);
    }
    Select::select(negative, &group.negate(&found), &found)
}
