//! Curves and their points: the non-generic API.

mod arithmetic;
mod batch;
mod catalogue;
mod order;
mod point;
mod weakness;
mod weierstrass;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::One;

use crate::error::{Result, refuse};
use crate::field::Backend;
use arithmetic::{AffinePoint, Arithmetic};
use order::Order;
pub use point::Point;
use weierstrass::Equation;

/// The numbers of a curve y² = x³ + ax + b over GF(p), not yet checked.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    /// What to call the curve.
    pub name: Option<String>,
    /// An odd prime.
    pub p: BigInt,
    /// Any integer; it is reduced modulo p.
    pub a: BigInt,
    /// Any integer; it is reduced modulo p.
    pub b: BigInt,
    /// The base point (x, y).
    pub generator: Option<(BigInt, BigInt)>,
    /// The order n of the subgroup that holds the generator.
    pub order: Option<BigInt>,
    /// The number of points, divided by n.
    pub cofactor: Option<BigInt>,
}

/// What makes two curves equal.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Domain {
    equation: Equation,
    generator: Option<AffinePoint>,
    order: Option<Order>,
}

#[derive(Clone, Default)]
struct Names {
    name: String,
    aliases: Vec<String>,
    oid: Option<String>,
    in_catalogue: bool,
}

struct Shared {
    domain: Domain,
    names: Names,
    scalar_bits: usize,
    backend: Backend,
    arithmetic: Box<dyn Arithmetic>,
}

/// A validated elliptic curve. Clones are cheap.
///
/// Curves are equal if their equations, generators, orders and cofactors are; names do not count.
#[derive(Clone)]
pub struct Curve(Arc<Shared>);

impl Curve {
    /// Validates a user's curve. The numbers of a catalogue curve give that curve, unless they are renamed.
    ///
    /// ```
    /// use curvesmith::{Curve, Parameters, Scalar};
    ///
    /// let numbers = Parameters { p: 19.into(), a: 2.into(), b: 3.into(), ..Parameters::default() };
    /// let toy = Curve::weierstrass(&numbers)?;
    /// let product = toy.point(&1.into(), &5.into())?.mul(&Scalar::from(10));
    /// assert_eq!(product.coordinates(), Some((18u32.into(), 0u32.into())));
    /// # Ok::<(), curvesmith::Error>(())
    /// ```
    pub fn weierstrass(parameters: &Parameters) -> Result<Self> {
        let equation = Equation::new(&parameters.p, &parameters.a, &parameters.b)?;
        let generator = parameters.generator.as_ref().map(|(x, y)| equation.point(x, y));
        let generator = generator.transpose().map_err(|error| error.at("generator"))?;
        let order = match (&parameters.order, &parameters.cofactor) {
            (Some(order), cofactor) => {
                Some(Order::verify(&equation, generator.as_ref(), order, cofactor.as_ref())?)
            }
            (None, Some(_)) => {
                refuse!("a cofactor cannot be checked without an order; give both, or neither")
            }
            (None, None) => None,
        };
        let domain = Domain { equation, generator, order };
        if let Some(known) = catalogue::recognise(&domain, parameters.name.as_deref()) {
            return Ok(known.clone());
        }
        let name = parameters.name.clone().unwrap_or_else(|| format!("custom-{}", parameters.p.bits()));
        if name.trim().is_empty() || name.chars().any(char::is_control) {
            refuse!("a curve's name must be one line of visible text");
        }
        Ok(Self::assemble(domain, Names { name, ..Names::default() }, Backend::fastest()))
    }

    fn assemble(domain: Domain, names: Names, backend: Backend) -> Self {
        let order = domain.order.as_ref();
        let scalar_bits = domain.equation.p.bits().max(order.map_or(0, |order| order.n.bits())) as usize;
        let arithmetic = weierstrass::arithmetic(&domain.equation, order.map_or(0, Order::min_bits), backend);
        Self(Arc::new(Shared { domain, names, scalar_bits, backend, arithmetic }))
    }

    /// The same curve on another back end, for tests and benchmarks.
    #[must_use]
    pub fn with_backend(&self, backend: Backend) -> Self {
        Self::assemble(self.0.domain.clone(), self.0.names.clone(), backend)
    }

    /// The back end that this curve's points use.
    pub fn backend(&self) -> Backend {
        self.0.backend
    }

    /// The usual name, or `custom-<bits>` if none was given.
    pub fn name(&self) -> &str {
        &self.0.names.name
    }

    /// The other names of a catalogue curve.
    pub fn aliases(&self) -> &[String] {
        &self.0.names.aliases
    }

    /// The dotted object identifier of a catalogue curve, if it has one.
    pub fn oid(&self) -> Option<&str> {
        self.0.names.oid.as_deref()
    }

    /// Whether this is a catalogue curve.
    pub fn is_named(&self) -> bool {
        self.0.names.in_catalogue
    }

    /// The shape of the equation: `"weierstrass"`.
    pub fn form(&self) -> &'static str {
        "weierstrass"
    }

    /// The field's prime.
    pub fn p(&self) -> &BigUint {
        &self.equation().p
    }

    /// The coefficient a, reduced.
    pub fn a(&self) -> &BigUint {
        &self.equation().a
    }

    /// The coefficient b, reduced.
    pub fn b(&self) -> &BigUint {
        &self.equation().b
    }

    /// The length of p.
    pub fn field_bits(&self) -> usize {
        self.p().bits() as usize
    }

    /// The larger of the field's and the order's lengths.
    pub fn scalar_bits(&self) -> usize {
        self.0.scalar_bits
    }

    /// The order n of the generator's subgroup, if it was given.
    pub fn order(&self) -> Option<&BigUint> {
        self.0.domain.order.as_ref().map(|order| &order.n)
    }

    /// Whether the order is known and prime.
    pub fn order_is_prime(&self) -> bool {
        self.0.domain.order.as_ref().is_some_and(|order| order.is_prime)
    }

    /// The number of points divided by n, if it was given or follows from n.
    pub fn cofactor(&self) -> Option<&BigUint> {
        self.0.domain.order.as_ref()?.cofactor.as_ref()
    }

    /// The base point. It is an error to ask for one that was not given.
    pub fn generator(&self) -> Result<Point> {
        match self.0.domain.generator {
            Some(generator) => Ok(self.wrap(generator)),
            None => {
                refuse!("the curve {} has no generator; give a point, or add one to the curve", self.name())
            }
        }
    }

    /// The neutral element: the point at infinity.
    pub fn neutral(&self) -> Point {
        self.wrap(AffinePoint::infinity())
    }

    /// The point (x, y), which must be in range and on the curve.
    pub fn point(&self, x: &BigInt, y: &BigInt) -> Result<Point> {
        Ok(self.wrap(self.equation().point(x, y)?))
    }

    /// The point with this x, which must be in range, and with an odd or an even y, if there is one.
    pub fn lift_x(&self, x: &BigInt, odd: bool) -> Result<Option<Point>> {
        Ok(self.equation().lift_x(x, odd)?.map(|point| self.wrap(point)))
    }

    /// Why the curve is fit for study only. An empty list is no proof of strength.
    pub fn warnings(&self) -> Vec<String> {
        weakness::find(self.p(), self.0.domain.order.as_ref())
    }

    /// Whether points of the two curves can be added and compared. Their generators may differ.
    pub fn has_same_points(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.equation() == other.equation()
    }

    fn is_its_own_subgroup(&self) -> bool {
        self.cofactor().is_some_and(BigUint::is_one)
    }

    fn equation(&self) -> &Equation {
        &self.0.domain.equation
    }

    fn wrap(&self, affine: AffinePoint) -> Point {
        Point { curve: self.clone(), affine }
    }
}

impl PartialEq for Curve {
    fn eq(&self, other: &Self) -> bool {
        self.0.domain == other.0.domain
    }
}

impl Eq for Curve {}

impl Hash for Curve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.domain.hash(state);
    }
}

impl fmt::Debug for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<Curve {}>", self.name())
    }
}
