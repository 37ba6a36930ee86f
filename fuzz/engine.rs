//! Feeds the readers that `$READERS` names: values, curves or keys.

#![no_main]

#[path = "../crates/engine/tests/readers/properties.rs"]
mod properties;

use std::sync::LazyLock;

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("READERS").as_deref() {
    Ok("values") => properties::values,
    Ok("curves") => properties::curves,
    Ok("keys") => properties::keys,
    _ => panic!("set $READERS to values, curves or keys"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(bytes));
