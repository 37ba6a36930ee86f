//! Points as `x,y`, in the encodings of SEC 1 (section 2.3) and of the RFCs, and as public keys.

use num_bigint::{BigInt, BigUint, Sign};

use super::integer::parse_hex_bytes;
use super::text::check_length;
use super::{Radix, asn1, decode_text, key_der, parse_integer};
use crate::error::{Error, Result, refuse};
use crate::{Curve, Point};

const INFINITY: u8 = 0;
/// The low bit of this tag, and of `HYBRID`, is the `odd` of [`Curve::lift_x`].
const COMPRESSED: u8 = 2;
const UNCOMPRESSED: u8 = 4;
const HYBRID: u8 = 6;

impl Point {
    /// The usual encoding: RFC 8032's on an Edwards curve, where it is always compressed, and SEC 1's elsewhere.
    pub fn to_bytes(&self, compressed: bool) -> Vec<u8> {
        self.to_rfc8032().unwrap_or_else(|| self.to_sec1(compressed))
    }

    /// The SEC 1 encoding. Infinity is one zero byte. No standard covers a point at infinity that is not the
    /// neutral element: there the zero is followed by the point's x and y on the Weierstrass model.
    pub fn to_sec1(&self, compressed: bool) -> Vec<u8> {
        let (tag, coordinates) = match (self.coordinates(), self.image_at_infinity()) {
            (Some((x, y)), _) if compressed => (COMPRESSED | u8::from(self.curve().y_bit(&x, &y)), vec![x]),
            (Some((x, y)), _) => (UNCOMPRESSED, vec![x, y]),
            (None, Some((x, y))) => (INFINITY, vec![x, y]),
            (None, None) => (INFINITY, vec![]),
        };
        let digits = coordinates.iter().flat_map(|coordinate| self.curve().element_to_bytes(coordinate));
        std::iter::once(tag).chain(digits).collect()
    }
}

impl Curve {
    /// Reads what [`Point::to_bytes`] writes, any SEC 1 point, or the u of RFC 7748. The length tells which.
    pub fn point_from_bytes(&self, bytes: &[u8]) -> Result<Point> {
        let size = self.coordinate_bytes();
        let fits_sec1 = [1, 1 + size, 1 + 2 * size].contains(&bytes.len());
        match self.little_endian_bytes() {
            Some(length) if length == bytes.len() || !fits_sec1 => self.point_from_little_endian(bytes),
            _ => self.point_from_sec1(bytes),
        }
    }

    /// Reads an uncompressed, compressed or hybrid SEC 1 point.
    pub fn point_from_sec1(&self, bytes: &[u8]) -> Result<Point> {
        let Some((&tag, body)) = bytes.split_first() else {
            refuse!("the point is empty; write x,y or SEC 1 hex");
        };
        let size = self.coordinate_bytes();
        let expected = match tag {
            INFINITY if self.neutral().is_infinity() => 1,
            INFINITY => 1 + 2 * size,
            UNCOMPRESSED => 1 + 2 * size,
            _ if tag & !1 == COMPRESSED => 1 + size,
            _ if tag & !1 == HYBRID => 1 + 2 * size,
            _ => refuse!("a SEC 1 point starts with 00, 02, 03, 04, 06 or 07; for coordinates, write x,y"),
        };
        if bytes.len() != expected {
            let (name, found) = (self.name(), bytes.len());
            refuse!("a SEC 1 point of {name} that starts with {tag:02x} has {expected} bytes, not {found}");
        }
        let odd = tag & 1 == 1;
        let coordinates: Vec<_> =
            body.chunks(size).map(|chunk| BigInt::from_bytes_be(Sign::Plus, chunk)).collect();
        match coordinates.as_slice() {
            [x] => self.lift_x(x, odd)?.ok_or_else(|| {
                Error::new("the point is not on the curve: no y fits its x; check the curve and the digits")
            }),
            [x, y] if tag == INFINITY => self.point_at_infinity(x, y).ok_or_else(|| {
                Error::new(format!("this is no point at infinity of {}; check the digits", self.name()))
            }),
            [x, y] if tag != UNCOMPRESSED && self.y_bit(x.magnitude(), y.magnitude()) != odd => {
                refuse!("the first byte of the hybrid point does not match the parity of y")
            }
            [x, y] => self.point(x, y),
            _ => Ok(self.neutral()),
        }
    }

    /// Reads `x,y`, the hex of [`Curve::point_from_bytes`], or a PEM public key.
    pub fn parse_point(&self, text: &str) -> Result<Point> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if asn1::is_pem(text) {
            return self.point_from_public_key(&asn1::unwrap_pem(text, "PUBLIC KEY")?);
        }
        let pair = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(text);
        if let Some((x, y)) = pair.split_once(',') {
            let read = |name, text| parse_integer(text, Radix::Decimal).map_err(|error| error.at(name));
            return self.point(&read("x", x)?, &read("y", y)?);
        }
        match parse_hex_bytes(text) {
            Some(bytes) if asn1::is_sequence(&bytes) && !self.is_little_endian(&bytes) => {
                self.point_from_public_key(&bytes)
            }
            Some(bytes) => self.point_from_bytes(&bytes),
            None => refuse!("not a point; write x,y, or SEC 1 hex in whole bytes, or a PEM public key"),
        }
    }

    /// Reads the contents of a file: an encoded point, a DER public key, or any text of [`Curve::parse_point`].
    pub fn decode_point(&self, bytes: &[u8]) -> Result<Point> {
        check_length(bytes)?;
        match bytes {
            _ if self.is_little_endian(bytes) => self.point_from_little_endian(bytes),
            [] | [1..=7, ..] => self.point_from_bytes(bytes),
            // UTF-16 may start with a zero too, but its length is even.
            [INFINITY, ..] if bytes.len() % 2 == 1 => self.point_from_bytes(bytes),
            _ if asn1::is_sequence(bytes) => self.point_from_public_key(bytes),
            _ => self.parse_point(&decode_text(bytes).map_err(|_| {
                Error::new("not a point; give its encoding, a DER or PEM public key, or the text x,y")
            })?),
        }
    }

    fn point_from_public_key(&self, der: &[u8]) -> Result<Point> {
        let (own, bytes) = key_der::read_public(der)?;
        if !own.has_same_points(self) {
            refuse!("the public key is for the curve {}, not {}", own.name(), self.name());
        }
        // The key's curve knows the encoding, but this one may have another name or generator.
        self.point_from_sec1(&own.point_from_bytes(bytes)?.to_sec1(false))
    }

    /// Such a point can start with any byte, so only its length shows it.
    fn is_little_endian(&self, bytes: &[u8]) -> bool {
        self.little_endian_bytes() == Some(bytes.len())
    }

    /// A field element, big-endian and at full length.
    pub(super) fn element_to_bytes(&self, element: &BigUint) -> Vec<u8> {
        let mut bytes = element.to_bytes_le();
        bytes.resize(self.coordinate_bytes(), 0);
        bytes.reverse();
        bytes
    }

    pub(crate) fn coordinate_bytes(&self) -> usize {
        self.field_bits().div_ceil(8)
    }
}
