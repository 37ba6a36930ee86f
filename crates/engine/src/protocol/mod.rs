//! Operations that standards define on bytes.

mod rfc7748;

pub use rfc7748::{x448, x25519};
