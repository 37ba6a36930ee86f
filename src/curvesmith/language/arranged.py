"""Published formulas, arranged for lazy reduction. Like any others, they are checked when they are read.

Every subtrahend is at most the sum of two products, and small factors go on a product's operands. A lazy
adder then needs no further multiple of p, each of which takes a register, and no value needs a reduction.
"""

from functools import cache

from curvesmith import formulas
from curvesmith.formulas import Formula

# Neither of these two reads a, so they hold on every curve that is isomorphic to the design's.
_MODIFIED_JACOBIAN_DOUBLING = """
source Cohen, Miyaji and Ono 1998
coordinates modified-jacobian
operation doubling
except none

W = 2 Y1
V = Y1 W
S = (2 X1) V
U = (2 V) V
slope = 3 X1^2 + T1
X3 = slope^2 - 2 S
Y3 = slope (3 S - slope^2) - U
Z3 = W Z1
T3 = (2 T1) U
"""
_MODIFIED_JACOBIAN_MIXED_ADDITION = """
source Cohen, Miyaji and Ono 1998
coordinates modified-jacobian
operation addition
except equal neutral-input
assume Z2 = 1

ZZ = Z1^2
H = X1 - X2 ZZ
R = Y1 - (Y2 Z1) ZZ
HH = H^2
HHH = H HH
V = X1 HH
W = R^2 + HHH
X3 = W - 2 V
Y3 = R (3 V - W) - Y1 HHH
Z3 = Z1 H
T3 = T1 HH^2
"""
_COMPLETE_ADDITION_MINUS_3 = """
source Renes, Costello and Batina 2016
coordinates homogeneous
operation addition
except order-two
assume a = -3

XX = X1 X2
YY = Y1 Y2
ZZ = Z1 Z2
XY = (X1 + Y1) (X2 + Y2) - (XX + YY)
XZ = X1 Z2 + X2 Z1
YZ = Y1 Z2 + Y2 Z1
M = 3 (ZZ - XX)
U = 3 (XZ - b ZZ)
V = 3 (XX + 3 ZZ - b XZ)
X3 = -(XY (U + YY) + YZ V)
Y3 = (U - YY) (U + YY) - M V
Z3 = YZ (U - YY) + XY M
"""
_COMPLETE_DOUBLING_MINUS_3 = """
source Renes, Costello and Batina 2016
coordinates homogeneous
operation doubling
except none
assume a = -3

XX = X1^2
YY = Y1^2
ZZ = Z1^2
XY = (2 X1) Y1
XZ = (2 X1) Z1
YZ = (2 Y1) Z1
M = 3 (ZZ - XX)
U = 3 (XZ - b ZZ)
V = 3 (XX + 3 ZZ - b XZ)
X3 = XY (U + YY) + YZ V
Y3 = M V - (U - YY) (U + YY)
Z3 = (2 YZ) (2 YY)
"""
_COMPLETE_DOUBLING_0 = """
source Renes, Costello and Batina 2016
coordinates homogeneous
operation doubling
except none
assume a = 0
parameter b3
assume b3 = 3*b

YY = Y1^2
U = b3 Z1^2
minus = YY - U - (U + U)
X3 = minus (X1 (Y1 + Y1))
Y3 = minus (YY + U) + (4 YY) (U + U)
Z3 = (4 YY) (Z1 (Y1 + Y1))
"""
_COMPLETE_ADDITION_0 = """
source Renes, Costello and Batina 2016
coordinates homogeneous
operation addition
except order-two
assume a = 0
parameter b3
assume b3 = 3*b

XX = X1 X2
YY = Y1 Y2
ZZ = Z1 Z2
XY = (X1 + Y1) (X2 + Y2) - (XX + YY)
YZ = Y1 Z2 + Y2 Z1
U = b3 ZZ
V = b3 (X1 Z2 + X2 Z1)
X3 = XY (YY - U) - YZ V
Y3 = (YY + U) (YY - U) + (3 XX) V
Z3 = YZ (YY + U) + XY (3 XX)
"""


#: Where neither Z is 1, these save a multiplication each.
_KARATSUBA = {
    "X1 Z2 + X2 Z1": "(X1 + Z1) (X2 + Z2) - (XX + ZZ)",
    "Y1 Z2 + Y2 Z1": "(Y1 + Z1) (Y2 + Z2) - (YY + ZZ)",
}


@cache
def _parsed(text: str) -> Formula:
    formula = formulas.parse(f"format 1{text}", "a formula that is arranged for lazy reduction")
    assert isinstance(formula, Formula)
    return formula


def modified_jacobian() -> tuple[Formula, Formula]:
    """The doubling, and the addition of an affine point."""
    return _parsed(_MODIFIED_JACOBIAN_DOUBLING), _parsed(_MODIFIED_JACOBIAN_MIXED_ADDITION)


def homogeneous(operation: str, a: int, p: int, *, mixed: bool = True) -> Formula | None:
    """A complete formula for y² = x³ + ax + b over GF(p), where there is a better one than the library's.

    A `mixed` addition takes any two points, but is best if one of them is affine.
    """
    texts = {
        ("doubling", 0): _COMPLETE_DOUBLING_0,
        ("addition", 0): _COMPLETE_ADDITION_0,
        ("doubling", -3 % p): _COMPLETE_DOUBLING_MINUS_3,
        ("addition", -3 % p): _COMPLETE_ADDITION_MINUS_3,
    }
    text = texts.get((operation, a % p), "")
    for plain, shorter in () if mixed else _KARATSUBA.items():
        text = text.replace(plain, shorter)
    return _parsed(text) if text else None
