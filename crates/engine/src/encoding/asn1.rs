//! Curve parameters (SEC 1, appendix C.2) and public keys (RFC 5480 and RFC 8410), in DER and PEM.

use der::asn1::{AnyRef, BitStringRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};
use num_bigint::{BigInt, Sign};
use num_traits::Zero;

use crate::error::{Error, Result, refuse};
use crate::{Curve, Form, Parameters, Point, polynomial_from_exponents};

const PRIME_FIELD: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.1");
const BINARY_FIELD: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.2");
const TRINOMIAL_BASIS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.2.3.2");
const PENTANOMIAL_BASIS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.2.3.3");
const EC_PUBLIC_KEY: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");

const OID_TAG: u8 = 0x06;
const SEQUENCE_TAG: u8 = 0x30;

/// A SEQUENCE starts like the digit 0, but ours hold an OID, whose tag is a byte that no text has.
pub fn is_sequence(bytes: &[u8]) -> bool {
    bytes.starts_with(&[SEQUENCE_TAG]) && bytes.contains(&OID_TAG)
}

pub fn is_der(bytes: &[u8]) -> bool {
    bytes.starts_with(&[OID_TAG]) || is_sequence(bytes)
}

pub fn is_pem(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("-----BEGIN "))
}

/// The DER of the first block whose label ends with `label`.
pub fn unwrap_pem(text: &str, label: &str) -> Result<Vec<u8>> {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let blocks = pem::parse_many(lines.join("\n")).unwrap_or_default();
    match (blocks.iter().find(|block| block.tag().ends_with(label)), blocks.first()) {
        (Some(block), _) => Ok(block.contents().to_vec()),
        (None, Some(other)) => refuse!("the PEM text holds {:?}, but no {label} block", other.tag()),
        (None, None) => {
            refuse!("the PEM text is damaged; copy it again, from its BEGIN line to its END line")
        }
    }
}

/// Reads named or explicit `ECParameters`.
pub fn read_curve(der: &[u8]) -> Result<Curve> {
    curve(AnyRef::from_der(der).map_err(damaged)?)
}

/// Reads a `SubjectPublicKeyInfo`, which must be for `expected`.
pub fn read_public_key(expected: &Curve, der: &[u8]) -> Result<Point> {
    let not_a_key =
        || Error::new("this is not an elliptic-curve public key; `openssl pkey -pubout` writes one");
    let [algorithm, key] = fields(AnyRef::from_der(der).map_err(damaged)?)?[..] else {
        return Err(not_a_key());
    };
    let own = match fields(algorithm).as_deref() {
        Ok(&[kind, parameters]) if kind.decode_as() == Ok(EC_PUBLIC_KEY) => curve(parameters)?,
        // In RFC 8410 the algorithm names the curve.
        Ok(&[kind]) => curve(kind)
            .ok()
            .filter(|own| matches!(own.form(), Form::Edwards | Form::Montgomery))
            .ok_or_else(not_a_key)?,
        _ => return Err(not_a_key()),
    };
    if !own.has_same_points(expected) {
        refuse!("the public key is for the curve {}, not {}", own.name(), expected.name());
    }
    let key: BitStringRef = key.decode_as().map_err(damaged)?;
    let point = own.point_from_bytes(key.as_bytes().ok_or_else(not_a_key)?)?;
    // The key's curve knows the encoding, but `expected` may have another name or generator.
    expected.point_from_sec1(&point.to_sec1(false))
}

fn curve(parameters: AnyRef) -> Result<Curve> {
    if parameters.tag() == Tag::ObjectIdentifier {
        let oid = parameters.decode_as::<ObjectIdentifier>().map_err(damaged)?.to_string();
        return Curve::named(&oid).map_err(|_| {
            let fix = "write its numbers with `openssl ecparam -param_enc explicit`";
            Error::new(format!("no catalogue curve has the OID {oid}; {fix}"))
        });
    }
    let not_a_curve = || Error::new("these are not curve parameters; `openssl ecparam` writes them");
    let [_version, field, coefficients, base, order, ref optional @ ..] = fields(parameters)?[..] else {
        return Err(not_a_curve());
    };
    let ([kind, size], [a, b, ..]) = (&fields(field)?[..], &fields(coefficients)?[..]) else {
        return Err(not_a_curve());
    };
    let (form, modulus) = match kind.decode_as() {
        Ok(PRIME_FIELD) => (Form::Weierstrass, integer(*size)?),
        Ok(BINARY_FIELD) => (Form::BinaryWeierstrass, polynomial(*size)?),
        _ => return Err(not_a_curve()),
    };
    let element =
        |octets: &AnyRef| contents(*octets, Tag::OctetString).map(|b| BigInt::from_bytes_be(Sign::Plus, b));
    let equation =
        Parameters { form, modulus, coefficients: [element(a)?, element(b)?], ..Parameters::default() };

    // The base point may be compressed, so reading it takes the curve.
    let base = Curve::new(&equation)?.point_from_sec1(contents(base, Tag::OctetString)?);
    let Some((x, y)) = base.map_err(|error| error.at("generator"))?.coordinates() else {
        refuse!("the generator is the point at infinity");
    };
    let cofactor =
        optional.first().filter(|field| field.tag() == Tag::Integer).copied().map(integer).transpose()?;
    Curve::new(&Parameters {
        generator: Some((x.into(), y.into())),
        order: Some(integer(order)?),
        // OpenSSL's zero means unknown.
        cofactor: cofactor.filter(|h| !h.is_zero()),
        ..equation
    })
}

/// Reads a `Characteristic-two`: the degree, the kind of basis, and the middle exponents.
fn polynomial(field: AnyRef) -> Result<BigInt> {
    let (degree, middle) = match fields(field)?[..] {
        [degree, basis, exponent] if basis.decode_as() == Ok(TRINOMIAL_BASIS) => (degree, vec![exponent]),
        [degree, basis, exponents] if basis.decode_as() == Ok(PENTANOMIAL_BASIS) => {
            (degree, fields(exponents)?)
        }
        _ => refuse!(
            "the field's basis is not a trinomial or a pentanomial; give the curve in a polynomial basis"
        ),
    };
    let exponents = middle.into_iter().chain([degree]).map(integer).chain([Ok(BigInt::ZERO)]);
    polynomial_from_exponents(&exponents.collect::<Result<Vec<_>>>()?)
}

fn fields(sequence: AnyRef) -> Result<Vec<AnyRef>> {
    sequence.decode_as().map_err(damaged)
}

fn integer(field: AnyRef) -> Result<BigInt> {
    contents(field, Tag::Integer).map(BigInt::from_signed_bytes_be)
}

fn contents(field: AnyRef<'_>, tag: Tag) -> Result<&[u8]> {
    if field.tag() != tag {
        refuse!("the DER is damaged: it has {} where {tag} belongs", field.tag());
    }
    Ok(field.value())
}

fn damaged(error: der::Error) -> Error {
    Error::new(format!("the DER is damaged: {error}"))
}
