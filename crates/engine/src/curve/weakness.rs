//! The cheap, well-known reasons why discrete logarithms on a curve are easy.

use num_bigint::BigUint;
use num_traits::One;

use super::order::Order;

/// Pollard's rho takes about √n steps, so a shorter order gives under 96 bits of security.
const MIN_ORDER_BITS: u64 = 192;

/// A pairing moves logarithms to GF(p^k), which should be no smaller than a sound Diffie-Hellman field.
const MIN_EMBEDDING_BITS: u64 = 2048;

/// One sentence for each weakness.
pub fn find(p: &BigUint, order: Option<&Order>) -> Vec<String> {
    let mut found = Vec::new();
    let (what, bits) = order.map_or(("field", p.bits()), |order| ("order", order.n.bits()));
    if bits < MIN_ORDER_BITS {
        found.push(format!("its {what} has only {bits} bits, fewer than {MIN_ORDER_BITS}"));
    }
    match order {
        None => found.push("its order is not given, so its strength is unknown".to_owned()),
        Some(order) if !order.is_prime => found.push("its order is not prime (Pohlig-Hellman)".to_owned()),
        Some(order) if order.n == *p => found.push("it is anomalous: its order equals p (Smart)".to_owned()),
        Some(order) => found.extend(
            small_embedding_degree(p, &order.n).map(|k| format!("its embedding degree is only {k} (MOV)")),
        ),
    }
    found
}

/// The least k such that n divides p^k − 1, if GF(p^k) is too small.
fn small_embedding_degree(p: &BigUint, n: &BigUint) -> Option<u64> {
    let powers = std::iter::successors(Some(p % n), |power| Some(power * p % n));
    (1..MIN_EMBEDDING_BITS.div_ceil(p.bits())).zip(powers).find(|(_, power)| power.is_one()).map(|(k, _)| k)
}
