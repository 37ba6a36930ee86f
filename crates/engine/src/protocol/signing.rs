//! The caller's choices for a signature.

use std::str::FromStr;

use super::HashFunction;
use crate::error::{Error, Result};
use crate::spelling;

/// How a signature is made, or was. A choice that the key's algorithm does not have is an error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signing<'a> {
    /// ECDSA's hash. The default is [`PublicKey::default_hash`](crate::PublicKey::default_hash) or, for a digest,
    /// the SHA-1 or SHA-2 of its length.
    pub hash: Option<HashFunction>,
    /// The default is DER for ECDSA. EdDSA has only the raw form.
    pub format: Option<SignatureFormat>,
    /// For ECDSA: make s, or require it to be, the smaller of s and n − s.
    pub low_s: bool,
    /// For EdDSA: up to 255 bytes that name the signature's purpose. With any, Ed25519 becomes Ed25519ctx.
    pub context: &'a [u8],
    /// For EdDSA: use Ed25519ph or Ed448ph, as a digest does anyway.
    pub prehash: bool,
}

/// The encoding of a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignatureFormat {
    /// A SEQUENCE of r and s, as in X.509 and OpenSSL.
    Der,
    /// Both halves at full length, as in IEEE P1363 and JOSE.
    Raw,
}

impl FromStr for SignatureFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        spelling::choose("signature format", name, &[Self::Der, Self::Raw], |format| match format {
            Self::Der => "der",
            Self::Raw => "raw",
        })
    }
}

/// What is signed.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Message(&'a [u8]),
    Digest(&'a [u8]),
}
