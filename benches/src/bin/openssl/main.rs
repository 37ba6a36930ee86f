//! Times constant-time kP in the engine and in the system's OpenSSL, interleaved in one process.
//!
//!     cargo run --release --manifest-path benches/Cargo.toml [prime | binary]
//!
//! Both take the same fresh scalars and the same point, which is not the generator, and both end with affine
//! coordinates, which must agree.

mod binary;

use std::error::Error;
use std::time::Instant;

use curvesmith::{Backend, BigInt, BigUint, Curve, Parameters, Point, Scalar};
use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::{EcGroup, EcPoint};
use openssl::nid::Nid;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Short rounds, so that both sides meet the same disturbances and the median discards them.
const ROUNDS: usize = 201;
const SCALARS_PER_ROUND: usize = 4;

/// kP in OpenSSL, by the call that its ECDH makes.
struct Peer {
    group: EcGroup,
    point: EcPoint,
    context: BigNumContext,
}

impl Peer {
    fn new(nid: Nid, point: &Point) -> Result<Self> {
        let (group, mut context) = (EcGroup::from_curve_name(nid)?, BigNumContext::new()?);
        let point = EcPoint::from_bytes(&group, &point.to_sec1(false), &mut context)?;
        Ok(Self { group, point, context })
    }

    fn random_scalar(&mut self) -> Result<BigNum> {
        let (mut order, mut k) = (BigNum::new()?, BigNum::new()?);
        self.group.order(&mut order, &mut self.context)?;
        order.rand_range(&mut k)?;
        Ok(k)
    }

    fn mul(&mut self, k: &BigNum) -> Result<(BigNum, BigNum)> {
        let (mut product, mut x, mut y) = (EcPoint::new(&self.group)?, BigNum::new()?, BigNum::new()?);
        product.mul2(&self.group, &self.point, k, &mut self.context)?;
        product.affine_coordinates(&self.group, &mut x, &mut y, &mut self.context)?;
        Ok((x, y))
    }
}

/// The results of `operation`, and its mean time in microseconds.
fn timed<I, O>(inputs: &[I], operation: impl FnMut(&I) -> Result<O>) -> Result<(Vec<O>, f64)> {
    let start = Instant::now();
    let outputs = inputs.iter().map(operation).collect::<Result<_>>()?;
    Ok((outputs, start.elapsed().as_secs_f64() * 1e6 / inputs.len() as f64))
}

/// The results of a constant-time `operation`, and its least time in microseconds. On a busy machine the
/// slower side is interrupted more often, so a mean would flatter the faster one.
fn fastest<I, O>(inputs: &[I], mut operation: impl FnMut(&I) -> Result<O>) -> Result<(Vec<O>, f64)> {
    let (mut outputs, mut least) = (Vec::new(), f64::INFINITY);
    for input in inputs.chunks(1) {
        let (output, time) = timed(input, &mut operation)?;
        outputs.extend(output);
        least = least.min(time);
    }
    Ok((outputs, least))
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints one row. `point` is on `curve`; `scale` takes OpenSSL's (x, y) to the engine's (x·scale²,
/// y·scale³).
fn compare(label: &str, point: &Point, mut peer: Peer, scale: u32) -> Result<()> {
    let curve = point.curve();
    let length = curve.scalar_bits().div_ceil(8) as i32;
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let scalars = (0..SCALARS_PER_ROUND).map(|_| peer.random_scalar()).collect::<Result<Vec<_>>>()?;
        let (ours, our_time) =
            fastest(&scalars, |k| Ok(point.mul(&Scalar::from_be_bytes(&k.to_vec_padded(length)?)?)))?;
        let (theirs, their_time) = fastest(&scalars, |k| peer.mul(k))?;
        for (ours, (x, y)) in ours.iter().zip(theirs) {
            let map = |value: BigNum, power| {
                let value = BigUint::from_bytes_be(&value.to_vec());
                if scale == 1 { value } else { value * scale.pow(power) % curve.p() }
            };
            assert_eq!(ours.coordinates(), Some((map(x, 2), map(y, 3))), "{label}: the results differ");
        }
        rounds.push((our_time, their_time));
    }
    println!(
        "{label:<34} {:<9} {:>10.1} {:>11.1} {:>6.2}",
        curve.backend().name(),
        median(rounds.iter().map(|round| round.0)),
        median(rounds.iter().map(|round| round.1)),
        median(rounds.iter().map(|(ours, theirs)| theirs / ours)),
    );
    Ok(())
}

/// The image of `point` under (x, y) → (x·scale², y·scale³): a point of a curve that is in no catalogue, and
/// whose products OpenSSL's can still check.
fn on_users_curve(point: &Point, scale: u32, order: Option<&BigUint>) -> Result<Point> {
    let curve = point.curve();
    let map = |value: &BigUint, power| BigInt::from(value * scale.pow(power) % curve.p());
    let [a, b] = curve.coefficients();
    let users = Curve::new(&Parameters {
        modulus: curve.p().clone().into(),
        coefficients: [map(a, 4), map(b, 6)],
        order: order.cloned().map(Into::into),
        ..Parameters::default()
    })?;
    let (x, y) = point.coordinates().ok_or("the base point is infinity")?;
    Ok(users.point(&map(&x, 2), &map(&y, 3))?)
}

fn base_point(name: &str, backend: Backend) -> Result<Point> {
    Ok(Curve::named(name)?.with_backend(backend).generator()?.mul(&Scalar::from(7)))
}

fn main() -> Result<()> {
    let family = std::env::args().nth(1);
    if !matches!(family.as_deref(), None | Some("prime" | "binary")) {
        return Err("the argument must be prime or binary, or be left out".into());
    }
    println!("{}; medians of {ROUNDS} interleaved rounds", openssl::version::version());
    println!("{:<34} {:<9} {:>10} {:>11} {:>6}", "curve", "back end", "engine µs", "OpenSSL µs", "ratio");
    if family.as_deref() != Some("binary") {
        prime_curves()?;
    }
    if family.as_deref() != Some("prime") {
        binary::against_openssl()?;
        binary::against_the_default()?;
    }
    Ok(())
}

fn prime_curves() -> Result<()> {
    const SCALE: u32 = 5;
    let point = base_point("brainpoolP256r1", Backend::fastest())?;
    for (label, order) in
        [("user's 256-bit curve", point.curve().order()), ("user's 256-bit curve, no order", None)]
    {
        compare(
            label,
            &on_users_curve(&point, SCALE, order)?,
            Peer::new(Nid::BRAINPOOL_P256R1, &point)?,
            SCALE,
        )?;
    }
    for (name, nid, backend) in [
        ("brainpoolP256r1", Nid::BRAINPOOL_P256R1, Backend::fastest()),
        ("brainpoolP256r1", Nid::BRAINPOOL_P256R1, Backend::PORTABLE),
        ("brainpoolP384r1", Nid::BRAINPOOL_P384R1, Backend::fastest()),
        ("brainpoolP512r1", Nid::BRAINPOOL_P512R1, Backend::fastest()),
        ("secp256k1", Nid::SECP256K1, Backend::fastest()),
        ("P-256", Nid::X9_62_PRIME256V1, Backend::fastest()),
        ("P-384", Nid::SECP384R1, Backend::fastest()),
        ("P-521", Nid::SECP521R1, Backend::fastest()),
    ] {
        let point = base_point(name, backend)?;
        compare(name, &point, Peer::new(nid, &point)?, 1)?;
    }
    Ok(())
}
