//! kP in the system's OpenSSL, by the calls that its ECDH makes.

use curvesmith::Point;
use curvesmith_benches::{Result, clock};
use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::{EcGroup, EcPoint, PointConversionForm};
use openssl::nid::Nid;

use crate::race::Lap;

pub fn name() -> String {
    openssl::version::version().split(' ').take(2).collect::<Vec<_>>().join(" ")
}

pub fn multiples_of(nid: Nid, point: &Point) -> Result<impl FnMut(&[u8]) -> Lap + use<>> {
    let (group, mut context) = (EcGroup::from_curve_name(nid)?, BigNumContext::new()?);
    let point = EcPoint::from_bytes(&group, &point.to_sec1(false), &mut context)?;
    Ok(move |k: &[u8]| {
        let (k, mut x, mut y) = (BigNum::from_slice(k)?, BigNum::new()?, BigNum::new()?);
        let mut product = EcPoint::new(&group)?;
        let (outcome, time) = clock(|| {
            product.mul2(&group, &point, &k, &mut context)?;
            product.affine_coordinates(&group, &mut x, &mut y, &mut context)
        });
        outcome?;
        Ok((product.to_bytes(&group, PointConversionForm::UNCOMPRESSED, &mut context)?, time))
    })
}
