//! Finite fields. Curve code sees only the [`Field`] trait.

#[cfg(target_arch = "x86_64")]
mod adx;
mod binary;
pub mod limbs;
mod montgomery;
mod portable;
mod safegcd;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use crate::mask::{Mask, Select};
use binary::Carryless;
pub use binary::{
    BinaryField, Plain, WithBinaryField, check_polynomial, polynomial_from_exponents, with_binary_field,
};
pub use limbs::{Canonical, MAX_LIMBS};
use montgomery::{Montgomery, Multiplier};

/// The largest field, in bits.
pub const MAX_FIELD_BITS: usize = 1024;

/// Constant-time arithmetic in one field.
pub trait Field: Send + Sync + 'static {
    /// Opaque, and not always reduced: compare through [`Field::is_zero`] or [`Field::export`].
    type Element: Select + Send + Sync;

    /// The element for a reduced value.
    fn import(&self, value: &Canonical) -> Self::Element;
    fn export(&self, a: &Self::Element) -> Canonical;

    fn zero(&self) -> Self::Element;
    fn one(&self) -> Self::Element;
    fn is_zero(&self, a: &Self::Element) -> Mask;
    fn add(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;
    fn sub(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;
    fn mul(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;
    /// 1/a, or zero for zero.
    fn invert(&self, a: &Self::Element) -> Self::Element;

    #[inline(always)]
    fn square(&self, a: &Self::Element) -> Self::Element {
        self.mul(a, a)
    }

    #[inline(always)]
    fn double(&self, a: &Self::Element) -> Self::Element {
        self.add(a, a)
    }

    #[inline(always)]
    fn triple(&self, a: &Self::Element) -> Self::Element {
        self.add(&self.double(a), a)
    }

    #[inline(always)]
    fn negate(&self, a: &Self::Element) -> Self::Element {
        self.sub(&self.zero(), a)
    }
}

/// The instructions that field arithmetic uses. Only those that this CPU has can be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend {
    /// For prime fields.
    integer: Instructions,
    /// For binary fields.
    carryless: Carryless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Adx(adx::Adx),
}

impl Backend {
    /// Plain Rust, for any CPU.
    pub const PORTABLE: Self = Self { integer: Instructions::Portable, carryless: Carryless::Portable };

    /// The fastest back end of this CPU, which curves use unless told otherwise.
    pub fn fastest() -> Self {
        let carryless = Carryless::available().last().unwrap_or(Carryless::Portable);
        #[cfg(target_arch = "x86_64")]
        if let Some(adx) = adx::Adx::detect() {
            return Self { integer: Instructions::Adx(adx), carryless };
        }
        Self { carryless, ..Self::PORTABLE }
    }

    /// Every back end of this CPU for prime or for binary fields, the fastest last.
    pub(crate) fn available(is_binary: bool) -> Vec<Self> {
        if is_binary {
            return Carryless::available().map(|carryless| Self { carryless, ..Self::PORTABLE }).collect();
        }
        let mut backends = vec![Self::PORTABLE, Self::fastest().narrow(false)];
        backends.dedup();
        backends
    }

    /// Without the instructions that only the other kind of field uses.
    pub(crate) fn narrow(self, is_binary: bool) -> Self {
        if is_binary {
            Self { carryless: self.carryless, ..Self::PORTABLE }
        } else {
            Self { integer: self.integer, ..Self::PORTABLE }
        }
    }

    /// `"portable"`; `"adx"` for the MULX and ADX instructions of x86-64; or, for binary fields, `"pclmul"`,
    /// `"vpclmul"` or `"pmull"`. A curve keeps only the part of a back end that its field uses.
    pub fn name(self) -> &'static str {
        match self.integer {
            Instructions::Portable => self.carryless.name(),
            #[cfg(target_arch = "x86_64")]
            Instructions::Adx(_) => "adx",
        }
    }
}

/// A closure that is generic over the field, whose type is known only at run time.
pub trait WithField {
    type Output;

    fn call<F: Field>(self, field: F) -> Self::Output;
}

/// Calls `user` with the best implementation of GF(p), for an odd prime of at most [`MAX_FIELD_BITS`] bits.
pub fn with_prime_field<U: WithField>(p: &BigUint, backend: Backend, user: U) -> U::Output {
    match backend.integer {
        Instructions::Portable => with_montgomery(p, portable::Portable, user),
        #[cfg(target_arch = "x86_64")]
        Instructions::Adx(adx) => with_montgomery(p, adx, user),
    }
}

/// Each limb count compiles all the curve code again, so there are few of them.
fn with_montgomery<M: Multiplier, U: WithField>(p: &BigUint, multiplier: M, user: U) -> U::Output {
    match p.bits().div_ceil(64) {
        ..=3 => user.call(Montgomery::<M, 3>::new(p, multiplier)),
        4 => user.call(Montgomery::<M, 4>::new(p, multiplier)),
        5..=6 => user.call(Montgomery::<M, 6>::new(p, multiplier)),
        7..=8 => user.call(Montgomery::<M, 8>::new(p, multiplier)),
        9 => user.call(Montgomery::<M, 9>::new(p, multiplier)),
        _ => user.call(Montgomery::<M, MAX_LIMBS>::new(p, multiplier)),
    }
}
