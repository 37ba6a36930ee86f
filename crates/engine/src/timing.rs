//! Stopwatches for the papers' tables, so that a caller in another language measures none of its own overhead.
//!
//! Each returns the mean number of seconds for one scalar.

use std::hint::black_box;
use std::time::Instant;

use crate::error::{Result, refuse};
use crate::recode::{Block, baselines};
use crate::{Point, Scalar, Strategy, spelling};

type Write = fn(&Scalar, &mut [Block]);

/// Other ways to the digits of `naf013`: without branches, one bit or 64 bits at a time.
const BASELINES: [(&str, Write); 2] =
    [("naf013-bitwise", baselines::bitwise), ("naf013-wordwise", baselines::wordwise)];

/// Times a recoding of radix 2, which writes a byte for each digit, on `repeats` passes over the scalars.
///
/// `name` is a method's, or one of two baselines for the block method that give the digits of `naf013` without
/// tables or branches: `naf013-bitwise` and `naf013-wordwise`.
pub fn time_recoding(name: &str, scalars: &[Scalar], repeats: usize) -> Result<f64> {
    let longest = scalars.iter().map(Scalar::bits).max().unwrap_or(0);
    let mut blocks = vec![Block::default(); longest.div_ceil(8) + 1];
    if let Some((_, write)) = BASELINES.iter().find(|(own, _)| spelling::is_same(own, name)) {
        return time(scalars, repeats, |k| write(k, black_box(&mut blocks)));
    }
    let Some(write) = Strategy::new(name.parse()?).digit_writer() else {
        refuse!("only recodings of radix 2 are timed; choose another method");
    };
    time(scalars, repeats, |k| write(k, black_box(&mut blocks)))
}

/// Times kP, affine result included, with the calls back to back.
pub fn time_mul(point: &Point, scalars: &[Scalar], strategy: Strategy) -> Result<f64> {
    // This checks the strategy, and starts the worker if it needs one.
    point.mul_vartime(&Scalar::from(1), strategy)?;
    time(scalars, 1, |k| drop(black_box(point.mul_vartime(k, strategy))))
}

fn time(scalars: &[Scalar], repeats: usize, mut work: impl FnMut(&Scalar)) -> Result<f64> {
    if scalars.is_empty() || repeats == 0 {
        refuse!("there is nothing to time; give at least one scalar and one repeat");
    }
    let start = Instant::now();
    for _ in 0..repeats {
        black_box(scalars).iter().for_each(&mut work);
    }
    Ok(start.elapsed().as_secs_f64() / (scalars.len() as f64 * repeats as f64))
}
