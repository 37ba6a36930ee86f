//! Keys in DER: `SubjectPublicKeyInfo` (RFC 5480), `ECPrivateKey` (SEC 1 and RFC 5915) and PKCS#8 (RFC 5958),
//! with the algorithms of RFC 8410.

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Tag, TagNumber, Tagged};

use super::asn1::{self, Der, contents, fields, parse, write_sequence, write_tagged, write_unsigned};
use super::curve_der;
use crate::error::{Error, Result, refuse};
use crate::{Curve, Form};

const EC_PUBLIC_KEY: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");

const SEC1_PARAMETERS: Tag = Tag::ContextSpecific { constructed: true, number: TagNumber(0) };
const SEC1_PUBLIC_KEY: Tag = Tag::ContextSpecific { constructed: true, number: TagNumber(1) };
const PKCS8_PUBLIC_KEY: Tag = Tag::ContextSpecific { constructed: false, number: TagNumber(1) };

/// The contents of a private key, not yet checked against each other.
pub struct PrivateParts<'a> {
    /// SEC 1 lets a key leave its curve out.
    pub curve: Option<Curve>,
    pub secret: &'a [u8],
    pub public: Option<&'a [u8]>,
}

/// The curve and the encoded point of a `SubjectPublicKeyInfo`.
pub fn read_public(der: &[u8]) -> Result<(Curve, &[u8])> {
    match fields(parse(der)?)?[..] {
        [algorithm, key] if algorithm.tag() == Tag::Sequence && key.tag() == Tag::BitString => {
            Ok((read_algorithm(algorithm)?, whole_bytes(key.value())?))
        }
        _ => refuse!("this is not an elliptic-curve public key; `openssl pkey -pubout` writes one"),
    }
}

/// Reads PKCS#8 or SEC 1. The tags of the first two fields tell them apart.
pub fn read_private(der: &[u8]) -> Result<PrivateParts<'_>> {
    let fields = fields(parse(der)?)?;
    match fields.iter().map(Tagged::tag).collect::<Vec<_>>()[..] {
        [Tag::Integer, Tag::OctetString, ..] => read_sec1(&fields),
        [Tag::Integer, Tag::Sequence, Tag::OctetString, ..] => read_pkcs8(&fields),
        [Tag::Sequence, Tag::OctetString] => Err(encrypted()),
        [Tag::Sequence, Tag::BitString] => refuse!("this is a public key; give the private one"),
        _ => Err(other_algorithm()),
    }
}

pub fn encrypted() -> Error {
    Error::new("the key is encrypted; decrypt it with `openssl pkey -in FILE`, whose output can be piped in")
}

fn other_algorithm() -> Error {
    Error::new("this is not an elliptic-curve key; `curvesmith keygen` makes one")
}

fn read_sec1<'a>(fields: &[AnyRef<'a>]) -> Result<PrivateParts<'a>> {
    let [_version, secret, ref optional @ ..] = *fields else {
        return Err(other_algorithm());
    };
    let curve = find(optional, SEC1_PARAMETERS).map(|der| curve_der::read(parse(der)?));
    let public =
        find(optional, SEC1_PUBLIC_KEY).map(|der| whole_bytes(contents(parse(der)?, Tag::BitString)?));
    let secret = contents(secret, Tag::OctetString)?;
    Ok(PrivateParts { curve: curve.transpose()?, secret, public: public.transpose()? })
}

fn read_pkcs8<'a>(outer: &[AnyRef<'a>]) -> Result<PrivateParts<'a>> {
    let (curve, inner) = (read_algorithm(outer[1])?, parse(outer[2].value())?);
    let parts = if is_rfc8410(&curve) {
        PrivateParts { curve: None, secret: contents(inner, Tag::OctetString)?, public: None }
    } else {
        read_sec1(&fields(inner)?)?
    };
    if parts.curve.is_some_and(|own| own != curve) {
        refuse!("the key is damaged: it names two different curves");
    }
    let public = find(outer, PKCS8_PUBLIC_KEY).map(whole_bytes).transpose()?.or(parts.public);
    Ok(PrivateParts { curve: Some(curve), secret: parts.secret, public })
}

fn read_algorithm(algorithm: AnyRef) -> Result<Curve> {
    match fields(algorithm)?[..] {
        [kind, parameters] if kind.decode_as() == Ok(EC_PUBLIC_KEY) => curve_der::read(parameters),
        // In RFC 8410 the algorithm names the curve.
        [kind] => curve_der::read(kind).ok().filter(is_rfc8410).ok_or_else(other_algorithm),
        _ => Err(other_algorithm()),
    }
}

fn is_rfc8410(curve: &Curve) -> bool {
    matches!(curve.form(), Form::Edwards | Form::Montgomery)
}

fn find<'a>(fields: &[AnyRef<'a>], tag: Tag) -> Option<&'a [u8]> {
    fields.iter().find(|field| field.tag() == tag).map(|field| field.value())
}

/// A BIT STRING starts with the number of unused bits.
fn whole_bytes(bit_string: &[u8]) -> Result<&[u8]> {
    bit_string.strip_prefix(&[0]).ok_or_else(|| Error::new("the DER is damaged: the key is not whole bytes"))
}

pub fn write_public(curve: &Curve, public: &[u8], explicit: bool) -> Result<Der> {
    Ok(write_sequence(&[write_algorithm(curve, explicit)?, write_bit_string(public)]))
}

pub fn write_sec1(curve: &Curve, secret: &[u8], public: &[u8], explicit: bool) -> Result<Der> {
    if is_rfc8410(curve) {
        refuse!("SEC 1 has no form for a key on {}; use pkcs8", curve.name());
    }
    Ok(write_ec_private_key(secret, Some(write_parameters(curve, explicit)?), public))
}

pub fn write_pkcs8(curve: &Curve, secret: &[u8], public: &[u8], explicit: bool) -> Result<Der> {
    let inner = if is_rfc8410(curve) {
        write_tagged(Tag::OctetString, secret)
    } else {
        write_ec_private_key(secret, None, public)
    };
    let algorithm = write_algorithm(curve, explicit)?;
    Ok(write_sequence(&[write_unsigned(&[0]), algorithm, write_tagged(Tag::OctetString, &inner)]))
}

fn write_ec_private_key(secret: &[u8], parameters: Option<Der>, public: &[u8]) -> Der {
    let mut parts = vec![write_unsigned(&[1]), write_tagged(Tag::OctetString, secret)];
    parts.extend(parameters.map(|parameters| write_tagged(SEC1_PARAMETERS, &parameters)));
    parts.push(write_tagged(SEC1_PUBLIC_KEY, &write_bit_string(public)));
    write_sequence(&parts)
}

fn write_algorithm(curve: &Curve, explicit: bool) -> Result<Der> {
    let parameters = write_parameters(curve, explicit)?;
    Ok(if is_rfc8410(curve) {
        write_sequence(&[parameters])
    } else {
        write_sequence(&[asn1::write(&EC_PUBLIC_KEY), parameters])
    })
}

fn write_parameters(curve: &Curve, explicit: bool) -> Result<Der> {
    match curve_der::write_named(curve) {
        Some(oid) if !explicit => Ok(oid),
        _ if is_rfc8410(curve) => refuse!("a key on {} has no explicit parameters; name it", curve.name()),
        _ => curve_der::write_explicit(curve),
    }
}

fn write_bit_string(bytes: &[u8]) -> Der {
    write_tagged(Tag::BitString, &[&[0], bytes].concat())
}
