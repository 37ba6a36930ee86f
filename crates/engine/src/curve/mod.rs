//! Curves and their points: the non-generic API.

mod batch;
mod bytes;
mod catalogue;
mod convert;
mod counting;
mod digits;
mod domain;
mod fixed_base;
mod koblitz;
mod layout;
mod little_endian;
mod msm;
mod operators;
mod order;
mod packed;
mod point;
mod projective;
mod residue;
mod rfc7748;
pub mod sec1;
mod validation;
mod weakness;

pub use batch::Batch;
pub use bytes::PointEncoding;
#[cfg(test)]
pub(crate) use catalogue::numbers;
pub use domain::Curve;
pub use fixed_base::FixedBase;
pub use msm::Msm;
pub use point::Point;
pub use projective::ProjectivePoint;
pub use residue::Residue;
pub use rfc7748::{x448, x448_batch, x25519, x25519_batch};
pub use validation::Parameters;
