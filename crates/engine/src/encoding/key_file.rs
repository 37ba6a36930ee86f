//! Tells the forms of a key file apart by their contents. Errors never repeat the contents.

use num_bigint::Sign;
use zeroize::Zeroizing;

use super::asn1::{self, Der};
use super::text::check_length;
use super::{Radix, decode_text, key_der, parse_hex_bytes, parse_integer};
use crate::error::{Error, Result, refuse};

/// The version that opens an `ECPrivateKey`. One that leaves out its curve has no OID to show that it is DER.
const SEC1_VERSION: [u8; 3] = [2, 1, 1];

pub enum PrivateContents {
    Der(Der),
    /// Digits, which need a curve.
    Text(Zeroizing<String>),
}

pub fn open_private(bytes: &[u8]) -> Result<PrivateContents> {
    check_length(bytes)?;
    if asn1::is_sequence(bytes) || bytes.windows(3).take(5).any(|start| start == SEC1_VERSION) {
        return Ok(PrivateContents::Der(bytes.to_vec().into()));
    }
    let not_a_key = |_| Error::new("not a private key; give PKCS#8 or SEC 1, in PEM or DER");
    let text = Zeroizing::new(decode_text(bytes).map_err(not_a_key)?);
    if text.trim().is_empty() {
        refuse!("the private key is empty; give PKCS#8 or SEC 1, in PEM or DER");
    }
    if !asn1::is_pem(&text) {
        return Ok(PrivateContents::Text(text));
    }
    if text.contains("Proc-Type: 4,ENCRYPTED") {
        return Err(key_der::encrypted());
    }
    if text.contains("BEGIN OPENSSH PRIVATE KEY") {
        refuse!("this is OpenSSH's own format; give PKCS#8 or SEC 1");
    }
    asn1::unwrap_pem(&text, "PRIVATE KEY").map(PrivateContents::Der)
}

/// The DER of a public key, if the bytes are that or its PEM.
pub fn open_public(bytes: &[u8]) -> Result<Option<Der>> {
    check_length(bytes)?;
    if asn1::is_sequence(bytes) {
        return Ok(Some(bytes.to_vec().into()));
    }
    let pem = decode_text(bytes).ok().filter(|text| asn1::is_pem(text));
    if pem.as_ref().is_some_and(|text| text.contains("BEGIN CERTIFICATE") && !text.contains("PUBLIC KEY")) {
        refuse!("this is a certificate; `openssl x509 -pubkey -noout -in FILE` gives its key");
    }
    pem.map(|text| asn1::unwrap_pem(&text, "PUBLIC KEY")).transpose()
}

/// The bytes of a secret that is `length` bytes in hex or, if it `is_number`, any integer.
pub fn parse_secret(text: &str, length: usize, is_number: bool) -> Result<Zeroizing<Vec<u8>>> {
    let could_be_decimal = !text.contains(|c: char| c == ':' || c.is_alphabetic());
    match parse_hex_bytes(text).map(Zeroizing::new) {
        Some(bytes) if !is_number => Ok(bytes),
        None if !is_number => refuse!("not a private key; give PKCS#8, or {length} bytes in hex"),
        Some(bytes) if bytes.len() == length && !could_be_decimal => Ok(bytes),
        Some(bytes) if bytes.len() == length && text.trim().starts_with('0') => {
            refuse!(
                "the digits are padded like hex but could be decimal; write 0x before them, or drop the zeros"
            )
        }
        _ => match parse_integer(text, Radix::Decimal)?.to_bytes_be() {
            (Sign::Minus, _) => refuse!("a private key cannot be negative"),
            (_, bytes) => Ok(bytes.into()),
        },
    }
}

/// Whether a file's name is rather the key itself, which an error must not repeat.
pub fn looks_like_a_key(name: &str) -> bool {
    name.contains("-----") || parse_integer(name, Radix::Hex).is_ok_and(|value| value.bits() > 32)
}
