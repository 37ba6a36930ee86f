"""Tries an installed engine, with the standard library alone."""

import curvesmith

# RFC 6979, appendix A.2.5.
SECRET = 0xC9AFA9D845BA75166B5C215767B1D6934E50C3DB36E89B127B8A622B120F6721
PUBLIC_X = 0x60FED4BA255A9D31C961EB74C6356D68C049B8923B61FA6CE669622E60F29FB6
R = 0xEFD48B2AACB6A8FD1140DD9CD45E81D69D2C877B56AAF991C34D0EA84EAF3716

assert (SECRET * curvesmith.curve("P-256").generator).x == PUBLIC_X
assert curvesmith.PrivateKey("P-256", SECRET).sign(b"sample", format="raw")[:32] == R.to_bytes(32)
for curve in map(curvesmith.curve, ("P-384", "secp256k1", "Ed25519", "Ed448", "K-283", "B-233")):
    point = 7 * curve.generator
    assert (curve.order - 1) * point == -point, curve
print("the engine works:", curvesmith.__file__)
