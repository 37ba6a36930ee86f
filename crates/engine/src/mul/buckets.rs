//! Yao's right-to-left method, in variable time. It takes digits as the recoding finds them, so it needs no
//! room for them, however long k is.

use super::Group;
use crate::Scalar;
use crate::recode::MAX_WIDTH;
use crate::recode::sparse::Rule;

/// |k|·P.
pub fn multiply_vartime<G: Group>(group: &G, point: &G::Point, k: &Scalar, rule: Rule) -> G::Point {
    // Bucket j collects ±2^i·P for every position i whose digit is ±(2j + 1).
    let mut storage = [group.neutral(); 1 << (MAX_WIDTH - 2)];
    let buckets = &mut storage[..rule.magnitudes()];
    let (mut power, mut exponent) = (*point, 0);
    for (position, digit) in rule.terms(k) {
        power = group.double_times(&power, position - exponent);
        exponent = position;
        let bucket = &mut buckets[digit.unsigned_abs() as usize / 2];
        *bucket = group.add_vartime(bucket, &if digit < 0 { group.negate(&power) } else { power });
    }

    // Σ (2j + 1)·Bⱼ = 2·Σ j·Bⱼ + Σ Bⱼ, and Σ j·Bⱼ is a sum of running sums.
    let (mut running, mut weighted) = (group.neutral(), group.neutral());
    for bucket in buckets.iter().rev() {
        weighted = group.add_vartime(&weighted, &running);
        running = group.add_vartime(&running, bucket);
    }
    group.add_vartime(&group.double_times(&weighted, 1), &running)
}
