//! Each kernel against big integers, on limbs as large as their sizes allow.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::kernel::Kernel;
use super::montgomery::{General, P256};
use super::special_form::{P384, P448, P521, P25519, Secp256k1};
use super::vector::Vector;
use super::{LANES, LaneField, Lanes, WithLaneField, with_lane_field};
use crate::field::{Adx, Backend, Canonical};
use crate::curve::numbers::{odd_primes, prime_of};
use crate::is_prime;

const CASES: usize = 100;

fn prime_below(bits: usize) -> BigUint {
    (1u32..).map(|gap| (BigUint::from(1u32) << bits) - gap).find(is_prime).unwrap()
}

fn limit<K: Kernel<N>, const N: usize>(size: i64, limb: usize) -> i64 {
    (size << (K::position(limb + 1) - K::position(limb) - 1)) / 1000 * 1001
}

/// Limbs of this size: all at one end, each at either end, or anywhere. In Montgomery form the number is below size·p.
fn limbs<K: Kernel<N>, const N: usize>(p: &BigUint, size: i64) -> impl Strategy<Value = [i64; N]> + use<K, N> {
    let top_of_p = i64::try_from(p >> K::position(N - 1)).unwrap();
    let top = if K::IS_MONTGOMERY { size * top_of_p } else { limit::<K, N>(size, N - 1) };
    let either = prop::sample::select(vec![-1.0, 1.0]);
    let shares = [Just(1.0).boxed(), Just(-1.0).boxed(), either.boxed(), (-1.0..1.0).boxed()];
    prop::strategy::Union::new(shares.map(prop::array::uniform::<_, N>)).prop_map(move |shares| {
        let end = |limb| if limb + 1 == N { top } else { limit::<K, N>(size, limb) };
        std::array::from_fn(|limb| (shares[limb] * end(limb) as f64) as i64)
    })
}

fn check_kernel<K: Kernel<N>, const N: usize>(p: &BigUint) {
    if Adx::detect().is_none() {
        return;
    }
    let (kernel, modulus, mut runner) = (K::new(p).unwrap(), &BigInt::from(p.clone()), TestRunner::deterministic());
    let r = &(BigInt::from(1) << if K::IS_MONTGOMERY { K::position(N) } else { 0 });
    let value = |limbs: &[i64; N]| (0..N).map(|limb| BigInt::from(limbs[limb]) << K::position(limb)).sum::<BigInt>();
    let pack = |lanes: &[[i64; N]; LANES]| std::array::from_fn(|i| Vector::from_integers(lanes.map(|limbs| limbs[i])));
    for case in 0..CASES {
        let (first, second) = [(3, 4), (2, 6), (12, 1), (1, 12)][case % 4];
        let [a, b, c, d] = &[first, second, 3, 4]
            .map(|size| [(); LANES].map(|()| limbs::<K, N>(p, size).new_tree(&mut runner).unwrap().current()));
        let words = [K::MAX_WORD, -K::MAX_WORD, 0, 1];
        let results = [
            kernel.product::<false>(&pack(a), &pack(b)),
            kernel.product::<true>(&pack(c), &pack(c)),
            kernel.scale(&pack(d), Vector::new(words.map(f64::from))),
        ];
        for lane in 0..LANES {
            let [a, b, c, d] = [a, b, c, d].map(|lanes| value(&lanes[lane]));
            for (index, expected) in [a * b, &c * &c, d * words[lane] * r].into_iter().enumerate() {
                let found = results[index].map(|limb| limb.to_integers()[lane]);
                assert!((0..N).all(|limb| found[limb].abs() <= limit::<K, N>(1, limb)), "{p:#x}: {found:x?}");
                let excess = value(&found) * r - &expected;
                assert!(excess.is_multiple_of(modulus), "{p:#x}: result {index} of case {case}");
                assert!(!K::IS_MONTGOMERY || (excess / modulus * 1000u32).magnitude() <= (r * 501u32).magnitude());
            }
        }
    }
}

#[test]
fn the_dedicated_kernels() {
    check_kernel::<P256, 6>(&prime_of("P-256"));
    check_kernel::<P384, 9>(&prime_of("P-384"));
    check_kernel::<P521, 12>(&prime_of("P-521"));
    check_kernel::<P25519, 6>(&prime_of("Curve25519"));
    check_kernel::<Secp256k1, 6>(&prime_of("secp256k1"));
    check_kernel::<P448, 10>(&prime_of("Curve448"));
}

#[test]
fn the_general_kernels() {
    for p in [prime_of("brainpoolP256r1"), prime_below(259)] {
        check_kernel::<General<6>, 6>(&p);
    }
    for p in [prime_of("brainpoolP384r1"), prime_below(391)] {
        check_kernel::<General<9>, 9>(&p);
    }
    for p in [prime_of("brainpoolP512r1"), prime_below(523)] {
        check_kernel::<General<12>, 12>(&p);
    }
}

#[test]
fn the_rounding_mode_of_the_caller_is_kept_and_changes_no_result() {
    let (k, u) = ([0xa7; 32], [0xe9; 32]);
    let expected = crate::x25519(&k, &u);
    for control in [0x3f80u32, 0x5f80, 0x7f80] {
        let (mut after, usual) = (0u32, 0x1f80u32);
        // SAFETY: only the engine's guarded code computes with floats until the usual mode is back.
        let found = unsafe {
            std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const control);
            let found = crate::x25519(&k, &u);
            std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut after, in(reg) &raw const usual);
            found
        };
        assert_eq!((found, after >> 13), (expected, control >> 13));
    }
}

struct RoundTrip<'a, const IS_WEIERSTRASS: bool>(&'a BigUint);

impl<const IS_WEIERSTRASS: bool> WithLaneField for RoundTrip<'_, IS_WEIERSTRASS> {
    type Output = ();

    const IS_WEIERSTRASS: bool = IS_WEIERSTRASS;

    fn call<F: LaneField>(self, f: F) {
        let p = self.0;
        let values = [0u32.into(), 1u32.into(), p >> 1, p - 1u32];
        let a = &f.import_each(values.each_ref().map(Canonical::new).each_ref());
        let export = |element| f.export_each(&element).map(Canonical::to_integer);
        assert_eq!(export(*a), values, "{p:#x}");
        assert_eq!(export(f.negate(a)), values.each_ref().map(|value| (p - value) % p), "{p:#x}");
        let reversed = f.mul(a, &a.shuffle([3, 2, 1, 0]));
        assert_eq!(export(reversed), [0, 1, 2, 3].map(|lane| &values[lane] * &values[3 - lane] % p), "{p:#x}");
        assert_eq!(export(f.mul(a, &f.invert(a))), [0u32, 1, 1, 1].map(BigUint::from), "{p:#x}");
        assert!(f.is_zero(&f.sub(a, a)).reveal() && !f.is_zero(a).reveal());
    }
}

#[test]
fn values_go_in_and_come_out_for_every_prime_that_fits() {
    for p in odd_primes().chain([192, 193, 250, 255, 256, 258, 259, 260, 387, 391, 392, 523, 529].map(prime_below)) {
        let fits = matches!(p.bits(), 193..=523) && Adx::detect().is_some();
        assert_eq!(with_lane_field(&p, Backend::fastest(), RoundTrip::<true>(&p)).is_some(), fits);
        assert_eq!(with_lane_field(&p, Backend::fastest(), RoundTrip::<false>(&p)).is_some(), fits);
    }
}
