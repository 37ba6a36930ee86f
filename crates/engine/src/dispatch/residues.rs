//! Constant-time arithmetic modulo a group's prime order n.

use num_bigint::BigUint;

use crate::field::{Backend, Canonical, Field, WithField, with_prime_field};
use crate::fixed;

/// Operands are below n, unless said otherwise.
pub trait Residues: Send + Sync {
    /// Any value below 2^bits, modulo n.
    fn reduce(&self, value: &Canonical, bits: usize) -> Canonical;

    /// ab + c.
    fn mul_add(&self, a: &Canonical, b: &Canonical, c: &Canonical) -> Canonical;

    /// Two quotients for the price of one inversion.
    fn divide(&self, numerators: [&Canonical; 2], denominator: &Canonical) -> [Canonical; 2];
}

/// n must be an odd prime.
pub fn modulo(n: &BigUint, backend: Backend) -> Box<dyn Residues> {
    with_prime_field(n, backend, Build { digit_bits: n.bits() as usize - 1 })
}

struct Build {
    digit_bits: usize,
}

impl WithField for Build {
    type Output = Box<dyn Residues>;

    fn call<F: Field>(self, field: F) -> Self::Output {
        let Self { digit_bits } = self;
        let mut radix = Canonical::default();
        radix.0[digit_bits / 64] = 1 << (digit_bits % 64);
        Box::new(InField { radix: field.import(&radix), field, digit_bits })
    }
}

struct InField<F: Field> {
    field: F,
    /// A field imports only values below n, so a longer one is cut into digits one bit shorter than n.
    digit_bits: usize,
    radix: F::Element,
}

impl<F: Field> Residues for InField<F> {
    fn reduce(&self, value: &Canonical, bits: usize) -> Canonical {
        let Self { field, digit_bits, radix } = self;
        let starts = (0..bits).step_by(*digit_bits).rev();
        let digits = starts.map(|start| field.import(&fixed::extract(value, start, *digit_bits)));
        let sum = digits.reduce(|sum, digit| field.add(&field.mul(&sum, radix), &digit));
        field.export(&sum.unwrap_or(field.zero()))
    }

    fn mul_add(&self, a: &Canonical, b: &Canonical, c: &Canonical) -> Canonical {
        let field = &self.field;
        field.export(&field.add(&field.mul(&field.import(a), &field.import(b)), &field.import(c)))
    }

    fn divide(&self, numerators: [&Canonical; 2], denominator: &Canonical) -> [Canonical; 2] {
        let field = &self.field;
        let inverse = field.invert(&field.import(denominator));
        numerators.map(|numerator| field.export(&field.mul(&field.import(numerator), &inverse)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::curve::numbers::order_of;

    proptest! {
        #[test]
        fn agrees_with_big_integers(bytes in prop::collection::vec(prop_oneof![Just(0u8), Just(255), any::<u8>()], 0..=128)) {
            let orders = ["K-163", "P-256", "edwards25519", "edwards448", "P-521", "B-571"].map(order_of);
            let widest = (BigUint::from(1u32) << 1024) - 105u32;
            for n in orders.into_iter().chain([3u32.into(), 257u32.into(), widest]) {
                let (residues, value) = (modulo(&n, Backend::fastest()), BigUint::from_bytes_be(&bytes));
                let a = residues.reduce(&fixed::from_be_bytes(&bytes), 8 * bytes.len());
                prop_assert_eq!(a.to_integer(), &value % &n);
                let sum = residues.mul_add(&a, &a, &a);
                prop_assert_eq!(sum.to_integer(), (&value * &value + &value) % &n);
                if let Some(inverse) = value.modinv(&n) {
                    prop_assert_eq!(residues.divide([&sum, &a], &a)[0].to_integer(), sum.to_integer() * inverse % &n);
                }
            }
        }
    }
}
