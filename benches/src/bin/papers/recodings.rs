//! The block method against other ways to the same digits.

use curvesmith::time_recoding;

use crate::{Result, Scalars, median};

const ROUNDS: usize = 201;
const SCALARS_PER_ROUND: usize = 200;

/// The block method comes first, as the others are compared with it.
const RECODINGS: [&str; 7] =
    ["naf013-block", "naf013-repaired", "naf013", "naf013-bitwise", "naf013-wordwise", "naf-block", "naf"];

pub fn print(scalars: &mut Scalars) -> Result<()> {
    println!("Recoding fresh scalars; medians of {ROUNDS} interleaved rounds");
    println!("{:>4}  {:<16} {:>8} {:>20}", "bits", "recoding", "ns", "times naf013-block");
    for bits in [256, 24] {
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let mut time = |name| Ok(time_recoding(name, &scalars.fresh(SCALARS_PER_ROUND, bits)?, 1)?);
            rounds.push(RECODINGS.into_iter().map(&mut time).collect::<Result<Vec<_>>>()?);
        }
        for (index, name) in RECODINGS.iter().enumerate() {
            let nanoseconds = median(rounds.iter().map(|round| round[index] * 1e9));
            let ratio = median(rounds.iter().map(|round| round[index] / round[0]));
            println!("{bits:>4}  {name:<16} {nanoseconds:>8.1} {ratio:>20.2}");
        }
    }
    println!();
    Ok(())
}
