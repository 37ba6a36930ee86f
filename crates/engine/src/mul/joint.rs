//! uP + vQ with one run of doublings (Shamir's trick), on the joint sparse form, in variable time.

use super::Group;
use crate::{Scalar, recode_joint_vartime};

pub fn multiply_add_vartime<G: Group>(group: &G, [p, q]: &[G::Point; 2], scalars: [&Scalar; 2]) -> G::Point {
    // The column [u, v] stands for entry |3u + v| − 1, negated if 3u + v is negative.
    let table = [*q, group.add_vartime(p, &group.negate(q)), *p, group.add_vartime(p, q)];
    let (mut sum, mut doublings) = (group.neutral(), 0);
    for [u, v] in recode_joint_vartime(scalars).into_iter().rev() {
        doublings += 1;
        let code = 3 * u + v;
        if code != 0 {
            let entry = &table[usize::from(code.unsigned_abs()) - 1];
            let term = if code < 0 { group.negate(entry) } else { *entry };
            sum = group.add_vartime(&group.double_times(&sum, doublings), &term);
            doublings = 0;
        }
    }
    group.double_times(&sum, doublings)
}
