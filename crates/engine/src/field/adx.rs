//! The multiplier for x86-64 with MULX and ADX.
//!
//! ADCX and ADOX keep two carry chains in two flags, so the low and the high halves of the products are added
//! in one pass. No compiler emits that, hence the assembly.

use std::arch::{asm, is_x86_feature_detected};

use super::montgomery::Multiplier;

/// Proof that the CPU has MULX and ADX: only [`Adx::detect`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Adx(());

impl Adx {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("adx")).then_some(Self(()))
    }
}

/// Adds `a`·`word` + `carry` to the listed limbs of `sum`, which stay in registers, and leaves the limb above
/// them in `carry`. With n limbs the total is below 2^(64n + 64), so neither chain carries out of that limb.
macro_rules! row {
    ($sum:ident, $a:ident, $word:ident, $carry:ident; $($limb:ident = $index:literal),+) => {{
        $(assert!($index < $a.len());)+
        // SAFETY: the caller holds an `Adx`, so the instructions exist. The only memory touched is the limbs
        // of `a`, which are read at the indices just checked.
        unsafe {
            asm!(
                "xor {low:e}, {low:e}",
                $(
                    concat!("adox {", stringify!($limb), "}, {high}"),
                    concat!("mulx {high}, {low}, qword ptr [{a} + 8*", $index, "]"),
                    concat!("adcx {", stringify!($limb), "}, {low}"),
                )+
                "mov {low:e}, 0",
                "adox {high}, {low}",
                "adcx {high}, {low}",
                $($limb = inout(reg) $sum[$index],)+
                high = inout(reg) $carry,
                low = out(reg) _,
                a = in(reg) $a.as_ptr(),
                in("rdx") $word,
                options(pure, readonly, nostack),
            );
        }
    }};
}

impl Multiplier for Adx {
    #[inline(always)]
    fn accumulate<const N: usize>(self, sum: &mut [u64; N], a: &[u64; N], word: u64) -> u64 {
        const { assert!(matches!(N, 3 | 4 | 6 | 8 | 9 | 16), "no row is written for this many limbs") };
        let (sum, a) = (sum.as_mut_slice(), a.as_slice());
        let mut carry = 0;
        match N {
            3 => row!(sum, a, word, carry; s0 = 0, s1 = 1, s2 = 2),
            4 => row!(sum, a, word, carry; s0 = 0, s1 = 1, s2 = 2, s3 = 3),
            6 => row!(sum, a, word, carry; s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5),
            _ => row!(sum, a, word, carry; s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7),
        }
        // The registers hold eight limbs at a time.
        match N {
            9 => row!(sum, a, word, carry; s0 = 8),
            16 => {
                row!(sum, a, word, carry; s0 = 8, s1 = 9, s2 = 10, s3 = 11, s4 = 12, s5 = 13, s6 = 14, s7 = 15)
            }
            _ => {}
        }
        carry
    }
}
