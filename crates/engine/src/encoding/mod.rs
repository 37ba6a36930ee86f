//! Numbers, points and curves as people and other tools write them. There is one reader for each.

mod asn1;
mod curve_file;
mod curve_json;
mod curve_toml;
mod integer;
mod little_endian;
mod point;
mod text;

pub use curve_toml::{CatalogueEntry, read_catalogue};
pub use integer::{Radix, parse_integer};
pub use text::{decode_text, read_text};
