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

use curvesmith::{Backend, BigInt, Coordinates, Curve, Method, Parameters, Point, Result, Scalar, Strategy};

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

fn leaks(point: &Point, strategy: Strategy) -> Result<bool> {
    let mut secret = vec![0xa7; point.curve().scalar_bits().div_ceil(8)];
    let before = ask_valgrind(COUNT_ERRORS, &mut []);
    ask_valgrind(MAKE_MEM_UNDEFINED, &mut secret);
    let k = Scalar::from_be_bytes(&secret)?;
    // `mul` and `mul_with` run this same routine. Unwrapping the latter's result would be reported, because
    // the compiler keeps the tag of a `Result<Point>` in the point's infinity flag.
    black_box(point.mul_vartime(&k, strategy));
    Ok(ask_valgrind(COUNT_ERRORS, &mut []) > before)
}

/// Curves of every limb count, with a = 0, with a cofactor, and with no known order.
fn curves() -> Result<Vec<Curve>> {
    let names = ["secp128r2", "brainpoolP256r1", "secp256k1", "P-384", "brainpoolP512r1", "P-521"];
    let widest = Parameters {
        p: (BigInt::from(1) << 1024) - 105,
        a: 5.into(),
        b: 4.into(),
        generator: Some((0.into(), 2.into())),
        ..Parameters::default()
    };
    names.into_iter().map(Curve::named).chain([Curve::weierstrass(&widest)]).collect()
}

fn main() -> Result<ExitCode> {
    if ask_valgrind(RUNNING_ON_VALGRIND, &mut []) == 0 {
        eprintln!("run this under valgrind, on x86-64");
        return Ok(ExitCode::FAILURE);
    }
    let mut outcome = ExitCode::SUCCESS;
    for backend in Backend::available() {
        for &method in Method::ALL {
            let (mut runs, mut leaking) = (0, 0);
            for curve in curves()? {
                let point = curve.with_backend(backend).generator()?;
                for &coordinates in Coordinates::ALL {
                    runs += 1;
                    leaking +=
                        usize::from(leaks(&point, Strategy::new(method).with_coordinates(coordinates))?);
                }
            }
            println!(
                "{:<9} {:<7} k reaches a decision in {leaking} of {runs} runs",
                backend.name(),
                method.name()
            );
            if leaking != if method.is_constant_time() { 0 } else { runs } {
                outcome = ExitCode::FAILURE;
            }
        }
    }
    Ok(outcome)
}
