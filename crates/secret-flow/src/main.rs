//! Looks for branches and addresses that depend on a secret, in the release build, on x86-64: `make secret-flow`.
//!
//! Valgrind is told that the secret's bytes are undefined, so it reports every decision that they reach. The
//! constant-time entry points must cause no report, and each other method must cause some, which shows that the
//! check works. Valgrind runs ADX but hides it from a program, so the argument `adx` forces that back end. Without
//! it, every back end that valgrind shows is checked. The argument `sample` keeps the slow checks to small fields.

mod valgrind;
mod values;

use std::hint::black_box;
use std::process::ExitCode;

use curvesmith::{
    Algorithm, Backend, BigInt, ConstantTimeEq, Coordinates, Curve, Form, Method, Parameters, PrivateKey,
    Result, Signing, Strategy, polynomial_from_exponents, x448, x448_batch, x25519, x25519_batch,
};
use valgrind::{leaks, scalar_leaks};

fn function_leaks<const N: usize>(function: fn(&[u8; N], &[u8; N]) -> [u8; N]) -> bool {
    leaks(&mut [0xa7; N], |secret| function(secret.as_array().expect("it has N bytes"), &[9; N]))
}

/// Five secrets, which fill the lanes and leave one over.
fn function_batch_leaks<const N: usize>(function: BatchFunction<N>) -> bool {
    leaks(&mut vec![0xa7; 5 * N], |secrets| {
        function(secrets.as_chunks().0, &[[9; N]; 5]).expect("the lengths agree")
    })
}

type BatchFunction<const N: usize> = fn(&[[u8; N]], &[[u8; N]]) -> Result<Vec<[u8; N]>>;

/// `mul`, and `mul_with` by each constant-time method in each coordinate system.
fn products_leak(curve: &Curve) -> Result<Vec<bool>> {
    let point = curve.generator()?;
    let mut runs = vec![scalar_leaks(curve, |k| Ok(point.mul(k)))];
    for strategy in curve.methods().filter(|method| method.is_constant_time()).map(Strategy::new) {
        // Affine coordinates invert at every step, so one method must do for them.
        let is_wanted = |system: &&_| **system != Coordinates::Affine || strategy.method() == Method::Window;
        let systems = curve.coordinate_systems().iter().filter(is_wanted);
        for strategy in systems.map(|&system| strategy.with_coordinates(system)).chain([strategy]) {
            runs.push(scalar_leaks(curve, |k| point.mul_with(k, strategy)));
        }
    }
    Ok(runs)
}

/// The generator's table is a `FixedBase` too, so one curve will do for a user's own.
fn tables_leak(curve: &Curve) -> Result<Vec<bool>> {
    let mut runs = vec![scalar_leaks(curve, |k| curve.mul_generator(k))];
    if curve.field_bits() <= 163 {
        let table = curve.generator()?.precompute();
        runs.push(scalar_leaks(curve, |k| Ok(table.mul(k))));
    }
    Ok(runs)
}

/// A sum with a secret point, which passes through every kernel of the portable field.
fn portable_kernels_leak(curve: &Curve) -> Result<bool> {
    let (fast, portable) = (curve.generator()?, curve.with_backend(Backend::PORTABLE).generator()?);
    Ok(scalar_leaks(curve, |k| portable.add(&fast.mul(k))))
}

/// A batch that is long enough to take the curve's own way for batches, if it has one. Four products fill
/// the SIMD lanes, and the lockstep method starts at 128.
fn batch_leaks(curve: &Curve) -> Result<Vec<bool>> {
    let has_lanes = curve.backend().name() == "adx" && curve.field_bits() > 192;
    let has_lockstep =
        curve.is_koblitz() || curve.form() == Form::Weierstrass && curve.order_is_prime() && !has_lanes;
    let points = vec![curve.generator()?; if has_lockstep { 128 } else { 4 }];
    Ok(vec![scalar_leaks(curve, |k| {
        Ok(curve.batch(&vec![k.clone(); points.len()], &points)?.with_threads(1)?.run())
    })])
}

/// Making a key from its secret, and then signing and agreeing as far as its algorithm does.
fn protocols_leak(curve: &Curve) -> Result<Vec<bool>> {
    let (Ok(algorithm), true) = (Algorithm::of(curve), curve.order_is_prime()) else { return Ok(vec![]) };
    let peer = PrivateKey::generate(curve)?;
    let mut secret = PrivateKey::generate(curve)?.as_bytes().to_vec();
    let work = |secret: &[u8]| -> Result<()> {
        let (key, usual) = (PrivateKey::from_bytes(curve, secret)?, Signing::default());
        if !matches!(algorithm, Algorithm::X25519 | Algorithm::X448) {
            black_box((key.sign(b"message", &usual)?, key.sign_digest(&[7; 64], &usual)?));
        }
        if !matches!(algorithm, Algorithm::Ed25519 | Algorithm::Ed448) {
            black_box(key.ecdh(peer.public_key())?);
        }
        if algorithm == Algorithm::Ec {
            let low = Signing { low_s: true, ..usual };
            black_box((
                key.ecdh_cofactor(peer.public_key())?,
                key.sign_with_nonce(b"message", secret, &low)?,
                key.sign_recoverable(b"message", &low)?,
            ));
        }
        if curve.name() == "secp256k1" {
            black_box(key.sign_schnorr_with_aux(b"message", &[1; 32])?);
        }
        black_box(key.ct_eq(&peer));
        Ok(())
    };
    Ok(vec![leaks(&mut secret, |secret| work(secret).expect("the key is good"))])
}

fn vartime_methods_leak(curve: &Curve) -> Result<Vec<bool>> {
    let point = curve.generator()?;
    let methods = curve.methods().filter(|method| !method.is_constant_time());
    let products = methods.map(|method| scalar_leaks(curve, |k| point.mul_vartime(k, Strategy::new(method))));
    let sums = [
        scalar_leaks(curve, |k| curve.mul_add_vartime(k, k, &point)),
        values::sum_leaks(curve, |sum| sum.run_vartime())?,
    ];
    Ok(products.chain(sums).collect())
}

/// Curves of every field and form, with a = 0, with a cofactor, and with no known order. The first is small.
fn prime_curves() -> Result<Vec<Curve>> {
    let weierstrass = [
        "secp128r2",
        "secp160k1",
        "brainpoolP256r1",
        "P-256",
        "secp256k1",
        "brainpoolP320r1",
        "P-384",
        "brainpoolP512r1",
        "P-521",
    ];
    let edwards = ["edwards25519", "BabyJubjub", "E-382", "edwards448", "E-521"];
    let others = ["Curve25519", "Curve448", "alkhatib-256"];
    let widest = Parameters {
        modulus: (BigInt::from(1) << 1024) - 105,
        coefficients: [5.into(), 4.into()],
        generator: Some((0.into(), 2.into())),
        ..Parameters::default()
    };
    // Both −1 and −4 are non-squares modulo this p, so the curve is not complete.
    let incomplete = Parameters {
        form: Form::Edwards,
        modulus: (BigInt::from(1) << 127) - 1,
        coefficients: [(-1).into(), (-4).into()],
        generator: Some((0.into(), (BigInt::from(1) << 127) - 2)),
        ..Parameters::default()
    };
    let named = weierstrass.into_iter().chain(edwards).chain(others).map(Curve::named);
    named.chain([&widest, &incomplete].map(Curve::new)).collect()
}

/// Curves of every size of element, reduction and form. The first is small, and has every method.
fn binary_curves() -> Result<Vec<Curve>> {
    let koblitz = ["K-163", "K-233", "sect239k1", "K-283", "K-409", "K-571"];
    let others = ["sect113r1", "sect131r1", "B-233", "B-571", "edwards-K-163", "edwards-B-283"];
    let widest = Parameters {
        form: Form::BinaryWeierstrass,
        modulus: polynomial_from_exponents(&[1024, 19, 6, 1, 0].map(BigInt::from))?,
        coefficients: [2.into(), 3.into()],
        generator: Some((1.into(), 0.into())),
        ..Parameters::default()
    };
    koblitz.into_iter().chain(others).map(Curve::named).chain([Curve::new(&widest)]).collect()
}

/// Prints one line, and returns whether the runs leak as they should: all, or none.
fn report(backend: &str, name: &str, is_constant_time: bool, runs: &[bool]) -> bool {
    let leaking = runs.iter().filter(|&&leaks| leaks).count();
    println!("{backend:<18} {name:<14} a secret reaches a decision in {leaking} of {} runs", runs.len());
    !runs.is_empty() && leaking == if is_constant_time { 0 } else { runs.len() }
}

type Check = fn(&Curve) -> Result<Vec<bool>>;

/// Each check, and whether it is slow because it takes many products on each curve.
const CONSTANT_TIME: &[(&str, Check, bool)] = &[
    ("products", products_leak, true),
    ("tables", tables_leak, false),
    ("batches", batch_leaks, true),
    ("protocols", protocols_leak, false),
    ("points", values::points_leak, false),
    ("residues", values::residues_leak, false),
    ("sums", |curve| Ok(vec![values::sum_leaks(curve, |sum| sum.run())?]), true),
];

fn is_asked_for(word: &str) -> bool {
    std::env::args().skip(1).any(|argument| argument == word)
}

fn check(field: &str, curves: &[Curve], backend: Backend) -> Result<bool> {
    let label = &format!("{field} {}", backend.name());
    let curves: Vec<_> = curves.iter().map(|curve| curve.with_backend(backend)).collect();
    let mut passed = report(label, "variable time", false, &vartime_methods_leak(&curves[0])?);
    for &(name, check, is_slow) in CONSTANT_TIME {
        let chosen =
            curves.iter().filter(|curve| curve.field_bits() <= 256 || !(is_slow && is_asked_for("sample")));
        passed &= report(label, name, true, &chosen.map(check).collect::<Result<Vec<_>>>()?.concat());
    }
    Ok(passed)
}

fn main() -> Result<ExitCode> {
    if !valgrind::is_running() {
        eprintln!("run this under valgrind, on x86-64");
        return Ok(ExitCode::FAILURE);
    }
    let mut passed = true;
    if is_asked_for("adx") {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: valgrind emulates the instructions.
        unsafe {
            Backend::assume_adx();
        }
        assert_eq!(Backend::fastest().name(), "adx", "this back end needs a CPU with BMI2, AVX2 and FMA");
        passed &= check("GF(p)", &prime_curves()?, Backend::fastest())?;
    } else {
        let (prime, binary) = (prime_curves()?, binary_curves()?);
        for backend in prime[0].backends() {
            passed &= check("GF(p)", &prime, backend)?;
        }
        // Binary back ends share their curve code, and differ only in their kernels. The portable ones take minutes
        // under valgrind, so all but one of them get a short run.
        for backend in binary[0].backends() {
            passed &=
                check("GF(2^m)", if backend == Backend::PORTABLE { &binary[..1] } else { &binary }, backend)?;
        }
        let runs = binary.iter().map(portable_kernels_leak).collect::<Result<Vec<_>>>()?;
        passed &= report("GF(2^m) portable", "kernels", true, &runs);
    }
    let label = format!("GF(p) {}", Curve::named("Curve25519")?.backend().name());
    passed &= report(
        &label,
        "x25519, x448",
        true,
        &[
            function_leaks(x25519),
            function_leaks(x448),
            function_batch_leaks(x25519_batch),
            function_batch_leaks(x448_batch),
        ],
    );
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
