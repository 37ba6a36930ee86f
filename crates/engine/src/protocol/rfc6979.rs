//! Deterministic nonces: the HMAC_DRBG of RFC 6979, section 3.2.

use zeroize::Zeroizing;

use super::fixed::{self, Secret};
use super::hash::{HashFunction, Output};

/// The endless candidates for k. The caller skips those that are out of range.
pub struct Nonces {
    hash: HashFunction,
    key: Output,
    value: Output,
    order_bits: usize,
    has_started: bool,
}

impl Nonces {
    /// The private key and the reduced digest must both have the length of the order.
    pub fn new(hash: HashFunction, order_bits: usize, secret: &[u8], digest: &[u8]) -> Self {
        let (key, value) = (Output::filled(hash, 0), Output::filled(hash, 1));
        let mut nonces = Self { hash, key, value, order_bits, has_started: false };
        nonces.mix(0, secret, digest);
        nonces.mix(1, secret, digest);
        nonces
    }

    fn mix(&mut self, round: u8, secret: &[u8], digest: &[u8]) {
        self.key = self.hash.hmac(&self.key, &[&self.value, &[round], secret, digest]);
        self.advance();
    }

    fn advance(&mut self) {
        self.value = self.hash.hmac(&self.key, &[&self.value]);
    }
}

impl Iterator for Nonces {
    type Item = Secret;

    fn next(&mut self) -> Option<Secret> {
        if std::mem::replace(&mut self.has_started, true) {
            self.mix(0, &[], &[]);
        }
        let mut stream = Zeroizing::new(vec![0; self.order_bits.div_ceil(8)]);
        for piece in stream.chunks_mut(self.hash.length()) {
            self.advance();
            piece.copy_from_slice(&self.value[..piece.len()]);
        }
        Some(fixed::leading_bits(&stream, self.order_bits).into())
    }
}
