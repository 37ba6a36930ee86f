//! The curves with dedicated fields, each against the fastest other library.

use aws_lc_sys::{NID_X9_62_prime256v1, NID_secp384r1, NID_secp521r1};
use curve25519_dalek::edwards::CompressedEdwardsY;
use curvesmith::{Backend, Curve, Point, PrivateKey, Signing};
use curvesmith_benches::{Result, Scalars, clock};

use crate::aws_lc::{self, Base};
use crate::race::{Lap, Race, base_point, multiples_of, product};

pub fn print() -> Result<()> {
    for (name, nid) in [("P-256", NID_X9_62_prime256v1), ("P-384", NID_secp384r1), ("P-521", NID_secp521r1)] {
        let point = &base_point(name, Backend::fastest())?;
        let (curve, base) = (point.curve(), Base::new(nid, point)?);
        race(point, "aws-lc", |k| base.multiply(k, false))?;
        let ours =
            |k: &[u8]| product(k, |k| curve.mul_generator(k)).map(|(kg, time)| (kg.to_bytes(false), time));
        Race { label: &format!("{name} kG"), curve, peer: "aws-lc" }
            .on_scalars(curve, ours, |k| base.multiply(k, true))?;
    }

    let key = &PrivateKey::generate(&Curve::named("P-256")?)?;
    let base = Base::new(NID_X9_62_prime256v1, key.public_key().point().ok_or("the key has no point")?)?;
    race_to_verify(key, "aws-lc", base.verifier()?)?;

    let key = &PrivateKey::generate(&Curve::named("secp256k1")?)?;
    let public = secp256k1::PublicKey::from_slice(&key.public_key().to_bytes(false))?;
    race_to_verify(key, "libsecp256k1", |digest, der| {
        let digest = secp256k1::Message::from_digest(*digest);
        secp256k1::ecdsa::Signature::from_der(der)
            .and_then(|signature| signature.verify(digest, &public))
            .is_ok()
    })?;

    let point = &base_point("secp256k1", Backend::fastest())?;
    let base = crrl::secp256k1::Point::decode(&point.to_bytes(false)).ok_or("crrl refused the point")?;
    race(point, "crrl", |k| {
        let k = crrl::secp256k1::Scalar::decode_reduce(&reversed(k));
        lap(|| (base * k).encode_uncompressed())
    })?;

    let point = &base_point("edwards25519", Backend::fastest())?;
    let base = CompressedEdwardsY::from_slice(&point.to_bytes(false))?
        .decompress()
        .ok_or("dalek refused the point")?;
    race(point, "dalek", |k| {
        let k = curve25519_dalek::Scalar::from_bytes_mod_order(reversed(k)[..].try_into()?);
        lap(|| (base * k).compress().to_bytes())
    })?;

    let point = &base_point("edwards448", Backend::fastest())?;
    let base = crrl::ed448::Point::decode(&point.to_bytes(false)).ok_or("crrl refused the point")?;
    race(point, "crrl", |k| {
        let k = crrl::ed448::Scalar::decode_reduce(&reversed(k));
        lap(|| (base * k).encode())
    })?;

    let operands = |random: &mut Scalars| Ok([(); 2].map(|()| std::array::from_fn(|_| random.word() as u8)));
    Race { label: "X25519", curve: &Curve::named("Curve25519")?, peer: "aws-lc" }.run(
        operands,
        |[k, u]| lap(|| curvesmith::x25519(k, u)),
        |[k, u]| lap(|| aws_lc::x25519(k, u)),
    )?;
    Ok(())
}

fn race(point: &Point, peer: &str, theirs: impl FnMut(&[u8]) -> Lap) -> Result<()> {
    let curve = point.curve();
    Race { label: &format!("{} kP", curve.name()), curve, peer }.on_scalars(
        curve,
        multiples_of(point),
        theirs,
    )
}

/// ECDSA from a digest and a DER signature, under a key that was read before. Both sides must accept it.
fn race_to_verify(key: &PrivateKey, peer: &str, theirs: impl Fn(&[u8; 32], &[u8]) -> bool) -> Result<()> {
    let signing = &Signing { low_s: true, ..Signing::default() };
    let signed = |random: &mut Scalars| {
        let digest: [u8; 32] = std::array::from_fn(|_| random.word() as u8);
        Ok((digest, key.sign_digest(&digest, signing)?))
    };
    let accepted =
        |(is_good, time)| if is_good { Ok((vec![], time)) } else { Err("a signature was refused".into()) };
    Race { label: &format!("{} verify", key.curve().name()), curve: key.curve(), peer }.run(
        signed,
        |(digest, der)| accepted(clock(|| key.public_key().verify_digest(der, digest, signing).is_ok())),
        |(digest, der)| accepted(clock(|| theirs(digest, der))),
    )
}

fn lap<const N: usize>(work: impl FnOnce() -> [u8; N]) -> Lap {
    let (bytes, time) = clock(work);
    Ok((bytes.to_vec(), time))
}

fn reversed(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().rev().copied().collect()
}
