//! Many kP at once.

use std::num::NonZero;
use std::thread;

use super::{Curve, Point};
use crate::Scalar;
use crate::error::{Result, refuse};

/// Fewer products than this do not repay the start of a thread.
const MIN_SHARE: usize = 16;

impl Curve {
    /// `scalars[i]`·`points[i]` for every i, each in constant time, on all cores.
    pub fn mul_batch(&self, scalars: &[Scalar], points: &[Point]) -> Result<Vec<Point>> {
        self.check_batch(scalars, points)?;
        let mut products = points.to_vec();
        let multiply = |(scalars, points): (&[Scalar], &mut [Point])| {
            scalars.iter().zip(points).for_each(|(k, point)| *point = point.mul(k));
        };
        // Equal shares take equal time, so no work need be stolen; and unlike a pool's, these threads cannot
        // be lost to a fork.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let share = points.len().div_ceil(cores).max(MIN_SHARE);
        thread::scope(|scope| {
            let mut shares = scalars.chunks(share).zip(products.chunks_mut(share));
            let own = shares.next();
            for other in shares {
                scope.spawn(move || multiply(other));
            }
            own.map(multiply)
        });
        Ok(products)
    }

    /// The checks of [`Curve::mul_batch`], for a caller that will run a long batch in pieces.
    pub fn check_batch(&self, scalars: &[Scalar], points: &[Point]) -> Result<()> {
        if scalars.len() != points.len() {
            refuse!(
                "there are {} scalars and {} points; give one point for each scalar",
                scalars.len(),
                points.len()
            );
        }
        let check = |(index, point): (usize, &Point)| {
            point.check_is_on(self).map_err(|error| error.at(format!("points[{index}]")))
        };
        points.iter().enumerate().try_for_each(check)
    }
}
