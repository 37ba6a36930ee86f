//! The caller's choices for a kP: method, window width and coordinates.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{Error, Result, refuse};
use crate::recode::sparse::Rule;
use crate::recode::{MAX_WIDTH, booth};
use crate::{Scalar, spelling};

const DEFAULT_WIDTH: usize = 5;

/// An algorithm for kP, with its recoding of k.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Regular signed (Booth) windows. Constant time.
    #[default]
    Window,
    /// The Montgomery ladder. Constant time.
    Ladder,
    /// One addition for each set bit. Leaks k.
    Binary,
    /// The non-adjacent form. Leaks k.
    Naf,
    /// The width-w non-adjacent form. Leaks k.
    Wnaf,
    /// The non-adjacent form with digits 0, 1 and 3. Leaks k.
    Naf013,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Window, Self::Ladder, Self::Binary, Self::Naf, Self::Wnaf, Self::Naf013];

    /// The name that [`str::parse`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Window => "window",
            Self::Ladder => "ladder",
            Self::Binary => "binary",
            Self::Naf => "naf",
            Self::Wnaf => "wnaf",
            Self::Naf013 => "naf013",
        }
    }

    /// Whether the method's branches and memory addresses are independent of k.
    pub fn is_constant_time(self) -> bool {
        matches!(self, Self::Window | Self::Ladder)
    }

    /// The widths that the method takes, if it takes one.
    pub fn widths(self) -> Option<RangeInclusive<usize>> {
        match self {
            Self::Window => Some(1..=MAX_WIDTH),
            Self::Wnaf => Some(2..=MAX_WIDTH),
            _ => None,
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        spelling::choose("method", name, Self::ALL, Self::name)
    }
}

/// The coordinates used inside a kP. They change its speed, never its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coordinates {
    /// (x, y), with an inversion in every operation.
    Affine,
    /// (X/Z, Y/Z).
    Homogeneous,
    /// (X/Z², Y/Z³).
    Jacobian,
    /// (X/Z, Y/Z) with T = XY/Z, on a complete Edwards curve.
    Extended,
}

impl Coordinates {
    /// Every coordinate system.
    pub const ALL: &[Self] = &[Self::Affine, Self::Homogeneous, Self::Jacobian, Self::Extended];

    /// The name that [`str::parse`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Affine => "affine",
            Self::Homogeneous => "homogeneous",
            Self::Jacobian => "jacobian",
            Self::Extended => "extended",
        }
    }
}

impl FromStr for Coordinates {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        spelling::choose("coordinates", name, Self::ALL, Self::name)
    }
}

/// A method with its options. The default is the fastest that takes constant time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strategy {
    method: Method,
    width: Option<usize>,
    coordinates: Option<Coordinates>,
}

/// The routine that carries out a strategy.
pub enum Algorithm {
    Window { width: usize },
    Ladder,
    Buckets(Rule),
}

impl Strategy {
    /// The method with its default width, in the curve's fastest coordinates.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// Sets the width, which must be one of [`Method::widths`].
    pub fn with_width(self, width: usize) -> Result<Self> {
        let name = self.method.name();
        let Some(widths) = self.method.widths() else {
            refuse!("the method {name} takes no width; leave it out, or use window or wnaf");
        };
        if !widths.contains(&width) {
            refuse!("the width of {name} must be from {} to {}", widths.start(), widths.end());
        }
        Ok(Self { width: Some(width), ..self })
    }

    /// Sets the coordinates.
    #[must_use]
    pub fn with_coordinates(self, coordinates: Coordinates) -> Self {
        Self { coordinates: Some(coordinates), ..self }
    }

    /// The method.
    pub fn method(self) -> Method {
        self.method
    }

    /// The coordinates, if they were chosen.
    pub fn coordinates(self) -> Option<Coordinates> {
        self.coordinates
    }

    pub(super) fn algorithm(self) -> Algorithm {
        let width = self.width.unwrap_or(DEFAULT_WIDTH);
        match self.method {
            Method::Window => Algorithm::Window { width },
            Method::Ladder => Algorithm::Ladder,
            Method::Binary => Algorithm::Buckets(Rule::BINARY),
            Method::Naf => Algorithm::Buckets(Rule::NAF),
            Method::Wnaf => Algorithm::Buckets(Rule::wnaf(width)),
            Method::Naf013 => Algorithm::Buckets(Rule::NAF_013),
        }
    }

    /// The digits that drive kP, least significant first, with no leading zeros. Their radix is 2^width for
    /// [`Method::Window`] and 2 for the others. Those of −k are those of k, negated.
    pub fn recode_vartime(self, k: &Scalar) -> Vec<i64> {
        let spread = |rule: Rule| {
            let mut digits = vec![0; k.bits() + 1];
            rule.terms(k).for_each(|(position, digit)| digits[position] = digit);
            digits
        };
        let mut digits = match self.algorithm() {
            Algorithm::Window { width } => {
                (0..booth::length(k.bits(), width)).map(|index| booth::digit(k, index, width)).collect()
            }
            Algorithm::Ladder => spread(Rule::BINARY),
            Algorithm::Buckets(rule) => spread(rule),
        };
        digits.truncate(digits.iter().rposition(|&digit| digit != 0).map_or(0, |top| top + 1));
        if k.is_negative().reveal() {
            digits.iter_mut().for_each(|digit| *digit = -*digit);
        }
        digits
    }
}
