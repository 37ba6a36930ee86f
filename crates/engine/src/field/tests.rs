//! Every back end and limb count, against big-integer arithmetic.

use num_bigint::BigUint;
use num_traits::Zero;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Backend, Canonical, Field, MAX_LIMBS, WithField, with_prime_field};
use crate::curve::numbers::odd_primes;
use crate::is_prime;

/// The catalogue's primes, and those just under and just over each boundary of a limb or a safegcd digit.
fn primes() -> &'static [BigUint] {
    #[expect(clippy::disallowed_types, reason = "tests do not fork")]
    static PRIMES: std::sync::LazyLock<Vec<BigUint>> = std::sync::LazyLock::new(|| {
        let mut primes: Vec<_> = odd_primes().collect();
        for bits in [2, 16, 59, 60, 64, 119, 120, 128, 192, 239, 240, 256, 384, 512, 576, 1020, 1024] {
            let power = BigUint::from(1u32) << bits;
            primes.extend((1u32..).map(|gap| &power - gap).find(is_prime));
            primes.extend((1u32..).map(|gap| &power + gap).find(is_prime).filter(|_| bits < 1024));
        }
        primes
    });
    &PRIMES
}

struct Check<'a> {
    p: &'a BigUint,
    pairs: &'a [(BigUint, BigUint)],
}

impl WithField for Check<'_> {
    type Output = ();

    fn call<F: Field>(self, f: F) {
        let p = self.p;
        let import = |value: &BigUint| f.import(&Canonical::new(value));
        let export = |element: F::Element| f.export(&element).to_integer();
        for (a, b) in self.pairs {
            let (x, y) = (import(a), import(b));
            assert_eq!(export(f.add(&x, &y)), (a + b) % p, "{a:#x} + {b:#x} mod {p:#x}");
            assert_eq!(export(f.sub(&x, &y)), (a + p - b) % p, "{a:#x} − {b:#x} mod {p:#x}");
            assert_eq!(export(f.mul(&x, &y)), a * b % p, "{a:#x} · {b:#x} mod {p:#x}");
            assert_eq!(export(f.square(&x)), a * a % p, "{a:#x}² mod {p:#x}");
            assert_eq!(export(f.invert(&x)) * a % p, u32::from(!a.is_zero()).into(), "1/{a:#x} mod {p:#x}");
            assert_eq!(f.is_zero(&f.invert(&x)).reveal(), a.is_zero());
            assert_eq!(f.is_zero(&f.add(&x, &y)).reveal(), ((a + b) % p).is_zero());
        }
    }
}

/// Checks the pairs as they are, and divided by R, so that the Montgomery form has their limbs.
fn check(p: &BigUint, pairs: &[(BigUint, BigUint)]) {
    let half: BigUint = (p + 1u32) >> 1;
    let limb_count = [3, 4, 6, 8, 9, 16].into_iter().find(|count| p.bits() <= 64 * count).unwrap();
    for factor in [1u32.into(), half.modpow(&(64 * limb_count).into(), p)] {
        let pairs: Vec<_> = pairs.iter().map(|(a, b)| (a * &factor % p, b * &factor % p)).collect();
        for backend in Backend::available(false) {
            with_prime_field(p, backend, Check { p, pairs: &pairs });
        }
    }
}

fn all_pairs(values: &[BigUint]) -> Vec<(BigUint, BigUint)> {
    values.iter().flat_map(|a| values.iter().map(|b| (a.clone(), b.clone()))).collect()
}

#[test]
fn every_pair_of_tiny_fields() {
    for p in [3u32, 5, 7, 31, 127] {
        check(&p.into(), &all_pairs(&(0..p).map(BigUint::from).collect::<Vec<_>>()));
    }
}

#[test]
fn operands_at_the_ends_of_the_field() {
    for p in primes() {
        let ends = [0u32.into(), 1u32.into(), 2u32.into(), p >> 1, (p >> 1) + 1u32, p - 2u32, p - 1u32];
        check(p, &all_pairs(&ends));
    }
}

fn check_powers_of_two(stride: usize) {
    for p in primes() {
        let powers = (0..p.bits()).step_by(stride).map(|exponent| BigUint::from(1u32) << exponent);
        check(p, &powers.map(|power| (power.clone(), power - 1u32)).collect::<Vec<_>>());
    }
}

#[test]
fn powers_of_256() {
    check_powers_of_two(8);
}

#[test]
fn full_every_power_of_two() {
    check_powers_of_two(1);
}

fn limbs() -> impl Strategy<Value = [u64; MAX_LIMBS]> {
    let extreme = prop::sample::select(&[0, 1, 1 << 63, u64::MAX - 1, u64::MAX][..]);
    prop_oneof![prop::array::uniform(extreme), any::<[u64; MAX_LIMBS]>()]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_and_extreme_limbs(a in limbs(), b in limbs()) {
        for p in primes() {
            let cut = |limbs| Canonical(limbs).to_integer() % (BigUint::from(1u32) << p.bits());
            check(p, &[(cut(a), cut(b))]);
        }
    }
}
