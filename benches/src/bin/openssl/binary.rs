//! The NIST binary curves: the constant-time default against OpenSSL, and the other ways against the default.

use curvesmith::{Backend, Curve, Method, Point, Scalar, Strategy};
use openssl::nid::Nid;

use super::{Peer, ROUNDS, Result, SCALARS_PER_ROUND, base_point, compare, median, timed};

const CURVES: [(&str, Nid); 10] = [
    ("K-163", Nid::SECT163K1),
    ("K-233", Nid::SECT233K1),
    ("K-283", Nid::SECT283K1),
    ("K-409", Nid::SECT409K1),
    ("K-571", Nid::SECT571K1),
    ("B-163", Nid::SECT163R2),
    ("B-233", Nid::SECT233R1),
    ("B-283", Nid::SECT283R1),
    ("B-409", Nid::SECT409R1),
    ("B-571", Nid::SECT571R1),
];

/// Prints a row for each curve and back end. The portable one is slow, and gets one size.
pub fn against_openssl() -> Result<()> {
    for backend in Curve::named("K-163")?.backends().into_iter().rev() {
        for (name, nid) in
            CURVES.into_iter().filter(|(name, _)| backend != Backend::PORTABLE || name.ends_with("283"))
        {
            let point = base_point(name, backend)?;
            compare(name, &point, Peer::new(nid, &point)?, 1)?;
        }
    }
    Ok(())
}

/// Prints rows for the other methods of the Koblitz curves, recoding included, and for the ladder of the Edwards form.
pub fn against_the_default() -> Result<()> {
    println!("\n{:<14} {:<8} {:>10} {:>11} {:>6}", "curve", "method", "its µs", "default µs", "ratio");
    for (name, nid) in CURVES {
        let point = base_point(name, Backend::fastest())?;
        for method in
            [Method::Ladder, Method::Tnaf, Method::Wtnaf].into_iter().filter(|_| point.curve().is_koblitz())
        {
            race(&point, &point, method, Peer::new(nid, &point)?)?;
        }
        race(&point, &point.curve().to_edwards()?.convert(&point)?, Method::Ladder, Peer::new(nid, &point)?)?;
    }
    Ok(())
}

/// Times `method` on `image`, which is `point` in some form, against the default on `point`.
fn race(point: &Point, image: &Point, method: Method, mut peer: Peer) -> Result<()> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let scalar = |_| Ok(Scalar::from_be_bytes(&peer.random_scalar()?.to_vec())?);
        let scalars = (0..SCALARS_PER_ROUND).map(scalar).collect::<Result<Vec<_>>>()?;
        let (products, time) = timed(&scalars, |k| Ok(image.mul_vartime(k, Strategy::new(method))?))?;
        let (expected, default_time) = timed(&scalars, |k| Ok(point.mul(k)))?;
        for (product, expected) in products.iter().zip(expected) {
            assert_eq!(point.curve().convert(product)?, expected, "{method:?}: the results differ");
        }
        rounds.push((time, default_time));
    }
    println!(
        "{:<14} {:<8} {:>10.1} {:>11.1} {:>6.2}",
        image.curve().name(),
        method.name(),
        median(rounds.iter().map(|round| round.0)),
        median(rounds.iter().map(|round| round.1)),
        median(rounds.iter().map(|(time, default_time)| default_time / time)),
    );
    Ok(())
}
