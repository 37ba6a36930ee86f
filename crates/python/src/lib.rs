//! The Python module `curvesmith._engine`: conversions only. Its types are in `_engine.pyi`.

mod convert;
mod curve;
mod functions;
mod point;
mod timing;

use pyo3::prelude::*;

/// The native engine. Import these names from `curvesmith`.
#[pymodule]
mod _engine {
    #[pymodule_export]
    use crate::curve::{Curve, curve, curves, restore_curve};
    #[pymodule_export]
    use crate::functions::{
        decode_text, is_prime, methods, nearest, parse_integer, read_text, recode, recode_joint, recodings,
        x448, x25519,
    };
    #[pymodule_export]
    use crate::point::Point;
    #[pymodule_export]
    use crate::timing::{time_mul, time_recoding};
}
