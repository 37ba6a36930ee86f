//! kP on two threads against kP on one.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, hint, io, thread};

use curvesmith::{Curve, Method, Point, Scalar, Strategy, time_mul};

use crate::{Result, Scalars, median};

/// The argument that makes this program a process that keeps one core busy.
pub const SPIN: &str = "spin";

const CURVES: [&str; 4] = ["secp160r1", "P-256", "P-521", "edwards25519"];
const ROUNDS: usize = 101;
const SCALARS_PER_ROUND: usize = 50;

/// Several times as long as the worker lingers.
const PARKING_TIME: Duration = Duration::from_millis(1);

const BUSY_ROUNDS: usize = 10;
/// Each measurement under load spans many of the scheduler's time slices.
const BUSY_SECONDS: f64 = 0.15;

fn serial() -> Strategy {
    Strategy::new(Method::Naf)
}

fn parallel() -> Result<Strategy> {
    Ok(serial().with_threads(2)?)
}

fn base_point(name: &str) -> Result<(Point, usize)> {
    let curve = Curve::named(name)?;
    Ok((curve.generator()?.mul(&Scalar::from(7)), curve.field_bits()))
}

/// The fastest method and width on one thread.
fn best_serial(point: &Point, batch: &[Scalar]) -> Result<(Strategy, String)> {
    let mut timed = Vec::new();
    for method in point.curve().methods() {
        let mut candidates = vec![(Strategy::new(method), method.name().to_owned())];
        for width in method.widths().into_iter().flatten() {
            candidates.push((Strategy::new(method).with_width(width)?, format!("{} {width}", method.name())));
        }
        for (strategy, label) in candidates {
            let times = batch.chunks(4).map(|few| time_mul(point, few, strategy));
            timed.push((median(times.collect::<curvesmith::Result<Vec<_>>>()?.into_iter()), strategy, label));
        }
    }
    let (_, strategy, label) = timed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or("no method")?;
    Ok((strategy, label))
}

/// One kP, after the caller has been busy for long enough that the worker has parked.
fn time_parked(point: &Point, k: &Scalar, strategy: Strategy) -> Result<f64> {
    let pause = Instant::now();
    while pause.elapsed() < PARKING_TIME {
        hint::spin_loop();
    }
    let start = Instant::now();
    hint::black_box(point.mul_vartime(k, strategy)?);
    Ok(start.elapsed().as_secs_f64())
}

pub fn print_idle(scalars: &mut Scalars) -> Result<()> {
    println!(
        "Two threads on idle cores; medians of {ROUNDS} interleaved rounds; ratios above 1 favour two threads"
    );
    println!(
        "{:<13} {:>7} {:>9} {:>6} {:>14} {:>15}  best serial",
        "curve", "naf µs", "two, µs", "ratio", "worker parked", "to best serial"
    );
    for name in CURVES {
        let (point, bits) = base_point(name)?;
        let (best, label) = best_serial(&point, &scalars.fresh(100, bits)?)?;
        let (mut rounds, mut parked) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let batch = scalars.fresh(SCALARS_PER_ROUND, bits)?;
            let time = |strategy| time_mul(&point, &batch, strategy);
            rounds.push([time(serial())?, time(best)?, time(parallel()?)?]);
        }
        for k in &scalars.fresh(ROUNDS, bits)? {
            assert_eq!(point.mul_vartime(k, parallel()?)?, point.mul(k), "{name}: the results differ");
        }
        for pair in scalars.fresh(2 * ROUNDS, bits)?.chunks(2) {
            parked
                .push(time_parked(&point, &pair[0], serial())? / time_parked(&point, &pair[1], parallel()?)?);
        }
        println!(
            "{name:<13} {:>7.1} {:>9.1} {:>6.2} {:>14.2} {:>15.2}  {label}",
            median(rounds.iter().map(|[naf, _, _]| naf * 1e6)),
            median(rounds.iter().map(|[_, _, two]| two * 1e6)),
            median(rounds.iter().map(|[naf, _, two]| naf / two)),
            median(parked.into_iter()),
            median(rounds.iter().map(|[_, best, two]| best / two)),
        );
    }
    println!();
    Ok(())
}

pub fn print_busy(scalars: &mut Scalars) -> Result<()> {
    let cores = thread::available_parallelism()?.get();
    let start = |_| Command::new(env::current_exe()?).arg(SPIN).stdin(Stdio::piped()).spawn();
    let rivals = (0..cores).map(start).collect::<io::Result<Vec<Child>>>()?;

    println!(
        "Two threads while other processes keep all {cores} cores busy; means of {BUSY_ROUNDS} interleaved rounds"
    );
    println!("{:<13} {:>7} {:>9} {:>14}", "curve", "naf µs", "two, µs", "two over naf");
    for name in CURVES {
        let (point, bits) = base_point(name)?;
        let count = (BUSY_SECONDS / time_mul(&point, &scalars.fresh(200, bits)?, serial())?) as usize + 1;
        let (mut naf, mut two) = (0.0, 0.0);
        for _ in 0..BUSY_ROUNDS {
            let batch = scalars.fresh(count, bits)?;
            naf += time_mul(&point, &batch, serial())? * 1e6 / BUSY_ROUNDS as f64;
            two += time_mul(&point, &batch, parallel()?)? * 1e6 / BUSY_ROUNDS as f64;
        }
        println!("{name:<13} {naf:>7.1} {two:>9.1} {:>14.2}", two / naf);
    }
    // Waiting closes a rival's input, which ends it.
    rivals.into_iter().try_for_each(|mut rival| rival.wait().map(drop))?;
    Ok(())
}

/// Keeps one core busy until the input closes, as it does however the parent ends.
pub fn spin() -> Result<()> {
    thread::spawn(|| {
        loop {
            hint::black_box(());
        }
    });
    io::stdin().read_to_end(&mut Vec::new())?;
    Ok(())
}
