//! Every back end and shape of modulus, against shifts and sums of big integers.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::{BinaryField, Plain, WithBinaryField, check_polynomial, with_binary_field};
use crate::field::{Backend, Canonical};

/// The standard polynomials, others for each shape and at the ends of words, and some with a long tail.
const EXPONENTS: &[&[u32]] = &[
    &[2, 1],
    &[63, 1],
    &[64, 4, 3, 1],
    &[65, 18],
    &[113, 9],
    &[127, 126],
    &[128, 7, 2, 1],
    &[131, 8, 3, 2],
    &[163, 7, 6, 3],
    &[191, 182],
    &[192, 7, 2, 1],
    &[193, 15],
    &[233, 74],
    &[239, 158],
    &[256, 10, 5, 2],
    &[257, 12],
    &[283, 12, 7, 5],
    &[359, 68],
    &[409, 87],
    &[409, 322],
    &[431, 120],
    &[571, 10, 5, 2],
    &[576, 13, 4, 3],
    &[577, 25],
    &[1023, 7],
    &[1024, 19, 6, 1],
];

fn polynomials() -> impl Iterator<Item = BigUint> {
    EXPONENTS
        .iter()
        .map(|exponents| exponents.iter().fold(BigUint::one(), |sum, &e| sum | BigUint::one() << e))
}

fn product(a: &BigUint, b: &BigUint, polynomial: &BigUint) -> BigUint {
    (0..b.bits()).rev().fold(BigUint::ZERO, |mut sum, index| {
        sum <<= 1;
        if sum.bits() == polynomial.bits() {
            sum ^= polynomial;
        }
        if b.bit(index) { sum ^ a } else { sum }
    })
}

/// 0, 1, the top power of z, all ones, and values that look random.
fn operands(polynomial: &BigUint) -> Vec<BigUint> {
    let size = BigUint::one() << (polynomial.bits() - 1);
    let mixed = (700..704).map(|exponent| BigUint::from(3u32).pow(exponent) % &size);
    [BigUint::ZERO, BigUint::one(), &size >> 1, &size - 1u32].into_iter().chain(mixed).collect()
}

struct Check<'a>(&'a BigUint);

impl WithBinaryField for Check<'_> {
    type Output = ();

    fn call<F: BinaryField>(self, plain: F) {
        let (f, polynomial, operands) = (plain.clone().with_tables(), self.0, operands(self.0));
        let times = |a: &BigUint, b: &BigUint| product(a, b, polynomial);
        let export = |element: F::Element| f.export(&element).to_integer();
        for a in &operands {
            let (x, square) = (f.import(&Canonical::new(a)), times(a, a));
            for b in &operands {
                // A product is only partly reduced, so it is the harder operand.
                let (y, expected) = (f.import(&Canonical::new(b)), times(a, b));
                let (xy, cube) = (f.mul(&x, &y), times(&expected, a));
                assert_eq!(export(xy), expected, "{a:#x} · {b:#x} mod {polynomial:#x}");
                assert_eq!(f.mul_pair([&xy, &x], [&y, &x]).map(export), [cube, expected.clone()]);
                assert_eq!(f.square_pair(&x, &xy).map(export), [square.clone(), times(&expected, &expected)]);
                assert!(f.is_zero(&f.add(&xy, &f.import(&Canonical::new(&expected)))).reveal());
                assert_eq!(f.is_zero(&xy).reveal(), expected.is_zero());
            }
            assert_eq!(export(f.square_times(&x, 2)), times(&square, &square));
            for inverse in [f.invert(&f.square(&x)), plain.invert(&f.square(&x))].map(export) {
                assert_eq!(inverse.is_zero(), a.is_zero());
                assert!(a.is_zero() || times(&inverse, &square).is_one(), "1/{a:#x}² mod {polynomial:#x}");
            }
        }
    }
}

#[test]
fn arithmetic_on_every_back_end() {
    for polynomial in polynomials() {
        for backend in Backend::available(true) {
            with_binary_field(&polynomial, backend, Check(&polynomial));
        }
    }
}

#[test]
fn square_roots_traces_and_quadratics() {
    for polynomial in polynomials() {
        let (f, square) =
            (check_polynomial(&polynomial.clone().into()).unwrap(), |a: &BigUint| product(a, a, &polynomial));
        let trace = |a: &BigUint| (1..f.degree()).fold(a.clone(), |sum, _| square(&sum) ^ a).is_one();
        assert!(trace(&f.least_of_trace_one().to_integer()), "{polynomial:#x}");
        for a in &operands(&polynomial)[2..5] {
            let element = Canonical::new(a);
            assert_eq!(square(&f.sqrt(&element).to_integer()), *a);
            assert_eq!(f.solve_quadratic(&element).is_none(), trace(a), "{a:#x} mod {polynomial:#x}");
            let root = f.solve_quadratic(&Canonical::new(&(square(a) ^ a)));
            assert_eq!(root.map(Canonical::to_integer), Some(a >> 1 << 1));
        }
    }
}

#[test]
fn the_number_of_irreducible_polynomials_of_each_degree() {
    // Gauss's formula; sequence A001037 of the OEIS.
    for (m, expected) in (2..).zip([1, 2, 3, 6, 9, 18, 30, 56, 99]) {
        let fields: Vec<Plain> =
            (1 << m..2 << m).filter_map(|bits: u32| check_polynomial(&bits.into()).ok()).collect();
        assert_eq!(fields.len(), expected, "degree {m}");
    }
}
