//! The default paths, which use SIMD lanes and dedicated fields where there are any, against a plain method on the
//! portable back end. With debug assertions, this also proves the bounds of every formula that runs in lanes.

use curvesmith::{Backend, BigInt, Coordinates, Curve, Method, Point, Scalar, Strategy};

/// Scalars beside 0, n/2, n and 2n, where a ladder meets the neutral element; with empty quarters; and too long for lanes.
fn scalars(curve: &Curve) -> Vec<Scalar> {
    let (n, one) = (BigInt::from(curve.order().unwrap().clone()), BigInt::from(1));
    let (bits, mixed) = (curve.scalar_bits(), BigInt::from(3).pow(700) % &n);
    let mut values: Vec<_> = (-3..3).map(|offset| &n + offset).collect();
    values.extend([0, 1, 2, -1, -2].map(BigInt::from));
    values.extend([
        &n >> 1,
        (&n >> 1) + 1,
        2 * &n - 2,
        &one << (bits - 2),
        -&mixed,
        mixed,
        (&one << bits) - &n,
    ]);
    values.extend([
        (&one << bits) - 1,
        (&one << (bits.next_multiple_of(8) + 8)) - 1,
        (one << (bits + 21)) - 1,
    ]);
    values.iter().map(|k| k.try_into().unwrap()).collect()
}

fn check(name: &str, stride: usize) {
    let curve = &Curve::named(name).unwrap();
    let (portable, generator) = (curve.with_backend(Backend::PORTABLE), curve.generator().unwrap());
    let plain = Strategy::new(Method::Wnaf).with_coordinates(Coordinates::Homogeneous);
    let expected = |point: &Point, k| {
        let (x, y) = point.coordinates().unwrap();
        portable.point(&x.into(), &y.into()).unwrap().mul_vartime(k, plain).unwrap()
    };
    // A point with x = 0 needs a formula of its own after the co-Z ladder, and has order two on the other forms.
    let other = (0..).find_map(|x| curve.lift_x(&x.into(), false).unwrap()).unwrap();
    let scalars: Vec<_> = scalars(curve).into_iter().step_by(stride).collect();
    for point in [&generator, &other] {
        let products: Vec<_> = scalars.iter().map(|k| expected(point, k)).collect();
        let points = vec![point.clone(); scalars.len()];
        let batch = curve.batch(&scalars, &points).unwrap().with_threads(1).unwrap().run();
        assert!(batch == products, "{name}: a batch");
        let table = point.precompute();
        for (index, (k, product)) in scalars.iter().zip(&products).enumerate() {
            assert!(point.mul(k) == *product, "{name}: kP for scalar {index}");
            assert!(table.mul(k) == *product, "{name}: a table for scalar {index}");
            assert!(
                table.mul_add_vartime(k, point, k).unwrap() == product.add(product).unwrap(),
                "{name}: {index}"
            );
        }
    }
}

const SMALL: [&str; 5] = ["P-256", "secp256k1", "brainpoolP256r1", "edwards25519", "Curve25519"];
const OTHERS: [&str; 12] = [
    "P-384",
    "P-521",
    "edwards448",
    "Curve448",
    "brainpoolP384r1",
    "brainpoolP512r1",
    "E-382",
    "E-521",
    "BabyJubjub",
    "BN254",
    "P-224",
    "Jubjub",
];

#[test]
fn the_popular_curves_at_every_edge() {
    SMALL.iter().for_each(|name| check(name, 1));
}

#[test]
fn the_larger_dedicated_fields_at_some_edges() {
    OTHERS[..4].iter().for_each(|name| check(name, 5));
}

#[test]
fn full_every_kernel_and_form_at_every_edge() {
    OTHERS.iter().for_each(|name| check(name, 1));
}
