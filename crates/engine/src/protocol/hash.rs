//! The hash functions of ECDSA.

use std::str::FromStr;

use hmac::digest::Digest;
use hmac::{KeyInit, Mac, SimpleHmac};
use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::spelling;

const MAX_BYTES: usize = 64;

/// The output of a hash, on the stack. It is wiped when it is dropped.
pub struct Output {
    bytes: Zeroizing<[u8; MAX_BYTES]>,
    length: usize,
}

impl Output {
    pub fn new(value: &[u8]) -> Self {
        let mut bytes = Zeroizing::new([0; MAX_BYTES]);
        bytes[..value.len()].copy_from_slice(value);
        Self { bytes, length: value.len() }
    }

    /// As many copies of `byte` as the hash gives bytes.
    pub fn filled(hash: HashFunction, byte: u8) -> Self {
        Self::new(&[byte; MAX_BYTES][..hash.length()])
    }
}

impl std::ops::Deref for Output {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

macro_rules! hash_functions {
    ($($variant:ident $name:literal $hasher:ty,)+) => {
        /// A hash function of FIPS 180-4 or FIPS 202. SHA-1 is broken, and is here for old signatures.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum HashFunction {
            $(#[doc = concat!("`", $name, "`.")] $variant,)+
        }

        impl HashFunction {
            /// Every hash function.
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            /// The name that [`str::parse`] reads, in which case and punctuation do not count.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// The length of a digest, in bytes.
            pub fn length(self) -> usize {
                match self {
                    $(Self::$variant => <$hasher>::output_size(),)+
                }
            }

            pub(super) fn digest(self, message: &[u8]) -> Output {
                match self {
                    $(Self::$variant => Output::new(&<$hasher>::digest(message)),)+
                }
            }

            /// The HMAC of the parts, joined.
            pub(super) fn hmac(self, key: &[u8], parts: &[&[u8]]) -> Output {
                match self {
                    $(Self::$variant => {
                        let mut mac = SimpleHmac::<$hasher>::new_from_slice(key).expect("any length will do");
                        parts.iter().for_each(|part| mac.update(part));
                        Output::new(mac.finalize().as_bytes())
                    })+
                }
            }
        }
    };
}

hash_functions! {
    Sha1 "sha1" sha1::Sha1,
    Sha224 "sha224" sha2::Sha224,
    Sha256 "sha256" sha2::Sha256,
    Sha384 "sha384" sha2::Sha384,
    Sha512 "sha512" sha2::Sha512,
    Sha512_224 "sha512_224" sha2::Sha512_224,
    Sha512_256 "sha512_256" sha2::Sha512_256,
    Sha3_224 "sha3_224" sha3::Sha3_224,
    Sha3_256 "sha3_256" sha3::Sha3_256,
    Sha3_384 "sha3_384" sha3::Sha3_384,
    Sha3_512 "sha3_512" sha3::Sha3_512,
}

impl FromStr for HashFunction {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        spelling::choose("hash", name, Self::ALL, Self::name)
    }
}
