//! The boundary between the non-generic API and the code that is compiled for each field. A file for each form joins
//! its group law to the methods of scalar multiplication.

mod arithmetic;
pub mod binary_edwards;
pub mod binary_weierstrass;
pub mod edwards;
mod mapped;
pub mod montgomery;
mod parallel;
mod piece;
mod projective;
pub mod residues;
mod table;
mod task;
pub mod weierstrass;

pub use arithmetic::Arithmetic;
pub use mapped::{Identity, Map, Mapped};
pub use piece::Piece;
pub use projective::{Projective, Stored};
pub use table::{Base, Table};
pub use task::Task;
