//! Each dedicated field against the portable one, on elements written limb by limb, unreduced ones included.

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{Native, Prime, field, p256, p384, p448, p521, pseudo_mersenne};
use crate::curve::numbers::prime_of;
use crate::field::montgomery::Montgomery;
use crate::field::prime::PrimeField;
use crate::field::{Canonical, Constant, Field, Instructions};

const CASES: usize = 20_000;

fn integer<const N: usize>(limbs: &[u64; N]) -> BigUint {
    Canonical::from_limbs(limbs).to_integer()
}

/// Random limbs; or limbs at the ends of a word, of a half word and of p's own; or numbers beside multiples of p.
fn elements<const N: usize>(p: &BigUint, bound: BigUint) -> impl Strategy<Value = [u64; N]> {
    let ends = [0, 1 << 32, 1 << 63, !0 << 32].into_iter().chain(p.iter_u64_digits());
    let extremes: Vec<_> =
        ends.flat_map(|end| [end.wrapping_sub(1), end, end.wrapping_add(1), !end]).collect();
    let (extreme, plain) = (prop::sample::select(extremes), prop::sample::select(&[0, !0][..]));
    let limbs = prop_oneof![any::<[u64; N]>(), prop::array::uniform(extreme), prop::array::uniform(plain)];
    let (p, top) = (p.clone(), bound.clone());
    let beside =
        (0..3u32, 0..80u32).prop_map(move |(multiple, offset)| &top + &p * multiple + offset - 40u32);
    prop_oneof![3 => limbs.prop_map(|limbs| integer(&limbs)), 1 => beside].prop_map(move |value| {
        let cut = value % (BigUint::from(1u32) << (&bound - 1u32).bits());
        Canonical::new(&(cut % &bound)).low_limbs()
    })
}

/// The elements of the field of this curve are the numbers below `bound(p)`.
fn check<P: Prime<N>, const N: usize>(prime: P, curve: &str, bound: fn(&BigUint) -> BigUint) {
    let Some(native) = Native::detect() else { return };
    let p = &prime_of(curve);
    let tuned = field(p, native, prime).expect("the curve has this prime");
    let portable = PrimeField::new(p, Montgomery::<N>::new(p, Instructions::Portable));
    let unscale = (BigUint::from(1u32) << if P::IS_MONTGOMERY { 64 * N } else { 0 }).modinv(p).unwrap();
    let value = |a: &[u64; N]| Canonical::new(&(integer(a) * &unscale % p));

    let (operands, mut runner) = (elements::<N>(p, bound(p)), TestRunner::deterministic());
    for case in 0..CASES {
        let [a, b] = &[(); 2].map(|()| operands.new_tree(&mut runner).unwrap().current());
        let [x, y] = &[a, b].map(|element| portable.import(&value(element)));
        let agree = |name: &str, found: [u64; N], expected: [u64; N]| {
            assert!(integer(&found) < bound(p), "{curve}: {name} of {a:x?} and {b:x?} is out of range");
            assert_eq!(
                tuned.export(&found),
                portable.export(&expected),
                "{curve}: {name} of {a:x?} and {b:x?}"
            );
            assert_eq!(tuned.is_zero(&found).reveal(), portable.is_zero(&expected).reveal());
        };
        assert_eq!(tuned.export(a), value(a));
        agree("import", tuned.import(&value(a)), *x);
        agree("sum", tuned.add(a, b), portable.add(x, y));
        agree("difference", tuned.sub(a, b), portable.sub(x, y));
        agree("product", tuned.mul(a, b), portable.mul(x, y));
        agree("square", tuned.square(a), portable.mul(x, x));
        let word = &Canonical::from_limbs(&[b[0] >> 32]);
        agree(
            "multiple",
            tuned.scale(&Constant::new(&tuned, word), a),
            portable.mul(&portable.import(word), x),
        );
        if case % 16 == 0 {
            agree("inverse", tuned.invert(a), portable.invert(x));
        }
    }
}

#[test]
fn p256() {
    check(p256::P256, "P-256", BigUint::clone);
}

#[test]
fn p384() {
    check(p384::P384, "P-384", BigUint::clone);
}

#[test]
fn p521() {
    check(p521::P521, "P-521", |p| p + 1u32);
}

#[test]
fn p448() {
    check(p448::P448, "edwards448", |_| BigUint::from(1u32) << 448);
}

#[test]
fn pseudo_mersenne() {
    check(pseudo_mersenne::Secp256k1 {}, "secp256k1", |_| BigUint::from(1u32) << 256);
    check(pseudo_mersenne::P25519 {}, "edwards25519", |_| BigUint::from(1u32) << 256);
}
