//! The operations on byte vectors that every SIMD back end has.

/// Byte vectors of one width. A vector is one or more *groups* of 16 lanes; shuffles and zips stay
/// within a group, as x86 has it.
pub(crate) trait Simd: Copy {
    /// Bytes in a vector.
    const LANES: usize;
    type Bytes: Copy;

    fn splat(self, byte: u8) -> Self::Bytes;
    /// The same 16 bytes in every group.
    fn table(self, bytes: &[u8; 16]) -> Self::Bytes;
    /// The first `LANES` bytes. Panics if there are fewer.
    fn load(self, bytes: &[u8]) -> Self::Bytes;
    /// Group `g` gets the 16 bytes at `offset` in `rows[first + 16 * g]`.
    ///
    /// # Safety
    /// Each of those rows must exist and have `offset + 16` bytes.
    unsafe fn load_groups(self, rows: &[&[u8]], first: usize, offset: usize) -> Self::Bytes;
    /// Writes the first `LANES` bytes. Panics if there are fewer.
    fn store(self, vector: Self::Bytes, bytes: &mut [u8]);

    fn and(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn or(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn xor(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    /// Wraps around.
    fn add(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    /// Stops at 255.
    fn add_saturating(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn min(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    /// `table[index & 15]`, or 0 where the index has its top bit set.
    fn shuffle(self, table: Self::Bytes, indices: Self::Bytes) -> Self::Bytes;
    /// Interleaves the first eight lanes of each group.
    fn zip_low(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    /// Interleaves the last eight lanes of each group.
    fn zip_high(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn high_nibbles(self, vector: Self::Bytes) -> Self::Bytes;
    /// Bit `i` is set where lane `i` is equal.
    fn equal_lanes(self, left: Self::Bytes, right: Self::Bytes) -> u64;

    /// The same vector, but computed before any that is pinned later. The optimiser would regroup
    /// long chains of joins until their parts no longer fit 16 registers.
    #[inline(always)]
    fn pin(self, vector: Self::Bytes) -> Self::Bytes {
        vector
    }
}

/// Repeats a block with `$index` as each of the listed constants.
///
/// The optimiser leaves loops over vectors rolled, which sends their arrays through memory.
macro_rules! unrolled {
    (for $index:ident in [$($value:literal),+] $body:block) => {
        $({ let $index: usize = $value; $body })+
    };
}

pub(crate) use unrolled;

/// Walks through memory that will be read soon, asking the cache for it a step at a time.
///
/// Spread through the arithmetic, the requests hide the memory's latency. In one burst they
/// overflow the CPU's queue and stall.
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(crate) struct Prefetch {
    next: usize,
    stride: usize,
}

impl Prefetch {
    /// Covers `upcoming` in about `steps` calls of `step`.
    pub fn new(upcoming: &[u8], steps: usize) -> Self {
        Self {
            next: upcoming.as_ptr().addr(),
            stride: upcoming.len().div_ceil(steps.max(1)),
        }
    }

    #[inline(always)]
    pub fn step(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has SSE, and a prefetch of any address is only a hint.
        unsafe {
            // Given the addition, the optimiser keeps a pointer for each step of a loop, on the stack.
            std::arch::asm!(
                "prefetcht1 [{next}]",
                "add {next}, {stride}",
                next = inout(reg) self.next,
                stride = in(reg) self.stride,
                options(nomem, nostack),
            );
        }
    }
}

/// Implements two-argument methods of [`Simd`] that are one intrinsic each.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! binary_methods {
    ($($method:ident => $intrinsic:ident),+ $(,)?) => {$(
        #[inline(always)]
        fn $method(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes {
            // SAFETY: the token proves the features.
            unsafe { $intrinsic(left, right) }
        }
    )+};
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use binary_methods;
