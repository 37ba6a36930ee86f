//! Constant-time kP over general primes, against OpenSSL.

use ::openssl::nid::Nid;
use curvesmith::{Backend, BigInt, BigUint, Curve, Parameters, Point};
use curvesmith_benches::Result;

use crate::openssl;
use crate::race::{Race, base_point, multiples_of, product};

const CURVES: [(&str, Nid); 3] = [
    ("brainpoolP256r1", Nid::BRAINPOOL_P256R1),
    ("brainpoolP384r1", Nid::BRAINPOOL_P384R1),
    ("brainpoolP512r1", Nid::BRAINPOOL_P512R1),
];

/// (x, y) → (x·s², y·s³) gives a curve that is in no catalogue, and whose products OpenSSL's can still check.
const SCALE: u32 = 5;

pub fn print() -> Result<()> {
    let peer = &openssl::name();
    for (name, nid) in CURVES {
        for backend in Curve::named(name)?.backends().into_iter().rev() {
            let point = &base_point(name, backend)?;
            let (curve, theirs) = (point.curve(), openssl::multiples_of(nid, point)?);
            Race { label: name, curve, peer }.on_scalars(curve, multiples_of(point), theirs)?;
        }
        let point = &base_point(name, Backend::fastest())?;
        let (known, bits) = (point.curve(), point.curve().field_bits());
        for (suffix, order) in [("", known.order()), (", no order", None)] {
            let users = &image(point, &users_curve(known, order)?, &SCALE.into())?;
            let unscale = &BigUint::from(SCALE).modinv(known.p()).ok_or("the scale has no inverse")?;
            let ours = |k: &[u8]| {
                let (product, time) = product(k, |k| Ok(users.mul(k)))?;
                Ok((image(&product, known, unscale)?.to_bytes(false), time))
            };
            let race =
                Race { label: &format!("user's {bits}-bit curve{suffix}"), curve: users.curve(), peer };
            race.on_scalars(known, ours, openssl::multiples_of(nid, point)?)?;
        }
    }
    Ok(())
}

fn users_curve(known: &Curve, order: Option<&BigUint>) -> Result<Curve> {
    let [a, b] = known.coefficients();
    Ok(Curve::new(&Parameters {
        modulus: known.p().clone().into(),
        coefficients: [(a * SCALE.pow(4)).into(), (b * SCALE.pow(6)).into()],
        order: order.cloned().map(Into::into),
        ..Parameters::default()
    })?)
}

fn image(point: &Point, target: &Curve, scale: &BigUint) -> Result<Point> {
    let (x, y) = point.coordinates().ok_or("the point is infinity")?;
    let map = |value: BigUint, power| BigInt::from(value * scale.pow(power) % target.p());
    Ok(target.point(&map(x, 2), &map(y, 3))?)
}
