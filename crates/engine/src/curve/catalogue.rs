//! The named curves. Their numbers are in `catalogue.toml` and `binary_catalogue.toml`.
//!
//! They load without validation, to keep start-up short; a test validates each one as a user's curve.

use num_bigint::BigInt;

use super::Curve;
use super::domain::{Domain, Names};
use crate::equation::{Equation, Form, Order};
use crate::field::{Backend, Canonical, polynomial_from_exponents};
use crate::group::AffinePoint;
use crate::lazy::Lazy;
use crate::{ErrorKind, Result, spelling};

/// How OpenSSL's names begin for the withdrawn curves of X9.62, WAP and IPsec, which the catalogue leaves out.
const WITHDRAWN: [&str; 4] = ["c2pnb", "c2tnb", "wap-wsg-idm-ecid-wtls", "Oakley-EC2N-"];

fn load() -> Vec<Curve> {
    entries().map(|(domain, names)| Curve::assemble(domain, names, Backend::fastest())).collect()
}

fn entries() -> impl Iterator<Item = (Domain, Names)> {
    let text = concat!(include_str!("catalogue.toml"), include_str!("binary_catalogue.toml"));
    text.split("[[curve]]").skip(1).map(|entry| read(entry).expect("catalogue entries are well formed"))
}

/// The catalogue keeps to one `key = value` on a line, so that reading it takes no TOML parser.
fn read(entry: &str) -> Option<(Domain, Names)> {
    let pairs: Vec<_> = entry.lines().filter_map(|line| line.split_once(" = ")).collect();
    let text =
        |key: &str| pairs.iter().find(|(own, _)| *own == key).map(|(_, value)| value.trim_matches('"'));
    let list = |key| text(key).into_iter().flat_map(|items| items.trim_matches(['[', ']']).split(", "));
    let number = |key| integer(text(key)?);
    let element = |key| Some(Canonical::new(number(key)?.magnitude()));

    let (modulus, usual_form) = match number("p") {
        Some(p) => (p, Form::Weierstrass),
        None => {
            let exponents = list("polynomial").map(integer).collect::<Option<Vec<_>>>()?;
            (polynomial_from_exponents(&exponents).ok()?, Form::BinaryWeierstrass)
        }
    };
    let form = text("form").map_or(Ok(usual_form), str::parse).ok()?;
    let [first, second] = form.coefficient_names().map(number);
    let domain = Domain {
        equation: Equation::sound(form, modulus.magnitude(), &[first?, second?]),
        generator: Some(AffinePoint::new(element("generator.x")?, element("generator.y")?)),
        order: Some(Order {
            n: number("order")?.to_biguint()?,
            is_prime: true,
            cofactor: number("cofactor")?.to_biguint(),
        }),
    };
    let names = Names {
        name: text("name")?.to_owned(),
        aliases: list("aliases").map(|alias| alias.trim_matches('"').to_owned()).collect(),
        oid: text("oid").map(str::to_owned),
        in_catalogue: true,
    };
    Some((domain, names))
}

fn integer(text: &str) -> Option<BigInt> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    BigInt::parse_bytes(digits.as_bytes(), radix)
}

/// The catalogue curve with these numbers, unless `name` is not one of its own.
pub(super) fn recognise(domain: &Domain, name: Option<&str>) -> Option<&'static Curve> {
    Curve::catalogue()
        .iter()
        .find(|curve| curve.0.domain == *domain && name.is_none_or(|name| curve.answers_to(name)))
}

impl Curve {
    /// Every named curve.
    pub fn catalogue() -> &'static [Self] {
        static CURVES: Lazy<Vec<Curve>> = Lazy::new();
        CURVES.get_or_init(load)
    }

    /// The catalogue curve with this name, alias or dotted OID. Case and punctuation do not count in a name.
    pub fn named(name: &str) -> Result<Self> {
        let found =
            Self::catalogue().iter().find(|curve| curve.answers_to(name) || curve.oid() == Some(name.trim()));
        found.cloned().ok_or_else(|| {
            if name.len() < 32 && WITHDRAWN.iter().any(|start| name.starts_with(start)) {
                let fix =
                    format!("give the file that `openssl ecparam -name {name} -param_enc explicit` writes");
                return ErrorKind::UnknownName
                    .because(format!("{name} is a withdrawn curve, and not in the catalogue; {fix}"));
            }
            let mut choices: Vec<_> = Self::catalogue().iter().flat_map(Self::names).collect();
            // With nothing near, the message lists every choice, and the usual names are enough.
            if spelling::nearest(name, choices.iter().copied()).is_empty() {
                choices = Self::catalogue().iter().map(Self::name).collect();
            }
            spelling::unknown("curve", name, &choices)
        })
    }

    /// The OID of the catalogue curve with the same numbers, whatever this one is called.
    pub(crate) fn known_oid(&self) -> Option<&str> {
        self.oid().or_else(|| recognise(&self.0.domain, None)?.oid())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.name()).chain(self.aliases().iter().map(String::as_str))
    }

    fn answers_to(&self, name: &str) -> bool {
        self.names().any(|own| spelling::is_same(own, name))
    }
}

/// The catalogue's numbers for unit tests. One that made a `Curve` would have the whole engine compiled a second time,
/// so such tests belong in `tests/`.
#[cfg(test)]
pub mod numbers {
    use num_bigint::BigUint;

    use super::{Domain, entries};

    fn domain(curve: &str) -> Domain {
        entries().find(|(_, names)| names.name == curve).expect("the curve is in the catalogue").0
    }

    pub fn prime_of(curve: &str) -> BigUint {
        domain(curve).equation.modulus().clone()
    }

    pub fn order_of(curve: &str) -> BigUint {
        domain(curve).order.expect("named curves have an order").n
    }

    pub fn odd_primes() -> impl Iterator<Item = BigUint> {
        let equations = entries().map(|(domain, _)| domain.equation);
        equations.filter(|equation| !equation.form().is_binary()).map(|equation| equation.modulus().clone())
    }
}
