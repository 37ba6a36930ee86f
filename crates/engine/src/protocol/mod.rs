//! Operations that standards define on bytes: keys, key agreement and signatures.

mod declassify;
mod ecdh;
mod ecdsa;
mod eddsa;
mod fixed;
mod hash;
mod private_key;
mod public_key;
mod residues;
mod rfc6979;
mod rfc7748;
mod signing;
mod storage;
mod suite;

pub use hash::HashFunction;
pub use private_key::PrivateKey;
pub use public_key::PublicKey;
pub use rfc7748::{x448, x25519};
pub use signing::{SignatureFormat, Signing};
pub use storage::{CurveEncoding, KeyFormat};
pub use suite::Algorithm;
