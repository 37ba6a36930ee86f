//! The joint sparse form of two scalars (Solinas; Hankerson, Menezes and Vanstone, algorithm 3.50).

use crate::Scalar;

/// The joint sparse form of (k, l): columns of two digits 0 or ±1, least significant first, with no leading
/// zero column. Half of the columns are zero on average, and no such form has more. **The time shows k and l.**
///
/// ```
/// use curvesmith::{Scalar, recode_joint_vartime};
///
/// assert_eq!(recode_joint_vartime([&Scalar::from(7), &Scalar::from(1)]), [[-1, 1], [0, 0], [0, 0], [1, 0]]);
/// ```
pub fn recode_joint_vartime(scalars: [&Scalar; 2]) -> Vec<[i8; 2]> {
    let length = scalars[0].length_vartime().max(scalars[1].length_vartime());
    let signs = scalars.map(|k| if k.is_negative().reveal() { -1 } else { 1 });
    let (mut columns, mut carries) = (Vec::with_capacity(length + 1), [0; 2]);
    while columns.len() < length || carries != [0; 2] {
        // What is left of each scalar, modulo 8.
        let rests = [0, 1].map(|row| (scalars[row].window(columns.len(), 3) as i8 + carries[row]) % 8);
        let digits = [digit(rests[0], rests[1]), digit(rests[1], rests[0])];
        carries =
            [0, 1].map(|row| (scalars[row].window(columns.len(), 1) as i8 + carries[row] - digits[row]) / 2);
        columns.push([0, 1].map(|row| signs[row] * digits[row]));
    }
    columns
}

/// The NAF's digit, or its negative where that lines the next non-zero digit up with the other row's.
fn digit(own: i8, other: i8) -> i8 {
    let naf = if own % 2 == 0 { 0 } else { 2 - own % 4 };
    if matches!(own, 3 | 5) && other % 4 == 2 { -naf } else { naf }
}
