//! Measures the claims of Bafandehkar and others (block recoding) and of Anagreh and others (two threads).
//!
//!     cargo run --release --manifest-path benches/Cargo.toml --no-default-features --bin papers
//!
//! Run it on an idle machine with two cores or more. An argument picks one table: `recodings`, `idle` or `busy`.

mod recodings;
mod two_threads;

use curvesmith::{BigInt, BigUint, Scalar};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Seeded scalars, from SplitMix64.
struct Scalars(u64);

impl Scalars {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Scalars of exactly `bits` bits that no branch predictor has seen.
    fn fresh(&mut self, count: usize, bits: usize) -> Result<Vec<Scalar>> {
        let mut scalar = || {
            let bytes: Vec<_> = (0..bits.div_ceil(8)).map(|_| self.word() as u8).collect();
            let top = BigUint::from(1u32) << (bits - 1);
            Ok(Scalar::try_from(&BigInt::from(BigUint::from_bytes_le(&bytes) % &top + top))?)
        };
        (0..count).map(|_| scalar()).collect()
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<()> {
    let scalars = &mut Scalars(1);
    match std::env::args().nth(1).as_deref() {
        Some("recodings") => recodings::print(scalars),
        Some("idle") => two_threads::print_idle(scalars),
        Some("busy") => two_threads::print_busy(scalars),
        Some(two_threads::SPIN) => two_threads::spin(),
        Some(other) => Err(format!("unknown table {other}; choose from recodings, idle, busy").into()),
        None => {
            recodings::print(scalars)?;
            two_threads::print_idle(scalars)?;
            two_threads::print_busy(scalars)
        }
    }
}
