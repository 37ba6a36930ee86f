"""Finds the catalogue's curve alkhatib-256, and prints its entry.

    python examples/find_alkhatib_256.py

The curve is d1(x + y) + d2(x² + y²) = xy + xy(x + y) + x²y² over GF(p). Instead of counting its points, this
solves for coefficients that make it isomorphic to brainpoolP256r1, whose number of points is a known prime.
Every choice is the least that works: d2, then d1, then the generator's x and y.
"""

import itertools
from collections.abc import Iterator

import curvesmith

TARGET = curvesmith.curve("brainpoolP256r1")
P = TARGET.p

Polynomial = list[int]
"""Coefficients modulo P, the constant first, with no leading zeros."""


def add(*terms: Polynomial) -> Polynomial:
    total = [sum(column) % P for column in itertools.zip_longest(*terms, fillvalue=0)]
    while total and total[-1] == 0:
        total.pop()
    return total


def multiply(*factors: Polynomial) -> Polynomial:
    product = [1]
    for factor in factors:
        product = add(*([0] * shift + [c * d for d in product] for shift, c in enumerate(factor)))
    return product


def remainder(dividend: Polynomial, divisor: Polynomial) -> Polynomial:
    inverse = pow(divisor[-1], -1, P)
    while (shift := len(dividend) - len(divisor)) >= 0:
        dividend = add(dividend, [0] * shift + multiply([-dividend[-1] * inverse], divisor))
    return dividend


def gcd(first: Polynomial, second: Polynomial) -> Polynomial:
    return gcd(second, remainder(first, second)) if second else first


def power(base: Polynomial, exponent: int, modulus: Polynomial) -> Polynomial:
    result = [1]
    for bit in f"{exponent:b}":
        result = remainder(multiply(result, result, base if bit == "1" else [1]), modulus)
    return result


def evaluate(polynomial: Polynomial, x: int) -> int:
    return sum(c * x**degree for degree, c in enumerate(polynomial)) % P


def roots(polynomial: Polynomial, shift: int = 0) -> set[int]:
    """Cantor and Zassenhaus: parts the roots r by whether r + shift is a square, until each is alone."""
    if len(polynomial) <= 2:
        return {-polynomial[0] * pow(polynomial[1], -1, P) % P} if len(polynomial) == 2 else set()
    character = power([shift, 1], (P - 1) // 2, polynomial)
    parts = (gcd(polynomial, add(character, [-value])) for value in (-1, 0, 1))
    return {root for part in parts for root in roots(part, shift + 1)}


def is_square(value: int) -> bool:
    return pow(value, (P - 1) // 2, P) != P - 1


def model(d2: int) -> tuple[Polynomial, Polynomial]:
    """a and b of the curve's short Weierstrass model, as polynomials in d1."""
    e, third = 1 + 2 * d2, pow(3, -1, P)
    k = [-d2 * e * e, e, 1]
    t = multiply([third], [e * e + 8 * d2 * e, -4])
    g = multiply([-8 * (1 + 4 * d2)], k)
    return add(g, multiply([-3], t, t)), add(
        multiply([16], k, k), multiply([-1], t, g), multiply([2], t, t, t)
    )


def coefficients() -> Iterator[tuple[int, int]]:
    # With 1 + 4·d2 a non-square, the curve has no points at infinity.
    for d2 in (d2 for d2 in itertools.count(1) if not is_square(1 + 4 * d2)):
        a, b = model(d2)
        same_j_invariant = add(multiply([TARGET.b**2], a, a, a), multiply([-(TARGET.a**3)], b, b))
        for d1 in sorted(roots(same_j_invariant)):
            # Otherwise the model is the target's quadratic twist.
            if is_square(evaluate(a, d1) * evaluate(b, d1) * TARGET.a * TARGET.b):
                yield d1, d2


def main() -> None:
    d1, d2 = next(coefficients())
    # The engine checks the order against the curve.
    curve = curvesmith.Curve.prime_binary_edwards(P, d1, d2, order=TARGET.order)
    for x in itertools.count(1):
        lifted = (curve.lift_x(x, odd) for odd in (False, True))
        if ordinates := [point.y for point in lifted if point is not None and point.y is not None]:
            break
    found = curvesmith.Curve.prime_binary_edwards(
        P, d1, d2, generator=(x, min(ordinates)), order=TARGET.order, name="alkhatib-256"
    )
    print(found.to_toml(), end="")


if __name__ == "__main__":
    main()
