//! Recodings that are found from left to right, in variable time.

use super::{Term, booth};
use crate::Scalar;

#[derive(Clone, Copy)]
pub enum Scan {
    /// The mutual opposite form of Okeya and others: 2k − k, bit by bit. Its non-zero digits alternate in sign.
    Mof,
    /// The {0, 1, 3}-NAF of Md Yasin, which Bafandehkar and others take as their base.
    Naf013,
}

impl Scan {
    /// Hands `user` the terms of |k|, most significant first.
    pub fn with_terms<T>(self, k: &Scalar, user: impl FnOnce(&mut dyn Iterator<Item = Term>) -> T) -> T {
        match self {
            Self::Mof => user(&mut mof(k)),
            Self::Naf013 => user(&mut naf013(k)),
        }
    }
}

fn mof(k: &Scalar) -> impl Iterator<Item = Term> {
    (0..=k.bits())
        .rev()
        .map(move |position| (position, booth::digit(k, position, 1)))
        .filter(|&(_, digit)| digit != 0)
}

/// A run of ones becomes 03…03, after a 1 if its length is odd. So the scan must look ahead to the run's end.
fn naf013(k: &Scalar) -> impl Iterator<Item = Term> {
    let is_set = |&index: &usize| k.window(index, 1) == 1;
    // The bits below `position` are left to recode, and the top `run` of them are known to be ones.
    let (mut position, mut run) = (k.bits(), 0);
    std::iter::from_fn(move || {
        if run == 0 {
            position = (0..position).rfind(is_set)? + 1;
            run = (0..position).rev().take_while(is_set).count();
        }
        let taken = 2 - run % 2;
        (position, run) = (position - taken, run - taken);
        Some((position, (1 << taken) - 1))
    })
}
