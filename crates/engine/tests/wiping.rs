//! No block of the heap holds a secret when it is freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use curvesmith::{Curve, CurveEncoding, KeyFormat, PrivateKey, Signing};

/// The same in both byte orders, and in the middle of every secret below.
const PATTERN: [u8; 12] = [0xa7; 12];

static FOUND: AtomicUsize = AtomicUsize::new(0);

struct Watcher;

// SAFETY: every request goes to the system's allocator unchanged, but for the zeros.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is live and has this size. It began as zeros, and the reads are volatile.
        let bytes = (0..layout.size()).map(|index| unsafe { block.add(index).read_volatile() });
        let mut runs = bytes.scan(0, |run, byte| {
            *run = if byte == PATTERN[0] { *run + 1 } else { 0 };
            Some(*run)
        });
        FOUND.fetch_add(runs.any(|run| run == PATTERN.len()).into(), Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watcher = Watcher;

#[test]
fn a_key_leaves_no_copy_on_the_heap() -> curvesmith::Result<()> {
    let lengths =
        [("P-256", 32), ("secp256k1", 32), ("K-163", 20), ("B-233", 29), ("Ed448", 57), ("X25519", 32)];
    for (name, length) in lengths {
        let key = PrivateKey::from_bytes(&Curve::named(name)?, &[PATTERN[0]; 57][..length])?;
        let copy = PrivateKey::decode(&key.to_der(KeyFormat::Pkcs8, CurveEncoding::Named)?, None)?;
        assert_eq!(copy.sign(b"", &Signing::default()).is_ok(), name != "X25519");
        assert_eq!(copy.ecdh(key.public_key()).is_ok(), name != "Ed448");
        drop((key, copy));
        assert_eq!(FOUND.load(Relaxed), 0, "{name}");
    }
    drop(std::hint::black_box(PATTERN.to_vec()));
    assert_eq!(FOUND.load(Relaxed), 1, "the watcher must see a copy that is not wiped");
    Ok(())
}
