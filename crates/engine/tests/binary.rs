//! Binary curves on every back end. The comparisons with an oracle and with CAVP are in `tests/engine`.

use curvesmith::{Backend, BigInt, Curve, Method, Scalar, Strategy};

#[test]
fn back_ends_and_methods_agree() {
    let k = Scalar::try_from(&-BigInt::from(3).pow(200)).unwrap();
    for curve in Curve::catalogue().iter().filter(|curve| curve.form().is_binary()) {
        let expected = curve.with_backend(Backend::PORTABLE).generator().unwrap().mul(&k);
        for backend in curve.backends() {
            let g = curve.with_backend(backend).generator().unwrap();
            for method in [curve.default_method(), Method::Ladder, Method::Window, Method::Wtnaf] {
                if curve.methods().any(|own| own == method) {
                    let product = g.mul_vartime(&k, Strategy::new(method)).unwrap();
                    assert_eq!(product, expected, "{curve:?}, {backend:?}, {method:?}");
                }
            }
        }
    }
}

#[test]
fn leading_zeros_change_neither_digits_nor_products() {
    let curve = Curve::named("K-163").unwrap();
    let (g, wtnaf) = (curve.generator().unwrap(), Strategy::new(Method::Wtnaf));
    let short = Scalar::from_be_bytes(&[0xff; 20]).unwrap();
    for zeros in [1, 11, 150] {
        let padded = Scalar::from_be_bytes(&[vec![0; zeros], vec![0xff; 20]].concat()).unwrap();
        assert_eq!(g.mul(&padded), g.mul_with(&short, Strategy::new(Method::Ladder)).unwrap());
        assert_eq!(wtnaf.recode_vartime(&padded, Some(&curve)), wtnaf.recode_vartime(&short, Some(&curve)));
    }
}
