//! Points as records of one length, for batches: uncompressed SEC 1, with infinity's single zero padded by more.

use super::{Curve, Point};
use crate::error::Result;

impl Curve {
    /// The length of [`Point::to_packed`].
    pub fn packed_point_bytes(&self) -> usize {
        1 + 2 * self.field_bits().div_ceil(8)
    }

    /// Reads what [`Point::to_packed`] writes.
    pub fn point_from_packed(&self, record: &[u8]) -> Result<Point> {
        let is_padded_infinity = record.len() == self.packed_point_bytes()
            && record.iter().all(|&byte| byte == 0)
            && self.neutral().is_infinity();
        self.point_from_sec1(if is_padded_infinity { &record[..1] } else { record })
    }
}

impl Point {
    /// The uncompressed SEC 1 encoding, on a curve of any form. That of infinity is padded with zeros.
    pub fn to_packed(&self) -> Vec<u8> {
        let mut record = self.to_sec1(false);
        record.resize(self.curve.packed_point_bytes(), 0);
        record
    }
}
