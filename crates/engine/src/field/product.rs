//! Products and squares of N-limb integers, written once for every instruction set.

/// An integer of 2N limbs, as its low half and its high half.
pub type Wide<const N: usize> = [[u64; N]; 2];

/// The inner loops of a product, which are all that differs between back ends.
pub trait Multiplier: Copy {
    /// Adds a·word to `sum`, which is as long as a, and returns the limb that does not fit.
    fn accumulate(self, sum: &mut [u64], a: &[u64], word: u64) -> u64;

    /// [`Multiplier::accumulate`], for a `sum` of zero.
    #[inline(always)]
    fn start(self, sum: &mut [u64], a: &[u64], word: u64) -> u64 {
        self.accumulate(sum, a, word)
    }

    /// a², from the sum of aᵢaⱼ·2^(64(i + j)) over i < j: that doubled, plus the squares of the limbs.
    fn finish_square<const N: usize>(self, triangle: Wide<N>, a: &[u64; N]) -> Wide<N>;

    #[inline(always)]
    fn square<const N: usize>(self, a: &[u64; N]) -> Wide<N> {
        square_by_rows(self, a)
    }
}

/// Above this many limbs, the rows stay in a loop and a square is a product.
pub const MAX_UNROLLED: usize = 10;

/// Runs the body for each index from `start` to `end`, written out, so that the limbs can stay in registers.
macro_rules! unrolled {
    ($index:ident in $start:literal..$end:expr => $body:block) => {
        if $end > $crate::field::product::MAX_UNROLLED {
            for $index in $start..$end $body
        } else {
            unrolled!(@each $index, $start, $end, $body, 0 1 2 3 4 5 6 7 8 9);
        }
    };
    (@each $index:ident, $start:literal, $end:expr, $body:block, $($offset:literal)+) => {$(
        if const { $start + $offset < $end } {
            let $index: usize = std::convert::identity($start) + $offset;
            $body
        }
    )+};
}
pub(super) use unrolled;

#[inline(always)]
pub fn product<const N: usize>(multiplier: impl Multiplier, a: &[u64; N], b: &[u64; N]) -> Wide<N> {
    let mut wide = [[0; N]; 2];
    let limbs = wide.as_flattened_mut();
    limbs[N] = multiplier.start(&mut limbs[..N], a, b[0]);
    unrolled!(row in 1..N => {
        limbs[row + N] = multiplier.accumulate(&mut limbs[row..row + N], a, b[row]);
    });
    wide
}

/// a², with N(N + 1)/2 products of limbs.
#[inline(always)]
pub fn square_by_rows<const N: usize>(multiplier: impl Multiplier, a: &[u64; N]) -> Wide<N> {
    if N > MAX_UNROLLED {
        return product(multiplier, a, a);
    }
    let mut triangle = [[0; N]; 2];
    let limbs = triangle.as_flattened_mut();
    limbs[N] = multiplier.start(&mut limbs[1..N], &a[1..], a[0]);
    unrolled!(row in 1..N - 1 => {
        limbs[row + N] = multiplier.accumulate(&mut limbs[2 * row + 1..row + N], &a[row + 1..], a[row]);
    });
    multiplier.finish_square(triangle, a)
}
