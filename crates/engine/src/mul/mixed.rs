//! What the methods with tables need from a curve.

use super::Group;
use crate::mask::{Mask, Select};
use crate::recode::glv::Lattice;

/// A group with a second form of point, which is cheaper to add.
pub trait MixedGroup: Group {
    type Addend: Select + Send + Sync;

    /// Whether every point has an addend, and [`MixedGroup::add_mixed`] has no exceptions.
    const IS_COMPLETE: bool = false;

    /// Something to fill a table with, until it is written.
    fn blank_addend(&self) -> Self::Addend;

    /// Whether P has no addend. Only the neutral element can lack one.
    fn lacks_addend(&self, p: &Self::Point) -> Mask;

    /// Fills `table`, which is as long as `points`, with at most one inversion.
    fn to_addends(&self, points: &[Self::Point], table: &mut [Self::Addend]);

    /// `table[index]`, reading every entry. An index past the end gives no particular value.
    fn look_up(&self, table: &[Self::Addend], index: u64) -> Self::Addend;

    fn negate_addend(&self, p: &Self::Addend) -> Self::Addend;

    fn lift(&self, p: &Self::Addend) -> Self::Point;

    /// P + Q. Unless the group is complete, this gives the neutral element where P is neutral or equals Q.
    fn add_mixed(&self, p: &Self::Point, q: &Self::Addend) -> Self::Point;

    /// P + Q, for any two points.
    fn add_mixed_vartime(&self, p: &Self::Point, q: &Self::Addend) -> Self::Point {
        let sum = self.add_mixed(p, q);
        if self.lacks_addend(&sum).reveal() { self.add_vartime(p, &self.lift(q)) } else { sum }
    }

    /// That of a λ by which every point is cheap to multiply, if there is one.
    fn lattice(&self) -> Option<&Lattice> {
        None
    }

    /// λ^part·P, where `part` is 0, or 1 if there is a lattice.
    #[inline(always)]
    fn turn(&self, p: &Self::Addend, _part: usize) -> Self::Addend {
        *p
    }
}

/// digit·P, from a table that holds |digit|·P at (|digit| − 1) >> `shift`. Zero gives no particular value.
#[inline(always)]
pub fn multiple<G: MixedGroup>(group: &G, table: &[G::Addend], digit: i64, shift: u32) -> G::Addend {
    let negative = Mask::from_bit(digit as u64 >> 63);
    let size = (digit as u64 ^ negative.word()).wrapping_sub(negative.word());
    let found = group.look_up(table, size.wrapping_sub(1) >> shift);
    Select::select(negative, &group.negate_addend(&found), &found)
}

/// Fills `points` with P, 2P, 3P and so on.
pub fn count_up<G: Group>(
    group: &G,
    point: &G::Point,
    points: &mut [G::Point],
    add_point: impl Fn(&G::Point) -> G::Point,
) {
    points[0] = *point;
    for index in 1..points.len() {
        points[index] = if index % 2 == 1 {
            group.double_times(&points[index / 2], 1)
        } else {
            add_point(&points[index - 1])
        };
    }
}

/// A sum of multiples of a point, in constant time.
pub struct Sum<G: MixedGroup> {
    pub point: G::Point,
    /// Whether every digit so far was zero.
    is_empty: Mask,
}

impl<G: MixedGroup> Sum<G> {
    /// The sum of `term` alone, unless its digit is zero.
    pub fn new(group: &G, digit: i64, term: &G::Addend) -> Self {
        let is_empty = Mask::is_zero(digit as u64);
        Self { point: Select::select(is_empty, &group.neutral(), &group.lift(term)), is_empty }
    }

    /// Adds `term`, unless its digit is zero.
    ///
    /// `is_safe` is a public promise, for this addition and all before it, that the term is not ± the sum.
    #[inline(always)]
    pub fn add(&mut self, group: &G, digit: i64, term: &G::Addend, is_safe: bool) {
        let sum = if G::IS_COMPLETE {
            group.add_mixed(&self.point, term)
        } else if is_safe {
            Select::select(self.is_empty, &group.lift(term), &group.add_mixed(&self.point, term))
        } else {
            group.add(&self.point, &group.lift(term))
        };
        let is_zero = Mask::is_zero(digit as u64);
        (self.point, self.is_empty) = (Select::select(is_zero, &self.point, &sum), self.is_empty & is_zero);
    }
}
