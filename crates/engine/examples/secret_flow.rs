//! Looks for branches and addresses that depend on k, in the release build, on x86-64.
//!
//!     cargo build --release --example secret_flow
//!     valgrind --log-file=target/secret_flow.log --error-limit=no target/release/examples/secret_flow
//!
//! Valgrind is told that the scalar's bytes are undefined, so it reports every decision that they reach. The
//! constant-time methods must cause no report, and the others must cause some, which shows that the check
//! works. Valgrind hides ADX from a program: to check that back end as well, build with `RUSTFLAGS="-C
//! target-feature=+adx,+bmi2"`.

use std::hint::black_box;
use std::process::ExitCode;

use curvesmith::{
    Backend, BigInt, Curve, Form, Parameters, Point, Result, Scalar, Strategy, polynomial_from_exponents,
    x448, x25519,
};

// Client requests, from valgrind.h and memcheck.h.
const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;

/// Valgrind's answer, or zero without it.
fn ask_valgrind(request: usize, memory: &mut [u8]) -> usize {
    let arguments = [request, memory.as_mut_ptr().expose_provenance(), memory.len(), 0, 0, 0];
    let mut answer = 0;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the rotations add up to two whole turns and the exchange is of a register with itself, so a CPU
    // changes only its flags. Valgrind recognises the sequence, reads `arguments` and writes rdx.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") answer,
            options(nostack),
        );
    }
    answer
}

/// Whether the secret reaches a decision in `work`. The result is not looked at: even dropping it would be
/// reported, because the compiler keeps the tag of a `Result<Point>` in the point's infinity flag.
fn leaks<T>(secret: &mut [u8], work: impl FnOnce(&[u8]) -> T) -> bool {
    let before = ask_valgrind(COUNT_ERRORS, &mut []);
    ask_valgrind(MAKE_MEM_UNDEFINED, secret);
    std::mem::forget(black_box(work(secret)));
    ask_valgrind(COUNT_ERRORS, &mut []) > before
}

/// `mul` and `mul_with` run the same routine as `mul_vartime`.
fn product_leaks(point: &Point, strategy: Strategy) -> bool {
    leaks(&mut vec![0xa7; point.curve().scalar_bits().div_ceil(8)], |secret| {
        point.mul_vartime(&Scalar::from_be_bytes(secret).expect("the scalar is short"), strategy)
    })
}

fn function_leaks<const N: usize>(function: fn(&[u8; N], &[u8; N]) -> [u8; N]) -> bool {
    leaks(&mut [0xa7; N], |secret| function(secret.as_array().expect("it has N bytes"), &[9; N]))
}

/// Curves of every limb count and form, with a = 0, with a cofactor, and with no known order.
fn prime_curves() -> Result<Vec<Curve>> {
    let weierstrass = ["secp128r2", "brainpoolP256r1", "secp256k1", "P-384", "brainpoolP512r1", "P-521"];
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

/// Curves of every size of element, reduction and form. The first is a Koblitz curve, which has every method.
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
    println!("{backend:<16} {name:<16} k reaches a decision in {leaking} of {} runs", runs.len());
    leaking == if is_constant_time { 0 } else { runs.len() }
}

fn main() -> Result<ExitCode> {
    if ask_valgrind(RUNNING_ON_VALGRIND, &mut []) == 0 {
        eprintln!("run this under valgrind, on x86-64");
        return Ok(ExitCode::FAILURE);
    }
    let mut passed = true;
    for (field, curves) in [("GF(p)", prime_curves()?), ("GF(2^m)", binary_curves()?)] {
        for backend in curves[0].backends() {
            for method in curves[0].methods() {
                let (mut runs, strategy) = (Vec::new(), Strategy::new(method));
                for curve in curves.iter().filter(|curve| curve.methods().any(|own| own == method)) {
                    let point = curve.with_backend(backend).generator()?;
                    let chosen =
                        curve.coordinate_systems().iter().map(|&system| strategy.with_coordinates(system));
                    runs.extend(chosen.chain([strategy]).map(|strategy| product_leaks(&point, strategy)));
                }
                passed &= report(
                    &format!("{field} {}", backend.name()),
                    method.name(),
                    method.is_constant_time(),
                    &runs,
                );
            }
        }
    }
    passed &= report(
        Backend::fastest().name(),
        "x25519, x448",
        true,
        &[function_leaks(x25519), function_leaks(x448)],
    );
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
