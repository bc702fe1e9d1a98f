//! Vectors of bytes, for reading text and for the rule check.

/// Texts to load from.
pub(crate) trait Rows: Copy {
    /// # Safety
    /// The row must exist.
    unsafe fn start(self, row: usize) -> *const u8;
}

impl Rows for &[&[u8]] {
    #[inline(always)]
    unsafe fn start(self, row: usize) -> *const u8 {
        // SAFETY: the caller vouches for the bounds.
        unsafe { self.get_unchecked(row).as_ptr() }
    }
}

/// Rows that follow each other, so that no address needs to be read.
impl<const STRIDE: usize> Rows for &[[u8; STRIDE]] {
    #[inline(always)]
    unsafe fn start(self, row: usize) -> *const u8 {
        // SAFETY: as above.
        unsafe { self.get_unchecked(row).as_ptr() }
    }
}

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
    /// Group `g` gets the 16 bytes at `offset` in row `first + 16 * g`.
    ///
    /// # Safety
    /// Each of those rows must exist and have `offset + 16` bytes.
    unsafe fn load_groups(self, rows: impl Rows, first: usize, offset: usize) -> Self::Bytes;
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
    /// long chains of joins until their parts no longer fit the registers, even if there are 32.
    fn pin(self, vector: Self::Bytes) -> Self::Bytes;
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

/// Implements [`Simd`] for a token, from intrinsics that the token must all allow.
macro_rules! byte_vector {
    (
        $raw:ident for $cpu:ty,
        methods: [$($method:ident = $intrinsic:ident,)+],
        splat($byte:ident) => $splat:expr,
        table($table_bytes:ident) => $table:expr,
        load_groups($rows:ident, $first:ident, $offset:ident) => $load_groups:expr,
        high_nibbles($vector:ident) => $high_nibbles:expr,
        equal_lanes($left:ident, $right:ident) => $equal_lanes:expr,
        pin($loose:ident) => $pinned:expr,
    ) => {
        impl $crate::simd::Simd for $cpu {
            const LANES: usize = size_of::<$raw>();
            type Bytes = $raw;

            $crate::simd::intrinsics! {
                $(fn $method(self, left: $raw, right: $raw) -> $raw { $intrinsic(left, right) })+
                fn splat(self, $byte: u8) -> $raw { $splat }
                fn table(self, $table_bytes: &[u8; 16]) -> $raw { $table }
                fn high_nibbles(self, $vector: $raw) -> $raw { $high_nibbles }
                fn equal_lanes(self, $left: $raw, $right: $raw) -> u64 { $equal_lanes }
                fn pin(self, $loose: $raw) -> $raw { $pinned }
            }

            #[inline(always)]
            fn load(self, bytes: &[u8]) -> $raw {
                // SAFETY: the slice is as long as the vector, for which any bits are valid.
                unsafe { bytes[..Self::LANES].as_ptr().cast::<$raw>().read_unaligned() }
            }

            #[inline(always)]
            fn store(self, vector: $raw, bytes: &mut [u8]) {
                // SAFETY: the slice is as long as the vector.
                unsafe { bytes[..Self::LANES].as_mut_ptr().cast::<$raw>().write_unaligned(vector) }
            }

            #[inline(always)]
            unsafe fn load_groups(self, $rows: impl $crate::simd::Rows, $first: usize, $offset: usize) -> $raw {
                // SAFETY: the token proves the features, and the caller the bounds.
                unsafe { $load_groups }
            }
        }
    };
}

pub(super) use byte_vector;
