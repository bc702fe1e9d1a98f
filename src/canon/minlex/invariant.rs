//! A hash of a puzzle that no transformation changes.
//!
//! Relabelling keeps the sizes of sets of symbols. So each cell starts with a colour made of such
//! sizes: how many symbols its row and column share, how many are barred from it, how often its
//! own occurs. Puzzles with one pattern of clues differ in these. Then, in rounds, each row, column
//! and box takes the sum of its cells' colours, and each cell a mix of those sums. Rows and columns
//! are treated alike, for the sake of transposition. The hash is made of sums over all cells.
//!
//! Each puzzle has one 16-bit lane, and no step depends on the data, so the compiler turns every
//! [`Lanes`] operation into vector instructions.

use std::array::from_fn;

pub(super) const LANES: usize = 32;
/// Each round gives 16 bits of the hash.
const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u16; LANES]);

impl Lanes {
    const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(u16, u16) -> u16) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn map(self, operation: impl Fn(u16) -> u16) -> Self {
        self.zip(self, |value, _| operation(value))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u16::wrapping_add)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.zip(other, |left, right| left & right)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.zip(other, |left, right| left | right)
    }

    #[inline(always)]
    fn size(self) -> Self {
        self.map(|symbols| symbols.count_ones() as u16)
    }

    /// Appends a digit in base 11, which every size here is.
    #[inline(always)]
    fn then(self, digit: Self) -> Self {
        self.map(|value| value.wrapping_mul(11)).add(digit)
    }

    /// A permutation of the values that does not commute with addition.
    #[inline(always)]
    fn mix(self, odd: u16) -> Self {
        let product = self.map(|value| value.wrapping_mul(odd));
        product.map(|value| value ^ value >> 7)
    }
}

/// A value for each row, column and box.
struct Units<const H: usize, const W: usize>([[Lanes; 9]; 3]);

impl<const H: usize, const W: usize> Units<H, W> {
    const ZERO: Self = Self([[Lanes::ZERO; 9]; 3]);

    #[inline(always)]
    fn numbers(row: usize, column: usize) -> [usize; 3] {
        [row, column, row / H * H + column / W]
    }

    #[inline(always)]
    fn of(&self, row: usize, column: usize) -> [Lanes; 3] {
        let [row, column, square] = Self::numbers(row, column);
        [self.0[0][row], self.0[1][column], self.0[2][square]]
    }

    #[inline(always)]
    fn add(&mut self, row: usize, column: usize, value: Lanes) {
        for (family, number) in self.0.iter_mut().zip(Self::numbers(row, column)) {
            family[number] = family[number].add(value);
        }
    }
}

/// Up to [`LANES`] puzzles. Each word holds four cells of one of them.
pub(super) struct Batch([[u32; LANES]; 21]);

impl Batch {
    pub const EMPTY: Self = Self([[0; LANES]; 21]);

    #[inline(always)]
    pub fn set<const H: usize, const W: usize>(&mut self, lane: usize, cells: &[u8]) {
        let (words, rest) = cells[..H * W * H * W].as_chunks();
        for (index, &word) in words.iter().enumerate() {
            self.0[index][lane] = u32::from_le_bytes(word);
        }
        if let &[last] = rest {
            self.0[words.len()][lane] = last.into();
        }
    }

    /// The cell's symbol as a set: empty for a blank.
    #[inline(always)]
    fn symbol(&self, index: usize) -> Lanes {
        let mut set = Lanes::ZERO;
        for (lane, word) in set.0.iter_mut().zip(self.0[index / 4]) {
            *lane = (1u32 << (word >> (index % 4 * 8) & 15) >> 1) as u16;
        }
        set
    }

    #[inline(always)]
    pub fn hashes<const H: usize, const W: usize>(&self) -> [u64; LANES] {
        let order = H * W;
        let mut cells = [Lanes::ZERO; 81];
        let mut held = Units::<H, W>::ZERO;
        for row in 0..order {
            for column in 0..order {
                cells[row * order + column] = self.symbol(row * order + column);
                held.add(row, column, cells[row * order + column]);
            }
        }
        // The two low bits of how often each symbol occurs.
        let (mut ones, mut twos) = (Lanes::ZERO, Lanes::ZERO);
        for &symbols in &held.0[0] {
            twos = twos.zip(ones.and(symbols), |twos, carry| twos ^ carry);
            ones = ones.zip(symbols, |ones, symbols| ones ^ symbols);
        }

        let mut sums = Units::<H, W>::ZERO;
        for row in 0..order {
            for column in 0..order {
                let cell = &mut cells[row * order + column];
                let [across, down, square] = held.of(row, column);
                let has = |symbols: Lanes| symbols.map(|symbols| symbols.min(1));
                let own = has(*cell).add(has(cell.and(twos))).add(has(cell.and(twos)));
                let own = own.add(has(cell.and(ones)));
                let barred = across.or(down).or(square).size();
                *cell = own
                    .then(across.and(down).size())
                    .then(barred)
                    .mix(0x9e37)
                    .mix(0x7c15);
                sums.add(row, column, *cell);
            }
        }

        let mut totals = [Lanes::ZERO; ROUNDS];
        for total in &mut totals {
            let mut mixed = std::mem::replace(&mut sums, Units::ZERO);
            for (family, odd) in mixed.0.iter_mut().zip([0xd1b5, 0xd1b5, 0x8cb9]) {
                for sum in family {
                    *sum = sum.mix(odd);
                }
            }
            for row in 0..order {
                for column in 0..order {
                    let cell = &mut cells[row * order + column];
                    let [across, down, square] = mixed.of(row, column);
                    *cell = cell.add(across).add(down).add(square).mix(0xed03);
                    sums.add(row, column, *cell);
                }
            }
            *total = sums.0[0]
                .iter()
                .fold(Lanes::ZERO, |total, &sum| total.add(sum));
        }
        from_fn(|lane| {
            let word = totals
                .iter()
                .fold(0, |word, total| word << 16 | u64::from(total.0[lane]));
            word.wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }
}
