//! Many inversions for the price of one, and three products each (Montgomery's trick).

use super::Field;
use crate::mask::Select;

/// Replaces the first element of each slot by its inverse, and spoils the second. One zero makes them all zero.
///
/// The slots alternate between two running products, which the CPU can work on at once.
#[inline(never)]
pub fn invert_all<F: Field>(f: &F, slots: &mut [[F::Element; 2]]) {
    let (pairs, odd) = slots.as_chunks_mut::<2>();
    let mut running = [odd.first().map_or(f.one(), |[value, _]| *value), f.one()];
    for [[a, before_a], [b, before_b]] in pairs.iter_mut() {
        [*before_a, *before_b] = running;
        running = f.mul_pair([before_a, a], [before_b, b]);
    }
    let inverse = &f.invert(&f.mul(&running[0], &running[1]));
    running = f.mul_pair([inverse, &running[1]], [inverse, &running[0]]);
    for [[a, before_a], [b, before_b]] in pairs.iter_mut().rev() {
        let next = f.mul_pair([a, &running[0]], [b, &running[1]]);
        [*a, *b] = f.mul_pair([before_a, &running[0]], [before_b, &running[1]]);
        running = next;
    }
    if let [[value, _]] = odd {
        *value = running[0];
    }
}

/// [`invert_all`] on the `denominators`, where a zero gives zero and leaves the others alone.
pub fn invert_each<'a, F: Field>(
    f: &F,
    denominators: impl Iterator<Item = &'a F::Element> + Clone,
    slots: &mut [[F::Element; 2]],
) {
    for ([slot, _], value) in slots.iter_mut().zip(denominators.clone()) {
        *slot = Select::select(f.is_zero(value), &f.one(), value);
    }
    invert_all(f, slots);
    for ([slot, _], value) in slots.iter_mut().zip(denominators) {
        *slot = Select::select(f.is_zero(value), value, slot);
    }
}
