//! What the τ-adic methods need from a curve.

use super::Group;
use crate::mask::{Mask, Select};

/// A group on which squaring the coordinates is an endomorphism, τ.
pub trait KoblitzGroup: Group {
    /// A point that is not neutral, in the form that is cheapest to add to a [`Group::Point`].
    type Affine: Copy;

    /// τ^count·P, for a public count.
    fn frobenius(&self, p: &Self::Point, count: usize) -> Self::Point;

    fn frobenius_affine(&self, p: &Self::Affine, count: usize) -> Self::Affine;

    fn negate_affine(&self, p: &Self::Affine) -> Self::Affine;

    fn lift(&self, p: &Self::Affine) -> Self::Point;

    /// P + Q, where P is not neutral and is not ±Q.
    fn add_affine(&self, p: &Self::Point, q: &Self::Affine) -> Self::Point;

    /// P + Q, for any two points.
    fn add_affine_vartime(&self, p: &Self::Point, q: &Self::Affine) -> Self::Point;
}

/// The fastest arithmetic of a [`KoblitzGroup`], for points whose order is above two.
pub trait TabulatedGroup: KoblitzGroup {
    type Entry: Select;
    type Sum;

    /// Something to fill a table with, until it is written.
    fn blank_entry(&self) -> Self::Entry;

    /// Fills `table`, which is as long as `points`.
    fn tabulate(&self, points: &[Self::Point], table: &mut [Self::Entry]);

    fn negate_entry_if(&self, condition: Mask, entry: &Self::Entry) -> Self::Entry;

    fn start(&self, entry: &Self::Entry) -> Self::Sum;

    /// τ^count·sum + entry, where the two terms and their sum and difference have orders above two.
    fn shift_and_add(&self, sum: &Self::Sum, count: usize, entry: &Self::Entry) -> Self::Sum;

    fn finish(&self, sum: &Self::Sum) -> Self::Point;
}
