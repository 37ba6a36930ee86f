//! Recodings: ways to write |k| as a sum of small digits times powers of two. None of them allocates.

pub mod booth;
mod joint;
pub mod sparse;

pub use joint::recode_joint_vartime;

/// The widest window of any recoding, which bounds the tables that kP keeps on the stack.
pub const MAX_WIDTH: usize = 8;
