//! uP + vQ on one run of doublings, each scalar in its own width-w NAF (Möller, 2001), in variable time.

use super::mixed::MixedGroup;
use crate::Scalar;
use crate::recode::glv::Parts;
use crate::recode::sparse::Rule;

/// P, 3P, 5P and so on: the multiples for the digits of one width.
pub struct OddMultiples<G: MixedGroup> {
    rule: Rule,
    table: Vec<G::Addend>,
}

impl<G: MixedGroup> OddMultiples<G> {
    /// `None` if one of them has no addend.
    pub fn new(group: &G, point: &G::Point, width: usize) -> Option<Self> {
        let (rule, double) = (Rule::wnaf(width), group.double_times(point, 1));
        let mut points = vec![*point; rule.magnitudes()];
        for index in 1..points.len() {
            points[index] = group.add_vartime(&points[index - 1], &double);
        }
        Some(Self { rule, table: super::addends_vartime(group, &points)? })
    }
}

/// The sum of each scalar times its table's point.
pub fn multiply_interleaved_vartime<G: MixedGroup>(
    group: &G,
    products: [(&Scalar, &OddMultiples<G>); 2],
) -> G::Point {
    let mut terms = Vec::with_capacity(products.iter().map(|(k, _)| k.bits() / 4).sum());
    for (k, OddMultiples { rule, table }) in products {
        let parts = Parts::new(k, k.length_vartime(), group.lattice());
        for part in 0..parts.count() {
            terms.extend(parts.terms_vartime(part, *rule).map(|(position, digit)| {
                (position, &table[digit.unsigned_abs() as usize / 2], digit < 0, part)
            }));
        }
    }
    terms.sort_by_key(|&(position, ..)| position);

    let (mut sum, mut above) = (group.neutral(), terms.last().map_or(0, |&(position, ..)| position));
    for &(position, entry, is_negative, part) in terms.iter().rev() {
        if position < above {
            (sum, above) = (group.double_times(&sum, above - position), position);
        }
        let term = group.turn(entry, part);
        sum = group.add_mixed_vartime(&sum, &if is_negative { group.negate_addend(&term) } else { term });
    }
    group.double_times(&sum, above)
}
